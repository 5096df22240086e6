//! How the trainer changes the placements.

use super::{Cell, Placements, locate, role};
use crate::game::{Rules, Setup, Side, Square};

impl Placements {
    /// Takes in a setup that a person chose.
    pub(crate) fn observe(&mut self, rules: &Rules, setup: &Setup) {
        for square in rules.home(setup.side()) {
            self.cell_mut(rules, setup.side(), square).squares += 1.0;
        }
        for (square, rank) in setup.pieces().filter_map(|(square, piece)| Some((square, piece.rank?))) {
            self.cell_mut(rules, setup.side(), square).chosen[role(rules, rank)] += 1.0;
        }
    }

    /// Takes in how one of the player's own setups fared, from 0 to 1.
    pub(crate) fn reward(&mut self, rules: &Rules, setup: &Setup, result: f32) {
        for (square, rank) in setup.pieces().filter_map(|(square, piece)| Some((square, piece.rank?))) {
            let cell = self.cell_mut(rules, setup.side(), square);
            cell.tried[role(rules, rank)] += 1.0;
            cell.gained[role(rules, rank)] += result - 0.5;
        }
    }

    /// Makes all that has been seen count for less, as the players that it was seen against are left behind.
    pub(crate) fn fade(&mut self, kept: f32) {
        self.parts_mut().flatten().for_each(|number| *number *= kept);
    }

    fn cell_mut(&mut self, rules: &Rules, side: Side, square: Square) -> &mut Cell {
        let (terrain, row, zone) = locate(rules, side, square);
        &mut self.0[terrain][row][zone]
    }
}
