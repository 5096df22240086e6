//! Counts of pieces by rank.

use super::Rank;

/// How many pieces there are of each rank: a whole army, or a part such as its losses.
///
/// It is collected from ranks, or parsed from glyphs.
///
/// ```
/// use stratego::{Army, Rank};
///
/// let army: Army = [Rank::Flag, Rank::Scout, Rank::Scout].into_iter().collect();
/// assert_eq!(army.to_string(), "99F");
/// assert_eq!("f99".parse(), Ok(army));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Army([u8; Rank::COUNT]);

impl Army {
    /// An army that the source spells out, in capital glyphs.
    pub(super) const fn from_glyphs(glyphs: &str) -> Self {
        let mut counts = [0; Rank::COUNT];
        let mut left = glyphs.as_bytes();
        while let [glyph, rest @ ..] = left {
            let mut rank = 0;
            while Rank::ALL[rank].glyph() != *glyph as char {
                rank += 1;
            }
            counts[rank] += 1;
            left = rest;
        }
        Self(counts)
    }

    /// The number of pieces of one rank.
    pub fn count(&self, rank: Rank) -> usize {
        usize::from(self.0[rank as usize])
    }

    /// The number of pieces in all.
    pub fn size(&self) -> usize {
        self.0.iter().copied().map(usize::from).sum()
    }

    /// A rank for each piece, in glyph order.
    pub fn pieces(&self) -> impl Iterator<Item = Rank> + Clone + use<> {
        self.counts().flat_map(|(rank, count)| std::iter::repeat_n(rank, count))
    }

    /// The ranks that are present, in glyph order, with their counts.
    pub fn counts(&self) -> impl Iterator<Item = (Rank, usize)> + Clone + use<> {
        let army = *self;
        Rank::ALL.into_iter().map(move |rank| (rank, army.count(rank))).filter(|&(_, count)| count > 0)
    }

    pub(crate) fn movable(&self) -> usize {
        self.size() - self.count(Rank::Bomb) - self.count(Rank::Flag)
    }

    /// Counts stop at 255, far above any army that fits the board.
    pub(crate) fn add(&mut self, rank: Rank) {
        self.0[rank as usize] = self.0[rank as usize].saturating_add(1);
    }

    pub(crate) fn remove(&mut self, rank: Rank) {
        self.0[rank as usize] = self.0[rank as usize].saturating_sub(1);
    }

    /// The pieces that this has beyond those of `other`.
    pub(crate) fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|rank| self.0[rank].saturating_sub(other.0[rank])))
    }
}

impl FromIterator<Rank> for Army {
    fn from_iter<I: IntoIterator<Item = Rank>>(ranks: I) -> Self {
        let mut army = Self::default();
        ranks.into_iter().for_each(|rank| army.add(rank));
        army
    }
}
