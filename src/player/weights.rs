//! All that the player has learned, and the file that holds it. `docs/training.md` says how it was learned.

use std::sync::OnceLock;

use super::beliefs::formation::Formation;
use super::network::Network;
use super::setup::Placements;
use super::tuning::Shifts;
use crate::game::Rank;

/// A file is this line, a body, and a checksum. The number changes whenever the inputs or the layout do.
pub(crate) const HEADER: &[u8] = b"stratego weights 3\n";
pub(crate) const CHECKSUM_BYTES: usize = size_of::<u32>();

static BUILT_IN: &[u8] = include_bytes!("weights.bin");
/// Filled when the player is first needed, so that a session which only referees never pays for it.
static IN_USE: OnceLock<Weights> = OnceLock::new();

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
        let body = &BUILT_IN[HEADER.len()..BUILT_IN.len() - CHECKSUM_BYTES];
        IN_USE.get_or_init(|| Self::from_body(body).expect("the built-in weights are of this version"))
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

    /// Reads the count of games and then the numbers, if there are just as many as the weights have.
    pub(crate) fn from_body(body: &[u8]) -> Option<Self> {
        let (games, numbers) = body.split_first_chunk()?;
        let mut weights = Self { games: u64::from_le_bytes(*games), ..Self::default() };
        let (words, []) = numbers.as_chunks() else { return None };
        if words.len() != weights.numbers_mut().count() {
            return None;
        }
        weights.numbers_mut().zip(words).for_each(|(slot, &word)| *slot = f32::from_le_bytes(word));
        Some(weights)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn to_body(&self) -> Vec<u8> {
        let mut body = self.games.to_le_bytes().to_vec();
        body.extend(self.clone().numbers_mut().flat_map(|number| number.to_le_bytes()));
        body
    }
}
