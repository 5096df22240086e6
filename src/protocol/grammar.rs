//! Reading a line, and the arguments that only commands have.

use std::borrow::Cow;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{cut, opt, value};
use nom::multi::{many_m_n, many0};
use nom::sequence::{preceded, terminated};

use super::command::{COMMANDS, Change, Command, Look, Query, Spec, TableText, command_names, find};
use super::role::Seat;
use super::search::{GoLimits, Wanted};
use crate::game::{BySide, Side, Square, Viewer};
use crate::notation::rule_keys::rules_text;
use crate::notation::setup::{SetupText, placed};
use crate::notation::words::{self, Expected, Parsed, argument, caseless, keyword, unless_at_end};
use crate::notation::{action, excerpt, nearest};
use crate::player::Limits;
use crate::refusal::{Code, Refusal};
use crate::table::Offer;

pub(super) const LONGEST_LINE: usize = 1 << 20;

pub(super) fn is_too_long(line: &[u8]) -> bool {
    line.strip_suffix(b"\r").unwrap_or(line).len() > LONGEST_LINE
}

/// The commands that `help` explains: the one named, or all.
pub(super) fn help(name: Option<&str>) -> Result<&'static [Spec], Refusal> {
    name.map_or(Ok(COMMANDS), |name| find(name).map(std::slice::from_ref).ok_or_else(|| unknown(name, name)))
}

/// The name of a line's command, for the log. Its arguments stay out, as a setup's would give ranks away.
pub(super) fn name_of(line: &[u8]) -> Option<&'static str> {
    Some(find(words::first_word(str::from_utf8(line).ok()?.trim_end())?.0)?.name)
}

/// Reads one line, without its line break. A blank or comment line gives `None`.
pub(super) fn parse(line: &[u8]) -> Result<Option<Command<'_>>, Refusal> {
    if is_too_long(line) {
        return Err(Code::LineTooLong.because("a line has at most 1 MiB; this one was skipped"));
    }
    let line = trimmed(line);
    let text = str::from_utf8(line).map_err(|_| not_utf8(line))?;
    let Some((name, rest)) = words::first_word(text) else { return Ok(None) };
    let spec = find(name).ok_or_else(|| utf16(line).unwrap_or_else(|| unknown(name, text)))?;
    match words::to_end(spec.parse, rest) {
        Ok(command) => Ok(Some(command)),
        Err(_) if text.contains('\r') => Err(Code::Syntax.because("a lone CR ends no line; end lines with LF or CRLF")),
        Err(refusal) => Err(refusal.code.because(format_args!("{}; usage: {}", refusal.message, spec.usage))),
    }
}

/// A line without its byte-order mark and the blanks at its end.
pub(super) fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end()
}

/// What a line that is still in the queue means for the search or `wait` before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    /// It gets no reply.
    Blank,
    Stop,
    Quit,
    Other,
}

pub(crate) fn classify(line: &[u8]) -> LineKind {
    match parse(line) {
        Ok(None) => LineKind::Blank,
        Ok(Some(Command::Stop)) => LineKind::Stop,
        Ok(Some(Command::Quit)) => LineKind::Quit,
        Ok(Some(_)) | Err(_) => LineKind::Other,
    }
}

/// Whether a line asks for a search, even one that the game has no use for.
#[cfg(feature = "web")]
pub(crate) fn is_search(line: &[u8]) -> bool {
    let command = parse(line).ok().flatten();
    matches!(
        command,
        Some(Command::Ask(Query::Go(_) | Query::Analyse(..) | Query::Perft(_), _) | Command::Change(Change::Play(_)))
    )
}

fn not_utf8(line: &[u8]) -> Refusal {
    utf16(line).unwrap_or_else(|| Code::Syntax.because("this line is not UTF-8; send the protocol as UTF-8"))
}

fn utf16(line: &[u8]) -> Option<Refusal> {
    let marked = line.starts_with(b"\xff\xfe") || line.starts_with(b"\xfe\xff");
    let every_other_is_nul = |first| line.len() > first && line.iter().skip(first).step_by(2).all(|&byte| byte == 0);
    (marked || every_other_is_nul(0) || every_other_is_nul(1))
        .then(|| Code::Syntax.because("this line looks like UTF-16; send the protocol as UTF-8"))
}

fn unknown(name: &str, line: &str) -> Refusal {
    let advice = match (argument("", words::a_move)(line), nearest(name, command_names())) {
        (Ok((_, played)), _) => format!("did you mean move {played}?"),
        (_, Some(command)) => format!("did you mean {command}?"),
        (_, None) => "send help for the list".to_owned(),
    };
    Code::UnknownCommand.because(format_args!("there is no command {}; {advice}", excerpt(name)))
}

pub(super) fn bare<'a, T: Clone>(command: T) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| Ok((input, command.clone()))
}

/// Whether a line may change a game.
#[cfg(feature = "web")]
pub(crate) fn is_change(line: &[u8]) -> bool {
    matches!(parse(line), Ok(Some(Command::Change(_))))
}

pub(super) fn count(input: &str) -> Parsed<'_, usize> {
    argument("a whole number", words::count)(input)
}

pub(super) fn square(input: &str) -> Parsed<'_, Square> {
    argument("a square from a1 to j10", words::square)(input)
}

pub(super) fn view<'a>(look: Look) -> impl Parser<&'a str, Output = Query<'a>, Error = Expected<'a>> {
    let player = words::side.map(Viewer::Player);
    let public = value(Viewer::Public, caseless("public"));
    let all = value(Viewer::All, caseless("all"));
    let viewer = argument("a view", alt((player, public, all)));
    unless_at_end(viewer).map(move |viewer| Query::Look(look, viewer))
}

pub(super) fn file_name(input: &str) -> Parsed<'_, Cow<'_, str>> {
    argument("a file name", words::text)(input)
}

pub(super) fn content(input: &str) -> Parsed<'_, Vec<u8>> {
    argument("a file's content in base64", words::text.map_opt(|text| STANDARD.decode(&*text).ok()))(input)
}

pub(super) fn auto_setup(input: &str) -> Parsed<'_, Change<'_>> {
    terminated((action::side, many0(placed)), keyword("auto"))
        .map(|(side, given)| Change::AutoSetup(side, SetupText::Squares(given)))
        .parse(input)
}

pub(super) fn seat(input: &str) -> Parsed<'_, Seat> {
    (action::side, opt(keyword("casual"))).map(|(side, casual)| Seat { side, casual: casual.is_some() }).parse(input)
}

pub(super) fn offer(input: &str) -> Parsed<'_, Offer> {
    let named = |word: &str| Offer::ALL.into_iter().find(|offer| offer.name().eq_ignore_ascii_case(word));
    argument("draw, undo or rematch", words::word.map_opt(named))(input)
}

pub(super) fn table(input: &str) -> Parsed<'_, TableText<'_>> {
    let side = argument("red, blue or random", alt((words::side.map(Some), value(None, caseless("random")))));
    let open = (side, rules_text).map(|(side, rules)| TableText::Open(side, rules));
    let join = argument("a link or a key", words::text).map(TableText::Join);
    let computer = argument("a level", words::word).map(TableText::Computer);
    let leave = argument("open, join, computer, invite or leave", caseless("leave"));
    alt((
        preceded(keyword("open"), cut(open)),
        preceded(keyword("join"), cut(join)),
        preceded(keyword("computer"), cut(computer)),
        value(TableText::Invite, keyword("invite")),
        value(TableText::Leave, leave),
    ))
    .parse(input)
}

pub(super) fn at(input: &str) -> Parsed<'_, Command<'_>> {
    const WANTED: &str = "a query, such as status, board or go";
    let (query_text, ply) = count(input)?;
    // `at` itself is turned away unread, or a long line of them would overflow the stack.
    let command = words::word.map_opt(|name| find(name).filter(|spec| spec.name != "at"));
    let (arguments, spec) = argument(WANTED, command)(query_text)?;
    match (spec.parse)(arguments)? {
        (rest, Command::Ask(query, _)) => Ok((rest, Command::Ask(query, Some(ply)))),
        _ => Err(words::expected(WANTED, query_text)),
    }
}

pub(super) fn set_option(input: &str) -> Parsed<'_, Command<'_>> {
    let (name, value) = (|| argument("an option's name", words::word), || argument("a value", words::text));
    let (rest, uci) = opt(keyword("name")).parse(input)?;
    let (rest, name) = name()(rest)?;
    let (rest, value) = if uci.is_some() { preceded(keyword("value"), value()).parse(rest)? } else { value()(rest)? };
    Ok((rest, Command::SetOption { name, value }))
}

/// The words after `analyse`, of which `lines` may stand before or after the limits.
pub(super) fn analysis(input: &str) -> Parsed<'_, Query<'_>> {
    let lines = || {
        let count = argument("a number of lines from 1", words::count.map_opt(|count| (count > 0).then_some(count)));
        opt(preceded(keyword("lines"), cut(count)))
    };
    let a_move = |input| argument("a move, such as e4e5", words::a_move)(input);
    let mut moves = opt(preceded(keyword("moves"), cut((a_move, words::all_remaining(a_move)))));
    let (rest, (early, limits)) = (lines(), go_limits).parse(input)?;
    let (rest, lines) = if early.is_some() { (rest, early) } else { lines().parse(rest)? };
    let (rest, moves) = moves.parse(rest)?;
    let moves = moves.map(|(first, others)| [vec![first], others].concat()).unwrap_or_default();
    Ok((rest, Query::Analyse(limits, Wanted { lines, moves })))
}

pub(super) fn go_limits(input: &str) -> Parsed<'_, GoLimits> {
    alt((value(GoLimits::infinite(), keyword("infinite")), limits)).parse(input)
}

/// The limits of `go` and `play`, each at most once and in any order.
pub(super) fn limits(input: &str) -> Parsed<'_, GoLimits> {
    const NAMES: [&str; 6] = ["movetime", "nodes", "rtime", "btime", "rinc", "binc"];
    let limit = |input| {
        let name = words::word.map_opt(|word| NAMES.iter().position(|name| name.eq_ignore_ascii_case(word)));
        let (rest, index) = argument("a limit", name)(input)?;
        // A GUI's clock goes below zero when a move comes late.
        let may_be_negative = matches!(NAMES[index], "rtime" | "btime");
        let negative = preceded(char('-'), words::number).map_opt(|_| may_be_negative.then_some(0));
        let (rest, number) = cut(argument("a whole number", alt((words::number, negative)))).parse(rest)?;
        Ok((rest, (index, number)))
    };
    let (rest, given) = many_m_n(0, NAMES.len(), limit).parse(input)?;
    let mut values = [None; NAMES.len()];
    if given.into_iter().any(|(index, number)| values[index].replace(number).is_some()) {
        return Err(words::expected("each limit at most once", ""));
    }
    let [movetime, nodes, red_time, blue_time, red_increment, blue_increment] = values;
    let has_increment = red_increment.is_some() || blue_increment.is_some();
    if has_increment && red_time.is_none() && blue_time.is_none() {
        return Err(words::expected("rtime or btime with an increment", rest));
    }
    let clock = |left: Option<u64>, increment: Option<u64>| {
        let increment = Duration::from_millis(increment.unwrap_or(0));
        Some(Limits::clock(Duration::from_millis(left?), increment))
    };
    let clocks = BySide::from_fn(|side| match side {
        Side::Red => clock(red_time, red_increment),
        Side::Blue => clock(blue_time, blue_increment),
    });
    let movetime = movetime.map(Duration::from_millis);
    Ok((rest, GoLimits { movetime, nodes, clocks, infinite: false }))
}
