//! Saved games, in our format and in other people's.

pub(crate) mod file;
mod gravon;
mod script;
mod tags;
mod text;
pub(crate) mod ucc;

pub(crate) use tags::Tags;

use crate::game::{Game, IllegalMove, Move, MoveError, Outcome, Ply, Reason, Side};
use crate::notation::Action;
use crate::refusal::Refusal;

/// A game with its tags. It displays as the script that replays it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub(crate) game: Game,
    pub(crate) tags: Tags,
}

/// What an [`Action`] did.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Tagged,
    SetUp(Side),
    Played(Ply),
    /// The game began anew, or ended.
    Status,
}

impl Record {
    /// Reads a file's content, in any format that we know.
    pub(crate) fn read(content: &[u8]) -> Result<Self, Refusal> {
        let text = text::decode(content)?;
        let first = text::lines(&text).next().ok_or_else(|| text::bad_line(1, "the file is empty"))?.text;
        // A log comes first, because it begins with a bot's name, which may look like anything.
        if ucc::log::is_log(&text) {
            ucc::log::read(&text)
        } else if gravon::gsn::is_header(first) {
            gravon::gsn::read(&text)
        } else if first.starts_with('<') {
            gravon::xml::read(&text)
        } else {
            script::read(&text)
        }
    }

    /// Carries out an action, or changes nothing.
    #[inline]
    pub(crate) fn apply(&mut self, action: Action<'_>) -> Result<Change, Refusal> {
        let game = &mut self.game;
        match action {
            Action::Move(played, ranks) => {
                let ranks =
                    ranks.map(|(attacker, defender)| (attacker.under(game.rules()), defender.under(game.rules())));
                return Ok(Change::Played(game.play_with(played, ranks)?));
            }
            Action::Setup(side, text) => {
                game.check_setups_open()?;
                game.set_up(text.resolve(game.rules(), side)?)?;
                return Ok(Change::SetUp(side));
            }
            Action::Tag { name, text } => {
                self.tags.set(name, &text)?;
                return Ok(Change::Tagged);
            }
            Action::NewGame(text) => *self = Self { game: Game::new(text.resolve()?), tags: Tags::default() },
            Action::SetPosition(text) => *game = Game::from_position(*game.rules(), text.resolve(game.rules()))?,
            Action::Resign(side) => game.declare(Outcome::win(side.other(), Reason::RESIGNATION))?,
            Action::Declare(outcome) => game.declare(outcome)?,
        }
        Ok(Change::Status)
    }

    fn play_imported(&mut self, played: Move) -> Result<Ply, Unplayable> {
        self.game.play(played).map_err(|error| Unplayable { played, error })
    }

    /// Ends an imported game as its file says, unless its moves reached an ending of the rules' own.
    fn end_imported(&mut self, stated: Outcome) {
        if self.game.declare(stated).is_err() {
            log::debug!("the rules ended an imported game, so its stated result is not used");
        }
    }
}

/// A move of an imported game that the rules refuse. It is named in our notation, as the cause's squares are.
#[derive(Debug, thiserror::Error)]
#[error("cannot play {played}: {}", Refusal::from(*error))]
struct Unplayable {
    played: Move,
    error: MoveError,
}

impl Unplayable {
    fn is_out_of_turn(&self) -> bool {
        self.error == MoveError::Illegal(IllegalMove::WrongSide)
    }
}
