"""The way between a rank's two spellings: the glyph of boards and setups, and the name of events and odds."""

from __future__ import annotations

from typing import Final

from . import _native

GLYPHS: Final = "123456789SBF"
"""The ranks in the order that arrays have them."""


def glyph(rank: str) -> str:
    """The glyph of a rank that is given in either spelling."""
    return _native.glyph(rank)


def rank_name(rank: str, rules: str = "classic") -> str:
    """The name of a rank that is given in either spelling. The rules decide whether an 8 is a miner or a soldier."""
    return _native.rank_name(rank, rules)
