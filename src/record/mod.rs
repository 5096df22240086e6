//! Saved games, in our format and in other people's.

mod encoding;
#[cfg_attr(target_os = "unknown", path = "no_file.rs")]
pub(crate) mod file;
mod gravon;
mod import;
mod script;
mod tags;
mod text;
pub(crate) mod ucc;

pub(crate) use tags::Tags;

use crate::game::{Game, Outcome, Ply, Reason, Side};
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
        import::read(content)
    }

    /// Carries out an action, or changes nothing.
    #[inline]
    pub(crate) fn apply(&mut self, action: Action<'_>) -> Result<Change, Refusal> {
        let game = &mut self.game;
        match action {
            Action::Move(played, ranks) => {
                let (rules, side) = (game.rules(), game.turn());
                let ranks = ranks
                    .map(|(attacker, defender)| (attacker.under(rules, side), defender.under(rules, side.other())));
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
            Action::SetPosition(text) => *game = Game::from_position(*game.rules(), text.resolve(game.rules())?)?,
            Action::Resign(side) => game.declare(Outcome::win(side.other(), Reason::RESIGNATION))?,
            Action::Declare(outcome) => game.declare(outcome)?,
        }
        Ok(Change::Status)
    }
}
