//! The values that are one word of the protocol, read with `FromStr` and carried by serde as that word.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use arrayvec::ArrayString;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};

use super::words::{self, argument, to_end};
use crate::game::{Move, Side, Square};
use crate::refusal::Refusal;

/// Reads `a1` to `j10`, in either case.
impl FromStr for Square {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        to_end(argument("a square such as e4", words::square), text)
    }
}

/// Reads `e4e5`, `e4-e5`, `e4xe5`, `e4 e5` or `pass`, in either case.
impl FromStr for Move {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        to_end(argument("a move such as e4e5", words::a_move), text)
    }
}

/// Reads `red` or `blue`, in either case.
impl FromStr for Side {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        to_end(argument("red or blue", words::side), text)
    }
}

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

deserialize_by_parsing!(Square, Move, Side);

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
