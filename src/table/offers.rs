//! Offers of a draw, a takeback or a rematch.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::news::LogItem;
use super::{GuestId, LiveGame, News, Table};
use crate::game::{BySide, Game, Outcome, Reason, Side};
use crate::record::Record;
use crate::refusal::{Code, Refusal};

const MOST_GAMES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "offerKind")]
pub enum Offer {
    Draw,
    Undo,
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
    pub(super) kind: Offer,
    /// Where the log has it.
    pub(super) notice: usize,
}

impl Table {
    /// Makes an offer, in place of any that the side has standing.
    pub(super) fn make_offer(&mut self, side: Side, kind: Offer, by: Option<GuestId>) -> Result<(), Refusal> {
        match kind {
            Offer::Draw => self.game().mover().map(drop)?,
            Offer::Undo => self.plies_to_take_back(side).map(drop)?,
            Offer::Rematch => self.check_rematch()?,
        }
        self.offers[side] = Some(StandingOffer { kind, notice: self.log.len() });
        self.log.push(LogItem::News(News::Offer(side, kind), by));
        Ok(())
    }

    pub(super) fn accept_offer(&mut self, side: Side, now: Duration) -> Result<(), Refusal> {
        match self.offer_to(side)? {
            Offer::Draw => self.live.declare(Outcome::draw(Reason::AGREEMENT), now)?,
            Offer::Undo => {
                self.live.undo(self.plies_to_take_back(side.other())?, now)?;
                self.log.push(LogItem::News(News::Undone(self.game().history().len()), None));
            }
            Offer::Rematch => self.begin_rematch(now)?,
        }
        self.offers = BySide::default();
        self.turns += 1;
        Ok(())
    }

    pub(super) fn decline_offer(&mut self, side: Side, by: Option<GuestId>) -> Result<(), Refusal> {
        self.offer_to(side)?;
        self.offers[side.other()] = None;
        self.log.push(LogItem::News(News::Declined(side), by));
        Ok(())
    }

    /// The offer that a side may answer.
    pub(super) fn offer_to(&self, side: Side) -> Result<Offer, Refusal> {
        let standing = self.offers[side.other()].map(|standing| standing.kind);
        standing.ok_or_else(|| Code::NoOffer.because(format_args!("{} has no offer standing", side.other())))
    }

    /// How far back it is to before the side's last move.
    fn plies_to_take_back(&self, side: Side) -> Result<usize, Refusal> {
        self.game().mover()?;
        let later_plies = self.game().history().iter().rev().position(|ply| ply.side() == side);
        let no_move = || Code::NothingToUndo.because(format_args!("{side} has made no move"));
        Ok(later_plies.ok_or_else(no_move)? + 1)
    }

    fn check_rematch(&self) -> Result<(), Refusal> {
        if self.game().outcome().is_none() {
            return Err(Code::NotOver.because("a rematch can be offered only after the result"));
        }
        if self.games >= MOST_GAMES {
            return Err(Code::Limit.because(format_args!("a table has at most {MOST_GAMES} games; open another")));
        }
        Ok(())
    }

    fn begin_rematch(&mut self, now: Duration) -> Result<(), Refusal> {
        let mut record = Record::from(Game::new(*self.game().rules()));
        if let Some(control) = self.live.record().time_control() {
            record.set_time_control(control)?;
        }
        self.live = LiveGame::new(record, now);
        self.opener = self.opener.other();
        self.games += 1;
        self.requests = BySide::default();
        self.log.push(LogItem::Rematch { opener: self.opener });
        Ok(())
    }
}
