//! Saved games, in our format and in other people's.

mod comments;
pub(crate) mod encoding;
#[cfg_attr(target_os = "unknown", path = "no_file.rs")]
pub(crate) mod file;
mod gravon;
mod import;
pub(crate) mod json_lines;
mod script;
mod tags;
mod text;
mod timing;
pub(crate) mod ucc;
mod undone;

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

pub(crate) use comments::Comments;
pub(crate) use script::Script;
pub(crate) use tags::Tags;
pub use timing::TimeControl;
pub(crate) use timing::Timing;
pub(crate) use undone::Undone;

use crate::game::{Game, Move, Outcome, Ply, Rank, Reason, Setup, Side, Viewer};
use crate::notation::action::{self, MoveText};
use crate::notation::{Action, words};
use crate::refusal::{Cause, Refusal};

/// The bytes that keeping a tag or a comment takes beside its text.
pub(crate) const TEXT_OVERHEAD: usize = 128;

/// A game with its tags, comments and times. It displays as the script that replays it.
///
/// ```
/// use stratego::Record;
///
/// let mut record: Record = "newgame classic\nsetposition red a1=rF e4=r5 e9=b2 j10=bF".parse()?;
/// record.set_tag("Red", "Ann")?;
/// record.play("e4e5".parse()?)?;
/// record.set_comment(1, "Forward.")?;
///
/// let again = Record::read(record.to_string().as_bytes())?;
/// assert_eq!(again.game().history().len(), 1);
/// assert!(again.tags().eq([("Red", "Ann")]));
/// assert!(again.comments().eq([(1, "Forward.")]));
/// # Ok::<(), stratego::Refusal>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub(crate) game: Game,
    pub(crate) tags: Tags,
    pub(crate) comments: Comments,
    /// With a clock, it has a time for each of the game's plies.
    pub(crate) timing: Option<Timing>,
}

/// What an [`Action`] did.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Applied {
    /// A tag or a comment was set, and the game is as it was.
    Noted,
    SetUp(Side),
    Played(Ply),
    /// The game began anew, or got its time control.
    Began,
    Ended,
}

impl Record {
    /// Reads a file's content: a record, a UCC 2012 log, a Gravon `.gsn` or `.xml` file, or a game in JSON.
    ///
    /// # Errors
    /// The content is no game that can be played through. The message gives the line.
    pub fn read(content: &[u8]) -> Result<Self, Refusal> {
        import::read(content)
    }

    /// Reads a file, as the protocol's `load` does.
    ///
    /// # Errors
    /// The file cannot be read or is too large, or as for [`read`](Self::read).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Refusal> {
        Self::read(&file::read(path.as_ref())?)
    }

    /// Writes the script to a file. An old file is replaced whole or left as it was.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Refusal> {
        file::write(path.as_ref(), self.to_string().as_bytes())
    }

    /// The record [as a viewer saw it](Game::as_seen_by), with the same tags, comments and times.
    #[must_use]
    pub fn as_seen_by(&self, viewer: Viewer) -> Self {
        let (tags, comments, timing) = (self.tags.clone(), self.comments.clone(), self.timing.clone());
        Self { game: self.game.as_seen_by(viewer), tags, comments, timing }
    }

    /// The game, with every rank that the record holds.
    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// The game, without its tags, comments and times.
    pub fn into_game(self) -> Game {
        self.game
    }

    /// Each tag's name and text, in the order in which they were first set.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter()
    }

    /// Sets or replaces a tag, such as `Red`, `Blue`, `Event` or `Date`.
    ///
    /// # Errors
    /// The name is not 1 to 64 letters, digits, `-`, `_` and `.`, or a limit of the protocol is reached.
    pub fn set_tag(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        self.tags.set(words::to_end(action::tag_name, name)?, text)
    }

    /// Each comment with the number of its ply, in order.
    pub fn comments(&self) -> impl Iterator<Item = (usize, &str)> {
        self.comments.iter()
    }

    /// Sets or replaces the comment on a ply, where 0 stands for the start. An empty text removes it.
    ///
    /// # Errors
    /// The game has no such ply, or a limit of the protocol is reached.
    pub fn set_comment(&mut self, ply: usize, text: &str) -> Result<(), Refusal> {
        self.check_ply(ply)?;
        self.comments.set(ply, text)
    }

    /// The time control, if the game has a clock.
    pub fn time_control(&self) -> Option<TimeControl> {
        self.timing.as_ref().map(Timing::control)
    }

    /// Gives the game a clock.
    ///
    /// # Errors
    /// A move has been made, or the game is over.
    pub fn set_time_control(&mut self, control: TimeControl) -> Result<(), Refusal> {
        self.game.check_not_over()?;
        if !self.game.history().is_empty() {
            return Err(Cause::ClockTooLate.into());
        }
        self.timing = Some(Timing::new(control));
        Ok(())
    }

    /// The time that each ply took. A game with no clock has none.
    pub fn times(&self) -> impl Iterator<Item = Duration> {
        self.timing.iter().flat_map(Timing::spent)
    }

    /// Places a side's army.
    ///
    /// # Errors
    /// As for [`Game::set_up`].
    pub fn set_up(&mut self, setup: Setup) -> Result<(), Refusal> {
        Ok(self.game.set_up(setup)?)
    }

    /// Ends the game from outside the rules.
    ///
    /// # Errors
    /// As for [`Game::declare`].
    pub fn end(&mut self, outcome: Outcome) -> Result<(), Refusal> {
        self.declare(outcome).map(drop)
    }

    /// Takes back steps, and drops their comments and times.
    ///
    /// # Errors
    /// As for [`Game::undo`].
    pub fn take_back(&mut self, steps: usize) -> Result<(), Refusal> {
        self.undo(steps, &mut Undone::default())
    }

    /// A copy that ends after that ply, where 0 stands for the start. At the last ply it has the result too.
    ///
    /// # Errors
    /// The game has no such ply.
    pub fn at(&self, ply: usize) -> Result<Self, Refusal> {
        self.check_ply(ply)?;
        let mut earlier = self.clone();
        if ply < self.game.history().len() {
            earlier.take_back(self.game.steps_since(ply))?;
        }
        Ok(earlier)
    }

    /// Plays a move, which takes no time on the clock.
    ///
    /// # Errors
    /// As for [`Game::play`].
    pub fn play(&mut self, played: Move) -> Result<Ply, Refusal> {
        self.play_timed(played, None, Duration::ZERO)
    }

    /// Plays a move that took `spent`. A blind game needs the attacker's and the defender's `ranks` for an attack.
    ///
    /// # Errors
    /// As for [`Game::play_attack`].
    #[inline]
    pub fn play_timed(&mut self, played: Move, ranks: Option<(Rank, Rank)>, spent: Duration) -> Result<Ply, Refusal> {
        let ply = self.game.play_with(played, ranks)?;
        if let Some(timing) = &mut self.timing {
            timing.push(self.game.history(), spent);
        }
        Ok(ply)
    }

    /// The bytes that its tags and comments hold.
    pub(crate) fn text_memory(&self) -> usize {
        let tags: usize = self.tags().map(|(name, text)| name.len() + text.len() + TEXT_OVERHEAD).sum();
        tags + self.comments.memory()
    }

    pub(crate) fn memory(&self) -> usize {
        self.game.memory() + self.text_memory() + self.timing.as_ref().map_or(0, Timing::memory)
    }

    pub(crate) fn check_ply(&self, ply: usize) -> Result<(), Refusal> {
        match self.game.history().len() {
            last if ply > last => Err(Cause::NoSuchPly { last }.into()),
            _ => Ok(()),
        }
    }

    /// Carries out an action, or changes nothing.
    #[inline]
    pub(crate) fn apply(&mut self, action: Action) -> Result<Applied, Refusal> {
        let rules = self.game.rules();
        match action {
            Action::Move(text) => self.play_text(text).map(Applied::Played),
            Action::Setup(side, text) => {
                self.game.check_setups_open()?;
                self.game.set_up(text.resolve(rules, side)?)?;
                Ok(Applied::SetUp(side))
            }
            Action::Tag { name, text } => self.set_tag(&name, &text).map(|()| Applied::Noted),
            Action::Comment { ply, text } => {
                self.set_comment(ply.unwrap_or(self.game.history().len()), &text)?;
                Ok(Applied::Noted)
            }
            Action::Clock(text) => {
                self.set_time_control(text.try_into()?)?;
                Ok(Applied::Began)
            }
            Action::NewGame(text) => {
                *self = Game::new(text.resolve()?).into();
                Ok(Applied::Began)
            }
            Action::SetPosition(text) => {
                let position = text.resolve(rules)?;
                let game = Game::from_position(*rules, position.clone());
                self.game = game.map_err(|error| position.cause_of(rules, error))?;
                self.comments = Comments::default();
                self.timing = self.time_control().map(Timing::new);
                Ok(Applied::Began)
            }
            Action::Resign(side) => self.declare(Outcome::win(side.other(), Reason::RESIGNATION)),
            Action::Declare(outcome) => self.declare(outcome),
        }
    }

    fn declare(&mut self, outcome: Outcome) -> Result<Applied, Refusal> {
        self.game.declare(outcome)?;
        Ok(Applied::Ended)
    }

    #[inline]
    fn play_text(&mut self, MoveText { played, ranks, spent }: MoveText) -> Result<Ply, Refusal> {
        if spent.is_some() && self.timing.is_none() {
            return Err(Cause::TimeWithoutClock.into());
        }
        let (rules, side) = (self.game.rules(), self.game.turn());
        let ranks =
            ranks.map(|(attacker, defender)| (attacker.under(rules, side), defender.under(rules, side.other())));
        self.play_timed(played, ranks, spent.unwrap_or_default())
    }
}

/// A record of a game, with no tags, comments or clock.
impl From<Game> for Record {
    fn from(game: Game) -> Self {
        Self { game, tags: Tags::default(), comments: Comments::default(), timing: None }
    }
}

/// Reads text as [`Record::read`] reads bytes.
impl FromStr for Record {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        Self::read(text.as_bytes())
    }
}
