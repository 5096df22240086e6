"""Saved games, one at a time or as arrays."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from .errors import Refusal
from .game import Game
from .layout import LAYOUT_VERSION, column_forms, empty, layout_of, observation_forms, state_form
from .threads import threads_for
from .view import View

Path: TypeAlias = str | os.PathLike[str]


def read_games(paths: Path | Iterable[Path], *, on_error: Callable[[Refusal], object] | None = None) -> Iterator[Game]:
    """The games in a file, a folder or JSON Lines, or in several, in the order in which `stratego replay` reads them.

    A file or a line that gives no game raises `Refusal`, unless `on_error` is there to be told of it.
    """
    saved = _native.SavedGames([paths] if isinstance(paths, str | os.PathLike) else list(paths))
    while True:
        try:
            native = saved.read()
        except Refusal as refusal:
            if on_error is None:
                raise
            on_error(refusal)
            continue
        if native is None:
            return
        yield Game._of(native)


class Plies(NamedTuple):
    """A row for each ply, with what its mover faced and what it did."""

    observation: NDArray[np.int8]
    action_mask: NDArray[np.int8]
    counts: NDArray[np.int32]
    state: NDArray[np.int8]  # the true ranks
    side: NDArray[np.int8]  # 0 if red moved, and 1 if blue did
    action: NDArray[np.int64]
    result: NDArray[np.float32]  # 1 if the mover won the game, -1 if it lost, 0 for a draw and NaN for no result
    ply: NDArray[np.int32]  # how many plies came before
    game: NDArray[np.int32]  # the index of its game


def to_arrays(games: View | Iterable[View], *, layout: int = LAYOUT_VERSION, threads: int | None = None) -> Plies:
    """Replays games on one size of board. The plies of a side whose ranks a record hides get no rows."""
    given = [games] if isinstance(games, View) else list(games)
    if not given:
        raise ValueError("there are no games, and so no size of board for the arrays")
    if not all(isinstance(game, View) for game in given):
        raise TypeError("arrays are made of games, which read_games gets from paths")
    natives = [game._native for game in given]
    numbering = layout_of(given[0].rules, layout)
    lengths = _native.count_plies(numbering, natives)
    rows = sum(lengths)
    columns = column_forms(rows, np.int8, np.int64, np.float32, np.int32)
    written = empty([*observation_forms(numbering, rows), state_form(numbering, rows), *columns])
    plies = Plies._make([*written, np.arange(len(given), dtype=np.int32).repeat(lengths)])
    _native.write_plies(numbering, natives, (plies[:3], *plies[3:-1]), threads_for(len(given), threads))
    return plies
