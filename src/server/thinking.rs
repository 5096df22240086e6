//! Threads for searches, which give way to the rest of the server.

use std::thread;

use tokio::sync::{mpsc, oneshot};

use super::Shared;
use super::budget::{Charge, Payer};
use super::gate::Access;
use super::limits::{SEARCHES_FOR_TOKEN, SEARCHES_PER_LINK};
use crate::hosting::{Found, Origin, Search, SharedSignal};
use crate::refusal::{Cause, Refusal};
use crate::reply::Info;

/// `info` lines are for display, so those beyond this that a slow client has not taken are dropped.
const MOST_UNSENT: usize = 256;

/// What a client's search has to tell.
pub(super) enum Event {
    Info(Info),
    /// Its memory is paid for until its reply is sent.
    Found(Found, Charge),
    Failed,
}

type Report = Box<(Origin, Event)>;

/// The searches of one connection.
#[derive(Default)]
pub(super) struct Searches {
    /// Most connections never search, and are spared its buffer.
    channel: Option<(mpsc::Sender<Report>, mpsc::Receiver<Report>)>,
}

impl Searches {
    /// Starts a search, if the client has room for it.
    pub(super) fn start(
        &mut self,
        shared: &Shared,
        access: Access,
        origin: Origin,
        mut search: Search,
        signal: SharedSignal,
    ) -> Result<(), Refusal> {
        let share = access.choose(SEARCHES_FOR_TOKEN, SEARCHES_PER_LINK);
        let too_many = |most| Refusal::from(Cause::TooManySearches { most });
        let permit = shared.searches.take(access, share).map_err(too_many)?;
        let payer = Payer::Client(access);
        let charge = shared.budget.charge_search(payer, &mut search, Search::memory, Search::economise)?;
        let events = self.channel.get_or_insert_with(|| mpsc::channel(MOST_UNSENT)).0.clone();
        let infos = events.clone();
        let tell = move |info| drop(infos.try_send(Box::new((origin, Event::Info(info)))));
        let running = start(move || search.run(&mut (|| signal.get(), tell)));
        tokio::spawn(async move {
            let event = running.await.map_or(Event::Failed, |found| Event::Found(found, charge));
            drop(permit);
            let _ = events.send(Box::new((origin, event))).await;
        });
        Ok(())
    }

    /// The next event of any of them. It is safe to cancel.
    pub(super) async fn next(&mut self) -> Option<Report> {
        self.channel.as_mut()?.1.recv().await
    }
}

/// Starts work on a thread of its own. The result is `None` if there is no thread to be had, or it panics.
pub(super) fn start<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> impl Future<Output = Option<T>> {
    let (sender, result) = oneshot::channel();
    let think = move || {
        lower_priority();
        let _ = sender.send(work());
    };
    if let Err(error) = thread::Builder::new().name("search".to_owned()).spawn(think) {
        log::error!("cannot start a search: {error}");
    }
    async { result.await.ok() }
}

/// Only on Linux does this apply to the one thread, and not to the whole process.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    {
        const NICENESS: i32 = 5;
        let _ = rustix::process::nice(NICENESS);
    }
}
