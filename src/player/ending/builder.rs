//! Works a table out backward from the ends of the game: first all that ends in one ply, then in two, and so on.
//!
//! A battle leads out of the table, so it is looked up once for each position. The other moves are taken for a whole
//! [`Row`] at a time, as a set of squares. Each can be played back, so the moves from a row are also the moves to it.

use std::mem;
use std::ops::Range;

use super::position::{Material, Mover, Position, Value};
use super::table::{Row, Table, Tables};
use crate::game::{Bitboard, Direction, Rank, Side, Square};
use crate::player::geometry::in_sight;
use crate::player::tables::BySquare;

/// What is known so far of a row's positions, each set by the square of the first mover.
#[derive(Clone, Default)]
struct Findings {
    /// Where the first mover can stand.
    free: Bitboard,
    undecided: Bitboard,
    lost: Bitboard,
    not_won: Bitboard,
    /// A battle wins within the plies so far.
    won_by_battle: Bitboard,
    /// A battle does not lose within the plies so far.
    held_by_battle: Bitboard,
    /// Where its [`Link`]s are.
    links: Range<u32>,
    is_stirred: bool,
}

impl Findings {
    #[inline]
    fn links<'a>(&self, all: &'a [Link]) -> &'a [Link] {
        &all[self.links.start as usize..self.links.end as usize]
    }
}

/// A move to an empty square by a mover other than the first, which leads from one row to another.
#[derive(Clone, Copy)]
struct Link {
    row: Row,
    from: Square,
    to: Square,
}

/// Some positions of one row that are won or lost.
#[derive(Clone, Copy)]
struct Decision {
    row: Row,
    firsts: Bitboard,
    is_win: bool,
}

/// A table in the making. It goes in steps of a few microseconds, so that it can be put aside at any time.
pub(super) struct Builder {
    material: Material,
    table: Table,
    findings: Vec<Findings>,
    links: Vec<Link>,
    /// The squares between the two ends of a link, on which the first mover would be in the way.
    crossed: Vec<BySquare<Bitboard>>,
    /// The rows whose battles are still to be looked up.
    unsurveyed: Vec<Row>,
    /// What the best battle of each position comes to, by its plies.
    battles: Vec<Vec<Decision>>,
    /// The length of the wins and losses that this round finds.
    plies: u8,
    /// The rows that this round has still to weigh.
    due: Vec<Row>,
    /// What this round has found. It counts only once all the rows are weighed.
    decisions: Vec<Decision>,
    /// The rows for the next round.
    stirred: Vec<Row>,
}

impl Builder {
    pub(super) fn new(material: Material) -> Self {
        Self {
            material,
            table: Table::new(&material),
            findings: vec![Findings::default(); Row::all(&material).len()],
            links: Vec::new(),
            crossed: vec![BySquare::default(); Square::COUNT],
            unsurveyed: Row::all(&material).collect(),
            battles: vec![Vec::new(); usize::from(Table::MOST_PLIES) + 1],
            plies: 0,
            due: Vec::new(),
            decisions: Vec::new(),
            stirred: Vec::new(),
        }
    }

    /// Does a little of the work, and returns whether there is more. `tables` has those of the material's sequels.
    pub(super) fn step(&mut self, tables: &Tables<'_>) -> bool {
        if let Some(row) = self.unsurveyed.pop() {
            self.survey(row, tables);
        } else if let Some(row) = self.due.pop() {
            self.weigh(row, tables.rules.passing());
        } else if let Some(decision) = self.decisions.pop() {
            self.record(decision);
        } else if self.stirred.is_empty() && self.battles.iter().all(Vec::is_empty) {
            return false;
        } else if self.plies == Table::MOST_PLIES {
            self.table.undecided = Value::Open;
            return false;
        } else {
            self.open_round();
        }
        true
    }

    pub(super) fn finish(self) -> Table {
        self.table
    }

    /// The movers besides the first, with their squares in a row.
    fn others(&self, row: Row) -> impl Iterator<Item = (Mover, Square)> + use<> {
        self.material.movers().skip(1).zip(row.others())
    }

    fn survey(&mut self, row: Row, tables: &Tables<'_>) {
        let (rules, turn) = (tables.rules, row.turn());
        let mut free = rules.land() - self.material.fixed[Side::Red] - self.material.fixed[Side::Blue];
        for (_, square) in self.others(row) {
            if !free.contains(square) {
                return;
            }
            free -= Bitboard::of(square);
        }
        let links = self.link(row, free);
        self.findings[row.index()] = Findings { free, undecided: free, not_won: free, links, ..Findings::default() };

        let [second, third] = row.others();
        let position = |material, first| Position { material, squares: [first, second, third], turn };
        for first in self.perhaps_stuck(row, free) {
            match position(self.material, first).ending(rules) {
                Some(Value::Draw) => self.findings[row.index()].undecided -= Bitboard::of(first),
                Some(_) => self.decisions.push(Decision { row, firsts: Bitboard::of(first), is_win: false }),
                None => {}
            }
        }
        for first in self.perhaps_in_battle(row, free) {
            let position = position(self.material, first);
            let attacks = position.moves_to(rules, turn, position.of(turn.other()));
            if let Some(best) = attacks.map(|it| tables.value_of(&position, it)).max_by_key(|it| it.merit()) {
                self.note_battle(row, Bitboard::of(first), best);
            }
        }
    }

    /// Lists the links from a row.
    fn link(&mut self, row: Row, free: Bitboard) -> Range<u32> {
        let start = self.links.len() as u32;
        for (other, (mover, from)) in self.others(row).enumerate().filter(|(_, (mover, _))| mover.side == row.turn()) {
            let mut squares = row.others();
            for direction in Direction::ALL {
                let (mut front, mut crossed) = (Bitboard::of(from), Bitboard::EMPTY);
                while let Some(to) = (front.shift(direction) & free).first() {
                    squares[other] = to;
                    self.links.push(Link { row: Row::new(squares, row.turn().other()), from, to });
                    self.crossed[from.index()][to] = crossed;
                    front = Bitboard::of(to).only_if(mover.rank == Rank::Scout);
                    crossed |= front;
                }
            }
        }
        start..self.links.len() as u32
    }

    /// The positions of a row in which the side to move may have no move, and some more.
    fn perhaps_stuck(&self, row: Row, free: Bitboard) -> Bitboard {
        let has_room =
            |(mover, square): (Mover, _)| mover.side == row.turn() && (Bitboard::around(square) & free).len() > 1;
        let first_has_room = free.neighbours().only_if(self.first_of(row.turn()).is_some());
        (free - first_has_room).only_if(!self.others(row).any(has_room))
    }

    /// The positions of a row in which the side to move can attack, and some more.
    fn perhaps_in_battle(&self, row: Row, free: Bitboard) -> Bitboard {
        let (side, enemy) = (row.turn(), row.turn().other());
        let enemy_movers = self.others(row).filter(|(mover, _)| mover.side == enemy).map(|(_, square)| square);
        let targets = self.material.fixed[enemy] | enemy_movers.collect();
        let mut firsts = self.first_of(side).map_or(Bitboard::EMPTY, |first| reach(first, targets, free));
        for (mover, square) in self.others(row).filter(|(mover, _)| mover.side == side) {
            let reached = reach(mover, Bitboard::of(square), free);
            firsts |= if reached.meets(targets) { free } else { reached.only_if(self.first_of(enemy).is_some()) };
        }
        firsts & free
    }

    /// The first mover, if it is this side's.
    #[inline]
    fn first_of(&self, side: Side) -> Option<Mover> {
        self.material.movers[0].filter(|first| first.side == side)
    }

    fn note_battle(&mut self, row: Row, first: Bitboard, value: Value) {
        self.findings[row.index()].held_by_battle |= first;
        let is_win = matches!(value, Value::Win(_));
        let Some(battles) = value.plies().and_then(|plies| self.battles.get_mut(plies)) else {
            if value != Value::Draw {
                self.table.undecided = Value::Open;
            }
            return;
        };
        match battles.last_mut() {
            Some(last) if last.row == row && last.is_win == is_win => last.firsts |= first,
            _ => battles.push(Decision { row, firsts: first, is_win }),
        }
    }

    fn open_round(&mut self) {
        self.plies += 1;
        for Decision { row, firsts, is_win } in mem::take(&mut self.battles[usize::from(self.plies)]) {
            let findings = &mut self.findings[row.index()];
            if is_win {
                findings.won_by_battle |= firsts;
            } else {
                findings.held_by_battle -= firsts;
            }
            stir(&mut self.findings, row, &mut self.stirred);
        }
        mem::swap(&mut self.due, &mut self.stirred);
    }

    /// A position is won if a move leads to a lost one, and lost if every move leads to a won one.
    fn weigh(&mut self, row: Row, passing: bool) {
        self.findings[row.index()].is_stirred = false;
        let (side, here) = (row.turn(), &self.findings[row.index()]);
        let (mut won, mut held) = (here.won_by_battle, here.held_by_battle);
        let unmoved = &self.findings[row.twin().index()];
        if passing {
            won |= unmoved.lost;
            held |= unmoved.not_won;
        }
        if let Some(first) = self.first_of(side) {
            won |= reach(first, unmoved.lost, here.free);
            held |= reach(first, unmoved.not_won, here.free);
        }
        for link in here.links(&self.links) {
            let (there, crossed) = (&self.findings[link.row.index()], self.crossed[link.from.index()][link.to]);
            won |= there.lost - crossed;
            held |= there.not_won - crossed;
        }
        for (firsts, is_win) in [(here.undecided & won, true), (here.undecided - won - held, false)] {
            if !firsts.is_empty() {
                self.decisions.push(Decision { row, firsts, is_win });
            }
        }
    }

    fn record(&mut self, Decision { row, firsts, is_win }: Decision) {
        let here = &mut self.findings[row.index()];
        here.undecided -= firsts;
        if is_win {
            here.not_won -= firsts;
        } else {
            here.lost |= firsts;
        }
        self.table.set(row, firsts, if is_win { Value::Win(self.plies) } else { Value::Loss(self.plies) });

        stir(&mut self.findings, row.twin(), &mut self.stirred);
        for link in self.findings[row.twin().index()].links(&self.links) {
            stir(&mut self.findings, link.row.twin(), &mut self.stirred);
        }
    }
}

/// Lists a row for the next round, if that could find anything.
#[inline]
fn stir(findings: &mut [Findings], row: Row, stirred: &mut Vec<Row>) {
    let findings = &mut findings[row.index()];
    if !findings.is_stirred && !findings.undecided.is_empty() {
        findings.is_stirred = true;
        stirred.push(row);
    }
}

/// The squares one move from any of `squares`.
#[inline]
fn reach(mover: Mover, squares: Bitboard, free: Bitboard) -> Bitboard {
    if mover.rank == Rank::Scout { in_sight(squares, free) } else { squares.neighbours() }
}
