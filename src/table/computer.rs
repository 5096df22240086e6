//! The computer in a table's invited seat. Its randomness is always the host's, never a client's `Seed`.

use std::time::Duration;

use super::journal::TableChange;
use super::seats::Occupant;
use super::{Offer, Table};
use crate::game::{Game, Move, Side, Status, View, Viewer};
use crate::host::rehearsal;
use crate::player::{Agent, Computer, Level, Limits, Observer};

/// A server is shared, so not even a long clock buys more.
const LONGEST_THOUGHT: Duration = Duration::from_secs(1);
/// What it searches in a transcript, where it must find the same move on any machine.
const REHEARSED_NODES: u64 = 10_000;

/// A move to be found, away from the table and its lock.
#[derive(Debug)]
pub struct ComputerTask {
    game: Game,
    side: Side,
    computer: Box<Computer>,
    limits: Limits,
    turn: u64,
}

/// What a [`ComputerTask`] found.
#[derive(Clone, Copy, Debug)]
pub struct ComputerMove {
    chosen: Option<Move>,
    turn: u64,
}

struct StopWhen<F>(F);

impl<F: FnMut() -> bool> Observer for StopWhen<F> {
    fn should_stop(&mut self) -> bool {
        self.0()
    }
}

impl ComputerTask {
    pub fn memory(&self) -> usize {
        self.computer.search_memory(&self.game)
    }

    /// Makes it take less [memory](Self::memory) in an ending, which it then does not solve.
    pub fn economise(&mut self) {
        self.computer.forgo_endings();
    }

    pub fn run(self, should_stop: impl FnMut() -> bool) -> ComputerMove {
        let view = self.game.view(Viewer::Player(self.side));
        let chosen = self.computer.search(&view, self.limits, &mut StopWhen(should_stop));
        ComputerMove { chosen, turn: self.turn }
    }
}

impl Table {
    /// The computer's side and level, if it has the seat.
    pub(super) fn computer(&self) -> Option<(Side, Level)> {
        let side = self.first.other();
        match self.seats[side].occupant {
            Occupant::Computer(level) => Some((side, level)),
            Occupant::Nobody | Occupant::Person => None,
        }
    }

    pub fn is_computers_turn(&self) -> bool {
        self.computer().is_some_and(|(side, _)| self.status() == Status::Turn(side))
    }

    /// The search that is due, if it is the computer's turn.
    pub fn computer_task(&self, now: Duration) -> Option<ComputerTask> {
        let (side, level) = self.computer().filter(|&(side, _)| self.status() == Status::Turn(side))?;
        let on_clock = self.live.clocks(now).and_then(|clocks| clocks.limits());
        let by_time = Limits::time(LONGEST_THOUGHT).and(on_clock.unwrap_or(Limits::INFINITE));
        let limits = if rehearsal::is_on() { Limits::nodes(REHEARSED_NODES) } else { by_time };
        let mut computer = Box::new(Computer::new());
        computer.set_level(level);
        Some(ComputerTask { game: self.game().clone(), side, computer, limits, turn: self.turns })
    }

    /// Plays the computer's move, unless the game has changed since its task was made.
    pub fn play_computer(&mut self, found: ComputerMove, now: Duration) {
        self.tick(now);
        let Some((side, _)) = self.computer() else { return };
        if found.turn == self.turns && self.status() == Status::Turn(side) {
            self.commit_own(found.chosen.map_or(TableChange::Resign(side), TableChange::Move), now);
        }
    }

    /// Does all that needs no search: answers an offer, and sets up.
    pub(super) fn let_computer_answer(&mut self, now: Duration) {
        let Some((side, level)) = self.computer() else { return };
        for offer in Offer::ALL {
            if self.offer_to(side, Some(offer)).is_err() {
                continue;
            }
            let agrees = match offer {
                Offer::Draw => wants_draw(&self.game().view(Viewer::Player(side))),
                Offer::Undo | Offer::Rematch => true,
            };
            self.commit_own(
                if agrees { TableChange::Agree(side, offer) } else { TableChange::Refuse(side, offer) },
                now,
            );
        }
        if matches!(self.status(), Status::Waiting(sides) if sides.contains(&side)) {
            let mut computer = Computer::new();
            computer.set_level(level);
            self.commit_own(TableChange::Army(computer.choose_setup(self.game().rules(), side)), now);
        }
    }
}

/// The computer agrees when it stands worse, and also when it stands level and nothing has happened for long.
fn wants_draw(view: &View<'_>) -> bool {
    const WORSE: f64 = 0.45;
    const LEVEL: f64 = 0.55;
    const STANDSTILL: usize = 40;
    let enough = if view.quiet_plies() >= STANDSTILL { LEVEL } else { WORSE };
    // The table waits for the answer.
    let mut computer = Computer::new();
    computer.forgo_endings();
    computer.expected_result(view).is_some_and(|score| score < enough)
}
