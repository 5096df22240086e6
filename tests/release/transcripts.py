"""The release's transcripts, from its golden files and its manual, and a comparison that allows for growth."""

from __future__ import annotations

import re
import shlex
import shutil
from pathlib import Path

from allowed import UPGRADES, agree, is_lifted
from engines import PATIENCE, RELEASE, RELEASE_FOLDER, Reply, run

COMMAND = re.compile(r"\w*&?>(?: (.*)|$)")
PAGES = ("README.md", "protocol.md", "docs/rules.md", "docs/transcripts.md")
WAIT = ("--timeout", str(PATIENCE * 1000))


def gather(folder: Path) -> Path:
    """Copies them all into a new folder. Each example in the manual becomes a file of the folder `manual`."""
    shutil.copytree(RELEASE_FOLDER / "tests" / "golden", folder)
    (folder / "manual").mkdir()
    for page in (RELEASE_FOLDER / name for name in PAGES):
        examples = re.findall(r"^```(?:session|transcript)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
        assert examples, page
        for number, example in enumerate(examples, 1):
            (folder / "manual" / f"{page.stem}-{number}.txt").write_text(example, "utf-8")
    return folder


def exchanges(transcript: str) -> list[tuple[str, list[str]]]:
    """Each command, with the lines of its reply."""
    found: list[tuple[str, list[str]]] = []
    for line in transcript.split("\n"):
        if command := COMMAND.fullmatch(line):
            found.append((command[1] or "", []))
        elif line and not line.startswith("#"):
            found[-1][1].append(line)
    return found


def upgrade(path: Path) -> str:
    """Takes the changelog's upgrade steps in a transcript, and returns its new text."""
    transcript = path.read_text("utf-8")
    for old, new in UPGRADES.get(path.name, ()):
        assert transcript.count(old) == 1, (path, old)
        transcript = transcript.replace(old, new)
    path.write_text(transcript, "utf-8")
    return transcript


def breaks(folder: Path, *engine: str | Path) -> list[str]:
    """Each reply of an engine's that a client of the release would not read as it read the release's.

    The release's `test --update` writes the engine's replies into the files, and keeps each open line that still fits.
    """
    released = {path: upgrade(path) for path in sorted(folder.rglob("*.txt"))}
    assert released, folder
    run(RELEASE, "test", "--update", *WAIT, "--engine", shlex.join(map(str, engine)), folder)
    found = []
    for path, transcript in released.items():
        for (command, old), (_, new) in zip(exchanges(transcript), exchanges(path.read_text("utf-8")), strict=True):
            if old != new and not fits(command, Reply(tuple(old)), Reply(tuple(new))):
                found.append("\n".join([f"{path.name}: > {command}", *old, "--- today:", *new]))
    return found


def fits(command: str, old: Reply, new: Reply) -> bool:
    is_cut_json = any(line.startswith("{") and line.endswith(" ...") for line in old.lines)
    if is_cut_json or not old.lines or not new.lines:
        return False
    return is_lifted(command, old) or agree(command, old, new)
