//! Telling a file's format, and what the readers of other people's formats share.

use super::{Record, encoding, gravon, json_lines, script, text, ucc};
use crate::game::{IllegalMove, Move, MoveError, Outcome, Ply, Setup};
use crate::refusal::{Cause, Refusal};

/// Reads a file's content, in any format that we know.
pub(super) fn read(content: &[u8]) -> Result<Record, Refusal> {
    let decoded = encoding::decode(content)?;
    let text = encoding::without_marks(&decoded);
    let first = text::lines(text).next().ok_or_else(|| text::bad_line(1, Cause::EmptyFile))?;
    // A log comes first, because it begins with a bot's name, which may look like anything.
    if ucc::log::is_log(text) {
        ucc::log::read(text)
    } else if gravon::gsn::is_header(first.text) {
        gravon::gsn::read(text)
    } else if first.text.starts_with('<') {
        gravon::xml::read(text)
    } else if json_lines::is_start(text.as_bytes()) {
        json_lines::read(text)
    } else if json_lines::is_array(text) {
        Err(first.fault(Cause::JsonArray))
    } else {
        script::read(text)
    }
}

impl Record {
    pub(super) fn set_up_imported(&mut self, setup: Setup) -> Result<(), Cause> {
        let side = setup.side();
        let placed = setup.check(self.game.rules()).and_then(|()| Ok(self.game.set_up(setup)?));
        placed.map_err(|cause| Cause::RecordedSetup { side, cause: cause.into() })
    }

    pub(super) fn play_imported(&mut self, played: Move) -> Result<Ply, Unplayable> {
        self.game.play(played).map_err(|error| Unplayable { played, error })
    }

    /// Ends an imported game as its file says, unless its moves reached an ending of the rules' own.
    pub(super) fn end_imported(&mut self, stated: Outcome) {
        if self.game.declare(stated).is_err() {
            log::debug!("the rules ended an imported game, so its stated result is not used");
        }
    }
}

/// A move of an imported game that the rules refuse. It is named in our notation, as the cause's squares are.
#[derive(Debug)]
pub(super) struct Unplayable {
    played: Move,
    error: MoveError,
}

impl From<Unplayable> for Cause {
    fn from(Unplayable { played, error }: Unplayable) -> Self {
        Self::Unplayable { played, cause: error.into() }
    }
}

impl Unplayable {
    pub(super) fn is_out_of_turn(&self) -> bool {
        self.error == MoveError::Illegal(IllegalMove::WrongSide)
    }
}
