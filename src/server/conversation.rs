//! A client's session over a socket: a line in, a reply out, and what the command did stored in between.

use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::WebSocket;
use futures_util::future::OptionFuture;
use tokio::time::{Instant, sleep, timeout};

use super::Shared;
use super::budget::{Charge, Payer};
use super::gate::Access;
use super::limits::{REQUEST_TIME, THREADS_FOR_LINK, THREADS_FOR_TOKEN, memory};
use super::listener::Peer;
use super::numbered::{Bookmark, ClientMessage, Numbering, ServerMessage, Started};
use super::seating::{self, Asker, Presence};
use super::secret::Secret;
use super::sessions::{State, Stored};
use super::socket::{CloseReason, Socket, heartbeat};
use super::stage::Part;
use super::storage::sessions::SessionKind;
use super::storage::to_json;
use super::thinking::{Event, Searches};
use crate::Reply;
use crate::game::Status;
use crate::hosting::{
    Admission, Answer, Context, Effects, Interruption, Next, Origin, Request, Running, Seating, Signal, Version,
};
use crate::refusal::{Cause, Refusal};
use crate::{Command, Id, Session};

/// A client that has kept a thread busy for this long rests for as long again.
const STINT: Duration = Duration::from_millis(2);
/// The bytes of the reply to a move, or of its news.
const USUAL_REPLY: usize = 128;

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
pub(super) fn serve(
    shared: Arc<Shared>,
    frames: WebSocket,
    access: Access,
    peer: Peer,
    parameters: Parameters,
) -> impl Future<Output = ()> {
    // A future keeps room for all its arguments and locals for as long as it lives, so what is large is boxed.
    let network = peer.network;
    let mut socket = Box::new(Socket::new(frames, peer, shared.budget.open(Payer::Client(access))));
    async move {
        let Err(reason) = converse(&shared, &mut socket, access, network, parameters).await;
        let reason = if *shared.stopping.borrow() { CloseReason::Stopping } else { reason };
        socket.close(reason).await;
    }
}

type Ended = Result<std::convert::Infallible, CloseReason>;

async fn converse(
    shared: &Shared,
    socket: &mut Socket,
    access: Access,
    network: IpAddr,
    parameters: Parameters,
) -> Ended {
    let share = access.choose(shared.capacity.sockets_for_token(), shared.capacity.sockets_per_link());
    let _permit = shared.sockets.take(access, share).map_err(CloseReason::TooManySockets)?;
    let charge = |bytes| shared.budget.charge(Payer::Client(access), bytes).map_err(|_| CloseReason::NoMemory);
    socket.charge_connection(charge(memory::SOCKET)?);
    let mut conversation = Box::new(Conversation {
        shared,
        socket,
        access,
        session: new_session(access),
        charge: charge(memory::SESSION)?,
        reply_charge: charge(0)?,
        presence: Presence::new(access, network),
        running: Running::default(),
        searches: Searches::default(),
        stored: None,
        numbering: None,
        may_repeat_seat: false,
        busy: Duration::ZERO,
        part: shared.rooms.stage.as_ref().map(Part::new),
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
    running: Running,
    searches: Searches,
    /// `None` for a session that ends with its socket.
    stored: Option<Stored<'a>>,
    numbering: Option<Numbering>,
    /// The frontend of a game on the shelf need not know whether it has taken its seat before.
    may_repeat_seat: bool,
    /// The time that its commands have taken since it last rested.
    busy: Duration,
    /// Only in a rehearsal does it have one.
    part: Option<Part<'a>>,
}

/// A line whose turn it is.
struct Turn {
    origin: Origin,
    /// A blank line has none. It is boxed, as each future that it passes through would keep room for a copy.
    command: Result<Option<Box<Command>>, Refusal>,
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
    async fn take_over(&mut self, kind: SessionKind, secret: Secret) -> Stored<'a> {
        Stored::take_over(self.shared, kind, self.access, secret, self.socket.hangup()).await
    }

    /// Takes up the stored session that the address names, if it names one.
    async fn resume(&mut self, Parameters { session, client, game }: Parameters) -> Result<(), CloseReason> {
        let secret = |text: &str| text.parse::<Secret>().map_err(|_| CloseReason::NoSuchSession);
        match (client, session, game) {
            (Some(client), ..) => self.resume_numbered(secret(&client)?).await?,
            (None, Some(id), _) => {
                let is_new = id == "new";
                let id = if is_new { Secret::random() } else { secret(&id)? };
                let mut stored = self.take_over(SessionKind::Session, id).await;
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
                let mut stored = self.take_over(SessionKind::Game, secret(&name)?).await;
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
        let mut stored = self.take_over(SessionKind::Client, secret).await;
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
        // A search that loses its connection makes no move, so a client that comes back may send it again.
        self.running = Running::default();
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
        Box::pin(self.catch_up()).await?;
        let mut heartbeat = heartbeat();
        loop {
            if self.socket.is_silent() != self.presence.is_silent() {
                Box::pin(self.presence.set_silent(self.socket.is_silent())).await;
            }
            let room = self.running.has_wait().then(|| self.presence.room()).flatten();
            // It hears of every change from now on, so none can slip in after a `wait` has looked at the table.
            let changed = room.as_ref().map(|room| room.changed());
            let hold = self.part.as_mut().map(Part::renew);
            if !self.running.is_empty() {
                self.answer_what_is_due().await?;
            }
            if self.part.is_some() && Box::pin(self.let_time_pass()).await {
                continue;
            }
            drop(hold);
            if let Some(turn) = self.next_turn() {
                self.take_turn(turn, None).await?;
                continue;
            }
            let own_flag = if room.is_none() && self.running.has_wait() { self.session.deadline() } else { None };
            self.socket.flush().await?;
            if self.running.is_blocked() {
                self.busy = Duration::ZERO;
            }
            let (timeline, time_to_wait) = (self.shared.rooms.storage().timeline(), self.running.time_to_wait());
            tokio::select! {
                biased;
                Some(()) = OptionFuture::from(changed) => {}
                Some(report) = self.searches.next() => Box::pin(self.pass_on(report.0, report.1)).await?,
                watched = self.socket.watch(&mut self.running) => watched?,
                _ = heartbeat.tick() => self.socket.beat().await?,
                Some(()) = seldom(self.part.as_mut(), Part::round_ends) => {}
                Some(()) = seldom(time_to_wait, sleep) => {}
                Some(()) = seldom(own_flag, |time| timeline.sleep_until(time)) => {}
            }
        }
    }

    /// Moves a rehearsal's time on to the end of the `wait` that the runner listens for, if that is one of these.
    async fn let_time_pass(&mut self) -> bool {
        let Some(awaited) = self.part.as_ref().and_then(Part::awaited) else { return false };
        let flag = match self.presence.room() {
            Some(room) => room.enter().await.ok().and_then(|mut entered| entered.table().deadline()),
            None => self.session.deadline(),
        };
        let to_flag = flag.map(|time| time.saturating_sub(self.shared.rooms.storage().now()));
        let time = self.running.time_to_end(|origin| origin == awaited, to_flag);
        time.inspect(|&time| self.shared.rooms.advance(time)).is_some()
    }

    /// Gives a client that has come back the replies that it missed, and starts again what it had running.
    async fn catch_up(&mut self) -> Result<(), CloseReason> {
        if self.numbering.as_ref().is_some_and(Numbering::has_missed_its_reply) {
            while self.socket.next_request().is_none() {
                self.socket.flush().await?;
                self.socket.watch(&mut self.running).await?;
            }
        }
        while let Some((number, text)) = self.numbering.as_mut().and_then(Numbering::take_missed) {
            self.send(number, text).await?;
        }
        let running = self.numbering.as_ref().map(|numbering| numbering.running().to_vec());
        for Started { number, id, command, version } in running.unwrap_or_default() {
            let command = command.parse().ok().filter(Command::takes_time).ok_or(CloseReason::Garbled)?;
            let turn = self.admit(number, Some(Request { id: Some(id), command: Ok(command) }));
            self.take_turn(turn, Some(version)).await?;
        }
        Ok(())
    }

    /// The next line, if one has come and need not wait.
    fn next_turn(&mut self) -> Option<Turn> {
        if self.running.is_blocked() {
            return None;
        }
        let (number, request) = self.socket.next_request()?;
        let number = self.numbering.as_mut().map_or(number, Numbering::begin_turn);
        Some(self.admit(number, request))
    }

    fn admit(&mut self, line: u64, request: Option<Request>) -> Turn {
        let Some(request) = request else { return Turn { origin: Origin { line, id: None }, command: Ok(None) } };
        let origin = Origin { line, id: request.id };
        if let (Some(part), Ok(Command::Wait(_))) = (&mut self.part, &request.command) {
            part.count_wait(origin);
        }
        Turn { origin, command: self.running.admit(request).map(|command| Some(Box::new(command))) }
    }

    /// Answers a line, or starts it. One that an earlier connection had started says in which state of the game.
    async fn take_turn(
        &mut self,
        Turn { origin, command }: Turn,
        started_in: Option<Version>,
    ) -> Result<(), CloseReason> {
        let reply = match command {
            Ok(None) => return self.send(origin.line, String::new()).await,
            Ok(Some(command)) => self.start(origin, command, started_in).await,
            Err(refusal) => Err(refusal.into()),
        };
        let Some(reply) = reply.transpose() else { return Ok(()) };
        self.reply(origin, reply).await
    }

    /// The reply, unless the command goes on running.
    async fn start(
        &mut self,
        origin: Origin,
        command: Box<Command>,
        started_in: Option<Version>,
    ) -> Result<Option<String>, Failure> {
        let is_announced =
            self.numbering.is_some() && origin.id.is_some() && command.takes_time() && started_in.is_none();
        let line = is_announced.then(|| command.to_string());
        let mut version = None;
        let stepped = match *command {
            // It must work even while its table cannot be read.
            Command::Quit => Stepped::Continue(Next::Interrupt(Interruption::QUIT)),
            // Anyone may wait, and the table has its say when the news are asked for.
            Command::Wait(longest) => {
                version = is_announced.then(|| self.session.version(&Context::alone(Duration::ZERO)));
                Stepped::Continue(Next::Wait(longest))
            }
            Command::Seat(seat) if self.session.seat() == Some(seat) && std::mem::take(&mut self.may_repeat_seat) => {
                Stepped::Continue(Reply::Done {}.into())
            }
            _ => {
                let admission = self.admission(command.is_search()).await?;
                let growth = self.session.most_growth(&command);
                let work = |session: &mut Session, context: Context<'_>| {
                    let present = *version.insert(session.version(&context));
                    match present.check_unchanged(started_in.filter(|_| command.is_search()).unwrap_or(present)) {
                        Ok(()) => session.step(*command, Context { admission, ..context }),
                        Err(changed) => (changed.into(), Effects::default()),
                    }
                };
                self.step(origin, growth, work).await?
            }
        };
        match stepped {
            Stepped::Break(reply) => return Ok(Some(reply)),
            Stepped::Continue(Next::Answer(answer)) => return Ok(Some(self.session.render(origin.id, &answer))),
            Stepped::Continue(Next::Seating(seating)) => return Ok(Some(Box::pin(self.seat(origin, seating)).await?)),
            Stepped::Continue(Next::Interrupt(interruption)) => self.running.interrupt(origin, interruption),
            Stepped::Continue(Next::Wait(longest)) => self.running.start_wait(origin, longest),
            Stepped::Continue(Next::Search(search)) => {
                let signal = self.running.start_search(origin);
                let started = self.searches.start(self.shared, self.access, origin, search, signal);
                if let Err(refusal) = started {
                    self.running.finish(origin);
                    self.session.forget_autoplay();
                    return Err(refusal.into());
                }
            }
        }
        if let (Some(id), Some(command), Some(version)) = (origin.id, line, version) {
            let started = Started { number: origin.line, id, command, version };
            Box::pin(self.announce(started)).await?;
        }
        Ok(None)
    }

    /// Does the server's part of a `table` command.
    async fn seat(&mut self, origin: Origin, seating: Seating) -> Result<String, Refusal> {
        let asker = Asker { session: &self.session, origin, numbering: self.numbering.as_mut() };
        let reply = match seating {
            Seating::Open(side, rules) => self.presence.open(self.shared, side, *rules, asker).await?,
            Seating::Join(secret) => self.presence.join(self.shared, &secret, asker).await?,
            // An invitation is made within its step, unless the client was put off the table.
            Seating::Leave | Seating::Invite(_) => {
                self.presence.leave().await;
                self.session.render(origin.id, &Ok(Reply::Changed { status: self.session.own_status() }))
            }
            Seating::Record(game) => {
                let answer = self.presence.record(self.shared, game).await;
                return self.render_within_budget(origin.id, &answer, &Effects::default());
            }
            Seating::List(first) => {
                let answer = seating::list(self.shared, first).await;
                return self.render_within_budget(origin.id, &answer, &Effects::default());
            }
        };
        self.save_state().await;
        Ok(reply)
    }

    async fn answer_what_is_due(&mut self) -> Result<(), CloseReason> {
        self.socket.signal(&mut self.running);
        for (origin, signal) in self.running.waits() {
            if signal == Signal::Open && self.presence.is_up_to_date(self.shared) {
                continue;
            }
            if let Some(reply) = self.news(origin, signal).await.transpose() {
                self.running.finish(origin);
                self.reply(origin, reply).await?;
            }
        }
        let Some((origin, interruption)) = self.running.take_interruption() else { return Ok(()) };
        self.send(origin.line, self.session.render(origin.id, &Ok(Reply::Done {}))).await?;
        if interruption == Interruption::QUIT { Err(CloseReason::Quit) } else { Ok(()) }
    }

    /// The reply to a `wait`, if it is due.
    async fn news(&mut self, origin: Origin, signal: Signal) -> Result<Option<String>, Failure> {
        let (was_seated, was_put_off) = (self.presence.room().is_some(), self.presence.was_put_off);
        let look = |session: &mut Session, context: Context<'_>| {
            if signal != Signal::Cancel && (was_put_off || (was_seated && context.table.is_none())) {
                return (Refusal::from(Cause::KeyCancelled).into(), Effects::default());
            }
            let (answer, effects) = session.news(context, signal);
            (answer.map_or(Next::Wait(None), Next::Answer), effects)
        };
        let Stepped::Break(reply) = self.step(origin, 0, look).await? else { return Ok(None) };
        self.presence.was_put_off &= signal == Signal::Cancel;
        if let Some(numbering) = &mut self.numbering {
            numbering.keep_news(origin, &reply, self.presence.seat().map(|(_, guest)| guest));
        }
        Ok(Some(reply))
    }

    async fn pass_on(&mut self, origin: Origin, event: Event) -> Result<(), CloseReason> {
        match event {
            Event::Failed => Err(CloseReason::Failed),
            Event::Info(info) => {
                let lines = self.session.render_info(origin.id, &info);
                match self.numbering {
                    Some(_) => self.socket.write_message(&ServerMessage::Info(lines)).await,
                    None => self.socket.write_lines(lines).await,
                }
            }
            Event::Found(found, _charge) => {
                self.socket.signal(&mut self.running);
                let signal = self.running.finish(origin);
                let conclude = |session: &mut Session, context: Context<'_>| {
                    let (answer, effects) = session.conclude(found, signal, context);
                    (Next::Answer(answer), effects)
                };
                let stepped = self.step(origin, 0, conclude).await;
                self.reply(origin, stepped.map(|stepped| stepped.break_value().unwrap_or_default())).await
            }
        }
    }

    async fn reply(&mut self, origin: Origin, reply: Result<String, Failure>) -> Result<(), CloseReason> {
        let text = match reply {
            Ok(text) => text,
            Err(Failure::Refused(refusal)) => {
                self.numbering.iter_mut().for_each(Numbering::drop_receipt);
                self.session.render(origin.id, &Err(refusal))
            }
            Err(Failure::Closed(reason)) => return Err(reason),
        };
        self.send(origin.line, text).await?;
        self.reply_charge.settle(self.numbering.as_ref().map_or(0, Numbering::memory));
        self.charge.settle(memory::SESSION + self.session.memory() + self.running.memory());
        if self.busy > STINT {
            self.socket.flush().await?;
            Box::pin(sleep(std::mem::take(&mut self.busy))).await;
        }
        Ok(())
    }

    fn send(&mut self, number: u64, text: String) -> impl Future<Output = Result<(), CloseReason>> {
        let bookmark = self.numbering.is_some().then(|| self.bookmark());
        let text = match self.numbering.as_mut().zip(bookmark) {
            Some((numbering, bookmark)) => to_json(&numbering.reply(number, text, bookmark)),
            None => text,
        };
        self.socket.write_lines(text)
    }

    async fn announce(&mut self, started: Started) -> Result<(), CloseReason> {
        let bookmark = self.bookmark();
        let Some(numbering) = &mut self.numbering else { return Ok(()) };
        self.socket.write_message(&numbering.started(started, bookmark)).await
    }

    fn bookmark(&self) -> Bookmark {
        Bookmark {
            settings: self.session.settings(),
            seat: self.presence.key.zip(self.presence.seat().map(|(_, guest)| guest)),
            was_put_off: self.presence.was_put_off,
            has_game: self.stored.as_ref().is_some_and(Stored::has_game),
            running: Vec::new(),
        }
    }

    async fn admission(&mut self, is_for_search: bool) -> Result<Admission, Refusal> {
        let Access::Link { table, .. } = self.access else { return Ok(Admission::Full) };
        if !is_for_search {
            return Ok(Admission::Link { game_is_over: false });
        }
        let status = self.shared.rooms.room(table).enter().await?.table().status();
        Ok(Admission::Link { game_is_over: matches!(status, Status::Over(_)) })
    }

    /// Lends the session the time and its table, and stores what it does. Its own game may grow by `growth` bytes.
    async fn step(
        &mut self,
        origin: Origin,
        growth: usize,
        work: impl FnOnce(&mut Session, Context<'_>) -> (Next, Effects),
    ) -> Result<Stepped, Failure> {
        let room = self.presence.room();
        let mut at_table = self.presence.enter(room.as_ref()).await?;
        if at_table.is_none() {
            self.charge.resize(memory::SESSION + self.session.memory() + growth)?;
        }
        let start = Instant::now();
        let now = at_table.as_ref().map_or_else(|| self.shared.rooms.storage().now(), |(entered, _)| entered.now);
        let table = at_table.as_mut().map(|(entered, guest)| (entered.table(), guest));
        let (next, effects) = work(&mut self.session, Context { table, ..Context::alone(now) });
        let mut secrets = None;
        let stepped = match (next, &mut at_table) {
            (Next::Seating(Seating::Invite(place)), Some((entered, _))) => {
                let (answer, new) = Presence::invite(self.shared, entered, place, self.numbering.as_ref());
                secrets = Some(new);
                Stepped::Break(self.session.render(origin.id, &answer))
            }
            (Next::Answer(answer), _) => Stepped::Break(self.render_within_budget(origin.id, &answer, &effects)?),
            (next, _) => Stepped::Continue(next),
        };
        self.busy += start.elapsed();
        let reply = if let Stepped::Break(reply) = &stepped { Some(reply.as_str()) } else { None };
        if let Some((entered, guest)) = at_table {
            let receipt =
                || Some(self.numbering.as_mut()?.receipt(origin.line, reply?, Some(&guest), secrets.as_ref()));
            self.presence.commit(entered, &guest, receipt).await?;
        }
        if effects.must_be_stored() || effects.changed_options {
            Box::pin(self.store(origin, &effects, reply)).await?;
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
    fn render_within_budget(&mut self, id: Option<Id>, answer: &Answer, effects: &Effects) -> Result<String, Refusal> {
        let mut measured = Measured { start: Vec::with_capacity(USUAL_REPLY), length: 0 };
        let _ = self.session.write(id, answer, &mut measured);
        let Measured { start, length } = measured;
        if length <= memory::SMALL_MESSAGE {
            return Ok(String::from_utf8(start).unwrap_or_default());
        }
        // A numbered reply is also escaped, in a buffer that doubles.
        let copies = if self.numbering.is_some() { 5 } else { 2 };
        if effects.must_be_stored() {
            self.reply_charge.settle(length * copies);
        } else {
            self.reply_charge.resize(length * copies)?;
        }
        Ok(self.session.render(id, answer))
    }

    /// Makes a step's effects durable, or else takes them back.
    async fn store(&mut self, origin: Origin, effects: &Effects, reply: Option<&str>) -> Result<(), Failure> {
        if !effects.must_be_stored() {
            self.save_state().await;
            return Ok(());
        }
        let state = self.state();
        let Some(stored) = &mut self.stored else { return Ok(()) };
        let receipt = self
            .numbering
            .as_mut()
            .zip(reply)
            .map(|(numbering, reply)| numbering.receipt(origin.line, reply, None, None));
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
}

/// Counts what is written, and keeps it while it is a small message.
struct Measured {
    start: Vec<u8>,
    length: usize,
}

impl std::io::Write for Measured {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.length += bytes.len();
        if self.length <= memory::SMALL_MESSAGE {
            self.start.extend_from_slice(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// An event that most conversations never wait for, and keep no room for.
fn seldom<T, F: Future>(cause: Option<T>, event: impl FnOnce(T) -> F) -> OptionFuture<Pin<Box<F>>> {
    cause.map(|cause| Box::pin(event(cause))).into()
}
