//! Text that is attached to the plies of a game.

use std::collections::BTreeMap;

use super::TEXT_OVERHEAD;
use crate::refusal::{Cause, Refusal};

const LONGEST_TEXT: usize = 16 << 10;
/// Even with every byte escaped, this much leaves a record small enough to load.
const MOST_BYTES: usize = 4 << 20;

/// At most one comment for each ply. Ply 0 stands for the time before the first move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Comments {
    texts: BTreeMap<usize, String>,
    bytes: usize,
}

impl Comments {
    /// Sets or replaces a ply's comment. An empty text removes it.
    pub(crate) fn set(&mut self, ply: usize, text: &str) -> Result<(), Refusal> {
        if text.len() > LONGEST_TEXT {
            return Err(Cause::CommentTooLong { kibibytes: LONGEST_TEXT >> 10 }.into());
        }
        let replaced = self.get(ply).map_or(0, str::len);
        self.check_room(text.len().saturating_sub(replaced))?;
        self.take(ply);
        if !text.is_empty() {
            self.restore(ply, text.to_owned());
        }
        Ok(())
    }

    /// Refuses that many more bytes, if the comments have no room for them.
    pub(super) fn check_room(&self, more: usize) -> Result<(), Refusal> {
        if self.bytes + more > MOST_BYTES {
            return Err(Cause::CommentsTooLong { mebibytes: MOST_BYTES >> 20 }.into());
        }
        Ok(())
    }

    pub(crate) fn get(&self, ply: usize) -> Option<&str> {
        self.texts.get(&ply).map(String::as_str)
    }

    pub(super) fn take(&mut self, ply: usize) -> Option<String> {
        self.texts.remove(&ply).inspect(|text| self.bytes -= text.len())
    }

    /// Gives a ply that has no comment one for which there is [room](Self::check_room).
    pub(super) fn restore(&mut self, ply: usize, text: String) {
        self.bytes += text.len();
        self.texts.insert(ply, text);
    }

    pub(super) fn memory(&self) -> usize {
        self.bytes + self.texts.len() * TEXT_OVERHEAD
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &str)> {
        self.texts.iter().map(|(&ply, text)| (ply, text.as_str()))
    }
}
