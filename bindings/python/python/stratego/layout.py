"""Observations and actions as arrays, which docs/python.md lays out."""

from __future__ import annotations

import functools
from typing import Final, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _native

LAYOUT_VERSION: Final = 1
"""It changes whenever a number in an observation, or an action, comes to mean something else."""


class Observation(TypedDict):
    """What one side may know."""

    observation: NDArray[np.int8]  # rows, columns and planes
    action_mask: NDArray[np.int8]
    counts: NDArray[np.int32]


@functools.lru_cache(maxsize=16)
def layout_of(rules: str) -> _native.Layout:
    return _native.Layout(rules)


def observe(layout: _native.Layout, game: _native.Game, side: str) -> Observation:
    planes, mask, counts = layout.observe(game, side)
    return {"observation": planes, "action_mask": mask, "counts": counts}
