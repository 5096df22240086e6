//! The formation network, which guesses the rest of a full setup from the part that has been seen.
//!
//! People set up in patterns, such as a flag behind three bombs or a spy beside the general. The belief
//! network looks at one piece at a time, whereas this one has an input and an output for each rank on each square.

use aligned_vec::{AVec, avec};
use multiversion::multiversion;

use super::LogOdds;
use crate::game::{Rank, Rules, Side, Square};
use crate::player::layout::{Place, Terrain};
use crate::player::memory::Memory;
use crate::player::network::{add_scaled, dot, rectify};

/// The squares of a full setup.
pub(crate) const SQUARES: usize = Place::HOME_ROWS * Place::LINES;
/// The hidden layer comes in blocks, each of which fits the registers.
pub(crate) const BLOCKS: usize = 4;
pub(crate) const BLOCK: usize = 64;
/// For each square, an input for each rank and one for a piece that has moved. The last input is constant.
pub(crate) const INPUTS: usize = SQUARES * (Rank::COUNT + 1) + 1;
const OUTPUTS: usize = SQUARES * Rank::COUNT;

/// A number for each hidden unit.
pub(crate) type Layer = [[f32; BLOCK]; BLOCKS];

/// What has been seen of the piece that started on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seen {
    Nothing,
    Moved,
    Proved(Rank),
}

/// What has been seen of a full setup, in the order of [`slot`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SeenSetup(pub(crate) [Seen; SQUARES]);

impl SeenSetup {
    /// There is none unless the memory goes back to a setup that the network [knows the shape of](is_full).
    pub(super) fn recall(rules: &Rules, memory: &Memory, side: Side) -> Option<Self> {
        let is_remembered = rules.home_squares(side).all(|origin| memory.conduct[origin].side == Some(side));
        if !is_full(rules, side) || !is_remembered {
            return None;
        }
        let mut seen = Self([Seen::Nothing; SQUARES]);
        for origin in rules.home_squares(side) {
            let conduct = &memory.conduct[origin];
            seen.0[slot(rules, side, origin)] = match conduct.proved {
                Some(rank) => Seen::Proved(rank),
                None if conduct.steps > 0 => Seen::Moved,
                None => Seen::Nothing,
            };
        }
        Some(seen)
    }

    /// The inputs that are on.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = usize> {
        let input = |(slot, seen): (usize, &Seen)| match *seen {
            Seen::Nothing => None,
            Seen::Moved => Some(slot * (Rank::COUNT + 1) + Rank::COUNT),
            Seen::Proved(rank) => Some(slot * (Rank::COUNT + 1) + rank as usize),
        };
        self.0.iter().enumerate().filter_map(input).chain([INPUTS - 1])
    }
}

/// Whether a side fills four rows of ten behind lakes, as in `classic`. People's patterns hold nowhere else.
pub(crate) fn is_full(rules: &Rules, side: Side) -> bool {
    let has_shape = usize::from(rules.columns()) == Place::LINES && rules.home_rows() == Place::HOME_ROWS;
    has_shape && rules.army_of(side).size() == SQUARES && Terrain::of(rules, side) == Terrain::Lanes
}

/// The number of a home square in a full setup, row by row from its owner's back left.
pub(crate) fn slot(rules: &Rules, side: Side, square: Square) -> usize {
    let place = Place::of(rules, side, square);
    place.home_row.unwrap_or_default() * Place::LINES + place.column
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Formation {
    /// The weights of each input, and then of each output.
    pub(crate) layers: AVec<Layer>,
}

impl Default for Formation {
    fn default() -> Self {
        Self { layers: avec![[[0.0; BLOCK]; BLOCKS]; INPUTS + OUTPUTS] }
    }
}

impl AsMut<[f32]> for Formation {
    fn as_mut(&mut self) -> &mut [f32] {
        self.layers.as_flattened_mut().as_flattened_mut()
    }
}

impl Formation {
    /// Where the weights of an output are.
    pub(crate) fn output(slot: usize, rank: Rank) -> usize {
        INPUTS + slot * Rank::COUNT + rank as usize
    }

    pub(crate) fn hidden(&self, seen: &SeenSetup) -> Layer {
        hidden(self, seen)
    }

    /// The log-odds for or against each rank on a square.
    pub(crate) fn evidence(&self, hidden: &Layer, slot: usize) -> LogOdds {
        evidence(self, hidden, slot)
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn hidden(formation: &Formation, seen: &SeenSetup) -> Layer {
    let mut hidden = [[0.0; BLOCK]; BLOCKS];
    for input in seen.inputs() {
        add_layer(&mut hidden, &formation.layers[input], 1.0);
    }
    for block in &mut hidden {
        rectify(block);
    }
    hidden
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn evidence(formation: &Formation, hidden: &Layer, slot: usize) -> LogOdds {
    let mut evidence = [0.0; Rank::COUNT];
    for rank in Rank::ALL {
        for (units, weights) in hidden.iter().zip(&formation.layers[Formation::output(slot, rank)]) {
            evidence[rank as usize] += dot(units, weights);
        }
    }
    evidence
}

#[inline(always)]
pub(crate) fn add_layer(sum: &mut Layer, layer: &Layer, factor: f32) {
    for (sum, block) in sum.iter_mut().zip(layer) {
        add_scaled(sum, block, factor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Viewer;
    use crate::record::Record;

    fn seen(script: &str, side: Side) -> Option<SeenSetup> {
        let game = Record::read(script.as_bytes()).unwrap().game;
        let view = game.view(Viewer::All);
        SeenSetup::recall(view.rules(), &Memory::recall(&view), side)
    }

    #[test]
    fn both_sides_are_glimpsed_from_their_own_back_left_and_only_in_what_they_have_shown() {
        let rows = "551444332S/7777666655/9999988888/FBBBBBB999";
        let script = format!(
            "newgame classic\nsetup red {rows}\nsetup blue {rows}\n\
            move b4b5\nmove i7i6\nmove j4j5\nmove a7a6\nmove j5j6\nmove a6a5\nmove j6i6\nmove a5b5\n"
        );
        let mut expected = SeenSetup([Seen::Nothing; SQUARES]);
        expected.0[31] = Seen::Proved(Rank::Captain);
        expected.0[39] = Seen::Proved(Rank::Spy);
        for side in Side::ALL {
            assert_eq!(seen(&script, side).as_ref(), Some(&expected));
        }
    }

    #[test]
    fn there_is_no_glimpse_of_a_setup_of_another_shape() {
        assert_eq!(seen("newgame classic\nsetposition red a1=rF e4=r1 e9=b7 j10=bF", Side::Red), None);
        assert_eq!(seen("newgame barrage\nsetup red F9B8S129../........../........../..........", Side::Red), None);
    }
}
