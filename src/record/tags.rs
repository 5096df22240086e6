//! Named text that travels with a game: its players, event and date.

use crate::game::Side;
use crate::refusal::{Cause, Refusal};

const MOST_TAGS: usize = 256;
const LONGEST_TEXT: usize = 16 * 1024;

/// Tags in the order in which they were first set. Names that differ only in case are one name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tags(Vec<(String, String)>);

impl Tags {
    pub(crate) const DATE: &str = "Date";

    /// The tag that names a side's player.
    pub(crate) const fn name_for(side: Side) -> &'static str {
        match side {
            Side::Red => "Red",
            Side::Blue => "Blue",
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, text)| text)
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
    }

    /// Sets or replaces a tag. The name must be one that the grammar of `tag` reads.
    pub(crate) fn set(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        if text.len() > LONGEST_TEXT {
            return Err(Cause::TagTooLong { bytes: LONGEST_TEXT }.into());
        }
        match self.0.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(index) => self.0[index].1 = text.to_owned(),
            None if self.0.len() < MOST_TAGS => self.0.push((name.to_owned(), text.to_owned())),
            None => return Err(Cause::TooManyTags { most: MOST_TAGS }.into()),
        }
        Ok(())
    }

    /// Sets the tag `Red` or `Blue`, unless the name is blank. One that is too long is cut, so that it costs no game.
    pub(crate) fn set_player(&mut self, side: Side, name: &str) -> Result<(), Refusal> {
        match name.trim() {
            "" => Ok(()),
            name => self.set(Self::name_for(side), &name[..name.floor_char_boundary(LONGEST_TEXT)]),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }
}
