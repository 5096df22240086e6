//! A session whose own game is on the shelf, and so outlasts the server.

use super::Conversation;
use super::kept::Loan;
use crate::protocol;
use crate::refusal::Refusal;
use crate::web::gate::Access;
use crate::web::secret::Secret;
use crate::web::shelf::check_room;
use crate::web::socket::Farewell;
use crate::web::storage::shelf;

/// The item that holds a session's own game.
pub(super) struct Shelved {
    name: Secret,
    /// The record as it was last stored.
    record: String,
}

impl<'a> Conversation<'a> {
    /// Serves `?game=NAME`. A game has one connection at a time, or each would overwrite the other's moves.
    pub(super) async fn resume_shelved(&mut self, name: &str, loan: &mut Option<Loan<'a>>) -> Result<(), Farewell> {
        let name = name.parse::<Secret>().ok().filter(|_| self.access == Access::Token);
        let name = name.ok_or(Farewell::NoSuchSession)?;
        *loan = Some(self.shared.sessions.resume(self.access, name, false, self.socket.takeover()).await);
        let stored = self.shared.rooms.storage().read(move |db| shelf::record(db, &name.to_string())).await;
        if let Some(record) = stored.map_err(|_| Farewell::Failed)? {
            self.client.session.restore(&record).map_err(|_| Farewell::Failed)?;
        }
        self.shelved = Some(Shelved { name, record: self.client.session.own_record() });
        Ok(())
    }

    /// Makes what a line did to the game durable, or else takes it back.
    pub(super) async fn shelve(&mut self, line: &[u8]) -> Result<(), Refusal> {
        let Some(shelved) = self.shelved.as_mut().filter(|_| protocol::is_change(line)) else { return Ok(()) };
        let (name, storage) = (shelved.name, self.shared.rooms.storage());
        let record = self.client.session.own_record();
        if record == shelved.record {
            return Ok(());
        }
        let copy = record.clone();
        let stored = async {
            check_room(storage, name).await?;
            storage.write(move |db, _| shelf::save_record(db, &name.to_string(), &copy)).await
        };
        let outcome = stored.await;
        match outcome {
            Ok(()) => shelved.record = record,
            Err(_) => self.client.session.restore(&shelved.record)?,
        }
        outcome
    }
}
