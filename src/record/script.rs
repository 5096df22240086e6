//! Our own format: the protocol script that replays a game.

use std::fmt;
use std::time::Duration;

use super::Record;
use super::text::{self, Line, bad_line};
use crate::game::{Game, Move, Outcome, Ply, Reason, Side, Start};
use crate::notation::words;
use crate::notation::{Action, Quoted, action, setup};
use crate::refusal::{Cause, Refusal};

/// As in the protocol, which could not replay a longer one.
const LONGEST_LINE: usize = 1 << 20;

pub(super) fn read(text: &str) -> Result<Record, Refusal> {
    let mut record: Option<Record> = None;
    for Line { number, text: line } in text::lines(text) {
        if line.len() > LONGEST_LINE {
            return Err(bad_line(number, Cause::RecordLineTooLong { mebibytes: LONGEST_LINE >> 20 }));
        }
        if let Some((record, played)) = record.as_mut().zip(action::bare_move(line.as_bytes())) {
            record.play(played).map_err(|refusal| bad_line(number, refusal))?;
            continue;
        }
        let Some((name, rest)) = words::first_word(line) else { continue };
        let Some(parser) = action::parser_of(name) else {
            let cause = match record {
                Some(_) => Cause::ForeignLine { found: name.into() },
                None => Cause::UnknownFormat { found: name.into() },
            };
            return Err(bad_line(number, cause));
        };
        let action = words::to_end(parser, rest).map_err(|refusal| bad_line(number, refusal))?;
        match (&action, &record) {
            (Action::NewGame(_), Some(_)) => return Err(bad_line(number, Cause::NewgameTwice)),
            (Action::Setup(_, setup::SetupText::Rows(rows)), _) if rows.eq_ignore_ascii_case("auto") => {
                return Err(bad_line(number, Cause::AutoInRecord));
            }
            (Action::NewGame(_), None) | (_, Some(_)) => {}
            (_, None) => return Err(bad_line(number, Cause::NewgameLate)),
        }
        record.get_or_insert_default().apply(action).map_err(|refusal| bad_line(number, refusal))?;
    }
    record.ok_or_else(|| bad_line(1, Cause::NoGame))
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Script { game: &self.game, notes: self }.fmt(f)
    }
}

/// The script of a game with the tags, comments and times of a record.
///
/// The game may be the record's own as it stood earlier, or as one viewer saw it.
pub(crate) struct Script<'a> {
    pub(crate) game: &'a Game,
    pub(crate) notes: &'a Record,
}

impl fmt::Display for Script<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_start(f)?;
        self.write_comment(f, 0)?;
        let mut times = self.notes.times();
        for (number, ply) in (1..).zip(self.game.history()) {
            self.write_ply(f, ply, times.next())?;
            self.write_comment(f, number)?;
        }
        self.write_result(f)
    }
}

impl Script<'_> {
    fn write_start(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = self.game.rules();
        writeln!(f, "newgame {rules}")?;
        for (name, text) in self.notes.tags.iter() {
            writeln!(f, "tag {name} {}", Quoted(text))?;
        }
        if let Some(control) = self.notes.time_control() {
            writeln!(f, "clock {control}")?;
        }
        match self.game.start() {
            Start::Position(position) => writeln!(f, "setposition {position}"),
            Start::Setups(setups) => {
                let mut placed = Side::ALL.iter().flat_map(|&side| &setups[side]);
                placed.try_for_each(|placed| writeln!(f, "{}", setup::line(rules, placed)))
            }
        }
    }

    fn write_ply(&self, f: &mut fmt::Formatter<'_>, ply: &Ply, spent: Option<Duration>) -> fmt::Result {
        match ply.played() {
            Move::Pass => f.write_str("pass")?,
            played => write!(f, "move {played}")?,
        }
        if let Some((attacker, defender)) = ply.ranks().filter(|_| self.game.is_blind()) {
            let rules = self.game.rules();
            write!(f, " {} {}", rules.rank_name(attacker), rules.rank_name(defender))?;
        }
        if let Some(spent) = spent {
            write!(f, " time {}", spent.as_millis())?;
        }
        f.write_str("\n")
    }

    fn write_comment(&self, f: &mut fmt::Formatter<'_>, ply: usize) -> fmt::Result {
        match self.notes.comments.get(ply) {
            Some(text) => writeln!(f, "comment {ply} {}", Quoted(text)),
            None => Ok(()),
        }
    }

    fn write_result(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.game.declared() {
            None => Ok(()),
            Some(Outcome { winner: None, reason }) if *reason == Reason::AGREEMENT => writeln!(f, "draw"),
            Some(Outcome { winner: Some(winner), reason }) if *reason == Reason::RESIGNATION => {
                writeln!(f, "resign {}", winner.other())
            }
            Some(outcome) => writeln!(f, "adjudicate {outcome}"),
        }
    }
}
