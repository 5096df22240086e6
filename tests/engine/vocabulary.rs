//! The protocol's fixed words, taken from the engine so that no list here can fall behind.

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

/// No command lists the errors, so they are read from the `match` arms that name them.
fn named_in_source(enumeration: &str) -> Vec<String> {
    let name = |line: &str| {
        let (_, name) = line.trim().strip_prefix(enumeration)?.split_once("=> \"")?;
        Some(name.trim_end_matches("\",").to_owned())
    };
    let names: Vec<_> = include_str!("../../src/refusal.rs").lines().filter_map(name).collect();
    assert!(names.len() >= 12);
    names
}

pub fn error_codes() -> Vec<String> {
    named_in_source("Self::")
}

pub fn illegal_move_reasons() -> Vec<String> {
    named_in_source("IllegalMove::")
}

pub const ENDINGS: [&str; 7] =
    ["flag-captured", "no-moves", "flag-undefended", "quiet-limit", "move-limit", "resignation", "agreement"];
