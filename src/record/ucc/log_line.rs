//! The lines of a UCC 2012 log, and the result that its closing lines give.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, digit1, space0, space1};
use nom::combinator::{opt, rest, value};
use nom::multi::count;
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use crate::game::{Outcome, Reason, Side};
use crate::notation::words::{self, Token, caseless, whole};
use crate::record::text::last_words;

/// What the manager writes in place of a verdict when its log goes to stdout, without graphics and with them.
const PROMPTS: [&str; 2] = ["PRESS ENTER TO EXIT", "CLOSE WINDOW TO EXIT"];

/// The numbers that end a verdict: the turns, and each side's material.
const VERDICT_NUMBERS: usize = 3;
/// Those, after a side and what happened to it.
const VERDICT_WORDS: usize = 2 + VERDICT_NUMBERS;

/// A line of a log, other than a setup's row.
pub(super) enum LogLine<'a> {
    /// `NAME RED SETUP`
    Setup(&'a str, Side),
    /// `1 RED: RESPONSE`
    Turn(Side, &'a str),
    /// `Game ends on RED's turn - REASON: …`
    Ending(Ending<'a>),
    /// `NAME RED VICTORY 219 61 14`
    ResultLine(ResultLine),
    /// One of the [`PROMPTS`].
    Prompt,
    Other,
}

impl<'a> LogLine<'a> {
    pub(super) fn of(line: &'a str) -> Self {
        if let Some((side, response)) = whole(turn, line) {
            return Self::Turn(side, response);
        }
        let (name, heading) = last_words(line, 2);
        if let Some(side) = whole(terminated(words::side, (space1, caseless("SETUP"))), heading) {
            Self::Setup(name, side)
        } else if let Some(verdict) = whole(verdict, last_words(line, VERDICT_WORDS).1) {
            Self::ResultLine(verdict)
        } else if let Some(ending) = whole(ending, line) {
            Self::Ending(ending)
        } else if PROMPTS.iter().any(|prompt| prompt.eq_ignore_ascii_case(line)) {
            Self::Prompt
        } else {
            Self::Other
        }
    }
}

pub(super) fn turn(input: &str) -> Token<'_, (Side, &str)> {
    let side = alt((words::side, value(Side::Blue, caseless("BLU"))));
    (delimited((digit1, space1), side, (space0, char(':'), space0)), rest).parse(input)
}

/// On whose turn the game ended, and the manager's words for why.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ending<'a> {
    turn: Option<Side>,
    reason: &'a str,
}

fn ending(input: &str) -> Token<'_, Ending<'_>> {
    let turn = preceded((space1, caseless("on"), space1), words::side);
    preceded((caseless("Game"), space1, caseless("ends")), (opt(turn), rest))
        .map(|(turn, reason)| Ending { turn, reason })
        .parse(input)
}

/// A part of each reason that names a turn, with the word that the manager's verdict has for it.
const REASONS: [(&str, ResultWord); 16] = [
    ("captured the flag", ResultWord::Victory),
    ("destroyed all", ResultWord::Victory),
    ("surrendered", ResultWord::Surrender),
    ("draw after", ResultWord::DrawDefault),
    ("draw because", ResultWord::Draw),
    ("status returned", ResultWord::InternalError),
    ("timeout", ResultWord::Illegal),
    ("unintelligable", ResultWord::Illegal),
    ("outside board", ResultWord::Illegal),
    ("does not select", ResultWord::Illegal),
    ("other player", ResultWord::Illegal),
    ("not mobile", ResultWord::Illegal),
    ("cannot move", ResultWord::Illegal),
    ("square occupied", ResultWord::Illegal),
    ("controller error", ResultWord::Illegal),
    ("board does not", ResultWord::Illegal),
];

/// The reasons for an ending before the first turn, with the side at fault if there is only one.
const BAD_SETUPS: [(&str, Option<Side>); 3] =
    [("made by red", Some(Side::Red)), ("made by blue", Some(Side::Blue)), ("made by both", None)];

impl Ending<'_> {
    /// The verdict that the manager would have written after this line.
    pub(super) fn verdict(self) -> Option<ResultLine> {
        if let Some((_, side)) = BAD_SETUPS.into_iter().find(|(part, _)| self.says(part)) {
            return Some(ResultLine { side, word: ResultWord::BadSetup });
        }
        let (_, word) = REASONS.into_iter().find(|(part, _)| self.says(part))?;
        Some(ResultLine { side: Some(self.turn?), word })
    }

    fn says(self, part: &str) -> bool {
        self.reason.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
    }
}

/// What happened, and to which side, if to only one.
#[derive(Clone, Copy, Debug)]
pub(super) struct ResultLine {
    side: Option<Side>,
    pub(super) word: ResultWord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ResultWord {
    Victory,
    Surrender,
    Illegal,
    BadSetup,
    Draw,
    DrawDefault,
    InternalError,
}

fn verdict(input: &str) -> Token<'_, ResultLine> {
    let side = alt((words::side.map(Some), value(None, alt((caseless("BOTH"), caseless("NONE"))))));
    let words = [
        (ResultWord::Victory, "VICTORY"),
        (ResultWord::Surrender, "SURRENDER"),
        (ResultWord::Illegal, "ILLEGAL"),
        (ResultWord::BadSetup, "BAD_SETUP"),
        (ResultWord::DrawDefault, "DRAW_DEFAULT"),
        (ResultWord::Draw, "DRAW"),
        (ResultWord::InternalError, "INTERNAL_ERROR"),
    ];
    let word = alt(words.map(|(word, name)| value(word, caseless(name))));
    terminated(separated_pair(side, space1, word), count((space1, digit1), VERDICT_NUMBERS))
        .map(|(side, word)| ResultLine { side, word })
        .parse(input)
}

impl ResultLine {
    /// The result, given the ending on the line before. A fault of the manager's own leaves none.
    pub(super) fn outcome(self, ending: Ending<'_>) -> Option<Outcome> {
        let (named, other) = (self.side, self.side.map(Side::other));
        let (winner, reason) = match self.word {
            ResultWord::Victory if ending.says("mobile") => (named, Reason::NO_MOVES),
            ResultWord::Victory => (named, Reason::FLAG_CAPTURED),
            ResultWord::Surrender => (other, Reason::RESIGNATION),
            ResultWord::Illegal if ending.says("timeout") => (other, Reason::TIMEOUT),
            ResultWord::Illegal => (other, Reason::ILLEGAL_MOVE),
            ResultWord::BadSetup => (other, Reason::BAD_SETUP),
            ResultWord::Draw => (None, Reason::NO_MOVES),
            ResultWord::DrawDefault => (None, Reason::MOVE_LIMIT),
            ResultWord::InternalError => return None,
        };
        Some(Outcome { winner, reason })
    }
}
