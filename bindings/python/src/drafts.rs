//! Two setups while they are placed by actions: all of red's pieces, and then all of blue's.

use serde::{Deserialize, Serialize};
use stratego::{Rank, Rules, Setup, Side, Square};

#[derive(Clone, Serialize, Deserialize)]
pub struct Drafts([Vec<(Square, Rank)>; 2]);

impl Drafts {
    pub fn new(setups: &[Setup; 2]) -> Self {
        let pieces = |setup: &Setup| setup.pieces().filter_map(|(square, piece)| Some((square, piece.rank?))).collect();
        Self(setups.each_ref().map(pieces))
    }

    pub fn pieces(&self, side: Side) -> &[(Square, Rank)] {
        &self.0[side as usize]
    }

    /// The side that is to place a piece, unless both are done.
    pub fn placer(&self, rules: &Rules) -> Option<Side> {
        Side::ALL.into_iter().find(|&side| self.pieces(side).len() < rules.army_of(side).size())
    }

    /// Each free home square, with each rank that is still to be placed.
    pub fn placements(&self, rules: &Rules, side: Side) -> impl Iterator<Item = (Square, Rank)> {
        let placed = self.pieces(side);
        let is_free = |square: &Square| placed.iter().all(|(taken, _)| taken != square);
        let free: Vec<_> = rules.home_squares(side).filter(is_free).collect();
        let is_left = move |&(rank, count): &(Rank, usize)| placed.iter().filter(|it| it.1 == rank).count() < count;
        let ranks = rules.army_of(side).counts().filter(is_left);
        ranks.flat_map(move |(rank, _)| free.clone().into_iter().map(move |square| (square, rank)))
    }

    pub fn place(&mut self, side: Side, square: Square, rank: Rank) {
        self.0[side as usize].push((square, rank));
    }

    pub fn setups(&self) -> [Setup; 2] {
        Side::ALL.map(|side| Setup::new(side, self.pieces(side).iter().copied()))
    }
}
