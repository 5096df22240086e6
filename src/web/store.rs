//! The sessions that a later connection may resume.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::link::{Farewell, Switch};
use crate::Session;

const MOST_GAMES: usize = 256;
/// How long a session is kept after its last connection.
const LIFETIME: Duration = Duration::from_secs(12 * 60 * 60);

#[derive(Default)]
pub(super) struct Store {
    entries: Mutex<HashMap<String, Entry>>,
    loan_ended: Condvar,
}

enum Entry {
    Lent(Switch),
    Idle { session: Box<Session>, until: Instant },
}

/// A session that a connection is using. Unless it is given back, it ends with the loan.
pub(super) struct Loan<'a> {
    pub(super) session: Box<Session>,
    claim: Claim<'a>,
}

struct Claim<'a> {
    store: &'a Store,
    id: String,
    returned: Option<Box<Session>>,
}

impl Store {
    /// Keeps a session under a new id. When the store is full it is refused, so that no one's game is dropped.
    pub(super) fn add(&self, session: Session, user: &Switch) -> Result<Loan<'_>, Farewell> {
        let mut entries = self.entries();
        if entries.len() >= MOST_GAMES {
            return Err(Farewell::TooManyGames(MOST_GAMES));
        }
        let id = super::secret();
        entries.insert(id.clone(), Entry::Lent(user.clone()));
        Ok(self.loan(id, Box::new(session)))
    }

    /// Takes a session over from any connection that still has it: a reloaded page may come before the old one goes.
    pub(super) fn resume(&self, id: &str, user: &Switch) -> Result<Loan<'_>, Farewell> {
        let mut entries = self.entries();
        loop {
            let entry = entries.get_mut(id).ok_or(Farewell::NoSuchSession)?;
            match std::mem::replace(entry, Entry::Lent(user.clone())) {
                Entry::Idle { session, .. } => return Ok(self.loan(id.to_owned(), session)),
                Entry::Lent(rival) => {
                    rival.end(Farewell::Resumed);
                    *entry = Entry::Lent(rival);
                }
            }
            entries = self.loan_ended.wait(entries).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn loan(&self, id: String, session: Box<Session>) -> Loan<'_> {
        Loan { session, claim: Claim { store: self, id, returned: None } }
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.entries_at(Instant::now())
    }

    /// Drops the sessions that have expired by then.
    fn entries_at(&self, now: Instant) -> MutexGuard<'_, HashMap<String, Entry>> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|_, entry| !matches!(entry, Entry::Idle { until, .. } if *until < now));
        entries
    }
}

impl Loan<'_> {
    pub(super) fn id(&self) -> &str {
        &self.claim.id
    }

    pub(super) fn give_back(mut self) {
        self.claim.returned = Some(self.session);
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let mut entries = self.store.entries();
        match self.returned.take() {
            Some(session) => entries.insert(self.id.clone(), Entry::Idle { session, until: Instant::now() + LIFETIME }),
            None => entries.remove(&self.id),
        };
        self.store.loan_ended.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_session_without_a_connection_expires() {
        let (store, user) = (Store::default(), Switch::default());
        let [idle, busy] = [(); 2].map(|()| store.add(Session::new(), &user).unwrap());
        let idle_id = idle.id().to_owned();
        idle.give_back();

        assert_eq!(store.entries_at(Instant::now() + LIFETIME / 2).len(), 2);
        assert!(store.entries_at(Instant::now() + LIFETIME * 2).keys().eq([busy.id()]));
        assert_eq!(store.resume(&idle_id, &user).err(), Some(Farewell::NoSuchSession));
    }
}
