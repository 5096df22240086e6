//! The one list of commands, from which come the grammar, `help` and the hints for typing slips.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::opt;

use super::grammar::{
    analysis, at, auto_setup, bare, content, count, file_name, go_limits, limits, offer, seat, set_option, square,
    table, view,
};
use super::role::Seat;
use super::search::{GoLimits, Wanted};
use crate::game::{Side, Square, Viewer};
use crate::notation::Action;
use crate::notation::action::{self, milliseconds};
use crate::notation::rule_keys::RulesText;
use crate::notation::setup::{SetupText, setup_text};
use crate::notation::words::{self, Parsed, argument, unless_at_end};
use crate::table::Offer;

/// A command that has been read, but not yet checked against the game or the client's role.
#[derive(Clone, Debug)]
pub(super) enum Command<'a> {
    Hello,
    IsReady,
    Help(Option<&'a str>),
    SetOption {
        name: &'a str,
        value: Cow<'a, str>,
    },
    Stop,
    Quit,
    Table(TableText<'a>),
    /// The longest wait, in milliseconds.
    Wait(Option<u64>),
    /// A question about the game now, or as it stood after a ply.
    Ask(Query<'a>, Option<usize>),
    Change(Change<'a>),
}

/// A question that changes nothing. It is answered from what the client's role lets it see.
#[derive(Clone, Debug)]
pub(super) enum Query<'a> {
    Rules,
    Battles,
    Status,
    Legal(Option<Square>),
    Look(Look, Option<Viewer>),
    Captured,
    History,
    Events(usize),
    Odds(Square),
    Beliefs(Square),
    /// The seed of the deal.
    Deal(u64),
    Comments,
    Clock,
    CheckSetup(Side, SetupText<'a>),
    Go(GoLimits),
    Analyse(GoLimits, Wanted),
    Perft(usize),
}

/// The queries that take a view.
#[derive(Clone, Copy, Debug)]
pub(super) enum Look {
    Board,
    Show,
    Position,
    Record,
}

/// A command that changes the game or the seat, or that reaches all of the game.
#[derive(Clone, Debug)]
pub(super) enum Change<'a> {
    /// One of the lines that a record is made of.
    Act(Action<'a>),
    /// Fills up the pieces that are given.
    AutoSetup(Side, SetupText<'a>),
    Play(GoLimits),
    Undo(usize),
    Redo(usize),
    Save(Cow<'a, str>),
    Load(Cow<'a, str>),
    Import(Vec<u8>),
    Seat(Seat),
    Offer(Offer),
    Accept,
    Decline,
}

/// The words after `table`.
#[derive(Clone, Debug)]
pub(super) enum TableText<'a> {
    /// No side stands for `random`.
    Open(Option<Side>, RulesText<'a>),
    Join(Cow<'a, str>),
    Computer(&'a str),
    Invite,
    Leave,
}

impl<'a> From<Action<'a>> for Command<'a> {
    fn from(action: Action<'a>) -> Self {
        Self::Change(Change::Act(action))
    }
}

impl<'a> From<Change<'a>> for Command<'a> {
    fn from(change: Change<'a>) -> Self {
        Self::Change(change)
    }
}

impl<'a> From<Query<'a>> for Command<'a> {
    fn from(query: Query<'a>) -> Self {
        Self::Ask(query, None)
    }
}

#[derive(Debug, serde::Serialize, schemars::JsonSchema)]
#[schemars(rename = "command", deny_unknown_fields)]
pub(crate) struct Spec {
    pub(super) name: &'static str,
    pub(super) summary: &'static str,
    /// The command with its arguments.
    pub(super) usage: &'static str,
    /// Reads what follows the name.
    #[serde(skip)]
    pub(super) parse: fn(&str) -> Parsed<'_, Command<'_>>,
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
        => alt((auto_setup, action::setup.map(Change::Act)));
    "checksetup" "SIDE ROWS|a1=F ..." "tells what a setup has too many and too few of, and how many pieces can move"
        => (action::side, setup_text).map(|(side, text)| Query::CheckSetup(side, text));
    "setposition" "SIDE a1=rF ... [lost SIDE GLYPHS|none]" "starts a game from a position" => action::setposition;
    "undo" "[N]" "takes back plies" => unless_at_end(count).map(|steps| Change::Undo(steps.unwrap_or(1)));
    "redo" "[N]" "plays again the plies that undo took back"
        => unless_at_end(count).map(|plies| Change::Redo(plies.unwrap_or(1)));
    "resign" "SIDE" "gives the game up" => action::resign;
    "draw" "" "ends the game in an agreed draw" => action::draw;
    "adjudicate" "red|blue|draw REASON" "ends the game with that result" => action::adjudicate;
    "clock" "[MS [inc MS] [delay MS]]" "reads the clocks, or sets them before the first move"
        => unless_at_end(action::clock).map(|set| set.map_or(Query::Clock.into(), Command::from));
    "isready" "" "answers readyok" => bare(Command::IsReady);
    "legal" "[SQUARE]" "lists the legal moves" => unless_at_end(square).map(Query::Legal);
    "status" "" "gives the ply and whose turn it is, or the result" => bare(Query::Status);
    "show" "[red|blue|public|all]" "draws the board and the captured pieces for a person" => view(Look::Show);
    "board" "[red|blue|public|all]" "lists the board, row by row" => view(Look::Board);
    "position" "[red|blue|public|all]" "lists the pieces on one line" => view(Look::Position);
    "captured" "" "lists each side's losses" => bare(Query::Captured);
    "history" "" "lists the moves so far" => bare(Query::History);
    "events" "[PLY]" "repeats the events after that ply"
        => unless_at_end(count).map(|ply| Query::Events(ply.unwrap_or(0)));
    "rules" "" "lists the rules, the army and the board's features" => bare(Query::Rules);
    "battles" "" "lists how each attack would end" => bare(Query::Battles);
    "odds" "SQUARE" "gives the chance of each rank for a piece" => square.map(Query::Odds);
    "beliefs" "SQUARE" "does as odds does, but weighs where the piece started and how it has behaved"
        => square.map(Query::Beliefs);
    "deal" "[N]" "lists the script of this game with a guess, numbered N, at every unknown rank"
        => unless_at_end(count).map(|seed| Query::Deal(seed.unwrap_or(0) as u64));
    "at" "PLY QUERY" "answers a query as it would have after that many plies" => at;
    "go" "[movetime MS] [nodes N] [rtime MS btime MS [rinc MS binc MS]] [infinite]" "finds a move"
        => go_limits.map(Query::Go);
    "play" "[movetime MS] [nodes N] [rtime MS btime MS [rinc MS binc MS]]" "finds a move and plays it"
        => limits.map(Change::Play);
    "analyse" "[LIMITS] [lines N] [moves MOVE ...]"
        "scores the best moves, or those given, within the limits that go takes" => analysis;
    "analyze" "[LIMITS] [lines N] [moves MOVE ...]" "does as analyse does" => analysis;
    "stop" "" "ends every search and wait sent before it" => bare(Command::Stop);
    "perft" "DEPTH" "counts the move sequences of that length" => count.map(Query::Perft);
    "tag" "NAME \"text\"" "names the players, the event or the date" => action::tag;
    "comment" "[PLY] \"text\"" "attaches text to that ply, or to the last" => action::comment;
    "comments" "" "lists the comments" => bare(Query::Comments);
    "record" "[red|blue|public|all]" "lists the script that replays the game" => view(Look::Record);
    "save" "FILE" "writes the record to a file" => file_name.map(Change::Save);
    "load" "FILE" "opens a record, a UCC log or a Gravon file" => file_name.map(Change::Load);
    "import" "BASE64" "does as load does, with a file's content" => content.map(Change::Import);
    "seat" "SIDE [casual]" "hides the other side's ranks for good" => seat.map(Change::Seat);
    "table" "open red|blue|random [RULESET] [key=value ...]|join LINK|join KEY|computer LEVEL|invite|leave"
        "plays or watches a game that a server hosts" => table.map(Command::Table);
    "wait" "[MS]" "waits for news of the game" => unless_at_end(milliseconds).map(Command::Wait);
    "offer" "draw|undo|rematch" "makes the other player at a table an offer" => offer.map(Change::Offer);
    "accept" "" "accepts the other player's offer" => bare(Change::Accept);
    "decline" "" "declines the other player's offer" => bare(Change::Decline);
    "setoption" "NAME VALUE" "sets an option that hello lists" => set_option;
    "hello" "" "names the engine, its rulesets and its options" => bare(Command::Hello);
    "help" "[COMMAND]" "explains the commands" => opt(argument("a command", words::word)).map(Command::Help);
    "quit" "" "ends the session" => bare(Command::Quit);
}

pub(crate) fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|spec| spec.name)
}

pub(super) fn find(name: &str) -> Option<&'static Spec> {
    COMMANDS.iter().find(|spec| spec.name.eq_ignore_ascii_case(name))
}
