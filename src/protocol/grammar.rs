//! The one list of commands, from which come the grammar, `help` and the hints for typing slips.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::multi::{many_m_n, many0};
use nom::sequence::{preceded, terminated};

use super::command::{Command, GoLimits, Search};
use crate::game::{Move, Viewer};
use crate::notation::setup::{SetupText, placed};
use crate::notation::words::{self, Parsed, argument, caseless, keyword, unless_at_end};
use crate::notation::{action, excerpt, nearest};
use crate::player::Clock;
use crate::refusal::{Code, Refusal};

#[derive(Debug)]
pub(super) struct Spec {
    pub(super) name: &'static str,
    /// The command with its arguments.
    pub(super) usage: &'static str,
    pub(super) summary: &'static str,
    /// Reads what follows the name.
    parse: fn(&str) -> Parsed<'_, Command<'_>>,
}

macro_rules! commands {
    ($($name:literal $arguments:literal $summary:literal => $parser:expr;)*) => {
        static COMMANDS: &[Spec] = &[$(Spec {
            name: $name,
            usage: concat!($name, " ", $arguments).trim_ascii_end(),
            summary: $summary,
            parse: |input| $parser.parse(input),
        }),*];
    };
}

commands! {
    "move" "MOVE [ATTACKER DEFENDER]" "plays a move such as e4e5; a blind attack takes both ranks"
        => action::a_move.map(Command::Act);
    "pass" "" "passes the turn, where the rules allow it" => action::pass.map(Command::Act);
    "newgame" "[RULESET] [key=value ...]" "starts a new game" => action::newgame.map(Command::Act);
    "setup" "SIDE ROWS|a1=F ...|[a1=F ...] auto|hidden [ROWS]" "places a side's army"
        => alt((auto_setup, action::setup.map(Command::Act)));
    "setposition" "SIDE a1=rF ..." "starts a game from a position" => action::setposition.map(Command::Act);
    "undo" "[N]" "takes back plies" => unless_at_end(count).map(|steps| Command::Undo(steps.unwrap_or(1)));
    "resign" "SIDE" "gives the game up" => action::resign.map(Command::Act);
    "draw" "" "ends the game in an agreed draw" => action::draw.map(Command::Act);
    "adjudicate" "red|blue|draw REASON" "ends the game with that result" => action::adjudicate.map(Command::Act);
    "isready" "" "answers readyok" => bare(Command::IsReady);
    "legal" "[SQUARE]" "lists the legal moves" => unless_at_end(square).map(Command::Legal);
    "status" "" "gives the ply and whose turn it is, or the result" => bare(Command::Status);
    "show" "[red|blue|public|all]" "draws the board and the captured pieces for a person" => unless_at_end(view).map(Command::Show);
    "board" "[red|blue|public|all]" "lists the board, row by row" => unless_at_end(view).map(Command::Board);
    "position" "[red|blue|public|all]" "lists the pieces on one line" => unless_at_end(view).map(Command::Position);
    "captured" "" "lists each side's losses" => bare(Command::Captured);
    "history" "" "lists the moves so far" => bare(Command::History);
    "events" "[PLY]" "repeats the events after that ply" => unless_at_end(count).map(|ply| Command::Events(ply.unwrap_or(0)));
    "rules" "" "lists the rules, the army and the board's features" => bare(Command::Rules);
    "odds" "SQUARE" "gives the chance of each rank for a piece" => square.map(Command::Odds);
    "go" "[movetime MS] [nodes N] [rtime MS btime MS [rinc MS binc MS]] [infinite]" "finds a move"
        => alt((value(Search::GoInfinite, keyword("infinite")), limits.map(Search::Go))).map(Command::Search);
    "play" "[movetime MS] [nodes N] [rtime MS btime MS [rinc MS binc MS]]" "finds a move and plays it"
        => limits.map(Search::Play).map(Command::Search);
    "stop" "" "ends every search sent before it" => bare(Command::Stop);
    "perft" "DEPTH" "counts the move sequences of that length" => count.map(Search::Perft).map(Command::Search);
    "tag" "NAME \"text\"" "names the players, the event or the date" => action::tag.map(Command::Act);
    "record" "[red|blue|public|all]" "lists the script that replays the game" => unless_at_end(view).map(Command::Record);
    "save" "FILE" "writes the record to a file" => argument("a file name", words::text).map(Command::Save);
    "load" "FILE" "opens a record, a UCC log or a Gravon file" => argument("a file name", words::text).map(Command::Load);
    "import" "BASE64" "does as load does, with a file's content" => content.map(Command::Import);
    "seat" "SIDE" "hides the other side's ranks for good" => action::side.map(Command::Seat);
    "setoption" "NAME VALUE" "sets an option that hello lists" => set_option;
    "hello" "" "names the engine, its rulesets and its options" => bare(Command::Hello);
    "help" "[COMMAND]" "explains the commands" => opt(argument("a command", words::word)).map(Command::Help);
    "quit" "" "ends the session" => bare(Command::Quit);
}

/// The commands that `help` explains: the one named, or all.
pub(super) fn help(name: Option<&str>) -> Result<&'static [Spec], Refusal> {
    name.map_or(Ok(COMMANDS), |name| find(name).map(std::slice::from_ref).ok_or_else(|| unknown(name, name)))
}

/// The name of a line's command, for the log. Its arguments stay out, as a setup's would give ranks away.
pub(super) fn name_of(line: &[u8]) -> Option<&'static str> {
    Some(find(words::first_word(str::from_utf8(line).ok()?.trim_end())?.0)?.name)
}

fn find(name: &str) -> Option<&'static Spec> {
    COMMANDS.iter().find(|spec| spec.name.eq_ignore_ascii_case(name))
}

/// The move of a line such as `move e4e5`. It is a short cut: [`parse`] reads such a line to the same move.
#[inline(always)]
pub(super) fn bare_move(line: &[u8]) -> Option<Move> {
    let word = str::from_utf8(line.strip_prefix(b"move ")?).ok()?;
    let (rest, played) = words::a_move(word).ok()?;
    matches!(rest, "" | "\r").then_some(played)
}

/// Reads one line, without its line break. A blank or comment line gives `None`.
pub(super) fn parse(line: &[u8]) -> Result<Option<Command<'_>>, Refusal> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end();
    let text = str::from_utf8(line).map_err(|_| not_utf8(line))?;
    let Some((name, rest)) = words::first_word(text) else { return Ok(None) };
    let spec = find(name).ok_or_else(|| utf16(line).unwrap_or_else(|| unknown(name, text)))?;
    match words::to_end(spec.parse, rest) {
        Ok(command) => Ok(Some(command)),
        Err(_) if text.contains('\r') => Err(Code::Syntax.because("a lone CR ends no line; end lines with LF or CRLF")),
        Err(refusal) => Err(refusal.code.because(format_args!("{}; usage: {}", refusal.message, spec.usage))),
    }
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
    let advice = match (argument("", words::a_move)(line), nearest(name, COMMANDS.iter().map(|spec| spec.name))) {
        (Ok((_, played)), _) => format!("did you mean move {played}?"),
        (_, Some(command)) => format!("did you mean {command}?"),
        (_, None) => "send help for the list".to_owned(),
    };
    Code::UnknownCommand.because(format_args!("there is no command {}; {advice}", excerpt(name)))
}

fn bare<'a>(command: Command<'a>) -> impl FnMut(&'a str) -> Parsed<'a, Command<'a>> {
    move |input| Ok((input, command.clone()))
}

fn count(input: &str) -> Parsed<'_, usize> {
    argument("a whole number", words::count)(input)
}

fn square(input: &str) -> Parsed<'_, crate::game::Square> {
    argument("a square from a1 to j10", words::square)(input)
}

fn view(input: &str) -> Parsed<'_, Viewer> {
    let (public, all) = (value(Viewer::Public, caseless("public")), value(Viewer::All, caseless("all")));
    argument("a view", alt((words::side.map(Viewer::Player), public, all)))(input)
}

fn content(input: &str) -> Parsed<'_, Vec<u8>> {
    argument("a file's content in base64", words::text.map_opt(|text| STANDARD.decode(&*text).ok()))(input)
}

fn auto_setup(input: &str) -> Parsed<'_, Command<'_>> {
    terminated((action::side, many0(placed)), keyword("auto"))
        .map(|(side, given)| Command::AutoSetup(side, SetupText::Squares(given)))
        .parse(input)
}

fn set_option(input: &str) -> Parsed<'_, Command<'_>> {
    let (name, value) = (|| argument("an option's name", words::word), || argument("a value", words::text));
    let (rest, uci) = opt(keyword("name")).parse(input)?;
    let (rest, name) = name()(rest)?;
    let (rest, value) = if uci.is_some() { preceded(keyword("value"), value()).parse(rest)? } else { value()(rest)? };
    Ok((rest, Command::SetOption { name, value }))
}

/// The limits of `go` and `play`, each at most once and in any order.
fn limits(input: &str) -> Parsed<'_, GoLimits> {
    const NAMES: [&str; 6] = ["movetime", "nodes", "rtime", "btime", "rinc", "binc"];
    let name = words::word.map_opt(|word| NAMES.iter().position(|name| name.eq_ignore_ascii_case(word)));
    let limit = (argument("a limit", name), nom::combinator::cut(argument("a whole number", words::number)));
    let (rest, given) = many_m_n(0, NAMES.len(), limit).parse(input)?;
    let mut values = [None; NAMES.len()];
    if given.into_iter().any(|(index, number)| values[index].replace(number).is_some()) {
        return Err(words::expected("each limit at most once", ""));
    }
    let clock =
        |left, increment| Clock { left: Duration::from_millis(left), increment: Duration::from_millis(increment) };
    let [movetime, nodes, clocks @ ..] = values;
    let clocks = match clocks {
        [None, None, None, None] => None,
        [Some(red), Some(blue), None, None] => Some((clock(red, 0), clock(blue, 0))),
        [Some(red), Some(blue), Some(red_gain), Some(blue_gain)] => {
            Some((clock(red, red_gain), clock(blue, blue_gain)))
        }
        _ => return Err(words::expected("rtime with btime, and rinc with binc", rest)),
    };
    Ok((rest, GoLimits { movetime, nodes, clocks }))
}
