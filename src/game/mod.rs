//! The rules of the game. Nothing here reads text, files or clocks.

mod army;
mod bitboard;
mod board;
mod chase;
mod ending;
mod error;
mod knowledge;
mod legality;
mod move_list;
mod outcome;
mod perft;
mod piece;
mod ply;
mod rank_set;
mod rules;
mod square;
mod start;
mod state;
mod trail;
mod two_square;
mod view;

pub use army::Army;
pub use error::{IllegalMove, MoveError, PhaseError, PositionError, RulesError, SetupError};
pub use move_list::MoveList;
pub use outcome::{Outcome, Reason, Status};
pub use piece::{Piece, Rank, Side};
pub use ply::{BattleResult, Event, Move, Ply};
pub use rules::{Defuser, Rule, Rules, Ruleset, Tie};
pub use square::Square;
pub use start::{Position, Setup};
pub use state::Game;
pub use view::{View, Viewer};

pub(crate) use bitboard::Bitboard;
pub(crate) use perft::PerftError;
pub(crate) use piece::BySide;
pub(crate) use rank_set::RankSet;
pub(crate) use square::Direction;
pub(crate) use start::Start;
pub(crate) use two_square::Series;
