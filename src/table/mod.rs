//! One game with its seats, offers and clock.
//!
//! Nothing here knows of sockets, storage or keys, and time is an argument: `now` is a point on any
//! timeline that never runs backwards. A server's stands still while it is down.

mod chat;
mod computer;
mod journal;
mod live;
mod news;
mod offers;
mod seats;
mod stalls;

use std::mem;
use std::time::Duration;

pub use computer::{ComputerMove, ComputerTask};
pub use journal::JournalEntry;
pub(crate) use live::{Clocks, Edit, LiveGame, loss_on_time};
pub use live::{Snapshot, TimedEdit};
pub use news::Guest;
pub(crate) use news::{GuestId, News};
pub use offers::Offer;
pub use seats::{Place, TableSeat};

use crate::game::{BySide, Game, Move, Rules, Setup, Side, Status};
use crate::notation::Action;
use crate::record::{Applied, Record, Tags};
use crate::refusal::{Cause, Refusal};
use chat::Voice;
use journal::TableChange;
use news::LogItem;
use offers::StandingOffer;
use seats::{Occupant, Seat};

/// How many setups, offers, settings and invitations a place may give in one game, which bounds the journal.
const MOST_REQUESTS: usize = 1000;

/// A game that several connections share.
#[derive(Clone, Debug)]
pub struct Table {
    live: LiveGame,
    round: Round,
    opener: Place,
    /// The side of the first seat in this game.
    first: Side,
    seats: BySide<Seat>,
    /// Unless it is the default.
    patience: Option<Duration>,
    games: usize,
    /// Grows whenever the position changes, so that a move found for another can be told.
    turns: u64,
    voices: [Voice; Place::COUNT],
    log: Vec<LogItem>,
    connections: [usize; Place::COUNT],
    revision: u64,
    unsaved: Vec<JournalEntry>,
    /// The milliseconds that the mover has been given back since the last entry.
    unsaved_excuse: u64,
    finished: Vec<Record>,
}

/// What begins anew with each game at a table.
#[derive(Clone, Debug, Default)]
struct Round {
    offers: Vec<StandingOffer>,
    /// The offers that were declined in this turn.
    declined: Vec<(Side, Offer)>,
    has_moved: BySide<bool>,
    /// Its clock waits, as it has not been present since play began.
    is_held: BySide<bool>,
    /// Since when the setups or the move have been owed.
    owed_since: Duration,
    requests: [usize; Place::COUNT],
    has_date: bool,
}

impl Table {
    /// A table whose opener plays this side. With none, the opener is its arbiter.
    pub fn open(rules: Rules, opener: Option<Side>, now: Duration) -> Self {
        let entry = JournalEntry::new(TableChange::Open { rules, opener }, None, now);
        Self { unsaved: vec![entry], ..Self::empty(rules, opener) }
    }

    fn empty(rules: Rules, opener: Option<Side>) -> Self {
        let occupant = |side| if Some(side) == opener { Occupant::Person } else { Occupant::Nobody };
        Self {
            live: LiveGame::new(Game::new(rules).into(), Duration::ZERO),
            round: Round::default(),
            opener: if opener.is_some() { Place::First } else { Place::Arbiter },
            first: opener.unwrap_or(Side::Red),
            seats: BySide::from_fn(|side| Seat { occupant: occupant(side), ..Seat::default() }),
            patience: None,
            games: 1,
            turns: 0,
            voices: Default::default(),
            log: Vec::new(),
            connections: Default::default(),
            revision: 0,
            unsaved: Vec::new(),
            unsaved_excuse: 0,
            finished: Vec::new(),
        }
    }

    /// Rebuilds a table from all of its entries, with nobody connected.
    pub fn replay(entries: impl IntoIterator<Item = JournalEntry>) -> Result<Self, Refusal> {
        let mut entries = entries.into_iter();
        let Some(TableChange::Open { rules, opener }) = entries.next().map(|entry| entry.change) else {
            return Err(Cause::JournalUnopened.into());
        };
        let mut table = Self::empty(rules, opener);
        for entry in entries {
            table.live.excuse(Duration::from_millis(entry.excused));
            table.enact(&entry)?;
            table.finished.clear();
        }
        Ok(table)
    }

    /// Whether there are entries to take.
    pub const fn has_changed(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// The changes since the last call. Make them durable before anyone sees the table again.
    pub fn take_entries(&mut self) -> Vec<JournalEntry> {
        mem::take(&mut self.unsaved)
    }

    /// The games that have ended since the last call.
    pub fn take_finished(&mut self) -> Vec<Record> {
        mem::take(&mut self.finished)
    }

    /// Changes whenever a `wait` may have news.
    pub const fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) const fn turns(&self) -> u64 {
        self.turns
    }

    /// The number of the present game, from 1.
    pub(crate) const fn games(&self) -> usize {
        self.games
    }

    pub(crate) fn check_finished(&self, game: usize) -> Result<(), Refusal> {
        let finished = self.games - usize::from(self.game().outcome().is_none());
        if (1..=finished).contains(&game) {
            return Ok(());
        }
        Err(Cause::NoSuchGame { finished }.into())
    }

    pub fn status(&self) -> Status {
        self.game().status()
    }

    /// The game with all its ranks, for the protocol's `Role` to show only what a client may see.
    pub(crate) const fn live(&self) -> &LiveGame {
        &self.live
    }

    /// As `LiveGame::at`.
    pub(crate) fn at(&mut self, ply: usize) -> Result<(&Record, &Game), Refusal> {
        self.live.at(ply)
    }

    pub const fn game(&self) -> &Game {
        self.live.game()
    }

    pub fn memory(&self) -> usize {
        let chat: usize = self.voices.iter().map(|voice| voice.bytes).sum();
        self.live.memory() + crate::game::vec_memory(&self.log) + chat
    }

    /// The moment at which [`tick`](Self::tick) will end the game, unless a move comes first.
    pub fn deadline(&self) -> Option<Duration> {
        self.live.deadline()
    }

    /// Starts the clock of a player who has come, and ends the game if the mover has run out of time.
    pub fn tick(&mut self, now: Duration) {
        self.release_clocks_of_present(now);
        if let Some(loser) = self.live.out_of_time(now) {
            self.commit_own(TableChange::Timeout(loser), now);
        }
    }

    /// Gives a game that has just begun its date, if there is one to be had.
    pub fn date_new_game(&mut self, today: impl FnOnce() -> Option<String>, now: Duration) {
        if !self.round.has_date
            && self.game().history().is_empty()
            && self.game().outcome().is_none()
            && let Some(date) = today()
        {
            self.commit_own(TableChange::Date(date), now);
        }
    }

    /// Carries out an action that the guest is allowed, or changes nothing.
    pub(crate) fn act(&mut self, guest: &mut Guest, action: Action, now: Duration) -> Result<Applied, Refusal> {
        let (change, applied) = match action {
            Action::Move(text) => {
                self.request(guest, TableChange::Move(text.played), now)?;
                return Ok(self.game().history().last().map_or(Applied::Noted, |&ply| Applied::Played(ply)));
            }
            Action::Setup(side, text) => {
                self.check_setups_open()?;
                self.set_up(guest, text.resolve(self.game().rules(), side)?, now)?;
                return Ok(Applied::SetUp(side));
            }
            Action::SetPosition(text) => {
                let position = text.resolve(self.game().rules())?;
                self.check_setups_open()?;
                if position.pieces.iter().any(|(_, piece)| piece.rank.is_none()) {
                    return Err(Cause::TableNeedsRanks.into());
                }
                (TableChange::Position(position), Applied::Began)
            }
            Action::Clock(text) => {
                self.check_requests(guest.place())?;
                (TableChange::Clock(text.try_into()?), Applied::Began)
            }
            Action::Tag { name, text } => {
                self.check_requests(guest.place())?;
                self.commit(TableChange::Tag { name, text }, None, now)?;
                return Ok(Applied::Noted);
            }
            Action::Resign(side) => (TableChange::Resign(side), Applied::Ended),
            Action::Declare(outcome) => (TableChange::end(outcome), Applied::Ended),
            Action::NewGame(_) | Action::Comment { .. } => {
                return Err(Cause::NotForTables.into());
            }
        };
        self.request(guest, change, now).map(|()| applied)
    }

    pub(crate) fn set_up(&mut self, guest: &mut Guest, setup: Setup, now: Duration) -> Result<(), Refusal> {
        self.check_requests(guest.place())?;
        self.request(guest, TableChange::Army(setup), now)
    }

    /// Makes a guest's change, or changes nothing. The guest must then be given the status.
    fn request(&mut self, guest: &mut Guest, change: TableChange, now: Duration) -> Result<(), Refusal> {
        let may_start_clock = matches!(change, TableChange::Army(_) | TableChange::Position(_) | TableChange::Clock(_));
        self.commit(change, Some(guest.id), now)?;
        self.let_computer_answer(now);
        if may_start_clock {
            self.hold_clocks_of_absent(now);
        }
        self.release_clocks_of_present(now);
        self.told_status(guest);
        Ok(())
    }

    /// Once both setups are in, each side has seen the other's squares, so both are final.
    pub(crate) fn check_setups_open(&self) -> Result<(), Refusal> {
        self.game().check_setups_open()?;
        match self.status() {
            Status::Waiting(_) => Ok(()),
            _ => Err(Cause::SetupsFinal.into()),
        }
    }

    fn check_requests(&self, place: Place) -> Result<(), Refusal> {
        if self.round.requests[place as usize] < MOST_REQUESTS {
            return Ok(());
        }
        Err(Cause::TooManyRequests { most: MOST_REQUESTS }.into())
    }

    /// Makes a change and journals it, or changes nothing.
    fn commit(&mut self, change: TableChange, by: Option<GuestId>, now: Duration) -> Result<(), Refusal> {
        let mut entry = JournalEntry::new(change, by, now);
        self.enact(&entry)?;
        entry.excused = mem::take(&mut self.unsaved_excuse);
        self.unsaved.push(entry);
        self.revision += 1;
        Ok(())
    }

    /// Makes a change that the table itself has found to be due, and that nobody could be refused.
    fn commit_own(&mut self, change: TableChange, now: Duration) {
        if let Err(refusal) = self.commit(change, None, now) {
            log::error!("a table refused a change of its own: {}", refusal.code());
        }
    }

    /// The one way in which a table changes, when it is live and when it is replayed.
    fn enact(&mut self, entry: &JournalEntry) -> Result<(), Refusal> {
        let (status_before, now) = (self.status(), entry.time());
        self.apply(&entry.change, entry.by, now)?;
        if let Some(place) = self.requester(&entry.change) {
            self.round.requests[place as usize] += 1;
        }
        let status = self.status();
        self.live.set_paused(matches!(status, Status::Turn(mover) if self.round.is_held[mover]), now);
        if status == status_before {
            return Ok(());
        }
        // The reply to a move, or its news, comes with the status anyway.
        if !matches!(entry.change, TableChange::Move(_)) {
            self.log.push(LogItem::Status);
        }
        match status {
            Status::Waiting(_) => {}
            Status::Turn(_) => self.round.owed_since = now,
            Status::Over(_) => {
                self.round.offers.clear();
                self.finished.push(self.live.record().clone());
            }
        }
        Ok(())
    }

    /// Whose [requests](MOST_REQUESTS) a change counts against.
    fn requester(&self, change: &TableChange) -> Option<Place> {
        match *change {
            TableChange::Army(ref setup) => Some(self.place_of(setup.side())),
            TableChange::Propose(side, _) => Some(self.place_of(side)),
            TableChange::Free(_) | TableChange::Clock(_) | TableChange::Patience(_) | TableChange::Tag { .. } => {
                Some(self.opener)
            }
            _ => None,
        }
    }

    fn apply(&mut self, change: &TableChange, by: Option<GuestId>, now: Duration) -> Result<(), Refusal> {
        match *change {
            TableChange::Open { .. } => return Err(Cause::JournalOpensTwice.into()),
            TableChange::Seat(side) => self.take_seat(side, Occupant::Person, now),
            TableChange::SeatComputer(level) => self.take_seat(self.first.other(), Occupant::Computer(level), now),
            TableChange::Free(side) => self.clear_seat(side, now)?,
            TableChange::Clock(control) => self.live.apply(Action::Clock(control.into()), now).map(drop)?,
            TableChange::HoldClock(side) => self.round.is_held[side] = true,
            TableChange::ReleaseClock(side) => self.round.is_held[side] = false,
            TableChange::Patience(patience) => self.patience = Some(patience),
            TableChange::Army(ref setup) => self.live.set_up(setup.clone(), now)?,
            TableChange::Position(ref position) => self.live.apply(position.clone().into(), now).map(drop)?,
            TableChange::Move(played) => self.play(played, by, now)?,
            TableChange::Resign(side) => self.live.apply(Action::Resign(side), now).map(drop)?,
            TableChange::Timeout(side) => self.live.apply(loss_on_time(side), now).map(drop)?,
            TableChange::End(ref declaration) => self.live.apply(declaration.clone(), now).map(drop)?,
            TableChange::Propose(side, kind) => self.add_offer(side, kind, by, false),
            TableChange::Agree(side, kind) => self.agree(side, kind, now)?,
            TableChange::Refuse(side, kind) => self.refuse(side, kind, by),
            TableChange::Name(side, ref name) => self.note_name(side, name, by, now),
            TableChange::Say(place, ref text) => self.note_message(place, text, by, now),
            TableChange::Tag { ref name, ref text } => self.set_tag(name, text)?,
            TableChange::Date(ref date) => {
                self.round.has_date = true;
                // Only an arbiter can have used up the tags, and the game goes on without its date.
                drop(self.live.tags_mut().set(Tags::DATE, date));
            }
            TableChange::Version1(ref change) => self.apply_of_version_1(change, by, now)?,
        }
        Ok(())
    }

    fn play(&mut self, played: Move, by: Option<GuestId>, now: Duration) -> Result<(), Refusal> {
        let ply = self.live.play(played, now)?;
        for side in Side::ALL {
            self.seats[side].is_final |= side == ply.side() || self.live.game().setup(side).is_some();
        }
        self.round.has_moved[ply.side()] = true;
        self.log.push(LogItem::News(News::Ply { number: self.game().history().len(), ply }, by));
        if self.game().outcome().is_none() {
            self.let_offers_lapse_by_move(ply.side());
        }
        self.begin_turn(now);
        Ok(())
    }

    fn begin_turn(&mut self, now: Duration) {
        self.turns += 1;
        self.round.owed_since = now;
        self.round.declined.clear();
    }
}
