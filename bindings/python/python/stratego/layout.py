"""Observations and actions as arrays, which docs/python.md lays out."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from typing import Any, Final, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _native

LAYOUT_VERSION: Final = 1
"""The layout that is used unless `layout=` asks for another. A number in a layout never changes its meaning."""


class Observation(TypedDict):
    """What one side may know."""

    observation: NDArray[np.int8]  # rows, columns and planes
    action_mask: NDArray[np.int8]
    counts: NDArray[np.int32]


ObservationArrays = tuple[NDArray[np.int8], NDArray[np.int8], NDArray[np.int32]]
Form = tuple[tuple[int, ...], type[np.generic]]
"""An array's shape and type."""


@functools.lru_cache(maxsize=16)
def layout_of(rules: str, version: int = LAYOUT_VERSION, has_placements: bool = False) -> _native.Layout:
    return _native.Layout(rules, version, has_placements)


def named(arrays: ObservationArrays) -> Observation:
    planes, mask, counts = arrays
    return {"observation": planes, "action_mask": mask, "counts": counts}


def observation_forms(layout: _native.Layout, rows: int) -> list[Form]:
    """The three arrays that hold so many observations."""
    planes, masks, counts = layout.shape, (layout.action_count,), (layout.counts_length,)
    return [((rows, *planes), np.int8), ((rows, *masks), np.int8), ((rows, *counts), np.int32)]


def state_form(layout: _native.Layout, rows: int) -> Form:
    return (rows, *layout.shape[:2]), np.int8


def column_forms(rows: int, *types: type[np.generic]) -> list[Form]:
    """Arrays that have one number in each row."""
    return [((rows,), it) for it in types]


def empty(forms: list[Form]) -> Iterator[NDArray[Any]]:
    return itertools.starmap(np.empty, forms)
