//! The lines that a record is made of. Each parser reads what follows the line's first word.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while_m_n;
use nom::combinator::{opt, value};

use super::position::{PositionText, position_text};
use super::rule_keys::{RulesText, rules_text};
use super::setup::{SetupText, setup_text};
use super::words::{self, Parsed, RankWord, argument, caseless};
use crate::game::{Move, Outcome, Reason, Side};

/// A change to a game or its tags, read from a line but not yet checked against the game.
#[derive(Clone, Debug)]
pub(crate) enum Action<'a> {
    NewGame(RulesText<'a>),
    Tag { name: &'a str, text: Cow<'a, str> },
    Setup(Side, SetupText<'a>),
    SetPosition(PositionText),
    Move(Move, Option<(RankWord, RankWord)>),
    Resign(Side),
    Declare(Outcome),
}

pub(crate) fn newgame(input: &str) -> Parsed<'_, Action<'_>> {
    rules_text.map(Action::NewGame).parse(input)
}

pub(crate) fn tag(input: &str) -> Parsed<'_, Action<'_>> {
    let name = take_while_m_n(1, 64, |c: char| c.is_alphanumeric() || "-_.".contains(c));
    (argument("a name of up to 64 letters and digits", name), argument("text in double quotes", words::text))
        .map(|(name, text)| Action::Tag { name, text })
        .parse(input)
}

pub(crate) fn side(input: &str) -> Parsed<'_, Side> {
    argument("red or blue", words::side)(input)
}

pub(crate) fn setup(input: &str) -> Parsed<'_, Action<'_>> {
    (side, setup_text).map(|(side, text)| Action::Setup(side, text)).parse(input)
}

pub(crate) fn setposition(input: &str) -> Parsed<'_, Action<'_>> {
    position_text.map(Action::SetPosition).parse(input)
}

#[inline]
pub(crate) fn a_move(input: &str) -> Parsed<'_, Action<'_>> {
    let (rest, played) = argument("a move such as e4e5", words::a_move)(input)?;
    if rest.is_empty() || played == Move::Pass {
        return Ok((rest, Action::Move(played, None)));
    }
    let (rest, attacker) = opt(argument("the attacker's rank", words::rank)).parse(rest)?;
    let Some(attacker) = attacker else { return Ok((rest, Action::Move(played, None))) };
    let (rest, defender) = argument("the defender's rank", words::rank)(rest)?;
    Ok((rest, Action::Move(played, Some((attacker, defender)))))
}

pub(crate) fn pass(input: &str) -> Parsed<'_, Action<'_>> {
    Ok((input, Action::Move(Move::Pass, None)))
}

pub(crate) fn resign(input: &str) -> Parsed<'_, Action<'_>> {
    side.map(Action::Resign).parse(input)
}

pub(crate) fn draw(input: &str) -> Parsed<'_, Action<'_>> {
    Ok((input, Action::Declare(Outcome::draw(Reason::AGREEMENT))))
}

pub(crate) fn adjudicate(input: &str) -> Parsed<'_, Action<'_>> {
    let winner = argument("red, blue or draw", alt((words::side.map(Some), value(None, caseless("draw")))));
    let reason = argument("a one-word reason such as timeout", words::text.map_opt(|word| Reason::new(&word)));
    (winner, reason).map(|(winner, reason)| Action::Declare(Outcome { winner, reason })).parse(input)
}
