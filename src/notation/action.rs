//! The lines that a record is made of. Each parser reads what follows the line's first word.

use std::borrow::Cow;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while_m_n;
use nom::combinator::{cut, opt, value};
use nom::sequence::preceded;
use serde::{Deserialize, Serialize};

use super::position::{PositionText, position_text};
use super::rule_keys::{RulesText, rules_text};
use super::setup::{SetupText, setup_text};
use super::words::{self, Parsed, RankWord, argument, caseless, keyword};
use crate::game::{Move, Outcome, Reason, Side};

/// A change to a game or to what is recorded with it, read from a line but not yet checked against the game.
#[derive(Clone, Debug)]
pub(crate) enum Action<'a> {
    NewGame(RulesText<'a>),
    Tag { name: &'a str, text: Cow<'a, str> },
    Setup(Side, SetupText<'a>),
    SetPosition(PositionText),
    Move(MoveText),
    Comment { ply: Option<usize>, text: Cow<'a, str> },
    Clock(ClockText),
    Resign(Side),
    Declare(Outcome),
}

/// A move, with what a record may say beside it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveText {
    pub(crate) played: Move,
    /// The attacker's rank and the defender's.
    pub(crate) ranks: Option<(RankWord, RankWord)>,
    pub(crate) spent: Option<Duration>,
}

impl From<Move> for MoveText {
    fn from(played: Move) -> Self {
        Self { played, ranks: None, spent: None }
    }
}

/// The words after `clock`, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ClockText {
    pub(crate) time: u64,
    pub(crate) inc: u64,
    pub(crate) delay: u64,
}

pub(crate) fn newgame(input: &str) -> Parsed<'_, Action<'_>> {
    rules_text.map(Action::NewGame).parse(input)
}

pub(crate) fn tag(input: &str) -> Parsed<'_, Action<'_>> {
    let text = argument("text in double quotes", words::text);
    (tag_name, text).map(|(name, text)| Action::Tag { name, text }).parse(input)
}

pub(crate) fn tag_name(input: &str) -> Parsed<'_, &str> {
    let name = take_while_m_n(1, 64, |c: char| c.is_alphanumeric() || "-_.".contains(c));
    argument("a name of up to 64 letters and digits", name)(input)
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
    if rest.is_empty() {
        return Ok((rest, Action::Move(played.into())));
    }
    let (rest, ranks) = if played == Move::Pass { (rest, None) } else { battle_ranks(rest)? };
    let (rest, spent) = move_time(rest)?;
    Ok((rest, Action::Move(MoveText { played, ranks, spent })))
}

/// The move of a line such as `move e4e5`. It is a short cut: the full grammar reads such a line to the same move.
#[inline(always)]
pub(crate) fn bare_move(line: &[u8]) -> Option<Move> {
    let word = str::from_utf8(line.strip_prefix(b"move ")?).ok()?;
    let (rest, played) = words::a_move(word).ok()?;
    matches!(rest, "" | "\r").then_some(played)
}

fn battle_ranks(input: &str) -> Parsed<'_, Option<(RankWord, RankWord)>> {
    let attacker = argument("the attacker's rank", words::rank);
    let defender = argument("the defender's rank", words::rank);
    opt((attacker, cut(defender))).parse(input)
}

fn move_time(input: &str) -> Parsed<'_, Option<Duration>> {
    opt(named_time("time").map(Duration::from_millis)).parse(input)
}

pub(crate) fn pass(input: &str) -> Parsed<'_, Action<'_>> {
    move_time.map(|spent| Action::Move(MoveText { spent, ..Move::Pass.into() })).parse(input)
}

pub(crate) fn comment(input: &str) -> Parsed<'_, Action<'_>> {
    let ply = opt(argument("a ply", words::count));
    let text = argument("text in double quotes", words::text);
    (ply, text).map(|(ply, text)| Action::Comment { ply, text }).parse(input)
}

pub(crate) fn clock(input: &str) -> Parsed<'_, Action<'_>> {
    clock_text.map(Action::Clock).parse(input)
}

pub(crate) fn clock_text(input: &str) -> Parsed<'_, ClockText> {
    let (rest, time) = milliseconds(input)?;
    let (rest, early_delay) = opt(named_time("delay")).parse(rest)?;
    let (rest, inc) = opt(named_time("inc")).parse(rest)?;
    let (rest, delay) = match early_delay {
        Some(_) => (rest, early_delay),
        None => opt(named_time("delay")).parse(rest)?,
    };
    Ok((rest, ClockText { time, inc: inc.unwrap_or(0), delay: delay.unwrap_or(0) }))
}

pub(crate) fn milliseconds(input: &str) -> Parsed<'_, u64> {
    argument("a whole number of milliseconds", words::number)(input)
}

fn named_time<'a>(name: &'static str) -> impl Parser<&'a str, Output = u64, Error = words::Expected<'a>> {
    preceded(keyword(name), cut(milliseconds))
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
