"""The client's method for each command."""

import keyword
import re
import threading
from dataclasses import astuple

from support import PATIENCE, Case

# isort: split
from stratego import (
    Attack,
    Clocks,
    Comment,
    Declined,
    Engine,
    EngineError,
    EngineGone,
    Lapsed,
    ListedTable,
    Moved,
    Named,
    Offer,
    Passed,
    Played,
    Presence,
    Rematch,
    Said,
    SetupReport,
    Spectators,
    Status,
    Troop,
    Undone,
)

TINY = {"size": "3x4", "homerows": 1, "lakes": "b2", "army": "19F", "bluearmy": "7BF"}
RED, BLUE = Status(turn="red"), Status(turn="blue")


class Commands(Case):
    def setUp(self):
        super().setUp()
        self.engine = self.keep(Engine(timeout=PATIENCE))

    def start(self, **keys):
        self.engine.newgame("classic", **TINY, **keys)
        self.engine.setup("red", "9F1")
        self.engine.setup("blue", "7FB")

    def test_every_command_in_help_has_a_method(self):
        commands = self.engine.help()
        table_usage = commands.pop("table").partition(" - ")[0]
        table_words = {word for word in re.split(r"[ |[\]]", table_usage)[1:] if word.isalpha() and word.islower()}
        table_words -= {"red", "blue", "random", "none"}
        self.assertIn("join", table_words)
        names = [f"{name}_" if keyword.iskeyword(name) else name for name in commands]
        names += [f"table_{word}" for word in table_words]
        self.assertIn("newgame", names)
        self.assertEqual([name for name in names if not callable(getattr(Engine, name, None))], [])

    def test_the_session(self):
        hello = self.engine.hello()
        self.assertEqual((hello.name, hello.protocol), ("stratego", 1))
        self.assertIn("quick", hello.rulesets)
        self.assertEqual(hello.options["Level"], "type spin default 5 min 1 max 5")
        self.assertEqual(list(self.engine.help("undo")), ["undo"])
        self.engine.isready()
        self.engine.quit()
        self.assertEqual(self.engine.process.returncode, 0)
        self.assertRaises(EngineGone, self.engine.isready)

    def test_another_board(self):
        self.start()
        rules = self.engine.rules()
        self.assertEqual((rules.ruleset, rules.columns, rules.rows, rules.lakes), ("classic", 3, 4, ("b2",)))
        self.assertEqual(rules.home, {"red": ("a1", "c1"), "blue": ("a4", "c4")})
        self.assertEqual(
            [army[0] for army in rules.armies.values()], [Troop("1", "marshal", 1), Troop("7", "sergeant", 1)]
        )
        self.assertEqual(rules.keys["twosquare"], "3")
        rows = [["b?", "b?", "b?"], ["..", "..", ".."], ["..", "~~", ".."], ["r9", "rF", "r1"]]
        self.assertEqual(self.engine.board("red"), rows)
        self.assertIn("| r9 rF r1 | 1\n", self.engine.show())
        self.assertEqual(self.engine.perft(1), 4)
        self.engine.newgame("duel")
        armies = self.engine.rules().armies
        self.assertEqual(armies["blue"], armies["red"])

    def test_setups(self):
        self.engine.newgame("classic", **TINY)
        self.assertEqual(self.engine.checksetup("red", "11."), SetupReport(("marshal",), ("scout", "flag"), 2))
        self.assertEqual(self.engine.setup("red", "a1=F b1=1 auto").rows, "F19")
        self.assertEqual(self.engine.setup("blue", "hidden").rows, "???")
        self.engine.seat("red")
        self.engine.newgame("duel")
        self.assertIsNone(self.engine.setup("blue").rows)

    def test_a_position_with_unknown_pieces(self):
        self.engine.newgame("barrage")
        self.engine.setposition("red", "a1=rF e4=r1 e6=b?+ i10=b? j10=b?", blue="2899S")
        self.assertEqual(self.engine.odds("j10"), {"bomb": 0.5, "flag": 0.5})

    def test_a_whole_side_and_a_picture(self):
        self.engine.newgame("barrage")
        self.engine.setposition("red", "a1=rF e4=r1 e6=b1+ f6=b2* i10=bB j10=bF")
        squares = ["e6", "i10", "j10"]
        self.assertEqual(self.engine.side_odds("blue"), {it: self.engine.odds(it) for it in squares})
        self.assertEqual(self.engine.side_beliefs("blue"), {it: self.engine.beliefs(it) for it in squares})
        svg = self.engine.svg("red", bottom="blue", marshal=10, last_move=False, arrows=["e4e5", "e6e5:red"])
        self.assertRegex(svg, r'(?s)^<svg .*<g class="j1" transform="translate\(0 0\)">.*</svg>\n$')
        self.assertEqual((svg.count('class="arrow"'), svg.count(">10</text>")), (2, 1))

    def test_battles_and_a_deal(self):
        self.engine.newgame("classic", army="19F", homerows=1)
        self.assertEqual(self.engine.battles()["scout", "marshal"], "loss")
        self.engine.setposition("red", "a1=rF b1=r1 a3=b? b3=b?+", blue="9")
        self.assertIn("a3=bF b3=b1+", self.engine.deal())

    def test_looking_back(self):
        self.start(passing=True, defenderadvances=True)
        self.engine.move("a1a3")
        self.assertEqual(self.engine.pass_().events, (Passed("blue"),))
        self.engine.move("a3a4")
        plies = self.engine.events()
        self.assertEqual([(ply.number, ply.move) for ply in plies], [(1, "a1a3"), (2, "pass"), (3, "a3a4")])
        self.assertEqual(plies[2].events[0], Attack("red", "a3", "a4", "scout", "bomb", "loss"))
        self.assertEqual(self.engine.events(2), plies[2:])
        self.assertEqual(self.engine.captured(), {"red": ["scout"], "blue": []})
        self.assertEqual(self.engine.at(2).captured(), {"red": [], "blue": []})
        self.assertIn(self.engine.at(1).go(nodes=10), self.engine.at(1).legal())
        self.assertEqual(self.engine.at(1, "status"), ["ply 1", "turn blue"])
        self.engine.undo(2)
        redone = self.engine.redo(2)
        self.assertEqual((list(redone.items), redone.status), (plies[1:], BLUE))

    def test_comments_and_records_keep_any_text(self):
        self.start()
        self.engine.move("c1c2")
        text = ' two  spaces\u2003"quoted" \\u{41} \\ # é\n'
        self.engine.comment("7")
        self.engine.tag("Event", text)
        self.engine.comment(text, ply=0)
        record = self.engine.record()
        self.engine.newgame()
        self.assertEqual(self.engine.import_(record), BLUE)
        self.assertEqual(self.engine.comments(), [Comment(0, text), Comment(1, "7")])
        self.assertEqual(self.engine.tags(), {"Event": text})
        self.engine.save(self.folder / "game")
        self.assertEqual((self.folder / "game").read_text(), record)

    def test_endings_from_a_casual_seat(self):
        self.start()
        self.engine.seat("red", casual=True)
        self.assertEqual(self.engine.draw(), Status(result="draw", reason="agreement"))
        self.engine.undo()
        self.assertEqual(self.engine.adjudicate("blue", "late"), Status(result="blue", reason="late"))

    def test_clocks(self):
        self.engine.newgame("classic", **TINY)
        self.assertIsNone(self.engine.clock())
        self.engine.set_clock(1, inc=2, delay=3)
        self.assertEqual(self.engine.clock(), Clocks(1, 1, None))
        self.engine.setup("red")
        self.engine.setup("blue", "7FB")
        self.assertEqual(self.engine.wait().status, Status(result="blue", reason="timeout"))

    def test_every_kind_of_search_limit(self):
        self.start()
        self.assertIn(self.engine.go(rtime=-5), self.engine.legal())
        self.assertEqual(self.engine.play(rtime=100, btime=100, rinc=1, binc=1).status.turn, "blue")
        found = []
        search = threading.Thread(target=lambda: found.append(self.engine.go(infinite=True)))
        search.start()
        self.wait_until(lambda: self.engine.stop() or found)
        search.join()
        self.assertIn(found[0], self.engine.legal())

    def test_analysis(self):
        self.start()
        best = self.engine.analyse(nodes=100, lines=2)
        self.assertEqual([candidate.pv[0] for candidate in best], [candidate.move for candidate in best])
        self.assertTrue(len(best) == 2 and 1 >= best[0].score >= best[1].score >= 0)
        self.assertEqual([it.move for it in self.engine.analyze(nodes=100, moves=["c1c2"])], ["c1c2"])
        self.assertAlmostEqual(sum(self.engine.beliefs("a4").values()), 1, places=3)

    def test_review(self):
        self.engine.newgame("classic")
        self.engine.send("setposition red a1=rF* a2=b1+* j9=r4+* j10=bF*")
        self.engine.move("j9j8")
        review = self.engine.review(nodes=100)
        self.assertEqual(astuple(review.plies[0]), (1, "red", "j9j8", 0, 0, "j9j10", 1, "blunder"))
        self.assertEqual([astuple(point) for point in review.turning_points], [(1, "red", "mistake", 1)])
        self.assertEqual((review.start, astuple(review.red)), (1, (1, 0, 0, 1, 1, (1,))))
        self.assertEqual(astuple(review.blue), (0, 0, 0, 0, None, ()))
        self.assertEqual(self.engine.at(0).review(nodes=100).plies, ())


class Tables(Case):
    def setUp(self):
        super().setUp()
        self.red = self.keep(Engine.connect(self.serve(), PATIENCE))
        self.seat = self.red.table_open("red", "classic", **TINY)

    def join(self, link, key=None):
        engine = self.keep(Engine.connect(link, PATIENCE))
        return engine, engine.table_join(key or link)

    def hears(self, engine, expected):
        """Waits for an item of news."""
        self.wait_until(lambda: expected in engine.wait(100).items)

    def test_two_players_and_a_spectator(self):
        red, invite = self.red, self.red.table_invite()
        blue, seat = self.join(invite)
        self.assertEqual(seat.side, "blue")
        self.assertNotIn(seat.key, repr(seat))
        self.hears(red, Presence("blue", is_present=True))
        onlooker, place = self.join(self.seat.watch)
        self.assertEqual((place.side, place.key), ("public", None))
        self.hears(red, Spectators(1))

        red.setup("red", "9F1")
        self.assertEqual(blue.setup("blue", "7FB"), RED)
        red.move("c1c2")
        self.hears(blue, Played(1, "c1c2", (Moved("red", "c1", "c2"),)))
        red.offer("undo")
        self.hears(blue, Offer("red", "undo"))
        self.assertEqual(blue.accept(), RED)
        self.hears(onlooker, Undone(0))
        red.offer("draw")
        blue.decline()
        self.hears(red, Declined("blue"))
        red.resign("red")
        red.offer("rematch")
        blue.accept()
        self.hears(red, Rematch("blue"))
        self.assertEqual(self.join(invite, seat.key)[1].side, "red")

    def test_an_arbiter_names_chat_and_a_claim(self):
        arbiter, name = self.red, 'Zoë "Z" \\'
        seat = arbiter.table_open("none", "classic", **TINY)
        red, blue = self.join(seat.invites["red"])[0], self.join(arbiter.table_invite("blue"))[0]
        red.name(name)
        self.hears(blue, Named("red", name))
        blue.say("two\nlines")
        self.hears(arbiter, Said("blue", "two\nlines"))
        red.setup("red", "9F1")
        blue.setup("blue", "7FB")
        blue.offer("draw")
        table = arbiter.table()
        self.assertEqual((table.names, table.ready), ({"red": name}, ("red", "blue")))
        self.assertEqual((table.offers, list(table.claims)), ((Offer("blue", "draw"),), ["blue"]))
        red.move("c1c2")
        self.hears(blue, Lapsed("blue", "draw"))
        arbiter.patience(1)
        self.wait_until(lambda: red.table().claims == {"red": 0})
        result = red.claim(draw=True)
        self.assertEqual(arbiter.table_list(2), [ListedTable(2, name, "", result)])
        self.assertTrue(blue.table_record(1).endswith("adjudicate draw abandonment\n"))
        arbiter.table_open()
        self.assertEqual(arbiter.abort().reason, "aborted")

    def test_the_computer_takes_the_free_seat(self):
        self.red.table_computer(1)
        self.red.setup("red", "9F1")
        self.wait_until(lambda: self.red.wait(100).status.waiting == ())
        self.assertEqual(self.red.table_leave(), Status(waiting=("red", "blue")))
        with self.assertRaises(EngineError) as raised:
            self.red.table_join(self.seat.invite)
        self.assertEqual(raised.exception.code, "no-table")
