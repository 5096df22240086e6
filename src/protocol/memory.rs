//! How much memory a session holds, and how much more a command may take, for a server's budget.

use super::command::{Change, Command, Look, Query};
use super::{Session, grammar};
use crate::notation::Action;
use crate::record::TEXT_OVERHEAD;

/// The stack and the heap of a helper thread that sleeps between searches.
const HELPER: usize = 256 << 10;
/// The longest game with a clock.
const LARGEST_HISTORY: usize = 16 << 20;
/// In a file, `pass` is the shortest ply.
const HISTORY_PER_FILE_BYTE: usize = 40;
/// A script escapes a control character in five bytes, and is held whole and as lines in buffers that double.
const SCRIPT_PER_TEXT_BYTE: usize = 12;
/// A ply's events in JSON, for each copy of the reply on its way out.
const REPLY_PER_PLY: usize = 1 << 10;

impl Session {
    pub(crate) fn memory(&self) -> usize {
        self.game.memory() + (self.computer().threads() - 1) * HELPER
    }

    /// The most bytes that a line adds to a session that is at no table, for good or while it is carried out.
    pub(crate) fn most_growth(&self, line: &[u8]) -> usize {
        let Ok(Some(command)) = grammar::parse(line) else { return 0 };
        let record = self.game.record();
        let (texts, history) = (record.text_memory(), record.memory() - record.text_memory());
        match command {
            Command::Change(Change::Import(file)) => {
                LARGEST_HISTORY.min(HISTORY_PER_FILE_BYTE * file.len()) + file.len()
            }
            Command::Change(Change::Act(Action::Tag { .. } | Action::Comment { .. })) => line.len() + TEXT_OVERHEAD,
            Command::Change(Change::Act(Action::NewGame(_))) => 0,
            Command::Change(Change::Redo(plies)) => history + REPLY_PER_PLY * plies.min(self.game.plies_to_redo()),
            Command::Ask(Query::Look(Look::Record, _) | Query::Deal(_), _) => {
                3 * history + SCRIPT_PER_TEXT_BYTE * texts
            }
            // The history may double, or be copied to look back in.
            Command::Change(_) | Command::Ask(_, Some(_)) => history,
            Command::SetOption { name, .. } if name.eq_ignore_ascii_case("Threads") => {
                (self.options.most_threads as usize - self.computer().threads()) * HELPER
            }
            _ => 0,
        }
    }
}
