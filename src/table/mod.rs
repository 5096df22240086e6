//! One game with its seats, offers and clock.
//!
//! Nothing here knows of sockets, storage or keys, and time is an argument: `now` is a point on any
//! timeline that never runs backwards. A server's stands still while it is down.

mod computer;
mod journal;
mod live;
mod news;
mod offers;

use std::mem;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use journal::Entry;
pub(crate) use live::{Clocks, LiveGame};
pub(crate) use news::{Guest, News};
pub(crate) use offers::Offer;

use crate::game::{BySide, Game, Move, PhaseError, Position, Rules, Setup, Side, Status};
use crate::notation::position::position_text;
use crate::notation::setup::{self, setup_text};
use crate::notation::{Action, words};
use crate::player::Level;
use crate::record::{Record, TimeControl};
use crate::refusal::{Code, Refusal};
use journal::Change;
use news::{GuestId, Notice};
use offers::Standing;

/// How many setups, offers, clocks and invitations a side may give in one game, which bounds the journal.
const MOST_REQUESTS: usize = 1000;

/// What a connection is at a table. Unlike a side, it stays the same in a rematch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Place {
    Opener,
    Invited,
    Spectator,
}

impl Place {
    const fn side(self, opener: Side) -> Option<Side> {
        match self {
            Self::Opener => Some(opener),
            Self::Invited => Some(opener.other()),
            Self::Spectator => None,
        }
    }
}

/// Who has the seat across from the opener.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Occupant {
    Nobody,
    Person,
    Computer(Level),
}

/// What a player may ask of a table, always for its own side.
#[derive(Clone, Debug)]
pub(crate) enum Request {
    Clock(TimeControl),
    Setup(Setup),
    Position(Position),
    Move(Move),
    Resign,
    Offer(Offer),
    Accept,
    Decline,
}

/// A game that several connections share.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    live: LiveGame,
    opener: Side,
    invited: Occupant,
    /// The invited seat has given a setup or a move, in this game or an earlier one, and so is taken for good.
    invitation_is_final: bool,
    offers: BySide<Option<Standing>>,
    games: usize,
    /// Grows whenever the position changes, so that a move found for another can be told.
    turns: u64,
    requests: BySide<usize>,
    log: Vec<Notice>,
    /// How many connections each [`Place`] has.
    connections: [usize; 3],
    revision: u64,
    unsaved: Vec<Entry>,
    finished: Vec<Record>,
}

impl Table {
    pub(crate) fn open(rules: Rules, opener: Side, now: Duration) -> Self {
        let entry = Entry::new(Change::Open { rules: rules.to_string(), opener }, None, now);
        Self { unsaved: vec![entry], ..Self::empty(rules, opener) }
    }

    fn empty(rules: Rules, opener: Side) -> Self {
        Self {
            live: LiveGame::new(Game::new(rules).into(), Duration::ZERO),
            opener,
            invited: Occupant::Nobody,
            invitation_is_final: false,
            offers: BySide::default(),
            games: 1,
            turns: 0,
            requests: BySide::default(),
            log: Vec::new(),
            connections: [0; 3],
            revision: 0,
            unsaved: Vec::new(),
            finished: Vec::new(),
        }
    }

    /// Rebuilds a table from all of its entries, with nobody connected.
    pub(crate) fn replay(entries: impl IntoIterator<Item = Entry>) -> Result<Self, Refusal> {
        let mut entries = entries.into_iter();
        let Some(Change::Open { rules, opener }) = entries.next().map(|entry| entry.change) else {
            return Err(damaged("does not begin with its opening"));
        };
        let rules = rules.parse()?;
        let mut table = Self::empty(rules, opener);
        for entry in entries {
            table.enact(&entry)?;
            table.finished.clear();
        }
        Ok(table)
    }

    /// The changes since the last call. Make them durable before anyone sees the table again.
    pub(crate) fn take_entries(&mut self) -> Vec<Entry> {
        mem::take(&mut self.unsaved)
    }

    /// The games that have ended since the last call.
    pub(crate) fn take_finished(&mut self) -> Vec<Record> {
        mem::take(&mut self.finished)
    }

    /// Changes whenever a `wait` may have news.
    pub(crate) const fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) const fn side_of(&self, place: Place) -> Option<Side> {
        place.side(self.opener)
    }

    pub(crate) fn status(&self) -> Status {
        self.game().status()
    }

    /// The game with all its ranks, for the protocol's `Role` to show only what a client may see.
    pub(crate) const fn live(&self) -> &LiveGame {
        &self.live
    }

    /// As [`LiveGame::at`].
    pub(crate) fn at(&mut self, ply: usize) -> Result<(&Record, &Game), Refusal> {
        self.live.at(ply)
    }

    const fn game(&self) -> &Game {
        self.live.game()
    }

    pub(crate) fn memory(&self) -> usize {
        self.live.memory() + crate::game::vec_memory(&self.log)
    }

    pub(crate) const fn has_computer(&self) -> bool {
        matches!(self.invited, Occupant::Computer(_))
    }

    /// The moment at which [`tick`](Self::tick) will end the game, unless a move comes first.
    pub(crate) fn deadline(&self) -> Option<Duration> {
        self.live.deadline()
    }

    /// Ends the game if the mover has run out of time.
    pub(crate) fn tick(&mut self, now: Duration) {
        if let Some(loser) = self.live.out_of_time(now) {
            self.commit_own(Change::Timeout(loser), now);
        }
    }

    /// Gives the free seat to the person who came with the invitation.
    pub(crate) fn seat_invited(&mut self, now: Duration) -> Result<(), Refusal> {
        if self.invited != Occupant::Nobody {
            return Err(Code::NoTable.because("the seat of this invitation is taken"));
        }
        self.commit(Change::SeatPerson, None, now)
    }

    /// Gives the free seat to the computer, which sets up at once.
    pub(crate) fn seat_computer(&mut self, guest: &Guest, level: Level, now: Duration) -> Result<(), Refusal> {
        self.check_opener_alone(guest, "seat the computer")?;
        if self.game().outcome().is_some() {
            return Err(PhaseError::GameOver.into());
        }
        self.commit(Change::SeatComputer(level), Some(guest.id), now)?;
        self.let_computer_answer(now);
        Ok(())
    }

    /// Frees the other seat for a new invitation.
    pub(crate) fn free_seat(&mut self, guest: &Guest, now: Duration) -> Result<(), Refusal> {
        if guest.place() != Place::Opener {
            return Err(Code::Forbidden.because("only the table's opener may invite"));
        }
        if self.invitation_is_final {
            return Err(Code::Forbidden.because("the other seat has given a setup or a move, and so is taken for good"));
        }
        self.check_requests(self.opener)?;
        self.commit(Change::FreeSeat, Some(guest.id), now)
    }

    /// Carries out a player's request, or changes nothing. The guest must then be given the status.
    pub(crate) fn request(&mut self, guest: &mut Guest, request: Request, now: Duration) -> Result<(), Refusal> {
        let Some(side) = self.side_of(guest.place()) else {
            return Err(Code::Forbidden.because("a spectator may not change the game"));
        };
        let change = self.change_for(guest, side, request)?;
        self.commit(change, Some(guest.id), now)?;
        self.let_computer_answer(now);
        self.told_status(guest);
        Ok(())
    }

    fn change_for(&self, guest: &Guest, side: Side, request: Request) -> Result<Change, Refusal> {
        Ok(match request {
            Request::Clock(control) => {
                self.check_opener_alone(guest, "set the clock")?;
                self.check_requests(side)?;
                Change::Clock(control)
            }
            Request::Setup(placed) if placed.side() == side && !placed.is_hidden() => {
                self.check_setups_open()?;
                self.check_requests(side)?;
                Change::Setup { side, rows: setup::rows(self.game().rules(), &placed) }
            }
            Request::Position(position) => {
                self.check_opener_alone(guest, "set a position")?;
                self.check_setups_open()?;
                if position.pieces.iter().any(|(_, piece)| piece.rank.is_none()) {
                    return Err(Code::UnknownRanks.because("a table must know every rank; deal can guess the others"));
                }
                Change::Position(position.to_string())
            }
            Request::Move(played) if self.game().mover()? == side => Change::Move(played),
            Request::Setup(_) | Request::Move(_) => {
                return Err(Code::Forbidden.because(format_args!("the {side} seat may play only its own side")));
            }
            Request::Resign => Change::Resign(side),
            Request::Offer(kind) => {
                self.check_requests(side)?;
                Change::Offer { side, kind }
            }
            Request::Accept => Change::Accept(side),
            Request::Decline => Change::Decline(side),
        })
    }

    /// Once both setups are in, each side has seen the other's squares, so both are final.
    pub(crate) fn check_setups_open(&self) -> Result<(), Refusal> {
        self.game().check_setups_open()?;
        match self.status() {
            Status::Waiting(_) => Ok(()),
            _ => Err(Code::AlreadyStarted.because("both setups are in, and at a table they are then final")),
        }
    }

    fn check_opener_alone(&self, guest: &Guest, what: &str) -> Result<(), Refusal> {
        if guest.place() == Place::Opener && self.invited == Occupant::Nobody {
            return Ok(());
        }
        Err(Code::Forbidden.because(format_args!("only the opener may {what}, and only while the other seat is free")))
    }

    fn check_requests(&self, side: Side) -> Result<(), Refusal> {
        if self.requests[side] < MOST_REQUESTS {
            return Ok(());
        }
        let cause = format!("a side may give at most {MOST_REQUESTS} setups, offers, clocks and invitations a game");
        Err(Code::Limit.because(cause))
    }

    /// Makes a change and journals it, or changes nothing.
    fn commit(&mut self, change: Change, by: Option<GuestId>, now: Duration) -> Result<(), Refusal> {
        let entry = Entry::new(change, by, now);
        self.enact(&entry)?;
        self.unsaved.push(entry);
        self.revision += 1;
        Ok(())
    }

    /// Makes a change that the table itself has found to be due, and that nobody could be refused.
    fn commit_own(&mut self, change: Change, now: Duration) {
        if let Err(refusal) = self.commit(change, None, now) {
            log::error!("a table refused a change of its own: {}", refusal.code());
        }
    }

    /// The one way in which a table changes, when it is live and when it is replayed.
    fn enact(&mut self, entry: &Entry) -> Result<(), Refusal> {
        let status_before = self.status();
        self.apply(&entry.change, entry.by, entry.time())?;
        let status = self.status();
        if status == status_before {
            return Ok(());
        }
        // The reply to a move, or its news, comes with the status anyway.
        if !matches!(entry.change, Change::Move(_)) {
            self.log.push(Notice::Status);
        }
        if let Status::Over(_) = status {
            self.offers = BySide::default();
            self.finished.push(self.live.record().clone());
        }
        Ok(())
    }

    fn apply(&mut self, change: &Change, by: Option<GuestId>, now: Duration) -> Result<(), Refusal> {
        match *change {
            Change::Open { .. } => return Err(damaged("opens twice")),
            Change::SeatPerson => self.invited = Occupant::Person,
            Change::SeatComputer(level) => self.invited = Occupant::Computer(level),
            Change::FreeSeat => {
                self.invited = Occupant::Nobody;
                self.offers[self.opener.other()] = None;
                self.requests[self.opener] += 1;
            }
            Change::Clock(control) => {
                self.live.apply(Action::Clock(control.into()), now)?;
                self.requests[self.opener] += 1;
            }
            Change::Setup { side, ref rows } => {
                self.live.apply(Action::Setup(side, words::to_end(setup_text, rows)?), now)?;
                self.invitation_is_final |= side != self.opener;
                self.requests[side] += 1;
            }
            Change::Position(ref text) => {
                self.live.apply(Action::SetPosition(words::to_end(position_text, text)?), now)?;
            }
            Change::Move(played) => {
                let ply = self.live.play(played, now)?;
                self.invitation_is_final |= ply.side() != self.opener;
                self.offers[ply.side().other()] = None;
                self.turns += 1;
                self.log.push(Notice::News(News::Ply { number: self.game().history().len(), ply }, by));
            }
            Change::Resign(side) => self.live.apply(Action::Resign(side), now).map(drop)?,
            Change::Timeout(side) => self.live.lose_on_time(side, now)?,
            Change::Offer { side, kind } => {
                self.make_offer(side, kind, by)?;
                self.requests[side] += 1;
            }
            Change::Accept(side) => self.accept_offer(side, now)?,
            Change::Decline(side) => self.decline_offer(side, by)?,
        }
        Ok(())
    }
}

fn damaged(fault: &str) -> Refusal {
    Code::BadRecord.because(format_args!("the table's journal {fault}"))
}
