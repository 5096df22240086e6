//! What only the trainer asks of a player.

use rand::Rng;

use super::assessment::{Assessment, Situation};
use super::network::Query;
use super::world::World;
use super::{forecast, policy, search};

impl Situation<'_> {
    /// The policy's shortlist, with the moves' values at depth 2. Self-play chooses from it.
    pub(crate) fn shortlist(&self, rng: &mut impl Rng) -> (Assessment, Query) {
        let known = self.knowledge();
        let world = World::new(self.view, &known);
        let (mut assessment, choices) = self.assess(&world, rng);
        assessment.moves.truncate(policy::SHORTLIST);
        search::survey(&world, &mut assessment.moves, 2);
        (assessment, choices)
    }

    /// The question to the forecast network, and the edge in material after the best move at a glance.
    pub(crate) fn forecast_query(&self, rng: &mut impl Rng) -> (Query, f32) {
        let known = self.knowledge();
        let world = World::new(self.view, &known);
        let (Assessment { moves, standing }, _) = self.assess(&world, rng);
        (forecast::query(self.view, &world), standing.edge(moves[0].tactics))
    }
}
