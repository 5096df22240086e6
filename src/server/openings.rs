//! How many tables one client may open.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::Instant;

use crate::host::lock;
use crate::refusal::{Cause, Refusal};
use crate::server::limits::{TABLES_PER_ADDRESS, TABLES_PER_ADDRESS_PERIOD, UNFINISHED_TABLES_PER_SESSION};
use crate::server::storage::Storage;
use crate::server::storage::rows::{self, TableId};

/// The tables that each address has opened in the present period.
pub(super) struct OpenedTables(Mutex<(Instant, HashMap<IpAddr, usize>)>);

impl OpenedTables {
    pub(super) fn new() -> Self {
        Self(Mutex::new((Instant::now(), HashMap::new())))
    }

    /// Counts one more table, or refuses it.
    pub(super) fn count(&self, peer: IpAddr, now: Instant) -> Result<(), Refusal> {
        let (began, counts) = &mut *lock(&self.0);
        if now.duration_since(*began) >= TABLES_PER_ADDRESS_PERIOD {
            *began = now;
            counts.clear();
        }
        let count = counts.entry(peer).or_default();
        if *count >= TABLES_PER_ADDRESS {
            return Err(Cause::TooManyTables { most: TABLES_PER_ADDRESS }.into());
        }
        *count += 1;
        Ok(())
    }
}

/// Refuses another table if too many of those that a session has `opened` are unfinished.
pub(super) async fn check_room(opened: &mut Vec<TableId>, storage: &Storage) -> Result<(), Refusal> {
    const MOST: usize = UNFINISHED_TABLES_PER_SESSION;
    if opened.len() >= MOST {
        let tables = opened.clone();
        *opened = storage.read(move |db| rows::unfinished(db, &tables)).await?;
    }
    if opened.len() >= MOST {
        return Err(Cause::TooManyUnfinished { most: MOST }.into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_uses_up_only_its_own_day() {
        let (openings, now) = (OpenedTables::new(), Instant::now());
        let [greedy, modest] = [1, 2].map(|last| IpAddr::from([127, 0, 0, last]));
        let granted = (0..).take_while(|_| openings.count(greedy, now).is_ok()).count();
        assert_eq!(granted, TABLES_PER_ADDRESS);
        assert!(openings.count(modest, now).is_ok());
        assert!(openings.count(greedy, now + TABLES_PER_ADDRESS_PERIOD).is_ok());
    }
}
