//! All that the player has learned, and the file that holds it. `docs/training.md` says how it was learned.

use std::sync::OnceLock;

use super::beliefs::formation::Formation;
use super::network::Network;
use super::setup::Placements;
use super::tuning::Shifts;
use crate::game::Rank;

/// The number changes whenever the inputs or the layout do.
const HEADER: &[u8] = b"stratego weights 2\n";

static BUILT_IN: &[u8] = include_bytes!("weights.bin");
/// Filled when the player is first needed, so that a session which only referees never pays for it.
static IN_USE: OnceLock<Weights> = OnceLock::new();

/// Bytes that are not weights of this version.
#[derive(Debug, thiserror::Error)]
#[error("these are not weights from `stratego train` of this version")]
pub(crate) struct NotWeights;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Weights {
    /// How many games they have learned from.
    pub(crate) games: u64,
    pub(crate) beliefs: Network<{ Rank::COUNT }>,
    pub(crate) policy: Network<1>,
    pub(crate) value: Network<2>,
    pub(crate) placements: Placements,
    pub(crate) shifts: Shifts,
    pub(crate) formation: Formation,
}

impl Weights {
    pub(crate) fn in_use() -> &'static Self {
        IN_USE.get_or_init(|| Self::from_bytes(BUILT_IN).expect("the built-in weights are of this version"))
    }

    /// Makes the whole process play with these, unless it has already begun to play with others.
    #[cfg(feature = "cli")]
    pub(crate) fn install(self) {
        IN_USE.get_or_init(|| self);
    }

    /// Every number but the count of games, in the order of the file.
    pub(crate) fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let networks = [self.beliefs.as_mut(), self.policy.as_mut(), self.value.as_mut()];
        let tables = self.placements.numbers_mut().chain(self.shifts.0.as_flattened_mut());
        networks.into_iter().flatten().chain(tables).chain(self.formation.as_mut())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, NotWeights> {
        let body = bytes.strip_prefix(HEADER).ok_or(NotWeights)?;
        let (games, body) = body.split_first_chunk().ok_or(NotWeights)?;
        let mut weights = Self { games: u64::from_le_bytes(*games), ..Self::default() };
        let (words, rest) = body.as_chunks();
        let mut numbers = words.iter().map(|&word| f32::from_le_bytes(word));
        let is_sound = numbers.clone().fold(true, |so_far, number| so_far & number.is_finite());
        if !is_sound || !rest.is_empty() || words.len() != weights.numbers_mut().count() {
            return Err(NotWeights);
        }
        weights.numbers_mut().for_each(|slot| *slot = numbers.next().unwrap_or_default());
        Ok(weights)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [HEADER, &self.games.to_le_bytes()].concat();
        bytes.extend(self.clone().numbers_mut().flat_map(|number| number.to_le_bytes()));
        bytes
    }
}
