//! All that the player has learned, and the file that holds it. `docs/training.md` says how it was learned.

use std::fmt;
use std::sync::LazyLock;

use super::beliefs::formation::Formation;
use super::network::Network;
use super::setup::Placements;
use super::tuning::Shifts;
use crate::game::Rank;

/// A file is this line, a body, and the CRC-32 of both. The number changes whenever the inputs or the layout do.
const HEADER: &[u8] = b"stratego weights 3\n";
/// The earlier format, which has the same body and no checksum.
pub(crate) const HEADER_WITHOUT_CHECKSUM: &[u8] = b"stratego weights 2\n";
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
    pub(crate) beliefs: Network<{ Rank::COUNT }>,
    pub(crate) policy: Network<1>,
    pub(crate) value: Network<2>,
    pub(crate) placements: Placements,
    pub(crate) shifts: Shifts,
    pub(crate) formation: Formation,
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
        static FILE: &[u8] = include_bytes!("weights.bin");
        // Read when first needed, so that a session which only referees never pays for it.
        static BUILT_IN: LazyLock<Weights> = LazyLock::new(|| {
            let body = &FILE[HEADER.len()..FILE.len() - CHECKSUM_BYTES];
            Weights::from_body(body).expect("the built-in weights are of this version")
        });
        &BUILT_IN
    }

    /// Reads the content of a file of weights.
    ///
    /// # Errors
    /// It is no such file, or it is damaged.
    pub fn from_bytes(file: &[u8]) -> Result<Self, WeightsError> {
        match file.strip_prefix(HEADER_WITHOUT_CHECKSUM) {
            Some(body) => Self::from_body(body),
            None => Self::from_body(checked_body(file, HEADER)?),
        }
    }

    /// The content of a file that holds these weights.
    pub fn to_bytes(&self) -> Vec<u8> {
        with_checksum([HEADER, &self.to_body()].concat())
    }

    pub(crate) fn zeros() -> Self {
        let (beliefs, policy, value, placements, shifts, formation) = Default::default();
        Self { games: 0, beliefs, policy, value, placements, shifts, formation }
    }

    /// Every number but the count of games, in the order of the file.
    pub(crate) fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let networks = [self.beliefs.as_mut(), self.policy.as_mut(), self.value.as_mut()];
        let tables = self.placements.numbers_mut().chain(self.shifts.0.as_flattened_mut());
        networks.into_iter().flatten().chain(tables).chain(self.formation.as_mut())
    }

    /// Reads the count of games and then the numbers.
    pub(crate) fn from_body(body: &[u8]) -> Result<Self, WeightsError> {
        let (games, numbers) = body.split_first_chunk().ok_or(WeightsError::Damaged)?;
        let mut weights = Self { games: u64::from_le_bytes(*games), ..Self::zeros() };
        let (words, rest) = numbers.as_chunks();
        if !rest.is_empty() || words.len() != weights.numbers_mut().count() {
            return Err(WeightsError::Damaged);
        }
        let is_sound =
            words.iter().fold(true, |so_far, &word| so_far & (f32::from_le_bytes(word).abs() <= LARGEST_NUMBER));
        weights.numbers_mut().enumerate().for_each(|(index, number)| *number = f32::from_le_bytes(words[index]));
        if is_sound && weights.games <= MOST_GAMES { Ok(weights) } else { Err(WeightsError::Damaged) }
    }

    pub(crate) fn to_body(&self) -> Vec<u8> {
        let mut copy = self.clone();
        let mut words = vec![[0; size_of::<f32>()]; copy.numbers_mut().count()];
        copy.numbers_mut().enumerate().for_each(|(index, number)| words[index] = number.to_le_bytes());
        [&self.games.to_le_bytes(), words.as_flattened()].concat()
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
