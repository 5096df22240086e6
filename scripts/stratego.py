"""A client for the Stratego engine. It needs Python 3.10 and nothing else, so copy it into your project.

For example:

    with Engine() as engine:
        engine.newgame("classic")
        engine.setup("red")
        engine.setup("blue")
        for event in engine.move(engine.legal()[0]).events:
            print(event)
"""

from __future__ import annotations

import contextlib
import os
import queue
import shutil
import subprocess
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO


class EngineError(Exception):
    """The engine refused a command, which therefore changed nothing."""

    def __init__(self, line: str) -> None:
        super().__init__(line)
        self.code, _, self.text = line.removeprefix("error ").partition(" ")
        self.reason: str | None = None  # Only illegal-move has one.
        if self.code == "illegal-move":
            self.reason, _, self.text = self.text.partition(" ")


class EngineGone(ConnectionError):
    """The engine has exited, or was closed."""


class EngineTimeout(TimeoutError):
    """A reply did not come in time, so the engine was ended."""


@dataclass(frozen=True)
class Attack:
    side: str
    origin: str
    target: str
    attacker: str
    defender: str
    result: str  # win, loss or tie, for the attacker


@dataclass(frozen=True)
class Reveal:
    side: str
    square: str
    rank: str


@dataclass(frozen=True)
class Remove:
    side: str
    square: str
    rank: str


@dataclass(frozen=True)
class Moved:
    side: str
    origin: str
    target: str


@dataclass(frozen=True)
class Passed:
    side: str


Event = Attack | Reveal | Remove | Moved | Passed
_EVENTS: dict[str, type[Event]] = {kind.__name__.lower(): kind for kind in (Attack, Reveal, Remove, Moved, Passed)}


@dataclass(frozen=True)
class Status:
    """Where a game stands: setups are missing, or it is a side's turn, or there is a result."""

    waiting: tuple[str, ...] = ()
    turn: str | None = None
    result: str | None = None  # red, blue or draw
    reason: str | None = None


@dataclass(frozen=True)
class Ply:
    move: str
    events: tuple[Event, ...]
    status: Status


@dataclass(frozen=True)
class Piece:
    side: str
    glyph: str | None  # None when the view does not show it
    moved: bool
    face_up: bool


def quote(text: str) -> str:
    """Any text as one argument of a command."""
    return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in text) + '"'


def find_engine() -> str:
    """The program that STRATEGO names, or else `stratego` on the PATH, or else this repository's own build."""
    builds = (Path(__file__).resolve().parent.parent / "target" / kind / "stratego" for kind in ("release", "debug"))
    return os.environ.get("STRATEGO") or next(
        filter(None, map(shutil.which, ["stratego", *map(str, builds)])), "stratego"
    )


class Engine:
    """A running engine. Use it from one thread at a time; only `stop` and `close` may come from another."""

    def __init__(self, command: Sequence[str] | None = None, timeout: float = 10.0) -> None:
        """Starts `command`, a list of words. `timeout` is the seconds for a reply, on top of any time to think."""
        self.timeout = timeout
        # stderr stays ours: a pipe that nobody reads would fill up and stall the engine.
        self.process = subprocess.Popen(command or [find_engine()], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        # Threads do the reading and writing, as pipes have no portable time-out.
        self._commands: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        threading.Thread(target=_write, args=(self._commands, self.process.stdin), daemon=True).start()
        threading.Thread(target=_read, args=(self.process.stdout, self._lines), daemon=True).start()
        self._lock = threading.Lock()
        self._sent = self._answered = 0
        # This also runs when the object is forgotten, and when Python exits.
        self._end = weakref.finalize(self, _end, self.process, self._commands)

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the engine, by force if it does not leave within a second."""
        self._end()

    def send(
        self, command: str, timeout: float | None = None, on_info: Callable[[str], None] | None = None
    ) -> list[str]:
        """Sends any command, and returns its data lines. `info` lines go to `on_info` as they come."""
        number = self._post(command)
        timeout = self.timeout if timeout is None else timeout
        deadline = time.monotonic() + timeout
        data: list[str] = []
        while True:
            line = self._next_line(deadline, f"no reply to {command[:80]!r} in {timeout:g} s")
            word = line.partition(" ")[0]
            # Replies that nobody waited for come first: to `stop`, or to a call that an exception cut short.
            is_ours = self._answered + 1 == number
            if word in ("ok", "error"):
                self._answered += 1
                if is_ours and word == "error":
                    raise EngineError(line)
                if is_ours:
                    return data
            elif is_ours and word != "info":
                data.append(line)
            elif is_ours and on_info:
                on_info(line)

    def _post(self, command: str) -> int:
        """Queues a command, and returns its number."""
        # Any other line would get no reply, or two, and every later reply would be out of step.
        if command.removeprefix("\ufeff").lstrip(" \t")[:1] in ("", "#") or "\n" in command or "\r" in command:
            raise ValueError(f"not one command: {command!r}")
        line = command.encode() + b"\n"
        if not self._end.alive:
            raise EngineGone("the engine is closed")
        with self._lock:
            self._sent += 1
            self._commands.put(line)
            return self._sent

    def _next_line(self, deadline: float, complaint: str) -> str:
        left = min(deadline - time.monotonic(), threading.TIMEOUT_MAX)
        with contextlib.suppress(queue.Empty):
            if left > 0:
                line = self._lines.get(timeout=left)
                if line is not None:
                    return line
                self.close()
                raise EngineGone(f"the engine exited with status {self.process.returncode}")
        self.process.kill()
        self.close()
        raise EngineTimeout(complaint)

    def setoption(self, name: str, value: str | int) -> None:
        self.send(f"setoption {name} {value}")

    def newgame(self, ruleset: str = "basic", **keys: str | int | bool) -> Status:
        """Starts a game, as in `newgame("classic", twosquare=5, chase=False)`."""
        values = {key: ("on" if it else "off") if isinstance(it, bool) else it for key, it in keys.items()}
        return _status(self.send(" ".join(["newgame", ruleset, *(f"{key}={it}" for key, it in values.items())])))

    def setup(self, side: str, rows: str = "auto") -> Status:
        return _status(self.send(f"setup {side} {rows}"))

    def move(self, move: str, ranks: tuple[str, str] | None = None) -> Ply:
        """Plays `e4e5` or `pass`. An attack in a blind game needs the attacker's and the defender's ranks."""
        return _ply(move, self.send(" ".join(["move", move, *(ranks or ())])))

    def go(self, movetime: int | None = None, nodes: int | None = None) -> str:
        """The computer's choice of move, after `movetime` milliseconds or `nodes` nodes."""
        return _words("bestmove", self._search("go", movetime, nodes))[0]

    def play(self, movetime: int | None = None, nodes: int | None = None) -> Ply:
        """Lets the computer move."""
        lines = self._search("play", movetime, nodes)
        return _ply(_words("bestmove", lines)[0], lines)

    def _search(self, verb: str, movetime: int | None, nodes: int | None) -> list[str]:
        limits = [f"{name} {it}" for name, it in (("movetime", movetime), ("nodes", nodes)) if it is not None]
        # With no limit the engine thinks for a second. A search is taken to do at least 100,000 nodes a second.
        thought = movetime / 1000 if movetime is not None else 1 + (nodes or 0) / 100_000
        return self.send(" ".join([verb, *limits]), self.timeout + thought)

    def stop(self) -> None:
        """Makes the search that another thread is waiting for answer now."""
        self._post("stop")

    def undo(self, plies: int = 1) -> Status:
        return _status(self.send(f"undo {plies}"))

    def resign(self, side: str) -> Status:
        return _status(self.send(f"resign {side}"))

    def status(self) -> Status:
        return _status(self.send("status"))

    def legal(self, square: str = "") -> list[str]:
        return _words("legal", self.send(f"legal {square}"))

    def history(self) -> list[str]:
        return _words("history", self.send("history"))

    def position(self, view: str = "") -> dict[str, Piece]:
        """The pieces by square, as `red`, `blue`, `public` or `all` sees them."""
        entries = (entry.split("=") for entry in _words("position", self.send(f"position {view}"))[1:])
        return {
            square: Piece("red" if it[0] == "r" else "blue", None if it[1] == "?" else it[1], "+" in it, "*" in it)
            for square, it in entries
        }

    def lakes(self) -> list[str]:
        return _words("lakes", self.send("rules"))

    def odds(self, square: str) -> dict[str, float]:
        """The chance of each rank that the piece on a square could have."""
        lines = map(str.split, self.send(f"odds {square}"))
        return {words[1]: float(words[2]) for words in lines if words[0] == "odds"}

    def tag(self, name: str, text: str) -> None:
        self.send(f"tag {name} {quote(text)}")

    def save(self, path: str | os.PathLike[str]) -> None:
        self.send(f"save {quote(os.fspath(path))}")

    def load(self, path: str | os.PathLike[str]) -> Status:
        return _status(self.send(f"load {quote(os.fspath(path))}"))


# The protocol grows by new lines and by new words at the end of a line, so these skip both.


def _words(first: str, lines: Iterable[str]) -> list[str]:
    """The other words of the line that starts with this one."""
    for word, *rest in map(str.split, lines):
        if word == first:
            return rest
    raise ValueError(f"the reply has no {first} line")


def _status(lines: Iterable[str]) -> Status:
    for words in map(str.split, lines):
        match words:
            case ["waiting", *sides]:
                return Status(waiting=tuple(side for side in sides if side in ("red", "blue")))
            case ["turn", side, *_]:
                return Status(turn=side)
            case ["result", result, reason, *_]:
                return Status(result=result, reason=reason)
    raise ValueError("the reply has no status line")


def _ply(move: str, lines: Sequence[str]) -> Ply:
    known = [(_EVENTS[word], rest) for word, *rest in map(str.split, lines) if word in _EVENTS]
    return Ply(move, tuple(kind(*rest[: len(fields(kind))]) for kind, rest in known), _status(lines))


def _write(commands: queue.SimpleQueue[bytes | None], pipe: IO[bytes]) -> None:
    # If the engine has gone, the reader finds out.
    with contextlib.suppress(OSError), pipe:
        for command in iter(commands.get, None):
            pipe.write(command)
            pipe.flush()


def _read(pipe: IO[bytes], lines: queue.SimpleQueue[str | None]) -> None:
    with pipe:
        for line in pipe:
            if not line.isspace():
                lines.put(line.decode(errors="replace").rstrip("\r\n"))
    lines.put(None)


def _end(process: subprocess.Popen[bytes], commands: queue.SimpleQueue[bytes | None]) -> None:
    commands.put(b"stop\n")
    commands.put(None)
    try:
        process.wait(1)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
