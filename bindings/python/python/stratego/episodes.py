"""One game after another, which is what the environments of PettingZoo and Gymnasium share."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from .client import SIDES
from .game import Game
from .layout import Observation, named
from .starts import read_starts
from .terms import Terms

RENDER_MODES = ("ansi", "human")
# A state has -1 where there is no piece, and else one of the twelve ranks of either side.
_STATE_RANGE = (-1, 23)


class Episodes:
    def __init__(self, terms: Terms, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"the render mode is ansi or human, not {render_mode!r}")
        self._terms = terms
        self._native: _native.Single | None = None
        # Until it is seeded it keeps no generator, from which its forked or pickled copies would all draw the same.
        self._seeds: random.Random | None = None
        self.game = Game(terms.rules, red=None, blue=None)
        self.side = SIDES[0]
        """The side that the caller plays, if there is an enemy."""

    @property
    def current(self) -> _native.Single:
        if self._native is None:
            raise RuntimeError("no game is on; call reset first")
        return self._native

    def reset(self, seed: int | None, options: dict[str, Any] | None, sides: Sequence[str] = SIDES[:1]) -> None:
        """Begins a game, in which the caller has one of `sides`."""
        terms, options = self._terms, options or {}
        starts = terms.starts
        if options.keys() & {"setups", "positions"}:
            starts = read_starts(options.get("setups"), options.get("positions")).under(terms.rules)
        if seed is not None:
            self._seeds = random.Random(int(seed))
        seeds = self._seeds or random.SystemRandom()
        luck = seeds.getrandbits(64)
        side = sides[luck % len(sides)]
        self._begin(_native.Single(terms.native, starts, side, luck))
        self.side = side

    def _begin(self, native: _native.Single) -> None:
        self._native = native
        self.game = Game._of(native.game)

    def observe(self, side: str) -> Observation:
        return named(self.current.observe(side))

    def state(self, side: str) -> NDArray[np.int8]:
        return self.current.state(side)

    def reward(self, side: str) -> float:
        result = self.game.result
        return 0.0 if result in (None, "draw") else 1.0 if result == side else -1.0

    def ending(self) -> dict[str, Any]:
        status = self.game.status
        return {"result": status.result, "reason": status.reason} if status.result else {}

    def render(self, mode: str | None) -> str | None:
        if mode != "human":
            return str(self.game)
        print(self.game)
        return None

    def observation_space(self) -> spaces.Space[Any]:
        layout = self._terms.layout
        return spaces.Dict(
            observation=spaces.Box(0, 1, layout.shape, np.int8),
            action_mask=spaces.Box(0, 1, (layout.action_count,), np.int8),
            counts=spaces.Box(0, np.array(layout.most_counts), dtype=np.int32),
        )

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self._terms.layout.action_count)

    def state_space(self) -> spaces.Space[Any]:
        return spaces.Box(*_STATE_RANGE, self._terms.layout.shape[:2], np.int8)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": self._native and self._native.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if saved := state["_native"]:
            self._begin(_native.Single.restore(self._terms.native, saved))
