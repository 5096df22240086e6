//! The search, which judges tactics. It deepens until it is told to end, and adds the plans' bonuses at its root.

mod moves;
mod root;
mod table;
mod tree;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::Instant;

use root::Root;
use table::Table;
use tree::Tree;

use super::world::World;
use super::{Limits, Observer, Progress};
use crate::game::Move;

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
        let mut root = Root { candidates: self.candidates.clone(), value: 0.0 };
        let mut nodes = 0;
        for depth in 1..=self.deepest {
            let mut must_end =
                |nodes| self.limits.are_reached(nodes + helped.load(Relaxed), self.start) || observer.should_stop();
            // The first ply is always finished, as it takes no time and saves most blunders.
            let halt = &mut |nodes| depth > 1 && must_end(nodes);
            let mut tree = Tree { world: self.world.clone(), table, nodes, halt };
            let finished = root.search(&mut tree, depth).is_ok();
            nodes = tree.nodes;
            let ends = !finished || must_end(nodes);
            observer.report(&Progress {
                depth: u32::from(depth) - u32::from(!finished),
                nodes: nodes + helped.load(Relaxed),
                time: self.start.elapsed(),
                score: (self.world.known.values.lead + root.value - root.candidates[0].bonus) as i32,
                best: root.candidates[0].played,
            });
            if ends {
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
