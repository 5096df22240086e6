//! The formats of the UCC 2012 contest.

pub(super) mod log;
#[cfg_attr(not(all(feature = "cli", unix)), allow(dead_code))]
pub(crate) mod wire;
