//! Moves, and what both players see when one is played.

use std::convert::Infallible;
use std::fmt;

use arrayvec::ArrayVec;

use super::{Rank, Side, Square};

/// What a side does with its turn. Moves sort by first square, then second, with the pass last.
///
/// ```
/// use stratego::Move;
///
/// let played: Move = "e4-e5".parse()?;
/// assert_eq!(played, Move::Piece { from: "e4".parse()?, to: "e5".parse()? });
/// assert_eq!(played.to_string(), "e4e5");
/// # Ok::<(), stratego::Refusal>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Move {
    /// A piece moves or attacks.
    Piece {
        /// Where it stands.
        from: Square,
        /// Where it goes.
        to: Square,
    },
    /// Nothing moves.
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Piece { from, to } => write!(f, "{from}{to}"),
            Self::Pass => f.write_str("pass"),
        }
    }
}

/// How an attack ends for the attacker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BattleResult {
    /// The defender falls.
    Win,
    /// The attacker falls.
    Loss,
    /// Both fall.
    Tie,
}

impl BattleResult {
    /// `win`, `loss` or `tie`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Tie => "tie",
        }
    }
}

/// Something that both players see. `Reveal`, `Remove` and `Moved`, applied in order, update a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// A piece attacks another.
    #[non_exhaustive]
    Attack {
        /// The attacking side.
        side: Side,
        /// The attacker's square.
        from: Square,
        /// The defender's square.
        to: Square,
        /// The attacker's rank.
        attacker: Rank,
        /// The defender's rank.
        defender: Rank,
        /// How it ends for the attacker.
        result: BattleResult,
    },
    /// A piece turns face up.
    #[non_exhaustive]
    Reveal {
        /// Its owner.
        side: Side,
        /// Its square.
        square: Square,
        /// Its rank.
        rank: Rank,
    },
    /// A piece leaves the board.
    #[non_exhaustive]
    Remove {
        /// Its owner.
        side: Side,
        /// Its square.
        square: Square,
        /// Its rank.
        rank: Rank,
    },
    /// A piece changes square.
    #[non_exhaustive]
    Moved {
        /// Its owner.
        side: Side,
        /// The square it leaves.
        from: Square,
        /// The square it reaches.
        to: Square,
    },
    /// A side passes.
    #[non_exhaustive]
    Passed {
        /// The side.
        side: Side,
    },
}

/// What everyone knew of a piece before a ply, which is all that taking the ply back needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marks {
    /// The square on which the piece started, which tells it from all others.
    pub(crate) origin: Square,
    pub(crate) moved: bool,
    pub(crate) face_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Battle {
    pub(crate) attacker: Rank,
    pub(crate) defender: Rank,
    pub(crate) result: BattleResult,
    pub(crate) defender_marks: Marks,
    pub(crate) defender_advances: bool,
}

/// A ply in which a piece moved or attacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) from: Square,
    pub(crate) to: Square,
    pub(crate) marks: Marks,
    /// Two squares or more, which only a scout can do.
    pub(crate) long: bool,
    pub(crate) battle: Option<Battle>,
}

/// An attack, two reveals, and then two removes, or a remove and a move.
const MOST_EVENTS: usize = 5;

/// One side's turn, as played. It holds public facts only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    pub(crate) side: Side,
    /// `None` for a pass.
    pub(crate) step: Option<Step>,
}

impl Ply {
    /// The side that played it.
    pub const fn side(&self) -> Side {
        self.side
    }

    /// The move that was played.
    pub const fn played(&self) -> Move {
        match self.step {
            Some(Step { from, to, .. }) => Move::Piece { from, to },
            None => Move::Pass,
        }
    }

    /// The attacker's and the defender's ranks, if it was an attack.
    pub fn ranks(&self) -> Option<(Rank, Rank)> {
        self.battle().map(|battle| (battle.attacker, battle.defender))
    }

    pub(crate) fn battle(&self) -> Option<Battle> {
        self.step?.battle
    }

    /// What happened, in order.
    #[inline]
    pub fn events(&self) -> impl Iterator<Item = Event> + Clone + use<> {
        let mut events = ArrayVec::<Event, MOST_EVENTS>::new();
        let Ok(()) = self.try_for_each_event::<Infallible>(|event| {
            events.push(event);
            Ok(())
        });
        events.into_iter()
    }

    /// As [`events`](Self::events), with no list in between.
    #[inline(always)]
    pub(crate) fn try_for_each_event<E>(&self, mut visit: impl FnMut(Event) -> Result<(), E>) -> Result<(), E> {
        let side = self.side;
        match self.step {
            None => visit(Event::Passed { side })?,
            Some(Step { from, to, marks, long, battle: None }) => {
                if long && !marks.face_up {
                    visit(Event::Reveal { side, square: from, rank: Rank::Scout })?;
                }
                visit(Event::Moved { side, from, to })?;
            }
            Some(Step { from, to, marks, battle: Some(battle), .. }) => {
                let Battle { attacker, defender, result, .. } = battle;
                let enemy = side.other();
                visit(Event::Attack { side, from, to, attacker, defender, result })?;
                if !marks.face_up {
                    visit(Event::Reveal { side, square: from, rank: attacker })?;
                }
                if !battle.defender_marks.face_up {
                    visit(Event::Reveal { side: enemy, square: to, rank: defender })?;
                }
                if result != BattleResult::Win {
                    visit(Event::Remove { side, square: from, rank: attacker })?;
                }
                if result != BattleResult::Loss {
                    visit(Event::Remove { side: enemy, square: to, rank: defender })?;
                }
                if result == BattleResult::Win {
                    visit(Event::Moved { side, from, to })?;
                } else if battle.defender_advances {
                    visit(Event::Moved { side: enemy, from: to, to: from })?;
                }
            }
        }
        Ok(())
    }
}
