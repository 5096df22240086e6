#!/usr/bin/env python3
"""Trains a small network to play on a small board, and shows it beating a random mover.

The method is REINFORCE: after each round of games, actions that led to a win become likelier and those that led to a
loss less likely. It needs only NumPy.
"""

import argparse
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import stratego

RULES = "classic size=4x5 homerows=2 lakes=off army=1289BF maxplies=100"
GAMES = 128
STEPS_PER_ROUND = 32
HIDDEN_UNITS = 64
LEARNING_RATE = 0.005
DISCOUNT = 0.95

Floats = NDArray[np.float32]
Actions = NDArray[np.int64]


class Policy:
    """A network with one hidden layer, which gives each legal action a probability."""

    def __init__(self, inputs: int, actions: int, rng: np.random.Generator) -> None:
        self.rng = rng
        self.first = 0.1 * rng.standard_normal((inputs, HIDDEN_UNITS), np.float32)
        self.second = np.zeros((HIDDEN_UNITS, actions), np.float32)
        self.mean_squares = [np.zeros_like(self.first), np.zeros_like(self.second)]

    def forward(self, planes: NDArray[np.int8], masks: NDArray[np.int8]) -> tuple[Floats, Floats, Floats]:
        inputs = planes.reshape(len(planes), -1).astype(np.float32)
        hidden = np.maximum(inputs @ self.first, 0)
        logits = np.where(masks, hidden @ self.second, -np.inf)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return inputs, hidden, weights / weights.sum(axis=1, keepdims=True)

    def act(self, step: stratego.Step) -> Actions:
        _, _, chances = self.forward(step.observation, step.action_mask)
        # Of clocks that ring at random, each is first in proportion to its rate.
        actions: Actions = (chances / self.rng.exponential(size=chances.shape)).argmax(axis=1)
        return actions

    def learn(self, steps: list[stratego.Step], actions: Actions, advantages: Floats) -> None:
        planes = np.concatenate([step.observation for step in steps])
        masks = np.concatenate([step.action_mask for step in steps])
        inputs, hidden, chances = self.forward(planes, masks)

        # The gradient of each action's log-probability, times its advantage.
        at_logits = -chances
        at_logits[np.arange(len(actions)), actions] += 1
        at_logits *= advantages[:, None]
        at_hidden = (at_logits @ self.second.T) * (hidden > 0)
        gradients = [inputs.T @ at_hidden, hidden.T @ at_logits]

        # RMSProp.
        for weights, gradient, mean_square in zip([self.first, self.second], gradients, self.mean_squares, strict=True):
            mean_square += 0.1 * (gradient**2 - mean_square)
            weights += LEARNING_RATE * gradient / np.sqrt(mean_square + 1e-6)


def train_one_round(policy: Policy, batch: stratego.Batch, step: stratego.Step) -> stratego.Step:
    steps, actions = [step], []
    for _ in range(STEPS_PER_ROUND):
        actions.append(policy.act(steps[-1]))
        steps.append(batch.step(actions[-1]))

    returns = [np.zeros(GAMES, np.float32)]
    for after in reversed(steps[1:]):
        returns.append(np.where(after.done, after.reward, DISCOUNT * returns[-1]))
    earned = np.concatenate(returns[:0:-1])
    policy.learn(steps[:-1], np.concatenate(actions), earned - earned.mean())
    return steps[-1]


def evaluate(name: str, act: Callable[[stratego.Step], Actions], games: int, seed: int) -> None:
    """Plays one game in each place of a new batch, half of them as each side."""
    batch = stratego.Batch(games, RULES, enemy="random", seed=seed)
    step = batch.reset()
    rewards, is_over = np.zeros(games), np.zeros(games, bool)
    while not is_over.all():
        step = batch.step(act(step))
        rewards += step.reward * ~is_over
        is_over |= step.done
    won, drawn, lost = ((rewards == reward).mean() for reward in (1, 0, -1))
    print(f"{name}: won {won:.0%}, drew {drawn:.0%}, lost {lost:.0%} of {games} games against a random mover")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200, help=f"each has {GAMES * STEPS_PER_ROUND} actions")
    parser.add_argument("--games", type=int, default=1000, help="games in each evaluation")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    batch = stratego.Batch(GAMES, RULES, enemy="random", seed=arguments.seed)
    step = batch.reset()
    policy = Policy(step.observation[0].size, step.action_mask.shape[1], np.random.default_rng(arguments.seed))
    unseen = arguments.seed + 1

    evaluate("untrained", policy.act, arguments.games, unseen)
    for number in range(1, arguments.rounds + 1):
        step = train_one_round(policy, batch, step)
        if number % 50 == 0 and number < arguments.rounds:
            evaluate(f"round {number}", policy.act, arguments.games, unseen)
    evaluate("trained", policy.act, arguments.games, unseen)


if __name__ == "__main__":
    main()
