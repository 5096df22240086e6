//! Games from the Gravon server: what its two formats share.

pub(super) mod gsn;
pub(super) mod xml;

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::anychar;
use thiserror::Error;

use super::Record;
use super::import::Unplayable;
use crate::game::{
    BySide, Game, Move, Outcome, Rank, Reason, Rule, Rules, RulesError, Ruleset, Setup, SetupError, Side, Square,
};
use crate::notation::excerpt;
use crate::notation::words::Token;

/// Why a game cannot be replayed. Each format adds the line.
#[derive(Debug, Error)]
enum Fault {
    #[error("Ultimate games cannot be replayed: their rules are not ours")]
    Ultimate,
    #[error("a rescue cannot be replayed: our rules have none")]
    Rescue,
    #[error("the file has no field, so the setups are unknown")]
    NoField,
    #[error("a file holds only one game")]
    SecondGame,
    #[error("expected {what}, found {found}")]
    Expected { what: &'static str, found: String },
    #[error("a field has 100 letters, not {0}")]
    FieldLength(usize),
    #[error("the field has {} on {square}, which cannot stand there", excerpt(&letter.to_string()))]
    FieldLetter { square: Square, letter: char },
    #[error("bad setup for {0}: {1}")]
    Setup(Side, SetupError),
    #[error("{0} moves twice in a row, with {1}, which our rules do not allow even after a clock ran out")]
    MovesTwice(Side, Move),
    #[error(transparent)]
    Unplayable(#[from] Unplayable),
    #[error(transparent)]
    Rules(#[from] RulesError),
}

fn expected(what: &'static str, found: &str) -> Fault {
    Fault::Expected { what, found: excerpt(found) }
}

/// The ranks of red's letters `B` to `M`, and of blue's `N` to `Y`.
const RANKS: [Rank; Rank::COUNT] = {
    use Rank::*;
    [Bomb, Spy, Scout, Miner, Sergeant, Lieutenant, Captain, Major, Colonel, General, Marshal, Flag]
};

/// A game whose field has been read.
struct Replay {
    record: Record,
    /// Whether the file has had its one move after the end.
    overran: bool,
}

impl Replay {
    fn new(ruleset: Ruleset, field: &str) -> Result<Self, Fault> {
        let rules = Rules::custom(ruleset, [Rule::TwoSquare(5), Rule::Chase(false)])?;
        let (pieces, mut game) = (pieces(&rules, field)?, Game::new(rules));
        for side in Side::ALL {
            game.set_up(Setup::new(side, pieces[side].iter().copied())).map_err(|error| Fault::Setup(side, error))?;
        }
        Ok(Self { record: Record { game, ..Record::default() }, overran: false })
    }

    fn play(&mut self, from: Square, to: Square) -> Result<(), Fault> {
        let (game, played) = (&self.record.game, Move::Piece { from, to });
        let last_mover = game.history().last().map(|ply| ply.side());
        // Our rules end a game as soon as a side throws its last movable piece away. A server that
        // looks only at the side to move lets the winner move once more.
        let thrown_away = |side: Side| game.outcome() == Some(&Outcome::win(side.other(), Reason::NO_MOVES));
        if last_mover.is_some_and(thrown_away) && !std::mem::replace(&mut self.overran, true) {
            return Ok(());
        }
        self.record.play_imported(played).map(drop).map_err(|cause| match last_mover {
            Some(side) if cause.is_out_of_turn() => Fault::MovesTwice(side, played),
            _ => cause.into(),
        })
    }

    /// Ends the game with the result that the file states, unless the rules have ended it.
    fn finish(mut self, stated: Outcome) -> Record {
        self.record.end_imported(stated);
        self.record
    }
}

fn pieces(rules: &Rules, field: &str) -> Result<BySide<Vec<(Square, Rank)>>, Fault> {
    match field.chars().count() {
        0 => return Err(Fault::NoField),
        Square::COUNT => {}
        length => return Err(Fault::FieldLength(length)),
    }
    let mut pieces = BySide::<Vec<_>>::default();
    for (square, letter) in Square::all().zip(field.chars()) {
        match letter.to_ascii_uppercase() {
            'A' => {}
            '_' if rules.is_lake(square) => {}
            red @ 'B'..='M' => pieces[Side::Red].push((square, RANKS[red as usize - 'B' as usize])),
            blue @ 'N'..='Y' => pieces[Side::Blue].push((square, RANKS[blue as usize - 'N' as usize])),
            _ => return Err(Fault::FieldLetter { square, letter }),
        }
    }
    Ok(pieces)
}

/// `A1` to `K:`. The last column is `K` or `J`, and `:` is the character after `9`.
fn square(input: &str) -> Token<'_, Square> {
    let column = anychar.map_opt(|c| "ABCDEFGHIJK".find(c.to_ascii_uppercase())).map(|column| column.min(9));
    let row = tag("10").map(|_| 9).or(anychar.map_opt(|c| "123456789:".find(c)));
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
    let winner = *[Some(Side::Red), Some(Side::Blue), None].get(usize::try_from(winner).ok()?)?;
    Some(Outcome { winner, reason })
}
