//! Rules as text: `classic twosquare=5`.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::combinator::{not, opt, recognize};
use nom::multi::many0_count;
use nom::sequence::preceded;

use super::nearest;
use super::rule_values::KeyValue;
pub(crate) use super::rule_values::Value;
use super::words::{self, Parsed, argument, assignment, to_end};
use crate::game::{Bitboard, Rule, Rules, Ruleset};
use crate::refusal::{Cause, Refusal, Wanted};

/// The words after `newgame`, which have the right shape but are not yet checked. [`Rules`] convert to them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RulesText {
    ruleset: Option<String>,
    changes: String,
}

impl From<Rules> for RulesText {
    fn from(rules: Rules) -> Self {
        let changes = rules.changes().map(|rule| format!(" {rule}")).collect();
        Self { ruleset: Some(rules.ruleset().to_string()), changes }
    }
}

/// Each word has a space before it.
impl fmt::Display for RulesText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ruleset.iter().try_for_each(|ruleset| write!(f, " {ruleset}"))?;
        f.write_str(&self.changes)
    }
}

pub(crate) fn rules_text(input: &str) -> Parsed<'_, RulesText> {
    let ruleset = argument(Wanted::Ruleset, preceded(not(assignment), words::word));
    let changes = recognize(many0_count(argument(Wanted::Rule, assignment)));
    let words = (opt(ruleset.map(String::from)), changes.map(String::from));
    words.map(|(ruleset, changes)| RulesText { ruleset, changes }).parse(input)
}

impl RulesText {
    pub(crate) fn resolve(&self) -> Result<Rules, Refusal> {
        let ruleset = self.ruleset.as_deref().map_or(Ok(Ruleset::default()), str::parse)?;
        let pairs = self.changes.split([' ', '\t']).filter_map(|word| word.split_once('='));
        let changes = pairs.map(|(key, value)| rule(key, value)).collect::<Result<Vec<_>, _>>()?;
        Ok(Rules::custom(ruleset, changes)?)
    }
}

fn rule(name: &str, text: &str) -> Result<Rule, Refusal> {
    let usual = Rules::default().keys().find(|rule| rule.key().eq_ignore_ascii_case(name));
    let usual = usual.ok_or_else(|| no_such_key(name))?;
    let mut forms = vec![usual];
    if let Rule::Lakes(_) = usual {
        forms.push(Rule::LakesAt(Bitboard::EMPTY));
    }
    let mut wanted = Vec::new();
    for mut form in forms {
        match value_in(&mut form).read(text) {
            Ok(()) => return Ok(form),
            Err(kind) => wanted.push(kind),
        }
    }
    Err(Cause::KeyValue { key: usual.key().into(), wanted, found: text.into() }.into())
}

fn no_such_key(name: &str) -> Refusal {
    let keys: Vec<_> = Rules::default().keys().map(Rule::key).collect();
    let nearest = nearest(name, keys.iter().copied()).map(String::from);
    let (name, keys) = (name.into(), keys.into_iter().map(String::from).collect());
    Refusal::from(match nearest {
        Some(nearest) => Cause::MistypedKey { name, nearest, keys },
        None => Cause::NoSuchKey { name, keys },
    })
}

/// The value inside a rule, whose type knows how it is read and written.
fn value_in(rule: &mut Rule) -> &mut dyn KeyValue {
    match rule {
        Rule::Lakes(on)
        | Rule::Passing(on)
        | Rule::ScoutStrike(on)
        | Rule::DefenderAdvances(on)
        | Rule::Chase(on)
        | Rule::FlagMate(on) => on,
        Rule::HomeRows(number) | Rule::TwoSquare(number) | Rule::MaxQuiet(number) | Rule::MaxPlies(number) => number,
        Rule::Army(army) => army,
        Rule::BlueArmy(army) => army,
        Rule::LakesAt(squares) => squares,
        Rule::Defuser(defuser) => defuser,
        Rule::Tie(tie) => tie,
        Rule::First(side) => side,
        Rule::Size(size) => size,
        Rule::Bombs(bombs) => bombs,
    }
}

pub(crate) fn value(mut rule: Rule) -> Value {
    value_in(&mut rule).written()
}

/// Reads a ruleset's name, in either case.
impl FromStr for Ruleset {
    type Err = Refusal;
    fn from_str(name: &str) -> Result<Self, Refusal> {
        let found = Self::ALL.iter().find(|ruleset| ruleset.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let rulesets = Self::ALL.iter().map(Self::to_string).collect();
            Cause::NoSuchRuleset { name: name.into(), rulesets }.into()
        })
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Reads `key=value`. Whether the value is in its range is for [`Rules::custom`] to say.
impl FromStr for Rule {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        let (key, value) = to_end(argument(Wanted::Rule, assignment), text)?;
        rule(key, value)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key(), value(*self))
    }
}

/// Reads the words after `newgame`.
impl FromStr for Rules {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        to_end(rules_text, text)?.resolve()
    }
}

/// The words after `newgame` that give these rules: the ruleset, and the keys that differ from it.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.ruleset())?;
        self.changes().try_for_each(|rule| write!(f, " {rule}"))
    }
}

impl Rules {
    /// The keys that differ from the ruleset.
    fn changes(&self) -> impl Iterator<Item = Rule> {
        let usual = Self::new(self.ruleset());
        self.keys().filter(move |rule| !usual.keys().any(|usual| usual == *rule))
    }
}
