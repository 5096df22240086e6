"""What an environment's games start from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from . import _native
from .client import SIDES

Setups: TypeAlias = str | Sequence[str] | Mapping[str, str | Sequence[str]]
"""`auto`, `random`, `actions`, one setup or a list to draw from; or one of those for each side, by its name."""
Positions: TypeAlias = str | Sequence[str]
"""One position, or a list to draw from."""


@dataclass(frozen=True)
class FromSetups:
    red: list[str]
    blue: list[str]

    def under(self, rules: str) -> _native.Starts:
        return _native.Starts.from_setups(rules, self.red, self.blue)


@dataclass(frozen=True)
class FromPositions:
    positions: list[str]

    def under(self, rules: str) -> _native.Starts:
        return _native.Starts.from_positions(rules, self.positions)


Starts: TypeAlias = FromSetups | FromPositions


def read_starts(setups: Setups | None, positions: Positions | None, usual: str = "auto") -> Starts:
    """With neither setups nor positions, both sides get the `usual` setups."""
    if positions is None:
        return _read_setups(usual if setups is None else setups)
    if setups is not None:
        raise ValueError("games start from setups or from positions, so give only one of the two")
    return FromPositions(_listed(positions))


def _read_setups(setups: Setups) -> FromSetups:
    if not isinstance(setups, Mapping):
        both = _listed(setups)
        return FromSetups(both, both)
    if strangers := setups.keys() - set(SIDES):
        raise ValueError(f"setups are for red and blue, not for {strangers.pop()!r}")
    return FromSetups(*(_listed(setups.get(side, "auto")) for side in SIDES))


def _listed(source: str | Iterable[str]) -> list[str]:
    texts = [source] if isinstance(source, str) else list(source)
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a setup or a position is a string, not a {type(text).__name__}")
    # A list is often the lines of a file.
    trimmed = (text.removeprefix("\ufeff").strip() for text in texts)
    return [text for text in trimmed if text]
