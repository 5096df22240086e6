//! The options of `setoption`.

use crate::notation::{excerpt, nearest};
use crate::player::{Computer, Level};
use crate::refusal::{Code, Refusal};

const MOST_THREADS: u64 = 64;
/// How UCI writes an empty string.
const UNSET: &str = "<empty>";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Seed,
    Level,
    Threads,
    Format,
}

/// What values an option takes, in UCI's terms.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Kind {
    /// A 64-bit number, which is more than a client's spin box may hold.
    String {
        default: &'static str,
    },
    Spin {
        default: u64,
        min: u64,
        max: u64,
    },
    Combo {
        default: &'static str,
        values: &'static [&'static str],
    },
}

impl Name {
    pub(super) const ALL: [Self; 4] = [Self::Seed, Self::Level, Self::Threads, Self::Format];

    pub(super) fn find(word: &str) -> Result<Self, Refusal> {
        Self::ALL.into_iter().find(|name| name.as_str().eq_ignore_ascii_case(word)).ok_or_else(|| {
            let names = Self::ALL.map(Self::as_str);
            let advice = match nearest(word, names) {
                Some(name) => format!("did you mean {name}?"),
                None => format!("use one of {}", names.join(", ")),
            };
            Code::BadOption.because(format_args!("there is no option {}; {advice}", excerpt(word)))
        })
    }

    pub(super) const fn as_str(self) -> &'static str {
        match self {
            Self::Seed => "Seed",
            Self::Level => "Level",
            Self::Threads => "Threads",
            Self::Format => "Format",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Json,
}

#[derive(Debug)]
pub(super) struct Options {
    pub(super) format: Format,
    pub(super) player: Computer,
    pub(super) most_threads: u64,
}

impl Options {
    pub(super) fn new() -> Self {
        Self { format: Format::Text, player: Computer::new(), most_threads: MOST_THREADS }
    }

    pub(super) fn kind(&self, name: Name) -> Kind {
        let strongest = u64::from(Level::STRONGEST.number());
        match name {
            Name::Seed => Kind::String { default: UNSET },
            Name::Level => Kind::Spin { default: strongest, min: 1, max: strongest },
            Name::Threads => Kind::Spin { default: 1, min: 1, max: self.most_threads },
            Name::Format => Kind::Combo { default: "text", values: &["text", "json"] },
        }
    }

    pub(super) fn set(&mut self, name: Name, value: &str) -> Result<(), Refusal> {
        let kind = self.kind(name);
        let refusal = || {
            let wanted = match kind {
                Kind::String { .. } => format!("a whole number from 0 to {}", u64::MAX),
                Kind::Spin { min, max, .. } => format!("a whole number from {min} to {max}"),
                Kind::Combo { values, .. } => values.join(" or "),
            };
            Code::BadOption.because(format_args!("{} takes {wanted}, not {}", name.as_str(), excerpt(value)))
        };
        let number = value.parse::<u64>().ok().filter(|_| !value.starts_with('+'));
        match name {
            Name::Seed => {
                let unset = value.is_empty() || value == UNSET;
                self.player.set_seed(if unset { None } else { Some(number.ok_or_else(refusal)?) });
            }
            Name::Level => self.player.set_level(number.and_then(Level::new).ok_or_else(refusal)?),
            Name::Threads => {
                let threads = number.filter(|threads| (1..=self.most_threads).contains(threads));
                self.player.set_threads(threads.ok_or_else(refusal)? as usize);
            }
            Name::Format if value.eq_ignore_ascii_case("text") => self.format = Format::Text,
            Name::Format if value.eq_ignore_ascii_case("json") => self.format = Format::Json,
            Name::Format => return Err(refusal()),
        }
        Ok(())
    }
}
