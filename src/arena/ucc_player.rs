//! An agent as a UCC 2012 bot, which follows the manager's game blind.

use std::io::{self, BufRead, Read, Write};

use crate::client::bot::ucc;
use crate::client::quoting::quoted_line;
use crate::game::{Game, Move, Rules, Setup, SetupError, Side, Viewer};
use crate::notation::words::{self, keyword};
use crate::player::{Agent, Limits};
use crate::record::ucc::wire::{self, Effect, Order, PlayedOrder, Response};
use crate::refusal::Refusal;

const BOARD_SIZE: usize = ucc::BOARD_SIZE as usize;
/// The longest line of the manager's holds a path.
const LONGEST_LINE: u64 = 64 * 1024;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("expected {wanted} from a UCC manager, not {}", quoted_line(line))]
    Unexpected { wanted: &'static str, line: String },
    #[error("cannot set up: {0}")]
    Setup(#[from] SetupError),
    #[error("cannot follow the game: move {played} gets error {refusal}")]
    Refused { played: Move, refusal: Refusal },
    #[error("cannot talk to the manager")]
    Io(#[from] io::Error),
}

pub(crate) struct UccPlayer<A> {
    agent: A,
    game: Game,
    limits: Limits,
}

impl<A: Agent> UccPlayer<A> {
    pub(crate) fn new(agent: A, rules: Rules, limits: Limits) -> Result<Self, super::Error> {
        ucc::check_rules("stratego ucc", &rules)?;
        Ok(Self { agent, game: Game::new(rules), limits })
    }

    /// Plays one game, until `QUIT` or the end of input.
    pub(crate) fn play(mut self, mut input: impl BufRead, mut output: impl Write) -> Result<(), Error> {
        let Some(line) = next_line(&mut input)? else { return Ok(()) };
        let side = words::first_word(&line).and_then(|(word, _)| words::whole(words::side, word));
        let side = side.ok_or(Error::Unexpected { wanted: "RED or BLUE", line })?;
        let setup = self.set_up(side)?;
        for row in wire::rows(&setup) {
            writeln!(output, "{row}")?;
        }
        output.flush()?;

        let mut rows_seen = 0;
        while let Some(line) = next_line(&mut input)? {
            // The rows say nothing that the moves have not. The last of them is the call to move.
            if is_board_row(&line) {
                rows_seen += 1;
                if rows_seen % BOARD_SIZE == 0 {
                    writeln!(output, "{}", self.respond(side))?;
                    output.flush()?;
                }
            } else if keyword("start")(&line).is_err() {
                self.follow(&line)?;
            }
        }
        Ok(())
    }

    fn set_up(&mut self, side: Side) -> Result<Setup, SetupError> {
        let rules = *self.game.rules();
        let setup = self.agent.choose_setup(&rules, side);
        self.game.set_up(setup.clone())?;
        self.game.set_up(Setup::hidden(side.other(), rules.home_squares(side.other())))?;
        Ok(setup)
    }

    /// The manager asks even a side that is blocked for a move, and takes only a surrender for an answer.
    fn respond(&mut self, side: Side) -> Response {
        let view = self.game.view(Viewer::Player(side));
        let chosen = self.agent.choose_move(&view, self.limits);
        chosen.and_then(Order::of).map_or(Response::Surrender, Response::Order)
    }

    /// Plays the move that a line reports, whichever side made it.
    fn follow(&mut self, line: &str) -> Result<(), Error> {
        let unexpected = |wanted| Error::Unexpected { wanted, line: line.to_owned() };
        let Some(PlayedOrder { order, effect }) = wire::line(wire::report, line) else {
            let is_surrender = matches!(wire::response(line), Ok((_, Response::Surrender)));
            return if is_surrender { Ok(()) } else { Err(unexpected("a move with its outcome")) };
        };
        let played = order.to_move().ok_or_else(|| unexpected("a legal move"))?;
        let result = match effect {
            Effect::Ok => self.game.play(played),
            Effect::Battle { attacker, defender, .. } => self.game.play_attack(played, attacker, defender),
            Effect::FlagCaptured => return Ok(()),
            Effect::Illegal => return Err(unexpected("a legal move")),
        };
        result.map(drop).map_err(|error| Error::Refused { played, refusal: error.into() })
    }
}

fn is_board_row(line: &str) -> bool {
    let is_cell = |cell| "#+.".contains(cell) || words::rank_of_glyph(cell).is_some();
    line.len() == BOARD_SIZE && line.chars().all(is_cell)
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
