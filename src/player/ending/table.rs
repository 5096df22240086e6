//! The value of every position of one material, and the tables that one search has at hand.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::position::{Material, Position, Value};
use crate::game::{Move, Rules, Side, Square};

/// The positions of a material that differ only in the square of the first mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Row(u16);

impl Row {
    /// The row in which the other movers stand on these squares.
    #[inline]
    pub(super) fn new([second, third]: [Square; 2], turn: Side) -> Self {
        Self(((third.index() * Square::COUNT + second.index()) * 2 + turn as usize) as u16)
    }

    #[inline]
    pub(super) fn of(position: &Position) -> Self {
        let [_, others @ ..] = position.squares;
        Self::new(others, position.turn)
    }

    pub(super) fn all(material: &Material) -> impl ExactSizeIterator<Item = Self> + use<> {
        let placements = Square::COUNT.pow(material.movers().count() as u32 - 1);
        (0..2 * placements as u16).map(Self)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub(super) fn others(self) -> [Square; 2] {
        let placement = self.index() / 2;
        [Square::from_index(placement % Square::COUNT), Square::from_index(placement / Square::COUNT)]
    }

    /// The same placements, with the other side to move.
    #[inline]
    pub(super) fn twin(self) -> Self {
        Self(self.0 ^ 1)
    }

    #[inline]
    pub(super) fn turn(self) -> Side {
        if self.index() % 2 == Side::Red as usize { Side::Red } else { Side::Blue }
    }
}

pub(super) struct Table {
    /// The plies of a win, or their complement for a loss, or 0 for neither.
    cells: Vec<i8>,
    /// The value of a position that is neither won nor lost.
    pub(super) undecided: Value,
}

impl Table {
    /// The longest win or loss that a table can hold.
    pub(super) const MOST_PLIES: u8 = i8::MAX as u8;

    /// A table of draws.
    pub(super) fn new(material: &Material) -> Self {
        Self { cells: vec![0; Row::all(material).len() * Square::COUNT], undecided: Value::Draw }
    }

    pub(super) fn bytes(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(super) fn set(&mut self, row: Row, firsts: impl IntoIterator<Item = Square>, value: Value) {
        let cell = match value {
            Value::Win(plies) => plies as i8,
            Value::Loss(plies) => !(plies as i8),
            Value::Draw | Value::Open => 0,
        };
        let cells = &mut self.cells[row.index() * Square::COUNT..];
        firsts.into_iter().for_each(|first| cells[first.index()] = cell);
    }

    #[inline]
    fn get(&self, position: &Position) -> Value {
        match self.cells[Row::of(position).index() * Square::COUNT + position.squares[0].index()] {
            0 => self.undecided,
            plies @ 1.. => Value::Win(plies as u8),
            complement => Value::Loss(!complement as u8),
        }
    }
}

/// Tables under one set of rules. With each material it has those of its sequels.
pub(super) struct Tables<'a> {
    pub(super) rules: &'a Rules,
    pub(super) by_material: FxHashMap<Material, Arc<Table>>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        Self { rules, by_material: FxHashMap::default() }
    }

    #[inline]
    pub(super) fn value(&self, position: &Position) -> Value {
        self.by_material.get(&position.material).map_or(Value::Open, |table| table.get(position))
    }

    /// The value of a move to the side that makes it.
    #[inline]
    pub(super) fn value_of(&self, position: &Position, played: Move) -> Value {
        match position.after(self.rules, played) {
            Continue(next) => self.value(&next).before(),
            Break(value) => value.before(),
        }
    }

    /// The best play of both sides from a `first` move, each move with whether it is a battle. A draw may never end.
    pub(super) fn line(&self, position: &Position, first: Move) -> impl Iterator<Item = (Move, bool)> {
        let plies = self.value_of(position, first).plies().unwrap_or(usize::MAX);
        let reply = |&(position, played): &(Position, Move)| {
            let next = position.after(self.rules, played).continue_value()?;
            let best = next.moves(self.rules).min_by_key(|&reply| -self.value_of(&next, reply).merit())?;
            Some((next, best))
        };
        std::iter::successors(Some((*position, first)), reply).take(plies).map(|(position, played)| {
            (played, matches!(played, Move::Piece { to, .. } if position.of(position.turn.other()).contains(to)))
        })
    }
}
