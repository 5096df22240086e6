#!/usr/bin/env python3
"""A small GUI, which docs/frontends.md explains. Click one of your pieces, then one of its targets."""

import argparse
import sys
import tkinter as tk
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from string import ascii_lowercase
from tkinter import messagebox
from typing import TypeVar

from stratego import Attack, Engine, EngineError, EngineGone, Event, News, Offer, Played, Ply, Rematch, Status

COLOURS = {"red": "#f0a8a0", "blue": "#a8c4f0", "lake": "#407890", "land": "#e8e4d0", "target": "#f8e060"}
THINKING_MS = 500
T = TypeVar("T")


class Board(tk.Tk):
    """A game against the computer."""

    def __init__(self, engine: Engine, side: str = "red") -> None:
        super().__init__()
        self.engine, self.side, self.rules = engine, side, engine.rules()
        self.is_open = True
        self.selected = ""
        self.cells: dict[str, tk.Label] = {}
        self.field = tk.Frame(self)
        self.field.pack()
        self.news = tk.Label(self, height=3, wraplength=360)
        self.news.pack()
        self.resign_button = tk.Button(self, text="Resign", command=self.resign)
        self.resign_button.pack()
        self.lay_out()
        self.draw()
        self.after_idle(self.carry_on)

    def destroy(self) -> None:
        self.is_open = False
        super().destroy()

    def when_done(self, reply: Future[T], handle: Callable[[T], None]) -> None:
        """Has the window's own thread handle a reply when it comes."""

        def deliver() -> None:
            try:
                handle(reply.result())
            except (EngineError, EngineGone) as error:
                if not (isinstance(error, EngineError) and error.code == "cancelled"):
                    self.news["text"] = str(error)

        reply.add_done_callback(lambda _: self.is_open and self.after(0, deliver))

    def lay_out(self) -> None:
        """Makes the squares, with the player's home at the bottom."""
        self.title(f"Stratego: {self.side}")
        letters = list(ascii_lowercase[: self.rules.columns])
        rows = list(range(1, self.rules.rows + 1))
        (letters if self.side == "blue" else rows).reverse()
        for y, row in enumerate(rows):
            for x, letter in enumerate(letters):
                square = f"{letter}{row}"
                if square not in self.cells:
                    self.cells[square] = tk.Label(self.field, width=4, height=2, relief="ridge")
                    self.cells[square].bind("<Button-1>", partial(self.click, square))
                self.cells[square].grid(row=y, column=x, sticky="nsew")

    def draw(self) -> None:
        pieces = self.engine.position()
        moves = self.engine.legal(self.selected) if self.selected else []
        for square, cell in self.cells.items():
            piece = pieces.get(square)
            kind = piece.side if piece else "lake" if square in self.rules.lakes else "land"
            colour = COLOURS["target" if self.selected + square in moves else kind]
            cell.config(text=(piece.glyph or "?") if piece else "", background=colour)

    def click(self, square: str, _event: object) -> None:
        if self.engine.status().turn != self.side:
            return
        piece = self.engine.position().get(square)
        if piece and piece.side == self.side:
            self.selected = square
            self.draw()
        elif self.selected:
            self.news["text"] = ""
            try:
                self.show(self.engine.move(self.selected + square))
            except EngineError as error:
                self.news["text"] = error.text

    def resign(self) -> None:
        self.engine.cancel("think")
        self.attempt(partial(self.engine.resign, self.side))
        self.carry_on()

    def attempt(self, command: Callable[[], Status]) -> None:
        """The game may have gone on meanwhile, so that the command comes too late."""
        try:
            command()
        except EngineError as error:
            self.news["text"] = error.text

    def show(self, ply: Ply) -> None:
        self.tell(ply.events)
        self.draw()
        self.carry_on()

    def tell(self, events: Iterable[Event]) -> None:
        self.selected = ""
        for event in events:
            if isinstance(event, Attack):
                self.news["text"] += f"{event.side} {event.attacker} attacks {event.defender}: {event.result}\n"

    def carry_on(self) -> None:
        status = self.engine.status()
        if status.turn not in (self.side, None):
            self.when_done(self.engine.with_id("think").play(movetime=THINKING_MS), self.show)
        elif status.result:
            self.news["text"] += f"Result: {status.result}, by {status.reason}"


class TableBoard(Board):
    """A game at a table, where the other side's moves come as news. With the side `public` it only watches."""

    def __init__(self, engine: Engine, side: str) -> None:
        self.status: Status | None = None
        super().__init__(engine, side)
        self.after_idle(self.when_done, engine.with_id("news").wait(0), self.hear)

    def hear(self, news: News) -> None:
        for item in news.items:
            match item:
                case Played(events=events):
                    self.tell(events)
                case Offer(side, kind) if self.side not in (side, "public"):
                    self.answer(kind)
                case Rematch(seat):
                    self.side, self.news["text"] = seat, ""
                    self.lay_out()
        if self.side in news.status.waiting:
            self.attempt(partial(self.engine.setup, self.side, "auto"))
        self.carry_on()
        self.when_done(self.engine.with_id("news").wait(), self.hear)

    def answer(self, offer: str) -> None:
        accepts = messagebox.askyesno("Stratego", f"The other player offers: {offer}. Do you accept?", parent=self)
        self.attempt(partial(self.engine.accept if accepts else self.engine.decline, offer))

    def tell(self, events: Iterable[Event]) -> None:
        # Nobody who only watches clicks the old news away.
        self.news["text"] = ""
        super().tell(events)

    def carry_on(self) -> None:
        status = self.engine.status()
        if status.turn != self.side:
            self.selected = ""
        if status.result and status != self.status:
            self.news["text"] += f"Result: {status.result}, by {status.reason}"
        self.status = status
        due = status.turn or " and ".join(status.waiting)
        self.title(f"Stratego: {self.side}" + (f", waiting for {due}" if due not in ("", self.side) else ""))
        self.draw()


def play_computer(rules: str) -> None:
    with Engine() as engine:
        engine.seat("red")
        engine.newgame(rules)
        engine.setup("red", "auto")
        engine.setup("blue", "auto")
        Board(engine).mainloop()


def open_table(address: str, rules: str) -> None:
    with Engine.connect(address) as engine:
        seat = engine.table_open("red", rules)
        print(f"invite {seat.invite}\nwatch {seat.watch}\nkey {seat.key}", flush=True)
        TableBoard(engine, seat.side).mainloop()


def join_table(link: str, key: str | None) -> None:
    with Engine.connect(link) as engine:
        seat = engine.table_join(key or link)
        if seat.key:
            print(f"key {seat.key}", flush=True)
        TableBoard(engine, seat.side).mainloop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="RULES|LINK", help="the words of newgame, or a table's link")
    parser.add_argument("--open", metavar="ADDRESS", help="open a table on this server, and print its links")
    parser.add_argument("--key", help="with a link, go back to the seat of this key")
    arguments = parser.parse_args()
    words = " ".join(arguments.words) or "classic"
    is_link = words.startswith(("http://", "https://"))
    if arguments.key and not is_link:
        parser.error("--key needs the table's link")
    try:
        if is_link:
            join_table(words, arguments.key)
        elif arguments.open:
            open_table(arguments.open, words)
        else:
            play_computer(words)
    except (EngineError, EngineGone) as error:
        sys.exit(f"gui.py: {error}")


if __name__ == "__main__":
    main()
