//! One player's lead over one other.

use super::{Sample, Z_95, rounded_elo};

/// A rating with its 95% interval. An end is missing where the games set no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::arena) struct Rating {
    pub(in crate::arena) elo: Option<f64>,
    pub(in crate::arena) elo_low: Option<f64>,
    pub(in crate::arena) elo_high: Option<f64>,
}

impl Rating {
    pub(in crate::arena) fn of(sample: Sample) -> Self {
        let Some(share) = sample.mean() else { return Self::default() };
        // Wilson's interval holds up near 0 and 1. It is made for wins and losses alone, so results
        // that vary less than those count as more trials.
        let (mean, variance) = sample.padded_moments();
        let effective_trials = sample.trials() * mean * (1.0 - mean) / variance;
        let weight = Z_95 * Z_95 / effective_trials;
        let centre = (share + weight / 2.0) / (1.0 + weight);
        let spread = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
        Self {
            elo: sample.finite_mean().map(elo),
            elo_low: (share > 0.0).then(|| elo(centre - spread)),
            elo_high: (share < 1.0).then(|| elo(centre + spread)),
        }
    }
}

/// The lead at which a player expects this share of the points.
fn elo(share: f64) -> f64 {
    let odds = share / (1.0 - share);
    rounded_elo(odds.ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(wins: u64, draws: u64, losses: u64) -> [Option<f64>; 3] {
        let Rating { elo, elo_low, elo_high } = Rating::of(Sample::of_games(wins, draws, losses));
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
    fn pairs_have_a_variance_of_their_own() {
        let high = |sample| Rating::of(sample).elo_high.unwrap().round();
        // Each sample is 800 wins and 800 losses. In the first, a pair's share deviates by 0.25, so the mean of 800
        // lies within 0.01732 of a half. In the second it deviates by 0.5.
        assert_eq!(high(Sample::of_pairs([100, 0, 600, 0, 100])), 12.0);
        assert_eq!(high(Sample::of_pairs([400, 0, 0, 0, 400])), 24.0);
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
