//! The parts of replies about options and rules. Fields are in alphabetical order, which is their order in JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::parts::RankName;
use crate::game::{Rank, Rule, Rules, Side, Square};
use crate::notation::rule_keys::{self, Value};

/// An option, in UCI's terms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "OptionFields")]
#[schemars(rename = "option", with = "OptionFields")]
#[non_exhaustive]
pub struct OptionSpec {
    pub name: String,
    #[serde(flatten)]
    pub kind: OptionKind,
}

/// The values that an option takes: any text, a number in a range, or one of some words.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum OptionKind {
    String { default: String },
    Spin { default: u64, min: u64, max: u64 },
    Combo { default: String, values: Vec<String> },
}

impl OptionKind {
    /// One of these words, of which the first is the default.
    pub(crate) fn combo(values: [&str; 2]) -> Self {
        Self::Combo { default: values[0].to_owned(), values: values.map(str::to_owned).to_vec() }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(inline)]
enum OptionFields {
    String {
        default: String,
        name: String,
        #[schemars(extend("const" = "string"))]
        r#type: &'static str,
    },
    Spin {
        default: u64,
        max: u64,
        min: u64,
        name: String,
        #[schemars(extend("const" = "spin"))]
        r#type: &'static str,
    },
    Combo {
        default: String,
        name: String,
        #[schemars(extend("const" = "combo"))]
        r#type: &'static str,
        values: Vec<String>,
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

/// What `help` says of a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "command", deny_unknown_fields)]
#[non_exhaustive]
pub struct CommandHelp {
    pub name: String,
    pub summary: String,
    /// The command with its arguments.
    pub usage: String,
}

impl CommandHelp {
    pub(super) fn new(usage: &str, summary: &str) -> Self {
        let name = usage.split(' ').next().unwrap_or_default();
        Self { name: name.to_owned(), summary: summary.to_owned(), usage: usage.to_owned() }
    }
}

/// The pieces of one rank in an army.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "armyEntry", deny_unknown_fields)]
#[non_exhaustive]
pub struct ArmyEntry {
    pub count: usize,
    pub glyph: char,
    pub rank: RankName,
}

impl ArmyEntry {
    pub(super) fn new(rules: &Rules, rank: Rank, count: usize) -> Self {
        Self { count, glyph: rank.glyph(), rank: RankName::new(rules, rank) }
    }
}

/// Each side's home rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "homes", deny_unknown_fields)]
#[non_exhaustive]
pub struct Homes {
    pub blue: Corners,
    pub red: Corners,
}

/// The first and the last square of a side's home rows, in board order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "corners", deny_unknown_fields)]
#[non_exhaustive]
pub struct Corners {
    pub from: Square,
    pub to: Square,
}

impl Homes {
    pub(super) fn new(rules: &Rules) -> Self {
        let [red, blue] = Side::ALL.map(|side| rules.home_corners(side)).map(|(from, to)| Corners { from, to });
        Self { blue, red }
    }
}

/// Every rule key with its value. [`Rules::custom`] makes the rules from them and the ruleset.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleKeys(pub Vec<Rule>);

impl From<&Rules> for RuleKeys {
    fn from(rules: &Rules) -> Self {
        Self(rules.keys().collect())
    }
}

impl<'de> Deserialize<'de> for RuleKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut sent = serde_json::Map::deserialize(deserializer)?;
        let known = Rules::default().keys().filter_map(|rule| sent.remove_entry(rule.key()));
        let rules = known.map(|(key, value)| {
            let value = Value::deserialize(value).map_err(de::Error::custom)?;
            format!("{key}={value}").parse().map_err(de::Error::custom)
        });
        rules.collect::<Result<_, _>>().map(Self)
    }
}

impl Serialize for RuleKeys {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sorted: BTreeMap<_, _> = self.0.iter().map(|&rule| (rule.key(), rule_keys::value(rule))).collect();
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
