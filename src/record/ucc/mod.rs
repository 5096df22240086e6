//! The formats of the UCC 2012 contest.

#[allow(dead_code)]
pub(crate) mod wire;
