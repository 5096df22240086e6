//! Independent results, counted by what they scored.

use crate::game::{Outcome, Side};

/// What one game gave one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::arena) enum Points {
    Loss = 0,
    Draw = 1,
    Win = 2,
}

impl Points {
    pub(in crate::arena) fn of(side: Side, outcome: &Outcome) -> Self {
        outcome.winner.map_or(Self::Draw, |winner| if winner == side { Self::Win } else { Self::Loss })
    }
}

/// A pair of games scores 0, 1/4, 1/2, 3/4 or all of its points.
const KINDS: usize = 5;

/// One player's results in independent trials. A trial is a game, or a pair of games that share their setups.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::arena) struct Sample {
    /// The trials that scored each share of their points, from none to all.
    counts: [u64; KINDS],
    games: u64,
}

impl Sample {
    pub(in crate::arena) fn add_game(&mut self, points: Points) {
        self.counts[2 * points as usize] += 1;
        self.games += 1;
    }

    pub(in crate::arena) fn add_pair(&mut self, first: Points, second: Points) {
        self.counts[first as usize + second as usize] += 1;
        self.games += 2;
    }

    /// The same results as the opponent sees them.
    pub(in crate::arena) fn reversed(mut self) -> Self {
        self.counts.reverse();
        self
    }

    pub(in crate::arena) fn counts(self) -> [u64; KINDS] {
        self.counts
    }

    pub(in crate::arena) fn games(self) -> u64 {
        self.games
    }

    pub(super) fn trials(self) -> f64 {
        self.counts.iter().sum::<u64>() as f64
    }

    /// Each share that some trial scored, with the number of trials that did.
    pub(super) fn shares(self) -> impl Iterator<Item = (f64, f64)> + Clone {
        let seen = self.counts.into_iter().enumerate().filter(|&(_, count)| count > 0);
        seen.map(|(kind, count)| (kind as f64 / (KINDS - 1) as f64, count as f64))
    }

    /// The share of all the points, once there is a trial.
    pub(super) fn mean(self) -> Option<f64> {
        let total: f64 = self.shares().map(|(share, count)| share * count).sum();
        (self.games > 0).then(|| total / self.trials())
    }

    /// The mean, except that a clean sweep, which is worth infinite Elo, counts as if one more game had been drawn.
    pub(super) fn finite_mean(self) -> Option<f64> {
        let margin = 0.5 / (self.games as f64 + 1.0);
        Some(self.mean()?.clamp(margin, 1.0 - margin))
    }

    /// The mean and variance of a trial, with one more won and one more lost so that the variance is never 0.
    pub(super) fn padded_moments(mut self) -> (f64, f64) {
        self.counts[0] += 1;
        self.counts[KINDS - 1] += 1;
        let moment = |power| {
            let total: f64 = self.shares().map(|(share, count)| share.powi(power) * count).sum();
            total / self.trials()
        };
        let mean = moment(1);
        (mean, moment(2) - mean * mean)
    }
}

#[cfg(test)]
impl Sample {
    pub(super) fn of_games(wins: u64, draws: u64, losses: u64) -> Self {
        Self { counts: [losses, 0, draws, 0, wins], games: wins + draws + losses }
    }

    pub(super) fn of_pairs(counts: [u64; KINDS]) -> Self {
        Self { counts, games: 2 * counts.iter().sum::<u64>() }
    }
}
