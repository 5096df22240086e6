//! Gravon's `.gsn` files: a header, the game's type, the field, a move a line, and the result.

use nom::Parser;
use nom::character::complete::{one_of, space0, space1};
use nom::combinator::rest;
use nom::sequence::{delimited, preceded};

use super::{GameType, Replay, outcome, square};
use crate::game::{Outcome, Ruleset, Side, Square};
use crate::notation::words::{Token, caseless, number, whole};
use crate::record::Record;
use crate::record::text::{self, cut_off, expected, last_words};
use crate::refusal::{Cause, FilePart, Refusal};

/// What stands between the squares of a rescue, where a move has `-`.
const RESCUE: char = ':';

/// Whether a file's first line is a header of this format, of any version.
pub(in crate::record) fn is_header(line: &str) -> bool {
    whole((caseless("#X38FA11"), rest), line).is_some()
}

pub(in crate::record) fn read(text: &str) -> Result<Record, Refusal> {
    // `END` is sometimes doubled or misplaced, and says nothing that the result's line does not.
    let mut lines = text::lines(text).skip(1).filter(|line| !line.text.eq_ignore_ascii_case("END"));
    let mut next = |missing| lines.next().ok_or_else(|| cut_off(text, missing));

    let line = next(FilePart::GsnType)?;
    let kind = game_type(line.text).map_err(|fault| line.fault(fault))?;
    let line = next(FilePart::GsnField)?;
    let is_field = result(line.text).is_none() && whole(step, line.text).is_none();
    let field = if is_field { line.text } else { "" };
    let mut replay = Replay::new(kind, field).map_err(|fault| line.fault(fault))?;

    // The result's line is sometimes doubled too, or stands before the last move.
    let mut closing = None;
    for line in lines {
        if let Some((from, joint, to)) = whole(step, line.text) {
            let played = if joint == RESCUE { Err(Cause::GravonRescue) } else { replay.play(from, to) };
            played.map_err(|fault| line.fault(fault))?;
            continue;
        }
        let (players, stated) = closing_line(line.text).map_err(|fault| line.fault(fault))?;
        match &closing {
            None => closing = Some((players, stated)),
            Some((_, first)) if *first == stated => {}
            Some((_, first)) => {
                let (first, second) = (first.to_string(), stated.to_string());
                return Err(line.fault(Cause::GravonTwoResults { first, second }));
            }
        }
    }
    let (players, stated) = closing.ok_or_else(|| cut_off(text, FilePart::GsnResult))?;
    let mut record = replay.finish(stated);
    for (side, name) in Side::ALL.into_iter().zip(names(players)) {
        record.tags.set_player(side, name)?;
    }
    Ok(record)
}

fn game_type(line: &str) -> Result<GameType, Cause> {
    match whole(preceded((caseless("type"), space0), number), line) {
        Some(0) => Ok(GameType::Fixed(Ruleset::Classic)),
        Some(1) => Ok(GameType::Fixed(Ruleset::Barrage)),
        Some(2) => Ok(GameType::FreeSetup),
        Some(3) => Err(Cause::GravonUltimate),
        _ => Err(expected(FilePart::GsnTypeNumber, line)),
    }
}

/// `A4-A5`, or `A4:A5` for a rescue.
fn step(input: &str) -> Token<'_, (Square, char, Square)> {
    (square, delimited(space0, one_of("-:"), space0), square).parse(input)
}

/// The players and the result, from a line that is no move.
fn closing_line(line: &str) -> Result<(&str, Outcome), Cause> {
    match result(line) {
        Some((players, Some(stated))) => Ok((players, stated)),
        Some((_, None)) => Err(expected(FilePart::GsnWinner, last_words(line, 2).1)),
        None if is_header(line) => Err(Cause::GravonSecondGame),
        None => Err(expected(FilePart::GsnLine, line)),
    }
}

/// `NAME vs NAME result TYPE winner W`: the players, and the result if its winner is one of the three.
fn result(line: &str) -> Option<(&str, Option<Outcome>)> {
    let (players, words) = last_words(line, 4);
    let field = |name| preceded((space0, caseless(name), space1), number);
    // A line copied from a web page has no-break spaces.
    let words = words.replace(char::is_whitespace, " ");
    whole((field("result"), field("winner")), &words).map(|(kind, winner)| (players, outcome(kind, winner)))
}

/// Red's name and blue's, which stand either side of the first `vs` that is a word of its own.
fn names(players: &str) -> [&str; 2] {
    let is_break = |c: Option<char>| c.is_none_or(char::is_whitespace);
    for (start, _) in players.match_indices(['v', 'V']) {
        let (red, rest) = players.split_at(start);
        if let Ok((blue, ())) = caseless("vs")(rest)
            && is_break(red.chars().next_back())
            && is_break(blue.chars().next())
        {
            return [red, blue];
        }
    }
    [players, ""]
}
