//! The log that the UCC 2012 manager writes of a game.

use nom::branch::alt;
use nom::character::complete::space1;
use nom::combinator::opt;

use super::log_line::{self, Ending, LogLine, ResultLine, ResultWord};
use super::wire::{self, Effect, HOME_ROWS, PlayedOrder, Row};
use crate::game::{Game, Rule, Rules, Ruleset, Side};
use crate::notation::words::{caseless, whole};
use crate::record::Record;
use crate::record::text::{self, Line, cut_off, expected, last_words, line_at};
use crate::refusal::{Cause, FilePart, Refusal};

/// What stands in place of the rows of a setup that the manager refused.
const NO_SETUP: &str = "INVALID!";
/// More diagnostic lines than the manager writes before the first setup.
const LONGEST_PREAMBLE: usize = 32;

/// Whether a text begins as a log does: with red's setup, or with the end of a game whose bots never started.
pub(in crate::record) fn is_log(text: &str) -> bool {
    let lines = text::lines(text).map(|line| line.text).take(LONGEST_PREAMBLE);
    let next_lines = lines.clone().skip(1).chain([""]);
    lines.zip(next_lines).enumerate().any(|(index, (line, next))| match LogLine::of(line) {
        // A record's comment or tag may end in the same words as a heading, but no row follows it.
        LogLine::Setup(..) if index == 0 && !line.contains('#') => true,
        LogLine::Setup(..) => whole(wire::row, next).is_some() || next.eq_ignore_ascii_case(NO_SETUP),
        LogLine::Ending(_) => matches!(LogLine::of(next), LogLine::ResultLine(_) | LogLine::Prompt),
        _ => false,
    })
}

pub(in crate::record) fn read(text: &str) -> Result<Record, Refusal> {
    let mut reader = Reader::new(rules(text)?);
    let mut lines = text::lines(text);
    while let Some(line) = lines.next() {
        match LogLine::of(line.text) {
            LogLine::Setup(name, side) => {
                reader.heading(side, name, line)?;
                if let Some(rows) = rows(text, &mut lines)? {
                    reader.record.set_up_imported(wire::setup(side, &rows)).map_err(|cause| line.fault(cause))?;
                }
            }
            LogLine::Turn(side, response) => reader.turn(side, Line { text: response, ..line })?,
            LogLine::Ending(ending) => (reader.ending, reader.verdict) = (ending, None),
            LogLine::ResultLine(verdict) => reader.verdict = Some(verdict),
            LogLine::Prompt => reader.prompt(line)?,
            LogLine::Other => reader.diagnostic(line)?,
        }
    }
    let verdict = reader.verdict.ok_or_else(|| cut_off(text, FilePart::UccResult))?;
    reader.finish(verdict)
}

/// The contest's rules. The manager can be told to let a game run longer, and then so do they.
fn rules(text: &str) -> Result<Rules, Refusal> {
    let usual = Rules::new(Ruleset::Ucc2012);
    let mut turns = text::lines(text).filter(|line| log_line::turn(line.text).is_ok());
    // Counting lines is quick, and mostly settles it.
    let has_lines_enough = line_at(text, text.len()) > usual.max_plies();
    if !has_lines_enough || turns.nth(usual.max_plies()).is_none() {
        return Ok(usual);
    }
    let longest = Rules::new(Ruleset::Classic).keys().filter(|rule| matches!(rule, Rule::MaxPlies(_)));
    Ok(Rules::custom(usual.ruleset(), longest)?)
}

/// The rows under a heading, if the manager accepted them.
fn rows<'a>(text: &str, lines: &mut impl Iterator<Item = Line<'a>>) -> Result<Option<[Row; HOME_ROWS]>, Refusal> {
    let mut rows = [Row::default(); HOME_ROWS];
    for (index, row) in rows.iter_mut().enumerate() {
        let line = lines.next().ok_or_else(|| cut_off(text, FilePart::UccSetupEnd))?;
        if index == 0 && line.text.eq_ignore_ascii_case(NO_SETUP) {
            return Ok(None);
        }
        *row = whole(wire::row, line.text).ok_or_else(|| line.fault(expected(FilePart::UccRow, line.text)))?;
    }
    Ok(Some(rows))
}

struct Reader<'a> {
    record: Record,
    /// The sides whose setups have had their heading.
    headed: Vec<Side>,
    /// A response that was no move, which only the last may be.
    unplayed: Option<Line<'a>>,
    /// The first line since the last move that was taken for a diagnostic.
    skipped: Option<Line<'a>>,
    /// The last ending so far. The manager may write more than one.
    ending: Ending<'a>,
    verdict: Option<ResultLine>,
}

impl<'a> Reader<'a> {
    fn new(rules: Rules) -> Self {
        let record = Game::new(rules).into();
        Self { record, headed: Vec::new(), unplayed: None, skipped: None, ending: Ending::default(), verdict: None }
    }

    fn heading(&mut self, side: Side, name: &str, line: Line<'_>) -> Result<(), Refusal> {
        if self.headed.contains(&side) {
            return Err(line.fault(Cause::UccSecondGame));
        }
        self.headed.push(side);
        self.record.tags.set_player(side, name)
    }

    /// With `-o stdout` the manager stops at a prompt and writes no verdict, so its reason must give one.
    fn prompt(&mut self, line: Line<'_>) -> Result<(), Refusal> {
        let verdict = self.verdict.or_else(|| self.ending.verdict());
        self.verdict = Some(verdict.ok_or_else(|| line.fault(Cause::UccNoReason))?);
        Ok(())
    }

    fn turn(&mut self, side: Side, response: Line<'a>) -> Result<(), Refusal> {
        (self.ending, self.verdict) = (Ending::default(), None);
        if let Some(unplayed) = self.unplayed {
            return Err(unplayed.fault(Cause::UccGoesOn { found: unplayed.text.into() }));
        }
        let Some(report) = played(response.text) else {
            self.unplayed = Some(response);
            return Ok(());
        };
        if self.record.game.mover() == Ok(side.other()) {
            return Err(match self.skipped {
                Some(line) => not_a_move(line),
                None => response.fault(Cause::UccOutOfTurn { side }),
            });
        }
        self.play(report, response)
    }

    fn diagnostic(&mut self, line: Line<'a>) -> Result<(), Refusal> {
        // A bot that ends its lines with CRLF leaves a line break between its move and the outcome.
        let completed = |first: Line<'_>| {
            whole(wire::effect, line.text)?;
            played(&format!("{} {}", first.text, line.text))
        };
        let report = played(line.text).or_else(|| completed(self.unplayed?));
        match (report, self.unplayed) {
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

    fn play(&mut self, PlayedOrder { order, effect }: PlayedOrder, line: Line<'_>) -> Result<(), Refusal> {
        (self.unplayed, self.skipped) = (None, None);
        let played = order.to_move().ok_or_else(|| line.fault(Cause::UccOffBoard { order: order.to_string() }))?;
        let ply = self.record.play_imported(played).map_err(|cause| line.fault(cause))?;
        match Effect::of(&ply) {
            ruled if ruled == effect => Ok(()),
            ruled => {
                let (order, stated, ruled) = (order.to_string(), effect.to_string(), ruled.to_string());
                Err(line.fault(Cause::UccOutcomeDiffers { order, stated, ruled }))
            }
        }
    }

    fn finish(mut self, verdict: ResultLine) -> Result<Record, Refusal> {
        let is_explained = |line: &Line<'_>| verdict.word == ResultWord::Illegal || is_forfeit(line.text);
        if let Some(line) = self.unplayed.filter(|line| !is_explained(line) && self.record.game.outcome().is_none()) {
            return Err(not_a_move(line));
        }
        if let Some(outcome) = verdict.outcome(self.ending) {
            self.record.end_imported(outcome);
        }
        Ok(self.record)
    }
}

fn not_a_move(line: Line<'_>) -> Refusal {
    line.fault(expected(FilePart::UccMove, line.text))
}

/// The move of a response, if the manager played it.
fn played(response: &str) -> Option<PlayedOrder> {
    whole(wire::report, response).filter(|report| report.effect != Effect::Illegal)
}

/// Whether a response is one of the ways in which a bot gives a game away.
fn is_forfeit(response: &str) -> bool {
    let given_up = (alt((caseless("SURRENDER"), caseless("NO_MOVE"))), opt((space1, wire::effect)));
    response.is_empty()
        || whole(given_up, response).is_some()
        || whole(wire::effect, last_words(response, 1).1) == Some(Effect::Illegal)
}
