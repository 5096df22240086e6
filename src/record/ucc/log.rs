//! The log that the UCC 2012 manager writes of a game.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{anychar, char, digit1, space0, space1};
use nom::combinator::{eof, opt, peek, rest, value};
use nom::multi::{count, many_till};
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use super::wire::{self, Effect, HOME_ROWS, Report, Row};
use crate::game::{Game, Outcome, Reason, Rule, Rules, Ruleset, Side};
use crate::notation::excerpt;
use crate::notation::words::{self, Token, caseless, whole};
use crate::record::Record;
use crate::record::text::{self, Line, cut_off, last_words, line_at};
use crate::refusal::Refusal;

/// What stands in place of the rows of a setup that the manager refused.
const NO_SETUP: &str = "INVALID!";
/// More diagnostic lines than the manager writes before the first setup.
const LONGEST_PREAMBLE: usize = 32;

/// Whether a text begins as a log does: with red's setup, or with the end of a game whose bots never started.
pub(in crate::record) fn is_log(text: &str) -> bool {
    let lines = text::lines(text).map(|line| line.text).take(LONGEST_PREAMBLE);
    lines.clone().zip(lines.skip(1).chain([""])).enumerate().any(|(index, (line, next))| match Entry::of(line) {
        // A record's comment or tag may end in the same words as a heading, but no row follows it.
        Entry::Setup(..) if index == 0 && !line.contains('#') => true,
        Entry::Setup(..) => whole(wire::row, next).is_some() || next.eq_ignore_ascii_case(NO_SETUP),
        Entry::Ending(_) => matches!(Entry::of(next), Entry::Verdict(_)),
        _ => false,
    })
}

pub(in crate::record) fn read(text: &str) -> Result<Record, Refusal> {
    let record = Record { game: Game::new(rules(text)?), ..Record::default() };
    let mut reader = Reader { record, unplayed: None, skipped: None };
    let (mut headed, mut reason, mut verdict) = (Vec::new(), "", None);
    let mut lines = text::lines(text);
    while let Some(line) = lines.next() {
        match Entry::of(line.text) {
            Entry::Setup(_, side) if headed.contains(&side) => return Err(line.fault("a log holds only one game")),
            Entry::Setup(name, side) => {
                headed.push(side);
                reader.record.tags.set_player(side, name)?;
                if let Some(rows) = rows(text, &mut lines)? {
                    let placed = reader.record.game.set_up(wire::setup(side, &rows));
                    placed.map_err(|error| line.fault(format_args!("bad setup for {side}: {error}")))?;
                }
            }
            Entry::Turn(side, response) => {
                verdict = None;
                reader.turn(side, Line { text: response, ..line })?;
            }
            Entry::Ending(stated) => (reason, verdict) = (stated, None),
            Entry::Verdict(stated) => verdict = Some(stated),
            Entry::Other => reader.diagnostic(line)?,
        }
    }
    reader.finish(verdict.ok_or_else(|| cut_off(text, "the log's closing line, which gives the result"))?, reason)
}

/// The contest's rules. The manager can be told to let a game run longer, and then so do they.
fn rules(text: &str) -> Result<Rules, Refusal> {
    let usual = Rules::new(Ruleset::Ucc2012);
    let mut turns = text::lines(text).filter(|line| turn(line.text).is_ok());
    // Counting lines is quick, and mostly settles it.
    let runs_longer = line_at(text, text.len()) > usual.max_plies() && turns.nth(usual.max_plies()).is_some();
    let longest = Rules::new(Ruleset::Classic).keys().filter(|rule| runs_longer && matches!(rule, Rule::MaxPlies(_)));
    Ok(Rules::custom(usual.ruleset(), longest)?)
}

/// The rows under a heading, if the manager accepted them.
fn rows<'a>(text: &str, lines: &mut impl Iterator<Item = Line<'a>>) -> Result<Option<[Row; HOME_ROWS]>, Refusal> {
    let mut rows = [Row::default(); HOME_ROWS];
    for (index, row) in rows.iter_mut().enumerate() {
        let line = lines.next().ok_or_else(|| cut_off(text, "the end of a setup"))?;
        if index == 0 && line.text.eq_ignore_ascii_case(NO_SETUP) {
            return Ok(None);
        }
        *row = whole(wire::row, line.text).ok_or_else(|| {
            line.fault(format_args!("expected a setup's row of ten glyphs, found {}", excerpt(line.text)))
        })?;
    }
    Ok(Some(rows))
}

struct Reader<'a> {
    record: Record,
    /// A response that was no move, which only the last may be.
    unplayed: Option<Line<'a>>,
    /// The first line since the last move that was taken for a diagnostic.
    skipped: Option<Line<'a>>,
}

impl<'a> Reader<'a> {
    fn turn(&mut self, side: Side, response: Line<'a>) -> Result<(), Refusal> {
        if let Some(unplayed) = self.unplayed {
            return Err(
                unplayed.fault(format_args!("{} is no legal move, yet the game goes on", excerpt(unplayed.text)))
            );
        }
        let Some(report) = played(response.text) else {
            self.unplayed = Some(response);
            return Ok(());
        };
        if self.record.game.mover() == Ok(side.other()) {
            return Err(match self.skipped {
                Some(line) => not_a_move(line),
                None => response.fault(format_args!("{side} moves, but it is {}'s turn", side.other())),
            });
        }
        self.play(report, response)
    }

    fn diagnostic(&mut self, line: Line<'a>) -> Result<(), Refusal> {
        match (played(line.text), self.unplayed) {
            // A diagnostic can come between a turn's number and its move.
            (Some(report), Some(_)) => self.play(report, line),
            (None, Some(_)) if is_forfeit(line.text) => {
                self.unplayed = Some(line);
                Ok(())
            }
            _ if line.text.starts_with(|c: char| c.is_ascii_digit()) => Err(not_a_move(line)),
            _ => {
                self.skipped = self.skipped.or(Some(line));
                Ok(())
            }
        }
    }

    fn play(&mut self, Report { order, effect }: Report, line: Line<'_>) -> Result<(), Refusal> {
        (self.unplayed, self.skipped) = (None, None);
        let played = order.to_move().ok_or_else(|| line.fault(format_args!("{order} leaves the board")))?;
        let ply = self.record.play_imported(played).map_err(|cause| line.fault(cause))?;
        match Effect::of(&ply) {
            ruled if ruled == effect => Ok(()),
            ruled => Err(line.fault(format_args!("the log says {effect}, but by the rules {order} gives {ruled}"))),
        }
    }

    fn finish(mut self, verdict: Verdict, reason: &str) -> Result<Record, Refusal> {
        let is_explained = |line: &Line<'_>| verdict.word == Word::Illegal || is_forfeit(line.text);
        if let Some(line) = self.unplayed.filter(|line| !is_explained(line) && self.record.game.outcome().is_none()) {
            return Err(not_a_move(line));
        }
        if let Some(outcome) = verdict.outcome(reason) {
            self.record.end_imported(outcome);
        }
        Ok(self.record)
    }
}

fn not_a_move(line: Line<'_>) -> Refusal {
    line.fault(format_args!("expected a move such as 1 RED: 0 3 DOWN OK, found {}", excerpt(line.text)))
}

/// The move of a response, if the manager played it.
fn played(response: &str) -> Option<Report> {
    // The manager ignores whatever a bot writes after its move, but logs it.
    let remark = preceded(space1, many_till(anychar.map(drop), peek((char(' '), wire::effect, eof))));
    let with_remark =
        (wire::order, remark, char(' '), wire::effect).map(|(order, _, _, effect)| Report { order, effect });
    let report = whole(wire::report, response).or_else(|| whole(with_remark, response));
    report.filter(|report| report.effect != Effect::Illegal)
}

/// Whether a response is one of the ways in which a bot gives a game away.
fn is_forfeit(response: &str) -> bool {
    let given_up = (alt((caseless("SURRENDER"), caseless("NO_MOVE"))), opt((space1, wire::effect)));
    response.is_empty()
        || whole(given_up, response).is_some()
        || whole(wire::effect, last_words(response, 1).1) == Some(Effect::Illegal)
}

/// A line of a log, other than a setup's row.
enum Entry<'a> {
    /// `NAME RED SETUP`
    Setup(&'a str, Side),
    /// `1 RED: RESPONSE`
    Turn(Side, &'a str),
    /// `Game ends on RED's turn - REASON: …`
    Ending(&'a str),
    /// `NAME RED VICTORY 219 61 14`
    Verdict(Verdict),
    Other,
}

impl<'a> Entry<'a> {
    fn of(line: &'a str) -> Self {
        let setup = || {
            let (name, words) = last_words(line, 2);
            whole(terminated(words::side, (space1, caseless("SETUP"))), words).map(|side| Self::Setup(name, side))
        };
        let ending = preceded((caseless("Game"), space1, caseless("ends")), rest);
        whole(turn.map(|(side, response)| Self::Turn(side, response)), line)
            .or_else(setup)
            .or_else(|| whole(verdict.map(Self::Verdict), last_words(line, 5).1))
            .or_else(|| whole(ending.map(Self::Ending), line))
            .unwrap_or(Self::Other)
    }
}

fn turn(input: &str) -> Token<'_, (Side, &str)> {
    let side = alt((words::side, value(Side::Blue, caseless("BLU"))));
    (delimited((digit1, space1), side, (space0, char(':'), space0)), rest).parse(input)
}

/// What happened, and to which side, if to only one.
#[derive(Clone, Copy, Debug)]
struct Verdict {
    side: Option<Side>,
    word: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Word {
    Victory,
    Surrender,
    Illegal,
    BadSetup,
    Draw,
    DrawDefault,
    InternalError,
}

fn verdict(input: &str) -> Token<'_, Verdict> {
    let side = alt((words::side.map(Some), value(None, alt((caseless("BOTH"), caseless("NONE"))))));
    let words = [
        (Word::Victory, "VICTORY"),
        (Word::Surrender, "SURRENDER"),
        (Word::Illegal, "ILLEGAL"),
        (Word::BadSetup, "BAD_SETUP"),
        (Word::DrawDefault, "DRAW_DEFAULT"),
        (Word::Draw, "DRAW"),
        (Word::InternalError, "INTERNAL_ERROR"),
    ];
    let word = alt(words.map(|(word, name)| value(word, caseless(name))));
    terminated(separated_pair(side, space1, word), count((space1, digit1), 3))
        .map(|(side, word)| Verdict { side, word })
        .parse(input)
}

impl Verdict {
    /// The result, given the reason on the line before. A fault of the manager's own leaves none.
    fn outcome(self, reason: &str) -> Option<Outcome> {
        let reason = reason.to_ascii_lowercase();
        let (named, other) = (self.side, self.side.map(Side::other));
        let (winner, reason) = match self.word {
            Word::Victory if reason.contains("mobile") => (named, Reason::NO_MOVES),
            Word::Victory => (named, Reason::FLAG_CAPTURED),
            Word::Surrender => (other, Reason::RESIGNATION),
            Word::Illegal if reason.contains("timeout") => (other, Reason::TIMEOUT),
            Word::Illegal => (other, Reason::ILLEGAL_MOVE),
            Word::BadSetup => (other, Reason::BAD_SETUP),
            Word::Draw => (None, Reason::NO_MOVES),
            Word::DrawDefault => (None, Reason::MOVE_LIMIT),
            Word::InternalError => return None,
        };
        Some(Outcome { winner, reason })
    }
}
