//! The sessions that a later connection may resume.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::{Mutex as AsyncMutex, Notify, OwnedMutexGuard};

use super::Client;
use crate::host::lock;
use crate::web::gate::Access;
use crate::web::limits::{KEPT_SESSIONS, KEPT_SESSIONS_FOR_TOKEN, KEPT_SESSIONS_PER_LINK, SESSION_LIFETIME};
use crate::web::quota::{Permit, Quota};
use crate::web::secret::{Digest, Secret};
use crate::web::socket::Farewell;

const SWEEP_INTERVAL: Duration = Duration::from_secs(60);

/// A session is found only through the address by which it was made, so resuming grants nothing new.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name {
    access: Access,
    id: Digest,
    is_numbered: bool,
}

struct Entry {
    /// Ends the connection that last asked for the session.
    takeover: Arc<Notify>,
    client: Arc<AsyncMutex<Option<Box<Client>>>>,
    /// `None` while a connection has it.
    expires: Option<Instant>,
    permit: Option<Permit<Access>>,
}

pub(crate) struct Sessions {
    entries: Mutex<HashMap<Name, Entry>>,
    promised: Quota<Access>,
    /// A numbered session can be rebuilt, so it is never refused, and is kept only while there is room.
    spare: Quota<Access>,
}

/// A connection's hold on a session. Unless the client is given back, the session ends with the loan.
pub(super) struct Loan<'a> {
    sessions: &'a Sessions,
    name: Name,
    takeover: Arc<Notify>,
    client: OwnedMutexGuard<Option<Box<Client>>>,
}

const fn share(access: Access) -> usize {
    access.choose(KEPT_SESSIONS_FOR_TOKEN, KEPT_SESSIONS_PER_LINK)
}

impl Sessions {
    pub(crate) fn new() -> Self {
        Self { entries: Mutex::default(), promised: Quota::new(KEPT_SESSIONS), spare: Quota::new(KEPT_SESSIONS) }
    }

    /// Makes room for a new session. If there is none it is refused, so that no one's game is dropped.
    pub(super) async fn add(&self, access: Access, id: Secret, takeover: Arc<Notify>) -> Result<Loan<'_>, Farewell> {
        let permit = self.promised.take(access, share(access)).map_err(Farewell::TooManyGames)?;
        Ok(self.borrow(Name { access, id: id.digest(), is_numbered: false }, takeover, Some(permit)).await)
    }

    /// The loan has no client if there is no such session.
    pub(super) async fn resume(
        &self,
        access: Access,
        id: Secret,
        is_numbered: bool,
        takeover: Arc<Notify>,
    ) -> Loan<'_> {
        self.borrow(Name { access, id: id.digest(), is_numbered }, takeover, None).await
    }

    /// Takes a session over from any connection that still has it: a reloaded page may come before the old one goes.
    async fn borrow(&self, name: Name, takeover: Arc<Notify>, permit: Option<Permit<Access>>) -> Loan<'_> {
        let client = {
            let mut entries = lock(&self.entries);
            let new = || Entry { takeover: Arc::default(), client: Arc::default(), expires: None, permit };
            let entry = entries.entry(name).or_insert_with(new);
            std::mem::replace(&mut entry.takeover, Arc::clone(&takeover)).notify_one();
            entry.expires = None;
            entry.permit.take_if(|_| name.is_numbered);
            Arc::clone(&entry.client)
        };
        Loan { sessions: self, name, takeover, client: client.lock_owned().await }
    }

    pub(crate) async fn look_after(&self) {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            self.expire(Instant::now());
        }
    }

    fn expire(&self, now: Instant) {
        lock(&self.entries).retain(|_, entry| entry.expires.is_none_or(|time| time > now));
    }
}

impl Loan<'_> {
    pub(super) fn take(&mut self) -> Option<Box<Client>> {
        self.client.take()
    }

    pub(super) fn give_back(mut self, client: Box<Client>) {
        *self.client = Some(client);
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut entries = lock(&self.sessions.entries);
        // If another connection is waiting for the session, the entry is its concern.
        let is_own = |entry: &&mut Entry| Arc::ptr_eq(&entry.takeover, &self.takeover);
        let Some(entry) = entries.get_mut(&self.name).filter(is_own) else { return };
        if self.name.is_numbered {
            entry.permit = self.sessions.spare.take(self.name.access, share(self.name.access)).ok();
        }
        entry.expires = Some(Instant::now() + SESSION_LIFETIME);
        if self.client.is_none() || entry.permit.is_none() {
            entries.remove(&self.name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_a_session_without_a_connection_expires() {
        let (sessions, [idle, busy]) = (Sessions::new(), [Secret::random(), Secret::random()]);
        let loan = sessions.add(Access::Token, idle, Arc::default()).await.unwrap();
        loan.give_back(Client::new(Access::Token, &crate::web::budget::Budget::new(1 << 20)).unwrap());
        let _busy = sessions.add(Access::Token, busy, Arc::default()).await.unwrap();

        sessions.expire(Instant::now() + SESSION_LIFETIME / 2);
        assert_eq!(lock(&sessions.entries).len(), 2);
        sessions.expire(Instant::now() + SESSION_LIFETIME * 2);
        assert!(lock(&sessions.entries).keys().map(|name| name.id).eq([busy.digest()]));
        assert!(sessions.resume(Access::Token, idle, false, Arc::default()).await.take().is_none());
    }
}
