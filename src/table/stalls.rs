//! The ways out of a game that nobody plays: `abort`, `claim`, and clocks that wait for their players.

use std::time::Duration;

use super::journal::TableChange;
use super::seats::Occupant;
use super::{Guest, Table};
use crate::game::{Outcome, Reason, Side, Status};
use crate::refusal::{Cause, Refusal};

const PATIENCE_WITH_CLOCK: Duration = Duration::from_mins(10);
const PATIENCE_WITHOUT: Duration = Duration::from_hours(3 * 24);
const LONGEST_PATIENCE: Duration = Duration::from_hours(365 * 24);

impl Table {
    /// How long a side may owe a setup or a move before the other can claim the game.
    pub(crate) fn patience(&self) -> Duration {
        self.patience.unwrap_or(if self.live.has_clock() { PATIENCE_WITH_CLOCK } else { PATIENCE_WITHOUT })
    }

    pub(crate) fn set_patience(&mut self, guest: &mut Guest, patience: Duration, now: Duration) -> Result<(), Refusal> {
        if patience.is_zero() || patience > LONGEST_PATIENCE {
            return Err(Cause::PatienceRange { ms: LONGEST_PATIENCE.as_millis() as u64 }.into());
        }
        self.check_requests(guest.place())?;
        self.request(guest, TableChange::Patience(patience), now)
    }

    /// How long it is until a side may claim the game, if the other owes something and has no clock running.
    pub(crate) fn time_until_claim(&self, claimant: Side, now: Duration) -> Option<Duration> {
        let other = claimant.other();
        let is_owing = match self.status() {
            Status::Waiting(sides) => sides.contains(&other),
            Status::Turn(mover) => mover == other && self.deadline().is_none(),
            Status::Over(_) => false,
        };
        let counts = is_owing && self.seats[other].occupant == Occupant::Person && !self.is_free(claimant);
        counts.then(|| (self.round.owed_since + self.patience()).saturating_sub(now))
    }

    pub(crate) fn claim(&mut self, guest: &mut Guest, side: Side, is_draw: bool, now: Duration) -> Result<(), Refusal> {
        self.game().check_not_over()?;
        let other = side.other();
        match self.time_until_claim(side, now) {
            Some(Duration::ZERO) => {}
            Some(left) => {
                return Err(Cause::PatienceLeft { side: other, ms: left.as_millis().max(1) as u64 }.into());
            }
            None => return Err(Cause::NotStalling { side: other }.into()),
        }
        let outcome = Outcome { winner: (!is_draw).then_some(side), reason: Reason::ABANDONMENT };
        self.request(guest, TableChange::end(outcome), now)
    }

    pub(crate) fn abort(&mut self, guest: &mut Guest, now: Duration) -> Result<(), Refusal> {
        // A takeback does not undo what its moves have shown, so it brings no abort back.
        if self.game().outcome().is_none() && Side::ALL.into_iter().all(|side| self.round.has_moved[side]) {
            return Err(Cause::AbortTooLate.into());
        }
        self.request(guest, TableChange::end(Outcome::draw(Reason::ABORTED)), now)
    }

    /// Call it when play on the clock may have begun.
    pub(super) fn hold_clocks_of_absent(&mut self, now: Duration) {
        let is_on_clock = self.live.has_clock() && matches!(self.status(), Status::Turn(_));
        for side in Side::ALL {
            if is_on_clock && !self.round.has_moved[side] && !self.round.is_held[side] && !self.is_present(side) {
                self.commit_own(TableChange::HoldClock(side), now);
            }
        }
    }

    pub(super) fn release_clocks_of_present(&mut self, now: Duration) {
        for side in Side::ALL {
            if self.round.is_held[side] && self.is_present(side) && matches!(self.status(), Status::Turn(_)) {
                self.commit_own(TableChange::ReleaseClock(side), now);
            }
        }
    }

    /// Gives the mover back time in which the table was being stored, and so could neither tell nor hear a move.
    pub fn excuse(&mut self, time: Duration) {
        if self.deadline().is_some() {
            let milliseconds = time.as_millis() as u64;
            self.unsaved_excuse += milliseconds;
            self.live.excuse(Duration::from_millis(milliseconds));
        }
    }
}
