//! The parts of replies about a game. Fields are in alphabetical order, which is their order in JSON.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::lines::milliseconds;
use crate::game::{BattleResult, Move, Outcome, Piece, Rank, Reason, Rules, Side, Square, Status};
pub use crate::notation::RankName;
use crate::record::TimeControl;
use crate::refusal::{Cause, Refusal, Wanted};
use crate::table::TableSeat;

/// A move, or `resign`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(rename = "bestmove", with = "String")]
pub struct BestMove(pub Option<Move>);

impl fmt::Display for BestMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(best) => best.fmt(f),
            None => f.write_str("resign"),
        }
    }
}

impl FromStr for BestMove {
    type Err = Refusal;
    fn from_str(word: &str) -> Result<Self, Refusal> {
        Ok(Self(if word == "resign" { None } else { Some(word.parse()?) }))
    }
}

impl fmt::Display for TableSeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(side) => side.fmt(f),
            Self::Spectator => f.write_str("public"),
            Self::Arbiter => f.write_str("arbiter"),
        }
    }
}

impl FromStr for TableSeat {
    type Err = Refusal;
    fn from_str(word: &str) -> Result<Self, Refusal> {
        match word {
            "public" => Ok(Self::Spectator),
            "arbiter" => Ok(Self::Arbiter),
            side => side.parse().map(Self::Player),
        }
    }
}

impl fmt::Display for BattleResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for BattleResult {
    type Err = Refusal;
    fn from_str(word: &str) -> Result<Self, Refusal> {
        let result = [Self::Win, Self::Loss, Self::Tie].into_iter().find(|result| result.name() == word);
        result.ok_or_else(|| Refusal::from(Cause::Expected { wanted: Wanted::BattleResult, found: None }))
    }
}

/// In JSON, each of these is a string with the word that it is in text.
macro_rules! words {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )*};
}

words!(BestMove, TableSeat, BattleResult);

/// Where the game stands.
#[derive(Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
enum StatusFields<'a> {
    Waiting {
        sides: &'static [Side],
        #[schemars(extend("const" = "waiting"))]
        state: &'static str,
    },
    Turn {
        side: Side,
        #[schemars(extend("const" = "turn"))]
        state: &'static str,
    },
    Result {
        reason: &'a str,
        #[schemars(extend("const" = "result"))]
        state: &'static str,
        #[schemars(extend("enum" = ["red", "blue", "draw"]))]
        winner: &'static str,
    },
}

impl Serialize for Status {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = match self {
            Self::Waiting(sides) => StatusFields::Waiting { sides, state: "waiting" },
            &Self::Turn(side) => StatusFields::Turn { side, state: "turn" },
            Self::Over(outcome) => {
                StatusFields::Result { reason: outcome.reason.as_str(), state: "result", winner: outcome.winner_name() }
            }
        };
        fields.serialize(serializer)
    }
}

impl JsonSchema for Status {
    fn schema_name() -> Cow<'static, str> {
        "status".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        StatusFields::json_schema(generator)
    }
}

/// A status as it is read, before it is checked.
#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub(super) enum SentStatus {
    Waiting { sides: Vec<Side> },
    Turn { side: Side },
    Result { winner: String, reason: String },
}

impl SentStatus {
    pub(super) fn checked(self) -> Option<Status> {
        const WAITING: [&[Side]; 3] = [&[Side::Red], &[Side::Blue], &Side::ALL];
        match self {
            Self::Waiting { sides } => WAITING.into_iter().find(|&known| known == sides).map(Status::Waiting),
            Self::Turn { side } => Some(Status::Turn(side)),
            Self::Result { winner, reason } => {
                let winner = if winner == "draw" { None } else { Some(winner.parse().ok()?) };
                Some(Status::Over(Outcome { winner, reason: Reason::new(&reason)? }))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Status {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SentStatus::deserialize(deserializer)?.checked().ok_or_else(|| de::Error::custom("no game has this status"))
    }
}

/// A piece on the board. A rank that the view may not know is null.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "piece", deny_unknown_fields)]
#[non_exhaustive]
pub struct PieceAt {
    pub moved: bool,
    pub rank: Option<RankName>,
    pub revealed: bool,
    pub side: Side,
    pub square: Square,
}

impl PieceAt {
    pub(super) fn new(rules: &Rules, square: Square, piece: Piece) -> Self {
        let rank = piece.rank.map(|rank| RankName::new(rules, rank));
        Self { moved: piece.moved, rank, revealed: piece.face_up, side: piece.side, square }
    }

    /// The piece, as a [`Position`](crate::Position) holds it.
    pub fn piece(&self) -> Piece {
        Piece { side: self.side, rank: self.rank.map(|name| name.rank), moved: self.moved, face_up: self.revealed }
    }
}

/// The chance that a piece has a rank.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "share", deny_unknown_fields)]
#[non_exhaustive]
pub struct RankShare {
    pub rank: RankName,
    #[schemars(range(min = 0, max = 1))]
    pub share: f64,
}

impl RankShare {
    pub(super) fn all(rules: &Rules, shares: &[(Rank, f64)]) -> Vec<Self> {
        shares.iter().map(|&(rank, share)| Self { rank: RankName::new(rules, rank), share }).collect()
    }
}

/// The odds of the piece on a square.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "pieceOdds", deny_unknown_fields)]
#[non_exhaustive]
pub struct PieceOdds {
    pub odds: Vec<RankShare>,
    pub square: Square,
}

/// The beliefs about the piece on a square.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "pieceBeliefs", deny_unknown_fields)]
#[non_exhaustive]
pub struct PieceBeliefs {
    pub beliefs: Vec<RankShare>,
    pub square: Square,
}

/// Text that is attached to the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "tag", deny_unknown_fields)]
#[non_exhaustive]
pub struct Tag {
    pub name: String,
    pub text: String,
}

/// Text that is attached to a ply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "comment", deny_unknown_fields)]
#[non_exhaustive]
pub struct Comment {
    pub ply: usize,
    pub text: String,
}

/// How an attack would end for the attacker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "battle", deny_unknown_fields)]
#[non_exhaustive]
pub struct Battle {
    pub attacker: RankName,
    pub defender: RankName,
    #[schemars(with = "String", extend("enum" = ["win", "loss", "tie"]))]
    pub result: BattleResult,
}

impl Battle {
    pub(super) fn new(rules: &Rules, attacker: Rank, defender: Rank) -> Self {
        let result = rules.battle(attacker, defender);
        Self { attacker: RankName::new(rules, attacker), defender: RankName::new(rules, defender), result }
    }
}

/// A time control, in milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "timeControl", deny_unknown_fields)]
#[non_exhaustive]
pub struct ClockSettings {
    pub delay: u64,
    pub inc: u64,
    pub time: u64,
}

impl From<TimeControl> for ClockSettings {
    fn from(control: TimeControl) -> Self {
        let [delay, inc, time] = [control.delay(), control.increment(), control.initial()].map(milliseconds);
        Self { delay, inc, time }
    }
}
