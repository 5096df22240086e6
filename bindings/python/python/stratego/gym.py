"""The Gymnasium environment. To import this module registers it as `Stratego-v1`."""

from __future__ import annotations

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .client import SIDES
from .episodes import RENDER_MODES, Episodes
from .game import Game
from .layout import LAYOUT_VERSION, Observation
from .starts import Positions, Setups, read_starts
from .terms import USUAL_NODES, Enemy, Terms


class Env(gymnasium.Env[Observation, SupportsIndex]):
    """One side of a game against the computer. A win's reward is 1, a loss's is -1, and all others are 0."""

    metadata: dict[str, Any] = {"render_modes": list(RENDER_MODES), "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        rules: str = "classic",
        *,
        enemy: Enemy = 5,
        nodes: int = USUAL_NODES,
        side: str | None = None,
        setups: Setups | None = None,
        positions: Positions | None = None,
        layout: int = LAYOUT_VERSION,
        render_mode: str | None = None,
    ) -> None:
        """The caller plays `side`, or else one that is drawn for each game."""
        if enemy is None:
            raise ValueError("this environment needs an enemy; in stratego.env the caller plays both sides")
        if side not in (None, *SIDES):
            raise ValueError(f"a side is red or blue, not {side!r}")
        self._sides = [side] if side else SIDES
        self._episodes = Episodes(Terms(rules, read_starts(setups, positions), layout, enemy, nodes), render_mode)
        self.render_mode = render_mode
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()
        self.state_space = self._episodes.state_space()

    @property
    def game(self) -> Game:
        """The referee's game, with every rank. It is there to be read."""
        return self._episodes.game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins a game. The options `setups` and `positions` hold for this one game."""
        super().reset(seed=seed)
        self._episodes.reset(seed, options, self._sides)
        return self._report()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays an action and the enemy's answer. Gymnasium lets any action be sent, so an illegal one loses."""
        current, side = self._episodes.current, self._episodes.side
        if self.game.is_over:
            raise RuntimeError("the game is over; call reset")
        if current.allows(action):
            current.step(action)
        else:
            current.forfeit("illegal-move")
        observation, info = self._report()
        return observation, self._episodes.reward(side), self.game.is_over, False, info

    def _report(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        side = self._episodes.side
        return self._episodes.observe(side), {"side": side, **self._episodes.ending()}

    def state(self) -> NDArray[np.int8]:
        """The true rank on each square, lined up with the observation."""
        return self._episodes.state(self._episodes.side)

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that libraries for masked policies look for."""
        return self._episodes.observe(self._episodes.side)["action_mask"].astype(np.bool_)

    def render(self) -> Any:
        """The board with every rank, which is printed in the mode `human` and otherwise returned."""
        return self._episodes.render(self.render_mode)


gymnasium.register("Stratego-v1", f"{__name__}:Env")
