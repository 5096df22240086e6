//! How a game begins: from two setups, or from a position.

use super::{Bitboard, BySide, Piece, Position, Rules, Setup, Side, Square, Viewer};

/// What a game started from.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    Setups(BySide<Option<Setup>>),
    Position(Position),
}

impl Start {
    /// The same start without the ranks that a viewer cannot see.
    pub(super) fn as_seen_by(&self, rules: &Rules, viewer: Viewer) -> Self {
        let seen = |setup: &Setup| if viewer.owns(setup.side()) { setup.clone() } else { setup.masked() };
        match self {
            Self::Setups(setups) => Self::Setups(BySide::from_fn(|side| setups[side].as_ref().map(seen))),
            Self::Position(position) => Self::Position(position.as_seen_by(rules, viewer)),
        }
    }

    /// The squares on which pieces start without a rank.
    pub(super) fn unknown(&self) -> Bitboard {
        let if_unknown = |(square, piece): (Square, Piece)| piece.rank.is_none().then_some(square);
        match self {
            Self::Setups(setups) => {
                let placed = Side::ALL.iter().flat_map(|&side| &setups[side]);
                placed.flat_map(Setup::pieces).filter_map(if_unknown).collect()
            }
            Self::Position(position) => position.pieces.iter().copied().filter_map(if_unknown).collect(),
        }
    }
}
