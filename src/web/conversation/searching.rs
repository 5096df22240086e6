//! The commands `go`, `play` and `perft`, which run on a thread while the socket is watched.

use tokio::sync::{mpsc, watch};

use super::Conversation;
use crate::game::Status;
use crate::protocol::{Ahead, Client, Search};
use crate::refusal::{Code, Refusal};
use crate::web::gate::Access;
use crate::web::limits::{SEARCHES_FOR_TOKEN, SEARCHES_PER_LINK};
use crate::web::numbered::Report;
use crate::web::socket::Farewell;
use crate::web::thinking;

/// `info` lines are for display, so those beyond this that a slow client has not taken are dropped.
const MOST_UNSENT_INFOS: usize = 256;

/// The connection, as the search's thread sees it.
struct Connection {
    ahead: watch::Receiver<Ahead>,
    infos: mpsc::Sender<String>,
}

impl Client for Connection {
    fn ahead(&mut self) -> Ahead {
        if self.infos.is_closed() { Ahead::Stop } else { *self.ahead.borrow() }
    }

    fn info(&mut self, lines: &[u8]) {
        let _ = self.infos.try_send(String::from_utf8_lossy(lines).into_owned());
    }
}

impl Conversation<'_> {
    /// A link's holder gets no advice while its table's game is on, not even about a game of its own.
    pub(super) async fn check_may_search(&mut self) -> Result<(), Refusal> {
        let Access::Link { table, .. } = self.access else { return Ok(()) };
        let status = self.shared.rooms.room(table).enter().await?.table().status();
        match status {
            Status::Over(_) => Ok(()),
            _ => Err(Code::Forbidden.because("a link's holder may not search until its table's game is over")),
        }
    }

    pub(super) async fn search(&mut self, search: Search) -> Result<Result<String, Refusal>, Farewell> {
        if let Err(refusal) = self.check_may_search().await {
            return Ok(Err(refusal));
        }
        let share = self.access.choose(SEARCHES_FOR_TOKEN, SEARCHES_PER_LINK);
        let _permit = match self.shared.searches.take(self.access, share) {
            Ok(permit) => permit,
            Err(most) => {
                return Ok(Err(
                    Code::Limit.because(format_args!("this server runs {most} searches at a time; try again"))
                ));
            }
        };
        let memory = search.memory(self.client.session.computer());
        let _charge = match self.shared.budget.charge(crate::web::budget::Payer::Client(self.access), memory) {
            Ok(charge) => charge,
            Err(refusal) => return Ok(Err(refusal)),
        };
        self.socket.flush().await?;
        let makes_move = search.makes_move();
        let (ahead, told_ahead) = watch::channel(self.socket.ahead());
        let (info_sender, mut infos) = mpsc::channel(MOST_UNSENT_INFOS);
        let mut connection = Connection { ahead: told_ahead, infos: info_sender };
        let mut session = std::mem::take(&mut self.client.session);
        let running = thinking::start(move || {
            let answer = session.search(search, &mut connection);
            (session, answer)
        });
        let followed = self.follow(&ahead, &mut infos).await;
        drop(infos);
        let (session, answer) = running.await.ok_or(Farewell::Failed)?;
        self.client.session = session;
        let reply = self.client.render(&answer);
        // A search that a lost connection cut short is done again, unless it has made its move.
        if let Some(numbering) = self.client.numbering.as_mut().filter(|_| followed.is_err() && makes_move) {
            numbering.finish(reply.clone());
        }
        followed.map(|()| Ok(reply))
    }

    /// Passes `stop` to a search and its `info` lines to the client, until it has ended.
    async fn follow(
        &mut self,
        ahead: &watch::Sender<Ahead>,
        infos: &mut mpsc::Receiver<String>,
    ) -> Result<(), Farewell> {
        loop {
            tokio::select! {
                info = infos.recv() => match info {
                    Some(info) => self.send_info(info).await?,
                    None => return Ok(()),
                },
                watched = self.socket.watch() => {
                    watched?;
                    ahead.send_replace(self.socket.ahead());
                }
            }
        }
    }

    async fn send_info(&mut self, info: String) -> Result<(), Farewell> {
        match self.client.numbering {
            Some(_) => self.socket.write_report(&Report::Info(info)).await?,
            None => self.socket.write_lines(info).await?,
        }
        self.socket.flush().await
    }
}
