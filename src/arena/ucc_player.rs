//! Our player as a UCC 2012 bot: the manager's lines become commands to a session that plays blind.

use std::io::{self, BufRead, Read, Write};

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::anychar;
use nom::combinator::{eof, peek};
use nom::multi::many_till;
use nom::sequence::{preceded, terminated};

use super::entrant::check_ucc_can_play;
use super::quoted_line;
use crate::Session;
use crate::game::{Rules, Side};
use crate::notation::setup::SetupText;
use crate::notation::words::{self, Token, keyword};
use crate::record::ucc::wire::{self, Effect, Order, Report, Response};

const BOARD_ROWS: usize = 10;
/// The longest line of the manager's holds a path.
const LONGEST_LINE: u64 = 64 * 1024;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("expected {wanted} from a UCC manager, not {}", quoted_line(line))]
    Unexpected { wanted: &'static str, line: String },
    #[error("cannot follow the game: {command} gets {reply}")]
    Refused { command: String, reply: String },
    #[error("cannot talk to the manager")]
    Io(#[from] io::Error),
}

pub(crate) struct UccPlayer {
    session: Session,
    rules: Rules,
    movetime: u32,
}

impl UccPlayer {
    pub(crate) fn new(mut session: Session, rules: Rules, movetime: u32) -> Result<Self, super::Error> {
        check_ucc_can_play("stratego ucc", &rules)?;
        session.configure("setoption Format text")?;
        session.configure(&format!("newgame {rules}"))?;
        Ok(Self { session, rules, movetime })
    }

    /// Plays one game, until `QUIT` or the end of input.
    pub(crate) fn play(mut self, mut input: impl BufRead, mut output: impl Write) -> Result<(), Error> {
        let mut say = |text: String| output.write_all((text + "\n").as_bytes()).and_then(|()| output.flush());
        let Some(line) = next_line(&mut input)? else { return Ok(()) };
        let side = words::first_word(&line).and_then(|(word, _)| words::whole(words::side, word));
        say(self.set_up(side.ok_or(Error::Unexpected { wanted: "RED or BLUE", line })?)?)?;
        let mut rows = 0;
        while let Some(line) = next_line(&mut input)? {
            // The rows say nothing that the moves have not. The last of them is the call to move.
            if is_board_row(&line) {
                rows += 1;
                if rows % BOARD_ROWS == 0 {
                    say(self.respond().to_string())?;
                }
            } else if keyword("start")(&line).is_err() {
                self.follow(line)?;
            }
        }
        Ok(())
    }

    fn command(&mut self, command: String) -> Result<String, Error> {
        let reply = self.session.reply(&command);
        if reply.starts_with("error") {
            return Err(Error::Refused { command, reply: reply.trim_end().to_owned() });
        }
        Ok(reply)
    }

    /// Our rows, from the top down.
    fn set_up(&mut self, side: Side) -> Result<String, Error> {
        let command = format!("setup {side} auto");
        let reply = self.command(command.clone())?;
        self.command(format!("setup {} hidden", side.other()))?;
        let rows = reply.split_whitespace().nth(2).map(SetupText::Rows);
        let setup =
            rows.and_then(|rows| rows.resolve(&self.rules, side).ok()).ok_or(Error::Refused { command, reply })?;
        Ok(wire::rows(&setup).map(|row| row.to_string()).join("\n"))
    }

    /// The manager asks even a side that is blocked for a move, and takes only a surrender for an answer.
    fn respond(&mut self) -> Response {
        let reply = self.session.reply(format!("go movetime {}", self.movetime));
        let best = reply.lines().find_map(|line| words::whole(preceded(tag("bestmove "), words::a_move), line));
        best.and_then(Order::of).map_or(Response::Surrender, Response::Order)
    }

    /// Plays the move that a line reports, whichever side made it.
    fn follow(&mut self, line: String) -> Result<(), Error> {
        let unexpected = |wanted| Error::Unexpected { wanted, line: line.clone() };
        let Report { order, effect } = match wire::line(echoed_report, &line) {
            Some(Report { effect: Effect::FlagCaptured, .. }) => return Ok(()),
            None if wire::response(&line).is_ok_and(|(_, it)| it == Response::Surrender) => return Ok(()),
            report => report.ok_or_else(|| unexpected("a move with its outcome"))?,
        };
        let played = order.to_move().filter(|_| effect != Effect::Illegal).ok_or_else(|| unexpected("a legal move"))?;
        let command = match effect {
            Effect::Battle { attacker, defender, .. } => {
                format!("move {played} {} {}", attacker.glyph(), defender.glyph())
            }
            _ => format!("move {played}"),
        };
        self.command(command).map(drop)
    }
}

/// The manager passes on the enemy's line as it was written, with whatever it did not read of it.
fn echoed_report(input: &str) -> Token<'_, Report> {
    let effect = || preceded(tag(" "), terminated(wire::effect, eof));
    let report = (wire::order, many_till(anychar, peek(effect())), effect());
    report.map(|(order, _, effect)| Report { order, effect }).parse(input)
}

fn is_board_row(line: &str) -> bool {
    line.len() == 10 && line.chars().all(|cell| "#+.".contains(cell) || words::rank_of_glyph(cell).is_some())
}

/// The next line that is not blank, unless the game is over.
fn next_line(input: &mut impl BufRead) -> Result<Option<String>, Error> {
    loop {
        let mut bytes = Vec::new();
        let length = input.take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        if length == 0 || keyword("quit")(&line).is_ok() {
            return Ok(None);
        } else if length as u64 == LONGEST_LINE {
            return Err(Error::Unexpected { wanted: "a line shorter than 64 KiB", line });
        } else if !line.is_empty() {
            return Ok(Some(line));
        }
    }
}
