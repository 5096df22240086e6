//! Setups for any army: several are drawn at random by the learned placements, and the most promising is kept.

mod critique;
mod placements;
mod traits;

use arrayvec::ArrayVec;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::layout::rows_from_back;
use super::tables::{ByRank, BySquare};
use super::weights::Weights;
use crate::game::{Army, Bitboard, Rank, Rules, Setup, Side, Square};

pub(crate) use placements::Placements;
pub(crate) use traits::Traits;

/// More drafts would make setups sounder, but more alike.
const DRAFTS: usize = 12;
/// What a fault is taken to cost in the expected result. Self-play does not punish all that a stranger would.
const FAULT: f32 = 0.005;
/// How often the flag is walled in with bombs, where there are enough.
const WALLED: f64 = 0.92;

/// How often a bomb waits on a square from which pieces come out, where there are so many bombs and such squares.
/// It is in its owner's way, but an enemy that never met one could attack the front row at will.
const TRAPPED: f64 = 0.33;
const SPARE_BOMBS: usize = 2;
const MANY_EXITS: usize = 6;

/// How often the marshal is held back behind the first two rows. It does better in front, unless the enemy counts on it.
const HELD_BACK: f64 = 0.16;

/// The weight of a square that is taken only if there is no other.
const HARDLY_EVER: f32 = 1e-4;

/// A setup in the making.
#[derive(Clone)]
struct Draft<'a> {
    rules: &'a Rules,
    side: Side,
    /// The home squares, from the front row back.
    order: &'a [Square],
    likings: &'a BySquare<ByRank>,
    ranks: BySquare<Option<Rank>>,
    /// The home squares that may still be filled.
    free: Bitboard,
    /// The home squares from which pieces come out.
    exits: Bitboard,
    rest: Army,
}

/// Completes a setup by placing the `rest` of the army.
pub(crate) fn arrange(weights: &Weights, rules: &Rules, given: &Setup, rest: &Army, rng: &mut impl Rng) -> Setup {
    let side = given.side();
    let likings = weights.placements.likings(rules, side);
    let order: Vec<_> = rules.home_squares(side).collect();
    let free = rules.home(side);
    let exits = (rules.land() - free).neighbours() & free;
    let mut start =
        Draft { rules, side, order: &order, likings: &likings, ranks: BySquare::default(), free, exits, rest: *rest };
    for (square, piece) in given.pieces() {
        start.ranks[square] = piece.rank;
        start.free -= Bitboard::of(square);
    }
    // These are settled first, or the soundest draft would always have them in the same places.
    let mut founded = start.clone();
    founded.place_flag(rng);
    founded.place_trap(rng);
    founded.place_marshal(rng);
    let cost = |draft: &Draft<'_>| FAULT * draft.faults() - weights.traits.gain(rules, &draft.setup());
    let drafts = (0..DRAFTS).map(|_| founded.clone().completed(rng)).map(|draft| (cost(&draft), draft));
    let best = drafts.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(founded, |(_, draft)| draft);
    let best = if best.can_move() { best } else { start.with_opening(rng).map_or(best, |open| open.completed(rng)) };
    best.setup()
}

impl Draft<'_> {
    fn setup(&self) -> Setup {
        Setup::new(self.side, self.pieces())
    }

    fn pieces(&self) -> impl Iterator<Item = (Square, Rank)> {
        self.order.iter().filter_map(|&square| Some((square, self.ranks[square]?)))
    }

    fn holding(&self, wanted: impl Fn(Rank) -> bool) -> Bitboard {
        let taken = self.rules.home(self.side) - self.free;
        taken.into_iter().filter(|&square| self.ranks[square].is_some_and(&wanted)).collect()
    }

    fn empty(&self) -> Bitboard {
        self.rules.land() - self.holding(|_| true)
    }

    fn can_move(&self) -> bool {
        self.holding(Rank::can_move).neighbours().meets(self.empty())
    }

    /// Puts a piece on one of the free squares `among` some, if there is such a piece and such a square.
    fn place(&mut self, rank: Rank, among: Bitboard, rng: &mut impl Rng) {
        let weight = |square: Square| match rank {
            Rank::Flag if rows_from_back(self.rules, self.side, square) > 1 => HARDLY_EVER,
            Rank::Marshal | Rank::General if self.is_buried(square) => HARDLY_EVER,
            Rank::Bomb if self.would_block_lane(square) => HARDLY_EVER,
            // These two are what the enemy looks for, so they keep less to their best places.
            Rank::Flag | Rank::Marshal => self.likings[square][rank].sqrt(),
            _ => self.likings[square][rank],
        };
        let mut choices = ArrayVec::<_, { Square::COUNT }>::new();
        // This runs for each piece of each draft, and `for_each` walks the squares quicker than `collect` does.
        (self.free & among).into_iter().for_each(|square| choices.push((square, weight(square))));
        if let (Ok(&(square, _)), 1..) = (choices.choose_weighted(rng, |choice| choice.1), self.rest.count(rank)) {
            self.ranks[square] = Some(rank);
            self.free -= Bitboard::of(square);
            self.rest.remove(rank);
        }
    }

    /// Whether a piece there would have three full rows in front of it.
    fn is_buried(&self, square: Square) -> bool {
        let is_deep = self.rules.home_rows() > 3 && rows_from_back(self.rules, self.side, square) == 0;
        is_deep && 2 * self.rules.army_of(self.side).size() > self.rules.home(self.side).len()
    }

    /// Whether pieces come out by this square, and a bomb stands on the next such square.
    fn would_block_lane(&self, square: Square) -> bool {
        let mut beside = (Bitboard::around(square) & self.exits).into_iter();
        self.exits.contains(square) && beside.any(|next| self.ranks[next] == Some(Rank::Bomb))
    }

    fn place_flag(&mut self, rng: &mut impl Rng) {
        self.place(Rank::Flag, Bitboard::ALL, rng);
        let walls = self.holding(|rank| rank == Rank::Flag).neighbours() & self.free;
        // An open flag still has a bomb or two beside it, as a feint and a shield.
        let bombs = if rng.random_bool(WALLED) { walls.len() } else { walls.len().saturating_sub(1) };
        let front = walls.into_iter().max_by_key(|&square| rows_from_back(self.rules, self.side, square));
        for among in front.map(Bitboard::of).into_iter().chain(std::iter::repeat(walls)).take(bombs) {
            self.place(Rank::Bomb, among, rng);
        }
    }

    fn place_marshal(&mut self, rng: &mut impl Rng) {
        let is_behind =
            |&square: &Square| usize::from(rows_from_back(self.rules, self.side, square)) + 2 < self.rules.home_rows();
        let behind: Bitboard = self.free.into_iter().filter(is_behind).collect();
        let is_held_back = !behind.is_empty() && rng.random_bool(HELD_BACK);
        self.place(Rank::Marshal, if is_held_back { behind } else { Bitboard::ALL }, rng);
    }

    /// Makes sure that an enemy cannot attack the front row with no fear of a bomb.
    fn place_trap(&mut self, rng: &mut impl Rng) {
        let exits = self.exits & self.free;
        let can_spare = self.rest.count(Rank::Bomb) >= SPARE_BOMBS && exits.len() >= MANY_EXITS;
        if can_spare && rng.random_bool(TRAPPED) {
            self.place(Rank::Bomb, exits, rng);
        }
    }

    fn completed(mut self, rng: &mut impl Rng) -> Self {
        // The pieces that matter most choose first, and the others in any order.
        let (mut ranks, mut others): (Vec<_>, Vec<_>) =
            self.rest.pieces().partition(|&rank| rank <= Rank::Colonel || rank >= Rank::Spy);
        others.shuffle(rng);
        ranks.append(&mut others);
        for rank in ranks {
            // The general draws the enemy's marshal, so the spy likes to be at hand.
            if rank == Rank::Spy && rank != self.rules.defuser() && rng.random_bool(0.7) {
                let before = self.rest;
                self.place(rank, self.holding(|rank| rank == Rank::General).neighbours(), rng);
                if self.rest != before {
                    continue;
                }
            }
            self.place(rank, Bitboard::ALL, rng);
        }
        self
    }

    /// This draft with one move made sure of, if any way of completing it has one.
    fn with_opening(&self, rng: &mut impl Rng) -> Option<Self> {
        let mover = self.rest.pieces().find(|rank| rank.can_move());
        let starts = self.holding(Rank::can_move) | self.free.only_if(mover.is_some());
        let exits = self.empty() - self.free.only_if(self.free.len() == self.rest.size());
        let openings: Vec<_> = starts
            .into_iter()
            .flat_map(|from| (Bitboard::around(from) & exits).into_iter().map(move |to| (from, to)))
            .collect();
        let &(from, to) = openings.choose(rng)?;
        let mut draft = self.clone();
        draft.free -= Bitboard::of(to);
        if let Some(mover) = mover {
            draft.place(mover, Bitboard::of(from), rng);
        }
        Some(draft)
    }
}
