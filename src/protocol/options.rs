//! The options of `setoption`.

use super::reply::{Format, OptionKind, OptionSpec};
use crate::host::rehearsal;
use crate::notation::nearest;
use crate::player::{Computer, Level};
use crate::refusal::{Cause, Refusal};

const MOST_THREADS: u64 = 64;
/// How UCI writes an empty string.
const UNSET: &str = "<empty>";
/// A seed below this was probably chosen by a person, and can be found by trying one after another.
const SMALLEST_SAFE_SEED: u64 = 1 << 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Seed,
    Level,
    Threads,
    Format,
    Info,
}

impl Name {
    pub(super) const ALL: [Self; 5] = [Self::Seed, Self::Level, Self::Threads, Self::Format, Self::Info];

    pub(super) fn find(word: &str) -> Result<Self, Refusal> {
        Self::ALL.into_iter().find(|name| name.as_str().eq_ignore_ascii_case(word)).ok_or_else(|| {
            let names = Self::ALL.map(Self::as_str);
            Refusal::from(match nearest(word, names) {
                Some(nearest) => Cause::MistypedOption { name: word.into(), nearest: nearest.into() },
                None => Cause::NoSuchOption { name: word.into(), options: names.map(String::from).into() },
            })
        })
    }

    pub(super) const fn as_str(self) -> &'static str {
        match self {
            Self::Seed => "Seed",
            Self::Level => "Level",
            Self::Threads => "Threads",
            Self::Format => "Format",
            Self::Info => "Info",
        }
    }
}

#[derive(Debug)]
pub(super) struct Options {
    pub(super) format: Format,
    /// Whether a search prints `info` lines.
    pub(super) info: bool,
    pub(super) player: Computer,
    pub(super) most_threads: u64,
    seed: Option<u64>,
}

impl Options {
    pub(super) fn new() -> Self {
        // Sessions begin in no fixed order, so in a rehearsal they must not draw.
        let player = if rehearsal::is_on() { Computer::seeded(0) } else { Computer::new() };
        Self { format: Format::Text, info: true, player, most_threads: MOST_THREADS, seed: None }
    }

    pub(super) fn specs(&self) -> Vec<OptionSpec> {
        Name::ALL.into_iter().map(|name| self.spec(name)).collect()
    }

    fn spec(&self, name: Name) -> OptionSpec {
        let strongest = u64::from(Level::STRONGEST.number());
        let kind = match name {
            // A 64-bit number is more than a client's spin box may hold.
            Name::Seed => OptionKind::String { default: UNSET.to_owned() },
            Name::Level => OptionKind::Spin { default: strongest, min: 1, max: strongest },
            Name::Threads => OptionKind::Spin { default: 1, min: 1, max: self.most_threads },
            Name::Format => OptionKind::combo(["text", "json"]),
            Name::Info => OptionKind::combo(["on", "off"]),
        };
        OptionSpec { name: name.as_str().to_owned(), kind }
    }

    pub(super) fn set(&mut self, name: Name, value: &str) -> Result<(), Refusal> {
        let kind = self.spec(name).kind;
        let refusal = || {
            let (option, found) = (name.as_str().into(), value.into());
            Refusal::from(match &kind {
                OptionKind::String { .. } => Cause::OptionRange { option, min: 0, max: u64::MAX, found },
                &OptionKind::Spin { min, max, .. } => Cause::OptionRange { option, min, max, found },
                OptionKind::Combo { values, .. } => Cause::OptionChoice { option, choices: values.clone(), found },
            })
        };
        let number = value.parse::<u64>().ok().filter(|_| !value.starts_with('+'));
        let is = |word: &str| value.eq_ignore_ascii_case(word);
        match name {
            Name::Seed => {
                let unset = value.is_empty() || value == UNSET;
                self.seed = if unset { None } else { Some(number.ok_or_else(refusal)?) };
                self.player.set_seed(self.seed);
            }
            Name::Level => self.player.set_level(value.parse()?),
            Name::Threads => {
                let threads = number.filter(|threads| (1..=self.most_threads).contains(threads));
                self.player.set_threads(threads.ok_or_else(refusal)? as usize);
            }
            Name::Format if is("text") => self.format = Format::Text,
            Name::Format if is("json") => self.format = Format::Json,
            Name::Info if is("on") => self.info = true,
            Name::Info if is("off") => self.info = false,
            Name::Format | Name::Info => return Err(refusal()),
        }
        Ok(())
    }

    pub(super) const fn has_seed(&self) -> bool {
        self.seed.is_some()
    }

    pub(super) fn seed_can_be_guessed(&self) -> bool {
        self.seed.is_some_and(|seed| seed < SMALLEST_SAFE_SEED)
    }

    /// The player, for choosing a setup. Without a `Seed` it draws anew, so that forked copies of a session differ.
    pub(super) fn player_for_setup(&mut self) -> &mut Computer {
        if self.seed.is_none() {
            self.player.set_seed(None);
        }
        &mut self.player
    }

    /// The commands that give a new session these options. A seated client must not be told the seed.
    pub(super) fn commands(&self, with_seed: bool) -> Vec<String> {
        let value = |name| match name {
            Name::Seed => self.seed.filter(|_| with_seed).map_or(UNSET.to_owned(), |seed| seed.to_string()),
            Name::Level => self.player.level().to_string(),
            Name::Threads => self.player.threads().to_string(),
            Name::Format => if self.format == Format::Json { "json" } else { "text" }.to_owned(),
            Name::Info => if self.info { "on" } else { "off" }.to_owned(),
        };
        Name::ALL.into_iter().map(|name| format!("setoption {} {}", name.as_str(), value(name))).collect()
    }
}
