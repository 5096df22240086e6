//! The expected result that others are told, as the results of whole games have taught it, people's above all.
//!
//! The [outlook](super::outlook) that ranks the moves has learned from the player's own games, and is too sure of
//! anyone else's. The forecast keeps the order of its scores. It describes both armies in the same words and
//! takes one's answer from the other's, so the chances of two players who know the same add up to one.

use super::layout::{Place, Terrain};
use super::maths::{exp, ln, logistic, squash};
use super::network::{Answer, ForecastNetwork, Query};
use super::outlook::Outlook;
use super::overview::superiors;
use super::search::SearchUpdate;
use super::tables::ByRank;
use super::world::World;
use crate::game::{Move, Rank, Side, View};

/// How far a difference between two moves may be stretched or shrunk.
const MOST_STRETCH: f32 = 4.0;
/// The search takes a flag that cannot be saved for lost, but an enemy who must guess where it is may guess wrong.
const FLAG_MISSED: f32 = 0.5;

/// A position as a question to the forecast network. Its items are the mover's army and the enemy's.
pub(super) fn query(view: &View<'_>, world: &World<'_>) -> Query {
    let (rules, known) = (view.rules(), world.known);
    let mut query = Query::new();
    query.among(Terrain::COUNT, [Terrain::of(rules, known.me) as usize]);
    query.flag(rules.passing());
    query.number(squash(known.values.material / 100.0));
    query.band(Some(Side::ALL.map(|side| known.values.alive[side].movable()).iter().sum()), &[5, 9, 16, 28, 44, 56]);
    query.band(Some(view.quiet_plies()), &[40, 120]);
    for side in [known.me, known.me.other()] {
        query.begin_item();
        describe_army(&mut query, view, world, side);
        describe_army(&mut query, view, world, side.other());
    }
    query
}

fn describe_army(query: &mut Query, view: &View<'_>, world: &World<'_>, side: Side) {
    let (rules, values) = (view.rules(), &world.known.values);
    let (army, foes) = (&values.alive[side], &values.alive[side.other()]);
    let (mut shown, mut stirred, mut advance) = (ByRank::default(), 0.0, 0.0);
    for unit in world.of(side).into_iter().filter_map(|square| world.unit(square)) {
        match unit.ranks.only().filter(|_| unit.face_up) {
            Some(rank) => shown[rank] += 1.0,
            None => stirred += f32::from(unit.moved),
        }
        advance += Place::of(rules, side, unit.home).row.saturating_sub(3) as f32;
    }
    let (whole, lost) = (rules.army_of(side), view.captured(side));
    let share = |rank, count: f32| count / (whole.count(rank).max(1) as f32).sqrt();
    query.numbers(Rank::ALL.map(|rank| 0.7 * share(rank, lost.count(rank) as f32)));
    query.numbers(Rank::ALL.map(|rank| 0.5 * share(rank, shown[rank])));
    query.numbers([0.15 * stirred, 0.5 * squash(advance)]);
    query.number(3.0 / (1 + army.movable()) as f32);

    let above = superiors(foes);
    let unbeaten = army.counts().filter(|&(rank, _)| rank.can_move() && above[rank as usize] == 0);
    let unmatched: usize = unbeaten.filter(|&(rank, _)| foes.count(rank) == 0).map(|(_, count)| count).sum();
    query.number(0.5 * (unmatched as f32).sqrt());
    query.flag(army.count(Rank::Spy) > 0 && foes.count(Rank::Marshal) > 0);
    query.number(if foes.count(rules.defuser()) == 0 { values.sealed[side] } else { 0.0 });
}

/// What the forecast network makes of a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    /// The log-odds that the edge in material does not explain.
    pub(crate) shift: f32,
    /// The log-odds for each unit of that edge.
    pub(crate) steepness: f32,
}

impl Forecast {
    pub(crate) fn from_answers(answers: &[Answer<2>]) -> Self {
        let [ours, theirs] = [0, 1].map(|item| answers[item].outputs);
        Self { shift: ours[0] - theirs[0], steepness: exp(ours[1] + theirs[1]) }
    }
}

/// Turns the scores of one search into those that are told.
pub(super) struct Teller {
    forecast: Forecast,
    outlook: Outlook,
    is_flag_hidden: bool,
}

impl Teller {
    pub(super) fn new(view: &View<'_>, world: &World<'_>, outlook: Outlook, network: &ForecastNetwork) -> Self {
        let forecast = Forecast::from_answers(&network.answer(&query(view, world)));
        let is_flag_hidden = world.known.own_flag.into_iter().any(|square| view.odds(square).len() > 1);
        Self { forecast, outlook, is_flag_hidden }
    }

    /// The best move gets the forecast for what it gains, and whatever playouts have added to that. That, and how
    /// far the others trail it, count for as much material as they do in the outlook.
    pub(super) fn tell(&self, report: &SearchUpdate) -> Vec<(Move, f64)> {
        let Self { forecast: Forecast { shift, steepness }, outlook, .. } = self;
        let best = report.scores.iter().map(|&(_, score)| score).fold(0.0, f32::max);
        let is_open = |score: f32| 0.0 < score && score < 1.0;
        let gain = if is_open(best) { outlook.gain_at(report.progress.score as f32) } else { 0.0 };
        let foreseen = outlook.logit(gain);
        let top = if is_open(best) { log_odds(outlook.unhurried(best)) } else { foreseen };
        let stretch = (steepness / outlook.steepness()).clamp(MOST_STRETCH.recip(), MOST_STRETCH);
        let told_top = shift + steepness * outlook.edge(gain) + stretch * (top - foreseen);
        let tell =
            |score: f32| outlook.hurried(logistic(told_top - stretch * (top - log_odds(outlook.unhurried(score)))));

        let open_scores = report.scores.iter().map(|&(_, score)| score).filter(|&score| is_open(score));
        let if_flag_is_missed = open_scores.map(tell).fold(FLAG_MISSED * logistic(told_top), f32::min);
        let told = |score: f32| match score {
            0.0 if self.is_flag_hidden => if_flag_is_missed,
            0.0 | 1.0 => score,
            _ => tell(score),
        };
        report.scores.iter().map(|&(played, score)| (played, told(score).into())).collect()
    }
}

fn log_odds(chance: f32) -> f32 {
    const LEAST: f32 = 1e-6;
    ln(chance.max(LEAST) / (1.0 - chance).max(LEAST))
}
