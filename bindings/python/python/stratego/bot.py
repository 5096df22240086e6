"""Bots from functions, for `stratego match` and for tables."""

from __future__ import annotations

import contextlib
import random
import sys
from collections.abc import Callable
from typing import TypeAlias

from . import _native, client
from .client import SIDES, EngineError, Status
from .errors import Refusal
from .game import Game
from .view import View


class Turn(View):
    """The view of a bot that is to move."""

    limits: dict[str, int]
    """The limits of the protocol's `go`, such as `movetime`, `nodes`, or `rtime` and `btime` on a clock."""


ChooseMove: TypeAlias = Callable[[Turn], str]
"""Gives one of the legal moves, or `resign`."""
ChooseSetup: TypeAlias = Callable[[str, str], str]
"""Gives a setup for some rules and a side, in any form that `Game.setup` takes."""


def _auto(rules: str, side: str) -> str:
    return "auto"


def _ask(choose: ChooseMove, game: Game, limits: dict[str, int]) -> str:
    turn = Turn(game._native.as_seen_by(game.turn), game.turn)
    turn.limits = limits
    # A blind game goes on while it is in doubt whether the enemy is stuck too.
    return choose(turn) if turn.legal_moves else "resign"


def run_bot(choose: ChooseMove, setup: ChooseSetup = _auto) -> None:
    """Answers `stratego match` on stdin and stdout, until it says `quit`.

    What the functions print goes to stderr. A seeded match seeds the module `random`.
    """
    bot, host = _Bot(choose, setup), sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        for line in sys.stdin.buffer:
            words = line.decode("utf-8-sig", errors="replace").lower().split()
            if not words or words[0].startswith("#"):
                continue
            try:
                reply = [*bot.answer(words), "ok"]
            except Refusal as refusal:
                reply = [str(refusal)]
            print(*reply, sep="\n", file=host, flush=True)
            if words == ["quit"]:
                return


class _Bot:
    """Follows a match's game blind."""

    def __init__(self, choose: ChooseMove, setup: ChooseSetup) -> None:
        self._choose, self._setup = choose, setup
        self._game = Game(red=None, blue=None)

    def answer(self, words: list[str]) -> list[str]:
        match words:
            case ["setoption", "seed", seed] if seed.isdecimal():
                random.seed(int(seed))
            case ["newgame", *rules]:
                self._game = Game(" ".join(rules), red=None, blue=None)
            case ["setup", side, *rows] if side in SIDES:
                return self._set_up(side, " ".join(rows))
            case ["move", move]:
                self._game.play(move)
            case ["move", move, attacker, defender]:
                self._game.play(move, (attacker, defender))
            case ["go", *limits]:
                return self._go(limits)
            case ["hello"]:
                return ["id name stratego-python-bot", f"id version {_native.VERSION}", "protocol 1"]
            case ["isready"]:
                return ["readyok"]
            case ["quit"]:
                pass
            case _:
                raise Refusal("error unknown-command this bot answers only what a match sends")
        return []

    def _set_up(self, side: str, rows: str) -> list[str]:
        if rows == "auto":
            rows = self._setup(self._game.rules, side)
        self._game.setup(side, rows, seed=random.getrandbits(64))
        placed = self._game.rows(side) or ""
        return [f"setup {side} hidden {placed}" if "?" in placed else f"setup {side} {placed}"]

    def _go(self, words: list[str]) -> list[str]:
        if self._game.status.turn is None:
            raise self._game._why_no_move()
        pairs = zip(words[::2], words[1::2], strict=False)
        limits = {name: int(number) for name, number in pairs if number.removeprefix("-").isdecimal()}
        return [f"bestmove {_ask(self._choose, self._game, limits)}"]


def play_table(choose: ChooseMove, link: str, setup: ChooseSetup = _auto) -> Status:
    """Takes the seat that an invitation offers, plays the game to its end, and returns its status.

    It needs the `stratego` program, which makes the connection.
    """
    with client.Engine.connect(link) as engine:
        seat = engine.table_join(link)
        if seat.side not in SIDES:
            raise ValueError("that link is for spectators; a bot needs the invitation")
        status = seat.status
        while status.result is None:
            try:
                if seat.side in status.waiting:
                    rules = Game.from_record(engine.record()).rules
                    status = engine.setup(seat.side, setup(rules, seat.side))
                elif status.turn == seat.side:
                    status = _move_at_table(choose, engine, seat.side)
                else:
                    status = engine.wait().status
            except EngineError as error:
                # The enemy may resign, or the time run out, while the bot thinks.
                status = engine.status()
                if error.code != "game-over" or status.result is None:
                    raise
        return status


def _move_at_table(choose: ChooseMove, engine: client.Engine, side: str) -> Status:
    game = Game.from_record(engine.record())
    if game.is_over:
        return game.status
    clocks = engine.clock()
    move = _ask(choose, game, {"rtime": clocks.red, "btime": clocks.blue} if clocks else {})
    return engine.resign(side) if move == "resign" else engine.move(move).status
