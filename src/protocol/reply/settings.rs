//! The parts of replies about options and rules. Fields are in alphabetical order, which is their order in JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

use super::parts::RankName;
use crate::game::{Rank, Rule, Rules, Side, Square};
use crate::notation::rule_keys::{self, Value};

/// An option, in UCI's terms.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(into = "OptionFields")]
#[schemars(rename = "option", with = "OptionFields")]
pub(crate) struct OptionSpec {
    pub(crate) name: &'static str,
    pub(crate) kind: OptionKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum OptionKind {
    String { default: &'static str },
    Spin { default: u64, min: u64, max: u64 },
    Combo { default: &'static str, values: &'static [&'static str] },
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(inline)]
enum OptionFields {
    String {
        default: &'static str,
        name: &'static str,
        #[schemars(extend("const" = "string"))]
        r#type: &'static str,
    },
    Spin {
        default: u64,
        max: u64,
        min: u64,
        name: &'static str,
        #[schemars(extend("const" = "spin"))]
        r#type: &'static str,
    },
    Combo {
        default: &'static str,
        name: &'static str,
        #[schemars(extend("const" = "combo"))]
        r#type: &'static str,
        values: &'static [&'static str],
    },
}

impl From<OptionSpec> for OptionFields {
    fn from(OptionSpec { name, kind }: OptionSpec) -> Self {
        match kind {
            OptionKind::String { default } => Self::String { default, name, r#type: "string" },
            OptionKind::Spin { default, min, max } => Self::Spin { default, max, min, name, r#type: "spin" },
            OptionKind::Combo { default, values } => Self::Combo { default, name, r#type: "combo", values },
        }
    }
}

/// The pieces of one rank in an army.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "armyEntry", deny_unknown_fields)]
pub(crate) struct ArmyEntry {
    pub(super) count: usize,
    pub(super) glyph: char,
    pub(super) rank: RankName,
}

impl ArmyEntry {
    pub(super) const fn new(rules: &Rules, rank: Rank, count: usize) -> Self {
        Self { count, glyph: rank.glyph(), rank: RankName::new(rules, rank) }
    }
}

/// Each side's home rows.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "homes", deny_unknown_fields)]
pub(crate) struct Homes {
    pub(super) blue: Corners,
    pub(super) red: Corners,
}

/// The first and the last square of a side's home rows, in board order.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "corners", deny_unknown_fields)]
pub(crate) struct Corners {
    pub(super) from: Square,
    pub(super) to: Square,
}

impl Homes {
    pub(super) fn new(rules: &Rules) -> Self {
        let [red, blue] = Side::ALL.map(|side| rules.home_corners(side)).map(|(from, to)| Corners { from, to });
        Self { blue, red }
    }
}

/// Every rule key with its value.
#[derive(Debug)]
pub(crate) struct RuleKeys(pub(crate) Rules);

impl Serialize for RuleKeys {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sorted: BTreeMap<_, _> = self.0.keys().map(|rule| (rule.key(), rule_keys::value(rule))).collect();
        sorted.serialize(serializer)
    }
}

impl JsonSchema for RuleKeys {
    fn schema_name() -> Cow<'static, str> {
        "ruleKeys".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let schema_of = |rule| match (rule, rule_keys::value(rule)) {
            (Rule::Lakes(_), _) => json_schema!({ "type": ["boolean", "string"] }),
            (_, Value::Bool(_)) => json_schema!({ "type": "boolean" }),
            (_, Value::Number(_)) => json_schema!({ "type": "integer", "minimum": 0 }),
            (_, Value::Word(_)) => json_schema!({ "type": "string" }),
        };
        let properties: BTreeMap<_, _> = Rules::default().keys().map(|rule| (rule.key(), schema_of(rule))).collect();
        let required: Vec<_> = properties.keys().collect();
        json_schema!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    }
}
