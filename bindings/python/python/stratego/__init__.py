"""Stratego: a referee, a computer player, and environments for reinforcement learning.

`Game` is one game, `env` is a PettingZoo environment, `stratego.gym` has one for Gymnasium, and `Batch` steps many
games at once. `read_games` and `to_arrays` turn saved games into training data, and `run_bot` makes a bot of a
function. All that `scripts/stratego.py` has is here too. The manual is docs/python.md.
"""

from __future__ import annotations

import inspect as _inspect
from typing import TYPE_CHECKING

from . import _native
from .batch import Batch as Batch
from .batch import Finished as Finished
from .batch import Step as Step
from .bot import Turn as Turn
from .bot import play_table as play_table
from .bot import run_bot as run_bot
from .client import *  # noqa: F403
from .errors import Refusal as Refusal
from .game import Game as Game
from .layout import LAYOUT_VERSION as LAYOUT_VERSION
from .layout import Observation as Observation
from .ranks import GLYPHS as GLYPHS
from .ranks import glyph as glyph
from .ranks import rank_name as rank_name
from .saved import Plies as Plies
from .saved import read_games as read_games
from .saved import to_arrays as to_arrays
from .starts import Positions as Positions
from .starts import Setups as Setups
from .view import View as View

if TYPE_CHECKING:
    from .aec import Env

__version__ = _native.VERSION


def env(
    rules: str = "classic",
    *,
    setups: Setups | None = None,
    positions: Positions | None = None,
    layout: int = LAYOUT_VERSION,
    render_mode: str | None = None,
) -> Env:
    """A PettingZoo AEC environment, whose agents are `red` and `blue`."""
    # PettingZoo is slow to import, and a bot is started for each game.
    from .aec import Env

    return Env(rules, setups=setups, positions=positions, layout=layout, render_mode=render_mode)


def __dir__() -> list[str]:
    return [*_API, "__version__"]


# The names that are neither submodules nor imported for this file's own use.
_API = [name for name, it in globals().items() if name[0] != "_" and not _inspect.ismodule(it)]
_API = sorted({*_API} - {"annotations", "TYPE_CHECKING"})
# Type checkers can read no list that is worked out, and go by the imports above.
if not TYPE_CHECKING:
    __all__ = _API
