//! The parts of replies about a game. Fields are in alphabetical order, which is their order in JSON.

use std::fmt;

use schemars::JsonSchema;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::lines::milliseconds;
use crate::game::{Event, Move, Piece, Ply, Rank, Rules, Ruleset, Side, Square, Status};
use crate::player::Candidate;
use crate::record::TimeControl;
use crate::table::{News, Offer};

/// A rank's name. Rank 8 is the miner or the soldier, by the rules.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[schemars(rename = "rank", extend("enum" = RankName::every()))]
pub(crate) struct RankName(pub(super) &'static str);

impl RankName {
    #[inline]
    pub(super) const fn new(rules: &Rules, rank: Rank) -> Self {
        Self(rules.rank_name(rank))
    }

    fn every() -> Vec<&'static str> {
        let mut names = Rank::ALL.map(Rank::classic_name).to_vec();
        names.push(Rules::new(Ruleset::Basic).rank_name(Rank::Miner));
        names
    }
}

impl fmt::Display for RankName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Where the game stands.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(rename = "status")]
pub(crate) enum StatusPart {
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
        reason: String,
        #[schemars(extend("const" = "result"))]
        state: &'static str,
        #[schemars(extend("enum" = ["red", "blue", "draw"]))]
        winner: &'static str,
    },
}

impl From<&Status> for StatusPart {
    #[inline]
    fn from(status: &Status) -> Self {
        match status {
            Status::Waiting(sides) => Self::Waiting { sides, state: "waiting" },
            &Status::Turn(side) => Self::Turn { side, state: "turn" },
            Status::Over(outcome) => {
                Self::Result { reason: outcome.reason.to_string(), state: "result", winner: outcome.winner_name() }
            }
        }
    }
}

/// Something that a move did.
#[derive(Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(rename = "event")]
enum EventPart {
    Attack {
        attacker: RankName,
        defender: RankName,
        from: Square,
        #[schemars(extend("enum" = ["win", "loss", "tie"]))]
        result: &'static str,
        side: Side,
        to: Square,
        #[schemars(extend("const" = "attack"))]
        r#type: &'static str,
    },
    OnSquare {
        rank: RankName,
        side: Side,
        square: Square,
        #[schemars(extend("enum" = ["reveal", "remove"]))]
        r#type: &'static str,
    },
    Moved {
        from: Square,
        side: Side,
        to: Square,
        #[schemars(extend("const" = "moved"))]
        r#type: &'static str,
    },
    Passed {
        side: Side,
        #[schemars(extend("const" = "passed"))]
        r#type: &'static str,
    },
}

impl EventPart {
    #[inline(always)]
    fn new(rules: &Rules, event: Event) -> Self {
        let name = |rank| RankName::new(rules, rank);
        match event {
            Event::Attack { side, from, to, attacker, defender, result } => {
                let (attacker, defender) = (name(attacker), name(defender));
                Self::Attack { attacker, defender, from, result: result.name(), side, to, r#type: "attack" }
            }
            Event::Reveal { side, square, rank } => Self::OnSquare { rank: name(rank), side, square, r#type: "reveal" },
            Event::Remove { side, square, rank } => Self::OnSquare { rank: name(rank), side, square, r#type: "remove" },
            Event::Moved { side, from, to } => Self::Moved { from, side, to, r#type: "moved" },
            Event::Passed { side } => Self::Passed { side, r#type: "passed" },
        }
    }
}

/// The events of one ply, in order. They are worked out as they are written.
#[derive(Debug, JsonSchema)]
#[schemars(rename = "events", with = "Vec<EventPart>")]
pub(crate) struct Events {
    pub(super) rules: Rules,
    pub(super) ply: Ply,
}

impl Events {
    pub(super) const fn new(rules: &Rules, ply: Ply) -> Self {
        Self { rules: *rules, ply }
    }
}

impl Serialize for Events {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut events = serializer.serialize_seq(None)?;
        self.ply.try_for_each_event(|event| events.serialize_element(&EventPart::new(&self.rules, event)))?;
        events.end()
    }
}

/// A ply with its number, counted from 1.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ply", deny_unknown_fields)]
pub(crate) struct NumberedPly {
    pub(super) events: Events,
    r#move: Move,
    pub(super) ply: usize,
    side: Side,
}

impl NumberedPly {
    pub(crate) const fn new(rules: &Rules, number: usize, ply: Ply) -> Self {
        Self { events: Events::new(rules, ply), r#move: ply.played(), ply: number, side: ply.side() }
    }
}

/// Plies in the order in which they were played. There may be as many as the game is long.
#[derive(Debug, JsonSchema)]
#[schemars(rename = "plies", with = "Vec<NumberedPly>")]
pub(crate) struct Plies {
    rules: Rules,
    after: usize,
    plies: Vec<Ply>,
}

impl Plies {
    /// Those of a game's plies that come after a number.
    pub(crate) fn new(rules: &Rules, history: &[Ply], after: usize) -> Self {
        Self { rules: *rules, after, plies: history.get(after..).unwrap_or_default().to_vec() }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = NumberedPly> {
        self.plies.iter().enumerate().map(|(index, &ply)| NumberedPly::new(&self.rules, self.after + index + 1, ply))
    }
}

impl Serialize for Plies {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// A piece on the board. A rank that the view may not know is null.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "piece", deny_unknown_fields)]
pub(crate) struct PieceAt {
    moved: bool,
    rank: Option<RankName>,
    revealed: bool,
    side: Side,
    pub(super) square: Square,
    #[serde(skip)]
    pub(super) piece: Piece,
}

impl PieceAt {
    pub(super) fn new(rules: &Rules, square: Square, piece: Piece) -> Self {
        let rank = piece.rank.map(|rank| RankName::new(rules, rank));
        Self { moved: piece.moved, rank, revealed: piece.face_up, side: piece.side, square, piece }
    }
}

/// The chance that a piece has a rank.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "share", deny_unknown_fields)]
pub(crate) struct RankShare {
    pub(super) rank: RankName,
    #[schemars(range(min = 0, max = 1))]
    pub(super) share: f64,
}

impl RankShare {
    pub(super) fn all(rules: &Rules, shares: &[(Rank, f64)]) -> Vec<Self> {
        shares.iter().map(|&(rank, share)| Self { rank: RankName::new(rules, rank), share }).collect()
    }
}

/// A move, or `resign`.
#[derive(Debug, JsonSchema)]
#[schemars(rename = "bestmove", with = "String")]
pub(crate) struct BestMove(pub(crate) Option<Move>);

impl fmt::Display for BestMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(best) => best.fmt(f),
            None => f.write_str("resign"),
        }
    }
}

impl Serialize for BestMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Text that is attached to a ply.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "comment", deny_unknown_fields)]
pub(crate) struct Comment {
    pub(crate) ply: usize,
    pub(crate) text: String,
}

/// How an attack would end for the attacker.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "battle", deny_unknown_fields)]
pub(crate) struct BattlePart {
    pub(super) attacker: RankName,
    pub(super) defender: RankName,
    #[schemars(extend("enum" = ["win", "loss", "tie"]))]
    pub(super) result: &'static str,
}

impl BattlePart {
    pub(super) fn new(rules: &Rules, attacker: Rank, defender: Rank) -> Self {
        let result = rules.battle(attacker, defender).name();
        Self { attacker: RankName::new(rules, attacker), defender: RankName::new(rules, defender), result }
    }
}

/// A time control, in milliseconds.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "timeControl", deny_unknown_fields)]
pub(crate) struct TimeControlPart {
    delay: u64,
    inc: u64,
    time: u64,
}

impl From<TimeControl> for TimeControlPart {
    fn from(control: TimeControl) -> Self {
        let [delay, inc, time] = [control.delay(), control.increment(), control.initial()].map(milliseconds);
        Self { delay, inc, time }
    }
}

/// A side, or `public` for a spectator.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "seat", extend("enum" = ["red", "blue", "public"]))]
pub(crate) struct SeatName(pub(super) &'static str);

impl From<Option<Side>> for SeatName {
    fn from(side: Option<Side>) -> Self {
        Self(side.map_or("public", Side::name))
    }
}

/// Something that happened at a table.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
#[schemars(rename = "news")]
pub(crate) enum NewsItem {
    Ply { events: Events, r#move: Move, ply: usize, side: Side },
    Undone { ply: usize },
    Offer { kind: Offer, side: Side },
    Declined { side: Side },
    Rematch { seat: SeatName },
    Present { side: Side },
    Absent { side: Side },
    Spectators { count: usize },
}

impl NewsItem {
    pub(super) fn new(rules: &Rules, news: News) -> Self {
        match news {
            News::Ply { number, ply } => {
                Self::Ply { events: Events::new(rules, ply), r#move: ply.played(), ply: number, side: ply.side() }
            }
            News::Undone(ply) => Self::Undone { ply },
            News::Offer(side, kind) => Self::Offer { kind, side },
            News::Declined(side) => Self::Declined { side },
            News::Rematch(side) => Self::Rematch { seat: side.into() },
            News::Present(side) => Self::Present { side },
            News::Absent(side) => Self::Absent { side },
            News::Spectators(count) => Self::Spectators { count },
        }
    }
}

/// A move, with the mover's expected result from 0 to 1 and a likely line that starts with it.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "candidate", deny_unknown_fields)]
pub(crate) struct CandidatePart {
    pub(super) r#move: Move,
    pub(super) pv: Vec<Move>,
    pub(super) score: f64,
}

impl From<&Candidate> for CandidatePart {
    fn from(candidate: &Candidate) -> Self {
        Self { r#move: candidate.played, pv: candidate.pv.clone(), score: candidate.score }
    }
}
