//! The game as text, both ways: words, moves, rules, setups, positions, and the lines that change a game.
//! Also the board as a picture.

pub(crate) mod action;
pub(crate) mod picture;
pub(crate) mod position;
mod rank_name;
mod rows;
pub(crate) mod rule_keys;
mod rule_values;
pub(crate) mod setup;
#[cfg(not(target_os = "unknown"))]
pub(crate) mod setup_list;
mod text;
mod tokens;
pub(crate) mod words;

pub use action::{Action, ClockText, MoveText};
pub use picture::{Arrow, ArrowColour, Numbering, Picture};
pub use position::PositionText;
pub use rank_name::RankName;
pub use rule_keys::RulesText;
pub use setup::SetupText;
pub(crate) use text::{Quoted, Word, excerpt, nearest};
