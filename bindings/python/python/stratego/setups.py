"""Where an environment's games get their setups."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from . import _native
from .client import SIDES

Setups: TypeAlias = str | Sequence[str] | Mapping[str, str | Sequence[str]]
"""`auto`, `random`, one setup or a list to draw from; or one of those for each side, by its name."""


def read_setups(rules: str, setups: Setups) -> _native.Setups:
    by_side = setups if isinstance(setups, Mapping) else dict.fromkeys(SIDES, setups)
    if strangers := by_side.keys() - set(SIDES):
        raise ValueError(f"setups are for red and blue, not for {strangers.pop()!r}")
    red, blue = (_listed(by_side.get(side, "auto")) for side in SIDES)
    return _native.Setups(rules, red, blue)


def _listed(source: str | Sequence[str]) -> list[str]:
    # A list is often the lines of a file.
    texts = [source] if isinstance(source, str) else source
    trimmed = (str.removeprefix(text, "\ufeff").strip() for text in texts)
    return [text for text in trimmed if text]
