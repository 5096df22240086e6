//! The one list of commands, from which come the grammar, `help` and the hints for typing slips.

use std::collections::BTreeSet;
use std::str::FromStr;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{cut, opt, value};
use nom::multi::{many_m_n, many0};
use nom::sequence::{preceded, terminated};

use super::command::{AtTable, Command, GoLimits, LIMIT_NAMES, Query, Seat, TableCommand};
use super::id::Id;
use super::queue::Signal;
use crate::game::{Side, Square, Viewer};
use crate::notation::picture::picture;
use crate::notation::rule_keys::rules_text;
use crate::notation::setup::{SetupText, placed, setup_text};
use crate::notation::words::{self, Parsed, argument, caseless, keyword, unless_at_end};
use crate::notation::{action, nearest};
use crate::refusal::{Cause, Refusal, Wanted};
use crate::table::Offer;

pub(super) const LONGEST_LINE: usize = 1 << 20;

pub(crate) struct Spec {
    pub(super) name: &'static str,
    pub(super) summary: &'static str,
    /// The command with its arguments.
    pub(super) usage: &'static str,
    /// Reads what follows the name.
    pub(super) parse: fn(&str) -> Parsed<'_, Command>,
}

macro_rules! commands {
    ($($name:literal $arguments:literal $summary:literal => $parser:expr;)*) => {
        pub(super) static COMMANDS: &[Spec] = &[$(Spec {
            name: $name,
            usage: concat!($name, " ", $arguments).trim_ascii_end(),
            summary: $summary,
            parse: |input| $parser.map(Command::from).parse(input),
        }),*];
    };
}

commands! {
    "move" "MOVE [ATTACKER DEFENDER]" "plays a move such as e4e5; a blind attack takes both ranks"
        => action::a_move;
    "pass" "" "passes the turn, where the rules allow it" => action::pass;
    "newgame" "[RULESET] [key=value ...]" "starts a new game" => action::newgame;
    "setup" "SIDE ROWS|a1=F ...|[a1=F ...] auto|hidden [ROWS]" "places a side's army"
        => alt((auto_setup, action::setup.map(Command::Act)));
    "checksetup" "SIDE ROWS|a1=F ..." "tells what a setup has too many and too few of, and how many pieces can move"
        => (action::side, setup_text).map(|(side, text)| Query::CheckSetup(side, text));
    "setposition" "SIDE a1=rF ... [lost SIDE GLYPHS|none]" "starts a game from a position" => action::setposition;
    "undo" "[N]" "takes back plies" => unless_at_end(count).map(|steps| Command::Undo(steps.unwrap_or(1)));
    "redo" "[N]" "plays again the plies that undo took back"
        => unless_at_end(count).map(|plies| Command::Redo(plies.unwrap_or(1)));
    "resign" "SIDE" "gives the game up" => action::resign;
    "draw" "" "ends the game in an agreed draw" => action::draw;
    "adjudicate" "red|blue|draw REASON" "ends the game with that result" => action::adjudicate;
    "clock" "[MS [inc MS] [delay MS]]" "reads the clocks, or sets them before the first move"
        => unless_at_end(action::clock).map(|set| set.map_or(Query::Clock.into(), Command::from));
    "isready" "" "answers readyok" => bare(Command::IsReady);
    "legal" "[SQUARE]" "lists the legal moves" => unless_at_end(square).map(Query::Legal);
    "status" "" "gives the ply and whose turn it is, or the result" => bare(Query::Status);
    "show" "[red|blue|public|all]" "draws the board and the captured pieces for a person" => view.map(Query::Show);
    "svg" "[red|blue|public|all] [bottom=SIDE] [marshal=1|10] [lastmove=on|off] [arrow=MOVE[:COLOUR] ...]"
        "draws the board as SVG" => svg;
    "board" "[red|blue|public|all]" "lists the board, row by row" => view.map(Query::Board);
    "position" "[red|blue|public|all]" "lists the pieces on one line" => view.map(Query::Position);
    "captured" "" "lists each side's losses" => bare(Query::Captured);
    "history" "" "lists the moves so far" => bare(Query::History);
    "events" "[PLY]" "repeats the events after that ply"
        => unless_at_end(count).map(|ply| Query::Events(ply.unwrap_or(0)));
    "rules" "" "lists the rules, the army and the board's features" => bare(Query::Rules);
    "battles" "" "lists how each attack would end" => bare(Query::Battles);
    "odds" "SQUARE|red|blue" "gives the chance of each rank for a piece, or for each face-down one of a side"
        => square_or_side(Query::Odds, Query::SideOdds);
    "beliefs" "SQUARE|red|blue" "does as odds does, but weighs where a piece started and how it has behaved"
        => square_or_side(Query::Beliefs, Query::SideBeliefs);
    "deal" "[N]" "lists the script of this game with a guess, numbered N, at every unknown rank"
        => unless_at_end(count).map(|seed| Query::Deal(seed.unwrap_or(0) as u64));
    "at" "PLY QUERY" "answers a query as it would have after that many plies" => at;
    "go" "[movetime MS] [nodes N] [rtime MS btime MS [rinc MS binc MS]] [infinite]" "finds a move"
        => go_limits.map(Query::Go);
    "play" "[movetime MS] [nodes N] [rtime MS btime MS [rinc MS binc MS]]" "finds a move and plays it"
        => limits.map(Command::Play);
    "analyse" "[LIMITS] [lines N] [moves MOVE ...]"
        "scores the best moves, or those given, within the limits that go takes" => analysis;
    "analyze" "[LIMITS] [lines N] [moves MOVE ...]" "does as analyse does" => analysis;
    "review" "[movetime MS] [nodes N]" "judges each ply so far within those limits, and tells where the game turned"
        => review;
    "autoplay" "[plies N] [LIMITS]" "plays for both sides, to the result or for N plies" => autoplay;
    "stop" "[@ID]" "ends every search and wait sent before it, or the one with that id" => target.map(Command::Stop);
    "cancel" "[@ID]" "does as stop does, but they are refused and change nothing" => target.map(Command::Cancel);
    "perft" "DEPTH" "counts the move sequences of that length" => count.map(Query::Perft);
    "tag" "NAME \"text\"" "names the players, the event or the date" => action::tag;
    "tags" "" "lists the tags" => bare(Query::Tags);
    "comment" "[PLY] \"text\"" "attaches text to that ply, or to the last" => action::comment;
    "comments" "" "lists the comments" => bare(Query::Comments);
    "record" "[red|blue|public|all]" "lists the script that replays the game" => view.map(Query::Record);
    "save" "FILE" "writes the record to a file" => file_name.map(Command::Save);
    "load" "FILE" "opens a record, a UCC log or a Gravon file" => file_name.map(Command::Load);
    "import" "BASE64" "does as load does, with a file's content" => content.map(Command::Import);
    "seat" "SIDE [casual]" "hides the other side's ranks for good" => seat.map(Command::Seat);
    "table" "[open red|blue|random|none [RULESET] [key=value ...]|join LINK|join KEY|computer LEVEL|invite [SIDE]|record N|list [N]|leave]"
        "plays or watches a game that a server hosts, or tells how it stands"
        => unless_at_end(table).map(|command| command.unwrap_or(TableCommand::Describe));
    "wait" "[MS]" "waits for news of the game" => unless_at_end(action::milliseconds.map(Duration::from_millis)).map(Command::Wait);
    "offer" "draw|undo|rematch" "makes the other player at a table an offer" => offer.map(AtTable::Offer);
    "accept" "[draw|undo|rematch]" "accepts the other player's offer" => unless_at_end(offer).map(AtTable::Accept);
    "decline" "[draw|undo|rematch]" "declines the other player's offer" => unless_at_end(offer).map(AtTable::Decline);
    "abort" "" "calls off a game at a table, until both sides have moved" => bare(AtTable::Abort);
    "patience" "MS" "sets how long a player at a table may keep the other waiting"
        => action::milliseconds.map(Duration::from_millis).map(AtTable::Patience);
    "claim" "[draw]" "ends a game that the other player has abandoned"
        => opt(keyword("draw")).map(|draw| AtTable::Claim { draw: draw.is_some() });
    "name" "\"text\"" "names this player at a table" => quoted.map(AtTable::Name);
    "say" "\"text\"" "speaks to the others at a table" => quoted.map(AtTable::Say);
    "setoption" "NAME VALUE" "sets an option that hello lists" => set_option;
    "hello" "" "names the engine, its rulesets and its options" => bare(Command::Hello);
    "help" "[COMMAND]" "explains the commands" => opt(argument(Wanted::Command, words::word.map(String::from))).map(Command::Help);
    "quit" "" "ends the session" => bare(Command::Quit);
}

pub(super) fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|spec| spec.name)
}

pub(super) fn find(name: &str) -> Option<&'static Spec> {
    let first = name.bytes().next()?.to_ascii_lowercase();
    COMMANDS.iter().find(|spec| spec.name.as_bytes().starts_with(&[first]) && spec.name.eq_ignore_ascii_case(name))
}

pub(super) fn is_too_long(line: &[u8]) -> bool {
    line.strip_suffix(b"\r").unwrap_or(line).len() > LONGEST_LINE
}

/// The commands that `help` explains: the one named, or all.
pub(super) fn help(name: Option<&str>) -> Result<&'static [Spec], Refusal> {
    name.map_or(Ok(COMMANDS), |name| find(name).map(std::slice::from_ref).ok_or_else(|| unknown(name, name)))
}

impl FromStr for Command {
    type Err = Refusal;

    fn from_str(line: &str) -> Result<Self, Refusal> {
        parse(line.as_bytes())?.ok_or_else(|| Refusal::from(Cause::NoCommand))
    }
}

/// A line that gets a reply.
#[derive(Debug)]
pub struct Request {
    /// It goes on the reply, also if the rest of the line is refused.
    pub id: Option<Id>,
    /// The command, or why the line is none.
    pub command: Result<Command, Refusal>,
}

impl Request {
    /// Reads one line, without its line break. A blank or comment line gives `None`.
    pub fn read(line: &[u8]) -> Option<Self> {
        let (id, rest) = Id::split(trimmed(line));
        let command = match check_length(line).and_then(|()| parse(rest)).transpose() {
            None if id.is_some() => Err(Id::malformed()),
            command => command?,
        };
        Some(Self { id, command })
    }
}

/// Reads a line that has no id, as [`Request::read`] does.
///
/// # Errors
/// The line is too long, is not UTF-8, or does not fit the grammar.
pub fn parse(line: &[u8]) -> Result<Option<Command>, Refusal> {
    Ok(parse_named(line)?.map(|(name, command)| {
        // The arguments stay out of the log, as a setup's would give ranks away.
        log::debug!("command {name}");
        command
    }))
}

fn check_length(line: &[u8]) -> Result<(), Refusal> {
    if is_too_long(line) {
        return Err(Cause::LineTooLong { mebibytes: LONGEST_LINE >> 20 }.into());
    }
    Ok(())
}

fn parse_named(line: &[u8]) -> Result<Option<(&'static str, Command)>, Refusal> {
    check_length(line)?;
    let line = trimmed(line);
    if line.contains(&b'\n') {
        return Err(Cause::SeveralLines.into());
    }
    let text = str::from_utf8(line).map_err(|_| not_utf8(line))?;
    let Some((name, rest)) = words::first_word(text) else { return Ok(None) };
    let spec = find(name).ok_or_else(|| utf16(line).unwrap_or_else(|| unknown(name, text)))?;
    match words::to_end(spec.parse, rest) {
        Ok(command) => Ok(Some((spec.name, command))),
        Err(_) if text.contains('\r') => Err(Cause::LoneCr.into()),
        Err(cause) => Err(Cause::WrongArguments { command: spec.name.into(), usage: spec.usage.into(), cause }.into()),
    }
}

/// A line without its byte-order mark and the blanks at its end.
pub(super) fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end()
}

/// What a line that is still in the queue means for the search or `wait` before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// It gets no reply.
    Blank,
    /// It is `stop` or `cancel`, for all of them or for the one with this id.
    Signal(Signal, Option<Id>),
    /// No line counts after it.
    Quit,
    /// It waits its turn.
    Other,
}

impl LineKind {
    /// The kind of a line, without its line break.
    pub fn of(line: &[u8]) -> Self {
        let (id, rest) = Id::split(trimmed(line));
        match check_length(line).and_then(|()| parse_named(rest)) {
            Ok(None) if id.is_none() => Self::Blank,
            Ok(Some((_, Command::Stop(target)))) => Self::Signal(Signal::Stop, target),
            Ok(Some((_, Command::Cancel(target)))) => Self::Signal(Signal::Cancel, target),
            Ok(Some((_, Command::Quit))) => Self::Quit,
            Ok(_) | Err(_) => Self::Other,
        }
    }
}

fn not_utf8(line: &[u8]) -> Refusal {
    utf16(line).unwrap_or_else(|| Refusal::from(Cause::NotUtf8))
}

fn utf16(line: &[u8]) -> Option<Refusal> {
    let marked = line.starts_with(b"\xff\xfe") || line.starts_with(b"\xfe\xff");
    let every_other_is_nul = |first| line.len() > first && line.iter().skip(first).step_by(2).all(|&byte| byte == 0);
    (marked || every_other_is_nul(0) || every_other_is_nul(1)).then(|| Refusal::from(Cause::Utf16))
}

fn unknown(name: &str, line: &str) -> Refusal {
    if name.starts_with('@') {
        return Id::malformed();
    }
    let (nearest, name) = (nearest(name, command_names()), name.into());
    Refusal::from(match (argument(Wanted::Move, words::a_move)(line), nearest) {
        (Ok((_, played)), _) => Cause::BareMove { name, played },
        (_, Some(nearest)) => Cause::MistypedCommand { name, nearest: nearest.into() },
        (_, None) => Cause::NoSuchCommand { name },
    })
}

fn bare<'a, T: Clone>(command: T) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| Ok((input, command.clone()))
}

fn count(input: &str) -> Parsed<'_, usize> {
    argument(Wanted::Number, words::count)(input)
}

fn square(input: &str) -> Parsed<'_, Square> {
    argument(Wanted::Square, words::square)(input)
}

fn square_or_side(of_square: fn(Square) -> Query, of_side: fn(Side) -> Query) -> impl Fn(&str) -> Parsed<'_, Query> {
    move |input| {
        let query = alt((words::square.map(of_square), words::side.map(of_side)));
        argument(Wanted::SquareOrSide, query)(input)
    }
}

fn view(input: &str) -> Parsed<'_, Option<Viewer>> {
    unless_at_end(argument(Wanted::View, words::viewer))(input)
}

fn svg(input: &str) -> Parsed<'_, Query> {
    let has_view = words::first_word(input).is_some_and(|(word, _)| !word.contains('='));
    let (rest, viewer) = if has_view { view(input)? } else { (input, None) };
    picture.map(|picture| Query::Svg(viewer, picture)).parse(rest)
}

fn target(input: &str) -> Parsed<'_, Option<Id>> {
    unless_at_end(argument(Wanted::Id, words::word.map_opt(Id::of_word)))(input)
}

pub(super) fn quoted(input: &str) -> Parsed<'_, String> {
    argument(Wanted::Text, words::text.map(String::from))(input)
}

fn file_name(input: &str) -> Parsed<'_, String> {
    argument(Wanted::File, words::text.map(String::from))(input)
}

fn content(input: &str) -> Parsed<'_, Vec<u8>> {
    argument(Wanted::Content, words::text.map_opt(|text| STANDARD.decode(&*text).ok()))(input)
}

fn auto_setup(input: &str) -> Parsed<'_, Command> {
    terminated((action::side, many0(placed)), keyword("auto"))
        .map(|(side, given)| Command::AutoSetup(side, SetupText::Squares(given)))
        .parse(input)
}

fn seat(input: &str) -> Parsed<'_, Seat> {
    (action::side, opt(keyword("casual"))).map(|(side, casual)| Seat { side, casual: casual.is_some() }).parse(input)
}

pub(super) fn offer(input: &str) -> Parsed<'_, Offer> {
    let named = |word: &str| Offer::ALL.into_iter().find(|offer| offer.name().eq_ignore_ascii_case(word));
    argument(Wanted::Offer, words::word.map_opt(named))(input)
}

fn table(input: &str) -> Parsed<'_, TableCommand> {
    let side = argument(Wanted::OpenersSeat, alt((words::side.map(Some), value(None, caseless("random")))));
    let open = (side, rules_text).map(|(side, rules)| TableCommand::Open(side, rules));
    let open = alt((preceded(keyword("none"), cut(rules_text)).map(TableCommand::Arbitrate), open));
    let join = argument(Wanted::Link, words::text.map(String::from)).map(TableCommand::Join);
    let computer = argument(Wanted::Level, words::word.map(String::from)).map(TableCommand::Computer);
    let leave = argument(Wanted::TableCommand, caseless("leave"));
    alt((
        preceded(keyword("open"), cut(open)),
        preceded(keyword("join"), cut(join)),
        preceded(keyword("computer"), cut(computer)),
        preceded(keyword("invite"), cut(unless_at_end(action::side))).map(TableCommand::Invite),
        preceded(keyword("record"), cut(count)).map(TableCommand::Record),
        preceded(keyword("list"), cut(unless_at_end(count))).map(|first| TableCommand::List(first.unwrap_or(1))),
        value(TableCommand::Leave, leave),
    ))
    .parse(input)
}

fn at(input: &str) -> Parsed<'_, Command> {
    let (query_text, ply) = count(input)?;
    // `at` itself is turned away unread, or a long line of them would overflow the stack.
    let command = words::word.map_opt(|name| find(name).filter(|spec| spec.name != "at"));
    let (arguments, spec) = argument(Wanted::Query, command)(query_text)?;
    match (spec.parse)(arguments)? {
        (rest, Command::Ask(query)) => Ok((rest, Command::At(ply, query))),
        _ => Err(words::expected(Wanted::Query, query_text)),
    }
}

fn set_option(input: &str) -> Parsed<'_, Command> {
    let (name, value) = (|| argument(Wanted::Option, words::word), || argument(Wanted::Value, words::text));
    let (rest, uci) = opt(keyword("name")).parse(input)?;
    let (rest, name) = name()(rest)?;
    let (rest, value) = if uci.is_some() { preceded(keyword("value"), value()).parse(rest)? } else { value()(rest)? };
    Ok((rest, Command::SetOption { name: name.to_owned(), value: value.into_owned() }))
}

/// The words after `analyse`, of which `lines` may stand before or after the limits.
fn analysis(input: &str) -> Parsed<'_, Query> {
    let lines = || {
        let count = argument(Wanted::Lines, words::count.map_opt(|count| (count > 0).then_some(count)));
        opt(preceded(keyword("lines"), cut(count)))
    };
    let a_move = |input| argument(Wanted::Candidate, words::a_move)(input);
    let mut moves = opt(preceded(keyword("moves"), cut((a_move, words::all_remaining(a_move)))));
    let (rest, (early, limits)) = (lines(), go_limits).parse(input)?;
    let (rest, lines) = if early.is_some() { (rest, early) } else { lines().parse(rest)? };
    let (rest, moves) = moves.parse(rest)?;
    let mut moves = moves.map(|(first, others)| [vec![first], others].concat()).unwrap_or_default();
    let mut named = BTreeSet::new();
    moves.retain(|&played| named.insert(played));
    Ok((rest, Query::Analyse { limits, lines, moves }))
}

/// A clock means nothing to a review, and an endless search would never leave the first ply.
fn review(input: &str) -> Parsed<'_, Query> {
    let (rest, GoLimits { movetime, nodes, .. }) = limits_among(&["movetime", "nodes"], input)?;
    Ok((rest, Query::Review { movetime, nodes }))
}

/// The words after `autoplay`, of which `plies` may stand before or after the limits.
fn autoplay(input: &str) -> Parsed<'_, Command> {
    let plies = || opt(preceded(keyword("plies"), cut(count)));
    let (rest, (early, limits)) = (plies(), limits).parse(input)?;
    let (rest, plies) = if early.is_some() { (rest, early) } else { plies().parse(rest)? };
    Ok((rest, Command::Autoplay { plies, limits }))
}

fn go_limits(input: &str) -> Parsed<'_, GoLimits> {
    alt((value(GoLimits::infinite(), keyword("infinite")), limits)).parse(input)
}

fn limits(input: &str) -> Parsed<'_, GoLimits> {
    limits_among(&LIMIT_NAMES, input)
}

/// Limits with the allowed names, each at most once and in any order.
fn limits_among<'a>(allowed: &[&str], input: &'a str) -> Parsed<'a, GoLimits> {
    let limit = |input| {
        let is_named = |name: &str, word| allowed.contains(&name) && name.eq_ignore_ascii_case(word);
        let name = words::word.map_opt(|word| LIMIT_NAMES.iter().position(|name| is_named(name, word)));
        let (rest, index) = argument(Wanted::Limit, name)(input)?;
        // A GUI's clock goes below zero when a move comes late.
        let may_be_negative = matches!(LIMIT_NAMES[index], "rtime" | "btime");
        let negative = preceded(char('-'), words::number).map_opt(|_| may_be_negative.then_some(0));
        let (rest, number) = cut(argument(Wanted::Number, alt((words::number, negative)))).parse(rest)?;
        Ok((rest, (index, number)))
    };
    let (rest, given) = many_m_n(0, LIMIT_NAMES.len(), limit).parse(input)?;
    let mut values = [None; LIMIT_NAMES.len()];
    if given.into_iter().any(|(index, number)| values[index].replace(number).is_some()) {
        return Err(words::expected(Wanted::LimitOnce, ""));
    }
    let [movetime, nodes, red_time, blue_time, red_increment, blue_increment] = values;
    let has_increment = red_increment.is_some() || blue_increment.is_some();
    if has_increment && red_time.is_none() && blue_time.is_none() {
        return Err(words::expected(Wanted::ClockForIncrement, rest));
    }
    let time = |millis: Option<u64>| millis.map(Duration::from_millis);
    let (clocks, increments) = ([red_time, blue_time].map(time), [red_increment, blue_increment].map(time));
    Ok((rest, GoLimits { movetime: time(movetime), nodes, clocks, increments, infinite: false }))
}
