//! The memory that clients can make the server hold.
//!
//! Whatever grows with a client's wishes has a [`Charge`], which is raised before the memory is taken.
//! The less urgent a charge, the sooner it is refused, so games in play go on when all else is full.

use super::gate::Access;
use super::quota::{Permit, Quota};
use super::storage::rows::TableId;
use crate::refusal::{Cause, Refusal, Share};

/// A charge above this is more than an ordinary game or reply needs.
const LARGE: usize = 512 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Payer {
    /// All the connections that are not open sockets.
    Lobby,
    Client(Access),
    Table(TableId),
}

impl Payer {
    /// In sixteenths of the budget: what the payer may hold, and how full the budget may be for it to get more.
    const fn caps(self) -> (usize, usize) {
        match self {
            Self::Lobby => (1, 15),
            Self::Client(Access::Token) => (12, 14),
            Self::Client(Access::Link { .. }) => (2, 14),
            Self::Table(_) => (2, 16),
        }
    }
}

pub(super) struct Budget(Quota<Payer>);

/// Bytes of the budget, which are free again when this is dropped.
pub(super) struct Charge {
    permit: Permit<Payer>,
    sixteenth: usize,
}

impl Budget {
    pub(super) fn new(bytes: usize) -> Self {
        Self(Quota::new(bytes))
    }

    /// A charge for nothing so far.
    pub(super) fn open(&self, payer: Payer) -> Charge {
        Charge { permit: self.0.open(payer), sixteenth: self.0.most / 16 }
    }

    pub(super) fn charge(&self, payer: Payer, bytes: usize) -> Result<Charge, Refusal> {
        let mut charge = self.open(payer);
        charge.resize(bytes)?;
        Ok(charge)
    }

    /// Charges for a search, which has to `economise` if there is no room for all its `memory`.
    pub(super) fn charge_search<T>(
        &self,
        payer: Payer,
        search: &mut T,
        memory: fn(&T) -> usize,
        economise: fn(&mut T),
    ) -> Result<Charge, Refusal> {
        self.charge(payer, memory(search)).or_else(|_| {
            economise(search);
            self.charge(payer, memory(search))
        })
    }
}

impl Charge {
    pub(super) const fn bytes(&self) -> usize {
        self.permit.amount()
    }

    /// Shrinking never fails.
    pub(super) fn resize(&mut self, bytes: usize) -> Result<(), Refusal> {
        // Large charges leave a quarter of each cap to the small ones.
        let unit = if bytes > LARGE { self.sixteenth / 4 * 3 } else { self.sixteenth };
        let (share, most) = self.permit.user.caps();
        self.permit.resize(bytes, share * unit, most * unit).map_err(|cap| {
            let whose = match self.permit.user {
                Payer::Client(Access::Link { .. }) if cap == share * unit => Share::Link,
                Payer::Table(_) if cap == share * unit => Share::Table,
                _ => Share::Server,
            };
            Cause::NoMemory { share: whose }.into()
        })
    }

    /// Charges for memory that is already taken, and that another charge has made room for.
    pub(super) fn settle(&mut self, bytes: usize) {
        let _ = self.permit.resize(bytes, usize::MAX, usize::MAX);
    }
}

/// Has the allocator give large blocks back to the system, so that what is free in the budget is free in fact.
pub(super) fn tune_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "glibc has no other way to be told, short of an environment variable")]
    // SAFETY: these calls take no pointers, and only change where later blocks are put.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    fn link(table: TableId) -> Payer {
        Payer::Client(Access::Link { table, link: [0; 32] })
    }

    fn fill(budget: &Budget, payer: Payer, bytes: usize) -> Vec<Charge> {
        std::iter::from_fn(|| budget.charge(payer, bytes).ok()).collect()
    }

    #[test]
    fn a_link_has_its_share_of_which_large_charges_leave_a_quarter() {
        let budget = Budget::new(64 * MIB);
        let large = fill(&budget, link(1), MIB);
        assert_eq!(large.len(), 6);
        assert_eq!(fill(&budget, link(1), MIB / 4).len(), 8);
        assert_eq!(fill(&budget, link(2), MIB).len(), 6);
    }

    #[test]
    fn clients_leave_room_for_connections_and_those_for_tables() {
        let budget = Budget::new(64 * MIB);
        let clients: Vec<_> = (0..20).flat_map(|table| fill(&budget, link(table), MIB / 4)).collect();
        let lobby = fill(&budget, Payer::Lobby, MIB / 4);
        let table = fill(&budget, Payer::Table(1), MIB / 4);
        assert_eq!([clients.len(), lobby.len(), table.len()], [56 * 4, 4 * 4, 4 * 4]);
    }
}
