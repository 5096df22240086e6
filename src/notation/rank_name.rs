//! A rank by the name that it has under some rules.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;

use crate::game::{Rank, Rules};
use crate::refusal::Refusal;

const SOLDIER: &str = "soldier";

/// A rank's name. Rank 8 is the miner or the soldier, by the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(rename = "rank", with = "String", extend("enum" = RankName::every()))]
pub struct RankName {
    /// The rank.
    pub rank: Rank,
    pub(crate) is_soldier: bool,
}

impl RankName {
    #[inline]
    pub(crate) fn new(rules: &Rules, rank: Rank) -> Self {
        Self { rank, is_soldier: rules.rank_name(rank) == SOLDIER }
    }

    /// The name, as the protocol has it.
    #[inline]
    pub const fn as_str(self) -> &'static str {
        if self.is_soldier { SOLDIER } else { self.rank.classic_name() }
    }

    fn every() -> Vec<&'static str> {
        Rank::ALL.map(Rank::classic_name).into_iter().chain([SOLDIER]).collect()
    }
}

impl fmt::Display for RankName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for RankName {
    type Err = Refusal;
    fn from_str(word: &str) -> Result<Self, Refusal> {
        Ok(Self { rank: word.parse()?, is_soldier: word == SOLDIER })
    }
}
