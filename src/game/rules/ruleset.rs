//! The named games.

use super::keys::{Defuser, Keys, Size};
use crate::game::{Army, Bitboard};

/// A named set of values for the rule keys. A ruleset never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ruleset {
    /// 34 pieces, no lakes or scouts, passing, and a spy that defuses bombs.
    #[default]
    Basic,
    /// [`Basic`](Self::Basic) with 11 soldiers.
    Basic40,
    /// The usual game, with the two-square and chase rules.
    Classic,
    /// [`Classic`](Self::Classic) with 8 pieces.
    Barrage,
    /// [`Classic`](Self::Classic) with 10 pieces.
    Duel,
    /// The game of the UCC 2012 contest: classic with no repetition rules.
    Ucc2012,
    /// [`Duel`](Self::Duel) on a board of 8 by 8 squares.
    Quick,
}

impl Ruleset {
    /// Every ruleset.
    pub const ALL: &[Self] =
        &[Self::Basic, Self::Basic40, Self::Classic, Self::Barrage, Self::Duel, Self::Ucc2012, Self::Quick];

    /// Its name in the protocol.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Basic => "basic",
            Self::Basic40 => "basic40",
            Self::Classic => "classic",
            Self::Barrage => "barrage",
            Self::Duel => "duel",
            Self::Ucc2012 => "ucc2012",
            Self::Quick => "quick",
        }
    }

    pub(super) const fn keys(self) -> Keys {
        match self {
            Self::Basic => BASIC,
            Self::Basic40 => BASIC_40,
            Self::Classic => Keys::CLASSIC,
            Self::Barrage => BARRAGE,
            Self::Duel => DUEL,
            Self::Ucc2012 => UCC_2012,
            Self::Quick => QUICK,
        }
    }
}

const BASIC: Keys = Keys {
    army: Army::from_glyphs("123344455556666777788888SBBBBBBBBF"),
    lakes: false,
    passing: true,
    defuser: Defuser::Spy,
    two_square: 0,
    chase: false,
    ..Keys::CLASSIC
};

const BASIC_40: Keys = Keys { army: Army::from_glyphs("123344455556666777788888888888SBBBBBBBBF"), ..BASIC };

const BARRAGE: Keys = Keys { army: Army::from_glyphs("12899SBF"), ..Keys::CLASSIC };

const DUEL: Keys = Keys { army: Army::from_glyphs("128899SBBF"), ..Keys::CLASSIC };

const UCC_2012: Keys = Keys { two_square: 0, chase: false, max_plies: 9998, ..Keys::CLASSIC };

const QUICK: Keys = Keys {
    size: Size { columns: 8, rows: 8 },
    home_rows: 3,
    lakes: false,
    // c4, c5, f4 and f5.
    lakes_at: Bitboard::block(2..3, 3..5).union(Bitboard::block(5..6, 3..5)),
    ..DUEL
};
