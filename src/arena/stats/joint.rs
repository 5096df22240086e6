//! The ratings of three or more players, fitted together by maximum likelihood in the Bradley-Terry model.

use super::{Rating, Sample, Z_95, logistic, rounded_elo};

/// Newton's method needs about ten steps. This many is a guard.
const MOST_STEPS: u32 = 200;
/// A fit has settled once no strength moves by more than this.
const SETTLED: f64 = 1e-9;
/// The most that a step moves a strength, since a full step can overshoot while the fit is still far off.
const LONGEST_STEP: f64 = 1.0;

/// The results of one player against another.
#[derive(Clone, Copy, Debug)]
pub(in crate::arena) struct Meeting {
    pub(in crate::arena) player: usize,
    pub(in crate::arena) opponent: usize,
    pub(in crate::arena) sample: Sample,
}

type Matrix = Vec<Vec<f64>>;

/// A rating for each player. Those that are linked by games average 0, and one with no game has none.
pub(in crate::arena) fn fit(players: usize, meetings: &[Meeting]) -> Vec<Rating> {
    let meetings: Vec<_> = meetings.iter().copied().filter(|meeting| meeting.sample.games() > 0).collect();
    let model = Model { groups: groups(players, &meetings), meetings };
    let strengths = model.strengths();
    let sensitivities = inverse(model.information(&strengths));
    (0..players).map(|player| model.rating(player, strengths[player], &sensitivities[player])).collect()
}

struct Model {
    meetings: Vec<Meeting>,
    /// For each player, a label that it shares with all to whom games link it.
    groups: Vec<usize>,
}

impl Model {
    /// The likeliest strengths, in log-odds.
    fn strengths(&self) -> Vec<f64> {
        let mut strengths = vec![0.0; self.groups.len()];
        for _ in 0..MOST_STEPS {
            let surplus = self.surplus(&strengths);
            let sensitivities = inverse(self.information(&strengths));
            let step: Vec<_> = sensitivities.iter().map(|row| dot(row, &surplus)).collect();
            let length = step.iter().copied().map(f64::abs).fold(0.0, f64::max);
            if length < SETTLED {
                break;
            }
            let scale = (LONGEST_STEP / length).min(1.0);
            for (strength, change) in strengths.iter_mut().zip(step) {
                *strength += scale * change;
            }
        }
        strengths
    }

    /// How much more each player has scored than these strengths predict, which is the likelihood's gradient.
    fn surplus(&self, strengths: &[f64]) -> Vec<f64> {
        let mut surplus = vec![0.0; strengths.len()];
        for &Meeting { player, opponent, sample } in &self.meetings {
            let expected = logistic(strengths[player] - strengths[opponent]);
            let scored = sample.finite_mean().unwrap_or(expected);
            let excess = sample.trials() * (scored - expected);
            surplus[player] += excess;
            surplus[opponent] -= excess;
        }
        surplus
    }

    /// How fast the predicted scores change with the strengths.
    fn information(&self, strengths: &[f64]) -> Matrix {
        // Games fix only differences. Starting from ones within each group also fixes that group's sum.
        let row = |group| self.groups.iter().map(|other| f64::from(other == group)).collect();
        let mut matrix: Matrix = self.groups.iter().map(row).collect();
        for &Meeting { player, opponent, sample } in &self.meetings {
            let expected = logistic(strengths[player] - strengths[opponent]);
            let weight = sample.trials() * expected * (1.0 - expected);
            matrix[player][player] += weight;
            matrix[opponent][opponent] += weight;
            matrix[player][opponent] -= weight;
            matrix[opponent][player] -= weight;
        }
        matrix
    }

    /// `sensitivity` is how far this player's strength moves with each player's score.
    fn rating(&self, player: usize, strength: f64, sensitivity: &[f64]) -> Rating {
        let mut variance = 0.0;
        let mut own_shares = Vec::new();
        for meeting in &self.meetings {
            let influence = sensitivity[meeting.player] - sensitivity[meeting.opponent];
            let (_, variance_of_trial) = meeting.sample.padded_moments();
            variance += influence * influence * meeting.sample.trials() * variance_of_trial;
            if meeting.player == player {
                own_shares.extend(meeting.sample.mean());
            } else if meeting.opponent == player {
                own_shares.extend(meeting.sample.reversed().mean());
            }
        }
        let spread = Z_95 * variance.sqrt();
        let has_scored = own_shares.iter().any(|&share| share > 0.0);
        let has_conceded = own_shares.iter().any(|&share| share < 1.0);
        Rating {
            elo: (!own_shares.is_empty()).then(|| rounded_elo(strength)),
            elo_low: has_scored.then(|| rounded_elo(strength - spread)),
            elo_high: has_conceded.then(|| rounded_elo(strength + spread)),
        }
    }
}

fn groups(players: usize, meetings: &[Meeting]) -> Vec<usize> {
    let mut groups: Vec<_> = (0..players).collect();
    for meeting in meetings {
        let (kept, merged) = (groups[meeting.player], groups[meeting.opponent]);
        for group in groups.iter_mut().filter(|group| **group == merged) {
            *group = kept;
        }
    }
    groups
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so no row needs swapping.
fn inverse(mut matrix: Matrix) -> Matrix {
    for column in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[column]);
        let pivot = std::mem::replace(&mut pivot_row[column], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[column]);
            for (cell, pivot_cell) in row.iter_mut().zip(&pivot_row) {
                *cell -= factor * pivot_cell;
            }
        }
        matrix[column] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha12Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::arena::stats::expected_share;

    fn meeting(player: usize, opponent: usize, wins: u64, losses: u64) -> Meeting {
        Meeting { player, opponent, sample: Sample::of_games(wins, 0, losses) }
    }

    fn elos(players: usize, meetings: &[Meeting]) -> Vec<Option<f64>> {
        fit(players, meetings).iter().map(|rating| rating.elo).collect()
    }

    #[test]
    fn results_that_fit_the_model_give_its_strengths() {
        // Odds of 3 to 1 are 190.8 Elo, and twice that lead is 9 to 1.
        let meetings = [meeting(0, 1, 75, 25), meeting(1, 2, 30, 10), meeting(0, 2, 900, 100)];
        for known in [&meetings[..], &meetings[..2], &meetings[1..]] {
            assert_eq!(elos(3, known), [Some(190.8), Some(0.0), Some(-190.8)]);
        }
    }

    #[test]
    fn groups_that_never_met_are_rated_apart() {
        let meetings = [meeting(0, 3, 3, 1), meeting(1, 4, 1, 9), meeting(1, 2, 0, 0)];
        assert_eq!(elos(5, &meetings), [Some(95.4), Some(-190.8), None, Some(-95.4), Some(190.8)]);
    }

    #[test]
    fn sweeps_are_bounded_on_one_side_only() {
        // The best player is taken to have dropped two half points, so its odds against the next are 100,000 to 1.
        let meetings = [meeting(0, 1, 100_000, 0), meeting(1, 2, 100_000, 0), meeting(0, 2, 100_000, 0)];
        let [best, middle, worst] = fit(3, &meetings)[..] else { panic!() };
        assert!(best.elo == Some(2000.0) && best.elo_low < best.elo && best.elo_high.is_none(), "{best:?}");
        assert!(middle.elo == Some(0.0) && middle.elo_low.is_some() && middle.elo_high.is_some(), "{middle:?}");
        assert!(worst.elo_low.is_none() && worst.elo < worst.elo_high, "{worst:?}");
    }

    #[test]
    fn intervals_hold_the_true_ratings_19_times_in_20() {
        const TRUTH: [f64; 4] = [150.0, 30.0, -60.0, -120.0];
        const GAMES: u64 = 100;
        let mut rng = ChaCha12Rng::seed_from_u64(1);
        let mut misses = 0;
        for _ in 0..500 {
            let meetings = [(0, 1), (0, 2), (0, 3), (2, 3)].map(|(player, opponent)| {
                let share = expected_share(TRUTH[player] - TRUTH[opponent]);
                let wins = (0..GAMES).filter(|_| rng.random_bool(share)).count() as u64;
                meeting(player, opponent, wins, GAMES - wins)
            });
            let ratings = fit(TRUTH.len(), &meetings).into_iter().zip(TRUTH.map(Some));
            misses += ratings.filter(|(rating, truth)| !(rating.elo_low..rating.elo_high).contains(truth)).count();
        }
        assert!((60..=130).contains(&misses), "{misses} of 2000");
    }
}
