//! What the player remembers of each piece, for programs that learn from the same inputs.

use super::memory::{Memory, Toward};
use crate::game::{Ply, Square, View};

/// How each piece has behaved since the game began. All of it is public, so every viewer gets the same.
///
/// ```
/// use stratego::{Game, History, Rank, Viewer};
///
/// let mut game = Game::from_position("classic".parse()?, "red a1=rF e4=r5 e6=b1+* j10=bF".parse()?)?;
/// let mut history = History::of(&game.view(Viewer::Public));
/// history.watch(&game.play("e4e5".parse()?)?);
///
/// let captain = history.pieces().find(|piece| piece.square.name() == "e5").unwrap();
/// assert_eq!(captain.start.name(), "e4");
/// assert!(captain.threatened.ranks().eq([Rank::Marshal]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct History(Box<Memory>);

/// Where a piece started, and what it did while it was face down. Plies with an attack do not count.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PieceHistory {
    /// Where it stands.
    pub square: Square,
    /// Where it stood when the game began.
    pub start: Square,
    /// The enemies that it came next to by a move of one square.
    pub threatened: Toward,
    /// The enemies that it moved away from.
    pub fled: Toward,
    /// The enemies that it stood next to while its side played something else.
    pub spared: Toward,
}

impl History {
    /// The history of all the plies so far.
    pub fn of(view: &View<'_>) -> Self {
        Self(Box::new(Memory::of_plies(view, view.history())))
    }

    /// Takes in the game's next ply, which is far quicker than making the history anew.
    pub fn watch(&mut self, ply: &Ply) {
        self.0.watch(ply);
    }

    /// The pieces on the board, in board order.
    pub fn pieces(&self) -> impl Iterator<Item = PieceHistory> {
        self.0.origins().map(|(square, start)| {
            let conduct = &self.0.conduct[start];
            PieceHistory { square, start, threatened: conduct.approached, fled: conduct.fled, spared: conduct.spared }
        })
    }
}
