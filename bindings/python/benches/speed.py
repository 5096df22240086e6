"""Measures the environments beside their peers, and prints the ratios. `benches/run` installs what it needs."""

import argparse
import random
import re
import subprocess
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import textarena
from pettingzoo.classic import chess_v6

import stratego

ROUNDS = 9
STEPS_PER_ROUND = 400_000
# A random game has a thousand plies or so, and the games of a new batch all start together.
WARM_UP_STEPS = 2000
GAMES_AT_A_TIME = 100

Contender = Callable[[], int]
"""Does one round of work, and returns how many steps that was."""


def fastest(contenders: dict[str, Contender]) -> list[float]:
    """Each one's steps a second in its best round. They run by turns, so that a busy spell hits them alike."""
    best = dict.fromkeys(contenders, 0.0)
    for _ in range(ROUNDS):
        for name, contender in contenders.items():
            began = time.perf_counter()
            steps = contender()
            best[name] = max(best[name], steps / (time.perf_counter() - began))
    for name, rate in best.items():
        figure(name, rate)
    return list(best.values())


def figure(what: str, rate: float) -> None:
    print(f"  {what:<52}{rate:>12,.0f} a second", flush=True)


def judge(what: str, ratio: float, goal: float) -> None:
    print(f"  {what:<52}{ratio:>12.2f} times, at least {goal}: {'holds' if ratio >= goal else 'MISSED'}")


def batch_steps(size: int, with_state: bool = False, **options: Any) -> Contender:
    batch = stratego.Batch(size, "classic", seed=1, **options)
    step = batch.reset()

    def run(steps: int = STEPS_PER_ROUND // size) -> int:
        nonlocal step
        for _ in range(steps):
            step = batch.step(step.random_action)
            if with_state:
                batch.state()
        return steps * size

    run(WARM_UP_STEPS)
    return run


def saved_plies(**options: Any) -> Contender:
    """Games as long as people's, turned into new arrays some at a time."""
    batch = stratego.Batch(GAMES_AT_A_TIME, "classic maxplies=350", seed=1)
    step = batch.reset()
    games: list[stratego.Game] = []
    while len(games) < GAMES_AT_A_TIME:
        step = batch.step(step.random_action)
        games += (finished.game for finished in batch.finished())
    return lambda: sum(len(stratego.to_arrays(games, **options).action) for _ in range(10))


def aec_steps(env: Any, steps: int) -> Contender:
    rng = random.Random(1)
    env.reset(seed=1)

    def run() -> int:
        for _ in range(steps):
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.reset()
            else:
                legal = observation["action_mask"].view(np.bool_).nonzero()[0]
                env.step(int(rng.choice(legal)))
        return steps

    return run


def textarena_steps(steps: int) -> Contender:
    """The peer at its best: with no wrappers, and with a new game if the text offers no move."""
    rng = random.Random(1)

    def new_game() -> Any:
        # Its `reset` does not clear the board, so a second one can look for a free square for ever.
        env = textarena.make("Stratego-v0-raw")
        env.reset(num_players=2, seed=rng.getrandbits(32))
        return env

    env = new_game()

    def run() -> int:
        nonlocal env
        for _ in range(steps):
            _, messages = env.get_observation()
            offers = [text for _, text, *_ in messages if "Available Moves: " in text]
            moves = offers[-1].partition("Available Moves: ")[2] if offers else ""
            try:
                is_over = not moves or env.step(rng.choice(moves.split(", ")))[0]
            except TypeError:
                # In some long games its list of pieces comes to name an empty square.
                is_over = True
            if is_over:
                env = new_game()
        return steps

    return run


def playouts(command: list[str]) -> float:
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    found = re.search(r"^ *stratego +([\d.]+) million plies a second", output, re.MULTILINE)
    if not found:
        raise SystemExit(f"there is no figure for the playouts in:\n{output}")
    return float(found[1]) * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("playouts", nargs="+", help="the command that measures the playouts in Rust")
    parser.add_argument("--size", type=int, default=256, help="games in a batch")
    arguments = parser.parse_args()

    print("batch")
    plies = playouts(arguments.playouts)
    figure("playouts in Rust", plies)
    one, two, one_ranked, two_ranked, *_ = fastest(
        {
            "one thread": batch_steps(arguments.size, threads=1),
            "two threads": batch_steps(arguments.size, threads=2),
            "one thread, with the true ranks": batch_steps(arguments.size, with_state=True, threads=1),
            "two threads, with the true ranks": batch_steps(arguments.size, with_state=True, threads=2),
            "one thread, layout 2": batch_steps(arguments.size, threads=1, layout=2),
            "one thread, copy=False": batch_steps(arguments.size, threads=1, copy=False),
            "one thread, auto setups": batch_steps(arguments.size, threads=1, setups="auto"),
        }
    )
    judge("one thread beside the playouts", one / plies, 0.1)
    judge("two threads beside one", two / one, 1.7)
    judge("with the true ranks beside without", min(one_ranked / one, two_ranked / two), 0.8)

    print("\nsaved games")
    alone, *_ = fastest(
        {
            "to_arrays on one thread": saved_plies(threads=1),
            "to_arrays on two threads": saved_plies(threads=2),
            "to_arrays on two threads, layout 2": saved_plies(threads=2, layout=2),
        }
    )
    judge("one thread beside the playouts", alone / plies, 0.07)

    print("\naec")
    ours, chess, text = fastest(
        {
            "stratego.env": aec_steps(stratego.env("classic"), 40_000),
            "PettingZoo's chess": aec_steps(chess_v6.env(), 600),
            "TextArena's Stratego": textarena_steps(3000),
        }
    )
    judge("beside PettingZoo's chess", ours / chess, 10)
    judge("beside TextArena's Stratego", ours / text, 10)


if __name__ == "__main__":
    main()
