//! The mover's expected result, as the value network has learned it from self-play.

use super::layout::Place;
use super::maths::{exp, logistic, squash};
use super::network::{Network, Query};
use super::overview::{Exposure, Overview, band};
use super::search::RootMove;
use super::values::WIN;
use crate::game::{Rank, Rules, View};

/// The share of all the material on the board that is about one unit of log-odds. The network refines it.
const DECISIVE_SHARE: f32 = 0.1;
/// No lead counts for more such units than this.
const LARGEST_EDGE: f32 = 10.0;
/// A gain or a loss of this much is the game itself.
const DECIDED: f32 = 0.4 * WIN;
/// About how many plies it takes to turn a lead into a win.
const PLIES_TO_WIN: f32 = 30.0;
/// Where a side may pass, the odds against a win from a level position. It is fitted to whole games of self-play.
const ODDS_AGAINST_WIN: f64 = 12.0;

/// A position as a question to the value network.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    pub(crate) query: Query,
    lead: f32,
    unit: f32,
}

impl Standing {
    pub(super) fn new(overview: &Overview<'_>, moves: &[RootMove]) -> Self {
        // At each distance and for each exposure: our worth that is in danger, and the enemy's.
        let mut at_risk = [[[0.0; Exposure::COUNT]; 2]; 3];
        for friend in &overview.friends {
            for foe in &overview.foes {
                let Some(band) = band(foe.square.distance(friend.square)) else { continue };
                at_risk[band][0][friend.exposure as usize] += friend.worth * foe.beats[friend.rank];
                at_risk[band][1][foe.exposure as usize] += foe.prize[friend.rank];
            }
        }
        let mut query = overview.context.clone();
        query.begin_item();
        query.numbers(at_risk.as_flattened().as_flattened().iter().map(|worth: &f32| 0.5 * worth.sqrt()));
        query.number(squash(moves.iter().map(|it| it.bonus).fold(0.0, f32::max)));
        query.number(squash(moves.len() as f32));
        describe_deployment(&mut query, overview);
        let values = &overview.world.known.values;
        Self { query, lead: values.lead, unit: DECISIVE_SHARE * values.material.max(1.0) }
    }

    /// The lead after a gain, in rough units of log-odds.
    pub(crate) fn edge(&self, gain: f32) -> f32 {
        ((self.lead + gain) / self.unit).clamp(-LARGEST_EDGE, LARGEST_EDGE)
    }
}

/// How far each side's worth has advanced, by how much is known of it, and how far the defusers have.
fn describe_deployment(query: &mut Query, overview: &Overview<'_>) {
    const ZONES: usize = 5;
    let known = overview.world.known;
    let zone = |side, square| Place::of(known.rules, side, square).row * ZONES / Place::LINES;
    let mut worths = [[[0.0; Exposure::COUNT + 1]; ZONES]; 2];
    for friend in &overview.friends {
        let there = &mut worths[0][zone(known.me, friend.square)];
        there[friend.exposure as usize] += friend.worth * friend.worth;
        there[Exposure::COUNT] += f32::from(friend.rank == known.rules.defuser());
    }
    for foe in &overview.foes {
        let there = &mut worths[1][zone(known.me.other(), foe.square)];
        there[foe.exposure as usize] += foe.prize[Rank::Marshal] + foe.beats[Rank::General];
        there[Exposure::COUNT] += known.odds[foe.square][known.rules.defuser()];
    }
    query.numbers(worths.as_flattened().as_flattened().iter().map(|worth: &f32| 0.4 * worth.sqrt()));
}

/// The log-odds of the result. The network gives a shift, and the logarithm of what the edge counts for.
pub(crate) fn logit([shift, steepness]: [f32; 2], edge: f32) -> f32 {
    shift + exp(steepness) * edge
}

/// Turns what the search gains into an expected result.
#[derive(Clone, Debug)]
pub(super) struct Outlook {
    standing: Standing,
    outputs: [f32; 2],
    /// The chance that there is time to win before a limit of the rules draws the game.
    time_to_win: f32,
}

impl Outlook {
    pub(super) fn new(view: &View<'_>, standing: Standing, network: &Network<2>) -> Self {
        let rules = view.rules();
        let to_move_limit = rules.max_plies().saturating_sub(view.history().len());
        // One battle puts the quiet limit off, which takes far less time than a win.
        let to_quiet_limit = rules.max_quiet().map(|most| 8 * most.saturating_sub(view.quiet_plies()));
        let plies_left = to_quiet_limit.map_or(to_move_limit, |plies| plies.min(to_move_limit));
        let time_to_win = 1.0 - exp(-(plies_left as f32) / PLIES_TO_WIN);
        Self { outputs: network.answer(&standing.query)[0].outputs, standing, time_to_win }
    }

    pub(super) fn expected(&self, gain: f32) -> f32 {
        if gain.abs() >= DECIDED {
            return f32::from(gain > 0.0);
        }
        let unhurried = logistic(logit(self.outputs, self.standing.edge(gain)));
        0.5 + self.time_to_win * (unhurried - 0.5)
    }
}

/// An expected result as it is told to others. It keeps the order of any two scores.
///
/// Training cuts most games short, so the network overrates a small lead where the loser may pass and sit it out,
/// and underrates a large one. This is an ordered logit, which leaves room for a draw between a win and a loss.
pub(super) fn calibrated(rules: &Rules, score: f32) -> f64 {
    let score = f64::from(score);
    if !rules.passing() {
        return score;
    }
    let win = |ours: f64, theirs: f64| ours * ours / (ours * ours + ODDS_AGAINST_WIN * theirs * theirs);
    f64::midpoint(win(score, 1.0 - score), 1.0 - win(1.0 - score, score))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Ruleset;

    #[test]
    fn with_passing_a_small_lead_counts_for_less_and_a_large_one_for_more() {
        let told = |score| calibrated(&Rules::new(Ruleset::Basic), score);
        assert_eq!([0.0, 0.5, 1.0].map(told), [0.0, 0.5, 1.0]);
        assert!((0..=100_u8).map(|step| told(f32::from(step) / 100.0)).is_sorted_by(|a, b| a < b));
        assert!(told(0.625) < 0.6 && told(0.9375) > 0.96);
        assert!((told(0.25) + told(0.75) - 1.0).abs() < 1e-9);
        assert_eq!(calibrated(&Rules::new(Ruleset::Classic), 0.625), 0.625);
    }
}
