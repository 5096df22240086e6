"""The questions that can be asked of a game."""

from __future__ import annotations

import json
import os
import random
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, SupportsIndex, TypeVar

from . import _native
from .client import (
    _EVENTS,
    SIDES,
    Candidate,
    Event,
    Piece,
    Played,
    Review,
    ReviewedPly,
    ReviewSummary,
    Status,
    TurningPoint,
    _picture,
)
from .errors import Refusal, check_unsigned
from .layout import LAYOUT_VERSION, Observation, layout_of, named
from .threads import MOST_SEARCH_THREADS, check_threads

if TYPE_CHECKING:
    from .game import Game

_Self = TypeVar("_Self", bound="View")


class Search(NamedTuple):
    movetime: int | None
    nodes: int | None
    level: int
    seed: int | None
    threads: int


def _search(movetime: int | None, nodes: int | None, level: int, seed: int | None, threads: int) -> Search:
    check_unsigned(movetime=movetime, nodes=nodes, seed=seed)
    check_threads("a search", threads, MOST_SEARCH_THREADS)
    return Search(movetime, nodes, level, seed, threads)


class View:
    """A game as one viewer knew it at one moment. The ranks that are hidden from that viewer are not in it at all."""

    def __init__(self, native: _native.Game, viewer: str) -> None:
        """Views come from `Game.view`."""
        self._native = native
        self.viewer = viewer

    @classmethod
    def _of(cls: type[_Self], native: _native.Game, viewer: str = "all") -> _Self:
        made = cls.__new__(cls)
        View.__init__(made, native, viewer)
        return made

    # Where the game stands

    @property
    def rules(self) -> str:
        """The ruleset, and the keys that differ from it."""
        return self._native.rules()

    @property
    def size(self) -> tuple[int, int]:
        """The board's columns and rows."""
        return self._native.size()

    @property
    def lakes(self) -> list[str]:
        return self._native.lakes()

    @property
    def status(self) -> Status:
        waiting, turn, result, reason = self._native.status()
        return Status(tuple(waiting), turn, result, reason)

    @property
    def turn(self) -> str:
        """The side that is next to move, even before play and after it."""
        return self._native.turn()

    @property
    def result(self) -> str | None:
        """`red`, `blue` or `draw`, once the game is over."""
        return self.status.result

    @property
    def is_over(self) -> bool:
        return self.result is not None

    @property
    def ply(self) -> int:
        """How many moves have been played."""
        return self._native.ply()

    @property
    def legal_moves(self) -> list[str]:
        """The moves in board order. There are none unless the viewer knows the ranks of the side to move."""
        return self._native.legal_moves()

    @property
    def history(self) -> list[str]:
        return self._native.history()

    @property
    def pieces(self) -> dict[str, Piece]:
        """The pieces by square."""
        return {square: Piece(side, glyph, moved, up) for square, side, glyph, moved, up in self._native.pieces()}

    @property
    def position(self) -> str:
        """The side to move and the pieces, as `Game.from_position` takes them."""
        return self._native.position()

    @property
    def captured(self) -> dict[str, list[str]]:
        """The ranks that each side has lost."""
        return {side: self._native.captured(side) for side in SIDES}

    def rows(self, side: str) -> str | None:
        """A side's setup, with `?` for each piece if it is hidden. A game from a position has none."""
        return self._native.rows(side)

    def events(self, after: int = 0) -> list[Played]:
        """The plies after that one."""
        check_unsigned(after=after)
        plies = enumerate(self._native.events(after), after + 1)
        return [Played(number, move, read_events(events)) for number, (move, events) in plies]

    def at(self: _Self, ply: int) -> _Self:
        """A copy that ends after that ply, where 0 is the start. At the last ply it has the result too."""
        check_unsigned(ply=ply)
        return self._of(self._native.at(ply), self.viewer)

    # Hidden ranks

    def odds(self, square: str) -> dict[str, float]:
        """The chance of each rank that the piece on a square could have, from public facts alone."""
        return dict(self._native.shares(square, by_beliefs=False))

    def beliefs(self, square: str) -> dict[str, float]:
        """Like `odds`, but judged from where the piece started and how it has behaved."""
        return dict(self._native.shares(square, by_beliefs=True))

    def deal(self, by: Literal["odds", "beliefs"] = "odds", *, seed: int | None = None) -> Game:
        """A game with every rank known and the same moves, which the viewer could not tell from the real one."""
        from .game import Game

        if by not in ("odds", "beliefs"):
            raise ValueError(f"a deal is by odds or by beliefs, not by {by!r}")
        check_unsigned(seed=seed)
        dealt = self._native.deal(by == "beliefs", random.getrandbits(64) if seed is None else seed)
        if dealt is None:
            raise Refusal("error unknown-ranks no ranks were found with which the game would have gone this way")
        return Game._of(dealt)

    # The computer

    def best_move(
        self,
        *,
        movetime: int | None = None,
        nodes: int | None = None,
        level: int = 5,
        seed: int | None = None,
        threads: int = 1,
    ) -> str:
        """The computer's choice, from what the side to move may know.

        It thinks for `movetime` milliseconds or `nodes` positions, or else for a second.
        """
        best = self._native.best_move(_search(movetime, nodes, level, seed, threads))
        if best is None:
            raise self._why_no_move()
        return best

    def analyse(
        self,
        *,
        movetime: int | None = None,
        nodes: int | None = None,
        lines: int | None = None,
        moves: Iterable[str] = (),
        seed: int | None = None,
        threads: int = 1,
    ) -> list[Candidate]:
        """The best `lines` moves and the `moves` given, best first. With neither, it gives the best three."""
        given = [moves] if isinstance(moves, str) else list(moves)
        check_unsigned(lines=lines)
        if lines is None:
            lines = 0 if given else 3
        if not self.legal_moves:
            raise self._why_no_move()
        found = self._native.analyse(_search(movetime, nodes, 5, seed, threads), lines, given)
        return [Candidate(move, score, tuple(pv), proved, plies) for move, score, pv, proved, plies in found]

    analyze = analyse

    def review(
        self, *, movetime: int | None = None, nodes: int | None = None, seed: int | None = None, threads: int = 1
    ) -> Review:
        """Judges each ply from what its mover knew, and tells where the game turned. The limits are for each ply."""
        found = json.loads(self._native.review(_search(movetime, nodes, 5, seed, threads)))
        plies = tuple(ReviewedPly(**fields) for fields in found["plies"])
        points = tuple(TurningPoint(**fields) for fields in found["turning_points"])
        red, blue = (ReviewSummary(**{**found[side], "worst": tuple(found[side]["worst"])}) for side in SIDES)
        return Review(found["start"], plies, points, red, blue)

    def _why_no_move(self) -> Refusal:
        if self.is_over:
            return Refusal("error game-over the game has a result")
        if self.status.waiting:
            return Refusal("error not-started a setup is missing")
        return Refusal(f"error unknown-ranks no move of {self.turn} is known here")

    # Arrays

    def observation(self, layout: int = LAYOUT_VERSION) -> Observation:
        """The arrays that an environment would give the viewer, or for a whole game the side to move."""
        return named(layout_of(self.rules, layout).observe(self._native, self._actor()))

    def action_of(self, move: str) -> int:
        """A move's number in the action mask of `observation`."""
        return layout_of(self.rules).action_of(self._actor(), move)

    def move_of(self, action: SupportsIndex) -> str:
        """The move that has a number in the action mask of `observation`."""
        return layout_of(self.rules).move_of(self._actor(), action)

    def _actor(self) -> str:
        if self.viewer == "public":
            raise ValueError("an onlooker has no observation and no actions")
        return self.turn if self.viewer == "all" else self.viewer

    # Records and pictures

    @property
    def tags(self) -> dict[str, str]:
        return dict(self._native.tags())

    @property
    def comments(self) -> dict[int, str]:
        """The comments by ply."""
        return dict(self._native.comments())

    def record(self) -> str:
        """The script that replays the game. From a side's view it is a blind game, which that side may be handed."""
        return self._native.record()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the record to a file. An old file is replaced whole or left as it was."""
        self._native.save(path)

    def svg(self, *, bottom: str = "", marshal: int = 1, last_move: bool = True, arrows: Iterable[str] = ()) -> str:
        """A picture of the board as an SVG file, which is also what a notebook shows.

        The viewer's side is at the `bottom` unless one is named. The `marshal` is numbered 1 or 10. An arrow is
        `e4e5`, or with a colour `e4e5:red`.
        """
        return self._native.svg(_picture(bottom, marshal, last_move, arrows))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self._native.show()

    def __repr__(self) -> str:
        state = f"result {self.result}" if self.is_over else f"turn {self.turn}"
        return f"<{type(self).__name__} {self.rules}, ply {self.ply}, {state}, seen by {self.viewer}>"

    # Copies

    def copy(self: _Self) -> _Self:
        copied = self._of(self._native.copy(), self.viewer)
        vars(copied).update(self._attributes())
        return copied

    __copy__ = copy

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return (self.viewer, self.record()) == (other.viewer, other.record())

    def __getstate__(self) -> dict[str, Any]:
        # Later versions keep reading records, and so they keep reading pickles.
        return {**self._attributes(), "record": self.record()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._native = _native.Game.read(vars(self).pop("record").encode())
        if self.viewer != "all":
            self._native = self._native.as_seen_by(self.viewer)

    def _attributes(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_native"}


def read_events(events: list[list[str]]) -> tuple[Event, ...]:
    return tuple(_EVENTS[kind](*words) for kind, *words in events)
