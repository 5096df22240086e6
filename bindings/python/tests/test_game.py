"""`Game` and `View`."""

import _thread
import copy
import pickle
import signal
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest

from stratego import GLYPHS, Engine, Game, Refusal, Status, glyph, rank_name
from support import BOARDS, ROOT, RULESETS, played

DUEL = "red a1=rF e4=r5 e5=b2 j10=bF"


@pytest.mark.parametrize("rules", RULESETS + BOARDS)
def test_a_game_says_what_the_protocol_says(rules: str) -> None:
    moves = played(rules, 60).history
    game = Game(rules, seed=1)
    with Engine(timeout=600) as engine:
        engine.setoption("Seed", 1)
        engine.send(f"newgame {rules}")
        assert [engine.setup(side).rows for side in ("red", "blue")] == [game.rows("red"), game.rows("blue")]
        for move in moves:
            assert game.legal_moves == engine.legal()
            assert game.play(move) == engine.move(move)
        assert (game.captured, game.events(2), game.lakes) == (engine.captured(), engine.events(2), engine.lakes())
        for viewer in ("red", "blue", "public", "all"):
            view = game.view(viewer)
            assert view.pieces == engine.position(viewer)
            assert view.record() == engine.record(viewer)
            assert str(view) == engine.show(viewer)
        square = max(game.pieces)
        assert game.odds(square) == pytest.approx(engine.odds(square), abs=1e-4)
        assert game.beliefs(square) == pytest.approx(engine.beliefs(square), abs=1e-3)


def test_undo_hides_ranks_again_and_drops_comments() -> None:
    game = Game.from_position(DUEL)
    before = game.copy()
    game.play("e4-e5")
    game.comment("Too bold.")
    assert (game.view("red").pieces["e5"].glyph, game.result) == ("2", "blue")
    game.undo()
    assert game == before
    assert game.view("red").pieces["e5"].glyph is None


def test_results_from_outside_the_rules() -> None:
    game = Game.from_position(DUEL)
    game.resign("red")
    assert game.status == Status(result="blue", reason="resignation")
    game.undo()
    game.draw()
    assert game.status == Status(result="draw", reason="agreement")
    game.undo()
    game.adjudicate("red", "Timeout")
    assert game.view("blue").status == Status(result="red", reason="timeout")


def test_setups_can_come_later_in_part_or_hidden() -> None:
    game = Game("barrage", red=None, blue=None)
    assert game.status.waiting == ("red", "blue")
    game.setup("red", "a1=F b4=1 auto")
    game.setup("blue", "hidden ......????/......????/........../..........")
    for move in ("b4b5", "b7b6"):
        game.play(move)
    with pytest.raises(Refusal, match="ranks-needed"):
        game.play("b5b6")
    game.play("b5b6", ("marshal", "2"))
    assert (game.pieces["a1"].glyph, game.captured["blue"]) == ("F", ["general"])


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda game: game.play("e4e6"), "illegal-move too-far"),
        (lambda game: game.play("e4"), "syntax"),
        (lambda game: game.undo(), "nothing-to-undo"),
        (lambda game: game.setup("red"), "already-started"),
        (lambda game: game.view("green"), "red, blue, public or all"),
        (lambda game: game.adjudicate("red", "two words"), "one word"),
        (lambda game: game.comment("Later.", 1), "no-such-ply"),
        (lambda game: game.best_move(level=6), "1 to 5"),
        (lambda game: game.best_move(threads=0), "1 to 64"),
        (lambda game: game.best_move(threads=-1), "1 to 64"),
        (lambda game: game.best_move(threads=65), "1 to 64"),
        (lambda game: game.best_move(threads=2**64), "1 to 64"),
        (lambda game: game.best_move(seed=-1), "seed must be from 0"),
        (lambda game: game.best_move(nodes=2**64), "nodes must be from 0"),
        (lambda game: game.review(movetime=-1), "movetime must be from 0"),
        (lambda game: game.analyse(lines=-1), "lines must be from 0"),
        (lambda game: game.deal(seed=-1), "seed must be from 0"),
        (lambda game: game.undo(-1), "plies must be from 0"),
        (lambda game: game.events(-1), "after must be from 0"),
        (lambda game: game.comment("Before.", -1), "ply must be from 0"),
        (lambda _: Game(seed=-1), "seed must be from 0"),
        (lambda game: game.view("blue").best_move(), "unknown-ranks"),
        (lambda game: game.analyse(moves=["a1a2"]), "not a legal move"),
        (lambda game: game.deal("guess"), "by odds or by beliefs"),
        (lambda game: game.action_of("a1b2"), "row or column"),
        (lambda game: game.move_of(-1), "0 to 1800"),
        (lambda game: game.save("no/such/folder"), "cannot write"),
        (lambda _: Game("clasic"), "bad-rules"),
        (lambda _: Game(red="1F"), "bad-setup"),
        (lambda _: Game(blue=None).best_move(), "not-started"),
        (lambda _: Game.from_record("move e4e5"), "bad-record"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(call: Callable[[Game], object], complaint: str) -> None:
    game = Game.from_position(DUEL)
    with pytest.raises(ValueError, match=complaint):
        call(game)
    assert game == Game.from_position(DUEL)


def test_a_refusal_keeps_its_code_on_the_way_between_processes() -> None:
    with pytest.raises(Refusal) as caught:
        Game.from_position(DUEL).play("a1a2")
    refusal = pickle.loads(pickle.dumps(caught.value))
    assert (refusal.code, refusal.reason) == ("illegal-move", "immobile")


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_is_equal_and_independent(duplicate: Callable[[Game], Game]) -> None:
    game = played("classic", 80)
    game.tag("Red", 'Ann "Boom" Lée\nmove a1a2')
    other = duplicate(game)
    assert (other, other.tags) == (game, {"Red": 'Ann "Boom" Lée\nmove a1a2'})
    other.undo(80)
    assert (game.ply, other.ply) == (80, 0)


def test_a_pickle_of_the_first_release_opens() -> None:
    frozen = (
        b"ccopy_reg\n_reconstructor\n(cstratego.game\nGame\nc__builtin__\nobject\nNtR(dVviewer\nVall\nsVrecord\n"
        b"Vnewgame classic\\u000asetposition red a1=rF e4=r5 e5=b2 j10=bF\\u000a\nsb."
    )
    assert pickle.loads(frozen) == Game.from_position(DUEL)


@pytest.mark.parametrize("name", ["gravon.gsn", "gravon.xml", "ucc.log", "v1-blind.stratego"])
def test_files_load_and_save(name: str) -> None:
    path = ROOT / "tests" / "records" / name
    game = Game.load(path)
    game.save("saved.stratego")
    assert game.ply > 0
    assert game == Game.from_record(path.read_bytes()) == Game.load(Path("saved.stratego"))
    assert game == Game.from_record(game.record().replace("\n", " \r\n").encode("utf-16"))


@pytest.mark.parametrize(("rules", "plies"), [("classic", 40), ("quick", 6)])
def test_nothing_in_a_view_tells_a_game_from_its_twin(rules: str, plies: int) -> None:
    game = played(rules, plies)
    view = game.view(game.turn)
    for twin in (view.deal("odds", seed=1), view.deal("beliefs", seed=1)):
        assert twin.pieces != game.pieces
        assert None not in [piece.glyph for piece in twin.pieces.values()]
        assert pickle.dumps(twin.view(game.turn)) == pickle.dumps(view)
        assert twin.view(game.turn).svg() == view.svg()
        assert twin.best_move(nodes=200, seed=1) == game.best_move(nodes=200, seed=1)
    assert pickle.loads(pickle.dumps(view)).pieces == view.pieces
    assert view.deal(seed=1) == view.deal(seed=1) != view.deal(seed=2)


def test_deals_follow_the_odds() -> None:
    view = Game.from_position("red a1=rF a2=r1 h9=b1+ h10=b9 i10=bB j10=bF", "classic army=19BF").view("red")
    dealt = Counter(view.deal(seed=seed).pieces["j10"].glyph for seed in range(600))
    assert {glyph: count / 600 for glyph, count in dealt.items()} == pytest.approx(
        {"1": 1 / 6, "9": 1 / 6, "B": 1 / 3, "F": 1 / 3}, abs=0.07
    )


def test_analysis_gives_the_best_moves_or_those_asked_for() -> None:
    game = played("duel", 6)
    scores = [candidate.score for candidate in game.analyse(nodes=300)]
    assert len(scores) == 3
    assert scores == sorted(scores, reverse=True)
    [asked] = game.analyse(nodes=300, moves=game.legal_moves[-1:])
    assert asked.move == asked.pv[0] == game.legal_moves[-1]


def test_other_threads_run_during_a_search_and_can_interrupt_it() -> None:
    # Python sets no handler of its own when it is started in the background, with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    game = played("classic", 60)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        game.best_move(movetime=3_600_000)


def test_a_game_that_another_thread_searches_cannot_change() -> None:
    game = played("classic", 60)
    with ThreadPoolExecutor() as pool:
        search = pool.submit(game.best_move, nodes=1_000_000)
        with pytest.raises(RuntimeError, match="another thread searches"):
            while not search.done():
                game.tag("Event", "Waiting")
    game.play(search.result())


def test_an_army_can_be_shuffled() -> None:
    games = [Game(red="random", blue="Random", seed=seed) for seed in (1, 1, 2, None)]
    assert games[0] == games[1]
    assert len({game.rows(side) for game in games for side in ("red", "blue")}) == 6
    # Unlike the computer, a shuffle often puts the flag in the front row.
    assert any("F" in str(Game(red="random", blue=None, seed=seed).rows("red")).split("/")[0] for seed in range(20))


def test_ranks_go_from_one_spelling_to_the_other() -> None:
    game = played("basic", 0)
    names = [rank_name(it, game.rules) for it in GLYPHS]
    assert "".join(map(glyph, names)) == GLYPHS
    assert (names[7], rank_name("soldier"), glyph("s")) == ("soldier", "miner", "S")
    square, piece = next(iter(game.pieces.items()))
    assert rank_name(str(piece.glyph), game.rules) in game.odds(square)
    with pytest.raises(Refusal, match="admiral"):
        glyph("admiral")


def test_the_picture_has_each_square_and_each_rank_that_is_seen() -> None:
    squares = ElementTree.fromstring(Game.from_position(DUEL).view("red")._repr_svg_()).findall("{*}g")
    glyphs = {square.get("class"): text.text for square in squares for text in square.findall("{*}text")}
    assert (len(squares), glyphs) == (100, {"a1": "F", "e4": "5"})


def test_the_picture_is_the_one_that_the_protocol_draws() -> None:
    game = played("quick", 6)
    game.tag("Red", "<Ann>")
    with Engine(timeout=600) as engine:
        engine.import_(game.record())
        assert game.svg() == engine.svg()
        drawn = game.view("blue").svg(bottom="red", marshal=10, last_move=False, arrows=["a1a2", "b1c3:red"])
        lines = engine.send("svg blue bottom=red marshal=10 lastmove=off arrow=a1a2 arrow=b1c3:red")
        assert drawn.splitlines() == [line.removeprefix("svg ") for line in lines]
    with pytest.raises(Refusal, match="off the board"):
        game.svg(arrows=["a1a10"])
