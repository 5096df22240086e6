//! The formats of the UCC 2012 contest.

pub(super) mod log;
#[allow(dead_code)]
pub(crate) mod wire;
