//! Listing a game's moves, and playing them.

use super::{Game, Phase};
use crate::game::{Move, MoveError, MoveList, Ply, Rank};

/// The plies that a game makes room for at its first move. Until then it holds no memory beyond itself.
const FIRST_ROOM: usize = 32;

impl Game {
    /// The moves of the side to move. There are none unless the game is being played and
    /// [knows](Self::knows) that side.
    #[inline(always)]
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
        self.apply(ply);
        Ok(ply)
    }

    /// Plays a move from the list of [legal moves](Self::legal_moves), and returns whether it could.
    /// It cannot if the move is an attack whose ranks are unknown.
    #[inline(always)]
    pub(in crate::game) fn play_listed(&mut self, listed: Move) -> bool {
        if let Move::Piece { from, to } = listed
            && self.board.piece_at(to).is_none()
            && let Some(ply) = self.situation().quiet_ply(self.turn, from, to)
        {
            self.apply(ply);
            return true;
        }
        self.play_rare(listed, None).is_ok()
    }

    /// Plays on for as long as `choose` picks a move, by its index among the legal ones. This is the
    /// quickest way to play, because a move that comes from the list need not be checked again.
    ///
    /// It stops when the game is over, and when `choose` gives `None` or an index past the list. A blind game
    /// also stops where the moves, or the battle of the one chosen, hang on unknown ranks.
    ///
    /// ```
    /// use stratego::{Game, Ruleset, Setup, Side};
    ///
    /// let rules = Ruleset::Quick.into();
    /// let mut game = Game::new(rules);
    /// for round in 1..=3 {
    ///     game.restart(rules);
    ///     for side in Side::ALL {
    ///         game.set_up(Setup::new(side, rules.home_squares(side).zip(rules.army_of(side).pieces())))?;
    ///     }
    ///     game.play_on(|game, moves| Some(round * game.history().len() % moves.len()));
    ///     assert!(game.outcome().is_some());
    /// }
    /// # Ok::<(), stratego::SetupError>(())
    /// ```
    pub fn play_on(&mut self, mut choose: impl FnMut(&Self, &[Move]) -> Option<usize>) {
        let mut moves = MoveList::default();
        while let Phase::Playing = self.phase {
            self.situation().list_moves(&mut moves, self.turn);
            if moves.is_empty() {
                return;
            }
            let chosen = choose(self, &moves).and_then(|index| moves.get(index));
            if !chosen.is_some_and(|&listed| self.play_listed(listed)) {
                return;
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, ply: Ply) {
        if self.plies.len() == self.plies.capacity() {
            self.make_room();
        }
        self.plies.push(ply);
        self.past.push(self.trail);
        self.board.apply(&ply);
        self.trail.advance(&self.rules, &self.board, &ply, self.plies.len());
        self.past.index(&self.trail);
        self.turn = self.turn.other();
        if let Some(outcome) = self.situation().ending(self.turn, Some(&ply)) {
            self.phase = Phase::Ended(outcome);
        }
    }

    #[cold]
    fn make_room(&mut self) {
        self.plies.reserve(FIRST_ROOM);
        self.past.reserve(FIRST_ROOM);
    }
}
