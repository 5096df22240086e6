//! The board as someone knows it for certain, with the ranks that each piece may have.

use crate::game::{Army, BattleResult, Bitboard, BySide, Move, Rank, RankSet, Rules, Series, Side, Square, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Figure {
    pub(super) square: Square,
    pub(super) side: Side,
    pub(super) ranks: RankSet,
}

impl Figure {
    pub(super) fn may_move(&self) -> bool {
        !self.ranks.moving().is_empty()
    }

    pub(super) fn surely_moves(&self) -> bool {
        self.ranks.moving() == self.ranks
    }

    pub(super) fn is(&self, rank: Rank) -> bool {
        self.ranks == RankSet::of(rank)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sketch<'a> {
    pub(super) rules: &'a Rules,
    pub(super) figures: Vec<Figure>,
    pub(super) turn: Side,
    pub(super) series: BySide<Series>,
}

impl<'a> Sketch<'a> {
    /// What the side to move knows or can deduce.
    pub(super) fn new(view: &View<'a>) -> Self {
        let position = view.position();
        let unknown = BySide::from_fn(|side| view.unknown(side));
        let candidates = BySide::from_fn(|side| [false, true].map(|moved| unknown[side].candidates(moved)));
        let figures = position.pieces.into_iter().map(|(square, piece)| {
            let ranks = piece.rank.map_or(candidates[piece.side][usize::from(piece.moved)], RankSet::of);
            Figure { square, side: piece.side, ranks }
        });
        let series = BySide::from_fn(|side| view.series(side));
        Self { rules: view.rules(), figures: figures.collect(), turn: position.turn, series }
    }

    /// The same without the secrets of the side to move, so that both sides know all that is in it.
    pub(super) fn shared(&self, view: &View<'_>) -> Self {
        let unseen = view.unseen(self.turn);
        let candidates = [false, true].map(|moved| unseen.candidates(moved));
        let mut shared = self.clone();
        for figure in shared.figures.iter_mut().filter(|figure| figure.side == self.turn) {
            if let Some(piece) = view.piece_at(figure.square).filter(|piece| !piece.face_up) {
                figure.ranks = candidates[usize::from(piece.moved)];
            }
        }
        shared
    }

    /// Every way to give the enemy's pieces of unknown rank the ranks that are left, unless there are over `most`.
    pub(super) fn deals(&self, view: &View<'_>, most: usize) -> Option<Vec<Self>> {
        let mut deals = vec![(self.clone(), view.unknown(self.turn.other()).ranks)];
        let is_unknown = |&index: &usize| view.piece_at(self.figures[index].square).is_some_and(|it| it.rank.is_none());
        let mut unknown: Vec<_> = (0..self.figures.len()).filter(is_unknown).collect();
        // With those that have moved dealt first, every part of a deal can be finished.
        unknown.sort_by_key(|&index| !self.figures[index].surely_moves());
        for index in unknown {
            let extend = |(deal, left): &(Self, Army)| {
                let fitting = self.figures[index].ranks.keep(|rank| left.count(rank) > 0);
                let with = |rank| {
                    let (mut deal, mut left) = (deal.clone(), *left);
                    deal.figures[index].ranks = RankSet::of(rank);
                    left.remove(rank);
                    (deal, left)
                };
                fitting.iter().map(with).collect::<Vec<_>>()
            };
            deals = deals.iter().flat_map(extend).collect();
            if deals.len() > most {
                return None;
            }
        }
        Some(deals.into_iter().map(|(deal, _)| deal).collect())
    }

    pub(super) fn of(&self, side: Side) -> impl Iterator<Item = &Figure> {
        self.figures.iter().filter(move |figure| figure.side == side)
    }

    /// The squares of a side's `wanted` pieces.
    pub(super) fn squares(&self, side: Side, wanted: impl Fn(&Figure) -> bool) -> Bitboard {
        self.of(side).filter(|figure| wanted(figure)).map(|figure| figure.square).collect()
    }

    pub(super) fn empty(&self) -> Bitboard {
        self.rules.land() - self.figures.iter().map(|figure| figure.square).collect()
    }

    pub(super) fn at(&self, square: Square) -> Option<Figure> {
        self.figures.iter().copied().find(|figure| figure.square == square)
    }

    /// The board after a move, unless that is a battle with a rank that is not known.
    pub(super) fn after(&self, played: Move) -> Option<Self> {
        let (side, enemy) = (self.turn, self.turn.other());
        let mut next = Self { turn: enemy, ..self.clone() };
        next.series[side] = series_after(self.rules, self.series[side], played);
        let Move::Piece { from, to } = played else { return Some(next) };
        let mover = self.at(from)?;
        let moved = Figure { square: to, ranks: mover.ranks.moving(), ..mover };
        let survivor = match self.at(to) {
            None => Some(moved),
            Some(defender) => {
                let defending = defender.ranks.only()?;
                match self.rules.battle(moved.ranks.only()?, defending) {
                    BattleResult::Win => Some(moved),
                    BattleResult::Tie => None,
                    BattleResult::Loss if self.rules.advances(defending) => {
                        next.series[enemy] = Series::default();
                        Some(Figure { square: from, ..defender })
                    }
                    BattleResult::Loss => Some(defender),
                }
            }
        };
        next.figures.retain(|figure| figure.square != from && figure.square != to);
        next.figures.extend(survivor);
        Some(next)
    }
}

/// A side's series after its own move.
pub(super) fn series_after(rules: &Rules, series: Series, played: Move) -> Series {
    match played {
        Move::Piece { from, to } if rules.two_square().is_some() => series.after(from, to),
        _ => Series::default(),
    }
}

/// Whether the two-square rule bars a move.
pub(super) fn is_barred(rules: &Rules, series: Series, played: Move) -> bool {
    matches!((played, rules.two_square()), (Move::Piece { from, to }, Some(limit)) if series.bars(limit, from, to))
}
