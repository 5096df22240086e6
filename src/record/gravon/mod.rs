//! Games from the Gravon server: what its two formats share.
//!
//! The files have quirks. The last column may be `K` or `J`, and the last row `:` or `10`. In a `.gsn` file, `END` and
//! the result's line may be doubled, or stand before the last move.

mod field;
pub(super) mod gsn;
pub(super) mod xml;

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::anychar;

use self::field::GameType;
use super::Record;
use crate::game::{Move, Outcome, Ply, Reason, Side, Square};
use crate::notation::words::Token;
use crate::refusal::Cause;

/// A game whose field has been read.
struct Replay {
    record: Record,
    /// Whether the file has had its one move after the end.
    overran: bool,
}

impl Replay {
    fn new(kind: GameType, field: &str) -> Result<Self, Cause> {
        Ok(Self { record: field::record(kind, field)?, overran: false })
    }

    fn play(&mut self, from: Square, to: Square) -> Result<(), Cause> {
        let (game, played) = (&self.record.game, Move::Piece { from, to });
        let last_mover = game.history().last().map(Ply::side);
        // Our rules end a game as soon as a side throws its last movable piece away. A server that
        // looks only at the side to move lets the winner move once more.
        let has_thrown_away = |side: Side| game.outcome() == Some(&Outcome::win(side.other(), Reason::NO_MOVES));
        if last_mover.is_some_and(has_thrown_away) && !self.overran {
            self.overran = true;
            return Ok(());
        }
        match (self.record.play_imported(played), last_mover) {
            (Ok(_), _) => Ok(()),
            (Err(cause), Some(side)) if cause.is_out_of_turn() => Err(Cause::GravonMovesTwice { side, played }),
            (Err(cause), _) => Err(cause.into()),
        }
    }

    /// Ends the game with the result that the file states, unless the rules have ended it.
    fn finish(mut self, stated: Outcome) -> Record {
        self.record.end_imported(stated);
        self.record
    }
}

/// `A1` to `K:`. The last column is `K` or `J`, and `:` is the character after `9`.
fn square(input: &str) -> Token<'_, Square> {
    const LAST: usize = 9;
    let column = anychar.map_opt(|c| "ABCDEFGHIJK".find(c.to_ascii_uppercase())).map(|column| column.min(LAST));
    let row = tag("10").map(|_| LAST).or(anychar.map_opt(|c| "123456789:".find(c)));
    (column, row).map_opt(|(column, row)| Square::new(column as u8, row as u8)).parse(input)
}

/// The result of a type, with a winner counted from 0: red, blue, nobody.
fn outcome(kind: u64, winner: u64) -> Option<Outcome> {
    let reason = match kind {
        0 | 2 => Reason::NO_MOVES,
        1 => Reason::FLAG_CAPTURED,
        3 => Reason::RESIGNATION,
        4 => Reason::AGREEMENT,
        10 | 14 => Reason::DISCONNECT,
        11..=13 => Reason::TIMEOUT,
        _ => Reason::new(&format!("gravon-{kind}"))?,
    };
    let winner = match winner {
        0 => Some(Side::Red),
        1 => Some(Side::Blue),
        2 => None,
        _ => return None,
    };
    Some(Outcome { winner, reason })
}
