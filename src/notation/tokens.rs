//! The values that are one word of the protocol, and how serde carries every value: as the protocol's text.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::str::FromStr;

use arrayvec::ArrayString;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};

use super::words::{self, argument, to_end};
use super::{Action, RankName};
use crate::game::{Army, Move, Position, Rank, Rule, Rules, Ruleset, Setup, Side, Square, Viewer};
use crate::refusal::{Cause, Refusal, Wanted};

/// Reads `a1` to `j10`, in either case.
impl FromStr for Square {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        to_end(argument(Wanted::LoneSquare, words::square), text)
    }
}

/// Reads `e4e5`, `e4-e5`, `e4xe5`, `e4 e5` or `pass`, in either case.
impl FromStr for Move {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        to_end(argument(Wanted::Move, words::a_move), text)
    }
}

/// Reads `red` or `blue`, in either case.
impl FromStr for Side {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        to_end(argument(Wanted::Side, words::side), text)
    }
}

/// Reads `red`, `blue`, `public` or `all`, in either case.
impl FromStr for Viewer {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        to_end(argument(Wanted::Viewer, words::viewer), text)
    }
}

/// Reads a rank's name or glyph, in either case. A `9` is always a scout.
impl FromStr for Rank {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        let word = to_end(argument(Wanted::Rank, words::rank), text)?;
        Ok(word.under(&Rules::new(Ruleset::Classic), Side::Red))
    }
}

/// The rank's name in the classic game. [`Rules::rank_name`] gives it under any rules.
impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.classic_name())
    }
}

/// Reads a glyph for each piece, in any order and either case. A `9` is always a scout.
impl FromStr for Army {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        let army = text.chars().map(words::rank_of_glyph).collect::<Option<_>>();
        army.ok_or_else(|| Refusal::from(Cause::Expected { wanted: Wanted::Glyphs, found: Some(text.into()) }))
    }
}

/// A glyph for each piece, in glyph order.
impl fmt::Display for Army {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|rank| f.write_char(rank.glyph()))
    }
}

// Replies hold many squares, moves, sides and ranks, so those bypass the formatting machinery.

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const LONGEST: usize = "a10b10".len();
        let Self::Piece { from, to } = self else { return serializer.serialize_str("pass") };
        let mut word = ArrayString::<LONGEST>::new();
        word.push_str(from.name());
        word.push_str(to.name());
        serializer.serialize_str(&word)
    }
}

impl Serialize for Side {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Serialize for RankName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

macro_rules! serialize_by_displaying {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

serialize_by_displaying!(Rank, Army, Ruleset, Rule, Rules, Setup, Position, Action);

struct Parse<T>(PhantomData<T>);

impl<T: FromStr<Err = Refusal>> Visitor<'_> for Parse<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string in the protocol's notation")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(|refusal: Refusal| E::custom(refusal.message()))
    }
}

macro_rules! deserialize_by_parsing {
    ($($type:ty),*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Parse(PhantomData))
            }
        }
    )*};
}

deserialize_by_parsing!(Square, Move, Side, Rank, RankName, Army, Ruleset, Rule, Rules, Setup, Position, Action);

macro_rules! schemas {
    ($($type:ty: $name:literal => $schema:tt,)*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

schemas! {
    Square: "square" => { "type": "string", "pattern": "^[a-j](10|[1-9])$" },
    Move: "move" => { "type": "string", "pattern": "^(([a-j](10|[1-9])){2}|pass)$" },
    Side: "side" => { "type": "string", "enum": Side::ALL },
}
