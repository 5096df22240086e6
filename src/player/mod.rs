//! The computer player. It is handed a [`View`](crate::View), so it has no hidden rank to peek at.
//!
//! For each move it forms [`beliefs`] and [`values`]. The [`plan`]s give each move a bonus, the [`policy`]
//! leans toward or against it, and the [`search`] adds what it makes of the move's tactics. Any time that is
//! left goes to [`playout`]s of the best moves. The beliefs, the policy, the [`outlook`], the setups and the
//! [`tuning`] of the rest are learned, and their [`weights`] are built in. An [`ending`] is solved, as far as it can
//! be, before the search begins.

mod agent;
mod analysis;
pub(crate) mod assessment;
mod battle;
pub(crate) mod beliefs;
mod computer;
mod deal;
mod ending;
pub(crate) mod forecast;
mod geometry;
mod knowledge;
pub(crate) mod layout;
mod level;
mod limits;
pub(crate) mod maths;
pub(crate) mod memory;
pub(crate) mod network;
mod observer;
pub(crate) mod outlook;
mod overview;
mod plan;
mod playout;
mod policy;
mod reporter;
mod review;
pub(crate) mod search;
pub(crate) mod setup;
mod tables;
#[cfg(feature = "cli")]
mod teaching;
pub(crate) mod tuning;
mod values;
pub(crate) mod weights;
mod world;

pub use agent::Agent;
pub use analysis::{Candidate, Lines};
pub use computer::Computer;
pub use deal::Deal;
pub use level::Level;
pub use limits::Limits;
pub use observer::{Observer, Progress};
pub use review::{Mark, Review, ReviewSummary, ReviewedPly, TurningKind, TurningPoint, Verdict};
pub use weights::{Weights, WeightsError};
