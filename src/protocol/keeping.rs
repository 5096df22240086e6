//! What a server needs in order to keep a session: its state to store, and the memory that it takes.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::command::{Command, Query, Seat};
use super::session::{Context, Session};
use crate::notation::Action;
use crate::record::TEXT_OVERHEAD;
use crate::refusal::Refusal;
use crate::table::{LiveGame, Snapshot, TimedEdit};

/// The stack and the heap of a helper thread that sleeps between searches.
const HELPER: usize = 256 << 10;
/// A ply's events in JSON, for each copy of the reply on its way out.
pub(super) const REPLY_PER_PLY: usize = 1 << 10;

/// All of a session but its game. It holds the seed, so it is never for a seated client. No field may be renamed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    settings: Vec<String>,
    seed_position: Option<u64>,
    has_untold_timeout: bool,
}

/// The most bytes that the game in a file of this size takes.
pub fn memory_of_file(bytes: usize) -> usize {
    /// The longest game with a clock.
    const LARGEST_HISTORY: usize = 16 << 20;
    /// `pass` is the shortest ply.
    const HISTORY_PER_BYTE: usize = 40;
    LARGEST_HISTORY.min(HISTORY_PER_BYTE.saturating_mul(bytes)) + bytes
}

#[doc(hidden)]
impl Session {
    pub fn saved(&self) -> Saved {
        Saved {
            settings: self.commands_for_settings(true),
            seed_position: self.options.has_seed().then(|| self.computer().seed_position()),
            has_untold_timeout: self.has_untold_timeout,
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        self.game.snapshot()
    }

    /// Gives a new session the game of a stored one.
    pub fn replay(&mut self, snapshot: Snapshot, edits: impl IntoIterator<Item = TimedEdit>) -> Result<(), Refusal> {
        self.game = LiveGame::replay(snapshot, edits)?;
        Ok(())
    }

    /// Gives a new session the state of a stored one.
    pub fn restore(&mut self, saved: &Saved) {
        self.adopt(&saved.settings);
        self.has_untold_timeout = saved.has_untold_timeout;
        if let Some(position) = saved.seed_position {
            self.options.player.set_seed_position(position);
        }
    }

    /// The commands that give a new session this one's options and seat, as far as its client may know them.
    pub fn settings(&self) -> Vec<String> {
        self.commands_for_settings(self.seat.is_none())
    }

    /// Carries out those of another session's [`settings`](Self::settings) that are new. They need not be trusted.
    pub fn adopt(&mut self, settings: &[String]) {
        /// More than a session has options.
        const MOST: usize = 32;
        let own = self.settings();
        for line in settings.iter().take(MOST).filter(|line| !own.contains(line)) {
            if let Ok(setting @ (Command::SetOption { .. } | Command::Seat(_))) = line.parse() {
                self.step(setting, Context::alone(Duration::ZERO));
            }
        }
    }

    fn commands_for_settings(&self, with_seed: bool) -> Vec<String> {
        let mut commands = self.options.commands(with_seed);
        commands.extend(self.seat.map(|seat| Command::Seat(seat).to_string()));
        commands
    }

    pub const fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// The moment at which a clock in the client's own game runs out.
    pub fn deadline(&self) -> Option<Duration> {
        self.game.deadline().filter(|_| self.autoplay_from != Some(self.game.revision()))
    }

    /// The bytes that it holds.
    pub fn memory(&self) -> usize {
        self.game.memory() + (self.computer().threads() - 1) * HELPER
    }

    /// The most bytes that writing the script of its own game takes.
    pub fn script_memory(&self) -> usize {
        /// A script escapes a control character in five bytes, and is held twice in buffers that double.
        const PER_TEXT_BYTE: usize = 12;
        3 * self.history_memory() + PER_TEXT_BYTE * self.game.record().text_memory()
    }

    fn history_memory(&self) -> usize {
        self.game.record().memory() - self.game.record().text_memory()
    }

    /// The most bytes that a command adds to a session that is at no table, for good or while it is carried out.
    pub fn most_growth(&self, command: &Command) -> usize {
        match command {
            Command::Import(file) => memory_of_file(file.len()),
            Command::Act(Action::Tag { text, .. } | Action::Comment { text, .. }) => text.len() + TEXT_OVERHEAD,
            Command::Act(Action::NewGame(_)) => 0,
            Command::Redo(plies) => self.history_memory() + REPLY_PER_PLY * self.game.plies_to_redo().min(*plies),
            Command::Ask(Query::Record(_) | Query::Deal(_)) | Command::At(_, Query::Record(_) | Query::Deal(_)) => {
                self.script_memory()
            }
            // The history may double, or be copied to look back in.
            Command::Act(_) | Command::Play(_) | Command::Autoplay { .. } | Command::Undo(_) | Command::At(..) => {
                self.history_memory()
            }
            Command::SetOption { name, .. } if name.eq_ignore_ascii_case("Threads") => {
                (self.options.most_threads as usize - self.computer().threads()) * HELPER
            }
            _ => 0,
        }
    }
}
