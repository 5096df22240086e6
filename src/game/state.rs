//! A game from its setups to its result.

use super::board::Board;
use super::chase::{ChaseIndex, Past};
use super::legality::Situation;
use super::trail::Trail;
use super::{
    Bitboard, BySide, Move, MoveError, MoveList, Outcome, PhaseError, Ply, Position, PositionError, Rank, Rules, Setup,
    SetupError, Side, Start, Status, View, Viewer,
};

/// A game under one set of rules. A call that returns an error has changed nothing.
///
/// It holds the hidden ranks, so hand a player a [`View`] of it instead. Listing moves never
/// allocates, and playing one only when the history outgrows its room.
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
    /// The trail before each ply.
    trails: Vec<Trail>,
    chase_index: ChaseIndex,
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

/// Few real games are longer.
const ROOM: usize = 1024;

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
            board: Board::new([]),
            turn: rules.first(),
            phase: Phase::Waiting(&Side::ALL),
            plies: Vec::with_capacity(ROOM),
            trail: Trail::default(),
            trails: Vec::with_capacity(ROOM),
            chase_index: ChaseIndex::default(),
        }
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
        setup.check(&self.rules)?;
        if let Start::Setups(setups) = &mut self.start {
            let side = setup.side();
            setups[side] = Some(setup);
            self.board = Board::new(Side::ALL.iter().flat_map(|&side| &setups[side]).flat_map(Setup::pieces));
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
            self.situation().ending(self.turn, &self.plies).map_or(Phase::Playing, Phase::Ended)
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

    /// Whether every rank of a side is known, or follows from what is. Only in a blind game can it be false.
    pub fn knows(&self, side: Side) -> bool {
        self.board.knows(&self.rules, side)
    }

    /// The moves of the side to move. There are none unless the game is being played and
    /// [knows](Self::knows) that side.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::default();
        if let Phase::Playing = self.phase {
            self.situation().list_moves(&mut moves, self.turn);
        }
        moves
    }

    /// Plays a move for the side to move.
    ///
    /// # Errors
    /// The game is not being played, the move is illegal, or its battle involves an unknown rank.
    #[inline]
    pub fn play(&mut self, played: Move) -> Result<Ply, MoveError> {
        self.play_with(played, None)
    }

    /// Plays an attack whose ranks are given, as a blind game needs.
    ///
    /// # Errors
    /// As for [`play`](Self::play), or the ranks contradict what is known.
    pub fn play_attack(&mut self, played: Move, attacker: Rank, defender: Rank) -> Result<Ply, MoveError> {
        self.play_with(played, Some((attacker, defender)))
    }

    /// Most moves are onto an empty square. They get a copy of the code from which the compiler has cut the battle.
    pub(crate) fn play_with(&mut self, played: Move, ranks: Option<(Rank, Rank)>) -> Result<Ply, MoveError> {
        match (played, ranks) {
            (Move::Piece { to, .. }, None) if self.board.piece_at(to).is_none() => self.check_and_play(played, None),
            _ => self.play_rare(played, ranks),
        }
    }

    #[inline(never)]
    fn play_rare(&mut self, played: Move, ranks: Option<(Rank, Rank)>) -> Result<Ply, MoveError> {
        self.check_and_play(played, ranks)
    }

    #[inline(always)]
    fn check_and_play(&mut self, played: Move, ranks: Option<(Rank, Rank)>) -> Result<Ply, MoveError> {
        let ply = self.situation().check(self.mover()?, played, ranks)?;
        self.board.apply(&ply);
        self.plies.push(ply);
        self.trails.push(self.trail);
        self.trail.advance(&self.rules, &self.board, &ply, self.plies.len());
        self.chase_index.record(&self.trail.chases, self.plies.len());
        self.turn = self.turn.other();
        if let Some(outcome) = self.situation().ending(self.turn, &self.plies) {
            self.phase = Phase::Ended(outcome);
        }
        Ok(ply)
    }

    /// Ends the game from outside the rules: a resignation, an agreed draw, a loss on time.
    /// It also works while a setup is missing.
    ///
    /// # Errors
    /// The game is already over.
    pub fn declare(&mut self, outcome: Outcome) -> Result<(), PhaseError> {
        if self.outcome().is_some() {
            return Err(PhaseError::GameOver);
        }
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
        let declared = usize::from(self.declared().is_some());
        let taken = self.plies.len() + declared;
        if steps > taken {
            return Err(PhaseError::NothingToUndo { steps: taken });
        }
        if steps > 0 {
            (declared..steps).for_each(|_| self.take_back());
            self.settle_phase();
        }
        Ok(())
    }

    /// Takes back the last ply, before which the game must have been in play.
    pub(super) fn take_back(&mut self) {
        self.chase_index.forget(self.plies.len());
        if let (Some(ply), Some(trail)) = (self.plies.pop(), self.trails.pop()) {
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

    pub(crate) fn start(&self) -> &Start {
        &self.start
    }

    /// Whether some pieces started without their ranks, so that an attack may need [its ranks](Self::play_attack).
    pub fn is_blind(&self) -> bool {
        !self.blind.is_empty()
    }

    #[inline]
    fn situation(&self) -> Situation<'_> {
        let past = Past { trails: &self.trails, index: &self.chase_index };
        Situation { rules: &self.rules, board: &self.board, trail: &self.trail, past }
    }
}
