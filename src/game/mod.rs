//! The rules of the game. Nothing here reads text, files or clocks.

mod army;
mod bitboard;
mod board;
mod chase;
mod ending;
mod error;
mod knowledge;
mod legality;
mod lines;
mod move_list;
mod outcome;
mod past;
mod perft;
mod piece;
mod ply;
mod position;
mod rank_set;
mod rules;
mod setup;
mod square;
mod start;
mod state;
mod trail;
mod two_square;
mod view;

pub use army::Army;
pub use bitboard::{Bitboard, Squares};
pub use error::{IllegalMove, MoveError, PhaseError, PositionError, RulesError, SetupError};
pub use move_list::MoveList;
pub use outcome::{Outcome, Reason, Status};
pub(crate) use perft::PerftError;
pub use piece::{Piece, Rank, Side};
pub use ply::{BattleResult, Event, Move, Ply};
pub use position::Position;
pub use rules::{Bombs, Defuser, Rule, Rules, Ruleset, Size, Tie};
pub use setup::{Setup, SetupReport};
pub use square::Square;
pub use state::Game;
pub use view::{View, Viewer};

pub(crate) use piece::BySide;
pub(crate) use ply::{Battle, Marks, Step};
pub(crate) use rank_set::RankSet;
pub(crate) use square::Direction;
pub(crate) use start::Start;
pub(crate) use two_square::Series;

/// The bytes that a vector holds, used or not.
pub(crate) const fn vec_memory<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}
