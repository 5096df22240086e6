//! A position with few pieces that move, as the tables know it.

use std::ops::ControlFlow::{self, Break, Continue};

use super::sketch::Sketch;
use crate::game::{BattleResult, Bitboard, BySide, Move, Rank, Rules, Side, Square};
use crate::player::geometry::in_sight;

/// The most pieces that move in a table. One more would take a hundred times as long.
pub(super) const MOST_MOVERS: usize = 3;

/// How a position ends for the side to move, and within how many plies, if no rule limits repetitions or plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Win(u8),
    Loss(u8),
    Draw,
    /// It may hang on a battle that the tables do not follow.
    Open,
}

impl Value {
    /// The value of the move that led here.
    #[inline]
    pub(super) fn before(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Loss(plies) => Self::Win(plies + 1),
            Self::Draw | Self::Open => self,
        }
    }

    /// It is highest for the shortest win, and lowest for the shortest loss.
    #[inline]
    pub(super) fn merit(self) -> i16 {
        const WIN: i16 = 1000;
        match self {
            Self::Win(plies) => WIN - i16::from(plies),
            Self::Open => 1,
            Self::Draw => 0,
            Self::Loss(plies) => i16::from(plies) - WIN,
        }
    }

    #[inline]
    pub(super) fn plies(self) -> Option<usize> {
        match self {
            Self::Win(plies) | Self::Loss(plies) => Some(plies.into()),
            Self::Draw | Self::Open => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mover {
    pub(super) side: Side,
    pub(super) rank: Rank,
}

/// All that only a battle can change. Each material has a table of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Material {
    /// The pieces that never move. One that is among neither the flags nor the bombs may be either.
    pub(super) fixed: BySide<Bitboard>,
    flags: Bitboard,
    bombs: Bitboard,
    /// The bombs whose defusing leads to another table. Each of them doubles the tables.
    followed: Bitboard,
    /// The empty slots come last.
    pub(super) movers: [Option<Mover>; MOST_MOVERS],
}

impl Material {
    pub(super) fn movers(&self) -> impl Iterator<Item = Mover> + use<> {
        self.movers.into_iter().flatten()
    }

    #[inline]
    fn has_mover(&self, side: Side) -> bool {
        self.movers.iter().any(|mover| matches!(mover, Some(mover) if mover.side == side))
    }

    /// Whether both sides have a piece that moves. If not, the game is over.
    #[inline]
    fn is_contested(&self) -> bool {
        self.has_mover(Side::Red) && self.has_mover(Side::Blue)
    }

    pub(super) fn is_flag(&self, square: Square) -> bool {
        self.flags.contains(square)
    }

    #[inline]
    fn without_mover(mut self, slot: usize) -> Self {
        self.movers = without(self.movers, slot, None);
        self
    }

    fn without_bomb(mut self, square: Square) -> Self {
        let bomb = Bitboard::of(square);
        self.fixed = BySide::from_fn(|side| self.fixed[side] - bomb);
        self.bombs -= bomb;
        self.followed -= bomb;
        self
    }

    /// The materials with which the game may go on after one battle.
    pub(super) fn sequels(&self, rules: &Rules) -> Vec<Self> {
        let mut sequels = Vec::new();
        for (slot, mover) in self.movers().enumerate() {
            let (rest, bombs) = (self.without_mover(slot), self.bombs & self.fixed[mover.side.other()]);
            sequels.push(rest);
            match rules.battle(mover.rank, Rank::Bomb) {
                BattleResult::Win => {
                    sequels.extend((bombs & self.followed).into_iter().map(|it| self.without_bomb(it)))
                }
                BattleResult::Tie => sequels.extend(bombs.into_iter().map(|it| rest.without_bomb(it))),
                BattleResult::Loss => {}
            }
        }
        sequels.retain(Self::is_contested);
        sequels
    }

    /// Follows the defusing of up to `most` bombs, those nearest their flag first.
    fn follow_bombs(&mut self, rules: &Rules, most: usize) {
        let mut bombs = Vec::new();
        for side in Side::ALL {
            if self.movers().any(|mover| mover.side != side && mover.rank == rules.defuser()) {
                let flag = (self.flags & self.fixed[side]).first();
                let distance = |bomb| flag.map_or(u8::MAX, |flag| flag.distance(bomb));
                bombs.extend((self.bombs & self.fixed[side]).into_iter().map(|bomb| (distance(bomb), bomb)));
            }
        }
        bombs.sort_unstable();
        self.followed = bombs.into_iter().take(most).map(|(_, bomb)| bomb).collect();
    }
}

/// The square of each mover. An empty slot has [`NOWHERE`].
pub(super) type Placement = [Square; MOST_MOVERS];

const NOWHERE: Square = Square::from_index(0);

#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub(super) material: Material,
    pub(super) squares: Placement,
    pub(super) turn: Side,
}

impl Position {
    /// There is none unless both sides have movers, all of them known and few enough. It needs at most so many
    /// `tables` with all its movers.
    pub(super) fn new(sketch: &Sketch<'_>, tables: usize) -> Option<Self> {
        let none = Bitboard::EMPTY;
        let mut material =
            Material { fixed: BySide::default(), flags: none, bombs: none, followed: none, movers: [None; _] };
        let mut movers = Vec::new();
        for figure in &sketch.figures {
            let (square, rank) = (Bitboard::of(figure.square), figure.ranks.only());
            if figure.may_move() {
                movers.push((Mover { side: figure.side, rank: rank? }, figure.square));
            } else {
                material.fixed[figure.side] |= square;
                material.flags |= square.only_if(rank == Some(Rank::Flag));
                material.bombs |= square.only_if(rank == Some(Rank::Bomb));
            }
        }
        movers.sort_by_key(|(mover, _)| (mover.side as u8, mover.rank));
        let mut squares = [NOWHERE; MOST_MOVERS];
        for (slot, (mover, square)) in movers.into_iter().enumerate() {
            *material.movers.get_mut(slot)? = Some(mover);
            squares[slot] = square;
        }
        material.follow_bombs(sketch.rules, tables.checked_ilog2()? as usize);
        material.is_contested().then_some(Self { material, squares, turn: sketch.turn })
    }

    /// The squares of a side's pieces.
    #[inline]
    pub(super) fn of(&self, side: Side) -> Bitboard {
        let mut squares = self.material.fixed[side];
        for slot in 0..MOST_MOVERS {
            if matches!(self.material.movers[slot], Some(mover) if mover.side == side) {
                squares |= Bitboard::of(self.squares[slot]);
            }
        }
        squares
    }

    /// Each mover of a side, as its square and those that it can move to or attack.
    #[inline]
    fn ways(&self, rules: &Rules, side: Side) -> impl Iterator<Item = (Square, Bitboard)> {
        let (open, enemy) = (rules.land() - self.of(side), self.of(side.other()));
        (0..MOST_MOVERS).filter_map(move |slot| {
            let mover = self.material.movers[slot].filter(|mover| mover.side == side)?;
            let from = self.squares[slot];
            let mut targets = Bitboard::around(from);
            if mover.rank == Rank::Scout {
                targets |= in_sight(Bitboard::of(from), open - enemy) - enemy.only_if(!rules.scout_strike());
            }
            Some((from, targets & open))
        })
    }

    /// The moves of a side that end on some squares.
    #[inline]
    pub(super) fn moves_to(&self, rules: &Rules, side: Side, goals: Bitboard) -> impl Iterator<Item = Move> {
        let ways = self.ways(rules, side);
        ways.flat_map(move |(from, targets)| (targets & goals).into_iter().map(move |to| Move::Piece { from, to }))
    }

    /// The moves in a game that is not [over](Self::ending), whatever the repetition rules say.
    pub(super) fn moves(&self, rules: &Rules) -> impl Iterator<Item = Move> {
        self.moves_to(rules, self.turn, Bitboard::ALL).chain(rules.passing().then_some(Move::Pass))
    }

    /// The result, if the game is over for want of moves.
    pub(super) fn ending(&self, rules: &Rules) -> Option<Value> {
        let can_move = |side| self.ways(rules, side).any(|(_, targets)| !targets.is_empty());
        let enemy = self.turn.other();
        if can_move(self.turn) {
            (!self.material.has_mover(enemy)).then_some(Value::Win(0))
        } else {
            Some(if can_move(enemy) { Value::Loss(0) } else { Value::Draw })
        }
    }

    #[inline]
    pub(super) fn mover_at(&self, square: Square) -> Option<(usize, Mover)> {
        let slot = self.squares.iter().position(|&it| it == square)?;
        Some((slot, self.material.movers[slot]?))
    }

    #[inline]
    fn remove(&mut self, square: Square) {
        if let Some((slot, _)) = self.mover_at(square) {
            self.material = self.material.without_mover(slot);
            self.squares = without(self.squares, slot, NOWHERE);
        } else {
            self.material = self.material.without_bomb(square);
        }
    }

    #[inline]
    pub(super) fn slide(&mut self, from: Square, to: Square) {
        if let Some((slot, _)) = self.mover_at(from) {
            self.squares[slot] = to;
        }
    }

    /// The position after a move, or its value if it is in no table.
    #[inline]
    pub(super) fn after(&self, rules: &Rules, played: Move) -> ControlFlow<Value, Self> {
        let mut next = Self { turn: self.turn.other(), ..*self };
        let Move::Piece { from, to } = played else { return Continue(next) };
        let Some((_, attacker)) = self.mover_at(from) else { return Break(Value::Open) };
        let defender = match self.mover_at(to) {
            Some((_, mover)) => mover.rank,
            None if !self.material.fixed[next.turn].contains(to) => {
                next.slide(from, to);
                return Continue(next);
            }
            None if self.material.is_flag(to) => return Break(Value::Loss(0)),
            None if self.material.bombs.contains(to) => Rank::Bomb,
            None => return Break(Value::Open),
        };
        match rules.battle(attacker.rank, defender) {
            BattleResult::Win if defender == Rank::Bomb && !self.material.followed.contains(to) => {
                return Break(Value::Open);
            }
            BattleResult::Win => {
                next.remove(to);
                next.slide(from, to);
            }
            BattleResult::Tie => {
                next.remove(to);
                next.remove(from);
            }
            BattleResult::Loss => {
                next.remove(from);
                if rules.advances(defender) {
                    next.slide(to, from);
                }
            }
        }
        if next.material.is_contested() { Continue(next) } else { Break(next.ending(rules).unwrap_or(Value::Open)) }
    }
}

/// Takes out a slot, and moves the later ones up.
#[inline]
fn without<T: Copy>([first, second, third]: [T; MOST_MOVERS], slot: usize, empty: T) -> [T; MOST_MOVERS] {
    match slot {
        0 => [second, third, empty],
        1 => [first, third, empty],
        _ => [first, second, empty],
    }
}
