//! Replies as lines of words.

use std::fmt::Display;
use std::io::{self, Write};

use super::picture::shown;
use super::{ArmyEntry, Events, Info, News, NumberedPly, OptionKind, OptionSpec, PieceAt, RankShare, Reply};
use super::{Invitations, ListedTable, Player, ReviewInfo, SearchInfo, review};
use crate::game::{Event, Position, Side, Square, Status};
use crate::notation::{Quoted, rule_keys};
use crate::player::Candidate;

pub(super) fn answer(out: &mut impl Write, answer: &super::Answer) -> io::Result<()> {
    match answer {
        Ok(accepted) => reply(out, accepted),
        Err(refusal) => writeln!(out, "error {refusal}"),
    }
}

pub(super) fn info(out: &mut impl Write, info: &Info) -> io::Result<()> {
    match info {
        Info::Search(SearchInfo { depth, nodes, time, score, pv, candidates }) => {
            list(out, format_args!("info depth {depth} nodes {nodes} time {time} score {score} pv"), pv)?;
            candidate_lines(out, "info candidate", candidates)
        }
        Info::Review(ReviewInfo { plies, ply }) => writeln!(out, "info ply {ply} of {plies}"),
    }
}

fn candidate_lines(out: &mut impl Write, head: &str, candidates: &[Candidate]) -> io::Result<()> {
    candidates.iter().try_for_each(|it| list(out, format_args!("{head} {} {:.4} pv", it.played, it.score), &it.pv))
}

pub(super) fn reply(out: &mut impl Write, reply: &Reply) -> io::Result<()> {
    data_lines(out, reply)?;
    out.write_all(b"ok\n")
}

fn data_lines(out: &mut impl Write, reply: &Reply) -> io::Result<()> {
    match reply {
        Reply::Done {} => Ok(()),
        Reply::Ready {} => out.write_all(b"readyok\n"),
        Reply::Hello { name, options, protocol, rulesets, version } => {
            writeln!(out, "id name {name}\nid version {version}\nprotocol {protocol}")?;
            each(out, "ruleset", rulesets)?;
            options.iter().try_for_each(|option| option_line(out, option))
        }
        Reply::Help { commands } => {
            commands.iter().try_for_each(|spec| writeln!(out, "help {} - {}", spec.usage, spec.summary))
        }
        Reply::Rules { army, bluearmy, home, lakes, rules, ruleset } => {
            writeln!(out, "ruleset {ruleset}")?;
            for &rule in &rules.0 {
                writeln!(out, "rule {} {}", rule.key(), rule_keys::value(rule))?;
            }
            army_lines(out, "army", army)?;
            army_lines(out, "bluearmy", bluearmy.as_deref().unwrap_or_default())?;
            writeln!(out, "home red {} {}", home.red.from, home.red.to)?;
            writeln!(out, "home blue {} {}", home.blue.from, home.blue.to)?;
            list(out, "lakes", lakes)
        }
        Reply::Battles { battles } => {
            battles.iter().try_for_each(|it| writeln!(out, "battle {} {} {}", it.attacker, it.defender, it.result))
        }
        Reply::Changed { status } => status_line(out, status),
        Reply::Setup { hidden, rows, side, status } => {
            writeln!(out, "setup {side} {}{rows}", if *hidden { "hidden " } else { "" })?;
            status_line(out, status)
        }
        Reply::CheckSetup { openings, toofew, toomany } => {
            list(out, "toomany", toomany)?;
            list(out, "toofew", toofew)?;
            writeln!(out, "openings {openings}")
        }
        Reply::Move { events, played: _, status } => {
            event_lines(out, events)?;
            status_line(out, status)
        }
        Reply::Play { bestmove, events, status } => {
            writeln!(out, "bestmove {bestmove}")?;
            event_lines(out, events)?;
            status_line(out, status)
        }
        Reply::Go { bestmove } => writeln!(out, "bestmove {bestmove}"),
        Reply::Analyse { candidates } => candidate_lines(out, "candidate", candidates),
        Reply::Review { blue, plies, red, start, turning_points } => {
            start.iter().try_for_each(|chances| writeln!(out, "start {chances:.4}"))?;
            plies.iter().try_for_each(|ply| review::write_ply(out, ply))?;
            turning_points.iter().try_for_each(|point| review::write_turning_point(out, point))?;
            review::write_summary(out, Side::Red, red)?;
            review::write_summary(out, Side::Blue, blue)
        }
        Reply::Redo { plies, status } | Reply::Autoplay { plies, status } => {
            all_plies(out, plies)?;
            status_line(out, status)
        }
        Reply::Status { ply, status } => {
            writeln!(out, "ply {ply}")?;
            status_line(out, status)
        }
        Reply::Legal { moves } => list(out, "legal", moves),
        Reply::History { moves } => list(out, "history", moves),
        Reply::Events { plies } => all_plies(out, plies),
        Reply::Board { lakes, rows } => board_lines(out, rows, lakes),
        Reply::Position { pieces, turn } => {
            let position = Position::new(*turn, pieces.iter().map(|at| (at.square, at.piece())));
            writeln!(out, "position {position}")
        }
        Reply::Show { lines } => each(out, "show", lines),
        Reply::Svg { lines } => each(out, "svg", lines),
        Reply::Captured { blue, red } => {
            list(out, "captured red", red)?;
            list(out, "captured blue", blue)
        }
        Reply::Odds { odds } => share_lines(out, "odds", odds),
        Reply::Beliefs { beliefs } => share_lines(out, "belief", beliefs),
        Reply::SideOdds { pieces } => pieces.iter().try_for_each(|piece| {
            writeln!(out, "piece {}", piece.square)?;
            share_lines(out, "odds", &piece.odds)
        }),
        Reply::SideBeliefs { pieces } => pieces.iter().try_for_each(|piece| {
            writeln!(out, "piece {}", piece.square)?;
            share_lines(out, "belief", &piece.beliefs)
        }),
        Reply::Perft { nodes } => writeln!(out, "nodes {nodes}"),
        Reply::Record { lines } => each(out, "record", lines),
        Reply::Tags { tags } => tags.iter().try_for_each(|tag| writeln!(out, "tag {} {}", tag.name, Quoted(&tag.text))),
        Reply::Comments { comments } => {
            comments.iter().try_for_each(|comment| writeln!(out, "comment {} {}", comment.ply, Quoted(&comment.text)))
        }
        Reply::Clock { blue, control: _, delay, red, running } => {
            each(out, "clock red", red)?;
            each(out, "clock blue", blue)?;
            each(out, "running", running)?;
            each(out, "delay", delay)
        }
        Reply::Wait { news, status } => {
            news.iter().try_for_each(|item| news_lines(out, item))?;
            status_line(out, status)
        }
        Reply::Open { invite, key, seat, status, watch } => {
            writeln!(out, "seat {seat}\nkey {key}\ninvite {invite}\nwatch {watch}")?;
            status_line(out, status)
        }
        Reply::Join { key, seat, status } => {
            writeln!(out, "seat {seat}")?;
            each(out, "key", key)?;
            status_line(out, status)
        }
        Reply::Invite { invite, side } => list(out, format_args!("invite {invite}"), side),
        Reply::Arbitrate { invites: Invitations { blue, red }, key, seat, status, watch } => {
            writeln!(out, "seat {seat}\nkey {key}\ninvite {red} red\ninvite {blue} blue\nwatch {watch}")?;
            status_line(out, status)
        }
        Reply::Table { blue, claims, game, offers, patience, red, seat, spectators, status } => {
            writeln!(out, "seat {seat}\ngame {game}")?;
            player_lines(out, Side::Red, red)?;
            player_lines(out, Side::Blue, blue)?;
            offers.iter().try_for_each(|offer| writeln!(out, "offer {} {}", offer.side, offer.kind.name()))?;
            writeln!(out, "patience {patience}")?;
            claims.iter().try_for_each(|claim| writeln!(out, "claim {} {}", claim.side, claim.after))?;
            writeln!(out, "spectators {spectators}")?;
            status_line(out, status)
        }
        Reply::Tables { next, tables } => {
            for ListedTable { blue, number, red, status } in tables {
                writeln!(out, "table {number} {} {} {status}", Quoted(red), Quoted(blue))?;
            }
            each(out, "next", next)
        }
    }
}

/// One line for all the items.
fn list(out: &mut impl Write, head: impl Display, items: impl IntoIterator<Item: Display>) -> io::Result<()> {
    write!(out, "{head}")?;
    items.into_iter().try_for_each(|item| write!(out, " {item}"))?;
    writeln!(out)
}

/// A line for each item.
fn each(out: &mut impl Write, head: &str, items: impl IntoIterator<Item: Display>) -> io::Result<()> {
    items.into_iter().try_for_each(|item| writeln!(out, "{head} {item}"))
}

fn status_line(out: &mut impl Write, status: &Status) -> io::Result<()> {
    match status {
        Status::Turn(Side::Red) => out.write_all(b"turn red\n"),
        Status::Turn(Side::Blue) => out.write_all(b"turn blue\n"),
        _ => writeln!(out, "{status}"),
    }
}

fn player_lines(out: &mut impl Write, side: Side, Player { free, name, present, ready }: &Player) -> io::Result<()> {
    name.iter().try_for_each(|name| writeln!(out, "name {side} {}", Quoted(name)))?;
    let facts = [("free", free), ("ready", ready), ("present", present)];
    facts.into_iter().try_for_each(|(word, holds)| each(out, word, holds.then_some(side)))
}

fn option_line(out: &mut impl Write, OptionSpec { name, kind }: &OptionSpec) -> io::Result<()> {
    write!(out, "option name {name} type ")?;
    match kind {
        OptionKind::String { default } => writeln!(out, "string default {default}"),
        OptionKind::Spin { default, min, max } => writeln!(out, "spin default {default} min {min} max {max}"),
        OptionKind::Combo { default, values } => writeln!(out, "combo default {default} var {}", values.join(" var ")),
    }
}

fn army_lines(out: &mut impl Write, head: &str, army: &[ArmyEntry]) -> io::Result<()> {
    army.iter().try_for_each(|ArmyEntry { count, glyph, rank }| writeln!(out, "{head} {glyph} {rank} {count}"))
}

fn share_lines(out: &mut impl Write, head: &str, shares: &[RankShare]) -> io::Result<()> {
    shares.iter().try_for_each(|RankShare { rank, share }| writeln!(out, "{head} {rank} {share:.4}"))
}

fn board_lines(out: &mut impl Write, rows: &[Vec<Option<PieceAt>>], lakes: &[Square]) -> io::Result<()> {
    for (row, cells) in (0..rows.len() as u8).rev().zip(rows) {
        let is_lake = |column| Square::new(column, row).is_some_and(|square| lakes.contains(&square));
        let cells = (0..).zip(cells).map(|(column, cell)| shown(cell.as_ref().map(PieceAt::piece), is_lake(column)));
        list(out, format_args!("row {}", row + 1), cells)?;
    }
    Ok(())
}

fn all_plies(out: &mut impl Write, plies: &[NumberedPly]) -> io::Result<()> {
    plies.iter().try_for_each(|ply| ply_lines(out, ply.ply, &ply.events))
}

fn ply_lines(out: &mut impl Write, number: usize, events: &Events) -> io::Result<()> {
    writeln!(out, "ply {number}")?;
    event_lines(out, events)
}

fn news_lines(out: &mut impl Write, item: &News) -> io::Result<()> {
    match item {
        News::Ply { events, ply, .. } => ply_lines(out, *ply, events),
        News::Undone { ply } => writeln!(out, "undone {ply}"),
        News::Offer { kind, side } => writeln!(out, "offer {side} {}", kind.name()),
        News::Declined { kind, side } => writeln!(out, "declined {side} {}", kind.name()),
        News::Lapsed { kind, side } => writeln!(out, "lapsed {side} {}", kind.name()),
        News::Named { name, side } => writeln!(out, "named {side} {}", Quoted(name)),
        News::Said { side, text } => writeln!(out, "said {side} {}", Quoted(text)),
        News::Rematch { seat } => writeln!(out, "rematch\nseat {seat}"),
        News::Present { side } => writeln!(out, "present {side}"),
        News::Absent { side } => writeln!(out, "absent {side}"),
        News::Spectators { count } => writeln!(out, "spectators {count}"),
    }
}

// Nearly all output is events and turns, so these bypass the formatting machinery.

#[inline(always)]
pub(super) fn moved(out: &mut impl Write, events: &Events, now: &Status) -> io::Result<()> {
    event_lines(out, events)?;
    match now {
        Status::Turn(Side::Red) => out.write_all(b"turn red\nok\n"),
        Status::Turn(Side::Blue) => out.write_all(b"turn blue\nok\n"),
        _ => writeln!(out, "{now}\nok"),
    }
}

#[inline]
fn event_lines(out: &mut impl Write, events: &Events) -> io::Result<()> {
    let name = |rank| events.name(rank).as_str();
    events.ply.try_for_each_event(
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
