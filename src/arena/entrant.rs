//! A player as the command line names it.

use std::str::FromStr;

use crate::game::{Rule, Rules, Ruleset};
use crate::notation::rule_keys;

use super::Error;

const LONGEST_NAME: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Native,
    Ucc,
}

/// `COMMAND` or `ucc:COMMAND`.
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub(super) text: String,
    pub(super) dialect: Dialect,
    pub(super) program: String,
    pub(super) arguments: Vec<String>,
}

impl FromStr for Entrant {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let (dialect, command) = match text.split_at_checked(4) {
            Some((prefix, command)) if prefix.eq_ignore_ascii_case("ucc:") => (Dialect::Ucc, command),
            _ => (Dialect::Native, text),
        };
        let mut words = shlex::split(command).ok_or("a quote is left open, or a backslash ends it")?.into_iter();
        let program = words.next().ok_or("the command is empty")?;
        Ok(Self { text: text.to_owned(), dialect, program, arguments: words.collect() })
    }
}

impl Entrant {
    pub(crate) fn is_ucc(&self) -> bool {
        self.dialect == Dialect::Ucc
    }

    /// Refuses rules that this player's protocol cannot express.
    pub(super) fn check_can_play(&self, rules: &Rules) -> Result<(), Error> {
        if self.is_ucc() { check_ucc_can_play(&self.text, rules) } else { Ok(()) }
    }
}

pub(super) fn check_ucc_can_play(command: &str, rules: &Rules) -> Result<(), Error> {
    // A bot need not know of these keys to be held to them.
    let is_free = |rule| {
        matches!(rule, Rule::TwoSquare(_) | Rule::Chase(_) | Rule::FlagMate(_) | Rule::MaxQuiet(_) | Rule::MaxPlies(_))
    };
    let keys = rules.keys().zip(Rules::new(Ruleset::Ucc2012).keys());
    let foreign: Vec<_> = keys
        .filter(|&(rule, usual)| rule != usual && !is_free(rule))
        .map(|(rule, _)| format!("{}={}", rule_keys::key(rule), rule_keys::value(rule)))
        .collect();
    if foreign.is_empty() {
        Ok(())
    } else {
        Err(Error::NotUcc { command: command.to_owned(), keys: foreign.join(" ") })
    }
}

/// A name for each player: its command, with a number after it if that is taken.
pub(super) fn names(commands: &[String]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for command in commands {
        let stem: String = command.chars().take(LONGEST_NAME).collect();
        let (mut name, mut number) = (stem.clone(), 1);
        while names.contains(&name) {
            number += 1;
            name = format!("{stem} ({number})");
        }
        names.push(name);
    }
    names
}
