//! The formats of the UCC 2012 contest.

mod entry;
pub(super) mod log;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod wire;
