//! The formats of the UCC 2012 contest.

pub(super) mod log;
mod log_line;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod wire;
