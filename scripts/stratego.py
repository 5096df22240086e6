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

`Engine` waits for each reply. `engine.with_id(name)` and `AsyncEngine` have the same methods, and return futures.
"""

from __future__ import annotations

import base64
import contextlib
import functools
import itertools
import math
import os
import queue
import re
import shutil
import subprocess
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeVar, cast, overload

if TYPE_CHECKING:
    import asyncio

__all__ = [
    "SIDES",
    "AsyncEngine",
    "AsyncQueries",
    "Attack",
    "Candidate",
    "Clocks",
    "Comment",
    "Declined",
    "Engine",
    "EngineError",
    "EngineGone",
    "EngineTimeout",
    "Event",
    "FutureEngine",
    "FutureQueries",
    "Hello",
    "Lapsed",
    "ListedTable",
    "Moved",
    "Named",
    "News",
    "NewsItem",
    "Offer",
    "Passed",
    "Piece",
    "Played",
    "Ply",
    "Presence",
    "Queries",
    "Rematch",
    "Remove",
    "Reveal",
    "Review",
    "ReviewSummary",
    "ReviewedPly",
    "Rules",
    "Said",
    "Seat",
    "SetupReport",
    "Spectators",
    "Status",
    "Table",
    "Troop",
    "TurningPoint",
    "Undone",
    "find_engine",
    "quote",
]

SIDES = ("red", "blue")
_PROGRAM = "stratego.exe" if os.name == "nt" else "stratego"
_SLOWEST_NODES_PER_SECOND = 100_000
_LONGEST_PERFT_SECONDS = 600
_QUOTED = r'"(?:[^"\\]|\\.)*"'
# The id that a command or a line of a reply may begin with.
_ID = re.compile(r"\ufeff?[ \t\f]*@([A-Za-z0-9_-]{1,32})(?:[ \t]|\f*$)")
# An engine from before ids refuses one so, and its reply has none.
_UNKNOWN_ID = re.compile(r'error unknown-command there is no command "@([A-Za-z0-9_-]+)"')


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
    delay: int | None = field(default=None, compare=False)  # what is left of it in the running turn


@dataclass(frozen=True)
class Candidate:
    move: str
    score: float  # the mover's expected result, from 0 to 1
    pv: tuple[str, ...]
    # Whether the score is sure, and within how many plies a win or a loss ends. An Engine reads text, which shows
    # no plies, and no proof of a draw.
    proved: bool = False
    plies: int | None = None


@dataclass(frozen=True)
class ReviewedPly:
    """The mover's figures are None where the review lacks its ranks."""

    ply: int
    side: str
    move: str
    chances: float | None  # red's expected result after the ply, from 0 to 1
    score: float | None  # the mover's expected result with this move, by what it could know
    best: str | None
    loss: float | None  # how much more the best move scores
    mark: str | None  # inaccuracy, mistake or blunder


@dataclass(frozen=True)
class TurningPoint:
    ply: int
    side: str
    kind: str  # mistake, gamble or find
    swing: float  # how far the chances moved


@dataclass(frozen=True)
class ReviewSummary:
    judged: int
    inaccuracies: int
    mistakes: int
    blunders: int
    mean_loss: float | None
    worst: tuple[int, ...]  # the numbers of the plies that lost the most, the worst first


@dataclass(frozen=True)
class Review:
    start: float | None  # red's chances before the first ply
    plies: tuple[ReviewedPly, ...]
    turning_points: tuple[TurningPoint, ...]
    red: ReviewSummary
    blue: ReviewSummary


@dataclass(frozen=True)
class Seat:
    """A place at a table. Only the opener gets the links, and a spectator gets no key."""

    side: str  # red, blue, public or arbiter
    status: Status
    key: str | None = field(default=None, repr=False)
    invite: str | None = field(default=None, repr=False)
    watch: str | None = field(default=None, repr=False)
    invites: dict[str, str] = field(default_factory=dict, compare=False, repr=False)  # an arbiter's, by side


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
    side: str  # the one that said no
    kind: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Lapsed:
    side: str  # the one whose offer no longer stands
    kind: str


@dataclass(frozen=True)
class Named:
    side: str
    name: str


@dataclass(frozen=True)
class Said:
    side: str  # red, blue, public or arbiter
    text: str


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


NewsItem = Played | Undone | Offer | Declined | Lapsed | Named | Said | Rematch | Presence | Spectators
_NEWS_HEADS = {
    "ply",
    "undone",
    "offer",
    "declined",
    "lapsed",
    "named",
    "said",
    "rematch",
    "present",
    "absent",
    "spectators",
}


@dataclass(frozen=True)
class Table:
    """How a table stands. `free`, `ready` and `present` list the sides for which that holds."""

    seat: str
    game: int
    names: dict[str, str]
    free: tuple[str, ...]
    ready: tuple[str, ...]
    present: tuple[str, ...]
    offers: tuple[Offer, ...]
    patience: int
    claims: dict[str, int]  # how long it is until a side may claim
    spectators: int
    status: Status


@dataclass(frozen=True)
class ListedTable:
    number: int
    red: str  # the player's name, which may be empty
    blue: str
    status: Status


@dataclass(frozen=True)
class News:
    items: tuple[NewsItem, ...]
    status: Status


def quote(text: str) -> str:
    """Any text as one argument of a command."""
    return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in text) + '"'


def _first_program(paths: Iterable[str | Path]) -> str | None:
    return next(filter(None, (shutil.which(str(path)) for path in paths)), None)


def _packaged_engine() -> str | None:
    """The program that pip has installed, if this file is part of the Python package."""
    if __package__ != "stratego":
        return None
    # The package is in PREFIX/lib/python3.N/site-packages at the deepest, and with `pip --target` in PREFIX itself.
    prefixes = Path(__file__).absolute().parents[1:5]
    folders = [prefix / name for prefix in prefixes for name in ("bin", "Scripts")]
    # An editable package stays in its checkout, while its program is put beside Python.
    return _first_program(folder / _PROGRAM for folder in [*folders, Path(sys.executable).parent])


def find_engine() -> str:
    """The program that STRATEGO names, or else the Python package's, the one on the PATH, or this repository's."""
    builds = (Path(__file__).resolve().parent.parent / "target" / kind / _PROGRAM for kind in ("release", "debug"))
    return os.environ.get("STRATEGO") or _packaged_engine() or _first_program(["stratego", *builds]) or "stratego"


@dataclass(frozen=True)
class _Request:
    command: str
    thought: float = 0  # the most seconds that it takes, on top of the engine's time-out
    spends_clock: bool = False  # a search with no limit, which may take all that is on the game's clock
    timeout: float | None = None  # in place of all those
    on_info: Callable[[str], None] | None = None


_P = ParamSpec("_P")
_T = TypeVar("_T")
_Engine = TypeVar("_Engine", bound="Engine")
_AsyncEngine = TypeVar("_AsyncEngine", bound="AsyncEngine")
# A method is written once, as a generator that yields its command, is sent the data lines of the reply, and returns
# what they say. Each form of the client has its own way to `_run` that.
_Exchange = Generator[str | _Request, list[str], _T]
# What a command hears: `info` lines, and then the data lines of its reply or why it has none.
_Heard = str | list[str] | Exception


class _Method(Protocol[_P, _T]):
    """Tells a type checker what a method returns in each form of the client."""

    @overload
    def __get__(self, client: Queries, kind: type, /) -> Callable[_P, _T]: ...
    @overload
    def __get__(self, client: FutureQueries, kind: type, /) -> Callable[_P, Future[_T]]: ...
    @overload
    def __get__(self, client: AsyncQueries, kind: type, /) -> Callable[_P, asyncio.Future[_T]]: ...
    @overload
    def __get__(self, client: None, kind: type, /) -> Callable[..., Any]: ...


def _command(exchange: Callable[Concatenate[Any, _P], _Exchange[_T]]) -> _Method[_P, _T]:
    @functools.wraps(exchange)
    def method(client: _Queries, /, *arguments: _P.args, **keywords: _P.kwargs) -> object:
        begun = exchange(client, *arguments, **keywords)
        asked = next(begun)
        request = _Request(asked) if isinstance(asked, str) else asked
        if client._ply is not None:
            request = replace(request, command=f"at {client._ply} {request.command}")
        return client._run(request, begun)

    return cast("_Method[_P, _T]", method)


class _Queries:
    def __init__(self, connection: _Connection, id: str | None = None, ply: int | None = None) -> None:
        self._connection, self._id, self._ply = connection, id, ply

    def _run(self, request: _Request, exchange: _Exchange[Any]) -> object:
        raise NotImplementedError

    @_command
    def send(
        self, command: str, timeout: float | None = None, on_info: Callable[[str], None] | None = None
    ) -> _Exchange[list[str]]:
        """Sends any command, and returns its data lines without their id. `info` lines go to `on_info` as they come."""
        return (yield _Request(command, timeout=timeout, on_info=on_info))

    @_command
    def rules(self) -> _Exchange[Rules]:
        return _rules((yield "rules"))

    @_command
    def lakes(self) -> _Exchange[list[str]]:
        return _words("lakes", (yield "rules"))

    @_command
    def status(self) -> _Exchange[Status]:
        return _status((yield "status"))

    @_command
    def legal(self, square: str = "") -> _Exchange[list[str]]:
        return _words("legal", (yield f"legal {square}"))

    @_command
    def history(self) -> _Exchange[list[str]]:
        return _words("history", (yield "history"))

    @_command
    def events(self, after: int = 0) -> _Exchange[list[Played]]:
        """The plies after that one."""
        return [item for item in _news_items((yield f"events {after}")) if isinstance(item, Played)]

    @_command
    def position(self, view: str = "") -> _Exchange[dict[str, Piece]]:
        """The pieces by square, as `red`, `blue`, `public` or `all` sees them."""
        entries = (entry.split("=") for entry in _words("position", (yield f"position {view}"))[1:])
        return {
            square: Piece("red" if it[0] == "r" else "blue", None if it[1] == "?" else it[1], "+" in it, "*" in it)
            for square, it in entries
        }

    @_command
    def board(self, view: str = "") -> _Exchange[list[list[str]]]:
        """The rows from the top down. A square is a piece such as `rF` or `b?`, `..` if empty, or `~~` for a lake."""
        return [cells for _, *cells in _each("row", (yield f"board {view}"))]

    @_command
    def show(self, view: str = "") -> _Exchange[str]:
        """A picture of the game for a person."""
        return "\n".join(_texts("show", (yield f"show {view}")))

    @_command
    def svg(
        self, view: str = "", *, bottom: str = "", marshal: int = 1, last_move: bool = True, arrows: Iterable[str] = ()
    ) -> _Exchange[str]:
        """A picture of the board as an SVG file. An arrow is `e4e5`, or with a colour `e4e5:red`."""
        lines = yield f"svg {view} {_picture(bottom, marshal, last_move, arrows)}"
        return "".join(f"{line}\n" for line in _texts("svg", lines))

    @_command
    def captured(self) -> _Exchange[dict[str, list[str]]]:
        """The ranks that each side has lost."""
        return {side: ranks for side, *ranks in _each("captured", (yield "captured"))}

    @_command
    def odds(self, square: str) -> _Exchange[dict[str, float]]:
        """The chance of each rank that the piece on a square could have."""
        return _shares("odds", (yield f"odds {square}"))

    @_command
    def beliefs(self, square: str) -> _Exchange[dict[str, float]]:
        """Like `odds`, but judged from where the piece started and how it has behaved."""
        return _shares("belief", (yield f"beliefs {square}"))

    @_command
    def side_odds(self, side: str) -> _Exchange[dict[str, dict[str, float]]]:
        """The `odds` of each face-down piece of a side, by its square."""
        return _shares_by_square("odds", (yield f"odds {side}"))

    @_command
    def side_beliefs(self, side: str) -> _Exchange[dict[str, dict[str, float]]]:
        """The `beliefs` about each face-down piece of a side, by its square."""
        return _shares_by_square("belief", (yield f"beliefs {side}"))

    @_command
    def record(self, view: str = "") -> _Exchange[str]:
        """The script that replays the game, as `save` would write it."""
        return "".join(f"{line}\n" for line in _texts("record", (yield f"record {view}")))

    @_command
    def deal(self, number: int = 0) -> _Exchange[str]:
        """The script of this game with a guess at every unknown rank. Each number gives a guess of its own."""
        return "".join(f"{line}\n" for line in _texts("record", (yield f"deal {number}")))

    @_command
    def battles(self) -> _Exchange[dict[tuple[str, str], str]]:
        """How an attack ends, as `win`, `loss` or `tie`, by the attacker's rank and the defender's."""
        battles = _each("battle", (yield "battles"))
        return {(attacker, defender): result for attacker, defender, result, *_ in battles}

    @_command
    def tags(self) -> _Exchange[dict[str, str]]:
        parts = (text.partition(" ") for text in _texts("tag", (yield "tags")))
        return {name: _unquote(quoted) for name, _, quoted in parts}

    @_command
    def comments(self) -> _Exchange[list[Comment]]:
        parts = (text.partition(" ") for text in _texts("comment", (yield "comments")))
        return [Comment(int(ply), _unquote(quoted)) for ply, _, quoted in parts]

    @_command
    def checksetup(self, side: str, rows: str) -> _Exchange[SetupReport]:
        """Counts the pieces of a setup or of part of one, given as rows or as `a1=F b1=B`."""
        lines = yield f"checksetup {side} {rows}"
        toomany, toofew, openings = (_words(first, lines) for first in ("toomany", "toofew", "openings"))
        return SetupReport(tuple(toomany), tuple(toofew), int(openings[0]))

    @_command
    def clock(self) -> _Exchange[Clocks | None]:
        """The time that each side has left, if the game has a clock. `Engine.set_clock` gives it one."""
        lines = yield "clock"
        left = {side: int(time) for side, time, *_ in _each("clock", lines)}
        delay = _word("delay", lines)
        return (
            Clocks(left["red"], left["blue"], _word("running", lines), int(delay) if delay else None) if left else None
        )

    @_command
    def perft(self, depth: int) -> _Exchange[int]:
        """How many sequences of that many legal moves there are."""
        return int(_words("nodes", (yield _Request(f"perft {depth}", _LONGEST_PERFT_SECONDS)))[0])

    @_command
    def go(
        self, /, movetime: int | None = None, nodes: int | None = None, *, infinite: bool = False, **clocks: int
    ) -> _Exchange[str]:
        """The computer's choice of move, after `movetime` milliseconds or `nodes` nodes.

        The clocks are `rtime`, `btime`, `rinc` and `binc`. An infinite search lasts until `stop`.
        """
        limits = {"movetime": movetime, "nodes": nodes, **clocks}
        return _words("bestmove", (yield _search("go", limits, *["infinite"] * infinite)))[0]

    @_command
    def analyse(
        self, movetime: int | None = None, nodes: int | None = None, lines: int | None = None, moves: Sequence[str] = ()
    ) -> _Exchange[list[Candidate]]:
        """The best `lines` moves with their scores, best first, or else the `moves` given."""
        limits = {"movetime": movetime, "nodes": nodes, "lines": lines}
        reply = yield _search("analyse", limits, *(["moves", *moves] if moves else []))
        found = [(move, float(score), tuple(pv)) for move, score, _, *pv in _each("candidate", reply)]
        return [Candidate(move, score, pv, proved=score in (0, 1)) for move, score, pv in found]

    analyze = analyse

    @_command
    def review(self, movetime: int | None = None, nodes: int | None = None) -> _Exchange[Review]:
        """Judges each ply so far, and tells where the game turned. The limits are for each ply."""
        search = _search("review", {"movetime": movetime, "nodes": nodes})
        return _review((yield _Request(search.command, math.inf)))


class _Commands(_Queries):
    @property
    def process(self) -> subprocess.Popen[bytes]:
        return self._connection.process

    def close(self) -> None:
        """Ends the engine, by force if it does not leave within a second."""
        self._connection.close()

    def stop(self, id: str | None = None) -> None:
        """Makes the search or `wait` with that id answer now, or else all of them. It returns at once."""
        self._connection.post("stop" if id is None else f"stop {_at(id)}")

    def cancel(self, id: str | None = None) -> None:
        """Like `stop`, but what it ends changes nothing, and raises an `EngineError` with the code `cancelled`."""
        self._connection.post("cancel" if id is None else f"cancel {_at(id)}")

    # The session

    @_command
    def hello(self) -> _Exchange[Hello]:
        lines = yield "hello"
        ids = {key: " ".join(words) for key, *words in _each("id", lines)}
        rulesets = tuple(name for name, *_ in _each("ruleset", lines))
        options = {name: " ".join(words) for _, name, *words in _each("option", lines)}
        return Hello(ids["name"], ids["version"], int(_words("protocol", lines)[0]), rulesets, options)

    @_command
    def isready(self) -> _Exchange[None]:
        """Returns once the engine has answered all that was sent before."""
        yield "isready"

    @_command
    def help(self, command: str = "") -> _Exchange[dict[str, str]]:
        """A line about each command, or about the one named."""
        return {text.split()[0]: text for text in _texts("help", (yield f"help {command}"))}

    @_command
    def setoption(self, name: str, value: str | int) -> _Exchange[None]:
        yield f"setoption {name} {value}"

    @_command
    def seat(self, side: str, casual: bool = False) -> _Exchange[None]:
        """Hides the other side's ranks for good. A casual seat may still take moves back and use files."""
        yield f"seat {side} casual" if casual else f"seat {side}"

    @_command
    def quit(self) -> _Exchange[None]:
        """Ends the session, also one that a server would have kept."""
        yield "quit"
        self.close()

    # Starting a game

    @_command
    def newgame(self, /, ruleset: str = "basic", **keys: str | int | bool) -> _Exchange[Status]:
        """Starts a game, as in `newgame("classic", twosquare=5, chase=False)`."""
        return _status((yield f"newgame {_rule_words(ruleset, keys)}"))

    @_command
    def setup(self, side: str, rows: str = "auto") -> _Exchange[Status]:
        """Places an army. The status has its `rows`, which is how to learn what `auto` chose."""
        lines = yield f"setup {side} {rows}"
        placed = (words[2] if words[1] == "hidden" else words[1] for words in _each("setup", lines))
        return replace(_status(lines), rows=next(placed, None))

    @_command
    def setposition(self, /, side: str, pieces: str, **lost: str) -> _Exchange[Status]:
        """Starts from a position, as in `setposition("red", "a1=rF e4=r1 e6=b? j10=b?", blue="2899SB")`.

        A side whose pieces are `?` needs the glyphs of what it has lost.
        """
        losses = [f"lost {loser} {glyphs or 'none'}" for loser, glyphs in lost.items()]
        return _status((yield " ".join(["setposition", side, pieces, *losses])))

    @_command
    def set_clock(self, time: int, inc: int = 0, delay: int = 0) -> _Exchange[Status]:
        """Gives each side so much time, before the first move."""
        self._connection.may_have_clock = True
        return _status((yield f"clock {time} inc {inc} delay {delay}"))

    # Playing

    @_command
    def move(self, move: str, ranks: tuple[str, str] | None = None) -> _Exchange[Ply]:
        """Plays `e4e5` or `pass`. An attack in a blind game needs the attacker's and the defender's ranks."""
        return _ply(move, (yield " ".join(["move", move, *(ranks or ())])))

    @_command
    def pass_(self) -> _Exchange[Ply]:
        return _ply("pass", (yield "move pass"))

    @_command
    def play(self, /, movetime: int | None = None, nodes: int | None = None, **clocks: int) -> _Exchange[Ply]:
        """Lets the computer move. The limits are those of `go`."""
        lines = yield _search("play", {"movetime": movetime, "nodes": nodes, **clocks})
        return _ply(_words("bestmove", lines)[0], lines)

    @_command
    def autoplay(
        self, /, plies: int | None = None, movetime: int | None = None, nodes: int | None = None, **clocks: int
    ) -> _Exchange[News]:
        """Lets the computer move for both sides, to the result or for so many plies. Each item is a `Played`."""
        search = _search("autoplay", {"plies": plies, "movetime": movetime, "nodes": nodes, **clocks})
        is_bounded = plies is not None and (movetime is not None or nodes is not None)
        return _news((yield replace(search, thought=search.thought * (plies or 0) if is_bounded else math.inf)))

    @_command
    def undo(self, plies: int = 1) -> _Exchange[Status]:
        return _status((yield f"undo {plies}"))

    @_command
    def redo(self, plies: int = 1) -> _Exchange[News]:
        """Plays again what `undo` took back. Each item is a `Played`."""
        return _news((yield f"redo {plies}"))

    @_command
    def resign(self, side: str) -> _Exchange[Status]:
        return _status((yield f"resign {side}"))

    @_command
    def draw(self) -> _Exchange[Status]:
        return _status((yield "draw"))

    @_command
    def adjudicate(self, result: str, reason: str) -> _Exchange[Status]:
        """Ends the game as `red`, `blue` or `draw`, for a reason of one word."""
        return _status((yield f"adjudicate {result} {reason}"))

    # Records

    @_command
    def tag(self, name: str, text: str) -> _Exchange[None]:
        yield f"tag {name} {quote(text)}"

    @_command
    def comment(self, text: str, ply: int | None = None) -> _Exchange[None]:
        """Attaches text to that ply, or to the last."""
        yield f"comment {quote(text)}" if ply is None else f"comment {ply} {quote(text)}"

    @_command
    def save(self, path: str | os.PathLike[str]) -> _Exchange[None]:
        yield f"save {quote(os.fspath(path))}"

    @_command
    def load(self, path: str | os.PathLike[str]) -> _Exchange[Status]:
        self._connection.may_have_clock = True
        return _status((yield f"load {quote(os.fspath(path))}"))

    @_command
    def import_(self, content: bytes | str) -> _Exchange[Status]:
        """Like `load`, from a file's content."""
        self._connection.may_have_clock = True
        encoded = base64.b64encode(content.encode() if isinstance(content, str) else content)
        return _status((yield f"import {quote(encoded.decode())}"))

    # Tables, which need `Engine.connect`

    @_command
    def table_open(self, /, side: str = "random", ruleset: str = "basic", **keys: str | int | bool) -> _Exchange[Seat]:
        """Opens a table, as a player or with the side `none` as its arbiter. The rules are as for `newgame`."""
        self._connection.may_have_clock = True
        return _seat((yield f"table open {side} {_rule_words(ruleset, keys)}"))

    @_command
    def table_join(self, link_or_key: str) -> _Exchange[Seat]:
        self._connection.may_have_clock = True
        return _seat((yield f"table join {quote(link_or_key)}"))

    @_command
    def table_computer(self, level: int) -> _Exchange[Status]:
        """Gives the free seat to the computer."""
        return _status((yield f"table computer {level}"))

    @_command
    def table_invite(self, side: str = "") -> _Exchange[str]:
        """A new invitation, which cancels the old one. An arbiter says for which side."""
        return _words("invite", (yield f"table invite {side}"))[0]

    @_command
    def table(self) -> _Exchange[Table]:
        return _table((yield "table"))

    @_command
    def table_record(self, game: int) -> _Exchange[str]:
        """The script of a finished game at this table, counted from 1."""
        return "".join(f"{line}\n" for line in _texts("record", (yield f"table record {game}")))

    @_command
    def table_list(self, first: int = 1) -> _Exchange[list[ListedTable]]:
        """A page of the server's tables, from that number on. It is empty after the last."""
        return [_listed_table(text) for text in _texts("table", (yield f"table list {first}"))]

    @_command
    def table_leave(self) -> _Exchange[Status]:
        return _status((yield "table leave"))

    @_command
    def wait(self, longest: int | None = None) -> _Exchange[News]:
        """What this client has not been told yet. If there is nothing, it waits, for at most `longest` ms."""
        if longest is None:
            return _news((yield _Request("wait", math.inf)))
        return _news((yield _Request(f"wait {longest}", longest / 1000)))

    @_command
    def offer(self, kind: str) -> _Exchange[Status]:
        """Offers the other player a `draw`, an `undo` or a `rematch`."""
        return _status((yield f"offer {kind}"))

    @_command
    def accept(self, kind: str = "") -> _Exchange[Status]:
        """The kind may be left out while just one offer stands."""
        return _status((yield f"accept {kind}".strip()))

    @_command
    def decline(self, kind: str = "") -> _Exchange[Status]:
        return _status((yield f"decline {kind}".strip()))

    @_command
    def abort(self) -> _Exchange[Status]:
        return _status((yield "abort"))

    @_command
    def patience(self, time: int) -> _Exchange[Status]:
        return _status((yield f"patience {time}"))

    @_command
    def claim(self, draw: bool = False) -> _Exchange[Status]:
        """Ends a game that the other player has abandoned."""
        return _status((yield "claim draw" if draw else "claim"))

    @_command
    def name(self, text: str) -> _Exchange[None]:
        yield f"name {quote(text)}"

    @_command
    def say(self, text: str) -> _Exchange[None]:
        yield f"say {quote(text)}"


class Queries(_Queries):
    """The questions that change nothing. An `Engine` answers for the present, and `engine.at(ply)` for the past."""

    def _run(self, request: _Request, exchange: _Exchange[_T]) -> _T:
        timeout = self._time_for(request)
        deadline = time.monotonic() + timeout
        inbox: queue.SimpleQueue[_Heard] = queue.SimpleQueue()
        self._connection.post(request.command, inbox.put)
        while (left := deadline - time.monotonic()) > 0:
            try:
                heard = inbox.get(timeout=min(left, threading.TIMEOUT_MAX))
            except queue.Empty:
                break
            if not isinstance(heard, str):
                return _result(exchange, heard)
            if request.on_info:
                request.on_info(heard)
        self._connection.process.kill()
        self._connection.close()
        raise EngineTimeout(f"no reply to {request.command[:80]!r} in {timeout:g} s")

    def _time_for(self, request: _Request) -> float:
        if request.timeout is not None:
            return request.timeout
        clocks = self.clock() if request.spends_clock and self._connection.may_have_clock else None
        on_clock = max(clocks.red, clocks.blue) / 1000 if clocks else 0
        return self._connection.timeout + request.thought + on_clock


class Engine(Queries, _Commands):
    """A running engine, whose methods wait for their replies. Any thread may call them."""

    def __init__(self, command: Sequence[str] | None = None, timeout: float = 10.0) -> None:
        """Starts `command`, a list of words. `timeout` is the seconds for a reply, on top of any time to think."""
        super().__init__(_Connection(command or [find_engine()], timeout))

    @classmethod
    def connect(cls: type[_Engine], address: str, timeout: float = 300.0) -> _Engine:
        """An engine on the server at `address`, which is what `stratego web` prints or a table's link.

        It reconnects by itself, so `timeout` is also how long the server may be away.
        """
        return cls([find_engine(), "connect", "--", address], timeout)

    def __enter__(self: _Engine) -> _Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def timeout(self) -> float:
        return self._connection.timeout

    @timeout.setter
    def timeout(self, seconds: float) -> None:
        self._connection.timeout = seconds

    @overload
    def at(self, ply: int) -> Queries: ...

    @overload
    def at(self, ply: int, query: str) -> list[str]: ...

    def at(self, ply: int, query: str | None = None) -> Queries | list[str]:
        """The game after so many plies, as in `at(3).position("red")`, or the data lines of a query about it."""
        past = Queries(self._connection, ply=ply)
        return past if query is None else past.send(query)

    def with_id(self, id: str) -> FutureEngine:
        """Sends a command under this id and does not wait, as in `future = engine.with_id("hint").go()`."""
        return FutureEngine(self._connection, id)


class FutureQueries(_Queries):
    """Each method returns a future. Its callbacks and `on_info` run on a thread of their own, so they may block."""

    def _run(self, request: _Request, exchange: _Exchange[_T]) -> Future[_T]:
        inbox: queue.SimpleQueue[_Heard] = queue.SimpleQueue()
        self._connection.post(request.command, inbox.put, self._id)
        future: Future[_T] = Future()
        future.set_running_or_notify_cancel()

        def follow() -> None:
            while not future.done():
                _settle(future, request, exchange, inbox.get())

        threading.Thread(target=follow, daemon=True).start()
        return future


class FutureEngine(FutureQueries, _Commands):
    """What `Engine.with_id` returns."""

    def at(self, ply: int) -> FutureQueries:
        return FutureQueries(self._connection, self._id, ply)


class AsyncQueries(_Queries):
    """Each method sends its command under an id, and returns an asyncio future. To cancel that cancels the command."""

    def _run(self, request: _Request, exchange: _Exchange[_T]) -> asyncio.Future[_T]:
        # It is slow to import, and a bot is started for each game.
        import asyncio

        loop = asyncio.get_running_loop()
        future: asyncio.Future[_T] = loop.create_future()
        id = self._id if self._id is not None else _id_and_rest(request.command)[0] or self._connection.new_id()

        def hear(heard: _Heard) -> None:
            # The loop may have been closed.
            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(_settle, future, request, exchange, heard)

        self._connection.post(request.command, hear, id)
        future.add_done_callback(lambda _: self._connection.abandon(id, hear))
        return future


class _AsyncCommands(AsyncQueries, _Commands):
    def at(self, ply: int) -> AsyncQueries:
        return AsyncQueries(self._connection, self._id, ply)


class AsyncEngine(_AsyncCommands):
    """A running engine for asyncio, in which no command waits for a search. Use `asyncio.wait_for` for a time-out."""

    def __init__(self, command: Sequence[str] | None = None) -> None:
        super().__init__(_Connection(command or [find_engine()], math.inf))

    @classmethod
    def connect(cls: type[_AsyncEngine], address: str) -> _AsyncEngine:
        """As `Engine.connect`."""
        return cls([find_engine(), "connect", "--", address])

    async def __aenter__(self: _AsyncEngine) -> _AsyncEngine:
        return self

    async def __aexit__(self, *_: object) -> None:
        import asyncio

        await asyncio.to_thread(self.close)

    def with_id(self, id: str) -> _AsyncCommands:
        """Sends a command under an id of your choice, so that `stop(id)` can end it alone."""
        return _AsyncCommands(self._connection, id)


def _result(exchange: _Exchange[_T], reply: list[str] | Exception) -> _T:
    if isinstance(reply, Exception):
        raise reply
    try:
        exchange.send(reply)
    except StopIteration as end:
        return cast("_T", end.value)
    raise AssertionError("a method sends one command")


def _settle(future: Future[_T] | asyncio.Future[_T], request: _Request, exchange: _Exchange[_T], heard: _Heard) -> None:
    if future.done():
        return
    try:
        if not isinstance(heard, str):
            future.set_result(_result(exchange, heard))
        elif request.on_info:
            request.on_info(heard)
    except Exception as error:
        future.set_exception(error)


class _Connection:
    """The engine's process. Threads do the reading and writing, as pipes have no portable time-out."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.timeout = timeout
        self.may_have_clock = False
        # stderr stays ours: a pipe that nobody reads would fill up and stall the engine.
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._numbers = itertools.count(1)
        self._router = _Router(self.process)
        # This also runs when the connection is forgotten, and when Python exits.
        self.close = weakref.finalize(self, self._router.end)

    def new_id(self) -> str:
        return f"_{next(self._numbers)}"

    def post(self, command: str, hear: Callable[[_Heard], None] = lambda _: None, id: str | None = None) -> None:
        """Sends a command, under that id unless it has it already. `hear` must not block."""
        # Any other line would get no reply, or two, and every later reply would be out of step.
        if command.removeprefix("\ufeff").lstrip(" \t")[:1] in ("", "#") or "\n" in command or "\r" in command:
            raise ValueError(f"not one command: {command!r}")
        if not self.close.alive:
            raise EngineGone("the engine is closed")
        if id is not None and id != _id_and_rest(command)[0]:
            command = f"{_at(id)} {command}"
        self._router.send(command, hear)

    def abandon(self, id: str, hear: Callable[[_Heard], None]) -> None:
        """Cancels a command if it has no reply yet."""
        with contextlib.suppress(EngineGone):
            if self._router.is_next(id, hear):
                self.post(f"cancel @{id}")


class _Router:
    """Gives each line from the engine to the command that it is for."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._commands: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        # The commands that have no reply yet, by id and in their order.
        self._waiting: dict[str | None, deque[Callable[[_Heard], None]]] = {}
        self._why_gone: str | None = None
        threading.Thread(target=self._write, args=(process.stdin,), daemon=True).start()
        threading.Thread(target=self._read, args=(process.stdout,), daemon=True).start()

    def send(self, command: str, hear: Callable[[_Heard], None]) -> None:
        line = command.encode() + b"\n"
        with self._lock:
            if self._why_gone:
                raise EngineGone(self._why_gone)
            self._waiting.setdefault(_id_and_rest(command)[0], deque()).append(hear)
            self._commands.put(line)

    def is_next(self, id: str, hear: Callable[[_Heard], None]) -> bool:
        with self._lock:
            return id in self._waiting and self._waiting[id][0] is hear

    def end(self) -> None:
        self._commands.put(b"stop\n")
        self._commands.put(None)
        try:
            self._process.wait(1)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        # If the engine has gone, the reader finds out.
        with contextlib.suppress(OSError), pipe:
            for command in iter(self._commands.get, None):
                pipe.write(command)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        data: list[str] = []
        with pipe:
            for raw in pipe:
                id, line = _id_and_rest(raw.decode(errors="replace").rstrip("\r\n"))
                word = line.partition(" ")[0]
                if id is None and (unknown := _UNKNOWN_ID.match(line)) and unknown[1] in self._waiting:
                    id = unknown[1]
                if word == "info":
                    self._deliver(id, line)
                elif word in ("ok", "error"):
                    self._deliver(id, data if word == "ok" else EngineError(line))
                    data = []
                elif line.strip():
                    data.append(line)
        self.end()
        with self._lock:
            self._why_gone = f"the engine exited with status {self._process.returncode}"
            unanswered, self._waiting = self._waiting, {}
        for hear in itertools.chain(*unanswered.values()):
            hear(EngineGone(self._why_gone))

    def _deliver(self, id: str | None, heard: _Heard) -> None:
        # That refusal is for the command behind the one that is running.
        place = 1 if isinstance(heard, EngineError) and heard.code == "id-in-use" else 0
        with self._lock:
            waiting = self._waiting.get(id, deque())
            if len(waiting) <= place:
                return
            hear = waiting[place]
            if not isinstance(heard, str):
                del waiting[place]
            if not waiting:
                del self._waiting[id]
        hear(heard)


def _id_and_rest(line: str) -> tuple[str | None, str]:
    found = _ID.match(line)
    return (found[1], line[found.end() :]) if found else (None, line)


def _at(id: str) -> str:
    if _id_and_rest(f"@{id}")[0] != id:
        raise ValueError(f"an id is 1 to 32 letters, digits, - or _, not {id!r}")
    return f"@{id}"


def _search(verb: str, limits: dict[str, int | None], *more: str) -> _Request:
    given = {name: it for name, it in limits.items() if it is not None}
    command = " ".join([verb, *(f"{name} {it}" for name, it in given.items()), *more])
    if "infinite" in more:
        return _Request(command, math.inf)
    if "movetime" in given:
        return _Request(command, given["movetime"] / 1000)
    # With no limit the engine thinks for a second.
    on_clock = max(given.get("rtime", 0), given.get("btime", 0), 0) / 1000
    thought = 1 + on_clock + given.get("nodes", 0) / _SLOWEST_NODES_PER_SECOND
    return _Request(command, thought, spends_clock=given.keys() <= {"lines"})


def _review(lines: Sequence[str]) -> Review:
    points = (
        TurningPoint(int(ply), side, kind, float(swing)) for ply, side, kind, swing, *_ in _each("turning", lines)
    )
    summaries = {side: _review_summary(words) for side, *words in _each("summary", lines)}
    plies = tuple(map(_reviewed_ply, _each("ply", lines)))
    return Review(_figure(_word("start", lines)), plies, tuple(points), summaries["red"], summaries["blue"])


def _reviewed_ply(words: Sequence[str]) -> ReviewedPly:
    ply, side, move, *rest = words
    named = dict(zip(rest[::2], rest[1::2], strict=False))
    chances, score, loss = (_figure(named.get(name)) for name in ("chances", "score", "loss"))
    return ReviewedPly(int(ply), side, move, chances, score, named.get("best"), loss, named.get("mark"))


def _review_summary(words: Sequence[str]) -> ReviewSummary:
    named = dict(zip(words[::2], words[1::2], strict=False))
    judged, inaccuracies, mistakes, blunders = (
        int(named[it]) for it in ("judged", "inaccuracies", "mistakes", "blunders")
    )
    worst = itertools.takewhile(str.isdigit, words[words.index("worst") + 1 :])
    return ReviewSummary(
        judged, inaccuracies, mistakes, blunders, _figure(named.get("meanloss")), tuple(map(int, worst))
    )


def _figure(word: str | None) -> float | None:
    return None if word is None else float(word)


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
    quoted = re.match(_QUOTED, text)
    if not quoted:
        raise ValueError(f"not in quotes: {text!r}")
    escape = re.compile(r'\\(?:(["\\])|u\{([0-9a-fA-F]+)\})')
    return escape.sub(lambda found: found[1] or chr(int(found[2], 16)), quoted[0][1:-1])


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
            case ["declined", side, *kinds]:
                yield Declined(side, next(iter(kinds), None))
            case ["lapsed", side, kind, *_]:
                yield Lapsed(side, kind)
            case ["named", side, *_]:
                yield Named(side, _unquote(head.split(" ", 2)[2]))
            case ["said", side, *_]:
                yield Said(side, _unquote(head.split(" ", 2)[2]))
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
    invites = {words[1]: words[0] for words in _each("invite", lines) if words[1:] and words[1] in SIDES}
    return Seat(_words("seat", lines)[0], _status(lines), key, invite, watch, invites)


def _table(lines: Sequence[str]) -> Table:
    game, patience, spectators = (int(_words(first, lines)[0]) for first in ("game", "patience", "spectators"))
    free, ready, present = (tuple(words[0] for words in _each(first, lines)) for first in ("free", "ready", "present"))
    names = {side: _unquote(name) for side, _, name in (text.partition(" ") for text in _texts("name", lines))}
    offers = tuple(Offer(side, kind) for side, kind, *_ in _each("offer", lines))
    claims = {side: int(after) for side, after, *_ in _each("claim", lines)}
    seat = _words("seat", lines)[0]
    return Table(seat, game, names, free, ready, present, offers, patience, claims, spectators, _status(lines))


def _listed_table(text: str) -> ListedTable:
    found = re.match(rf"(\d+) ({_QUOTED}) ({_QUOTED}) (.*)", text)
    if not found:
        raise ValueError(f"not a table: {text!r}")
    return ListedTable(int(found[1]), _unquote(found[2]), _unquote(found[3]), _status([found[4]]))


def _rules(lines: Sequence[str]) -> Rules:
    def army(first: str) -> tuple[Troop, ...]:
        return tuple(Troop(glyph, rank, int(count)) for glyph, rank, count, *_ in _each(first, lines))

    keys = {key: value for key, value, *_ in _each("rule", lines)}
    columns, rows = map(int, keys.get("size", "10x10").split("x"))
    armies = {"red": army("army"), "blue": army("bluearmy") or army("army")}
    home = {side: (first, last) for side, first, last, *_ in _each("home", lines)}
    return Rules(_words("ruleset", lines)[0], keys, columns, rows, armies, home, tuple(_words("lakes", lines)))
