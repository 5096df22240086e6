"""What the tests share."""

import random
import subprocess
from pathlib import Path

import numpy as np

from stratego import Game, Observation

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
