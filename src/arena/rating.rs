//! Scores, and the Elo differences that they suggest.

use serde::Serialize;

/// The normal deviate that leaves 2.5% on each side.
const Z_95: f64 = 1.959_964;

/// One player's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(super) struct Score {
    pub(super) wins: u64,
    pub(super) draws: u64,
    pub(super) losses: u64,
}

/// A lead over the opponents, with its 95% interval. An end is missing where the games set no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(super) struct Rating {
    pub(super) elo: Option<f64>,
    pub(super) elo_low: Option<f64>,
    pub(super) elo_high: Option<f64>,
}

impl Score {
    /// Counts a game that was won, lost or, with `None`, drawn.
    pub(super) fn add(&mut self, won: Option<bool>) {
        match won {
            Some(true) => self.wins += 1,
            Some(false) => self.losses += 1,
            None => self.draws += 1,
        }
    }

    pub(super) fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, once there is a game.
    pub(super) fn share(self) -> Option<f64> {
        (self.games() > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }

    /// The mean and variance of a game's points, with one more win and loss so that the variance is never 0.
    pub(super) fn padded_moments(self) -> (f64, f64) {
        let (wins, draws, games) = (self.wins as f64 + 1.0, self.draws as f64, self.games() as f64 + 2.0);
        let mean = (wins + draws / 2.0) / games;
        (mean, (wins + draws / 4.0) / games - mean * mean)
    }

    pub(super) fn rating(self) -> Rating {
        let Some(share) = self.share() else { return Rating::default() };
        let games = self.games() as f64;
        // A clean sweep would be worth infinity, so it counts as if one more game had been drawn.
        let margin = 0.5 / (games + 1.0);
        // Wilson's interval holds up near 0 and 1. Draws lessen the spread, as more games would.
        let (mean, variance) = self.padded_moments();
        let weight = Z_95 * Z_95 * variance / (mean * (1.0 - mean)) / games;
        let spread = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
        let end = |sign: f64| elo((share + weight / 2.0 + sign * spread) / (1.0 + weight));
        Rating {
            elo: Some(elo(share.clamp(margin, 1.0 - margin))),
            elo_low: (share > 0.0).then(|| end(-1.0)),
            elo_high: (share < 1.0).then(|| end(1.0)),
        }
    }
}

/// The lead at which a player expects this share of the points, to a tenth.
fn elo(share: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (4000.0 * (share / (1.0 - share)).log10()).round() / 10.0 + 0.0
}

/// The share of the points that a player with this lead expects.
pub(super) fn expected_share(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(wins: u64, draws: u64, losses: u64) -> [Option<f64>; 3] {
        let Rating { elo, elo_low, elo_high } = Score { wins, draws, losses }.rating();
        [elo_low, elo, elo_high].map(|value| value.map(f64::round))
    }

    #[test]
    fn without_draws_the_interval_is_wilsons() {
        // For 75 of 100 that is 0.6570 to 0.8245.
        assert_eq!(rated(75, 0, 25), [Some(113.0), Some(191.0), Some(269.0)]);
        assert_eq!(rated(25, 0, 75), [Some(-269.0), Some(-191.0), Some(-113.0)]);
    }

    #[test]
    fn draws_narrow_the_interval() {
        // A game's points deviate by 0.25, so the mean of 1600 lies within 0.01225 of a half.
        assert_eq!(rated(200, 1200, 200), [Some(-9.0), Some(0.0), Some(9.0)]);
        assert_eq!(rated(800, 0, 800), [Some(-17.0), Some(0.0), Some(17.0)]);
    }

    #[test]
    fn a_sweep_is_bounded_on_one_side_only() {
        assert_eq!(rated(10, 0, 0), [Some(166.0), Some(529.0), None]);
        assert_eq!(rated(0, 0, 10), [None, Some(-529.0), Some(-166.0)]);
        assert_eq!(rated(0, 0, 0), [None; 3]);
    }

    #[test]
    fn the_interval_holds_the_estimate() {
        for (wins, draws, losses) in (1..8000).map(|n| (n % 20, n / 20 % 20, n / 400)) {
            let [low, elo, high] = rated(wins, draws, losses);
            assert!(low < elo && high.is_none_or(|high| elo < Some(high)), "{wins} {draws} {losses}");
        }
    }
}
