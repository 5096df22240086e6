import re
import subprocess
import sys
from unittest import mock

from support import PATIENCE, SCRIPTS, Case

# isort: split
from gui import COLOURS, Board, TableBoard
from stratego import Engine, Status


def click(board, *clicked):
    for square in clicked:
        board.update()
        board.cells[square].event_generate("<Button-1>")


def squares(board, option, value):
    return {square for square, cell in board.cells.items() if cell[option] == value}


def top_left(board):
    (corner,) = board.field.grid_slaves(row=0, column=0)
    return next(square for square, cell in board.cells.items() if cell is corner)


class Gui(Case):
    def open(self, kind, *arguments):
        board = kind(*arguments)
        self.addCleanup(board.destroy)
        return board

    def until(self, board, condition):
        self.wait_until(lambda: board.update() or condition())

    def test_it_plays_the_computer_by_clicks(self):
        engine = self.keep(Engine(timeout=PATIENCE))
        engine.seat("red")
        engine.newgame("classic", army="9F", homerows=1, maxplies=2)
        engine.setup("red", "9F........")
        engine.setup("blue")
        board = self.open(Board, engine)

        self.assertEqual((len(squares(board, "text", "?")), squares(board, "text", "9")), (2, {"a1"}))
        self.assertEqual(len(squares(board, "background", COLOURS["lake"])), 8)
        click(board, "a1")
        self.assertLessEqual({f"a{row}" for row in range(2, 11)}, squares(board, "background", COLOURS["target"]))
        click(board, "b2")
        self.assertIn("row or column", board.news["text"])
        click(board, "a2")
        self.until(board, lambda: "Result: " in board.news["text"])
        self.assertEqual((engine.history()[0], len(engine.history())), ("a1a2", 2))

    def test_it_plays_through_a_link_on_a_small_board(self):
        opener = self.keep(Engine.connect(self.serve(), PATIENCE))
        seat = opener.table_open("red", "classic", size="3x5", homerows=1, lakes="b3", army="1F", bluearmy="77F")
        opener.setup("red", "1F.")
        guest = self.keep(Engine.connect(seat.invite, PATIENCE))
        board = self.open(TableBoard, guest, guest.table_join(seat.invite).side)
        self.assertEqual((len(board.cells), top_left(board)), (15, "c1"))
        self.assertEqual(squares(board, "background", COLOURS["lake"]), {"b3"})
        self.until(board, lambda: squares(board, "text", "?") == {"a1", "b1"})

        opener.move("a1a2")
        self.until(board, lambda: squares(board, "text", "?") == {"a2", "b1"})
        sergeant = min(squares(board, "text", "7"))
        click(board, sergeant, f"{sergeant[0]}4")
        self.assertEqual(opener.history(), ["a1a2", f"{sergeant}{sergeant[0]}4"])

        with mock.patch("gui.messagebox.askyesno", return_value=True):
            opener.offer("draw")
            self.until(board, lambda: "Result: draw" in board.news["text"])
            opener.offer("rematch")
            self.until(board, lambda: squares(board, "text", "1"))
        self.assertEqual((board.side, top_left(board)), ("red", "a5"))
        self.assertEqual(opener.status(), Status(waiting=("blue",)))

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
