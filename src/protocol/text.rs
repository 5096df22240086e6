//! Replies as lines of words.

use std::fmt::Display;
use std::io::{self, Write};

use super::options::{Kind, Name};
use super::picture::row_cells;
use super::reply::{ENGINE_NAME, ENGINE_VERSION, PROTOCOL_VERSION, Reply};
use crate::game::{Event, Ply, Rules, Ruleset, Side, Square, Status};
use crate::notation::{rule_keys, setup};
use crate::player::Progress;
use crate::refusal::Refusal;

pub(super) fn refusal(out: &mut impl Write, refusal: &Refusal) -> io::Result<()> {
    writeln!(out, "error {refusal}")
}

pub(super) fn info(out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    let Progress { depth, nodes, time, score, best } = progress;
    writeln!(out, "info depth {depth} nodes {nodes} time {} score {score} pv {best}", time.as_millis())
}

#[inline(always)]
pub(super) fn reply(out: &mut impl Write, rules: &Rules, reply: &Reply) -> io::Result<()> {
    match reply {
        Reply::Moved(ply, now) => {
            events(out, rules, ply)?;
            status(out, now)?;
        }
        other => data_lines(out, rules, other)?,
    }
    out.write_all(b"ok\n")
}

fn data_lines(out: &mut impl Write, rules: &Rules, reply: &Reply) -> io::Result<()> {
    match reply {
        Reply::Done => Ok(()),
        Reply::Hello(options) => hello(out, options),
        Reply::Ready => out.write_all(b"readyok\n"),
        Reply::Help(specs) => specs.iter().try_for_each(|spec| writeln!(out, "help {} - {}", spec.usage, spec.summary)),
        Reply::Rules => rule_lines(out, rules),
        Reply::Changed(now) | Reply::SetUp(None, now) => status(out, now),
        Reply::SetUp(Some(placed), now) => {
            writeln!(out, "{}", setup::line(rules, placed))?;
            status(out, now)
        }
        Reply::Moved(ply, now) | Reply::Played(ply, now) => {
            if matches!(reply, Reply::Played(..)) {
                writeln!(out, "bestmove {}", ply.played())?;
            }
            events(out, rules, ply)?;
            status(out, now)
        }
        Reply::BestMove(Some(best)) => writeln!(out, "bestmove {best}"),
        Reply::BestMove(None) => writeln!(out, "bestmove resign"),
        Reply::Status { plies, status } => writeln!(out, "ply {plies}\n{status}"),
        Reply::Legal(moves) => list(out, "legal", moves),
        Reply::History(moves) => list(out, "history", moves),
        Reply::Events { after, plies } => plies.iter().enumerate().try_for_each(|(index, ply)| {
            writeln!(out, "ply {}", after + index + 1)?;
            events(out, rules, ply)
        }),
        Reply::Board(position) => (0..10)
            .rev()
            .try_for_each(|row| list(out, format_args!("row {}", row + 1), row_cells(rules, position, row))),
        Reply::Position(position) => writeln!(out, "position {position}"),
        Reply::Picture(lines) => lines.iter().try_for_each(|line| writeln!(out, "show {line}")),
        Reply::Captured(lost) => Side::ALL.into_iter().try_for_each(|side| {
            list(out, format_args!("captured {side}"), lost[side].pieces().map(|rank| rules.rank_name(rank)))
        }),
        Reply::Odds(odds) => {
            odds.iter().try_for_each(|&(rank, share)| writeln!(out, "odds {} {share:.4}", rules.rank_name(rank)))
        }
        Reply::Nodes(nodes) => writeln!(out, "nodes {nodes}"),
        Reply::Record(script) => script.lines().try_for_each(|line| writeln!(out, "record {line}")),
    }
}

fn list(out: &mut impl Write, head: impl Display, items: impl IntoIterator<Item: Display>) -> io::Result<()> {
    write!(out, "{head}")?;
    items.into_iter().try_for_each(|item| write!(out, " {item}"))?;
    writeln!(out)
}

fn hello(out: &mut impl Write, options: &[(Name, Kind)]) -> io::Result<()> {
    writeln!(out, "id name {ENGINE_NAME}\nid version {ENGINE_VERSION}\nprotocol {PROTOCOL_VERSION}")?;
    Ruleset::ALL.iter().try_for_each(|ruleset| writeln!(out, "ruleset {}", ruleset.name()))?;
    options.iter().try_for_each(|(name, kind)| {
        write!(out, "option name {} type ", name.as_str())?;
        match kind {
            Kind::String { default } => writeln!(out, "string default {default}"),
            Kind::Spin { default, min, max } => writeln!(out, "spin default {default} min {min} max {max}"),
            Kind::Combo { default, values } => writeln!(out, "combo default {default} var {}", values.join(" var ")),
        }
    })
}

fn rule_lines(out: &mut impl Write, rules: &Rules) -> io::Result<()> {
    writeln!(out, "ruleset {}", rules.ruleset().name())?;
    for rule in rules.keys() {
        writeln!(out, "rule {} {}", rule_keys::key(rule), rule_keys::value(rule))?;
    }
    for (rank, count) in rules.army().counts() {
        writeln!(out, "army {} {} {count}", rank.glyph(), rules.rank_name(rank))?;
    }
    for side in Side::ALL {
        let (first, last) = rules.home_corners(side);
        writeln!(out, "home {side} {first} {last}")?;
    }
    list(out, "lakes", rules.lakes())
}

// Nearly all output is events and turns, so these bypass the formatting machinery.

#[inline(always)]
fn status(out: &mut impl Write, status: &Status) -> io::Result<()> {
    match status {
        Status::Turn(Side::Red) => out.write_all(b"turn red\n"),
        Status::Turn(Side::Blue) => out.write_all(b"turn blue\n"),
        _ => writeln!(out, "{status}"),
    }
}

#[inline]
fn events(out: &mut impl Write, rules: &Rules, ply: &Ply) -> io::Result<()> {
    let name = |rank| rules.rank_name(rank);
    ply.try_for_each_event(
        #[inline(always)]
        |event| match event {
            Event::Moved { side, from, to } => event_line(out, b"moved ", side, [from, to], []),
            Event::Attack { side, from, to, attacker, defender, result } => {
                event_line(out, b"attack ", side, [from, to], [name(attacker), name(defender), result.name()])
            }
            Event::Reveal { side, square, rank } => event_line(out, b"reveal ", side, [square], [name(rank)]),
            Event::Remove { side, square, rank } => event_line(out, b"remove ", side, [square], [name(rank)]),
            Event::Passed { side } => event_line(out, b"passed ", side, [], []),
        },
    )
}

/// Each write but a word's has a fixed length, and so needs no call to copy it.
#[inline(always)]
fn event_line<const SQUARES: usize, const WORDS: usize>(
    out: &mut impl Write,
    head: &[u8],
    side: Side,
    squares: [Square; SQUARES],
    words: [&str; WORDS],
) -> io::Result<()> {
    out.write_all(head)?;
    match side {
        Side::Red => out.write_all(b"red")?,
        Side::Blue => out.write_all(b"blue")?,
    }
    for square in squares {
        let column = b'a' + square.column();
        match square.row() {
            9 => out.write_all(&[b' ', column, b'1', b'0'])?,
            row => out.write_all(&[b' ', column, b'1' + row])?,
        }
    }
    for word in words {
        out.write_all(b" ")?;
        out.write_all(word.as_bytes())?;
    }
    out.write_all(b"\n")
}
