//! A game from its setups to its result.

mod play;

use std::mem;

use super::board::Board;
use super::legality::Situation;
use super::past::Past;
use super::trail::Trail;
use super::{
    Bitboard, BySide, Outcome, PhaseError, Ply, Position, PositionError, Rank, Rules, Setup, SetupError, Side, Square,
    Start, Status, View, Viewer,
};

/// A game under one set of rules. A call that returns an error has changed nothing.
///
/// It holds the hidden ranks, so hand a player a [`View`] of it instead. Listing moves never
/// allocates, and playing one only when the history outgrows its room.
///
/// ```
/// use stratego::{Game, Reason, Side, Status};
///
/// let mut game = Game::new("classic size=3x3 homerows=1 lakes=off army=9F".parse()?);
/// game.set_up("red a1=9 b1=F".parse()?)?;
/// game.set_up("blue a3=F b3=9".parse()?)?;
///
/// game.play("a1a3".parse()?)?;
/// let outcome = game.outcome().unwrap();
/// assert_eq!((outcome.winner, &outcome.reason), (Some(Side::Red), &Reason::FLAG_CAPTURED));
///
/// game.undo(1)?;
/// assert_eq!(game.status(), Status::Turn(Side::Red));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    rules: Rules,
    start: Start,
    /// The squares on which pieces started without a rank.
    blind: Bitboard,
    board: Board,
    turn: Side,
    phase: Phase,
    plies: Vec<Ply>,
    trail: Trail,
    past: Past,
}

#[derive(Clone, Debug)]
enum Phase {
    Waiting(&'static [Side]),
    Playing,
    /// The rules ended the game.
    Ended(Outcome),
    /// A frontend ended it, which is a step that can be taken back.
    Declared(Outcome),
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Rules::default())
    }
}

impl Game {
    /// A game that waits for both setups.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            start: Start::Setups(BySide::default()),
            blind: Bitboard::EMPTY,
            board: Board::new(rules.land(), []),
            turn: rules.first(),
            phase: Phase::Waiting(&Side::ALL),
            plies: Vec::new(),
            trail: Trail::default(),
            past: Past::default(),
        }
    }

    /// The bytes that its history holds, for a program that keeps many games within a budget.
    pub const fn memory(&self) -> usize {
        super::vec_memory(&self.plies) + self.past.memory()
    }

    /// Makes this a [new](Self::new) game, but keeps the memory that its history had.
    pub fn restart(&mut self, rules: Rules) {
        let (mut plies, mut past) = (mem::take(&mut self.plies), mem::take(&mut self.past));
        plies.clear();
        past.clear();
        *self = Self { plies, past, ..Self::new(rules) };
    }

    /// A game that starts from a position. Pieces left out count as captured, and unknown ones make it blind.
    ///
    /// # Errors
    /// The position could not arise under these rules.
    pub fn from_position(rules: Rules, position: Position) -> Result<Self, PositionError> {
        let board = position.board(&rules)?;
        let turn = position.turn;
        let start = Start::Position(position.with_needed_losses(board.lost));
        let mut game = Self { blind: board.all_unknown(), board, turn, start, ..Self::new(rules) };
        game.settle_phase();
        Ok(game)
    }

    /// Places a side's army. Until the first move or a result, a later setup replaces an earlier one.
    ///
    /// # Errors
    /// Setups are closed, or this one is not the army on its home rows.
    pub fn set_up(&mut self, setup: Setup) -> Result<(), SetupError> {
        self.check_setups_open()?;
        setup.check_for_game(&self.rules)?;
        if let Start::Setups(setups) = &mut self.start {
            let side = setup.side();
            setups[side] = Some(setup);
            let placed = Side::ALL.iter().flat_map(|&side| &setups[side]);
            self.board = Board::new(self.rules.land(), placed.flat_map(Setup::pieces));
            self.blind = self.board.all_unknown();
        }
        self.settle_phase();
        Ok(())
    }

    pub(crate) fn check_setups_open(&self) -> Result<(), PhaseError> {
        match (&self.phase, &self.start) {
            (Phase::Ended(_) | Phase::Declared(_), _) => Err(PhaseError::GameOver),
            (_, Start::Setups(_)) if self.plies.is_empty() => Ok(()),
            _ => Err(PhaseError::AlreadyStarted),
        }
    }

    /// Works out the phase from the setups and the board.
    fn settle_phase(&mut self) {
        let missing: &[Side] = match Side::ALL.map(|side| self.board.of(side).is_empty() && self.plies.is_empty()) {
            [true, true] => &Side::ALL,
            [true, false] => &[Side::Red],
            [false, true] => &[Side::Blue],
            [false, false] => &[],
        };
        self.phase = if missing.is_empty() {
            self.situation().ending(self.turn, self.plies.last()).map_or(Phase::Playing, Phase::Ended)
        } else {
            Phase::Waiting(missing)
        };
    }

    /// The rules of this game.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Where the game stands.
    #[inline(always)]
    pub fn status(&self) -> Status {
        match &self.phase {
            Phase::Waiting(sides) => Status::Waiting(sides),
            Phase::Playing => Status::Turn(self.turn),
            Phase::Ended(outcome) | Phase::Declared(outcome) => Status::Over(outcome.clone()),
        }
    }

    /// The result, once there is one.
    #[inline]
    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.phase {
            Phase::Ended(outcome) | Phase::Declared(outcome) => Some(outcome),
            Phase::Waiting(_) | Phase::Playing => None,
        }
    }

    pub(crate) fn check_not_over(&self) -> Result<(), PhaseError> {
        if self.outcome().is_some() {
            return Err(PhaseError::GameOver);
        }
        Ok(())
    }

    /// The side to move, in a game that is being played.
    #[inline]
    pub(crate) fn mover(&self) -> Result<Side, PhaseError> {
        match self.phase {
            Phase::Playing => Ok(self.turn),
            Phase::Waiting(_) => Err(PhaseError::NotStarted),
            Phase::Ended(_) | Phase::Declared(_) => Err(PhaseError::GameOver),
        }
    }

    /// The side that is next to move, even during setup and after a result.
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// A side's setup, if it has one. A game from a position has none.
    pub fn setup(&self, side: Side) -> Option<&Setup> {
        match &self.start {
            Start::Setups(setups) => setups[side].as_ref(),
            Start::Position(_) => None,
        }
    }

    /// The position that the game started from, unless it started from setups.
    pub fn start_position(&self) -> Option<&Position> {
        match &self.start {
            Start::Setups(_) => None,
            Start::Position(position) => Some(position),
        }
    }

    /// The plies played so far.
    pub fn history(&self) -> &[Ply] {
        &self.plies
    }

    /// On how many turns in a row a side's last piece to move has crossed one border, as the two-square rule counts.
    /// It is 0 without that rule.
    pub fn two_square_turns(&self, side: Side) -> usize {
        self.trail.series[side].longest()
    }

    /// The plies of both sides since a side began to chase, with its first threat. It is 0 if the side is not chasing,
    /// and without the chase rule.
    pub fn chase_plies(&self, side: Side) -> usize {
        self.trail.chases.plies_before(side).map_or(0, |before| self.plies.len() - before)
    }

    /// Whether every rank of a side is known, or follows from what is. Only in a blind game can it be false.
    pub fn knows(&self, side: Side) -> bool {
        self.board.knows(&self.rules, side)
    }

    /// Ends the game from outside the rules: a resignation, an agreed draw, a loss on time.
    /// It also works while a setup is missing.
    ///
    /// # Errors
    /// The game is already over.
    pub fn declare(&mut self, outcome: Outcome) -> Result<(), PhaseError> {
        self.check_not_over()?;
        self.phase = Phase::Declared(outcome);
        Ok(())
    }

    /// The result, if it came from [`declare`](Self::declare).
    pub(crate) fn declared(&self) -> Option<&Outcome> {
        self.outcome().filter(|_| matches!(self.phase, Phase::Declared(_)))
    }

    /// Takes back plies and what they revealed. A [declared](Self::declare) result counts as one step.
    ///
    /// # Errors
    /// Fewer steps have been taken.
    pub fn undo(&mut self, steps: usize) -> Result<(), PhaseError> {
        let taken = self.steps_since(0);
        if steps > taken {
            return Err(PhaseError::NothingToUndo { steps: taken });
        }
        if steps > 0 {
            self.rewind(taken - steps);
        }
        Ok(())
    }

    /// Takes back a [declared](Self::declare) result, and all but the first `plies` plies.
    pub fn rewind(&mut self, plies: usize) {
        (plies..self.plies.len()).for_each(|_| self.take_back());
        self.settle_phase();
    }

    /// The steps that lead back to the position after that ply.
    pub(crate) fn steps_since(&self, ply: usize) -> usize {
        self.plies.len().saturating_sub(ply) + usize::from(self.declared().is_some())
    }

    /// Takes back the last ply, before which the game must have been in play.
    pub(super) fn take_back(&mut self) {
        if let (Some(ply), Some(trail)) = (self.plies.pop(), self.past.pop()) {
            self.board.revert(&ply, self.blind);
            self.trail = trail;
            self.turn = ply.side;
            self.phase = Phase::Playing;
        }
    }

    /// What one viewer may know of the game now.
    pub fn view(&self, viewer: Viewer) -> View<'_> {
        View::new(self.situation(), viewer, self.turn, self.status(), &self.plies)
    }

    /// The whole game as a viewer saw it: a blind game with the same plies and result.
    #[must_use]
    pub fn as_seen_by(&self, viewer: Viewer) -> Self {
        // The plies and their trails are public already.
        let mut seen = self.clone();
        seen.start = self.start.as_seen_by(&self.rules, viewer);
        seen.blind = seen.start.unknown();
        viewer.hide_ranks(&mut seen.board);
        seen.settle_phase();
        if let (Some(outcome), None) = (self.outcome(), seen.outcome()) {
            seen.phase = Phase::Declared(outcome.clone());
        }
        seen
    }

    /// Gives a face-down piece another rank, for the player to imagine how the game would go on. The start
    /// is left as it was, so such a game must not be recorded.
    pub(crate) fn suppose(&mut self, square: Square, rank: Rank) {
        self.board.set_rank(square, Some(rank));
    }

    pub(crate) fn start(&self) -> &Start {
        &self.start
    }

    /// Whether some pieces started without their ranks, so that an attack may need [its ranks](Self::play_attack).
    pub fn is_blind(&self) -> bool {
        !self.blind.is_empty()
    }

    #[inline]
    fn situation(&self) -> Situation<'_> {
        Situation { rules: &self.rules, board: &self.board, trail: &self.trail, past: &self.past }
    }
}
