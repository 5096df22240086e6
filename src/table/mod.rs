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

pub use computer::{ComputerMove, ComputerTask};
pub use journal::JournalEntry;
pub(crate) use live::{Clocks, Edit, LiveGame, loss_on_time};
pub use live::{Snapshot, TimedEdit};
pub use news::Guest;
pub(crate) use news::{GuestId, News};
pub use offers::Offer;

use crate::game::{BySide, Game, PhaseError, Rules, Setup, Side, Status};
use crate::notation::Action;
use crate::player::Level;
use crate::record::{Applied, Record};
use crate::refusal::{Code, Refusal};
use journal::TableChange;
use news::LogItem;
use offers::StandingOffer;

/// How many setups, offers, clocks and invitations a side may give in one game, which bounds the journal.
const MOST_REQUESTS: usize = 1000;

/// What a connection is at a table. Unlike a side, it stays the same in a rematch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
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

/// A game that several connections share.
#[derive(Clone, Debug)]
pub struct Table {
    live: LiveGame,
    opener: Side,
    invited: Occupant,
    /// The invited seat has given a setup or a move, in this game or an earlier one, and so is taken for good.
    invitation_is_final: bool,
    offers: BySide<Option<StandingOffer>>,
    games: usize,
    /// Grows whenever the position changes, so that a move found for another can be told.
    turns: u64,
    requests: BySide<usize>,
    log: Vec<LogItem>,
    /// How many connections each [`Place`] has.
    connections: [usize; 3],
    revision: u64,
    unsaved: Vec<JournalEntry>,
    finished: Vec<Record>,
}

impl Table {
    pub fn open(rules: Rules, opener: Side, now: Duration) -> Self {
        let entry = JournalEntry::new(TableChange::Open { rules, opener }, None, now);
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
    pub fn replay(entries: impl IntoIterator<Item = JournalEntry>) -> Result<Self, Refusal> {
        let mut entries = entries.into_iter();
        let Some(TableChange::Open { rules, opener }) = entries.next().map(|entry| entry.change) else {
            return Err(damaged("does not begin with its opening"));
        };
        let mut table = Self::empty(rules, opener);
        for entry in entries {
            table.enact(&entry)?;
            table.finished.clear();
        }
        Ok(table)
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

    pub const fn side_of(&self, place: Place) -> Option<Side> {
        place.side(self.opener)
    }

    pub fn status(&self) -> Status {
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

    pub const fn game(&self) -> &Game {
        self.live.game()
    }

    pub fn memory(&self) -> usize {
        self.live.memory() + crate::game::vec_memory(&self.log)
    }

    pub const fn has_computer(&self) -> bool {
        matches!(self.invited, Occupant::Computer(_))
    }

    /// The moment at which [`tick`](Self::tick) will end the game, unless a move comes first.
    pub fn deadline(&self) -> Option<Duration> {
        self.live.deadline()
    }

    /// Ends the game if the mover has run out of time.
    pub fn tick(&mut self, now: Duration) {
        if let Some(loser) = self.live.out_of_time(now) {
            self.commit_own(TableChange::Timeout(loser), now);
        }
    }

    /// Gives the free seat to the person who came with the invitation.
    pub fn seat_invited(&mut self, now: Duration) -> Result<(), Refusal> {
        if self.invited != Occupant::Nobody {
            return Err(Code::NoTable.because("the seat of this invitation is taken"));
        }
        self.commit(TableChange::SeatPerson, None, now)
    }

    pub(crate) fn has_free_seat(&self) -> bool {
        self.invited == Occupant::Nobody
    }

    pub(crate) const fn invitation_is_final(&self) -> bool {
        self.invitation_is_final
    }

    /// Gives the free seat to the computer, which sets up at once.
    pub(crate) fn seat_computer(&mut self, guest: &mut Guest, level: Level, now: Duration) -> Result<(), Refusal> {
        if self.game().outcome().is_some() {
            return Err(PhaseError::GameOver.into());
        }
        self.request(guest, TableChange::SeatComputer(level), now)
    }

    /// Frees the other seat for a new invitation.
    pub(crate) fn free_seat(&mut self, guest: &Guest, now: Duration) -> Result<(), Refusal> {
        self.check_requests(self.opener)?;
        self.commit(TableChange::FreeSeat, Some(guest.id), now)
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
                return self
                    .set_up(guest, text.resolve(self.game().rules(), side)?, now)
                    .map(|()| Applied::SetUp(side));
            }
            Action::SetPosition(text) => {
                let position = text.resolve(self.game().rules())?;
                self.check_setups_open()?;
                if position.pieces.iter().any(|(_, piece)| piece.rank.is_none()) {
                    return Err(Code::UnknownRanks.because("a table must know every rank; deal can guess the others"));
                }
                (TableChange::Position(position), Applied::Began)
            }
            Action::Clock(text) => {
                self.check_requests(self.opener)?;
                (TableChange::Clock(text.try_into()?), Applied::Began)
            }
            Action::Resign(side) => (TableChange::Resign(side), Applied::Ended),
            Action::NewGame(_) | Action::Tag { .. } | Action::Comment { .. } | Action::Declare(_) => {
                return Err(Code::Forbidden.because("a table does not take this command"));
            }
        };
        self.request(guest, change, now).map(|()| applied)
    }

    pub(crate) fn set_up(&mut self, guest: &mut Guest, setup: Setup, now: Duration) -> Result<(), Refusal> {
        self.check_requests(setup.side())?;
        self.request(guest, TableChange::Army(setup), now)
    }

    pub(crate) fn offer(&mut self, guest: &mut Guest, side: Side, kind: Offer, now: Duration) -> Result<(), Refusal> {
        self.check_requests(side)?;
        self.request(guest, TableChange::Offer { side, kind }, now)
    }

    pub(crate) fn answer(
        &mut self,
        guest: &mut Guest,
        side: Side,
        accepts: bool,
        now: Duration,
    ) -> Result<(), Refusal> {
        self.request(guest, if accepts { TableChange::Accept(side) } else { TableChange::Decline(side) }, now)
    }

    /// Makes a guest's change, or changes nothing. The guest must then be given the status.
    fn request(&mut self, guest: &mut Guest, change: TableChange, now: Duration) -> Result<(), Refusal> {
        self.commit(change, Some(guest.id), now)?;
        self.let_computer_answer(now);
        self.told_status(guest);
        Ok(())
    }

    /// Once both setups are in, each side has seen the other's squares, so both are final.
    pub(crate) fn check_setups_open(&self) -> Result<(), Refusal> {
        self.game().check_setups_open()?;
        match self.status() {
            Status::Waiting(_) => Ok(()),
            _ => Err(Code::AlreadyStarted.because("both setups are in, and at a table they are then final")),
        }
    }

    fn check_requests(&self, side: Side) -> Result<(), Refusal> {
        if self.requests[side] < MOST_REQUESTS {
            return Ok(());
        }
        let cause = format!("a side may give at most {MOST_REQUESTS} setups, offers, clocks and invitations a game");
        Err(Code::Limit.because(cause))
    }

    /// Makes a change and journals it, or changes nothing.
    fn commit(&mut self, change: TableChange, by: Option<GuestId>, now: Duration) -> Result<(), Refusal> {
        let entry = JournalEntry::new(change, by, now);
        self.enact(&entry)?;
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
        let status_before = self.status();
        self.apply(&entry.change, entry.by, entry.time())?;
        let status = self.status();
        if status == status_before {
            return Ok(());
        }
        // The reply to a move, or its news, comes with the status anyway.
        if !matches!(entry.change, TableChange::Move(_)) {
            self.log.push(LogItem::Status);
        }
        if let Status::Over(_) = status {
            self.offers = BySide::default();
            self.finished.push(self.live.record().clone());
        }
        Ok(())
    }

    fn apply(&mut self, change: &TableChange, by: Option<GuestId>, now: Duration) -> Result<(), Refusal> {
        match *change {
            TableChange::Open { .. } => return Err(damaged("opens twice")),
            TableChange::SeatPerson => self.invited = Occupant::Person,
            TableChange::SeatComputer(level) => self.invited = Occupant::Computer(level),
            TableChange::FreeSeat => {
                self.invited = Occupant::Nobody;
                self.offers[self.opener.other()] = None;
                self.requests[self.opener] += 1;
            }
            TableChange::Clock(control) => {
                self.live.apply(Action::Clock(control.into()), now)?;
                self.requests[self.opener] += 1;
            }
            TableChange::Army(ref setup) => {
                self.live.set_up(setup.clone(), now)?;
                self.invitation_is_final |= setup.side() != self.opener;
                self.requests[setup.side()] += 1;
            }
            TableChange::ArmyInRows { side, ref rows } => {
                self.apply(&TableChange::Army(Setup::from_rows(self.game().rules(), side, rows)?), by, now)?;
            }
            TableChange::Position(ref position) => self.live.apply(position.clone().into(), now).map(drop)?,
            TableChange::Move(played) => {
                let ply = self.live.play(played, now)?;
                self.invitation_is_final |= ply.side() != self.opener;
                self.offers[ply.side().other()] = None;
                self.turns += 1;
                self.log.push(LogItem::News(News::Ply { number: self.game().history().len(), ply }, by));
            }
            TableChange::Resign(side) => self.live.apply(Action::Resign(side), now).map(drop)?,
            TableChange::Timeout(side) => self.live.apply(loss_on_time(side), now).map(drop)?,
            TableChange::Offer { side, kind } => {
                self.make_offer(side, kind, by)?;
                self.requests[side] += 1;
            }
            TableChange::Accept(side) => self.accept_offer(side, now)?,
            TableChange::Decline(side) => self.decline_offer(side, by)?,
        }
        Ok(())
    }
}

fn damaged(fault: &str) -> Refusal {
    Code::BadRecord.because(format_args!("the table's journal {fault}"))
}
