//! Counting move sequences, to check one move generator against another.

use super::{Game, Move};
use crate::refusal::Cause;

/// The most nodes, inner ones and leaves together, that one count may visit.
const BUDGET: u64 = 200_000_000;
/// The longest sequence that one count may follow.
const DEEPEST: usize = 10_000;
/// Moves played between two looks at whether to stop.
const STRIDE: u64 = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum PerftError {
    Budget,
    Depth,
    Stopped,
}

impl From<PerftError> for Cause {
    fn from(error: PerftError) -> Self {
        match error {
            PerftError::Budget => Self::PerftNodes { most: BUDGET },
            PerftError::Depth => Self::PerftDepth { most: DEEPEST },
            PerftError::Stopped => Self::PerftStopped,
        }
    }
}

impl Game {
    /// The number of move sequences of exactly `depth` plies. The game must know both sides' ranks.
    pub(crate) fn perft(&mut self, depth: usize, stopped: impl FnMut() -> bool) -> Result<u64, PerftError> {
        let root = self.history().len();
        let count = if depth == 0 { Ok(1) } else { self.count_leaves(depth, BUDGET, stopped) };
        while self.history().len() > root {
            self.take_back();
        }
        count
    }

    /// Walks the tree with a stack of its own, as a deep one would overflow the call stack.
    fn count_leaves(
        &mut self,
        depth: usize,
        budget: u64,
        mut stopped: impl FnMut() -> bool,
    ) -> Result<u64, PerftError> {
        let root = self.history().len();
        // Moves still to be tried, each with the length of the history that it follows.
        let mut pending: Vec<(u32, Move)> = Vec::new();
        let (mut leaves, mut inner) = (0, 0);
        loop {
            let (moves, plies) = (self.legal_moves(), self.history().len());
            if plies - root + 1 == depth {
                leaves += moves.len() as u64;
            } else if plies - root + 1 == DEEPEST {
                return Err(PerftError::Depth);
            } else {
                pending.extend(moves.iter().map(|&next| (plies as u32, next)));
            }
            let Some((plies, next)) = pending.pop() else { return Ok(leaves) };
            inner += 1;
            if leaves + inner > budget {
                return Err(PerftError::Budget);
            }
            if inner % STRIDE == 0 && stopped() {
                return Err(PerftError::Stopped);
            }
            while self.history().len() > plies as usize {
                self.take_back();
            }
            let played = self.play_listed(next);
            debug_assert!(played, "a listed move is legal");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, Setup, Side};

    /// The real budget would take minutes without optimisation, so this tries a small one.
    #[test]
    fn a_count_gives_up_past_its_budget() {
        let rules = Rules::default();
        let mut game = Game::new(rules);
        for side in Side::ALL {
            game.set_up(Setup::new(side, rules.home_squares(side).zip(rules.army().pieces()))).unwrap();
        }
        let counts = [1, 2, 3].map(|depth| game.perft(depth, || false).unwrap());
        let count = |budget| game.clone().count_leaves(3, budget, || false);
        assert_eq!(count(counts.iter().sum()), Ok(counts[2]));
        assert_eq!(count(counts[2] - 100), Err(PerftError::Budget));
    }
}
