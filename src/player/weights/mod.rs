//! All that the player has learned, and the file that holds it. `src/training` says how it is learned.

pub(crate) mod earlier;

use std::fmt;
use std::sync::LazyLock;

use super::beliefs::formation::Formation;
use super::network::{BeliefNetwork, ForecastNetwork, PolicyNetwork, ValueNetwork};
use super::setup::{Placements, Traits};
use super::tuning::Shifts;

/// A file is this line, a line with the note of its data, the numbers, and the CRC-32 of all that. The number changes
/// whenever the inputs or the layout do.
const HEADER: &[u8] = b"stratego weights 5\n";
const SOURCE_SEPARATOR: &str = "; ";
const CHECKSUM_BYTES: usize = size_of::<u32>();
/// Far beyond any number or count of games that training gives, while a third of all random words are larger.
const LARGEST_NUMBER: f32 = 1e9;
const MOST_GAMES: u64 = 1 << 40;

/// All that a [`Computer`](super::Computer) has learned, as `stratego train` writes it to `weights.bin`.
///
/// ```
/// use stratego::{Computer, Weights};
///
/// let file = Weights::built_in().to_bytes();
/// let mut computer = Computer::new();
/// computer.set_weights(Weights::from_bytes(&file)?);
/// # Ok::<(), stratego::WeightsError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Weights {
    /// How many games they have learned from.
    pub(crate) games: u64,
    pub(crate) note: String,
    pub(crate) beliefs: BeliefNetwork,
    pub(crate) policy: PolicyNetwork,
    pub(crate) value: ValueNetwork,
    pub(crate) placements: Placements,
    pub(crate) shifts: Shifts,
    pub(crate) formation: Formation,
    pub(crate) forecast: ForecastNetwork,
    /// A policy that chooses as people do. It plays only in training.
    pub(crate) imitator: PolicyNetwork,
    pub(crate) traits: Traits,
}

/// Why some bytes are no [`Weights`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// They are another kind of file, or weights of a later version.
    #[error("these are not weights from `stratego train` of this version")]
    UnknownFormat,
    /// They were cut short or changed after they were written.
    #[error("the file is damaged")]
    Damaged,
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weights").field("games", &self.games).finish_non_exhaustive()
    }
}

impl Weights {
    /// The weights by which a player plays until it is given others.
    pub fn built_in() -> &'static Self {
        static FILE: &[u8] = include_bytes!("../weights.bin");
        // Read when first needed, so that a session which only referees never pays for it.
        static BUILT_IN: LazyLock<Weights> = LazyLock::new(|| {
            // A test checks this file, so that no process has to before its first move.
            let body = &FILE[HEADER.len()..FILE.len() - CHECKSUM_BYTES];
            Weights::unpack(body).expect("the built-in weights are of this version")
        });
        &BUILT_IN
    }

    /// Reads the content of a file of weights.
    ///
    /// # Errors
    /// It is no such file, or it is damaged.
    pub fn from_bytes(file: &[u8]) -> Result<Self, WeightsError> {
        if file.starts_with(earlier::HEADER) {
            return earlier::weights(file);
        }
        Self::from_body(checked_body(file, HEADER)?)
    }

    /// The files that they have learned from beside self-play, each by its kind, its size and its checksum.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// Adds a file to the [note](Self::note), unless it is there.
    #[doc(hidden)]
    pub fn credit(&mut self, source: &str) {
        let mut sources: Vec<_> = self.note.split_terminator(SOURCE_SEPARATOR).collect();
        for source in source.split_terminator(SOURCE_SEPARATOR) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        self.note = sources.join(SOURCE_SEPARATOR);
    }

    /// The content of a file that holds these weights.
    pub fn to_bytes(&self) -> Vec<u8> {
        with_checksum([HEADER, &self.to_body()].concat())
    }

    pub(crate) fn zeros() -> Self {
        let (note, beliefs, policy, value, placements, shifts, formation, forecast, imitator, traits) =
            Default::default();
        Self { games: 0, note, beliefs, policy, value, placements, shifts, formation, forecast, imitator, traits }
    }

    /// Every number but the count of games, in the order of the file.
    pub(crate) fn parts_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let networks = [self.beliefs.as_mut(), self.policy.as_mut(), self.value.as_mut()];
        let shifts = self.shifts.0.as_flattened_mut();
        let rest = [shifts, self.formation.as_mut(), self.forecast.as_mut(), self.imitator.as_mut()];
        networks.into_iter().chain(self.placements.parts_mut()).chain(rest).chain(self.traits.parts_mut())
    }

    /// Reads what lies between a file's header and its checksum, and refuses numbers that no training gives.
    pub(crate) fn from_body(body: &[u8]) -> Result<Self, WeightsError> {
        let mut weights = Self::unpack(body).ok_or(WeightsError::Damaged)?;
        let are_in_range = weights.parts_mut().flatten().all(|number| number.abs() <= LARGEST_NUMBER);
        if are_in_range && weights.games <= MOST_GAMES { Ok(weights) } else { Err(WeightsError::Damaged) }
    }

    /// The note, the count of games and then the numbers, if there are just as many as there should be.
    fn unpack(body: &[u8]) -> Option<Self> {
        let (note, rest) = body.split_at(memchr::memchr(b'\n', body)?);
        let note = String::from_utf8_lossy(note).into_owned();
        let (games, numbers) = rest[1..].split_first_chunk()?;
        let mut weights = Self { games: u64::from_le_bytes(*games), note, ..Self::zeros() };
        let (mut words, rest) = numbers.as_chunks();
        for part in weights.parts_mut() {
            let stored = words.split_off(..part.len())?;
            for (number, &word) in part.iter_mut().zip(stored) {
                *number = f32::from_le_bytes(word);
            }
        }
        (words.is_empty() && rest.is_empty()).then_some(weights)
    }

    pub(crate) fn to_body(&self) -> Vec<u8> {
        let mut body = [self.note.as_bytes(), b"\n", &self.games.to_le_bytes()].concat();
        for part in self.clone().parts_mut() {
            body.extend(part.iter().flat_map(|number| number.to_le_bytes()));
        }
        body
    }
}

pub(crate) fn with_checksum(mut file: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&file);
    file.extend(checksum.to_le_bytes());
    file
}

/// What lies between a file's header and its checksum, if both are right.
pub(crate) fn checked_body<'a>(file: &'a [u8], header: &[u8]) -> Result<&'a [u8], WeightsError> {
    let rest = file.strip_prefix(header).ok_or(WeightsError::UnknownFormat)?;
    let (body, checksum) = rest.split_last_chunk::<CHECKSUM_BYTES>().ok_or(WeightsError::Damaged)?;
    let is_whole = crc32fast::hash(&file[..header.len() + body.len()]) == u32::from_le_bytes(*checksum);
    if is_whole { Ok(body) } else { Err(WeightsError::Damaged) }
}
