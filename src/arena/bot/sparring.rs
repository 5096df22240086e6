//! The opponent of a bot that is being checked.

use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Bot, Decision, Failure};
use crate::game::{Move, Outcome, Ply, Rules, Setup, Side, View};

/// It plays at random but seeks battle, so that a short game shows the other bot every kind of line.
pub(in crate::arena) struct Sparring {
    rules: Rules,
    side: Side,
    rng: ChaCha12Rng,
}

impl Sparring {
    pub(in crate::arena) fn new(rules: Rules, side: Side, seed: u64) -> Self {
        Self { rules, side, rng: ChaCha12Rng::seed_from_u64(seed) }
    }

    /// An attack comes first, then the move that ends nearest to the enemy's back row.
    fn eagerness(&self, view: &View<'_>, played: Move) -> (bool, u8) {
        let Move::Piece { to, .. } = played else { return (false, 0) };
        (view.piece_at(to).is_some(), if self.side == Side::Red { to.row() } else { 9 - to.row() })
    }
}

impl Bot for Sparring {
    fn set_up(&mut self, _: Option<u64>, _: Instant) -> Result<Setup, Failure> {
        let mut ranks: Vec<_> = self.rules.army().pieces().collect();
        ranks.shuffle(&mut self.rng);
        // With the bombs and the flag at the back, it is not walled in.
        ranks.sort_by_key(|rank| !rank.can_move());
        Ok(Setup::new(self.side, self.rules.home_squares(self.side).zip(ranks)))
    }

    fn meet(&mut self, _: &Setup, _: Instant) -> Result<(), Failure> {
        Ok(())
    }

    fn choose(&mut self, view: &View<'_>, _: &str, _: Instant) -> Result<Decision, Failure> {
        let mut moves = view.legal_moves().to_vec();
        // The first move is a pass, where the rules have one.
        let opens_with_pass = view.history().len() < 2 && moves.contains(&Move::Pass);
        let most = moves.iter().map(|&played| self.eagerness(view, played)).max();
        moves.retain(|&it| if opens_with_pass { it == Move::Pass } else { Some(self.eagerness(view, it)) == most });
        Ok(moves.choose(&mut self.rng).map_or(Decision::Resign, |&played| Decision::Play(played, played.to_string())))
    }

    fn notice(&mut self, _: &Ply, _: Instant) -> Result<(), Failure> {
        Ok(())
    }

    fn dismiss(&mut self, _: Option<&Ply>, _: &Outcome) {}

    fn epitaph(&mut self, _: Instant) -> String {
        String::new()
    }
}
