"""How games begin and end in the environments, and the one for Gymnasium."""

import copy
import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import stratego
import stratego.gym
from stratego import GLYPHS, Batch, Game, Step
from support import BOARDS, SMALL, row, same

TINY = "classic size=3x3 homerows=1 lakes=off army=9F"
POSITIONS = ["red a1=rF e4=r5 e9=b2 j10=bF", "blue a1=rF b1=r9+* j9=b8 j10=bF"]


def placement(glyph: str, row: int, column: int) -> int:
    """Its action on the board of `TINY`, by the manual."""
    return 37 + (GLYPHS.index(glyph) * 3 + row) * 3 + column


def legal(observation: Any) -> list[int]:
    return list(observation["action_mask"].nonzero()[0].tolist())


def test_games_start_from_positions() -> None:
    batch = Batch(20, positions=[f"\ufeff{POSITIONS[0]}\r\n", POSITIONS[1], ""], seed=1)
    step = batch.reset()
    assert {batch.game(index).position for index in range(20)} == set(POSITIONS)
    assert all(same(row(step, index), batch.game(index).observation()) for index in range(20))

    env = stratego.env(positions=POSITIONS[0])
    env.reset(options={"positions": POSITIONS[1]})
    assert (env.game.position, env.agent_selection) == (POSITIONS[1], "blue")
    env.reset()
    assert env.game.position == POSITIONS[0]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"positions": []}, "empty"),
        ({"positions": [POSITIONS[0], "red a1=rF c5=r1 j10=bF"]}, "lake.*index 1"),
        ({"positions": "red a1=rF j9=b1 j10=bF"}, "over"),
        ({"positions": "red a1=rF e4=r1 e6=b?+ j10=b? lost blue 2899SB", "rules": "barrage"}, "hidden"),
        ({"positions": POSITIONS, "setups": "auto"}, "only one"),
    ],
)
def test_bad_positions_are_refused_at_once(options: dict[str, Any], complaint: str) -> None:
    with pytest.raises(ValueError, match=complaint):
        Batch(1, **options)


@pytest.mark.parametrize(
    ("name", "lines"), [("setups", ["9F.", "F9."]), ("positions", ["red a1=rF a2=r9 c2=b9 c3=bF"])]
)
def test_starts_may_come_from_anything_that_is_read_once(name: str, lines: list[str]) -> None:
    once: dict[str, Any] = {name: (line for line in lines)}
    batch = pickle.loads(pickle.dumps(Batch(2, TINY, **once)))
    assert batch.reset().action_mask.any(axis=1).all()


def test_an_army_is_placed_by_actions_that_the_enemy_does_not_see() -> None:
    env = stratego.env(TINY, setups="actions")
    env.reset()
    game, blank = env.game, env.observe("blue")
    assert legal(env.observe("red")) == [placement(glyph, 0, column) for glyph in "9F" for column in range(3)]
    env.step(placement("F", 0, 1))
    assert legal(env.observe("red")) == [placement("9", 0, 0), placement("9", 0, 2)]
    assert np.argwhere(env.observe("red")["observation"]).tolist() == [[0, 1, GLYPHS.index("F")]]
    for bad in (placement("F", 0, 0), placement("9", 0, 1), placement("9", 1, 0), 0):
        with pytest.raises(ValueError):
            env.step(bad)
    env.step(placement("9", 0, 0))

    assert env.agent_selection == "blue"
    assert np.array_equal(env.observe("blue")["observation"], blank["observation"])
    assert env.state().tolist() == [[-1, -1, -1], [-1, -1, -1], [-1, 23, 20]]
    env.step(placement("9", 0, 0))
    env.step(placement("F", 0, 2))
    assert (game.position, env.agent_selection) == ("red a1=r9 b1=rF a3=bF c3=b9", "red")
    assert np.array_equal(env.observe("red")["observation"], game.observation()["observation"])
    assert legal(env.observe("red")) == legal(game.observation())


def test_a_side_that_walls_itself_in_loses() -> None:
    env = stratego.env("classic size=3x5 homerows=2 lakes=off army=1BBBF", setups={"red": "actions"})
    env.reset()
    for glyph, square in zip("BBF1B", (3, 4, 2, 0, 1), strict=True):
        env.step(91 + GLYPHS.index(glyph) * 15 + square)
    assert (env.rewards, env.infos["red"]["reason"]) == ({"red": -1, "blue": 1}, "no-moves")


def test_setups_by_actions_need_the_actions() -> None:
    with pytest.raises(ValueError, match="made with setups by actions"):
        stratego.env().reset(options={"setups": "actions"})


@pytest.mark.filterwarnings("ignore:We recommend agents to be named", "ignore:Observation numpy array is all zeros")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", ["classic", *BOARDS])
def test_pettingzoo_passes_the_second_layout_with_setups_by_actions(rules: str) -> None:
    api_test(stratego.env(rules, setups="actions", layout=2), num_cycles=150)


@pytest.mark.parametrize(("enemy", "actions"), [(None, 12), ("random", 6), (1, 6)])
def test_a_batch_places_the_armies_that_are_the_callers(enemy: Any, actions: int) -> None:
    batch = Batch(6, SMALL, setups="actions", enemy=enemy, nodes=10, seed=1)
    step = batch.reset()
    for _ in range(actions):
        assert not step.action_mask[:, :141].any()
        step = batch.step(step.random_action)
    begun = [index for index in range(6) if not step.done[index]]
    assert len({batch.game(index).position for index in begun}) == len(begun) > 3
    for index in begun:
        assert legal(row(step, index)) == legal(batch.game(index).observation())
        assert batch.game(index).ply == (index % 2 if enemy else 0)


@pytest.mark.parametrize("enemy", [None, "random"])
def test_a_batch_gives_the_games_that_a_step_ended(enemy: Any) -> None:
    batch = Batch(16, SMALL, layout=2, enemy=enemy, seed=1)
    step, reasons = batch.reset(), Counter[str | None]()
    for _ in range(120):
        before, sides = [batch.game(index) for index in range(16)], step.side
        step = batch.step(step.random_action)
        assert [it.index for it in batch.finished()] == step.done.nonzero()[0].tolist()
        for finished in batch.finished():
            game, earlier = Game.from_record(finished.record), before[finished.index]
            assert finished.side == stratego.SIDES[sides[finished.index]]
            assert game == finished.game and game.at(earlier.ply) == earlier
            assert same(finished.observation, game.view(finished.side).observation(2))
            assert step.reward[finished.index] == {"draw": 0, finished.side: 1}.get(str(game.result), -1)
            reasons[finished.reason] += 1
    assert "flag-captured" in reasons and len(reasons) > 1
    batch.reset()
    assert batch.finished() == []


@pytest.mark.parametrize("options", [{}, {"setups": "actions", "layout": 2, "copy": False}, {"enemy": 2, "nodes": 10}])
def test_a_pickled_batch_goes_on_alike(options: dict[str, Any]) -> None:
    def seen(batch: Batch, step: Step) -> list[object]:
        return [*(it.tobytes() for it in (*step, batch.state())), *(it.record for it in batch.finished())]

    batch = Batch(12, SMALL.replace("maxplies=100", "maxplies=14"), seed=1, **options)
    twin = copy.deepcopy(batch)
    step = batch.reset()
    assert seen(twin, twin.reset()) == seen(batch, step)
    ends = 0
    for _ in range(30):
        twin, actions = pickle.loads(pickle.dumps(batch)), step.random_action.copy()
        assert seen(twin, step) == seen(batch, step)
        step = batch.step(actions)
        assert seen(twin, twin.step(actions)) == seen(batch, step)
        ends += len(batch.finished())
    assert ends >= 12


def test_a_batch_that_another_thread_steps_says_so() -> None:
    batch = Batch(2, "quick", enemy=5, nodes=200_000, side="blue", seed=1, threads=1)
    with ThreadPoolExecutor() as pool, pytest.raises(RuntimeError, match="another thread is using this batch"):
        resetting = pool.submit(batch.reset)
        while not resetting.done():
            batch.finished()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [{}, {"rules": "basic", "layout": 2, "enemy": 1}, {"setups": "actions", "side": "blue"}, {"positions": POSITIONS}],
)
def test_gymnasium_passes_it(options: dict[str, Any]) -> None:
    check_env(gymnasium.make("stratego.gym:Stratego-v1", nodes=50, **options).unwrapped)


def test_the_computer_beats_a_random_mover_in_gymnasium() -> None:
    env, rng = stratego.gym.Env(SMALL, nodes=200), random.Random(1)
    rewards, sides = [], set()
    for seed in range(30):
        observation, info = env.reset(seed=seed)
        sides.add(info["side"])
        terminated = False
        while not terminated:
            assert same(observation, env.game.view(info["side"]).observation())
            assert env.action_masks().nonzero()[0].tolist() == legal(observation)
            env = copy.deepcopy(env) if env.game.ply == 4 else env
            observation, reward, terminated, truncated, info = env.step(rng.choice(legal(observation)))
            assert not truncated and (terminated or reward == 0)
        assert reward == {"draw": 0, info["side"]: 1}.get(info["result"], -1)
        rewards.append(reward)
    assert sides == {"red", "blue"}
    assert np.mean(rewards) < -0.3


def test_another_thread_may_read_the_game_while_the_enemy_thinks() -> None:
    env = stratego.gym.Env("quick", nodes=500_000, side="red")
    observation, _ = env.reset(seed=1)
    with ThreadPoolExecutor() as pool, pytest.raises(RuntimeError, match="another thread is using this environment"):
        stepping = pool.submit(env.step, legal(observation)[0])
        while not stepping.done():
            assert env.game.ply in (0, 2)
            env.state()


def test_no_piece_can_be_placed_after_a_forfeit() -> None:
    env = stratego.gym.Env(SMALL, setups="actions")
    env.reset(seed=1)
    env.step(0)
    assert not env.action_masks().any() and not copy.deepcopy(env).action_masks().any()


def test_an_illegal_action_loses_in_gymnasium() -> None:
    env = stratego.gym.Env(side="blue", nodes=10)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)
    env.reset(seed=1)
    with pytest.raises(ValueError, match="from 0 to 1800"):
        env.step(1801)
    observation, *ending = env.step(0)
    assert ending == [-1, True, False, {"side": "blue", "result": "red", "reason": "illegal-move"}]
    assert legal(observation) == []
    with pytest.raises(RuntimeError, match="over"):
        env.step(0)
