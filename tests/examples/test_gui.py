import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import ClassVar
from unittest import mock

from support import PATIENCE, SCRIPTS, Case

# isort: split
from gui import COLOURS, Board, TableBoard
from stratego import Engine, Status


def click(board, *clicked):
    for square in clicked:
        board.cells[square].event_generate("<Button-1>")


def squares(board, option, value):
    return {square for square, cell in board.cells.items() if cell[option] == value}


def top_left(board):
    (corner,) = board.field.grid_slaves(row=0, column=0)
    return next(square for square, cell in board.cells.items() if cell is corner)


class Gui(Case):
    # Tk aborts if a window is collected on another thread, so they are kept.
    boards: ClassVar[list] = []

    def drive(self, board, person):
        """Runs the window's main loop, while another thread is the person at it."""
        self.boards.append(board)
        faults = []
        board.report_callback_exception = lambda _kind, fault, _trace: faults.append(fault)

        def act():
            try:
                board.update()
                person(board)
            finally:
                board.after(0, board.destroy)

        with ThreadPoolExecutor(1) as pool:
            acts = []
            board.after_idle(lambda: acts.append(pool.submit(act)))
            board.mainloop()
        self.assertEqual(faults, [])
        acts[0].result()

    def test_it_plays_the_computer_by_clicks(self):
        engine = self.keep(Engine(timeout=PATIENCE))
        engine.seat("red")
        engine.newgame("classic", army="9F", homerows=1, maxplies=2)
        engine.setup("red", "9F........")
        engine.setup("blue")

        def person(board):
            self.assertEqual((len(squares(board, "text", "?")), squares(board, "text", "9")), (2, {"a1"}))
            self.assertEqual(len(squares(board, "background", COLOURS["lake"])), 8)
            click(board, "a1")
            self.assertLessEqual({f"a{row}" for row in range(2, 11)}, squares(board, "background", COLOURS["target"]))
            click(board, "b2")
            self.assertIn("row or column", board.news["text"])
            click(board, "a2")
            self.wait_until(lambda: "Result: " in board.news["text"])
            self.assertEqual((engine.history()[0], len(engine.history())), ("a1a2", 2))

        self.drive(Board(engine), person)

    def test_it_shows_the_computers_attack(self):
        recording = str(Path(__file__).with_name("gui.transcript"))
        arguments = ["--transcript", recording] if os.environ.get("RECORD") else ["mock", recording]
        engine = self.keep(Engine(["stratego", *arguments], timeout=PATIENCE))
        engine.newgame("classic")
        engine.send("setposition red a8=r1 e1=rF a10=b4 b10=bF")
        engine.seat("red")

        def person(board):
            click(board, "a8", "a9")
            self.wait_until(lambda: "Result: " in board.news["text"] or engine.process.poll() is not None)
            self.assertIn("blue major attacks marshal: loss", board.news["text"])

        self.drive(Board(engine), person)
        engine.send("quit")
        self.assertEqual(engine.process.wait(), 0)

    @mock.patch("gui.THINKING_MS", 10**9)
    def test_the_player_can_resign_while_the_computer_thinks(self):
        engine = self.keep(Engine(timeout=PATIENCE))
        # With so many pieces the search never runs out of work.
        engine.setup("red")
        engine.setup("blue")
        engine.pass_()

        def person(board):
            board.resign_button.invoke()
            self.assertEqual((board.news["text"], engine.history()), ("Result: blue, by resignation", ["pass"]))

        self.drive(Board(engine), person)

    def test_it_plays_through_a_link_on_a_small_board(self):
        opener = self.keep(Engine.connect(self.serve(), PATIENCE))
        seat = opener.table_open("red", "classic", size="3x5", homerows=1, lakes="b3", army="1F", bluearmy="77F")
        opener.setup("red", "1F.")
        guest = self.keep(Engine.connect(seat.invite, PATIENCE))

        def person(board):
            self.assertEqual((len(board.cells), top_left(board)), (15, "c1"))
            self.assertEqual(squares(board, "background", COLOURS["lake"]), {"b3"})
            self.wait_until(lambda: squares(board, "text", "?") == {"a1", "b1"})

            opener.move("a1a2")
            self.wait_until(lambda: squares(board, "text", "?") == {"a2", "b1"})
            sergeant = min(squares(board, "text", "7"))
            click(board, sergeant, f"{sergeant[0]}4")
            self.assertEqual(opener.history(), ["a1a2", f"{sergeant}{sergeant[0]}4"])

            with mock.patch("gui.messagebox.askyesno", return_value=True):
                opener.offer("draw")
                self.wait_until(lambda: "Result: draw" in board.news["text"])
                opener.offer("rematch")
                self.wait_until(lambda: squares(board, "text", "1"))
            self.assertEqual((board.side, top_left(board)), ("red", "a5"))
            self.assertEqual(opener.status(), Status(waiting=("blue",)))

        self.drive(TableBoard(guest, guest.table_join(seat.invite).side), person)

    def test_its_command_line_opens_and_joins_a_table(self):
        def start(*arguments):
            window = subprocess.Popen([sys.executable, "-B", SCRIPTS / "gui.py", *arguments], stdout=subprocess.PIPE)
            self.addCleanup(window.communicate)
            self.addCleanup(window.terminate)
            return window.stdout

        links = start("--open", self.serve(), "quick")
        invite, watch = (links.readline().decode().split()[1] for _ in range(2))
        self.assertTrue(re.fullmatch(rb"key \w+\n", start(invite).readline()))
        onlooker = self.keep(Engine.connect(watch, PATIENCE))
        onlooker.table_join(watch)
        self.wait_until(lambda: onlooker.status() == Status(turn="red"))
        self.assertEqual(len(onlooker.position()), 20)
