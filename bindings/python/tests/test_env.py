"""The PettingZoo environment, and the layouts."""

import copy
import pickle
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import stratego
from stratego import Game, Observation, View
from support import BOARDS, RULESETS, SMALL, ends, place, played, same

GLYPHS = "123456789SBF"
NAMES = "marshal general colonel major captain lieutenant sergeant miner scout spy bomb flag"
TINY = "classic size=3x3 homerows=1 lakes=off army=9F"


@pytest.mark.filterwarnings("ignore:We recommend agents to be named")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", RULESETS + BOARDS)
def test_pettingzoo_passes_it(rules: str) -> None:
    api_test(stratego.env(rules=rules), num_cycles=150)
    seed_test(lambda: stratego.env(rules=rules), num_cycles=50)


def as_documented(view: View) -> Observation:
    """Version 1 of the layouts, worked out from the manual. A change here needs a new version."""
    columns, rows = view.size

    planes = np.zeros((rows, columns, 32), np.int8)
    for square, piece in view.pieces.items():
        here = planes[place(view, square)]
        here[GLYPHS.index(piece.glyph) + 12 * (piece.side != view.viewer) if piece.glyph else 24] = 1
        here[26:28] = piece.moved, piece.face_up
    for lake in view.lakes:
        planes[place(view, lake)][25] = 1
    plies = view.events()
    for ply in plies[-2:]:
        if ply.move != "pass":
            first = 28 if ply.events[0].side == view.viewer else 30
            for plane, end in enumerate(ends(ply.move), first):
                planes[place(view, end)][plane] = 1

    mask = np.zeros((rows + columns - 2) * rows * columns + 1, np.int8)
    mask[-1] = "pass" in view.legal_moves
    moves = [move for move in view.legal_moves if move != "pass"]
    for (row, column), (to_row, to_column) in ([place(view, end) for end in ends(move)] for move in moves):
        kind = (to_row - row) % rows - 1 if column == to_column else rows - 2 + (to_column - column) % columns
        mask[(kind * rows + row) * columns + column] = 1

    counts = np.zeros(26, np.int32)
    for side, lost in view.captured.items():
        for name in lost:
            counts[NAMES.split().index(name.replace("soldier", "miner")) + 12 * (side != view.viewer)] += 1
    attacks = [ply.number for ply in plies if isinstance(ply.events[0], stratego.Attack)]
    counts[24:] = view.ply - max(attacks, default=0), view.ply
    return {"observation": planes, "action_mask": mask, "counts": counts}


@pytest.mark.parametrize("rules", ["basic", "classic", "quick", *BOARDS])
def test_the_layouts_are_those_of_the_manual(rules: str) -> None:
    assert stratego.LAYOUT_VERSION == 1
    env, rng = stratego.env(rules), random.Random(1)
    env.reset(seed=1)
    for _ in range(150):
        for side in env.agents:
            view = env.game.view(side)
            assert same(env.observe(side), as_documented(view))
            assert same(env.observe(side), view.observation())
        if env.game.is_over:
            env.reset()
        move = rng.choice(env.game.legal_moves)
        env.step(env.game.action_of(move))
        assert env.game.history[-1] == move


@pytest.mark.parametrize("rules", ["basic", "classic", "quick army=122334455667899SBBBF"])
@pytest.mark.parametrize(("side", "enemy"), [("red", "blue"), ("blue", "red")])
def test_twin_games_look_the_same_to_the_side_that_cannot_tell_them_apart(rules: str, side: str, enemy: str) -> None:
    game = played(rules, 50)
    twins = [game, game.view(side).deal(seed=1)]
    envs = [stratego.env(rules, setups={it: str(twin.rows(it)) for it in (side, enemy)}) for twin in twins]
    for env in envs:
        env.reset()
    assert not same(envs[0].observe(enemy), envs[1].observe(enemy))
    for move in game.history:
        for env in envs:
            env.step(env.game.action_of(move))
        assert same(envs[0].observe(side), envs[1].observe(side))
        assert (envs[0].infos, envs[0].rewards) == (envs[1].infos, envs[1].rewards)


@pytest.mark.parametrize(
    ("rules", "move", "rewards"),
    [(TINY, "a1a3", {"red": 1, "blue": -1}), (f"{TINY} maxplies=1", "a1a2", {"red": 0, "blue": 0})],
)
def test_each_agent_hears_the_result(rules: str, move: str, rewards: dict[str, int]) -> None:
    env = stratego.env(rules, setups={"red": "9F.", "blue": ".9F"})
    env.reset()
    env.step(np.int32(env.game.action_of(move)))
    heard = {}
    for agent in env.agent_iter():
        _, heard[agent], terminated, truncated, info = env.last()
        assert (terminated, truncated, info["result"]) == (True, False, env.game.result)
        env.step(None)
    assert heard == rewards


def test_setups_are_drawn_from_a_list_or_given_for_one_game() -> None:
    env = stratego.env(TINY, setups={"red": ["\ufeff9F.\r\n", "F 9 . ", ""], "blue": "random"})
    seen = set()
    for seed in range(100):
        env.reset(seed=seed)
        seen.add((env.game.rows("red"), env.game.rows("blue")))
    assert ({red for red, _ in seen}, len({blue for _, blue in seen})) == ({"9F.", "F9."}, 6)
    env.reset(options={"setups": ".F9"})
    assert env.game.rows("red") == env.game.rows("blue") == ".F9"
    env.reset()
    assert env.game.rows("red") != ".F9"


@pytest.mark.parametrize(
    ("setups", "complaint"),
    [
        ([], "empty"),
        (["9F.", "99F"], "too many.*index 1 for red"),
        ({"blue": "hidden ??."}, "hidden"),
        ({"green": "auto"}, "green"),
    ],
)
def test_bad_setups_are_refused_at_once(setups: stratego.Setups, complaint: str) -> None:
    with pytest.raises(ValueError, match=complaint):
        stratego.env(TINY, setups=setups)


def test_setups_that_never_give_a_game_are_refused() -> None:
    env = stratego.env("classic size=3x5 homerows=2 lakes=off army=1BBBF", setups="BBF/1B.")
    with pytest.raises(ValueError, match="over before the first action"):
        env.reset()


@pytest.mark.parametrize("action", [-1, 0, 1800, 1801, None])
def test_an_illegal_action_changes_nothing(action: int | None) -> None:
    env = stratego.env()
    with pytest.raises(RuntimeError, match="reset"):
        env.step(action)
    env.reset(seed=1)
    with pytest.raises(ValueError):
        env.step(action)
    assert (env.game.ply, env.agent_selection) == (0, "red")


def test_a_copy_of_an_environment_goes_its_own_way() -> None:
    env = stratego.env(SMALL, render_mode="ansi")
    env.reset(seed=1)
    for other in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert other.render() == env.render() == str(env.game)
        other.step(other.game.action_of(other.game.legal_moves[0]))
        assert (other.game.ply, env.game.ply) == (1, 0)


def test_each_action_has_a_move_of_its_own() -> None:
    view = Game(BOARDS[2]).view("blue")
    actions = list(range(len(view.observation()["action_mask"])))
    assert [view.action_of(view.move_of(action)) for action in actions] == actions
