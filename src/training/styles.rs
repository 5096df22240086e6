//! Simple players that owe nothing to the learner, so that it does not only learn to beat itself.

use rand::{Rng, RngExt};

use crate::game::{BattleResult, Bitboard, Move, Piece, Rank, Square, View};
use crate::player::memory::last_move;

/// What a sure win, a sure loss and an escape count for, beside the other motives of about one.
const CAPTURE: f32 = 8.0;
const BLUNDER: f32 = -12.0;
const ESCAPE: f32 = 4.0;
/// What it counts for to take the last move back.
const DITHERING: f32 = -2.0;

/// A player that scores each move by a few motives, with no search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    /// How much it likes to close in on the enemy.
    drive: f32,
    /// How much it likes to attack a face-down piece.
    daring: f32,
    /// How much more its strong pieces do both than its weak ones.
    pride: f32,
    /// How much it likes to go on with the piece that it moved last.
    focus: f32,
    /// The share of its face-down pieces that act as if nothing could beat them.
    bluffers: f32,
    /// Decides which pieces those are.
    salt: f32,
    /// What it costs to move a piece for the first time.
    inertia: f32,
    /// How much it likes to move each rank.
    eagerness: [f32; Rank::COUNT],
    /// Whether it moves a piece with no regard to that piece's rank.
    is_heedless: bool,
    /// The most that chance adds to a move's score.
    noise: f32,
}

impl Style {
    /// A rusher, a sitter, a bluffer, a wanderer or a steady player, with a temper of its own.
    pub(super) fn random(rng: &mut impl Rng) -> Self {
        let steady = Self {
            drive: rng.random_range(0.5..1.5),
            daring: rng.random_range(0.0..3.0),
            pride: rng.random_range(-1.0..0.7),
            focus: rng.random_range(0.0..1.0),
            bluffers: rng.random_range(0.0..0.4),
            salt: rng.random(),
            inertia: rng.random_range(0.0..2.5),
            eagerness: Rank::ALL.map(|rank| usual_eagerness(rank) + rng.random_range(-0.7..0.7)),
            is_heedless: false,
            noise: rng.random_range(0.3..2.0),
        };
        match rng.random_range(0..8) {
            0 => Self { drive: 2.0, daring: 6.0, pride: rng.random_range(0.0..1.0), ..steady },
            1 => Self { drive: -0.3, daring: -1.0, ..steady },
            2 | 3 => Self { bluffers: rng.random_range(0.4..1.0), ..steady },
            4 => Self { is_heedless: true, inertia: 0.0, eagerness: Default::default(), noise: 4.0, ..steady },
            _ => steady,
        }
    }

    pub(super) fn choose(&self, view: &View<'_>, rng: &mut impl Rng) -> Option<Move> {
        let position = view.position();
        let foes: Vec<_> = position.pieces.into_iter().filter(|(_, piece)| piece.side != position.turn).collect();
        let scored = view
            .legal_moves()
            .iter()
            .map(|&played| {
                let score = match played {
                    Move::Piece { from, to } => self.score(view, &foes, from, to),
                    Move::Pass => -4.0 * self.drive,
                };
                (played, score + rng.random_range(0.0..self.noise))
            })
            .max_by(|a, b| a.1.total_cmp(&b.1));
        scored.map(|(played, _)| played)
    }

    fn score(&self, view: &View<'_>, foes: &[(Square, Piece)], from: Square, to: Square) -> f32 {
        let Some(Piece { side, rank: Some(rank), face_up, moved }) = view.piece_at(from) else { return BLUNDER };
        let rank = if self.is_heedless { Rank::Captain } else { rank };
        let strength = 1.0 - 2.0 * f32::from(rank as u8) / f32::from(Rank::Spy as u8);
        let boldness = if rank == Rank::Spy { 0.2 } else { 1.0 + self.pride * strength };
        let result = |foe: &Piece| foe.rank.map(|foe| view.rules().battle(rank, foe));
        if let Some(target) = view.piece_at(to) {
            return match result(&target) {
                Some(BattleResult::Win) => CAPTURE,
                Some(BattleResult::Tie) => self.daring,
                Some(BattleResult::Loss) => BLUNDER,
                None if target.moved => self.daring * boldness + strength,
                None => self.daring * boldness - strength,
            };
        }
        let bluffs = !face_up && scatter(view.origin(from), self.salt) < self.bluffers;
        let fears =
            |foe: &Piece| !bluffs && foe.rank.is_some_and(Rank::can_move) && result(foe) == Some(BattleResult::Loss);
        let is_threatened = |square| foes.iter().any(|(at, foe)| Bitboard::around(square).contains(*at) && fears(foe));
        let lure = |square: Square| {
            let appeal = |(at, foe): &(Square, Piece)| {
                let wish = match result(foe) {
                    Some(BattleResult::Win) => 2.0,
                    Some(_) => f32::from(bluffs && foe.moved),
                    None => 0.7,
                };
                wish / f32::from(at.distance(square) + 2)
            };
            foes.iter().map(appeal).fold(0.0, f32::max)
        };
        let habit = match last_move(view, side) {
            Some(last) if last == (to, from) => DITHERING,
            Some((_, reached)) if reached == from => self.focus,
            _ => 0.0,
        };
        let progress = (lure(to) - lure(from)).signum() * (0.5 + 2.0 * lure(to));
        let safety = f32::from(is_threatened(from)) - f32::from(is_threatened(to));
        let willingness = self.eagerness[rank as usize] - if moved { 0.0 } else { self.inertia };
        self.drive * boldness * progress + ESCAPE * safety + habit + willingness
    }
}

/// Players tend to send the cheap pieces first, and to keep the miners and the spy for later.
fn usual_eagerness(rank: Rank) -> f32 {
    match rank {
        Rank::Scout | Rank::Captain | Rank::Lieutenant => 0.3,
        Rank::Miner => -0.5,
        Rank::Spy => -1.0,
        _ => 0.0,
    }
}

/// A number from 0 to 1 that is fixed for a square and a salt.
fn scatter(square: Square, salt: f32) -> f32 {
    const GOLDEN_RATIO: f32 = 1.618_034;
    (square.index() as f32 * GOLDEN_RATIO + salt).fract()
}
