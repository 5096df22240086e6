//! Our own format: the protocol script that replays a game.

use std::fmt;

use super::Record;
use super::text::{self, Line, bad_line};
use crate::game::{Move, Outcome, Reason, Side, Start};
use crate::notation::words::{self, Parsed};
use crate::notation::{Action, Quoted, action, excerpt, setup};
use crate::refusal::Refusal;

/// As in the protocol, which could not replay a longer one.
const LONGEST_LINE: usize = 1 << 20;

type ActionParser = fn(&str) -> Parsed<'_, Action<'_>>;

/// All that a record may hold. An [`Action`] cannot touch a file or start a search, whatever the text says.
const LINES: [(&str, ActionParser); 9] = [
    ("move", action::a_move),
    ("pass", action::pass),
    ("newgame", action::newgame),
    ("tag", action::tag),
    ("setup", action::setup),
    ("setposition", action::setposition),
    ("resign", action::resign),
    ("draw", action::draw),
    ("adjudicate", action::adjudicate),
];

pub(super) fn read(text: &str) -> Result<Record, Refusal> {
    let mut record: Option<Record> = None;
    for Line { number, text: line } in text::lines(text) {
        if line.len() > LONGEST_LINE {
            return Err(bad_line(number, "the line is longer than 1 MiB"));
        }
        let Some((name, rest)) = words::first_word(line) else { continue };
        let Some(&(_, parser)) = LINES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
            let cause = match record {
                Some(_) => "a record cannot hold",
                None => "this is no record, UCC log or Gravon file; a record begins with newgame, not",
            };
            return Err(bad_line(number, format_args!("{cause} {}", excerpt(name))));
        };
        let action = words::to_end(parser, rest).map_err(|refusal| bad_line(number, refusal))?;
        match (&action, &record) {
            (Action::NewGame(_), Some(_)) => return Err(bad_line(number, "a record holds only one game")),
            (Action::Setup(_, setup::SetupText::Rows(rows)), _) if rows.eq_ignore_ascii_case("auto") => {
                return Err(bad_line(number, "a record gives each setup in full, never as auto"));
            }
            (Action::NewGame(_), None) | (_, Some(_)) => {}
            (_, None) => return Err(bad_line(number, "a record begins with newgame")),
        }
        record.get_or_insert_default().apply(action).map_err(|refusal| bad_line(number, refusal))?;
    }
    record.ok_or_else(|| bad_line(1, "the file holds no game"))
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (game, rules) = (&self.game, self.game.rules());
        writeln!(f, "newgame {rules}")?;
        for (name, text) in self.tags.iter() {
            writeln!(f, "tag {name} {}", Quoted(text))?;
        }
        match game.start() {
            Start::Position(position) => writeln!(f, "setposition {position}")?,
            Start::Setups(setups) => {
                for placed in Side::ALL.iter().flat_map(|&side| &setups[side]) {
                    writeln!(f, "{}", setup::line(rules, placed))?;
                }
            }
        }
        for ply in game.history() {
            match (ply.played(), ply.ranks().filter(|_| game.is_blind())) {
                (Move::Pass, _) => writeln!(f, "pass")?,
                (played, None) => writeln!(f, "move {played}")?,
                (played, Some((attacker, defender))) => {
                    writeln!(f, "move {played} {} {}", rules.rank_name(attacker), rules.rank_name(defender))?;
                }
            }
        }
        match game.declared() {
            None => Ok(()),
            Some(Outcome { winner: None, reason }) if *reason == Reason::AGREEMENT => writeln!(f, "draw"),
            Some(Outcome { winner: Some(winner), reason }) if *reason == Reason::RESIGNATION => {
                writeln!(f, "resign {}", winner.other())
            }
            Some(outcome) => writeln!(f, "adjudicate {outcome}"),
        }
    }
}
