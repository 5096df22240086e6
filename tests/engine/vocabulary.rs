//! The protocol's fixed words, taken from the engine so that no list here can fall behind.

use stratego::{IllegalMove, Reason};

use crate::common::replies;

/// The word after `head` in each line of a reply that starts with it.
fn listed(command: &str, head: &str) -> Vec<String> {
    let word = |line: &str| Some(line.strip_prefix(head)?.split(' ').next()?.to_owned());
    let words: Vec<_> = replies(command).lines().filter_map(word).collect();
    assert!(!words.is_empty());
    words
}

pub fn commands() -> Vec<String> {
    listed("help", "help ")
}

pub fn rule_keys() -> Vec<String> {
    listed("rules", "rule ")
}

pub fn rulesets() -> Vec<String> {
    listed("hello", "ruleset ")
}

pub fn options() -> Vec<String> {
    listed("hello", "option name ")
}

/// No command lists the errors, but the schema does, and a unit test holds that to the code.
pub fn error_codes() -> Vec<String> {
    let schema: serde_json::Value = serde_json::from_str(include_str!("../../docs/reply.schema.json")).unwrap();
    serde_json::from_value(schema["$defs"]["code"]["enum"].clone()).unwrap()
}

pub fn illegal_move_reasons() -> Vec<String> {
    IllegalMove::ALL.iter().map(|reason| reason.name().to_owned()).collect()
}

/// The reasons with which the rules or a command of their own end a game.
pub fn endings() -> Vec<String> {
    let of_a_match_host = [Reason::ILLEGAL_MOVE, Reason::DISCONNECT, Reason::BAD_SETUP];
    Reason::ALL.iter().filter(|reason| !of_a_match_host.contains(reason)).map(Reason::to_string).collect()
}
