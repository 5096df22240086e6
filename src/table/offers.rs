//! Offers of a draw, a takeback or a rematch.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::journal::TableChange;
use super::news::LogItem;
use super::{Guest, GuestId, News, Round, Table};
use crate::game::{BySide, Game, Outcome, Reason, Side};
use crate::record::{Record, Tags};
use crate::refusal::{Cause, Refusal};

const MOST_GAMES: usize = 1000;

/// What a player at a table may offer the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "offerKind")]
pub enum Offer {
    /// To end the game in a draw.
    Draw,
    /// To go back to before the offerer's last move.
    Undo,
    /// To play again, with the colours swapped.
    Rematch,
}

impl Offer {
    pub(crate) const ALL: [Self; 3] = [Self::Draw, Self::Undo, Self::Rematch];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Draw => "draw",
            Self::Undo => "undo",
            Self::Rematch => "rematch",
        }
    }
}

/// An offer that has had no answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct StandingOffer {
    pub(super) side: Side,
    pub(super) kind: Offer,
    /// Where the log has it.
    pub(super) notice: usize,
    /// It is from a database of version 1, whose journal and whose guests' places in the log must replay as they
    /// were. So it outlasts its own side's move, and lapses with no news.
    pub(super) is_of_version_1: bool,
}

impl Table {
    /// The offers that have had no answer, in the order in which they were made.
    pub(crate) fn offers(&self) -> impl Iterator<Item = (Side, Offer)> {
        self.round.offers.iter().map(|offer| (offer.side, offer.kind))
    }

    pub(super) fn offers_to(&self, side: Side) -> impl Iterator<Item = Offer> {
        self.offers().filter(move |&(offerer, _)| offerer != side).map(|(_, kind)| kind)
    }

    pub(crate) fn offer(&mut self, guest: &mut Guest, side: Side, kind: Offer, now: Duration) -> Result<(), Refusal> {
        if self.offers().any(|offer| offer == (side, kind)) {
            return Ok(());
        }
        // Two takebacks go back to different plies, so they do not agree.
        if kind != Offer::Undo && self.offers_to(side).any(|offered| offered == kind) {
            return self.request(guest, TableChange::Agree(side, kind), now);
        }
        self.check_offer(side, kind)?;
        if self.round.declined.contains(&(side, kind)) {
            return Err(Cause::Declined { side: side.other() }.into());
        }
        self.check_requests(guest.place())?;
        self.request(guest, TableChange::Propose(side, kind), now)
    }

    pub(crate) fn accept(
        &mut self,
        guest: &mut Guest,
        side: Side,
        kind: Option<Offer>,
        now: Duration,
    ) -> Result<(), Refusal> {
        // With no kind, a guest means the offer that it has read, even if that has lapsed and another stands.
        let kind = kind.or_else(|| self.lapsed_unnoticed(guest, side.other()));
        self.request(guest, TableChange::Agree(side, self.offer_to(side, kind)?), now)
    }

    pub(crate) fn decline(
        &mut self,
        guest: &mut Guest,
        side: Side,
        kind: Option<Offer>,
        now: Duration,
    ) -> Result<(), Refusal> {
        self.request(guest, TableChange::Refuse(side, self.offer_to(side, kind)?), now)
    }

    /// The offer that a side answers: the one of this kind, or else the only one.
    pub(super) fn offer_to(&self, side: Side, kind: Option<Offer>) -> Result<Offer, Refusal> {
        let other = side.other();
        let fitting: Vec<_> = self.offers_to(side).filter(|&offered| kind.is_none_or(|kind| kind == offered)).collect();
        match fitting[..] {
            [only] => Ok(only),
            [] => Err(Cause::NoOffer { side: other }.into()),
            _ => Err(Cause::SeveralOffers { side: other }.into()),
        }
    }

    fn check_offer(&self, side: Side, kind: Offer) -> Result<(), Refusal> {
        match kind {
            Offer::Draw => Ok(self.game().mover().map(drop)?),
            Offer::Undo => self.plies_to_take_back(side).map(drop),
            Offer::Rematch => self.check_rematch(),
        }
    }

    pub(super) fn add_offer(&mut self, side: Side, kind: Offer, by: Option<GuestId>, is_of_version_1: bool) {
        self.round.offers.push(StandingOffer { side, kind, notice: self.log.len(), is_of_version_1 });
        self.log.push(LogItem::News(News::Offer(side, kind), by));
    }

    fn remove_offer_to(&mut self, side: Side, kind: Offer) {
        self.round.offers.retain(|offer| offer.side == side || offer.kind != kind);
    }

    pub(super) fn agree(&mut self, side: Side, kind: Offer, now: Duration) -> Result<(), Refusal> {
        match kind {
            Offer::Draw => self.live.declare(Outcome::draw(Reason::AGREEMENT), now),
            Offer::Rematch => self.begin_rematch(now),
            Offer::Undo => {
                self.live.undo(self.plies_to_take_back(side.other())?, now)?;
                self.log.push(LogItem::News(News::Undone(self.game().history().len()), None));
                self.remove_offer_to(side, kind);
                self.let_offers_lapse(|_| true);
                self.begin_turn(now);
                Ok(())
            }
        }
    }

    pub(super) fn refuse(&mut self, side: Side, kind: Offer, by: Option<GuestId>) {
        self.remove_offer_to(side, kind);
        self.round.declined.push((side.other(), kind));
        self.log.push(LogItem::News(News::Declined(side, kind), by));
    }

    /// A move answers the other side's offers. It also changes what its own side's takeback would mean.
    pub(super) fn let_offers_lapse_by_move(&mut self, mover: Side) {
        self.let_offers_lapse(|offer| offer.side != mover || (offer.kind == Offer::Undo && !offer.is_of_version_1));
    }

    pub(super) fn let_offers_lapse(&mut self, lapses: impl Fn(&StandingOffer) -> bool) {
        let lapsed = self.round.offers.extract_if(.., |offer| lapses(offer)).filter(|offer| !offer.is_of_version_1);
        self.log.extend(lapsed.map(|offer| LogItem::News(News::Lapsed(offer.side, offer.kind), None)));
    }

    /// How far back it is to before the side's last move.
    fn plies_to_take_back(&self, side: Side) -> Result<usize, Refusal> {
        self.game().mover()?;
        let later_plies = self.game().history().iter().rev().position(|ply| ply.side() == side);
        let no_move = || Refusal::from(Cause::NoMoveMade { side });
        Ok(later_plies.ok_or_else(no_move)? + 1)
    }

    fn check_rematch(&self) -> Result<(), Refusal> {
        if self.game().outcome().is_none() {
            return Err(Cause::RematchTooEarly.into());
        }
        if self.games >= MOST_GAMES {
            return Err(Cause::TooManyGames { most: MOST_GAMES }.into());
        }
        Ok(())
    }

    fn begin_rematch(&mut self, now: Duration) -> Result<(), Refusal> {
        let mut record = Record::from(Game::new(*self.game().rules()));
        if let Some(control) = self.live.record().time_control() {
            record.set_time_control(control)?;
        }
        record.tags = self.live.record().tags.clone();
        record.tags.remove(Tags::DATE);
        self.live.replace(record, now);
        self.first = self.first.other();
        self.seats = BySide::from_fn(|side| self.seats[side.other()].clone());
        self.games += 1;
        self.round = Round::default();
        self.begin_turn(now);
        self.label_record();
        self.log.push(LogItem::Rematch { first: self.first });
        Ok(())
    }
}
