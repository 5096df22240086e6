"""Forked workers, which must not share their parent's luck unless it was seeded."""

import multiprocessing
from collections.abc import Callable

import pytest

import stratego
from stratego import Batch, Game
from support import PATIENCE

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")

WORKERS = 4
SHORT = "classic maxplies=2"


def distinct(draw: Callable[[], object]) -> int:
    """How many different results there are among forked workers that each draw once."""
    fork = multiprocessing.get_context("fork")
    results: multiprocessing.Queue[str] = fork.Queue()
    for _ in range(WORKERS):
        fork.Process(target=lambda: results.put(str(draw())), daemon=True).start()
    return len({results.get(timeout=PATIENCE) for _ in range(WORKERS)})


def test_new_games_and_deals_differ() -> None:
    view = Game().view("red")
    view.deal()
    assert distinct(Game) == WORKERS
    assert distinct(view.deal) == WORKERS


@pytest.mark.parametrize(("seed", "games"), [(None, WORKERS), (1, 1)])
def test_an_environment_of_the_parents_differs_unless_it_is_seeded(seed: int | None, games: int) -> None:
    env = stratego.env()
    env.reset(seed=seed)

    def next_game() -> Game:
        env.reset()
        return env.game

    assert distinct(next_game) == games


@pytest.mark.parametrize(("first", "later", "games"), [(None, None, WORKERS), (1, None, 1), (None, 1, 1)])
def test_a_batch_of_the_parents_differs_unless_it_is_seeded(first: int | None, later: int | None, games: int) -> None:
    batch = Batch(1, SHORT, seed=first)
    start = batch.reset(later)

    def after_reset() -> Game:
        batch.reset()
        return batch.game(0)

    def after_the_end() -> Game:
        batch.step(batch.step(start.random_action).random_action)
        return batch.game(0)

    assert distinct(after_reset) == games
    assert distinct(after_the_end) == games
