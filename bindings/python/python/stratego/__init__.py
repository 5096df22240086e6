"""Stratego: a referee, a computer player, and environments for reinforcement learning.

`Game` is one game, `env` is a PettingZoo environment, `Batch` steps many games at once, and `run_bot` makes a bot of
a function. All that `scripts/stratego.py` has is here too. The manual is docs/python.md.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from .batch import Batch as Batch
from .batch import Step as Step
from .bot import Turn as Turn
from .bot import play_table as play_table
from .bot import run_bot as run_bot
from .client import *  # noqa: F403
from .engine import AsyncEngine as AsyncEngine
from .engine import Engine as Engine
from .errors import Refusal as Refusal
from .game import Game as Game
from .layout import LAYOUT_VERSION as LAYOUT_VERSION
from .layout import Observation as Observation
from .setups import Setups as Setups
from .view import View as View

if TYPE_CHECKING:
    from .aec import Env

__version__ = _native.VERSION


def env(rules: str = "classic", *, setups: Setups = "auto", render_mode: str | None = None) -> Env:
    """A PettingZoo AEC environment, whose agents are `red` and `blue`."""
    # PettingZoo is slow to import, and a bot is started for each game.
    from .aec import Env

    return Env(rules, setups=setups, render_mode=render_mode)
