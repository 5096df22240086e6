//! The name that a client gives a command, and that comes back with its reply.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

use crate::refusal::{Cause, Refusal};

pub(super) const LONGEST_ID: usize = 32;

/// The ID of `@ID COMMAND`: 1 to 32 ASCII letters, digits, `-` and `_`. It displays without the `@`.
///
/// ```
/// use stratego::{Command, Id};
///
/// let hint: Id = "hint-1".parse()?;
/// assert_eq!(Command::Cancel(Some(hint)).to_string(), "cancel @hint-1");
/// assert!("two words".parse::<Id>().is_err());
/// # Ok::<(), stratego::Refusal>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Id(ArrayString<LONGEST_ID>);

impl Id {
    fn new(text: &str) -> Option<Self> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let is_sound = !text.is_empty() && text.bytes().all(is_allowed);
        ArrayString::from(text).ok().filter(|_| is_sound).map(Self)
    }

    /// The id of a word such as `@hint`.
    pub(super) fn of_word(word: &str) -> Option<Self> {
        Self::new(word.strip_prefix('@')?)
    }

    /// The id that a line begins with, and the rest of it. That need not be text, as its refusal needs the id too.
    pub(crate) fn split(line: &[u8]) -> (Option<Self>, &[u8]) {
        let start = line.trim_ascii_start();
        if !start.starts_with(b"@") {
            return (None, line);
        }
        let length = start.iter().position(|byte| matches!(byte, b' ' | b'\t')).unwrap_or(start.len());
        let (word, rest) = start.split_at(length);
        match str::from_utf8(word).ok().and_then(Self::of_word) {
            Some(id) => (Some(id), rest.get(1..).unwrap_or_default()),
            None => (None, line),
        }
    }

    pub(super) fn malformed() -> Refusal {
        Cause::MalformedId { longest: LONGEST_ID }.into()
    }
}

impl FromStr for Id {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        Self::new(text).ok_or_else(Self::malformed)
    }
}

impl TryFrom<String> for Id {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
