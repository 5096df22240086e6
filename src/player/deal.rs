//! Whole games that fit what one viewer knows.

use rand::rngs::ChaCha12Rng;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::tables::{ByRank, BySquare};
use super::weights::Weights;
use super::{Computer, beliefs};
use crate::game::{Game, Piece, Position, Rank, Setup, Side, Square, Status, View, Viewer};

/// How many deals are tried before giving up. One fails only if its game would have ended at another ply.
const ATTEMPTS: usize = 200;
/// How many exchanges of ranks are proposed for each piece, to turn a deal by the odds into one by the beliefs.
const EXCHANGES_PER_PIECE: usize = 100;

/// How [`View::deal`] chooses the ranks that the viewer does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Deal {
    /// Every placement that fits the public facts is equally likely, as in [`View::odds`].
    ByOdds,
    /// Placements are weighted by [`View::beliefs`].
    ByBeliefs,
}

impl Computer {
    /// As [`View::deal`], by this player's own beliefs.
    pub(crate) fn deal(&self, view: &View<'_>, seed: u64) -> Option<Game> {
        view.deal_with(Some(self.weights()), seed)
    }
}

impl View<'_> {
    /// A game with every rank known, which this viewer could not tell from the real one: it has the
    /// same plies and status. The same seed gives the same game.
    ///
    /// It is `None` if no fitting game was found, which takes a blind game that the unknown ranks
    /// would nearly always have ended before now.
    ///
    /// ```
    /// use stratego::{Agent, Computer, Deal, Game, Rules, Side, Viewer};
    ///
    /// let mut game = Game::new(Rules::default());
    /// for side in Side::ALL {
    ///     game.set_up(Computer::seeded(7).choose_setup(game.rules(), side))?;
    /// }
    /// let red = Viewer::Player(Side::Red);
    /// let dealt = game.view(red).deal(Deal::ByBeliefs, 1).ok_or("no deal")?;
    /// assert_eq!(dealt.view(red).position(), game.view(red).position());
    /// assert!(dealt.knows(Side::Blue));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn deal(&self, by: Deal, seed: u64) -> Option<Game> {
        self.deal_with((by == Deal::ByBeliefs).then(Weights::built_in), seed)
    }

    /// Deals by the beliefs that these weights give, or without any by the odds.
    fn deal_with(&self, weights: Option<&Weights>, seed: u64) -> Option<Game> {
        let mut rng = ChaCha12Rng::seed_from_u64(seed);
        let hand = |side| Hand::new(self, side, || Some(beliefs::public(self, side, weights?)));
        let hands: Vec<_> = Side::ALL.into_iter().filter_map(hand).collect();
        let mut unfinished = None;
        for _ in 0..ATTEMPTS {
            let (mut position, mut ranks) = (self.position(), BySquare::default());
            for (square, rank) in hands.iter().flat_map(|hand| hand.deal(&mut rng)) {
                ranks[square] = Some(rank);
            }
            position.pieces.iter_mut().for_each(|(square, piece)| piece.rank = piece.rank.or(ranks[*square]));
            match replay(self, &position) {
                Some(game) if game.status() == *self.status() => return Some(game),
                Some(game) if game.outcome().is_none() => unfinished = Some(game),
                _ => {}
            }
        }
        // No ranks explain the result, so it came from outside the rules.
        let Status::Over(outcome) = self.status() else { return None };
        let mut game = unfinished?;
        game.declare(outcome.clone()).ok()?;
        Some(game)
    }
}

/// One side's pieces of unknown rank, and the ranks that are left for them.
pub(super) struct Hand {
    /// Those that have moved come first.
    squares: Vec<Square>,
    moved: usize,
    /// The ranks that move come first.
    ranks: Vec<Rank>,
    /// The beliefs about each of the squares.
    weights: Option<Vec<ByRank>>,
}

impl Hand {
    /// There is none if the view knows all of the side's ranks. Without `beliefs`, it deals by the odds.
    pub(super) fn new(view: &View<'_>, side: Side, beliefs: impl FnOnce() -> Option<BySquare<ByRank>>) -> Option<Self> {
        let mut unknown: Vec<_> = view.pieces().filter(|(_, it)| it.side == side && it.rank.is_none()).collect();
        if unknown.is_empty() {
            return None;
        }
        unknown.sort_by_key(|(_, piece)| !piece.moved);
        let moved = unknown.partition_point(|(_, piece)| piece.moved);
        let squares: Vec<_> = unknown.into_iter().map(|(square, _)| square).collect();
        let ranks = view.unknown(side).ranks.pieces().collect();
        let weights = beliefs().map(|beliefs| squares.iter().map(|&square| beliefs[square]).collect());
        Some(Self { squares, moved, ranks, weights })
    }

    /// A rank for each of the pieces.
    pub(super) fn deal(&self, rng: &mut impl Rng) -> Vec<(Square, Rank)> {
        let mut ranks = self.ranks.clone();
        let movers = ranks.partition_point(|rank| rank.can_move());
        ranks[..movers].shuffle(rng);
        ranks[self.moved..].shuffle(rng);
        if let Some(weights) = &self.weights {
            exchange(&mut ranks, weights, rng);
        }
        self.squares.iter().copied().zip(ranks).collect()
    }
}

/// A Metropolis walk, after which a placement is as likely as the product of its pieces' weights.
fn exchange(ranks: &mut [Rank], weights: &[ByRank], rng: &mut impl Rng) {
    for _ in 0..EXCHANGES_PER_PIECE * ranks.len() {
        let [one, other] = [(); 2].map(|()| rng.random_range(0..ranks.len() as u32) as usize);
        let before = weights[one][ranks[one]] * weights[other][ranks[other]];
        let after = weights[one][ranks[other]] * weights[other][ranks[one]];
        if rng.random::<f32>() * before < after {
            ranks.swap(one, other);
        }
    }
}

/// The game that leads to a dealt position by the view's plies, if they are all legal in it.
fn replay(view: &View<'_>, dealt: &Position) -> Option<Game> {
    let start = rewind(view, dealt);
    let mut game = match from_setups(view, &start) {
        Some(game) => game,
        None => Game::from_position(*view.rules(), start).ok()?,
    };
    for ply in view.history() {
        game.play(ply.played()).ok()?;
    }
    Some(game)
}

/// The position before the first ply.
fn rewind(view: &View<'_>, dealt: &Position) -> Position {
    let mut pieces = BySquare::<Option<Piece>>::default();
    for &(square, piece) in &dealt.pieces {
        pieces[view.origin(square)] = Some(piece);
    }
    for (side, step) in view.history().iter().rev().filter_map(|ply| Some((ply.side(), ply.step?))) {
        let mover = (side, step.marks, step.battle.map(|battle| battle.attacker));
        let defender = step.battle.map(|battle| (side.other(), battle.defender_marks, Some(battle.defender)));
        for (side, marks, rank) in std::iter::once(mover).chain(defender) {
            let rank = rank.or_else(|| pieces[marks.origin]?.rank);
            pieces[marks.origin] = Some(Piece { side, rank, moved: marks.moved, face_up: marks.face_up });
        }
    }
    let turn = view.history().first().map_or(dealt.turn, |ply| ply.side());
    Position::new(turn, Square::all().filter_map(|square| Some((square, pieces[square]?))))
}

/// The game that begins with this position, if it is one that setups could give.
fn from_setups(view: &View<'_>, start: &Position) -> Option<Game> {
    let mut game = Game::new(*view.rules());
    for side in Side::ALL {
        let own = start.pieces.iter().filter(|(_, piece)| piece.side == side);
        let placed: Vec<_> = own.filter_map(|&(square, piece)| Some((square, piece.rank?))).collect();
        if !placed.is_empty() {
            game.set_up(Setup::new(side, placed)).ok()?;
        }
    }
    let same = game.view(Viewer::All).position() == *start;
    same.then_some(game)
}
