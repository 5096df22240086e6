//! The expected result by which the player compares moves, as the value network has learned it from self-play.

mod board;

use super::layout::Place;
use super::maths::{exp, logistic, squash};
use super::network::{Query, ValueNetwork};
use super::overview::{Exposure, Overview, band};
use super::search::RootMove;
use super::values::WIN;
use crate::game::{Rank, View};

/// The share of all the material on the board that is about one unit of log-odds. The network refines it.
const DECISIVE_SHARE: f32 = 0.1;
/// No lead counts for more such units than this.
const LARGEST_EDGE: f32 = 10.0;
/// A gain or a loss of this much is the game itself.
const DECIDED: f32 = 0.4 * WIN;
/// About how many plies it takes to turn a lead into a win.
const PLIES_TO_WIN: f32 = 30.0;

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
        board::describe(&mut query, overview);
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
    let known = overview.world.known;
    let zone = |side, square| Place::of(known.rules, side, square).zone();
    let mut worths = [[[0.0; Exposure::COUNT + 1]; Place::ZONES]; 2];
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
    pub(super) fn new(view: &View<'_>, standing: Standing, network: &ValueNetwork) -> Self {
        let rules = view.rules();
        let to_move_limit = rules.max_plies().saturating_sub(view.history().len());
        // One battle puts the quiet limit off, which takes far less time than a win.
        let to_quiet_limit = rules.max_quiet().map(|most| 8 * most.saturating_sub(view.quiet_plies()));
        let plies_left = to_quiet_limit.map_or(to_move_limit, |plies| plies.min(to_move_limit)).max(1);
        let time_to_win = 1.0 - exp(-(plies_left as f32) / PLIES_TO_WIN);
        Self { outputs: network.answer(&standing.query)[0].outputs, standing, time_to_win }
    }

    pub(super) fn expected(&self, gain: f32) -> f32 {
        if gain.abs() >= DECIDED {
            return f32::from(gain > 0.0);
        }
        self.hurried(logistic(self.logit(gain)))
    }

    pub(super) fn logit(&self, gain: f32) -> f32 {
        logit(self.outputs, self.edge(gain))
    }

    pub(super) fn edge(&self, gain: f32) -> f32 {
        self.standing.edge(gain)
    }

    /// The gain that brings the lead to so much.
    pub(super) fn gain_at(&self, lead: f32) -> f32 {
        lead - self.standing.lead
    }

    /// The log-odds for each unit of edge.
    pub(super) fn steepness(&self) -> f32 {
        exp(self.outputs[1])
    }

    /// An expected result, drawn toward a half as far as a limit of the rules is likely to come first.
    pub(super) fn hurried(&self, score: f32) -> f32 {
        0.5 + self.time_to_win * (score - 0.5)
    }

    pub(super) fn unhurried(&self, score: f32) -> f32 {
        0.5 + (score - 0.5) / self.time_to_win
    }
}
