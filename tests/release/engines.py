"""The two programs that `scripts/check-release` compares, a client that talks to either, and what the tests share."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import threading
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["CARGO_TARGET_DIR"])
RELEASE_FOLDER = Path(os.environ["STRATEGO_RELEASE"])
RELEASE = str(RELEASE_FOLDER / "target" / "debug" / "stratego")
TODAY = str(BUILD / "debug" / "stratego")

# The seconds after which an engine is taken to hang.
PATIENCE = 600


@dataclass(frozen=True)
class Reply:
    """The lines that answer one command, without `info`. A reply in JSON is one line."""

    lines: tuple[str, ...]

    @property
    def json(self) -> dict[str, Any] | None:
        return json.loads(self.lines[0]) if self.lines[0].startswith("{") else None

    @property
    def error(self) -> str | None:
        """The code of a refusal, with its reason if it is an illegal move."""
        if (fields := self.json) is not None:
            if fields["ok"]:
                return None
            return f"illegal-move {fields['reason']}" if fields["code"] == "illegal-move" else str(fields["code"])
        words = self.lines[-1].split(" ")
        if words[0] == "ok":
            return None
        return " ".join(words[1:3]) if words[1] == "illegal-move" else words[1]

    def words(self, first: str) -> list[str]:
        """The other words of the text line that starts with this one, or none if there is no such line."""
        return next((rest for word, *rest in map(str.split, self.lines) if word == first), [])


class Engine:
    """A running engine, whose files go to a folder of its own."""

    def __init__(self, program: str, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.process = subprocess.Popen(
            [program], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.watchdog = threading.Timer(PATIENCE, self.process.kill)
        self.watchdog.daemon = True
        self.watchdog.start()

    def ask(self, command: str) -> Reply:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            is_json = line.startswith("{")
            if line.startswith("info ") or (is_json and "ok" not in json.loads(line)):
                continue
            lines.append(line.removesuffix("\n"))
            if is_json or line == "ok\n" or line.startswith("error "):
                return Reply(tuple(lines))
        raise AssertionError(f"{self.process.args!r} ended at {command!r}, after {lines}")

    def close(self) -> None:
        self.process.communicate()
        self.watchdog.cancel()


def run(*command: str | Path, **options: Any) -> str:
    """What a command prints. It must succeed."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=PATIENCE, check=False, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return str(done.stdout)


def with_today(**variables: str) -> dict[str, str]:
    """An environment in which `stratego` is today's program."""
    return {**os.environ, "PATH": f"{Path(TODAY).parent}{os.pathsep}{os.environ['PATH']}", **variables}


class Case(unittest.TestCase):
    """A test with an empty folder of its own."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
