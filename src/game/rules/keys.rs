//! The rule keys. One table gives each its name, its type, its range and its value in the classic game.

use crate::game::{Army, Bitboard, RulesError, Side};

/// The width and height of a board, whose first square is a1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// How many columns there are, from `a` on.
    pub columns: u8,
    /// How many rows there are, from 1 on.
    pub rows: u8,
}

impl Size {
    /// The usual board of 10 by 10 squares, which is also the largest.
    pub const FULL: Self = Self { columns: 10, rows: 10 };
}

/// The rank that captures bombs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Defuser {
    /// Rank 8, as in the classic game.
    Miner,
    /// The spy. Rank 8 is then a plain soldier.
    Spy,
}

/// What happens when equal ranks meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tie {
    /// Both fall.
    Both,
    /// The attacker wins.
    Attacker,
}

/// What happens to a bomb that destroys its attacker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bombs {
    /// It stays on its square.
    Stay,
    /// It falls together with the attacker.
    Once,
}

/// Makes [`Rule`] and [`Keys`] from the table below, so that no key can be left out of either.
///
/// `lakes` has a second form, a list of squares, which is the one thing here that the table does not give.
macro_rules! keys {
    ($(
        $(#[$doc:meta])*
        $name:literal: $variant:ident($type:ty), $field:ident = $classic:expr $(, only ($range:pat))?;
    )*) => {
        /// A rule key with a value. It parses from and displays as `key=value`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$doc])* $variant($type),)*
            /// The lakes are on these squares. This is the other form of the key of [`Lakes`](Self::Lakes).
            LakesAt(Bitboard),
        }

        impl Rule {
            /// The key's name in the protocol, such as `twosquare`.
            pub const fn key(self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)*
                    Self::LakesAt(_) => "lakes",
                }
            }
        }

        /// A value for each key. Each is in its range, but they may not suit one another.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) struct Keys {
            $(pub(super) $field: $type,)*
            /// The lakes that were given by their squares. Where there are any, `lakes` is false.
            pub(super) lakes_at: Bitboard,
        }

        impl Keys {
            pub(super) const CLASSIC: Self = Self { $($field: $classic,)* lakes_at: Bitboard::EMPTY };

            pub(super) fn set(&mut self, rule: Rule) -> Result<(), RulesError> {
                if let Rule::Lakes(_) | Rule::LakesAt(_) = rule {
                    self.lakes = false;
                    self.lakes_at = Bitboard::EMPTY;
                }
                match rule {
                    $(Rule::$variant(value) => {
                        $(if !matches!(value, $range) {
                            return Err(RulesError::$variant);
                        })?
                        self.$field = value;
                    })*
                    Rule::LakesAt(squares) => self.lakes_at = squares,
                }
                Ok(())
            }

            pub(super) fn list(&self) -> impl Iterator<Item = Rule> + Clone + use<> {
                let mut rules = [$(Rule::$variant(self.$field)),*];
                for rule in &mut rules {
                    if matches!(rule, Rule::Lakes(_)) && !self.lakes_at.is_empty() {
                        *rule = Rule::LakesAt(self.lakes_at);
                    }
                }
                rules.into_iter()
            }
        }
    };
}

const MOST_PLIES: u32 = 100_000;
const CLASSIC_ARMY: Army = Army::from_glyphs("12334445555666677778888899999999SBBBBBBF");

// The protocol lists the keys in this order, so a new one goes last. A value outside `only` gets the
// `RulesError` that has the key's name.
keys! {
    /// Red's pieces, and blue's too unless [`BlueArmy`](Self::BlueArmy) gives those: one flag,
    /// something that moves, and no more than the home rows hold.
    "army": Army(Army), army = CLASSIC_ARMY;
    /// The rows on which a side sets up, 1 to 4.
    "homerows": HomeRows(u32), home_rows = 4, only (1..=4);
    /// Whether the two usual lakes are there, which need the full board.
    "lakes": Lakes(bool), lakes = true;
    /// Whether a side may pass.
    "passing": Passing(bool), passing = false;
    /// Who captures bombs.
    "defuser": Defuser(Defuser), defuser = Defuser::Miner;
    /// Whether a scout may attack from afar.
    "scoutstrike": ScoutStrike(bool), scout_strike = true;
    /// Who wins between equal ranks.
    "tie": Tie(Tie), tie = Tie::Both;
    /// Whether a winning defender, unless a bomb, moves to its attacker's square.
    "defenderadvances": DefenderAdvances(bool), defender_advances = false;
    /// How many turns in a row a piece may cross one border: 2 to 9, or 0 for any number.
    "twosquare": TwoSquare(u32), two_square = 3, only (0 | 2..=9);
    /// Whether a chase may not repeat a position.
    "chase": Chase(bool), chase = true;
    /// Whether a side loses once its flag cannot be saved.
    "flagmate": FlagMate(bool), flag_mate = false;
    /// The plies in a row without an attack that draw the game, or 0 for no limit.
    "maxquiet": MaxQuiet(u32), max_quiet = 0;
    /// The plies that draw the game, 1 to 100,000.
    "maxplies": MaxPlies(u32), max_plies = MOST_PLIES, only (1..=MOST_PLIES);
    /// Who moves first.
    "first": First(Side), first = Side::Red;
    /// The board, with 3 to 10 columns and 3 to 10 rows.
    "size": Size(Size), size = Size::FULL, only (Size { columns: 3..=10, rows: 3..=10 });
    /// Blue's pieces, or `None` where they are the same as red's.
    "bluearmy": BlueArmy(Option<Army>), blue_army = None;
    /// Whether a bomb outlasts its attacker.
    "bombs": Bombs(Bombs), bombs = Bombs::Stay;
}
