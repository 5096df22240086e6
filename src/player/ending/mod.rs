//! Exact endings.
//!
//! Where few pieces move, the [`builder`] makes a [`table`] of every [`position`] that can come of them, and the
//! [`library`] keeps it. The [`solution`] reads the tables by what each side knows, and has a win tried under the
//! [`repetition`] rules. A [`race`] needs no table. All this comes to a [`judgement`] of each move, which bounds
//! what the search may make of it.
//!
//! A table takes 2 MB, and is made under the rules in hand. With no win to take and no sure loss to put off, the search
//! chooses among the moves that do not lose. A score is *proved* only if none of these can overturn it:
//!
//! - **`maxplies` and `maxquiet`.** A win is proved only if all its plies fit.
//! - **The repetition rules.** A win is proved once its shortest ways have been played against every defence without
//!   being barred, within a limit that grows with the search's. A table's draw scores 0.5 and is not proved.
//! - **Unknown enemy ranks.** Ranks that can be deduced count as known. Up to eight deals are solved, and the search's
//!   score is kept between what playing for one deal is sure of and what seeing the deal would give.
//! - **Its own secrets.** A loss or a draw is proved only if the enemy can force it without them.
//! - **Bombs.** Each bomb that can be defused doubles the tables, so only those nearest a flag are followed.

mod builder;
mod judgement;
mod library;
mod position;
mod race;
mod repetition;
mod sketch;
mod solution;
mod table;
#[cfg(test)]
mod tests;

use std::time::Duration;

use judgement::Judgement;
use position::{MOST_MOVERS, Value};
use race::Races;
use sketch::Sketch;
use solution::Solution;

use super::Limits;
use super::tables::{ByRank, BySquare};
use crate::game::{Side, View};

pub(super) use judgement::{Judgements, Rated};
pub(super) use library::Library;

/// Solving was told to stop, or has used up its share of the limits.
#[derive(Debug)]
struct Halted;

type Halt<'a> = dyn FnMut() -> Result<(), Halted> + 'a;

/// The most bytes that solving takes within so many plies from now.
pub(super) fn memory(view: &View<'_>, plies: usize) -> usize {
    /// For a table in the making, or for a trial under the repetition rules.
    const WORKING_BYTES: usize = 12 << 20;
    let may_solve = movers(view).saturating_sub(plies.saturating_mul(2)) <= MOST_MOVERS;
    if may_solve { Library::MOST_BYTES + WORKING_BYTES } else { 0 }
}

/// How many pieces that move are left, which everyone knows.
fn movers(view: &View<'_>) -> usize {
    Side::ALL.into_iter().map(|side| view.rules().army_of(side).without(&view.captured(side)).movable()).sum()
}

/// Whether no limit on plies can draw the game before it comes to a value.
fn fits(view: &View<'_>, value: Value) -> bool {
    let (rules, plies) = (view.rules(), value.plies().unwrap_or(0));
    let fits_quiet_limit = rules.max_quiet().is_none_or(|most| view.quiet_plies() + plies <= most);
    fits_quiet_limit && view.history().len() + plies <= rules.max_plies()
}

/// What solving one position is given.
pub(super) struct Solver<'a> {
    /// It has legal moves.
    pub(super) view: &'a View<'a>,
    /// The mover's beliefs.
    pub(super) odds: &'a BySquare<ByRank>,
    /// Without one it makes no tables.
    pub(super) library: Option<Library>,
    pub(super) limits: Limits,
    /// When the search began, by the host's clock.
    pub(super) start: Duration,
}

impl Solver<'_> {
    /// It takes at most three quarters of a time limit, and none of a node limit, so that what it finds under one
    /// does not depend on what the library holds.
    pub(super) fn judge(&self, mut should_stop: impl FnMut() -> bool) -> Judgements {
        let share = self.limits.time.map_or(Limits::INFINITE, |time| Limits::time(time / 4 * 3));
        let mut halt = || if should_stop() || share.are_reached(0, self.start) { Err(Halted) } else { Ok(()) };
        let own = Sketch::new(self.view);
        let shared = own.shared(self.view);
        let solution = self.solve(&own, &shared, &mut halt);
        let races = Races::new(self.view, &own, &shared);
        if solution.is_none() && races.is_none() {
            return Judgements::default();
        }

        let mut judgements: Vec<_> = self.view.legal_moves().iter().copied().map(Judgement::open).collect();
        if let Some(solution) = solution {
            solution.judge(&mut judgements, self.most_tried_positions(), &mut halt);
        }
        for judgement in &mut judgements {
            let value = races.as_ref().and_then(|races| races.value_of(judgement.played));
            let is_better = |value: &Value| !judgement.proved || value.plies() < judgement.value.plies();
            if let Some(value) = value.filter(|value| fits(self.view, *value) && is_better(value)) {
                if value != judgement.value {
                    judgement.line.clear();
                }
                judgement.prove(value);
            }
        }
        let knows_anything = judgements.iter().any(|it| it.low > 0.0 || it.high < 1.0);
        Judgements(if knows_anything { judgements } else { Vec::new() })
    }

    /// The fullest solution that there is time for, if there are few enough movers.
    fn solve(&self, own: &Sketch<'_>, shared: &Sketch<'_>, halt: &mut Halt<'_>) -> Option<Solution<'_>> {
        /// A search smaller than this follows no bombs or deals that take large tables.
        const NODES_FOR_MORE: u64 = 20_000;

        let library = self.library.as_ref().filter(|_| movers(self.view) <= MOST_MOVERS)?;
        // The first is there to fall back on.
        let large_tables: &[usize] = if self.limits.likely_nodes(1) < NODES_FOR_MORE { &[1] } else { &[2, 8] };
        let with = |&large: &usize| {
            let mut solution = Solution::new(self, own, shared, large);
            solution.fetch(library, halt).ok().map(|()| solution)
        };
        large_tables.iter().map_while(with).last()
    }

    fn most_tried_positions(&self) -> usize {
        const NODES_PER_POSITION: u64 = 4;
        (self.limits.likely_nodes(1) / NODES_PER_POSITION).clamp(200, 200_000) as usize
    }
}
