//! Taking plies back, and playing them again with all that the record said of them.

use std::time::Duration;

use super::{Record, Timing};
use crate::game::{Move, Rank, vec_memory};
use crate::refusal::{Cause, Refusal};

/// The plies that were taken back, the earliest last.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Undone {
    /// Each move, with the ranks that met in it.
    moves: Vec<(Move, Option<(Rank, Rank)>)>,
    /// With a clock, what each took.
    times: Vec<Duration>,
    /// The comments, by the numbers of their plies.
    comments: Vec<(usize, String)>,
}

impl Undone {
    #[inline]
    pub(crate) const fn len(&self) -> usize {
        self.moves.len()
    }

    pub(crate) fn memory(&self) -> usize {
        let texts: usize = self.comments.iter().map(|(_, text)| text.capacity()).sum();
        vec_memory(&self.moves) + vec_memory(&self.times) + vec_memory(&self.comments) + texts
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        if !self.moves.is_empty() {
            self.moves.clear();
            self.times.clear();
            self.comments.clear();
        }
    }

    fn too_few(&self) -> Refusal {
        Refusal::from(match self.len() {
            0 => Cause::NothingUndone,
            most => Cause::TooFewUndone { most },
        })
    }
}

impl Record {
    /// Takes steps back as [`Game::undo`](crate::Game::undo) does, and adds their plies to `undone`.
    pub(crate) fn undo(&mut self, steps: usize, undone: &mut Undone) -> Result<(), Refusal> {
        let (history, before) = (self.game.history(), undone.len());
        let last = history.len();
        let kept = self.game.steps_since(0).saturating_sub(steps).min(last);
        undone.moves.extend(history[kept..].iter().rev().map(|ply| (ply.played(), ply.ranks())));
        self.game.undo(steps).inspect_err(|_| undone.moves.truncate(before))?;
        for number in (kept + 1..=last).rev() {
            undone.times.extend(self.timing.as_mut().and_then(Timing::pop));
            undone.comments.extend(self.comments.take(number).map(|text| (number, text)));
        }
        Ok(())
    }

    /// Plays again that many of the plies that were taken back, or none of them.
    pub(crate) fn redo(&mut self, plies: usize, undone: &mut Undone) -> Result<(), Refusal> {
        let kept = undone.len().checked_sub(plies).ok_or_else(|| undone.too_few())?;
        // Other comments may have grown since these were taken back.
        let last = self.game.history().len() + plies;
        let returning = undone.comments.iter().rev().take_while(|&&(ply, _)| ply <= last);
        self.comments.check_room(returning.map(|(_, text)| text.len()).sum())?;

        for (played, ranks) in undone.moves.drain(kept..).rev() {
            self.play_timed(played, ranks, undone.times.pop().unwrap_or_default())?;
        }
        while let Some((ply, text)) = undone.comments.pop_if(|(ply, _)| *ply <= last) {
            self.comments.restore(ply, text);
        }
        Ok(())
    }
}
