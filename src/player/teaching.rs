//! What only the trainer asks of a player.

use rand::Rng;

use super::assessment::{Assessment, Situation};
use super::luck::luck;
use super::memory::Memory;
use super::network::Query;
use super::outlook::{Outlook, Standing};
use super::search::RootMove;
use super::weights::Weights;
use super::world::World;
use super::{Level, forecast, policy, search};
use crate::game::{Rank, Side, View};

impl<'a> Situation<'a> {
    pub(crate) fn at_full_strength(view: &'a View<'a>, me: Side, memory: &'a Memory, weights: &'a Weights) -> Self {
        let tuning = weights.shifts.tuning(view.rules(), me);
        Self { view, me, memory, weights, tuning, skill: Level::STRONGEST.skill(), seed: 0 }
    }

    /// The policy's shortlist, with the moves' values at depth 2. Self-play chooses from it.
    pub(crate) fn shortlist(&self, rng: &mut impl Rng) -> (Assessment, Option<Query>) {
        let known = self.knowledge();
        let world = World::new(self.view, &known);
        let (mut assessment, choices) = self.assess(&world, rng);
        assessment.moves.truncate(policy::SHORTLIST);
        search::survey(&world, &mut assessment.moves, 2);
        (assessment, choices)
    }

    /// What it adds to the expected result that the piece which a move attacks proves to have some rank.
    pub(crate) fn luck(&self, standing: Standing, root_move: &RootMove, found: Rank) -> f32 {
        let known = self.knowledge();
        let outlook = Outlook::new(self.view, standing, &self.weights.value);
        luck(&World::new(self.view, &known), &outlook, root_move, found)
    }

    /// The question to the forecast network, and the edge in material after the best move at a glance.
    pub(crate) fn forecast_query(&self, rng: &mut impl Rng) -> (Query, f32) {
        let known = self.knowledge();
        let world = World::new(self.view, &known);
        let (Assessment { moves, standing }, _) = self.assess(&world, rng);
        (forecast::query(self.view, &world), standing.edge(moves[0].tactics))
    }
}
