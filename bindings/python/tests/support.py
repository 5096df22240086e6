"""What the tests share."""

import random
import subprocess
from pathlib import Path

import numpy as np

from stratego import GLYPHS, Game, Observation, Plies, Step, View

ROOT = Path(__file__).resolve().parents[3]
PATIENCE = 600
SMALL = "classic size=4x5 homerows=2 lakes=off army=1289BF maxplies=100"
RULESETS = ["basic", "basic40", "classic", "barrage", "duel", "ucc2012", "quick"]
BOARDS = [
    SMALL,
    "classic size=3x3 homerows=1 lakes=off army=9F maxquiet=9",
    "classic size=7x4 homerows=1 lakes=a2,b3 army=199SF bluearmy=2388BF first=blue passing=on maxplies=60",
    "classic size=3x10 homerows=3 lakes=off army=12899SBF defenderadvances=on flagmate=on maxplies=200",
]


def output(*command: str | Path, given: str = "") -> str:
    """What a command prints. It must succeed."""
    done = subprocess.run(command, input=given, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def played(rules: str, plies: int, seed: int = 1) -> Game:
    """A game after so many random moves, or at its end."""
    game, rng = Game(rules, seed=seed), random.Random(seed)
    while game.ply < plies and not game.is_over:
        game.play(rng.choice(game.legal_moves))
    return game


def same(one: Observation, other: Observation) -> bool:
    return (
        np.array_equal(one["observation"], other["observation"])
        and np.array_equal(one["action_mask"], other["action_mask"])
        and np.array_equal(one["counts"], other["counts"])
    )


def row(arrays: Step | Plies, index: int) -> Observation:
    return {
        "observation": arrays.observation[index],
        "action_mask": arrays.action_mask[index],
        "counts": arrays.counts[index],
    }


def ends(move: str) -> tuple[str, str]:
    middle = 3 if move[2].isdigit() else 2
    return move[:middle], move[middle:]


def place(view: View, square: str) -> tuple[int, int]:
    """A square's row and column in the viewer's arrays."""
    columns, rows = view.size
    row, column = int(square[1:]) - 1, ord(square[0]) - ord("a")
    return (row, column) if view.viewer == "red" else (rows - 1 - row, columns - 1 - column)


def true_ranks(game: Game, side: str) -> np.ndarray:
    """A side's state, worked out from the manual."""
    view, state = game.view(side), np.full(game.size[::-1], -1, np.int8)
    for square, piece in game.pieces.items():
        state[place(view, square)] = GLYPHS.index(str(piece.glyph)) + 12 * (piece.side != side)
    return state
