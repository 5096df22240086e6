"""What every environment is made from."""

from __future__ import annotations

import copy
from typing import Any, Literal, TypeAlias

from . import _native
from .layout import layout_of
from .starts import Positions, Setups, read_starts

Enemy: TypeAlias = int | Literal["random"]
USUAL_NODES = 1000


class Terms:
    """An environment's arguments, checked and compiled. A pickle keeps just the arguments."""

    def __init__(
        self,
        rules: str,
        setups: Setups | None,
        positions: Positions | None,
        usual_setups: str,
        version: int,
        enemy: Enemy | None = None,
        nodes: int = USUAL_NODES,
    ) -> None:
        # The caller may go on to change a list that it gave.
        self._arguments = (rules, copy.deepcopy(setups), copy.copy(positions), usual_setups, version, enemy, nodes)
        self.rules, self.version = rules, version
        self.starts = read_starts(rules, setups, positions, usual_setups)
        self.layout = layout_of(rules, version, self.starts.has_placements)
        self.native = _native.Terms(self.layout, enemy, nodes)

    def __reduce__(self) -> tuple[type[Terms], tuple[Any, ...]]:
        return Terms, self._arguments
