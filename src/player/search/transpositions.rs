//! What the search has found out about positions, shared by its threads without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::game::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    AtLeast,
    AtMost,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Transposition {
    pub(super) value: f32,
    pub(super) bound: Bound,
    pub(super) depth: u8,
    pub(super) best: Option<(Square, Square)>,
}

/// An entry, and that entry mixed with its key, so that a torn slot matches no key.
type Slot = [AtomicU64; 2];

pub(crate) struct Transpositions(Box<[Slot]>);

impl Transpositions {
    /// Enough for the most nodes that the search gets before playouts take over.
    pub(crate) const MOST_BYTES: usize = 4 << 20;

    /// A table that suits a search of about so many nodes.
    pub(super) fn for_nodes(nodes: u64) -> Self {
        const NODES_PER_SLOT: u64 = 8;
        const FEWEST_SLOTS: u64 = 256;
        let most_slots = Self::MOST_BYTES / size_of::<Slot>();
        let slots = (nodes / NODES_PER_SLOT).clamp(FEWEST_SLOTS, most_slots as u64).next_power_of_two();
        Self((0..slots).map(|_| [AtomicU64::new(0), AtomicU64::new(0)]).collect())
    }

    #[inline]
    fn slot(&self, key: u64) -> &Slot {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Transposition> {
        let [data_word, check_word] = self.slot(key);
        let data = data_word.load(Relaxed);
        if data ^ check_word.load(Relaxed) != key {
            return None;
        }
        let [depth, bound, from, to] = ((data >> 32) as u32).to_le_bytes().map(usize::from);
        Some(Transposition {
            value: f32::from_bits(data as u32),
            bound: [Bound::AtLeast, Bound::AtMost, Bound::Exact][bound],
            depth: depth as u8,
            best: (from != to).then(|| (Square::from_index(from), Square::from_index(to))),
        })
    }

    #[inline]
    pub(super) fn set(&self, key: u64, Transposition { value, bound, depth, best }: Transposition) {
        let (from, to) = best.map_or((0, 0), |(from, to)| (from.index() as u8, to.index() as u8));
        let data = u64::from(u32::from_le_bytes([depth, bound as u8, from, to])) << 32 | u64::from(value.to_bits());
        let [data_word, check_word] = self.slot(key);
        // A much deeper result cost much more.
        if (data_word.load(Relaxed) >> 32) as u8 > depth + 2 {
            return;
        }
        data_word.store(data, Relaxed);
        check_word.store(data ^ key, Relaxed);
    }
}
