//! The formats of the UCC 2012 contest.

pub(super) mod log;
mod log_line;
#[doc(hidden)]
pub mod wire;
