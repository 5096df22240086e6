import gc
import os
import random
import sys
from pathlib import Path

from support import PATIENCE, Case

# isort: split
from stratego import (
    Attack,
    Engine,
    EngineError,
    EngineGone,
    EngineTimeout,
    Moved,
    Passed,
    Piece,
    Remove,
    Reveal,
    Status,
)


def mock(script):
    return ["sh", "-c", script]


class Client(Case):
    def setUp(self):
        super().setUp()
        self.engine = Engine(timeout=PATIENCE)
        self.addCleanup(self.engine.close)

    def start(self, *rules, **keys):
        self.assertEqual(self.engine.newgame(*rules, **keys), Status(waiting=("red", "blue")))
        self.engine.send("setposition red a1=rF e5=rS e6=b1 j9=b5 j10=bF")

    def test_moves_give_events_and_a_status(self):
        self.start()
        ply = self.engine.move("e5e6")
        events = (
            Attack("red", "e5", "e6", "spy", "marshal", "win"),
            Reveal("red", "e5", "spy"),
            Reveal("blue", "e6", "marshal"),
            Remove("blue", "e6", "marshal"),
            Moved("red", "e5", "e6"),
        )
        self.assertEqual((ply.events, ply.status), (events, Status(turn="blue")))
        self.assertEqual(self.engine.move("pass").events, (Passed("blue"),))
        self.assertEqual(self.engine.history(), ["e5e6", "pass"])
        self.assertEqual(self.engine.position("blue")["e6"], Piece("red", "S", moved=True, face_up=True))
        self.assertEqual(self.engine.position("blue")["a1"], Piece("red", None, moved=False, face_up=False))
        self.assertEqual(self.engine.odds("e6"), {"spy": 1.0})
        self.assertEqual(self.engine.undo(), Status(turn="blue"))
        self.assertEqual(self.engine.resign("red"), Status(result="blue", reason="resignation"))

    def test_the_events_alone_follow_a_game(self):
        self.engine.setoption("Seed", 1)
        self.engine.newgame("classic", maxplies=400, chase=False, defenderadvances=True)
        self.engine.setup("red")
        status, choices = self.engine.setup("blue"), random.Random(1)
        board = {square: piece.side for square, piece in self.engine.position().items()}
        while status.turn:
            ply = self.engine.move(choices.choice(self.engine.legal()))
            for event in ply.events:
                if isinstance(event, Remove):
                    del board[event.square]
                elif isinstance(event, Moved):
                    board[event.target] = board.pop(event.origin)
            status = ply.status
        self.assertLess(len(board), 80)
        self.assertEqual(board, {square: piece.side for square, piece in self.engine.position().items()})

    def test_errors_carry_their_codes(self):
        self.start("classic")
        for command, code, reason in [("move e5e3", "illegal-move", "too-far"), ("undo", "nothing-to-undo", None)]:
            with self.assertRaises(EngineError) as raised:
                self.engine.send(command)
            self.assertEqual((raised.exception.code, raised.exception.reason), (code, reason))
        self.assertEqual(self.engine.status(), Status(turn="red"))

    def test_only_one_command_is_ever_sent(self):
        for command in ["", " \t", "# note", "\ufeff", "isready\nquit", "isready\r", "\ud800"]:
            with self.assertRaises(ValueError):
                self.engine.send(command)
        self.assertEqual(self.engine.send("isready"), ["readyok"])

    def test_any_text_stays_text(self):
        self.start()
        path = self.folder / 'a "b" \\u{41} #\né\\'
        self.engine.tag("Red", 'x"\nquit')
        self.engine.save(path)
        self.assertIn('tag Red "x\\"\\u{a}quit"', path.read_text())
        self.engine.newgame()
        self.assertEqual(self.engine.load(path), Status(turn="red"))

    def test_the_computer_moves(self):
        self.start("classic")
        self.assertIn(self.engine.go(movetime=1), self.engine.legal())
        self.assertEqual([self.engine.play(nodes=10).move], self.engine.history())

    def test_a_stop_or_an_exception_leaves_the_replies_in_step(self):
        self.start("classic")
        reply = self.engine.send("go infinite", on_info=lambda _: self.engine.stop())
        self.assertEqual([line.split()[0] for line in reply], ["bestmove"])
        with self.assertRaises(ZeroDivisionError):
            self.engine.send("go nodes 1000", on_info=lambda _: 1 / 0)
        self.assertEqual(self.engine.send("isready"), ["readyok"])

    def test_new_lines_and_words_are_skipped(self):
        reply = r"printf 'clock 5\r\n\nmoved red a1 a2 fast\ntu'; sleep 0.1; printf 'rn blue soon\nok\n'"
        with Engine(mock(f"read line; {reply}"), PATIENCE) as engine:
            ply = engine.move("a1a2")
        self.assertEqual((ply.events, ply.status), ((Moved("red", "a1", "a2"),), Status(turn="blue")))

    def test_a_late_engine_is_ended(self):
        # The last one does not read, so the long command cannot even be written.
        for script in ["while :; do echo info; done", "printf o; exec sleep 600", "exec sleep 600"]:
            engine = Engine(mock(script), timeout=0.1)
            with self.assertRaises(EngineTimeout):
                engine.send("x" * 500_000)
            self.assertIsNotNone(engine.process.returncode)
            with self.assertRaises(EngineGone):
                engine.status()

    def test_an_exit_is_reported(self):
        with Engine(mock("exit 3"), PATIENCE) as engine, self.assertRaisesRegex(EngineGone, "status 3"):
            engine.status()

    def test_no_process_is_left(self):
        with Engine(["sleep", "600"]) as engine:
            pass
        self.assertIsNotNone(engine.process.returncode)
        forgotten = Engine(["sleep", "600"]).process
        gc.collect()
        self.assertIsNotNone(forgotten.returncode)
        pid = self.output(
            sys.executable, "-c", "import stratego; e = stratego.Engine(['sleep', '600']); print(e.process.pid)"
        )
        with self.assertRaises(ProcessLookupError):
            os.kill(int(pid), 0)

    def test_the_variable_names_the_engine(self):
        found = self.output(sys.executable, "-c", "import stratego; print(stratego.find_engine())", STRATEGO="/my/own")
        self.assertEqual(Path(found.strip()), Path("/my/own"))
