//! The values of the rule keys as text, by their types.

use std::fmt;

use nom::Parser;
use nom::character::complete::{char, one_of};
use nom::multi::separated_list1;
use nom::sequence::separated_pair;

use super::words::{self, whole};
use crate::game::{Army, Bitboard, Bombs, Defuser, Side, Size, Square, Tie};
use crate::refusal::Wanted;

/// The value of a rule key.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Bool(bool),
    Number(u32),
    Word(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(on) => f.write_str(if *on { "on" } else { "off" }),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// A type that a rule key may have.
pub(super) trait KeyValue {
    /// Takes on the value that the text gives.
    fn read(&mut self, text: &str) -> Result<(), Wanted>;
    fn written(&self) -> Value;
}

/// The one of some choices that is written as this text.
fn choose<T: KeyValue>(text: &str, choices: impl IntoIterator<Item = T>) -> Option<T> {
    choices.into_iter().find(|choice| choice.written().to_string().eq_ignore_ascii_case(text))
}

/// A type whose values are two words.
macro_rules! either {
    ($type:ident: $first:ident = $first_word:literal, $second:ident = $second_word:literal) => {
        impl KeyValue for $type {
            fn read(&mut self, text: &str) -> Result<(), Wanted> {
                *self = choose(text, [Self::$first, Self::$second]).ok_or(Wanted::$type)?;
                Ok(())
            }

            fn written(&self) -> Value {
                let word = match self {
                    Self::$first => $first_word,
                    Self::$second => $second_word,
                };
                Value::Word(word.to_owned())
            }
        }
    };
}

either!(Defuser: Miner = "miner", Spy = "spy");
either!(Tie: Both = "both", Attacker = "attacker");
either!(Bombs: Stay = "stay", Once = "once");
either!(Side: Red = "red", Blue = "blue");

impl KeyValue for bool {
    fn read(&mut self, text: &str) -> Result<(), Wanted> {
        *self = choose(text, [true, false]).ok_or(Wanted::Switch)?;
        Ok(())
    }

    fn written(&self) -> Value {
        Value::Bool(*self)
    }
}

impl KeyValue for u32 {
    fn read(&mut self, text: &str) -> Result<(), Wanted> {
        let number = words::number.map_res(Self::try_from);
        *self = whole(number, text).ok_or(Wanted::NumberInRange)?;
        Ok(())
    }

    fn written(&self) -> Value {
        Value::Number(*self)
    }
}

impl KeyValue for Army {
    fn read(&mut self, text: &str) -> Result<(), Wanted> {
        *self = text.parse().or(Err(Wanted::Glyphs))?;
        Ok(())
    }

    fn written(&self) -> Value {
        Value::Word(self.to_string())
    }
}

impl KeyValue for Option<Army> {
    fn read(&mut self, text: &str) -> Result<(), Wanted> {
        let own = || text.parse().ok().map(Some);
        *self = choose(text, [None]).or_else(own).ok_or(Wanted::BlueArmy)?;
        Ok(())
    }

    fn written(&self) -> Value {
        self.map_or_else(|| Value::Word("same".to_owned()), |army| army.written())
    }
}

impl KeyValue for Size {
    fn read(&mut self, text: &str) -> Result<(), Wanted> {
        let length = || words::number.map_res(u8::try_from);
        let size = separated_pair(length(), one_of("xX"), length());
        let (columns, rows) = whole(size, text).ok_or(Wanted::Size)?;
        *self = Self { columns, rows };
        Ok(())
    }

    fn written(&self) -> Value {
        Value::Word(format!("{}x{}", self.columns, self.rows))
    }
}

impl KeyValue for Bitboard {
    fn read(&mut self, text: &str) -> Result<(), Wanted> {
        let squares = whole(separated_list1(char(','), words::square), text);
        *self = squares.ok_or(Wanted::Squares)?.into_iter().collect();
        Ok(())
    }

    fn written(&self) -> Value {
        if self.is_empty() {
            return false.written();
        }
        let names: Vec<_> = self.into_iter().map(Square::name).collect();
        Value::Word(names.join(","))
    }
}
