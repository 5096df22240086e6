"""The board as SVG."""

from __future__ import annotations

from collections.abc import Iterator
from string import ascii_lowercase
from typing import TYPE_CHECKING

from .client import Attack, Moved, Piece

if TYPE_CHECKING:
    from .view import View

CELL = 40
MARGIN = 20
COLOURS = {"red": "#c8372d", "blue": "#2d5fb4", "land": "#e8e4d0", "lake": "#7db4cf", "last": "#f3d86b"}
# The sides differ in shape too: red's pieces are round, and blue's square.
CORNERS = {"red": 16, "blue": 3}


def svg(view: View) -> str:
    columns, rows = view.size
    width, height = (MARGIN + CELL * count for count in (columns, rows))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" text-anchor="middle">'
    )
    return "".join([head, *_labels(columns, rows), *_squares(view), "</svg>"])


def _labels(columns: int, rows: int) -> Iterator[str]:
    label = '<text x="{}" y="{}" font-size="12" fill="#888">{}</text>'
    for column, letter in enumerate(ascii_lowercase[:columns]):
        yield label.format(MARGIN + CELL * column + CELL // 2, CELL * rows + 14, letter)
    for row in range(rows):
        yield label.format(MARGIN // 2, CELL * row + 24, rows - row)


def _squares(view: View) -> Iterator[str]:
    columns, rows = view.size
    pieces = view.pieces
    ground = dict.fromkeys(view.lakes, "lake") | dict.fromkeys(_last_move(view), "last")
    for column, letter in enumerate(ascii_lowercase[:columns]):
        for row in range(rows):
            square = f"{letter}{rows - row}"
            colour = COLOURS[ground.get(square, "land")]
            yield f'<g class="{square}" transform="translate({MARGIN + CELL * column} {CELL * row})">'
            yield f'<rect width="{CELL}" height="{CELL}" fill="{colour}" stroke="#b5b09a"/>'
            if square in pieces:
                yield from _piece(pieces[square])
            yield "</g>"


def _last_move(view: View) -> Iterator[str]:
    for played in view.events(max(view.ply - 1, 0)):
        for event in played.events:
            if isinstance(event, Attack | Moved):
                yield from (event.origin, event.target)


def _piece(piece: Piece) -> Iterator[str]:
    """A face-up piece has a dark rim, and one that has moved has a dot."""
    rim = ' stroke="#111" stroke-width="2.5"' if piece.face_up else ""
    yield f'<rect x="4" y="4" width="32" height="32" rx="{CORNERS[piece.side]}" fill="{COLOURS[piece.side]}"{rim}/>'
    if piece.glyph:
        yield f'<text x="20" y="26" font-size="18" font-weight="bold" fill="#fff">{piece.glyph}</text>'
    if piece.moved:
        yield '<circle cx="20" cy="31" r="2" fill="#fff"/>'
