"""The PettingZoo environment, which `stratego.env` makes."""

from __future__ import annotations

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from .client import SIDES
from .episodes import RENDER_MODES, Episodes
from .game import Game
from .layout import LAYOUT_VERSION, Observation
from .starts import Positions, Setups, read_starts
from .terms import Terms


class Env(AECEnv[str, Observation, SupportsIndex | None]):
    """Red and blue move in turn. The winner's reward is 1 and the loser's -1, and all other rewards are 0."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": f"stratego_v{LAYOUT_VERSION}",
        "render_modes": list(RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: str = "classic",
        *,
        setups: Setups | None = None,
        positions: Positions | None = None,
        layout: int = LAYOUT_VERSION,
        render_mode: str | None = None,
    ) -> None:
        self._episodes = Episodes(Terms(rules, read_starts(setups, positions), layout), render_mode)
        self.metadata = {**self.metadata, "name": f"stratego_v{layout}"}
        self.render_mode = render_mode
        self.possible_agents = list(SIDES)
        self.agents = []
        self.observation_spaces = {side: self._episodes.observation_space() for side in SIDES}
        self.action_spaces = {side: self._episodes.action_space() for side in SIDES}
        self.state_space = self._episodes.state_space()

    @property
    def game(self) -> Game:
        """The referee's game, with every rank. It is there to be read."""
        return self._episodes.game

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game. The options `setups` and `positions` hold for this one game."""
        self._episodes.reset(seed, options)
        self.agents = list(SIDES)
        self.agent_selection = self._episodes.current.actor()
        self.rewards = dict.fromkeys(SIDES, 0.0)
        self._cumulative_rewards = dict.fromkeys(SIDES, 0.0)
        self.terminations = dict.fromkeys(SIDES, False)
        self.truncations = dict.fromkeys(SIDES, False)
        self.infos = {side: {} for side in SIDES}

    def observe(self, agent: str) -> Observation:
        return self._episodes.observe(agent)

    def state(self, agent: str | None = None) -> NDArray[np.int8]:
        """The true rank on each square, lined up with the observation of that agent, or of the one that is to act."""
        return self._episodes.state(agent or self._episodes.current.actor())

    def step(self, action: SupportsIndex | None) -> None:
        """Plays an action. One that is not legal raises `ValueError`, and changes nothing."""
        if not self.agents:
            raise RuntimeError("no game is on; call reset first")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to move, so its action cannot be None")
        current = self._episodes.current
        is_over = current.step(action)
        self.agent_selection = current.actor()
        if is_over:
            self._finish()
        if self.render_mode == "human":
            self.render()

    def _finish(self) -> None:
        for side in SIDES:
            self.terminations[side] = True
            self.infos[side] = self._episodes.ending()
            self.rewards[side] = self._episodes.reward(side)
        self._cumulative_rewards.update(self.rewards)

    def render(self) -> str | None:
        """The board with every rank, which is printed in the mode `human` and otherwise returned."""
        return self._episodes.render(self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""
