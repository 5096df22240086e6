"""What an environment's games start from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from . import _native
from .client import SIDES

Setups: TypeAlias = str | Sequence[str] | Mapping[str, str | Sequence[str]]
"""`auto`, `random`, `actions`, one setup or a list to draw from; or one of those for each side, by its name."""
Positions: TypeAlias = str | Sequence[str]
"""One position, or a list to draw from."""


def read_starts(rules: str, setups: Setups | None, positions: Positions | None, usual: str) -> _native.Starts:
    """With neither setups nor positions, both sides get the `usual` setups."""
    if positions is None:
        return _read_setups(rules, usual if setups is None else setups)
    if setups is not None:
        raise ValueError("games start from setups or from positions, so give only one of the two")
    return _native.Starts.from_positions(rules, _listed(positions))


def _read_setups(rules: str, setups: Setups) -> _native.Starts:
    by_side = setups if isinstance(setups, Mapping) else dict.fromkeys(SIDES, setups)
    if strangers := by_side.keys() - set(SIDES):
        raise ValueError(f"setups are for red and blue, not for {strangers.pop()!r}")
    red, blue = (_listed(by_side.get(side, "auto")) for side in SIDES)
    return _native.Starts.from_setups(rules, red, blue)


def _listed(source: str | Sequence[str]) -> list[str]:
    # A list is often the lines of a file.
    texts = [source] if isinstance(source, str) else source
    trimmed = (str.removeprefix(text, "\ufeff").strip() for text in texts)
    return [text for text in trimmed if text]
