"""Bots, the client, the training example and the manual, each run as a user would."""

import asyncio
import inspect
import random
import re
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import stratego
from stratego import AsyncEngine, Engine, Game, Turn, client
from support import PATIENCE, ROOT, SMALL, output

MANUAL = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^```python\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)


def match(bot: Path) -> None:
    """A bot must get through two games without a fault."""
    options = ["--games", "2", "--nodes", "50", "--timeout", "600000", "--rules", "quick maxplies=60", "--out", "games"]
    output("stratego", "match", *options, shlex.join([sys.executable, str(bot)]), "stratego --option Level=1")
    reasons = [Game.load(path).status.reason for path in Path("games").glob("*.stratego")]
    assert len(reasons) == 2
    assert set(reasons) <= {"flag-captured", "no-moves", "move-limit"}


def test_the_manual_s_examples_run() -> None:
    examples = [example for example in EXAMPLES if "run_bot" not in example]
    assert len(examples) >= 5
    output(sys.executable, "-W", "error", "-c", "\n".join(examples))


def test_the_manual_s_bot_plays_a_match_and_at_a_table(address: str) -> None:
    [example] = [example for example in EXAMPLES if "run_bot" in example]
    bot = Path("bot.py").resolve()
    bot.write_text(example)
    match(bot)
    with Engine.connect(address) as engine:
        seat = engine.table_open("blue", SMALL)
        engine.resign("blue")
        assert "resignation" in output(sys.executable, bot, str(seat.invite))


def test_a_bot_s_setup_limits_and_prints() -> None:
    bot = """
import stratego
def choose(turn):
    print("ok")
    return "a1a2" if turn.limits == {"rtime": 5, "btime": -1} and turn.pieces["a3"].glyph is None else "resign"
stratego.run_bot(choose, lambda rules, side: "a1=9 b1=F")
"""
    lines = ["\ufeffnewgame classic size=3x3 homerows=1 lakes=off army=9F", "go", "setup red auto", ""]
    lines += ["setup blue hidden .??", "go rtime 5 btime -1", "fly", "quit", "isready"]
    replies = output(sys.executable, "-c", bot, given="\r\n".join(lines)).splitlines()
    assert [" ".join(reply.split()[:3]) for reply in replies] == [
        *["ok", "error not-started a", "setup red 9F.", "ok", "setup blue hidden", "ok"],
        *["bestmove a1a2", "ok", "error unknown-command this", "ok"],
    ]


def test_a_bot_plays_a_whole_game_at_a_table(address: str) -> None:
    def choose(turn: Turn) -> str:
        assert all(piece.face_up or piece.side == "blue" or not piece.glyph for piece in turn.pieces.values())
        assert turn.limits.keys() == {"rtime", "btime"}
        return random.choice(turn.legal_moves)

    with ThreadPoolExecutor() as pool, Engine.connect(address) as engine:
        seat = engine.table_open("red", SMALL)
        engine.set_clock(3_600_000)
        with pytest.raises(ValueError, match="spectators"):
            stratego.play_table(choose, str(seat.watch))
        bot = pool.submit(stratego.play_table, choose, str(seat.invite), lambda rules, side: "1289/BF..")
        status = engine.setup("red", "9821/..FB")
        while status.result is None and not (bot.done() and bot.exception()):
            status = engine.move(engine.legal()[0]).status if status.turn == "red" else engine.wait(1000).status
        assert bot.result(PATIENCE) == status
        assert Game.from_record(engine.record()).ply > 1


def test_the_package_has_the_client_and_all_its_names() -> None:
    assert Path(client.__file__).read_bytes() == (ROOT / "scripts" / "stratego.py").read_bytes()
    defined = re.findall(r"^(?:class |def )?([A-Za-z]\w*)(?:\(|:$| = )", inspect.getsource(client), re.MULTILINE)
    assert sorted(defined) == sorted(client.__all__)
    for name in defined:
        assert getattr(stratego, name) is getattr(client, name)


def test_the_package_lists_only_its_own_names() -> None:
    for name in {*dir(stratego)} - {*client.__all__, "__version__"}:
        assert re.search(rf"\b{name}\b", MANUAL), f"the manual does not have {name}"
    assert {"Game", "Engine", "Attack", "env", "to_arrays"} < {*dir(stratego)}
    assert not hasattr(stratego, "dataclass")
    imported: dict[str, object] = {}
    exec("from stratego import *", {}, imported)
    assert imported.keys() == {*dir(stratego)} - {"__version__"}


def test_a_program_written_for_the_client_works_with_the_package() -> None:
    match(Path(shutil.copy(ROOT / "scripts" / "bot.py", Path.cwd())))


def test_the_package_s_program_need_not_be_on_the_path(address: str, monkeypatch: pytest.MonkeyPatch) -> None:
    program = shutil.which("stratego")
    monkeypatch.setenv("PATH", "")
    with Engine(timeout=PATIENCE) as engine:
        engine.newgame("duel")
        engine.setup("red")
        engine.setup("blue")
        assert engine.play(nodes=50).status.turn == "blue"
    assert engine.process.args == [program]
    with Engine.connect(address, PATIENCE) as engine:
        assert engine.table_open("red", SMALL).invite

    async def ask_during_a_wait() -> tuple[str, ...]:
        async with AsyncEngine() as engine:
            news = engine.wait()
            await engine.newgame("duel")
            engine.stop()
            return (await news).status.waiting

    assert asyncio.run(ask_during_a_wait()) == ("red", "blue")
    assert output(sys.executable, "-m", "stratego", given="isready\n") == "readyok\nok\n"
    assert output(sys.executable, "-m", "stratego", "--version") == f"stratego {stratego.__version__}\n"


def test_only_the_variable_comes_before_the_package_s_program(monkeypatch: pytest.MonkeyPatch) -> None:
    program = shutil.which("stratego")
    other = Path("stratego").resolve()
    other.touch(mode=0o755)
    monkeypatch.setenv("PATH", str(other.parent))
    assert stratego.find_engine() == program
    monkeypatch.setenv("STRATEGO", str(other))
    assert stratego.find_engine() == str(other)


def test_a_little_training_beats_a_random_mover(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    said = output(sys.executable, ROOT / "bindings/python/examples/train.py", "--rounds", "40", "--games", "400")
    untrained, trained = (int(share) for share in re.findall(r"won (\d+)%", said))
    assert untrained < 55
    assert trained > 60
