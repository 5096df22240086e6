//! The trails of earlier plies, for taking a ply back and for finding a position that a chase repeats.

use std::num::NonZeroU32;

use super::chase::Repeat;
use super::trail::Trail;
use super::vec_memory;

/// The first plies of a chase are searched one by one, so that the usual short chase needs no index.
const SCANNED: usize = 16;

/// Enough that even a chase of a whole game's length leaves only a few placements to each.
const BUCKETS: usize = 1 << 15;

/// What the plies before the last left behind.
#[derive(Clone, Debug, Default)]
pub(super) struct Past {
    /// The trail after each number of plies, from 0, short of the present one.
    trails: Vec<Trail>,
    index: ChaseIndex,
}

impl Past {
    /// The plies played so far.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.trails.len()
    }

    pub(super) const fn memory(&self) -> usize {
        vec_memory(&self.trails) + vec_memory(&self.index.latest) + vec_memory(&self.index.sightings)
    }

    pub(super) fn reserve(&mut self, plies: usize) {
        self.trails.reserve(plies);
    }

    /// Keeps the trail from before a ply.
    #[inline]
    pub(super) fn push(&mut self, before: Trail) {
        self.trails.push(before);
    }

    /// Indexes the placement after the last ply, if a chase has run too long to be searched ply by ply.
    #[inline]
    pub(super) fn index(&mut self, now: &Trail) {
        let ply = self.len();
        if now.chases.began_by(ply.saturating_sub(SCANNED)) {
            self.index.add(now.chases.placement(), ply as u32);
        }
    }

    /// Forgets the last ply, and returns the trail from before it.
    pub(super) fn pop(&mut self) -> Option<Trail> {
        self.index.forget(self.len());
        self.trails.pop()
    }

    /// Forgets every ply, and keeps the memory.
    pub(super) fn clear(&mut self) {
        self.trails.clear();
        self.index.clear();
    }

    /// Whether a chase has been through a placement already.
    pub(super) fn has_seen(&self, Repeat { placement, since }: Repeat) -> bool {
        let mut early = self.trails.iter().skip(since as usize).take(SCANNED);
        early.any(|trail| trail.chases.placement() == placement) || self.index.has_seen(placement, since)
    }
}

/// The placements of long chases, chained by hash with the latest first.
///
/// Unlike a map, it never has to grow, and a search in it ends where the present chase began.
#[derive(Clone, Debug, Default)]
struct ChaseIndex {
    /// The latest sighting in each bucket. It is empty until a chase runs long.
    latest: Vec<Link>,
    sightings: Vec<Sighting>,
}

/// A place among the sightings, counted from 1.
type Link = Option<NonZeroU32>;

#[derive(Clone, Copy, Debug)]
struct Sighting {
    placement: u64,
    ply: u32,
    earlier: Link,
}

fn bucket(placement: u64) -> usize {
    (placement >> (u64::BITS - BUCKETS.ilog2())) as usize
}

impl ChaseIndex {
    #[inline(never)]
    fn add(&mut self, placement: u64, ply: u32) {
        self.latest.resize(BUCKETS, None);
        let latest = &mut self.latest[bucket(placement)];
        self.sightings.push(Sighting { placement, ply, earlier: *latest });
        *latest = NonZeroU32::new(self.sightings.len() as u32);
    }

    /// Forgets ply `number`, which must be the last.
    fn forget(&mut self, number: usize) {
        if let Some(last) = self.sightings.pop_if(|last| last.ply as usize == number) {
            self.latest[bucket(last.placement)] = last.earlier;
        }
    }

    fn clear(&mut self) {
        for sighting in self.sightings.drain(..) {
            self.latest[bucket(sighting.placement)] = None;
        }
    }

    /// Whether a placement was seen after ply `first` or a later one.
    fn has_seen(&self, placement: u64, first: u32) -> bool {
        let follow = |link: Link| link.map(|place| &self.sightings[place.get() as usize - 1]);
        let latest = self.latest.get(bucket(placement)).copied().flatten();
        let chain = std::iter::successors(follow(latest), |sighting| follow(sighting.earlier));
        chain.take_while(|sighting| sighting.ply >= first).any(|sighting| sighting.placement == placement)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placements_that_share_a_bucket_are_told_apart() {
        let mut index = ChaseIndex::default();
        let seen = |index: &ChaseIndex, first| [1, 2, 3].map(|placement| index.has_seen(placement, first));
        assert_eq!(seen(&index, 1), [false; 3]);
        [(1, 20), (2, 21), (1, 30)].into_iter().for_each(|(placement, ply)| index.add(placement, ply));
        index.forget(31);
        assert_eq!((seen(&index, 21), seen(&index, 22)), ([true, true, false], [true, false, false]));
        index.forget(30);
        assert_eq!((seen(&index, 20), seen(&index, 21)), ([true, true, false], [false, true, false]));
        index.clear();
        assert_eq!(seen(&index, 1), [false; 3]);
    }
}
