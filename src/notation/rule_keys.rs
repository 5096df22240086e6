//! Rules as text: `classic twosquare=5`.

use std::fmt;

use nom::Parser;
use nom::combinator::{not, opt, recognize};
use nom::multi::many0_count;
use nom::sequence::preceded;

use super::words::{self, Parsed, argument, assignment, rank_of_glyph, whole};
use super::{excerpt, nearest};
use crate::game::{Defuser, Rank, Rule, Rules, Ruleset, Tie};
use crate::refusal::{Code, Refusal};

/// The words after `newgame`, which have the right shape but are not yet checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RulesText<'a> {
    ruleset: Option<&'a str>,
    changes: &'a str,
}

pub(crate) fn rules_text(input: &str) -> Parsed<'_, RulesText<'_>> {
    let ruleset = argument("a ruleset", preceded(not(assignment), words::word));
    let changes = recognize(many0_count(argument("key=value", assignment)));
    (opt(ruleset), changes).map(|(ruleset, changes)| RulesText { ruleset, changes }).parse(input)
}

impl RulesText<'_> {
    pub(crate) fn resolve(self) -> Result<Rules, Refusal> {
        let ruleset = self.ruleset.map_or(Ok(Ruleset::default()), ruleset)?;
        let pairs = self.changes.split([' ', '\t']).filter_map(|word| word.split_once('='));
        let changes = pairs.map(|(key, value)| rule(key, value)).collect::<Result<Vec<_>, _>>()?;
        Ok(Rules::custom(ruleset, changes)?)
    }
}

fn ruleset(name: &str) -> Result<Ruleset, Refusal> {
    Ruleset::ALL.iter().copied().find(|ruleset| ruleset.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = Ruleset::ALL.iter().map(|ruleset| ruleset.name()).collect();
        Code::BadRules.because(format_args!("there is no ruleset {}; use one of {}", excerpt(name), names.join(", ")))
    })
}

fn rule(name: &str, value: &str) -> Result<Rule, Refusal> {
    let Some(current) = Rules::default().keys().find(|&rule| key(rule).eq_ignore_ascii_case(name)) else {
        let keys: Vec<_> = Rules::default().keys().map(key).collect();
        let advice = match nearest(name, keys.iter().copied()) {
            Some(key) => format!("did you mean {key}?"),
            None => format!("use one of {}", keys.join(", ")),
        };
        return Err(Code::BadRules.because(format_args!("there is no rule key {}; {advice}", excerpt(name))));
    };
    let switch = |rule: fn(bool) -> Rule| (choose(value, [rule(true), rule(false)]), "on or off");
    let number = |rule: fn(u32) -> Rule| {
        (whole(words::number, value).and_then(|number| number.try_into().ok()).map(rule), "a whole number in its range")
    };
    let (rule, wanted) = match current {
        Rule::Army(_) => {
            (value.chars().map(rank_of_glyph).collect::<Option<_>>().map(Rule::Army), "glyphs from 123456789SBF")
        }
        Rule::HomeRows(_) => number(Rule::HomeRows),
        Rule::Lakes(_) => switch(Rule::Lakes),
        Rule::Passing(_) => switch(Rule::Passing),
        Rule::Defuser(_) => (choose(value, [Defuser::Miner, Defuser::Spy].map(Rule::Defuser)), "miner or spy"),
        Rule::ScoutStrike(_) => switch(Rule::ScoutStrike),
        Rule::Tie(_) => (choose(value, [Tie::Both, Tie::Attacker].map(Rule::Tie)), "both or attacker"),
        Rule::DefenderAdvances(_) => switch(Rule::DefenderAdvances),
        Rule::TwoSquare(_) => number(Rule::TwoSquare),
        Rule::Chase(_) => switch(Rule::Chase),
        Rule::FlagMate(_) => switch(Rule::FlagMate),
        Rule::MaxQuiet(_) => number(Rule::MaxQuiet),
        Rule::MaxPlies(_) => number(Rule::MaxPlies),
        Rule::First(_) => (whole(words::side, value).map(Rule::First), "red or blue"),
    };
    rule.ok_or_else(|| Code::BadRules.because(format_args!("{} takes {wanted}, not {}", key(current), excerpt(value))))
}

fn choose(word: &str, choices: [Rule; 2]) -> Option<Rule> {
    choices.into_iter().find(|&rule| value(rule).to_string().eq_ignore_ascii_case(word))
}

pub(crate) const fn key(rule: Rule) -> &'static str {
    match rule {
        Rule::Army(_) => "army",
        Rule::HomeRows(_) => "homerows",
        Rule::Lakes(_) => "lakes",
        Rule::Passing(_) => "passing",
        Rule::Defuser(_) => "defuser",
        Rule::ScoutStrike(_) => "scoutstrike",
        Rule::Tie(_) => "tie",
        Rule::DefenderAdvances(_) => "defenderadvances",
        Rule::TwoSquare(_) => "twosquare",
        Rule::Chase(_) => "chase",
        Rule::FlagMate(_) => "flagmate",
        Rule::MaxQuiet(_) => "maxquiet",
        Rule::MaxPlies(_) => "maxplies",
        Rule::First(_) => "first",
    }
}

/// The value of a rule key.
#[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum Value {
    Switch(bool),
    Number(u32),
    Word(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => f.write_str(if *on { "on" } else { "off" }),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

pub(crate) fn value(rule: Rule) -> Value {
    let word = |word: &str| Value::Word(word.to_owned());
    match rule {
        Rule::Army(army) => Value::Word(army.pieces().map(Rank::glyph).collect()),
        Rule::HomeRows(number) | Rule::TwoSquare(number) | Rule::MaxQuiet(number) | Rule::MaxPlies(number) => {
            Value::Number(number)
        }
        Rule::Lakes(on)
        | Rule::Passing(on)
        | Rule::ScoutStrike(on)
        | Rule::DefenderAdvances(on)
        | Rule::Chase(on)
        | Rule::FlagMate(on) => Value::Switch(on),
        Rule::Defuser(Defuser::Miner) => word("miner"),
        Rule::Defuser(Defuser::Spy) => word("spy"),
        Rule::Tie(Tie::Both) => word("both"),
        Rule::Tie(Tie::Attacker) => word("attacker"),
        Rule::First(side) => word(side.name()),
    }
}

/// The words after `newgame` that give these rules: the ruleset, and the keys that differ from it.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.ruleset().name())?;
        let mut changes = self.keys().zip(Self::new(self.ruleset()).keys()).filter(|(rule, usual)| rule != usual);
        changes.try_for_each(|(rule, _)| write!(f, " {}={}", key(rule), value(rule)))
    }
}
