//! Sets of ranks.

use super::Rank;

/// A set of ranks, a bit each. It iterates in glyph order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RankSet(u16);

impl RankSet {
    pub(crate) const EMPTY: Self = Self(0);

    #[inline]
    pub(crate) fn of(rank: Rank) -> Self {
        Self(1 << rank as u16)
    }

    #[inline]
    pub(crate) fn bits(self) -> u16 {
        self.0
    }

    #[inline]
    pub(crate) fn insert(&mut self, rank: Rank) {
        self.0 |= Self::of(rank).0;
    }

    #[inline]
    pub(crate) fn contains(self, rank: Rank) -> bool {
        self.0 & Self::of(rank).0 != 0
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = Rank> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let rank = *Rank::ALL.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(rank)
        })
    }

    #[inline]
    pub(crate) fn keep(self, wanted: impl Fn(Rank) -> bool) -> Self {
        self.iter().filter(|&rank| wanted(rank)).collect()
    }

    /// Those of these ranks that move.
    #[inline]
    pub(crate) fn moving(self) -> Self {
        Self(self.0 & Rank::ALL.into_iter().filter(|rank| rank.can_move()).collect::<Self>().0)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The rank, if there is just one.
    #[inline]
    pub(crate) fn only(self) -> Option<Rank> {
        self.iter().next().filter(|_| self.0.is_power_of_two())
    }
}

impl FromIterator<Rank> for RankSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Rank>>(ranks: I) -> Self {
        let mut set = Self::EMPTY;
        ranks.into_iter().for_each(|rank| set.insert(rank));
        set
    }
}
