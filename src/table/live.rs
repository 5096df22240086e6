//! A game as it is being played: its record, its running clock, and the ways to move about in it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::{BySide, Game, Move, Outcome, Ply, Reason, Setup, Side};
use crate::notation::Action;
use crate::player::Limits;
use crate::record::{Applied, Record, Tags, TimeControl, Undone};
use crate::refusal::Refusal;

/// Every change goes through here, so the clock, `redo` and `at` cannot fall out of step with the record.
#[derive(Clone, Debug, Default)]
pub(crate) struct LiveGame {
    record: Record,
    turn_began: Duration,
    /// The mover's clock has not started.
    is_paused: bool,
    /// The turn in the middle of which a result was declared: whose it was, and how long it had lasted.
    cut_short: Option<(Side, Duration)>,
    /// The plies that `redo` would play.
    undone: Undone,
    /// A copy of the game where `at` last looked, so that the next ply either way is one step.
    cursor: Option<Box<Game>>,
    /// Grows with every change but a tag or a comment, so that a move found for another position can be told.
    revision: u64,
}

/// All of a `LiveGame`, in the form in which a server stores it. Its fields may never be renamed.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    record: String,
    turn_began: Duration,
    #[serde(default)]
    cut_short: Option<(Side, Duration)>,
    #[serde(default)]
    undone: Undone,
    #[serde(default)]
    revision: u64,
}

/// A change to a `LiveGame`, and when it was made. A server stores these after a [`Snapshot`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TimedEdit(pub(crate) Duration, pub(crate) Edit);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Edit {
    Act(Action),
    Undo(usize),
    Redo(usize),
}

impl TimedEdit {
    /// How many plies it takes to make this change again.
    pub const fn plies(&self) -> usize {
        match self.1 {
            Edit::Act(_) => 1,
            Edit::Undo(plies) | Edit::Redo(plies) => plies,
        }
    }
}

/// What the clocks show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clocks {
    pub(crate) control: TimeControl,
    pub(crate) left: BySide<Duration>,
    pub(crate) running: Option<Side>,
    /// How long the running turn has lasted.
    pub(crate) turn_so_far: Duration,
}

impl Clocks {
    /// The clocks of a record as they stood when the last of these plies had just been played.
    pub(crate) fn after(record: &Record, game: &Game) -> Option<Self> {
        let timing = record.timing.as_ref()?;
        let left = BySide::from_fn(|side| timing.left(side, game.history()));
        Some(Self { control: timing.control(), left, running: game.mover().ok(), turn_so_far: Duration::ZERO })
    }

    /// What is left of the free part of the running turn, if turns have one.
    pub(crate) fn delay_left(&self) -> Option<Duration> {
        let has_delay = self.running.is_some() && !self.control.delay().is_zero();
        has_delay.then(|| self.control.delay().saturating_sub(self.turn_so_far))
    }

    /// What the computer may spend on the move of the side whose clock runs.
    pub(crate) fn limits(&self) -> Option<Limits> {
        Some(Limits::clock(self.left[self.running?], self.control.gain()))
    }
}

impl LiveGame {
    /// Takes up a game where its record ends. If it has a clock, the mover's turn begins now.
    pub(crate) fn new(record: Record, now: Duration) -> Self {
        Self {
            record,
            turn_began: now,
            is_paused: false,
            cut_short: None,
            undone: Undone::default(),
            cursor: None,
            revision: 0,
        }
    }

    /// Takes up another game in place of this one.
    pub(crate) fn replace(&mut self, record: Record, now: Duration) {
        *self = Self { revision: self.revision + 1, ..Self::new(record, now) };
    }

    pub(crate) const fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let Self { ref record, turn_began, is_paused: _, cut_short, ref undone, cursor: _, revision } = *self;
        Snapshot { record: record.to_string(), turn_began, cut_short, undone: undone.clone(), revision }
    }

    pub(crate) fn replay(snapshot: Snapshot, edits: impl IntoIterator<Item = TimedEdit>) -> Result<Self, Refusal> {
        let Snapshot { record, turn_began, cut_short, undone, revision } = snapshot;
        let mut live = Self { cut_short, undone, revision, ..Self::new(record.parse()?, turn_began) };
        for TimedEdit(now, edit) in edits {
            match edit {
                Edit::Act(action) => live.apply(action, now).map(drop)?,
                Edit::Undo(steps) => live.undo(steps, now)?,
                Edit::Redo(plies) => live.redo(plies, now)?,
            }
        }
        Ok(live)
    }

    #[inline]
    pub(crate) const fn record(&self) -> &Record {
        &self.record
    }

    #[inline]
    pub(crate) const fn game(&self) -> &Game {
        &self.record.game
    }

    #[inline]
    pub(crate) const fn has_clock(&self) -> bool {
        self.record.timing.is_some()
    }

    pub(crate) fn memory(&self) -> usize {
        let cursor = self.cursor.as_ref().map_or(0, |game| size_of::<Game>() + game.memory());
        self.record.memory() + self.undone.memory() + cursor
    }

    /// Carries out an action, or changes nothing. A move that gives no time of its own is charged what it took.
    pub(crate) fn apply(&mut self, mut action: Action, now: Duration) -> Result<Applied, Refusal> {
        if let Action::Move(text) = &mut action
            && self.has_clock()
        {
            text.spent.get_or_insert(self.turn_so_far(now));
        }
        let turn = self.running_turn(now);
        let change = self.record.apply(action)?;
        match change {
            Applied::Noted => {}
            Applied::Played(_) => self.begin_turn(now),
            Applied::SetUp(_) | Applied::Began => self.begin_game(now),
            Applied::Ended => {
                self.cut_short = turn;
                self.revision += 1;
                self.undone.clear();
            }
        }
        Ok(change)
    }

    #[inline(always)]
    pub(crate) fn play(&mut self, played: Move, now: Duration) -> Result<Ply, Refusal> {
        let ply = match self.record.timing {
            None => self.record.game.play(played)?,
            Some(_) => self.record.play_timed(played, None, self.turn_so_far(now))?,
        };
        self.begin_turn(now);
        Ok(ply)
    }

    pub(crate) fn set_up(&mut self, setup: Setup, now: Duration) -> Result<(), Refusal> {
        self.record.set_up(setup)?;
        self.begin_game(now);
        Ok(())
    }

    /// Takes a side's setup off the board, if it has one and play has not begun.
    pub(super) fn withdraw_setup(&mut self, side: Side, now: Duration) -> Result<(), Refusal> {
        let game = self.game();
        if game.setup(side).is_none() || game.check_setups_open().is_err() {
            return Ok(());
        }
        let mut without = Game::new(*game.rules());
        if let Some(other) = game.setup(side.other()) {
            without.set_up(other.clone())?;
        }
        self.record.game = without;
        self.begin_game(now);
        Ok(())
    }

    pub(super) const fn tags_mut(&mut self) -> &mut Tags {
        &mut self.record.tags
    }

    /// While the clock is paused the mover's turn takes no time, and afterwards it begins anew.
    pub(super) const fn set_paused(&mut self, is_paused: bool, now: Duration) {
        if std::mem::replace(&mut self.is_paused, is_paused) {
            self.turn_began = now;
        }
    }

    /// Takes this much off the time that the running turn has lasted.
    pub(super) fn excuse(&mut self, time: Duration) {
        self.turn_began += time;
    }

    pub(super) fn declare(&mut self, outcome: Outcome, now: Duration) -> Result<(), Refusal> {
        self.apply(Action::Declare(outcome), now).map(drop)
    }

    /// Takes back plies, and with them the time that they took.
    pub(crate) fn undo(&mut self, steps: usize, now: Duration) -> Result<(), Refusal> {
        self.record.undo(steps, &mut self.undone)?;
        if steps > 0 {
            self.turn_began = now;
            self.cut_short = None;
            self.revision += 1;
        }
        if let Some(cursor) = &mut self.cursor {
            let beyond = cursor.history().len().saturating_sub(self.record.game.history().len());
            cursor.undo(beyond)?;
        }
        Ok(())
    }

    pub(crate) const fn plies_to_redo(&self) -> usize {
        self.undone.len()
    }

    /// Plays again that many of the plies that were taken back.
    pub(crate) fn redo(&mut self, plies: usize, now: Duration) -> Result<(), Refusal> {
        self.record.redo(plies, &mut self.undone)?;
        if plies > 0 {
            self.turn_began = now;
            self.revision += 1;
        }
        Ok(())
    }

    #[inline]
    fn begin_turn(&mut self, now: Duration) {
        self.turn_began = now;
        self.revision += 1;
        self.undone.clear();
    }

    fn begin_game(&mut self, now: Duration) {
        self.begin_turn(now);
        self.cut_short = None;
        self.cursor = None;
    }

    fn running_turn(&self, now: Duration) -> Option<(Side, Duration)> {
        Some((self.game().mover().ok()?, self.turn_so_far(now)))
    }

    /// In whole milliseconds, as a record keeps it.
    fn turn_so_far(&self, now: Duration) -> Duration {
        let spent = if self.is_paused { Duration::ZERO } else { now.saturating_sub(self.turn_began) };
        Duration::from_secs(spent.as_secs()) + Duration::from_millis(spent.subsec_millis().into())
    }

    pub(crate) fn clocks(&self, now: Duration) -> Option<Clocks> {
        let game = self.game();
        let mut clocks = Clocks::after(&self.record, game)?;
        if let Some((side, spent)) = self.running_turn(now).or(self.cut_short) {
            clocks.left[side] = clocks.control.charge(clocks.left[side], spent);
            clocks.turn_so_far = spent;
        }
        clocks.running.take_if(|_| self.is_paused);
        if let Some(Outcome { winner: Some(winner), reason }) = game.outcome()
            && *reason == Reason::TIMEOUT
        {
            clocks.left[winner.other()] = Duration::ZERO;
        }
        Some(clocks)
    }

    /// The moment at which the mover will have run out of time.
    pub(crate) fn deadline(&self) -> Option<Duration> {
        let timing = self.record.timing.as_ref().filter(|_| !self.is_paused)?;
        let left = timing.left(self.game().mover().ok()?, self.game().history());
        Some(self.turn_began + timing.control().delay() + left)
    }

    /// The mover, if it has run out of time.
    pub(crate) fn out_of_time(&self, now: Duration) -> Option<Side> {
        self.deadline().filter(|&deadline| now >= deadline)?;
        self.game().mover().ok()
    }

    /// The record, and its game as it stood after that many plies, before any result was declared.
    pub(crate) fn at(&mut self, ply: usize) -> Result<(&Record, &Game), Refusal> {
        self.record.check_ply(ply)?;
        let game = &self.record.game;
        let cursor = self.cursor.get_or_insert_with(|| Box::new(game.clone()));
        let reached = cursor.history().len();
        cursor.rewind(ply);
        for next in game.history().get(reached..ply).unwrap_or_default() {
            cursor.play_with(next.played(), next.ranks())?;
        }
        Ok((&self.record, cursor))
    }
}

pub(crate) fn loss_on_time(loser: Side) -> Action {
    Action::Declare(Outcome::win(loser.other(), Reason::TIMEOUT))
}
