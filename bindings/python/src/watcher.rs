//! Follows a game ply by ply, so that an observation costs no more in a long game.

use stratego::{Game, History, Ply, Rank, Side, Square, Viewer};

use crate::history;
use crate::layout::{Action, Layout};
use crate::observation::Rows;
use crate::sight::{self, Sight};

pub struct Watcher {
    sights: [Sight; 2],
    /// Only if the layout has it.
    history: Option<History>,
}

impl Watcher {
    pub fn new(layout: &Layout, game: &Game) -> Self {
        Self {
            sights: Side::ALL.map(|side| Sight::new(layout, side, &game.view(Viewer::Player(side)))),
            history: layout.has_history.then(|| History::of(&game.view(Viewer::Public))),
        }
    }

    #[inline]
    pub fn follow(&mut self, layout: &Layout, ply: &Ply) {
        Sight::follow(&mut self.sights, layout, ply);
        if let Some(history) = &mut self.history {
            history.watch(ply);
        }
    }

    /// Shows a piece of an unfinished setup to its owner alone.
    pub fn place(&mut self, layout: &Layout, side: Side, square: Square, rank: Rank) {
        self.sights[side as usize].place(layout, square, rank);
    }

    /// Fills the rows of one observation, whatever they held.
    #[inline]
    pub fn write(&self, layout: &Layout, game: &Game, side: Side, legal: &[Action], rows: Rows<'_>) {
        let sight = &self.sights[side as usize];
        let (counts, more_counts) = rows.counts.split_at_mut(sight::COUNTS);
        sight.write_counts(counts);
        match &self.history {
            None => sight.write_planes(rows.planes),
            Some(history) => {
                history::write_planes(layout, history, game, side, sight.squares(), rows.planes);
                more_counts.copy_from_slice(&history::counts(game, side));
            }
        }
        sight.mark_last_moves(rows.planes, layout.planes());
        rows.masks.fill(0);
        for &action in legal {
            rows.masks[usize::from(action)] = 1;
        }
    }

    /// Fills an array with the true rank on each square, from one side's end.
    #[inline]
    pub fn write_state(&self, side: Side, state: &mut [i8]) {
        self.sights[side as usize].write_state(&self.sights[side.other() as usize], state);
    }
}
