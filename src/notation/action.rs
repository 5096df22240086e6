//! The lines that a record is made of. Each parser reads what follows the line's first word.

use std::fmt;
use std::str::FromStr;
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
use super::{Quoted, Word};
use crate::game::{Move, Outcome, Position, Rank, Reason, Rules, Setup, Side};
use crate::refusal::{Cause, Refusal, Wanted};

/// A line of a record: a change to a game or to what is recorded with it. It is not yet checked against any game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the words of each line")]
pub enum Action {
    NewGame(RulesText),
    Tag {
        name: String,
        text: String,
    },
    Setup(Side, SetupText),
    SetPosition(PositionText),
    Move(MoveText),
    Comment {
        ply: Option<usize>,
        text: String,
    },
    Clock(ClockText),
    Resign(Side),
    /// `draw` or `adjudicate`.
    Declare(Outcome),
}

/// A move, with what a record may say beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveText {
    pub(crate) played: Move,
    /// The attacker's rank and the defender's.
    pub(crate) ranks: Option<(RankWord, RankWord)>,
    pub(crate) spent: Option<Duration>,
}

impl MoveText {
    /// A move with the attacker's and the defender's ranks, which a blind game needs, and with the time that it took.
    pub fn new(played: Move, ranks: Option<(Rank, Rank)>, spent: Option<Duration>) -> Self {
        let ranks = ranks.map(|(attacker, defender)| (RankWord::Plain(attacker), RankWord::Plain(defender)));
        Self { played, ranks, spent }
    }
}

impl From<Move> for MoveText {
    fn from(played: Move) -> Self {
        Self { played, ranks: None, spent: None }
    }
}

/// The words after `clock`, which a [`TimeControl`](crate::TimeControl) converts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockText {
    pub(crate) time: u64,
    pub(crate) inc: u64,
    pub(crate) delay: u64,
}

impl fmt::Display for ClockText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.time)?;
        let mut extras = [("inc", self.inc), ("delay", self.delay)].into_iter().filter(|&(_, ms)| ms > 0);
        extras.try_for_each(|(word, ms)| write!(f, " {word} {ms}"))
    }
}

impl Action {
    /// The line that gives a setup, in rows.
    pub fn setup(rules: &Rules, setup: &Setup) -> Self {
        let rows = setup.to_rows(rules);
        Self::Setup(setup.side(), if setup.is_hidden() { SetupText::Hidden(Some(rows)) } else { SetupText::Rows(rows) })
    }
}

impl From<Move> for Action {
    fn from(played: Move) -> Self {
        Self::Move(played.into())
    }
}

impl From<Rules> for Action {
    fn from(rules: Rules) -> Self {
        Self::NewGame(rules.into())
    }
}

impl From<Position> for Action {
    fn from(position: Position) -> Self {
        Self::SetPosition(position.into())
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewGame(rules) => write!(f, "newgame{rules}"),
            Self::Tag { name, text } => write!(f, "tag {} {}", Word(name), Quoted(text)),
            Self::Setup(side, text) => write!(f, "setup {side}{text}"),
            Self::SetPosition(position) => write!(f, "setposition {position}"),
            Self::Move(MoveText { played, ranks, spent }) => {
                write!(f, "move {played}")?;
                ranks.iter().try_for_each(|(attacker, defender)| write!(f, " {attacker} {defender}"))?;
                spent.iter().try_for_each(|spent| write!(f, " time {}", spent.as_millis()))
            }
            Self::Comment { ply: Some(ply), text } => write!(f, "comment {ply} {}", Quoted(text)),
            Self::Comment { ply: None, text } => write!(f, "comment {}", Quoted(text)),
            Self::Clock(control) => write!(f, "clock {control}"),
            Self::Resign(side) => write!(f, "resign {side}"),
            Self::Declare(outcome) if *outcome == Outcome::draw(Reason::AGREEMENT) => f.write_str("draw"),
            Self::Declare(outcome) => write!(f, "adjudicate {outcome}"),
        }
    }
}

impl FromStr for Action {
    type Err = Refusal;

    fn from_str(line: &str) -> Result<Self, Refusal> {
        let (name, rest) = words::first_word(line).unwrap_or_default();
        let unknown = || Refusal::from(Cause::NotForRecords { name: name.into() });
        words::to_end(parser_of(name).ok_or_else(unknown)?, rest)
    }
}

type ActionParser = fn(&str) -> Parsed<'_, Action>;

/// The parser of what follows a line's first word. No action can touch a file or start a search.
pub(crate) fn parser_of(name: &str) -> Option<ActionParser> {
    const LINES: [(&str, ActionParser); 11] = [
        ("move", a_move),
        ("pass", pass),
        ("newgame", newgame),
        ("tag", tag),
        ("comment", comment),
        ("clock", clock),
        ("setup", setup),
        ("setposition", setposition),
        ("resign", resign),
        ("draw", draw),
        ("adjudicate", adjudicate),
    ];
    LINES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, parser)| parser)
}

pub(crate) fn newgame(input: &str) -> Parsed<'_, Action> {
    rules_text.map(Action::NewGame).parse(input)
}

pub(crate) fn tag(input: &str) -> Parsed<'_, Action> {
    let text = argument(Wanted::Text, words::text.map(String::from));
    (tag_name, text).map(|(name, text)| Action::Tag { name: name.to_owned(), text }).parse(input)
}

pub(crate) fn tag_name(input: &str) -> Parsed<'_, &str> {
    let name = take_while_m_n(1, 64, |c: char| c.is_alphanumeric() || "-_.".contains(c));
    argument(Wanted::TagName, name)(input)
}

pub(crate) fn side(input: &str) -> Parsed<'_, Side> {
    argument(Wanted::Side, words::side)(input)
}

pub(crate) fn setup(input: &str) -> Parsed<'_, Action> {
    (side, setup_text).map(|(side, text)| Action::Setup(side, text)).parse(input)
}

pub(crate) fn setposition(input: &str) -> Parsed<'_, Action> {
    position_text.map(Action::SetPosition).parse(input)
}

#[inline]
pub(crate) fn a_move(input: &str) -> Parsed<'_, Action> {
    let (rest, played) = argument(Wanted::Move, words::a_move)(input)?;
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
    let word = line.strip_prefix(b"move ")?;
    // Checking that it is text would take a twentieth of the line's time, and the usual form needs no check.
    if let Some((from, rest)) = words::leading_square(word)
        && let Some((to, b"")) = words::leading_square(rest)
    {
        return Some(Move::Piece { from, to });
    }
    let (rest, played) = words::a_move(str::from_utf8(word).ok()?).ok()?;
    matches!(rest, "" | "\r").then_some(played)
}

fn battle_ranks(input: &str) -> Parsed<'_, Option<(RankWord, RankWord)>> {
    let attacker = argument(Wanted::Attacker, words::rank);
    let defender = argument(Wanted::Defender, words::rank);
    opt((attacker, cut(defender))).parse(input)
}

fn move_time(input: &str) -> Parsed<'_, Option<Duration>> {
    opt(named_time("time").map(Duration::from_millis)).parse(input)
}

pub(crate) fn pass(input: &str) -> Parsed<'_, Action> {
    move_time.map(|spent| Action::Move(MoveText { spent, ..Move::Pass.into() })).parse(input)
}

pub(crate) fn comment(input: &str) -> Parsed<'_, Action> {
    let ply = opt(argument(Wanted::Ply, words::count));
    let text = argument(Wanted::Text, words::text.map(String::from));
    (ply, text).map(|(ply, text)| Action::Comment { ply, text }).parse(input)
}

pub(crate) fn clock(input: &str) -> Parsed<'_, Action> {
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
    argument(Wanted::Milliseconds, words::number)(input)
}

fn named_time<'a>(name: &'static str) -> impl Parser<&'a str, Output = u64, Error = words::Expected<'a>> {
    preceded(keyword(name), cut(milliseconds))
}

pub(crate) fn resign(input: &str) -> Parsed<'_, Action> {
    side.map(Action::Resign).parse(input)
}

pub(crate) fn draw(input: &str) -> Parsed<'_, Action> {
    Ok((input, Action::Declare(Outcome::draw(Reason::AGREEMENT))))
}

pub(crate) fn adjudicate(input: &str) -> Parsed<'_, Action> {
    let winner = argument(Wanted::Winner, alt((words::side.map(Some), value(None, caseless("draw")))));
    let reason = argument(Wanted::Reason, words::text.map_opt(|word| Reason::new(&word)));
    (winner, reason).map(|(winner, reason)| Action::Declare(Outcome { winner, reason })).parse(input)
}
