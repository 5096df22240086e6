//! A client's session over a socket: a line in, a reply out, and what the command did stored in between.

use std::future::pending;
use std::time::Duration;

use axum::extract::ws::WebSocket;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::budget::{Charge, Payer};
use super::gate::Access;
use super::limits::{REQUEST_TIME, SEARCHES_FOR_TOKEN, SEARCHES_PER_LINK, THREADS_FOR_LINK, THREADS_FOR_TOKEN, memory};
use super::listener::Peer;
use super::numbered::{Bookmark, ClientMessage, Numbering, ServerMessage};
use super::seating::Presence;
use super::secret::Secret;
use super::sessions::{State, Stored};
use super::socket::{CloseReason, Socket};
use super::storage::sessions::Door;
use super::{Shared, thinking};
use crate::Reply;
use crate::game::Status;
use crate::hosting::{self, Admission, Answer, Context, Effects, Listener, Next, Search, Seating};
use crate::refusal::{Code, Refusal};
use crate::{Ahead, Command, Session};

/// A client that has kept a thread busy for this long rests for as long again.
const STINT: Duration = Duration::from_millis(2);
/// `info` lines are for display, so those beyond this that a slow client has not taken are dropped.
const MOST_UNSENT_INFOS: usize = 256;

/// The query of a socket's address, which names a way into a stored session.
#[derive(Clone, serde::Deserialize)]
pub(super) struct Parameters {
    /// `new`, or the id of a session.
    session: Option<String>,
    /// The secret of a client that numbers its commands.
    client: Option<String>,
    /// The name of a game on the shelf.
    game: Option<String>,
}

/// Serves a socket after its handshake. Refusals are close frames, since a page cannot read an HTTP status.
pub(super) async fn serve(shared: &Shared, frames: WebSocket, access: Access, peer: Peer, parameters: Parameters) {
    let mut socket = Socket::new(frames, peer.meter.clone(), shared.budget.open(Payer::Client(access)));
    let (mut stopping, interruption) = (shared.stopping.subscribe(), socket.interruption());
    // A conversation is only ever asked to end, so that none is dropped between a change and its storing.
    let interrupt = async {
        let _ = stopping.wait_for(|&is_stopping| is_stopping).await;
        interruption.notify_one();
        pending().await
    };
    let Err(reason): Ended = tokio::select! {
        ended = converse(shared, &mut socket, access, peer, parameters) => ended,
        never = interrupt => never,
    };
    socket.close(if *shared.stopping.borrow() { CloseReason::Stopping } else { reason }).await;
}

type Ended = Result<std::convert::Infallible, CloseReason>;

async fn converse(shared: &Shared, socket: &mut Socket, access: Access, peer: Peer, parameters: Parameters) -> Ended {
    let share = access.choose(shared.capacity.sockets_for_token(), shared.capacity.sockets_per_link());
    let _permit = shared.sockets.take(access, share).map_err(CloseReason::TooManySockets)?;
    let charge = |bytes| shared.budget.charge(Payer::Client(access), bytes).map_err(|_| CloseReason::NoMemory);
    peer.meter.replace(charge(memory::SOCKET)?);
    let mut conversation = Box::new(Conversation {
        shared,
        socket,
        access,
        session: new_session(access),
        charge: charge(memory::SESSION)?,
        reply_charge: charge(0)?,
        presence: Presence::new(access, peer.network),
        stored: None,
        numbering: None,
        may_repeat_seat: false,
        busy: Duration::ZERO,
    });
    let Err(reason) = match Box::pin(conversation.resume(parameters)).await {
        Ok(()) => conversation.run().await,
        Err(reason) => Err(reason),
    };
    Box::pin(conversation.end(reason)).await;
    Err(reason)
}

fn new_session(access: Access) -> Session {
    Session::confined(access.choose(THREADS_FOR_TOKEN, THREADS_FOR_LINK))
}

struct Conversation<'a> {
    shared: &'a Shared,
    socket: &'a mut Socket,
    access: Access,
    session: Session,
    charge: Charge,
    /// For a reply that is on its way out.
    reply_charge: Charge,
    presence: Presence,
    /// `None` for a session that ends with its socket.
    stored: Option<Stored<'a>>,
    numbering: Option<Numbering>,
    /// The frontend of a game on the shelf need not know whether it has taken its seat before.
    may_repeat_seat: bool,
    /// The time that its commands have taken since it last rested.
    busy: Duration,
}

/// Why a command has no reply but an error, or none at all.
enum Failure {
    Refused(Refusal),
    Closed(CloseReason),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<CloseReason> for Failure {
    fn from(reason: CloseReason) -> Self {
        Self::Closed(reason)
    }
}

/// A reply that may be sent, since all that it tells is stored, or else what is still to do.
type Stepped = std::ops::ControlFlow<String, Next>;

impl<'a> Conversation<'a> {
    async fn take_over(&mut self, door: Door, secret: Secret) -> Stored<'a> {
        Stored::take_over(self.shared, door, self.access, secret, self.socket.interruption()).await
    }

    /// Takes up the stored session that the address names, if it names one.
    async fn resume(&mut self, Parameters { session, client, game }: Parameters) -> Result<(), CloseReason> {
        let secret = |text: &str| text.parse::<Secret>().map_err(|_| CloseReason::NoSuchSession);
        match (client, session, game) {
            (Some(client), ..) => self.resume_numbered(secret(&client)?).await?,
            (None, Some(id), _) => {
                let is_new = id == "new";
                let id = if is_new { Secret::random() } else { secret(&id)? };
                let mut stored = self.take_over(Door::Session, id).await;
                if is_new {
                    stored.create().await?;
                }
                let state = stored.load(&mut self.session, &mut self.charge).await?;
                self.presence.restore(self.shared, state.ok_or(CloseReason::NoSuchSession)?).await?;
                self.stored = Some(stored);
                self.socket.write_lines(format!("session {id}")).await?;
            }
            (None, None, Some(_)) if self.access != Access::Token => return Err(CloseReason::NoSuchSession),
            (None, None, Some(name)) => {
                let mut stored = self.take_over(Door::Game, secret(&name)?).await;
                let state = stored.load(&mut self.session, &mut self.charge).await?;
                self.presence.restore(self.shared, state.unwrap_or_default()).await?;
                self.stored = Some(stored);
                self.may_repeat_seat = self.session.seat().is_some();
            }
            (None, None, None) => {}
        }
        Ok(())
    }

    async fn resume_numbered(&mut self, secret: Secret) -> Result<(), CloseReason> {
        let first = timeout(REQUEST_TIME, self.socket.begin_numbering()).await.map_err(|_| CloseReason::Garbled)?;
        let ClientMessage::Resume { next, bookmark } = first? else { return Err(CloseReason::Garbled) };
        let mut bookmark = bookmark.unwrap_or_default();
        let mut stored = self.take_over(Door::Client, secret).await;
        let kept = stored.load(&mut self.session, &mut self.charge).await?.is_some();
        if bookmark.has_game && !stored.has_game() {
            return Err(CloseReason::NoSuchSession);
        }
        self.numbering =
            Some(Numbering::resume(stored.name, secret, next, stored.last_reply.take().as_deref(), &mut bookmark));
        self.session.adopt(&bookmark.settings);
        let seat = bookmark.seat.as_ref().map(|(key, guest)| (key.digest(), guest.clone()));
        let state = State { seat, was_put_off: bookmark.was_put_off, ..State::default() };
        self.presence.restore(self.shared, state).await?;
        self.presence.key = bookmark.seat.map(|(key, _)| key);
        stored.note_saved(&self.session);
        self.stored = Some(stored);
        self.socket.write_message(&ServerMessage::Resumed { kept }).await
    }

    async fn end(&mut self, reason: CloseReason) {
        let state = self.state();
        self.presence.leave().await;
        if let Some(stored) = self.stored.take().filter(|_| reason != CloseReason::Failed) {
            stored.close(&state, reason == CloseReason::Quit).await;
        }
    }

    fn state(&self) -> State {
        State { saved: self.session.saved(), seat: self.presence.seat(), was_put_off: self.presence.was_put_off }
    }

    async fn run(&mut self) -> Ended {
        loop {
            let line = self.socket.next_line().await?;
            let reply = match self.numbering.as_mut().and_then(Numbering::take_missed_reply) {
                Some(reply) => Ok(reply),
                None => self.answer(&line).await,
            };
            match reply {
                Ok(reply) => self.send(reply).await?,
                Err(Failure::Refused(refusal)) => self.send(self.session.render(&Err(refusal))).await?,
                Err(Failure::Closed(reason)) => return Err(reason),
            }
            self.reply_charge.settle(0);
            self.charge.settle(memory::SESSION + self.session.memory());
            if self.busy > STINT {
                self.socket.flush().await?;
                sleep(std::mem::take(&mut self.busy)).await;
            }
        }
    }

    async fn send(&mut self, text: String) -> Result<(), CloseReason> {
        let Some(numbering) = &mut self.numbering else { return self.socket.write_lines(text).await };
        let warning = numbering.finish();
        let bookmark = Bookmark {
            settings: self.session.settings(),
            seat: self.presence.key.zip(self.presence.seat().map(|(_, guest)| guest)),
            was_put_off: self.presence.was_put_off,
            has_game: self.stored.as_ref().is_some_and(Stored::has_game),
        };
        self.socket.write_message(&ServerMessage::Reply { text, bookmark, warning }).await
    }

    async fn answer(&mut self, line: &[u8]) -> Result<String, Failure> {
        let stepped = match hosting::parse(line)? {
            None => return Ok(String::new()),
            // It must work even while its table cannot be read.
            Some(Command::Quit) => Stepped::Continue(Next::Quit),
            Some(Command::Seat(seat))
                if self.session.seat() == Some(seat) && std::mem::take(&mut self.may_repeat_seat) =>
            {
                Stepped::Continue(Next::Answer(Ok(Reply::Done {})))
            }
            Some(command) => {
                let (admission, growth) = (self.admission(&command).await?, self.session.most_growth(&command));
                self.step(growth, |session, context| session.step(command, Context { admission, ..context })).await?
            }
        };
        match stepped {
            Stepped::Break(reply) => Ok(reply),
            Stepped::Continue(Next::Answer(answer)) => Ok(self.session.render(&answer)),
            Stepped::Continue(Next::Quit) => {
                self.send(self.session.render(&Ok(Reply::Done {}))).await?;
                Err(CloseReason::Quit.into())
            }
            Stepped::Continue(Next::Search(search)) => Box::pin(self.search(search)).await,
            Stepped::Continue(Next::Wait(longest)) => self.wait(longest).await,
            Stepped::Continue(Next::Seating(seating)) => {
                let changing = self.presence.change(self.shared, seating, &self.session, self.numbering.as_ref());
                let reply = Box::pin(changing).await?;
                Box::pin(self.save_state()).await;
                Ok(reply)
            }
        }
    }

    async fn admission(&mut self, command: &Command) -> Result<Admission, Refusal> {
        let Access::Link { table, .. } = self.access else { return Ok(Admission::Full) };
        if !command.is_search() {
            return Ok(Admission::Link { game_is_over: false });
        }
        let status = self.shared.rooms.room(table).enter().await?.table().status();
        Ok(Admission::Link { game_is_over: matches!(status, Status::Over(_)) })
    }

    /// Lends the session the time and its table, and stores what it does. Its own game may grow by `growth` bytes.
    async fn step(
        &mut self,
        growth: usize,
        work: impl FnOnce(&mut Session, Context<'_>) -> (Next, Effects),
    ) -> Result<Stepped, Failure> {
        let room = self.presence.room();
        let mut at_table = self.presence.enter(room.as_ref()).await?;
        if at_table.is_none() {
            self.charge.resize(memory::SESSION + self.session.memory() + growth)?;
        }
        let (start, now) = (Instant::now(), self.shared.rooms.storage().now());
        let table = at_table.as_mut().map(|(entered, guest)| (entered.table(), guest));
        let (next, effects) = work(&mut self.session, Context { table, ..Context::alone(now) });
        let mut secrets = None;
        let stepped = match (next, &mut at_table) {
            (Next::Seating(Seating::Invite), Some((entered, _))) => {
                let (answer, new) = Presence::invite(self.shared, entered, self.numbering.as_ref());
                secrets = Some(new);
                Stepped::Break(self.session.render(&answer))
            }
            (Next::Answer(answer), _) => Stepped::Break(self.render_within_budget(&answer, &effects)?),
            (next, _) => Stepped::Continue(next),
        };
        self.busy += start.elapsed();
        let reply = if let Stepped::Break(reply) = &stepped { Some(reply.as_str()) } else { None };
        if let Some((entered, guest)) = at_table {
            let receipt = || Some(self.numbering.as_ref()?.receipt(reply?, Some(&guest), secrets.as_ref()));
            self.presence.commit(entered, &guest, receipt).await?;
        }
        if effects.must_be_stored() || effects.changed_options {
            Box::pin(self.store(&effects, reply)).await?;
        }
        match (effects.warning, &mut self.numbering) {
            (Some(warning), Some(numbering)) => numbering.warning = Some(warning),
            // Only once, so that no client can fill the server's stderr.
            (Some(warning), None) => self.shared.warned.call_once(|| (self.shared.warn)(warning)),
            (None, _) => {}
        }
        Ok(stepped)
    }

    /// Renders a reply that may be long, if there is room for it. A change has paid for its reply beforehand.
    fn render_within_budget(&mut self, answer: &Answer, effects: &Effects) -> Result<String, Refusal> {
        let mut start = [0; memory::SMALL_MESSAGE];
        let mut rest = &mut start[..];
        if self.session.write(answer, &mut rest).is_ok() {
            let length = memory::SMALL_MESSAGE - rest.len();
            return Ok(String::from_utf8_lossy(&start[..length]).into_owned());
        }
        let mut length = Counter(0);
        let _ = self.session.write(answer, &mut length);
        // A numbered reply is also escaped, in a buffer that doubles.
        let copies = if self.numbering.is_some() { 5 } else { 2 };
        if effects.must_be_stored() {
            self.reply_charge.settle(length.0 * copies);
        } else {
            self.reply_charge.resize(length.0 * copies)?;
        }
        Ok(self.session.render(answer))
    }

    /// Makes a step's effects durable, or else takes them back.
    async fn store(&mut self, effects: &Effects, reply: Option<&str>) -> Result<(), Failure> {
        if !effects.must_be_stored() {
            self.save_state().await;
            return Ok(());
        }
        let state = self.state();
        let Some(stored) = &mut self.stored else { return Ok(()) };
        let receipt = self.numbering.as_ref().zip(reply).map(|(numbering, reply)| numbering.receipt(reply, None, None));
        let Err(refusal) = stored.store(&self.session, effects, state, receipt).await else { return Ok(()) };
        self.session = new_session(self.access);
        stored.roll_back(&mut self.session, &mut self.charge).await.map_err(|_| CloseReason::Failed)?;
        Err(refusal.into())
    }

    /// A failing disk must not keep a client from choosing a format or from watching, so this may fail in silence.
    async fn save_state(&mut self) {
        let state = self.state();
        if let Some(stored) = &mut self.stored {
            stored.save(state).await;
        }
    }

    async fn search(&mut self, search: Search) -> Result<String, Failure> {
        let share = self.access.choose(SEARCHES_FOR_TOKEN, SEARCHES_PER_LINK);
        let too_many =
            |most| Code::Limit.because(format_args!("this server runs {most} searches at a time; try again"));
        let _permit = self.shared.searches.take(self.access, share).map_err(too_many)?;
        let _charge = self.shared.budget.charge(Payer::Client(self.access), search.memory())?;
        self.socket.flush().await?;
        let (ahead, told_ahead) = watch::channel(self.socket.ahead());
        let (info_sender, mut infos) = mpsc::channel(MOST_UNSENT_INFOS);
        let running = thinking::start(move || search.run(&mut Connection { ahead: told_ahead, infos: info_sender }));
        let followed = self.follow(&ahead, &mut infos).await;
        drop(infos);
        let found = running.await.ok_or(CloseReason::Failed)?;
        // A search that a lost connection has cut short makes no move, so a client that comes back may send it again.
        followed?;
        let conclude = |session: &mut Session, context: Context<'_>| {
            let (answer, effects) = session.conclude(found, context.now);
            (Next::Answer(answer), effects)
        };
        Ok(self.step(0, conclude).await?.break_value().unwrap_or_default())
    }

    /// Passes `stop` to a search and its `info` lines to the client, until it has ended.
    async fn follow(
        &mut self,
        ahead: &watch::Sender<Ahead>,
        infos: &mut mpsc::Receiver<String>,
    ) -> Result<(), CloseReason> {
        loop {
            tokio::select! {
                info = infos.recv() => match (info, &self.numbering) {
                    (Some(info), Some(_)) => self.socket.write_message(&ServerMessage::Info(info)).await?,
                    (Some(info), None) => self.socket.write_lines(info).await?,
                    (None, _) => return Ok(()),
                },
                watched = self.socket.watch() => {
                    watched?;
                    ahead.send_replace(self.socket.ahead());
                }
            }
            self.socket.flush().await?;
        }
    }

    async fn wait(&mut self, longest: Option<Duration>) -> Result<String, Failure> {
        let end = longest.and_then(|longest| Instant::now().checked_add(longest));
        loop {
            let room = self.presence.room();
            // It hears of every change from now on, so none can slip in after the look at the table.
            let changed = room.as_ref().map(|room| room.changed());
            let is_over = end.is_some_and(|end| Instant::now() >= end) || self.socket.ahead() != Ahead::Open;
            let (was_seated, was_put_off) = (room.is_some(), std::mem::take(&mut self.presence.was_put_off));
            let look = |session: &mut Session, context: Context<'_>| {
                if was_put_off || (was_seated && context.table.is_none()) {
                    let cause = "the opener has cancelled this seat's key, so you are off the table";
                    return (Code::NoTable.because(cause).into(), Effects::default());
                }
                let (answer, effects) = session.news(context, is_over);
                (answer.map_or(Next::Wait(None), Next::Answer), effects)
            };
            if let Stepped::Break(reply) = self.step(0, look).await? {
                self.presence.was_put_off = false;
                return Ok(reply);
            }
            let own_flag = self.session.deadline().filter(|_| room.is_none());
            self.socket.flush().await?;
            self.busy = Duration::ZERO;
            tokio::select! {
                biased;
                () = or_never(changed) => {}
                watched = self.socket.watch() => watched?,
                () = or_never(end.map(sleep_until)) => {}
                () = or_never(own_flag.map(|time| self.shared.rooms.storage().timeline().sleep_until(time))) => {}
            }
        }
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

/// The connection, as a search's thread sees it.
struct Connection {
    ahead: watch::Receiver<Ahead>,
    infos: mpsc::Sender<String>,
}

impl Listener for Connection {
    fn ahead(&mut self) -> Ahead {
        if self.infos.is_closed() { Ahead::Stop } else { *self.ahead.borrow() }
    }

    fn info(&mut self, lines: &[u8]) {
        let _ = self.infos.try_send(String::from_utf8_lossy(lines).into_owned());
    }
}

async fn or_never(event: Option<impl Future<Output = ()>>) {
    match event {
        Some(event) => event.await,
        None => pending().await,
    }
}
