//! What moves did, and the news of a table. Fields are in alphabetical order, which is their order in JSON.

use schemars::JsonSchema;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};

use super::parts::RankName;
use crate::game::{self, BattleResult, Event, Move, Ply, Rank, Rules, Side, Square};
use crate::table::{self, Offer, TableSeat};

/// The events of one ply, in order.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<SentEvent>")]
#[schemars(rename = "events", with = "Vec<EventFields>", !try_from)]
pub struct Events {
    // The events are worked out from this, so that those of a long game take little memory.
    pub(super) ply: Ply,
    has_soldiers: bool,
}

impl Events {
    #[inline]
    pub(super) fn new(rules: &Rules, ply: Ply) -> Self {
        Self { ply, has_soldiers: RankName::new(rules, Rank::Miner).is_soldier }
    }

    /// What happened, in order.
    pub fn iter(&self) -> impl Iterator<Item = Event> + use<> {
        self.ply.events()
    }

    /// The attacker's and the defender's ranks, if the ply was an attack.
    pub fn ranks(&self) -> Option<(Rank, Rank)> {
        self.ply.ranks()
    }

    #[inline]
    pub(super) fn name(&self, rank: Rank) -> RankName {
        RankName { rank, is_soldier: self.has_soldiers && rank == Rank::Miner }
    }
}

impl PartialEq for Events {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Serialize for Events {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut events = serializer.serialize_seq(None)?;
        self.ply.try_for_each_event(|event| events.serialize_element(&EventFields::new(self, event)))?;
        events.end()
    }
}

/// Something that a move did.
#[derive(Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(rename = "event")]
enum EventFields {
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

impl EventFields {
    #[inline(always)]
    fn new(events: &Events, event: Event) -> Self {
        let name = |rank| events.name(rank);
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

/// What is read of an event: all that does not follow from the others of its ply.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum SentEvent {
    Attack {
        side: Side,
        from: Square,
        to: Square,
        attacker: RankName,
        defender: RankName,
        result: BattleResult,
    },
    Reveal {
        side: Side,
    },
    Moved {
        side: Side,
        from: Square,
        to: Square,
    },
    Passed {
        side: Side,
    },
    #[serde(other)]
    Other,
}

impl TryFrom<Vec<SentEvent>> for Events {
    type Error = &'static str;

    fn try_from(events: Vec<SentEvent>) -> Result<Self, Self::Error> {
        // No event shows a piece's origin, or whether it had moved before.
        let marks = |side, origin| {
            let face_up = !events.contains(&SentEvent::Reveal { side });
            game::Marks { origin, moved: false, face_up }
        };
        let ply = |side, from, to, battle| {
            let long = Square::distance(from, to) > 1;
            Ply { side, step: Some(game::Step { from, to, marks: marks(side, from), long, battle }) }
        };
        // An attack comes before the `moved` of its winner.
        let first = events.iter().find_map(|&event| match event {
            SentEvent::Attack { side, from, to, attacker, defender, result } => {
                let battle = game::Battle {
                    attacker: attacker.rank,
                    defender: defender.rank,
                    result,
                    defender_marks: marks(side.other(), to),
                    defender_advances: events.contains(&SentEvent::Moved { side: side.other(), from: to, to: from }),
                };
                Some((ply(side, from, to, Some(battle)), attacker.is_soldier || defender.is_soldier))
            }
            SentEvent::Moved { side, from, to } => Some((ply(side, from, to, None), false)),
            SentEvent::Passed { side } => Some((Ply { side, step: None }, false)),
            SentEvent::Reveal { .. } | SentEvent::Other => None,
        });
        let (ply, has_soldiers) = first.ok_or("a ply has no attack, moved or passed")?;
        Ok(Self { ply, has_soldiers })
    }
}

/// A ply with its number, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ply", deny_unknown_fields)]
#[non_exhaustive]
pub struct NumberedPly {
    pub events: Events,
    #[serde(rename = "move")]
    pub played: Move,
    pub ply: usize,
    pub side: Side,
}

impl NumberedPly {
    pub(super) const fn new(number: usize, events: Events) -> Self {
        Self { events, played: events.ply.played(), ply: number, side: events.ply.side() }
    }

    /// Those of a game's plies that come after a number.
    pub(crate) fn all(rules: &Rules, history: &[Ply], after: usize) -> Vec<Self> {
        let plies = history.iter().enumerate().skip(after);
        plies.map(|(index, &ply)| Self::new(index + 1, Events::new(rules, ply))).collect()
    }
}

/// Something that happened at a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
#[schemars(rename = "news", deny_unknown_fields)]
#[non_exhaustive]
pub enum News {
    Ply {
        events: Events,
        #[serde(rename = "move")]
        played: Move,
        ply: usize,
        side: Side,
    },
    Undone {
        ply: usize,
    },
    Offer {
        kind: Offer,
        side: Side,
    },
    /// This side has declined the other's offer.
    Declined {
        kind: Offer,
        side: Side,
    },
    /// This side's offer no longer stands.
    Lapsed {
        kind: Offer,
        side: Side,
    },
    Named {
        name: String,
        side: Side,
    },
    Said {
        side: TableSeat,
        text: String,
    },
    Rematch {
        seat: TableSeat,
    },
    Present {
        side: Side,
    },
    Absent {
        side: Side,
    },
    Spectators {
        count: usize,
    },
}

impl From<NumberedPly> for News {
    fn from(NumberedPly { events, played, ply, side }: NumberedPly) -> Self {
        Self::Ply { events, played, ply, side }
    }
}

impl News {
    pub(super) fn new(rules: &Rules, news: &table::News) -> Self {
        match *news {
            table::News::Ply { number, ply } => NumberedPly::new(number, Events::new(rules, ply)).into(),
            table::News::Undone(ply) => Self::Undone { ply },
            table::News::Offer(side, kind) => Self::Offer { kind, side },
            table::News::Declined(side, kind) => Self::Declined { kind, side },
            table::News::Lapsed(side, kind) => Self::Lapsed { kind, side },
            table::News::Named(side, ref name) => Self::Named { name: name.to_string(), side },
            table::News::Said(side, ref text) => Self::Said { side, text: text.to_string() },
            table::News::Rematch(seat) => Self::Rematch { seat },
            table::News::Present(side) => Self::Present { side },
            table::News::Absent(side) => Self::Absent { side },
            table::News::Spectators(count) => Self::Spectators { count },
        }
    }
}
