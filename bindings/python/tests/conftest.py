"""`scripts/check-python` runs these tests, with the package installed and `stratego` on the PATH."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STRATEGO", raising=False)


@pytest.fixture
def address(tmp_path: Path) -> Iterator[str]:
    """The address of a server of this test's own."""
    command = ["stratego", "web", "--port", "0", "--data", str(tmp_path / "data")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        yield server.stdout.readline().strip()
        server.terminate()
