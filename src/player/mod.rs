//! The computer player. It is handed a [`View`](crate::View), so it has no hidden rank to peek at.
//!
//! For each move it forms [`beliefs`] and [`values`], lets the [`plan`]s give each move a bonus, and
//! adds what the [`search`] makes of the move's tactics.

mod agent;
mod analysis;
mod battle;
mod beliefs;
mod computer;
mod deal;
mod geometry;
mod habits;
mod knowledge;
mod level;
mod limits;
mod maths;
mod memory;
mod observer;
mod outlook;
mod plan;
mod search;
mod setup;
mod tables;
mod tells;
mod values;
mod world;

pub use agent::Agent;
pub use analysis::{Candidate, Lines};
pub use computer::Computer;
pub use deal::Deal;
pub use level::Level;
pub use limits::Limits;
pub use observer::{Observer, Progress};
