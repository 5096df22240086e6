"""A client for the Stratego engine. It needs Python 3.10 and nothing else, so copy it into your project.

For example:

    with Engine() as engine:
        engine.newgame("classic")
        engine.setup("red")
        engine.setup("blue")
        for event in engine.move(engine.legal()[0]).events:
            print(event)

Each command of protocol.md is a method of the same name. `pass` and `import` are `pass_` and `import_`, and
`table open` and its like are `table_open` and so on. Times are in milliseconds, apart from time-outs.
"""

from __future__ import annotations

import base64
import contextlib
import math
import os
import queue
import re
import shutil
import subprocess
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import IO, overload

SIDES = ("red", "blue")
_SLOWEST_NODES_PER_SECOND = 100_000
_LONGEST_PERFT_SECONDS = 600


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
    # After `setup`: where the pieces stand, unless the seat may not see that.
    rows: str | None = field(default=None, compare=False, repr=False)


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


@dataclass(frozen=True)
class Troop:
    glyph: str
    rank: str
    count: int


@dataclass(frozen=True)
class Rules:
    ruleset: str
    keys: dict[str, str]
    columns: int
    rows: int
    armies: dict[str, tuple[Troop, ...]]  # by side
    home: dict[str, tuple[str, str]]  # each side's first and last square
    lakes: tuple[str, ...]


@dataclass(frozen=True)
class Hello:
    name: str
    version: str
    protocol: int
    rulesets: tuple[str, ...]
    options: dict[str, str]  # the words after each option's name, such as "type spin default 5 min 1 max 5"


@dataclass(frozen=True)
class SetupReport:
    toomany: tuple[str, ...]
    toofew: tuple[str, ...]
    openings: int  # how many of its pieces could move


@dataclass(frozen=True)
class Comment:
    ply: int
    text: str


@dataclass(frozen=True)
class Clocks:
    red: int
    blue: int
    running: str | None


@dataclass(frozen=True)
class Candidate:
    move: str
    score: float  # the mover's expected result, from 0 to 1
    pv: tuple[str, ...]


@dataclass(frozen=True)
class Seat:
    """A place at a table. Only the opener gets the links, and a spectator gets no key."""

    side: str  # red, blue or public
    status: Status
    key: str | None = field(default=None, repr=False)
    invite: str | None = field(default=None, repr=False)
    watch: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Played:
    """A ply of the game so far. The first is number 1."""

    number: int
    move: str
    events: tuple[Event, ...]


@dataclass(frozen=True)
class Undone:
    ply: int  # the game has gone back to this one


@dataclass(frozen=True)
class Offer:
    side: str
    kind: str  # draw, undo or rematch


@dataclass(frozen=True)
class Declined:
    side: str


@dataclass(frozen=True)
class Rematch:
    seat: str  # this client's side in the new game, or public


@dataclass(frozen=True)
class Presence:
    side: str
    is_present: bool


@dataclass(frozen=True)
class Spectators:
    count: int


NewsItem = Played | Undone | Offer | Declined | Rematch | Presence | Spectators
_NEWS_HEADS = ("ply", "undone", "offer", "declined", "rematch", "present", "absent", "spectators")


@dataclass(frozen=True)
class News:
    items: tuple[NewsItem, ...]
    status: Status


def quote(text: str) -> str:
    """Any text as one argument of a command."""
    return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in text) + '"'


def find_engine() -> str:
    """The program that STRATEGO names, or else `stratego` on the PATH, or else this repository's own build."""
    name = "stratego.exe" if os.name == "nt" else "stratego"
    builds = (Path(__file__).resolve().parent.parent / "target" / kind / name for kind in ("release", "debug"))
    return os.environ.get("STRATEGO") or next(
        filter(None, map(shutil.which, ["stratego", *map(str, builds)])), "stratego"
    )


class Queries:
    """The questions that change nothing. An `Engine` answers for the present, and `engine.at(ply)` for the past."""

    def _ask(self, query: str, thought: float = 0) -> list[str]:
        """The data lines of a query that may think for so many seconds."""
        raise NotImplementedError

    def _think(self, verb: str, limits: dict[str, int | None], *more: str) -> list[str]:
        given = {name: it for name, it in limits.items() if it is not None}
        command = " ".join([verb, *(f"{name} {it}" for name, it in given.items()), *more])
        return self._ask(command, math.inf if "infinite" in more else self._thought(given))

    def _thought(self, limits: dict[str, int]) -> float:
        """The most seconds that a search may take."""
        if "movetime" in limits:
            return limits["movetime"] / 1000
        # With no limit the engine thinks for a second.
        on_clock = max(limits.get("rtime", 0), limits.get("btime", 0), 0) / 1000
        return 1 + on_clock + limits.get("nodes", 0) / _SLOWEST_NODES_PER_SECOND

    def rules(self) -> Rules:
        return _rules(self._ask("rules"))

    def lakes(self) -> list[str]:
        return _words("lakes", self._ask("rules"))

    def status(self) -> Status:
        return _status(self._ask("status"))

    def legal(self, square: str = "") -> list[str]:
        return _words("legal", self._ask(f"legal {square}"))

    def history(self) -> list[str]:
        return _words("history", self._ask("history"))

    def events(self, after: int = 0) -> list[Played]:
        """The plies after that one."""
        return [item for item in _news_items(self._ask(f"events {after}")) if isinstance(item, Played)]

    def position(self, view: str = "") -> dict[str, Piece]:
        """The pieces by square, as `red`, `blue`, `public` or `all` sees them."""
        entries = (entry.split("=") for entry in _words("position", self._ask(f"position {view}"))[1:])
        return {
            square: Piece("red" if it[0] == "r" else "blue", None if it[1] == "?" else it[1], "+" in it, "*" in it)
            for square, it in entries
        }

    def board(self, view: str = "") -> list[list[str]]:
        """The rows from the top down. A square is a piece such as `rF` or `b?`, `..` if empty, or `~~` for a lake."""
        return [cells for _, *cells in _each("row", self._ask(f"board {view}"))]

    def show(self, view: str = "") -> str:
        """A picture of the game for a person."""
        return "\n".join(_texts("show", self._ask(f"show {view}")))

    def svg(
        self, view: str = "", *, bottom: str = "", marshal: int = 1, last_move: bool = True, arrows: Iterable[str] = ()
    ) -> str:
        """A picture of the board as an SVG file. An arrow is `e4e5`, or with a colour `e4e5:red`."""
        lines = self._ask(f"svg {view} {_picture(bottom, marshal, last_move, arrows)}")
        return "".join(f"{line}\n" for line in _texts("svg", lines))

    def captured(self) -> dict[str, list[str]]:
        """The ranks that each side has lost."""
        return {side: ranks for side, *ranks in _each("captured", self._ask("captured"))}

    def odds(self, square: str) -> dict[str, float]:
        """The chance of each rank that the piece on a square could have."""
        return _shares("odds", self._ask(f"odds {square}"))

    def beliefs(self, square: str) -> dict[str, float]:
        """Like `odds`, but judged from where the piece started and how it has behaved."""
        return _shares("belief", self._ask(f"beliefs {square}"))

    def side_odds(self, side: str) -> dict[str, dict[str, float]]:
        """The `odds` of each face-down piece of a side, by its square."""
        return _shares_by_square("odds", self._ask(f"odds {side}"))

    def side_beliefs(self, side: str) -> dict[str, dict[str, float]]:
        """The `beliefs` about each face-down piece of a side, by its square."""
        return _shares_by_square("belief", self._ask(f"beliefs {side}"))

    def record(self, view: str = "") -> str:
        """The script that replays the game, as `save` would write it."""
        return "".join(f"{line}\n" for line in _texts("record", self._ask(f"record {view}")))

    def deal(self, number: int = 0) -> str:
        """The script of this game with a guess at every unknown rank. Each number gives a guess of its own."""
        return "".join(f"{line}\n" for line in _texts("record", self._ask(f"deal {number}")))

    def battles(self) -> dict[tuple[str, str], str]:
        """How an attack ends, as `win`, `loss` or `tie`, by the attacker's rank and the defender's."""
        battles = _each("battle", self._ask("battles"))
        return {(attacker, defender): result for attacker, defender, result, *_ in battles}

    def tags(self) -> dict[str, str]:
        parts = (text.partition(" ") for text in _texts("tag", self._ask("tags")))
        return {name: _unquote(quoted) for name, _, quoted in parts}

    def comments(self) -> list[Comment]:
        parts = (text.partition(" ") for text in _texts("comment", self._ask("comments")))
        return [Comment(int(ply), _unquote(quoted)) for ply, _, quoted in parts]

    def checksetup(self, side: str, rows: str) -> SetupReport:
        """Counts the pieces of a setup or of part of one, given as rows or as `a1=F b1=B`."""
        lines = self._ask(f"checksetup {side} {rows}")
        toomany, toofew, openings = (_words(first, lines) for first in ("toomany", "toofew", "openings"))
        return SetupReport(tuple(toomany), tuple(toofew), int(openings[0]))

    def clock(self) -> Clocks | None:
        """The time that each side has left, if the game has a clock. `Engine.set_clock` gives it one."""
        lines = self._ask("clock")
        left = {side: int(time) for side, time, *_ in _each("clock", lines)}
        return Clocks(left["red"], left["blue"], _word("running", lines)) if left else None

    def perft(self, depth: int) -> int:
        """How many sequences of that many legal moves there are."""
        return int(_words("nodes", self._ask(f"perft {depth}", _LONGEST_PERFT_SECONDS))[0])

    def go(
        self, movetime: int | None = None, nodes: int | None = None, *, infinite: bool = False, **clocks: int
    ) -> str:
        """The computer's choice of move, after `movetime` milliseconds or `nodes` nodes.

        The clocks are `rtime`, `btime`, `rinc` and `binc`. An infinite search lasts until another thread calls `stop`.
        """
        limits = {"movetime": movetime, "nodes": nodes, **clocks}
        return _words("bestmove", self._think("go", limits, *["infinite"] * infinite))[0]

    def analyse(
        self, movetime: int | None = None, nodes: int | None = None, lines: int | None = None, moves: Sequence[str] = ()
    ) -> list[Candidate]:
        """The best `lines` moves with their scores, best first, or else the `moves` given."""
        limits = {"movetime": movetime, "nodes": nodes, "lines": lines}
        reply = self._think("analyse", limits, *(["moves", *moves] if moves else []))
        return [Candidate(move, float(score), tuple(pv)) for move, score, _, *pv in _each("candidate", reply)]

    analyze = analyse


class _Past(Queries):
    def __init__(self, engine: Engine, ply: int) -> None:
        self._engine, self._ply = engine, ply

    def _ask(self, query: str, thought: float = 0) -> list[str]:
        return self._engine._ask(f"at {self._ply} {query}", thought)


class Engine(Queries):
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
        self._may_have_clock = False
        # This also runs when the object is forgotten, and when Python exits.
        self._end = weakref.finalize(self, _end, self.process, self._commands)

    @classmethod
    def connect(cls, address: str, timeout: float = 300.0) -> Engine:
        """An engine on the server at `address`, which is what `stratego web` prints or a table's link.

        It reconnects by itself, so `timeout` is also how long the server may be away.
        """
        return cls([find_engine(), "connect", "--", address], timeout)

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

    def _ask(self, query: str, thought: float = 0) -> list[str]:
        return self.send(query, self.timeout + thought) if thought else self.send(query)

    def _thought(self, limits: dict[str, int]) -> float:
        # With no limit of its own, a search spends from the game's clock.
        if self._may_have_clock and limits.keys() <= {"lines"} and (clocks := self.clock()):
            limits = {"rtime": clocks.red, "btime": clocks.blue}
        return super()._thought(limits)

    # The session

    def hello(self) -> Hello:
        lines = self.send("hello")
        ids = {key: " ".join(words) for key, *words in _each("id", lines)}
        rulesets = tuple(name for name, *_ in _each("ruleset", lines))
        options = {name: " ".join(words) for _, name, *words in _each("option", lines)}
        return Hello(ids["name"], ids["version"], int(_words("protocol", lines)[0]), rulesets, options)

    def isready(self) -> None:
        """Returns once the engine has answered all that was sent before."""
        self.send("isready")

    def help(self, command: str = "") -> dict[str, str]:
        """A line about each command, or about the one named."""
        return {text.split()[0]: text for text in _texts("help", self.send(f"help {command}"))}

    def setoption(self, name: str, value: str | int) -> None:
        self.send(f"setoption {name} {value}")

    def seat(self, side: str, casual: bool = False) -> None:
        """Hides the other side's ranks for good. A casual seat may still take moves back and use files."""
        self.send(f"seat {side} casual" if casual else f"seat {side}")

    def stop(self) -> None:
        """Makes the search or `wait` that another thread is waiting for answer now."""
        self._post("stop")

    def quit(self) -> None:
        """Ends the session, also one that a server would have kept."""
        self.send("quit")
        self.close()

    # Starting a game

    def newgame(self, ruleset: str = "basic", **keys: str | int | bool) -> Status:
        """Starts a game, as in `newgame("classic", twosquare=5, chase=False)`."""
        return _status(self.send(f"newgame {_rule_words(ruleset, keys)}"))

    def setup(self, side: str, rows: str = "auto") -> Status:
        """Places an army. The status has its `rows`, which is how to learn what `auto` chose."""
        lines = self.send(f"setup {side} {rows}")
        placed = (words[2] if words[1] == "hidden" else words[1] for words in _each("setup", lines))
        return replace(_status(lines), rows=next(placed, None))

    def setposition(self, side: str, pieces: str, **lost: str) -> Status:
        """Starts from a position, as in `setposition("red", "a1=rF e4=r1 e6=b? j10=b?", blue="2899SB")`.

        A side whose pieces are `?` needs the glyphs of what it has lost.
        """
        losses = [f"lost {loser} {glyphs or 'none'}" for loser, glyphs in lost.items()]
        return _status(self.send(" ".join(["setposition", side, pieces, *losses])))

    def set_clock(self, time: int, inc: int = 0, delay: int = 0) -> Status:
        """Gives each side so much time, before the first move."""
        self._may_have_clock = True
        return _status(self.send(f"clock {time} inc {inc} delay {delay}"))

    # Playing

    def move(self, move: str, ranks: tuple[str, str] | None = None) -> Ply:
        """Plays `e4e5` or `pass`. An attack in a blind game needs the attacker's and the defender's ranks."""
        return _ply(move, self.send(" ".join(["move", move, *(ranks or ())])))

    def pass_(self) -> Ply:
        return self.move("pass")

    def play(self, movetime: int | None = None, nodes: int | None = None, **clocks: int) -> Ply:
        """Lets the computer move. The limits are those of `go`."""
        lines = self._think("play", {"movetime": movetime, "nodes": nodes, **clocks})
        return _ply(_words("bestmove", lines)[0], lines)

    def undo(self, plies: int = 1) -> Status:
        return _status(self.send(f"undo {plies}"))

    def redo(self, plies: int = 1) -> News:
        """Plays again what `undo` took back. Each item is a `Played`."""
        return _news(self.send(f"redo {plies}"))

    def resign(self, side: str) -> Status:
        return _status(self.send(f"resign {side}"))

    def draw(self) -> Status:
        return _status(self.send("draw"))

    def adjudicate(self, result: str, reason: str) -> Status:
        """Ends the game as `red`, `blue` or `draw`, for a reason of one word."""
        return _status(self.send(f"adjudicate {result} {reason}"))

    @overload
    def at(self, ply: int) -> Queries: ...

    @overload
    def at(self, ply: int, query: str) -> list[str]: ...

    def at(self, ply: int, query: str | None = None) -> Queries | list[str]:
        """The game after so many plies, as in `at(3).position("red")`, or the data lines of a query about it."""
        return _Past(self, ply) if query is None else self.send(f"at {ply} {query}")

    # Records

    def tag(self, name: str, text: str) -> None:
        self.send(f"tag {name} {quote(text)}")

    def comment(self, text: str, ply: int | None = None) -> None:
        """Attaches text to that ply, or to the last."""
        self.send(f"comment {quote(text)}" if ply is None else f"comment {ply} {quote(text)}")

    def save(self, path: str | os.PathLike[str]) -> None:
        self.send(f"save {quote(os.fspath(path))}")

    def load(self, path: str | os.PathLike[str]) -> Status:
        self._may_have_clock = True
        return _status(self.send(f"load {quote(os.fspath(path))}"))

    def import_(self, content: bytes | str) -> Status:
        """Like `load`, from a file's content."""
        self._may_have_clock = True
        encoded = base64.b64encode(content.encode() if isinstance(content, str) else content)
        return _status(self.send(f"import {quote(encoded.decode())}"))

    # Tables, which need `Engine.connect`

    def table_open(self, side: str = "random", ruleset: str = "basic", **keys: str | int | bool) -> Seat:
        """Opens a table and sits down at it. The rules are given as for `newgame`."""
        self._may_have_clock = True
        return _seat(self.send(f"table open {side} {_rule_words(ruleset, keys)}"))

    def table_join(self, link_or_key: str) -> Seat:
        self._may_have_clock = True
        return _seat(self.send(f"table join {quote(link_or_key)}"))

    def table_computer(self, level: int) -> Status:
        """Gives the free seat to the computer."""
        return _status(self.send(f"table computer {level}"))

    def table_invite(self) -> str:
        """A new invitation, which cancels the old one."""
        return _words("invite", self.send("table invite"))[0]

    def table_leave(self) -> Status:
        return _status(self.send("table leave"))

    def wait(self, longest: int | None = None) -> News:
        """What this client has not been told yet. If there is nothing, it waits, for at most `longest` ms."""
        if longest is None:
            return _news(self._ask("wait", math.inf))
        return _news(self._ask(f"wait {longest}", longest / 1000))

    def offer(self, kind: str) -> Status:
        """Offers the other player a `draw`, an `undo` or a `rematch`."""
        return _status(self.send(f"offer {kind}"))

    def accept(self) -> Status:
        return _status(self.send("accept"))

    def decline(self) -> Status:
        return _status(self.send("decline"))


def _rule_words(ruleset: str, keys: dict[str, str | int | bool]) -> str:
    values = {key: ("on" if it else "off") if isinstance(it, bool) else it for key, it in keys.items()}
    return " ".join([ruleset, *(f"{key}={it}" for key, it in values.items())])


# The protocol grows by new lines and by new words at the end of a line, so these skip both.


def _each(first: str, lines: Iterable[str]) -> list[list[str]]:
    """The other words of each line that starts with this one."""
    return [rest for word, *rest in map(str.split, lines) if word == first]


def _words(first: str, lines: Iterable[str]) -> list[str]:
    """The other words of the line that starts with this one."""
    for rest in _each(first, lines):
        return rest
    raise ValueError(f"the reply has no {first} line")


def _word(first: str, lines: Iterable[str]) -> str | None:
    """The word after this one, if a line starts with it."""
    return next((rest[0] for rest in _each(first, lines)), None)


def _texts(first: str, lines: Iterable[str]) -> list[str]:
    """The rest of each line that starts with this word, with its spaces as they are."""
    parts = (line.partition(" ") for line in lines)
    return [text for word, _, text in parts if word == first]


def _shares(first: str, lines: list[str]) -> dict[str, float]:
    return {rank: float(share) for rank, share, *_ in _each(first, lines)}


def _shares_by_square(first: str, lines: list[str]) -> dict[str, dict[str, float]]:
    pieces: list[tuple[str, list[str]]] = []
    for line in lines:
        if square := _word("piece", [line]):
            pieces.append((square, []))
        elif pieces:
            pieces[-1][1].append(line)
    return {square: _shares(first, own) for square, own in pieces}


def _picture(bottom: str, marshal: int, last_move: bool, arrows: Iterable[str]) -> str:
    """The options of `svg`."""
    words = [f"marshal={marshal}", f"lastmove={'on' if last_move else 'off'}"]
    words += [f"bottom={bottom}"] if bottom else []
    return " ".join(words + [f"arrow={arrow}" for arrow in ([arrows] if isinstance(arrows, str) else arrows)])


def _unquote(text: str) -> str:
    """The quoted text that `text` starts with."""
    quoted = re.match(r'"((?:[^"\\]|\\.)*)"', text)
    if not quoted:
        raise ValueError(f"not in quotes: {text!r}")
    escape = re.compile(r'\\(?:(["\\])|u\{([0-9a-fA-F]+)\})')
    return escape.sub(lambda found: found[1] or chr(int(found[2], 16)), quoted[1])


def _status(lines: Iterable[str]) -> Status:
    for words in map(str.split, lines):
        match words:
            case ["waiting", *sides]:
                return Status(waiting=tuple(side for side in sides if side in SIDES))
            case ["turn", side, *_]:
                return Status(turn=side)
            case ["result", result, reason, *_]:
                return Status(result=result, reason=reason)
    raise ValueError("the reply has no status line")


def _events(lines: Iterable[str]) -> tuple[Event, ...]:
    known = [(_EVENTS[word], rest) for word, *rest in map(str.split, lines) if word in _EVENTS]
    return tuple(kind(*rest[: len(fields(kind))]) for kind, rest in known)


def _ply(move: str, lines: Sequence[str]) -> Ply:
    return Ply(move, _events(lines), _status(lines))


def _played(number: int, lines: Iterable[str]) -> Played:
    events = _events(lines)
    # An attack comes before the step that follows it, which may be the defender's.
    steps = (event.origin + event.target for event in events if isinstance(event, Attack | Moved))
    return Played(number, next(steps, "pass"), events)


def _news_items(lines: Iterable[str]) -> Iterator[NewsItem]:
    # A ply's events, and the seat after a rematch, belong to the line above them.
    groups: list[list[str]] = []
    for line in lines:
        if line.partition(" ")[0] in _NEWS_HEADS:
            groups.append([])
        if groups:
            groups[-1].append(line)
    for head, *details in groups:
        match head.split():
            case ["ply", number, *_]:
                yield _played(int(number), details)
            case ["undone", ply, *_]:
                yield Undone(int(ply))
            case ["offer", side, kind, *_]:
                yield Offer(side, kind)
            case ["declined", side, *_]:
                yield Declined(side)
            case ["rematch", *_]:
                yield Rematch(_words("seat", details)[0])
            case ["present" | "absent" as word, side, *_]:
                yield Presence(side, word == "present")
            case ["spectators", count, *_]:
                yield Spectators(int(count))


def _news(lines: Sequence[str]) -> News:
    return News(tuple(_news_items(lines)), _status(lines))


def _seat(lines: Sequence[str]) -> Seat:
    key, invite, watch = (_word(first, lines) for first in ("key", "invite", "watch"))
    return Seat(_words("seat", lines)[0], _status(lines), key, invite, watch)


def _rules(lines: Sequence[str]) -> Rules:
    def army(first: str) -> tuple[Troop, ...]:
        return tuple(Troop(glyph, rank, int(count)) for glyph, rank, count, *_ in _each(first, lines))

    keys = {key: value for key, value, *_ in _each("rule", lines)}
    columns, rows = map(int, keys.get("size", "10x10").split("x"))
    armies = {"red": army("army"), "blue": army("bluearmy") or army("army")}
    home = {side: (first, last) for side, first, last, *_ in _each("home", lines)}
    return Rules(_words("ruleset", lines)[0], keys, columns, rows, armies, home, tuple(_words("lakes", lines)))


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
