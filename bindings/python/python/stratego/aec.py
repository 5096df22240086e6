"""The PettingZoo environment, which `stratego.env` makes."""

from __future__ import annotations

import random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from .client import SIDES
from .game import Game
from .layout import LAYOUT_VERSION, Observation, layout_of, observe
from .setups import Setups, read_setups


class Env(AECEnv[str, Observation, SupportsIndex | None]):
    """Red and blue move in turn. The winner's reward is 1 and the loser's -1, and all other rewards are 0."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": f"stratego_v{LAYOUT_VERSION}",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: str = "classic", *, setups: Setups = "auto", render_mode: str | None = None) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"the render mode is ansi or human, not {render_mode!r}")
        self.render_mode = render_mode
        self.game = Game(rules, red=None, blue=None)
        """The referee's game, with every rank. It is there to be read."""
        self._rules, self._given_setups = rules, setups
        self._read_rules()
        # Until it is seeded it keeps no generator, from which its forked or pickled copies would all draw the same.
        self._seeds: random.Random | None = None
        self.possible_agents = list(SIDES)
        self.agents = []
        self.observation_spaces = {side: self._observation_space() for side in SIDES}
        self.action_spaces = {side: self._action_space() for side in SIDES}

    def _read_rules(self) -> None:
        self._layout = layout_of(self._rules)
        self._setups = read_setups(self._rules, self._given_setups)

    def _observation_space(self) -> spaces.Space[Any]:
        return spaces.Dict(
            observation=spaces.Box(0, 1, self._layout.shape, np.int8),
            action_mask=spaces.Box(0, 1, (self._layout.action_count,), np.int8),
            counts=spaces.Box(0, np.array(self._layout.most_counts), dtype=np.int32),
        )

    def _action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self._layout.action_count)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game. `options["setups"]` gives the setups for this one game."""
        setups = read_setups(self._rules, options["setups"]) if options and "setups" in options else self._setups
        if seed is not None:
            self._seeds = random.Random(int(seed))
        seeds = self._seeds or random.SystemRandom()
        self.game = Game._of(setups.start(seeds.getrandbits(64)))
        self.agents = list(SIDES)
        self.agent_selection = self.game.turn
        self.rewards = dict.fromkeys(SIDES, 0.0)
        self._cumulative_rewards = dict.fromkeys(SIDES, 0.0)
        self.terminations = dict.fromkeys(SIDES, False)
        self.truncations = dict.fromkeys(SIDES, False)
        self.infos = {side: {} for side in SIDES}

    def observe(self, agent: str) -> Observation:
        return observe(self._layout, self.game._native, agent)

    def step(self, action: SupportsIndex | None) -> None:
        """Plays an action. One that is not legal raises `ValueError`, and changes nothing."""
        if not self.agents:
            raise RuntimeError("no game is on; call reset first")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to move, so its action cannot be None")
        mover = self._layout.step(self.game._native, action)
        if mover is None:
            self._finish()
        else:
            self.agent_selection = mover
        if self.render_mode == "human":
            self.render()

    def _finish(self) -> None:
        status = self.game.status
        self.agent_selection = self.game.turn
        for side in SIDES:
            self.terminations[side] = True
            self.infos[side] = {"result": status.result, "reason": status.reason}
            if status.result != "draw":
                self.rewards[side] = 1.0 if status.result == side else -1.0
        self._cumulative_rewards.update(self.rewards)

    def render(self) -> str | None:
        """The board with every rank, which is printed in the mode `human` and otherwise returned."""
        if self.render_mode != "human":
            return str(self.game)
        print(self.game)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_layout", "_setups")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._read_rules()
