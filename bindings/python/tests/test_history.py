"""Version 2 of the layout, and the true ranks."""

import random
from collections import defaultdict

import numpy as np
import pytest

import stratego
from stratego import GLYPHS, Attack, Batch, Game, Moved, Remove
from support import BOARDS, ends, place, played, row, same, true_ranks

CHASE = "red a1=rF e4=r5 e6=b7+* j10=bF"


def beside(square: str) -> set[str]:
    column, number = ord(square[0]), int(square[1:])
    return {f"{chr(column + right)}{number + up}" for right, up in ((0, 1), (0, -1), (1, 0), (-1, 0))}


def enemies(foes: dict[str, str | None], square: str, first_plane: int) -> set[int]:
    glyphs = {foes[it] for it in beside(square) & foes.keys()} - {"B", "F"}
    return {first_plane + (GLYPHS.index(glyph) if glyph else 10) for glyph in glyphs}


def history_as_documented(game: Game, side: str) -> np.ndarray:
    """Planes 32 and up, worked out from the manual. A change here needs a new version."""
    view = game.view(side)
    starts = {square: square for square in game.at(0).pieces}
    marks = defaultdict[str, set[int]](set)
    for ply in game.events():
        before = game.at(ply.number - 1)
        pieces, mover = before.view("public").pieces, before.turn
        foes = {square: piece.glyph for square, piece in pieces.items() if piece.side != mover}
        origin, target = (None, None) if ply.move == "pass" else ends(ply.move)
        for square, piece in pieces.items():
            if piece.side == mover and not piece.face_up and not isinstance(ply.events[0], Attack):
                marks[starts[square]] |= enemies(foes, square, 63 if square == origin else 74)
                if square == origin and target in beside(square):
                    marks[starts[square]] |= enemies(foes, target, 52)
        for event in ply.events:
            if isinstance(event, Remove):
                del starts[event.square]
            elif isinstance(event, Moved):
                starts[event.target] = starts.pop(event.origin)

    planes = np.zeros((*reversed(game.size), 97), np.int8)
    for square, start in starts.items():
        start_row, start_column = place(view, start)
        planes[place(view, square)][[32 + start_row, 42 + start_column, *marks[start]]] = 1
    for age, move in enumerate(game.history[-3:-9:-1]):
        for plane, end in enumerate(() if move == "pass" else ends(move), 85 + 2 * age):
            planes[place(view, end)][plane] = 1
    return planes[..., 32:]


def test_the_second_layout_is_that_of_the_manual() -> None:
    used = np.zeros(97, np.bool_)
    for rules in ["basic", "classic", "quick", *BOARDS]:
        for plies in (0, 1, 5, 30, 300):
            game = played(rules, plies)
            for side in stratego.SIDES:
                first, second = game.view(side).observation(), game.view(side).observation(layout=2)
                assert np.array_equal(second["observation"][..., :32], first["observation"])
                assert np.array_equal(second["observation"][..., 32:], history_as_documented(game, side))
                assert np.array_equal(second["action_mask"], first["action_mask"])
                assert np.array_equal(second["counts"][:26], first["counts"])
                used |= second["observation"].any(axis=(0, 1))
    for first_plane in (52, 63, 74):
        assert used[first_plane : first_plane + 10].any() and used[first_plane + 10]


def test_the_counts_have_the_state_of_the_repetition_rules() -> None:
    game = Game.from_position(CHASE)
    seen = []
    for move in ["e4e5", "e6f6", "e5f5", "f6e6", "f5e5", "e6f6", "e5f5", "f6f7"]:
        game.play(move)
        red, blue = (game.view(side).observation(2)["counts"][26:].tolist() for side in stratego.SIDES)
        assert blue == [red[1], red[0], red[3], red[2]]
        seen.append(red)
    assert [counts[0] for counts in seen] == [1, 1, 1, 1, 2, 2, 3, 3]
    assert [counts[1] for counts in seen] == [0, 1, 1, 2, 2, 3, 3, 1]
    assert [counts[2:] for counts in seen] == [[plies, 0] for plies in range(1, 9)]
    assert not played("basic", 50).observation(2)["counts"][26:].any()


@pytest.mark.parametrize("rules", ["basic maxplies=150", "classic maxplies=150", *BOARDS])
def test_every_environment_gives_the_same_history_and_ranks(rules: str) -> None:
    batch = Batch(3, rules, layout=2, seed=1, threads=2)
    step = batch.reset()
    for _ in range(200):
        for index, state in enumerate(batch.state()):
            game = batch.game(index)
            assert same(row(step, index), game.observation(2))
            assert np.array_equal(state, true_ranks(game, game.turn))
        step = batch.step(step.random_action)

    env, rng = stratego.env(rules, layout=2), random.Random(1)
    env.reset(seed=1)
    assert env.metadata["name"] == "stratego_v2"
    while not env.game.is_over:
        env.step(env.game.action_of(rng.choice(env.game.legal_moves)))
        assert np.array_equal(env.state(), true_ranks(env.game, env.game.turn))
        for side in stratego.SIDES:
            assert same(env.observe(side), env.game.view(side).observation(2))
            assert env.observation_space(side).contains(env.observe(side))
            assert np.array_equal(env.state(side), true_ranks(env.game, side))


def test_the_history_of_a_long_game_is_whole() -> None:
    env = stratego.env("basic maxplies=5000", positions=CHASE, layout=2)
    env.reset()
    for move in ["e4e5", "e6e7", *["pass"] * 2500]:
        env.step(env.game.action_of(move))
    assert env.observe("red")["observation"][4, 4, 52 + GLYPHS.index("7")]
    assert same(env.observe("red"), env.game.observation(2))


@pytest.mark.parametrize("rules", ["basic", "classic"])
@pytest.mark.parametrize("side", stratego.SIDES)
def test_the_history_tells_no_secret(rules: str, side: str) -> None:
    game = played(rules, 200)
    twin = game.view(side).deal(seed=1)
    one, other = (stratego.to_arrays(it, layout=2) for it in (game, twin))
    own = one.side == stratego.SIDES.index(side)
    assert all(same(row(one, index), row(other, index)) for index in own.nonzero()[0])
    assert not np.array_equal(one.state[own], other.state[own])


def test_there_is_no_third_layout() -> None:
    with pytest.raises(ValueError, match="1 or 2, not 3"):
        Batch(1, layout=3)
