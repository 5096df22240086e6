//! The search, which judges tactics. It deepens until it is told to end, and adds the plans' bonuses at its root.

mod moves;
mod table;
mod tree;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::Instant;

use moves::Line;
use table::Table;
use tree::{Halted, Tree, Valued, Window};

use super::geometry::within;
use super::world::World;
use super::{Limits, Observer, Progress};
use crate::game::{Bitboard, Move};

/// Values that differ by less than this are equal.
const GRAIN: f32 = 0.01;
/// Moves far from the enemy are alike to the search, so it tries only those that the plans like best.
const REMOTE_MOVES: usize = 3;

/// A legal move, with what the plans make of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) played: Move,
    pub(super) bonus: f32,
}

/// One search's task.
pub(super) struct Search<'a> {
    pub(super) world: World<'a>,
    /// Never empty, and with the highest bonus first.
    pub(super) candidates: Vec<Candidate>,
    pub(super) deepest: u8,
    pub(super) limits: Limits,
    pub(super) start: Instant,
}

impl Search<'_> {
    /// The other threads search the same tree in other orders, and help through the table.
    pub(super) fn run(&self, threads: usize, observer: &mut impl Observer) -> Move {
        let table = Table::for_nodes(self.limits.likely_nodes(threads));
        let (done, helped) = (AtomicBool::new(false), AtomicU64::new(0));
        thread::scope(|scope| {
            for number in 1..threads {
                let (table, done, helped) = (&table, &done, &helped);
                if let Err(error) =
                    thread::Builder::new().spawn_scoped(scope, move || self.help(number, table, done, helped))
                {
                    log::warn!("searching with fewer threads: {error}");
                }
            }
            let best = self.lead(&table, &helped, observer);
            done.store(true, Relaxed);
            best
        })
    }

    fn lead(&self, table: &Table, helped: &AtomicU64, observer: &mut impl Observer) -> Move {
        let observer = std::cell::RefCell::new(observer);
        let mut halt = |nodes| {
            self.limits.are_reached(nodes + helped.load(Relaxed), self.start) || observer.borrow_mut().should_stop()
        };
        // The first ply is always searched, as it takes no time and saves most blunders.
        let mut tree = Tree { world: self.world.clone(), table, nodes: 0, halt: &mut |_| false };
        let mut root = Root { candidates: self.candidates.clone(), value: 0.0 };
        let mut halt = Some(&mut halt);
        for depth in 1..=self.deepest {
            let finished = root.search(&mut tree, depth).is_ok();
            observer.borrow_mut().report(&Progress {
                depth: u32::from(depth) - u32::from(!finished),
                nodes: tree.nodes + helped.load(Relaxed),
                time: self.start.elapsed(),
                score: (self.world.known.values.lead + root.value - root.candidates[0].bonus) as i32,
                best: root.candidates[0].played,
            });
            if let Some(halt) = halt.take() {
                tree.halt = halt;
            }
            if !finished || (tree.halt)(tree.nodes) {
                break;
            }
        }
        root.candidates[0].played
    }

    fn help(&self, number: usize, table: &Table, done: &AtomicBool, helped: &AtomicU64) {
        let mut counted = 0;
        let mut halt = |nodes| {
            let all = helped.fetch_add(nodes - counted, Relaxed);
            counted = nodes;
            // Helpers watch the clock too, or many of them could keep the leader from seeing it.
            done.load(Relaxed) || self.limits.are_reached(all, self.start)
        };
        let mut tree = Tree { world: self.world.clone(), table, nodes: 0, halt: &mut halt };
        let mut root = Root { candidates: self.candidates.clone(), value: 0.0 };
        let others = &mut root.candidates[1..];
        others.reverse();
        others.rotate_left((number - 1) * 5 % others.len().max(1));
        let _ = (1..=self.deepest).try_for_each(|depth| root.search(&mut tree, depth));
    }
}

/// The moves to choose from, with the best so far first.
struct Root {
    candidates: Vec<Candidate>,
    /// The best move's value, with its bonus.
    value: f32,
}

impl Root {
    /// Searches every move to one depth. If it is halted, the best of the moves that it finished still stands.
    fn search(&mut self, tree: &mut Tree<'_>, depth: u8) -> Result<(), Halted> {
        let me = tree.world.known.me;
        let line = Line::root(me, depth);
        let near = within(tree.world.of(me.other()), depth / 2 + 2) | within(tree.world.known.own_flag, 3);
        let is_remote = |played| match played {
            Move::Piece { from, to } => !near.meets(Bitboard::of(from) | Bitboard::of(to)),
            Move::Pass => false,
        };
        let mut remote: Vec<_> = self.candidates.iter().filter(|it| is_remote(it.played)).map(|it| it.bonus).collect();
        remote.sort_unstable_by(|a, b| b.total_cmp(a));
        let least = remote.get(REMOTE_MOVES - 1).copied().filter(|_| depth > 1).unwrap_or(f32::NEG_INFINITY);

        let first = self.candidates[0];
        self.value = first.bonus + tree.judge(first.played, line, f32::NEG_INFINITY)?;
        for index in 1..self.candidates.len() {
            let Candidate { played, bonus } = self.candidates[index];
            if bonus < least && is_remote(played) {
                continue;
            }
            let value = bonus + tree.judge(played, line, self.value - bonus + GRAIN)?;
            if value > self.value + 2.0 * GRAIN {
                self.value = value;
                self.candidates[..=index].rotate_right(1);
            }
        }
        Ok(())
    }
}

impl Tree<'_> {
    /// A root move's value if it is above `floor`, or else any value that is not.
    fn judge(&mut self, played: Move, line: Line, floor: f32) -> Valued {
        let above = |floor| Window { floor, ceiling: f32::INFINITY };
        let Move::Piece { from, to } = played else { return self.wait(line, above(floor)) };
        // A narrow window is the quickest way to show that a move falls short, as most do.
        let narrow = |floor| Window { floor, ceiling: floor + GRAIN };
        if self.world.unit(to).is_none() {
            if floor.is_finite() && self.step(from, to, line, narrow(floor))? <= floor {
                return Ok(floor);
            }
            return self.step(from, to, line, above(floor));
        }
        let prospect = self.world.prospect(from, to);
        self.attack(from, to, &prospect, line, above(floor))
    }
}
