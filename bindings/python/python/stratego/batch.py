"""Many games at once."""

from __future__ import annotations

import os
import secrets
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .client import SIDES
from .game import Game
from .layout import layout_of
from .setups import Setups, read_setups

MOST_GAMES = 1 << 20
MOST_THREADS = 1024


class Step(NamedTuple):
    """A row for each game. Where a game has just ended, all but `reward` and `done` are about the next one."""

    observation: NDArray[np.int8]  # that of the side to move, as are the next two
    action_mask: NDArray[np.int8]
    counts: NDArray[np.int32]
    side: NDArray[np.int8]  # 0 if red is to move, and 1 if blue is
    reward: NDArray[np.float32]  # for the side that made the action
    done: NDArray[np.bool_]
    random_action: NDArray[np.int64]  # a legal one, drawn evenly


class Batch:
    """Games that are stepped together, on several threads and without the GIL. One that ends begins anew."""

    def __init__(
        self,
        size: int,
        rules: str = "classic",
        *,
        setups: Setups = "random",
        enemy: int | Literal["random"] | None = None,
        nodes: int = 1000,
        side: str | None = None,
        seed: int | None = None,
        threads: int | None = None,
        copy: bool = True,
    ) -> None:
        """With no `enemy` the caller moves for both sides.

        Otherwise the computer answers each action at that level, after a search of at most `nodes` positions, or
        answers at random. The caller then plays `side`, or else red in the even games and blue in the odd ones.
        The setups are shuffled unless given, as two from the computer take as long as a whole random game.
        With `copy=False` each step writes over the arrays of the one before.
        """
        threads = _cores() if threads is None else threads
        if not 1 <= size <= MOST_GAMES:
            raise ValueError(f"a batch has 1 to {MOST_GAMES} games, not {size}")
        if not 1 <= threads <= MOST_THREADS:
            raise ValueError(f"a batch takes 1 to {MOST_THREADS} threads, not {threads}")
        if side is not None and enemy is None:
            raise ValueError("with no enemy the caller plays both sides")
        self._size = size
        self._layout = layout_of(rules)
        self._kept = None if copy else self._new_arrays()
        self._has_begun = False
        sides = [side or SIDES[index % 2] for index in range(size)]
        # The process that drew the seed, if none was given.
        self._drawn_in = os.getpid() if seed is None else None
        seed = secrets.randbits(64) if seed is None else seed
        self._native = _native.Batch(read_setups(rules, setups), sides, enemy, nodes, min(threads, size), seed)

    def __len__(self) -> int:
        return self._size

    def reset(self, seed: int | None = None) -> Step:
        """Begins a new game in every place. The same seed gives the same games on any number of threads."""
        if seed is not None:
            self._native.reseed(seed)
            self._drawn_in = None
        self._draw_anew_if_forked()
        step = self._kept or self._new_arrays()
        self._native.reset(_for_native(step))
        self._has_begun = True
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Plays an action in each game. If one is not legal, it raises `ValueError` and plays none."""
        if not self._has_begun:
            raise RuntimeError("no games are on; call reset first")
        given = np.asarray(actions)
        if given.shape != (self._size,) or given.dtype.kind not in "iu":
            raise ValueError(f"the actions are {self._size} integers, not {given.dtype} of shape {given.shape}")
        self._draw_anew_if_forked()
        step = self._kept or self._new_arrays()
        # This is a copy, so the actions may be in one of the arrays that the step writes.
        self._native.step(given.astype(np.int64), _for_native(step))
        return step

    def game(self, index: int) -> Game:
        """A copy of the game in one place, with every rank."""
        return Game._of(self._native.game(range(self._size)[index]))

    def _draw_anew_if_forked(self) -> None:
        """Keeps the forked copies of an unseeded batch from all playing the same games."""
        if self._drawn_in not in (None, os.getpid()):
            self._native.reseed(secrets.randbits(64))
            self._drawn_in = os.getpid()

    def _new_arrays(self) -> Step:
        size, layout = self._size, self._layout
        return Step(
            observation=np.empty((size, *layout.shape), np.int8),
            action_mask=np.empty((size, layout.action_count), np.int8),
            counts=np.empty((size, len(layout.most_counts)), np.int32),
            side=np.empty(size, np.int8),
            reward=np.empty(size, np.float32),
            done=np.empty(size, np.bool_),
            random_action=np.empty(size, np.int64),
        )


def _for_native(step: Step) -> tuple[NDArray[np.generic], ...]:
    planes, mask, counts, side, reward, done, random_action = step
    return planes, mask, counts, side, reward, done.view(np.int8), random_action


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
