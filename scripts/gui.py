#!/usr/bin/env python3
"""A small GUI, which docs/frontends.md explains. You are red: click a piece, then one of its targets."""

import sys
import tkinter as tk
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from stratego import Attack, Engine, EngineError, Ply

COLOURS = {"red": "#f0a8a0", "blue": "#a8c4f0", "lake": "#407890", "land": "#e8e4d0", "target": "#f8e060"}


class Board(tk.Tk):
    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self.title("Stratego")
        self.engine, self.lakes = engine, engine.lakes()
        self.thinker = ThreadPoolExecutor(1)
        self.thinking = False
        self.selected = ""
        self.cells: dict[str, tk.Label] = {}
        for row in range(1, 11):
            for column, letter in enumerate("abcdefghij"):
                square = f"{letter}{row}"
                cell = self.cells[square] = tk.Label(self, width=4, height=2, relief="ridge")
                cell.grid(row=10 - row, column=column, sticky="nsew")
                cell.bind("<Button-1>", partial(self.click, square))
        self.news = tk.Label(self, height=3, wraplength=360)
        self.news.grid(row=10, columnspan=10)
        self.draw()
        self.carry_on()

    def draw(self) -> None:
        pieces = self.engine.position()
        moves = self.engine.legal(self.selected) if self.selected else []
        for square, cell in self.cells.items():
            piece = pieces.get(square)
            kind = piece.side if piece else "lake" if square in self.lakes else "land"
            colour = COLOURS["target" if self.selected + square in moves else kind]
            cell.config(text=(piece.glyph or "?") if piece else "", background=colour)

    def click(self, square: str, _event: object) -> None:
        if self.thinking:
            return
        piece = self.engine.position().get(square)
        if piece and piece.side == "red":
            self.selected = square
            self.draw()
        elif self.selected:
            self.news["text"] = ""
            try:
                self.show(self.engine.move(self.selected + square))
            except EngineError as error:
                self.news["text"] = error.text

    def show(self, ply: Ply) -> None:
        for event in ply.events:
            if isinstance(event, Attack):
                self.news["text"] += f"{event.side} {event.attacker} attacks {event.defender}: {event.result}\n"
        self.selected = ""
        self.draw()
        self.carry_on()

    def carry_on(self) -> None:
        status = self.engine.status()
        self.thinking = status.turn == "blue"
        if self.thinking:
            self.await_move(self.thinker.submit(self.engine.play, movetime=500))
        elif status.result:
            self.news["text"] += f"Result: {status.result}, by {status.reason}"

    def await_move(self, thought: Future[Ply]) -> None:
        if thought.done():
            self.show(thought.result())
        else:
            self.after(20, self.await_move, thought)


def main() -> None:
    with Engine() as engine:
        engine.send("seat red")
        engine.newgame(" ".join(sys.argv[1:]) or "classic")
        engine.setup("red", "auto")
        engine.setup("blue", "auto")
        Board(engine).mainloop()


if __name__ == "__main__":
    main()
