#!/usr/bin/env python3
"""A complete bot. Try it with: stratego match scripts/bot.py "stratego --option Level=1"

It knows no rule. The host's lines go on to an engine of its own, which follows the game blind and lists the moves.
"""

import random
import sys

from stratego import Engine, EngineError


def choose(engine: Engine) -> str:
    """Your bot's wits go here. This one attacks when it can, and else is apt to go forward."""
    pieces, side = engine.position(), engine.status().turn
    moves = [move for move in engine.legal() if move != "pass"]

    def appeal(move: str) -> float:
        target = move[3:] if move[2].isdigit() else move[2:]
        row = int(target[1:]) if side == "red" else 11 - int(target[1:])
        return 100 * (target in pieces) + row + 8 * random.random()

    return max(moves, key=appeal, default="resign")


def main() -> None:
    with Engine() as engine:
        for line in filter(None, map(str.strip, sys.stdin)):
            words = line.split()
            if words[:2] == ["setoption", "Seed"]:
                random.seed(words[-1])
            try:
                reply = [f"bestmove {choose(engine)}"] if words[0] == "go" else engine.send(line)
                print(*reply, "ok", sep="\n", flush=True)  # Without the flush the host would wait in vain.
            except EngineError as error:
                print(error, flush=True)
            if words[0] == "quit":
                break


if __name__ == "__main__":
    main()
