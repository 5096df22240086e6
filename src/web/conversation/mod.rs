//! A client's session over a socket: a line in, a reply out.

mod kept;
mod openings;
mod resuming;
mod searching;
mod seating;
mod shelved;
mod waiting;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::WebSocket;
use tokio::sync::Semaphore;

pub(super) use kept::Sessions;
pub(super) use openings::Openings;

use super::Shared;
use super::budget::{Budget, Charge, Payer};
use super::gate::Access;
use super::http::Parameters;
use super::limits::{COMPUTER_MOVES_PER_SESSION, THREADS_FOR_LINK, THREADS_FOR_TOKEN, memory};
use super::listener::Peer;
use super::numbered::Report;
use super::rooms::Entered;
use super::socket::{Farewell, Socket};
use super::storage::rows::{Change, TableId};
use crate::protocol::{self, Answer, LineKind, Session, Step, Visit};
use crate::refusal::Refusal;
use crate::table::Guest;
use resuming::Numbering;
use seating::{Minted, Seat};
use shelved::Shelved;

/// A client that has kept a thread busy for this long rests for as long again.
const STINT: Duration = Duration::from_millis(2);

/// All that belongs to a session, and may outlive its connection.
struct Client {
    session: Session,
    charge: Charge,
    /// For a reply that is on its way out.
    reply_charge: Charge,
    seat: Option<Seat>,
    /// `table invite` has cancelled its key, and no `wait` has said so.
    was_put_off: bool,
    /// The tables that it has opened, less some that are known to be finished.
    opened: Vec<TableId>,
    computer_share: Arc<Semaphore>,
    numbering: Option<Numbering>,
}

impl Client {
    fn new(access: Access, budget: &Budget) -> Result<Box<Self>, Refusal> {
        Ok(Box::new(Self {
            charge: budget.charge(Payer::Client(access), memory::SESSION)?,
            reply_charge: budget.open(Payer::Client(access)),
            session: Session::confined(access.choose(THREADS_FOR_TOKEN, THREADS_FOR_LINK)),
            seat: None,
            was_put_off: false,
            opened: Vec::new(),
            computer_share: Arc::new(Semaphore::new(COMPUTER_MOVES_PER_SESSION)),
            numbering: None,
        }))
    }

    /// Renders a reply that may be long, if there is room for it.
    fn render_within_budget(&mut self, answer: &Answer) -> Result<String, Refusal> {
        let mut length = Counter(0);
        let _ = self.session.write(answer, &mut length);
        if length.0 > memory::SMALL_MESSAGE {
            self.reply_charge.resize(length.0 * if self.numbering.is_some() { 5 } else { 2 })?;
        }
        Ok(self.render(answer))
    }

    fn render(&self, answer: &Answer) -> String {
        const USUAL_LENGTH: usize = 128;
        let mut text = Vec::with_capacity(USUAL_LENGTH);
        let written = self.session.write(answer, &mut text);
        debug_assert!(written.is_ok(), "writing to memory cannot fail");
        String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    fn refuse(&self, refusal: Refusal) -> String {
        self.render(&Answer::refused(refusal))
    }

    /// Makes a command's change durable, along with its reply if the client may ask for that again.
    async fn commit(
        &self,
        entered: &mut Entered<'_>,
        mut change: Change,
        reply: &str,
        guest: &Guest,
        minted: Option<&Minted>,
    ) -> Result<(), Refusal> {
        change.receipt = self.numbering.as_ref().map(|numbering| numbering.receipt(reply, guest, minted));
        if entered.table().has_computer() {
            entered.set_computer_share(Arc::clone(&self.computer_share));
        }
        entered.commit(change).await
    }
}

struct Counter(usize);

impl std::io::Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Serves a socket after its handshake. Refusals are close frames, since a page cannot read an HTTP status.
pub(super) async fn serve(shared: &Shared, frames: WebSocket, access: Access, peer: Peer, parameters: Parameters) {
    let mut socket = Socket::new(frames, peer.meter.clone(), shared.budget.open(Payer::Client(access)));
    let mut stopping = shared.stopping.subscribe();
    let farewell = tokio::select! {
        biased;
        _ = stopping.wait_for(|&is_stopping| is_stopping) => Farewell::Stopping,
        Err(farewell) = begin(shared, &mut socket, access, peer, parameters) => farewell,
    };
    socket.close(farewell).await;
}

/// A conversation has no other end than a farewell.
type Ended = Result<std::convert::Infallible, Farewell>;

async fn begin(shared: &Shared, socket: &mut Socket, access: Access, peer: Peer, parameters: Parameters) -> Ended {
    let share = access.choose(shared.capacity.sockets_for_token(), shared.capacity.sockets_per_link());
    let _permit = shared.sockets.take(access, share).map_err(Farewell::TooManySockets)?;
    peer.meter.replace(shared.budget.charge(Payer::Client(access), memory::SOCKET).map_err(|_| Farewell::NoMemory)?);
    let client = Client::new(access, &shared.budget).map_err(|_| Farewell::NoMemory)?;
    let mut conversation =
        Conversation { shared, socket, access, peer: peer.network, client, shelved: None, busy: Duration::ZERO };
    let mut loan = None;
    let Err(farewell): Ended = async {
        match (parameters.client, parameters.session, parameters.game) {
            (Some(secret), ..) => Box::pin(conversation.resume_numbered(&secret, &mut loan)).await?,
            (None, Some(id), _) => Box::pin(conversation.resume_kept(&id, &mut loan)).await?,
            (None, None, Some(name)) => Box::pin(conversation.resume_shelved(&name, &mut loan)).await?,
            (None, None, None) => {}
        }
        conversation.run().await
    }
    .await;
    let mut client = conversation.client;
    if let Some(seat) = &mut client.seat {
        seat.depart().await;
    }
    if let Some(loan) = loan.filter(|_| !matches!(farewell, Farewell::Quit | Farewell::Failed)) {
        loan.give_back(client);
    }
    Err(farewell)
}

struct Conversation<'a> {
    shared: &'a Shared,
    socket: &'a mut Socket,
    access: Access,
    peer: IpAddr,
    client: Box<Client>,
    shelved: Option<Shelved>,
    /// The time that its commands have taken since it last rested.
    busy: Duration,
}

/// What is left to do for a line once the session has read it.
enum Next {
    Reply(String),
    Step(Step),
}

impl Conversation<'_> {
    async fn run(&mut self) -> Ended {
        loop {
            let line = self.socket.next_line().await?;
            let repeated = self.client.numbering.as_mut().and_then(Numbering::take_missed_reply);
            let reply = match repeated {
                Some(reply) => reply,
                None => self.answer(&line).await?,
            };
            let reply = match self.shelve(&line).await {
                Ok(()) => reply,
                Err(refusal) => self.client.refuse(refusal),
            };
            self.send(reply).await?;
            self.client.reply_charge.settle(0);
            self.client.charge.settle(memory::SESSION + self.client.session.memory());
            if self.busy > STINT {
                self.socket.flush().await?;
                tokio::time::sleep(std::mem::take(&mut self.busy)).await;
            }
        }
    }

    async fn send(&mut self, reply: String) -> Result<(), Farewell> {
        let warning = self.client.session.take_warning();
        let Some(numbering) = &mut self.client.numbering else {
            if let Some(warning) = warning {
                // Only once, so that no client can fill the server's stderr.
                self.shared.warned.call_once(|| (self.shared.warn)(warning));
            }
            return self.socket.write_lines(reply).await;
        };
        numbering.finish(reply.clone());
        let report =
            Report::Reply { text: reply, bookmark: self.client.bookmark(), warning: warning.map(str::to_owned) };
        self.socket.write_report(&report).await
    }

    async fn answer(&mut self, line: &[u8]) -> Result<String, Farewell> {
        let step = match self.step(line).await {
            Ok(Next::Reply(reply)) => return Ok(reply),
            Ok(Next::Step(step)) => step,
            Err(_) if protocol::classify(line) == LineKind::Quit => Step::Quit,
            Err(refusal) => return Ok(self.client.refuse(refusal)),
        };
        let outcome = match step {
            Step::Nothing => Ok(String::new()),
            // `forbidden` comes before any fault but one of syntax.
            Step::Answer(answer) if answer.is_refusal() && protocol::is_search(line) => {
                Box::pin(self.check_may_search()).await.map(|()| self.client.render(&answer))
            }
            Step::Answer(answer) => Ok(self.client.render(&answer)),
            Step::Quit => {
                self.send(self.client.render(&Answer::done())).await?;
                return Err(Farewell::Quit);
            }
            Step::Search(search) => Box::pin(self.search(search)).await?,
            Step::Wait(longest) => self.wait(longest).await?,
            Step::Table(command) => Box::pin(self.seat(command)).await,
        };
        Ok(outcome.unwrap_or_else(|refusal| self.client.refuse(refusal)))
    }

    /// Has the session read a line, at the client's table if it has one.
    async fn step(&mut self, line: &[u8]) -> Result<Next, Refusal> {
        let room = self.client.room();
        let mut visited = self.client.enter(room.as_ref()).await?;
        let start = Instant::now();
        if visited.is_none() {
            let session = &self.client.session;
            self.client.charge.resize(memory::SESSION + session.memory() + session.most_growth(line))?;
        }
        let visit = visited.as_mut().map(|(entered, guest)| visit(entered, guest));
        let step = self.client.session.step(line, visit);
        let change = visited.as_mut().and_then(|(entered, _)| entered.take_change());
        let next = match step {
            Step::Answer(answer) if !answer.is_refusal() => Next::Reply(self.client.render_within_budget(&answer)?),
            step => Next::Step(step),
        };
        self.busy += start.elapsed();
        let Some((mut entered, guest)) = visited else { return Ok(next) };
        match (change, &next) {
            (Some(change), Next::Reply(reply)) => self.client.commit(&mut entered, change, reply, &guest, None).await?,
            // The command only found that a side had run out of time.
            (Some(change), Next::Step(_)) => entered.commit(change).await?,
            (None, _) => entered.pay()?,
        }
        self.client.note_told(guest);
        Ok(next)
    }
}

fn visit<'a>(entered: &'a mut Entered<'_>, guest: &'a mut Guest) -> Visit<'a> {
    Visit { now: entered.now, table: entered.table(), guest }
}
