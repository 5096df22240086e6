//! Every command as a value, and as the line that sends it.

use std::fmt;
use std::time::Duration;

use base64::engine::general_purpose::STANDARD;

use super::id::Id;
use crate::game::{Move, Position, Rules, Side, Square, Viewer};
use crate::notation::{Action, Picture, Quoted, RulesText, SetupText, Word};
use crate::table::Offer;

/// A command of the protocol. It displays as its line, and `str::parse` reads one.
///
/// ```
/// use stratego::{Command, GoLimits, Move, Query};
///
/// let played: Move = "e4e5".parse()?;
/// assert_eq!(Command::from(played).to_string(), "move e4e5");
/// assert_eq!("AT 3 go nodes 100".parse(), Ok(Command::At(3, Query::Go(GoLimits::nodes(100)))));
/// # Ok::<(), stratego::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named as in protocol.md, which explains it")]
pub enum Command {
    Hello,
    IsReady,
    Help(Option<String>),
    SetOption {
        name: String,
        value: String,
    },
    Seat(Seat),
    /// With no id, it ends every search and `wait`.
    Stop(Option<Id>),
    /// With no id, it drops every search and `wait`.
    Cancel(Option<Id>),
    Quit,
    Wait(Option<Duration>),
    /// A question about the game as it is.
    Ask(Query),
    /// A question about the game as it stood after a ply.
    At(usize, Query),
    /// One of the lines that a record is made of.
    Act(Action),
    /// `setup SIDE auto`, which fills up the pieces that are given.
    AutoSetup(Side, SetupText),
    Play(GoLimits),
    /// With no number of plies, it plays to the result.
    Autoplay {
        plies: Option<usize>,
        limits: GoLimits,
    },
    Undo(usize),
    Redo(usize),
    Save(String),
    Load(String),
    /// A file's content.
    Import(Vec<u8>),
    Table(TableCommand),
    AtTable(AtTable),
}

/// What a client does at its table, other than to set up and to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named as in protocol.md, which explains it")]
pub enum AtTable {
    Offer(Offer),
    /// The kind may be left out while just one offer stands.
    Accept(Option<Offer>),
    Decline(Option<Offer>),
    Abort,
    Patience(Duration),
    Claim {
        draw: bool,
    },
    Name(String),
    Say(String),
}

/// A command that changes nothing. It is answered from what the client may see.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named as in protocol.md, which explains it")]
pub enum Query {
    Rules,
    Battles,
    Status,
    Legal(Option<Square>),
    Board(Option<Viewer>),
    Show(Option<Viewer>),
    Svg(Option<Viewer>, Picture),
    Position(Option<Viewer>),
    Record(Option<Viewer>),
    Captured,
    History,
    Events(usize),
    Odds(Square),
    Beliefs(Square),
    /// `odds SIDE`.
    SideOdds(Side),
    /// `beliefs SIDE`.
    SideBeliefs(Side),
    Deal(u64),
    Tags,
    Comments,
    Clock,
    CheckSetup(Side, SetupText),
    Go(GoLimits),
    Analyse {
        limits: GoLimits,
        lines: Option<usize>,
        moves: Vec<Move>,
    },
    /// The limits are for each ply.
    Review {
        movetime: Option<Duration>,
        nodes: Option<u64>,
    },
    Perft(usize),
}

/// The words after `table`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableCommand {
    /// Opens a table. No side stands for `random`.
    Open(Option<Side>, RulesText),
    /// `table open none`, which opens a table as its arbiter.
    Arbitrate(RulesText),
    /// Comes to a table by a link or a key.
    Join(String),
    /// Seats the computer at a level, which is checked as the option `Level` is.
    Computer(String),
    /// Frees a seat for a new invitation. Only an arbiter needs to say which.
    Invite(Option<Side>),
    /// `table` alone, which tells how the client's table stands.
    Describe,
    /// Asks for the record of a finished game at the client's table, counted from 1.
    Record(usize),
    /// Asks for a page of the server's tables, from the one with this number on.
    List(usize),
    /// Goes back to the client's own game.
    Leave,
}

/// A client's side in a game of its own, whose other side's ranks it is not to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// The side that the client plays.
    pub side: Side,
    /// Its player is trusted to take moves back, end the game and use files.
    pub casual: bool,
}

/// The LIMITS of `go`, `play` and `analyse`. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GoLimits {
    /// The longest time for this move.
    pub movetime: Option<Duration>,
    /// The most positions to visit.
    pub nodes: Option<u64>,
    /// What is left on red's clock and on blue's.
    pub clocks: [Option<Duration>; 2],
    /// What each move adds to red's clock and to blue's.
    pub increments: [Option<Duration>; 2],
    /// The search goes on until it is stopped, whatever the other limits.
    pub infinite: bool,
}

impl GoLimits {
    /// A fixed time for the move.
    pub fn movetime(time: Duration) -> Self {
        Self { movetime: Some(time), ..Self::default() }
    }

    /// A number of positions to visit.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// No limit but `stop`.
    pub fn infinite() -> Self {
        Self { infinite: true, ..Self::default() }
    }
}

impl Command {
    /// Whether it asks the engine to think.
    pub const fn is_search(&self) -> bool {
        match self {
            Self::Ask(query) | Self::At(_, query) => {
                matches!(query, Query::Go(_) | Query::Analyse { .. } | Query::Review { .. } | Query::Perft(_))
            }
            command => matches!(command, Self::Play(_) | Self::Autoplay { .. }),
        }
    }

    /// Whether later commands go ahead of it, if it is sent with an [`Id`].
    pub const fn takes_time(&self) -> bool {
        self.is_search() || matches!(self, Self::Wait(_))
    }
}

macro_rules! converts_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Command {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

converts_from!(Query => Ask, TableCommand => Table, AtTable => AtTable, Action => Act, Move => Act, Rules => Act, Position => Act);

/// Displays an argument that may be left out, with the space before it.
struct Optional<T>(Option<T>);

impl<T: fmt::Display> fmt::Display for Optional<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|argument| write!(f, " {argument}"))
    }
}

/// An argument that takes no quotes. One that is no single word gets them all the same, and is then refused.
fn as_word(word: &str) -> String {
    let is_one_word = !word.is_empty() && !word.starts_with('#') && !word.contains([' ', '\t', '\r', '\n']);
    if is_one_word { word.to_owned() } else { Quoted(word).to_string() }
}

/// An argument that may be quoted, as it must be if it begins with a quote of its own.
fn as_text(text: &str) -> String {
    if text.starts_with('"') { Quoted(text).to_string() } else { Word(text).to_string() }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hello => f.write_str("hello"),
            Self::IsReady => f.write_str("isready"),
            Self::Help(name) => write!(f, "help{}", Optional(name.as_deref().map(as_word))),
            Self::SetOption { name, value } if name.eq_ignore_ascii_case("name") => {
                write!(f, "setoption name {name} value {}", as_text(value))
            }
            Self::SetOption { name, value } => write!(f, "setoption {} {}", as_word(name), as_text(value)),
            Self::Seat(Seat { side, casual }) => write!(f, "seat {side}{}", Optional(casual.then_some("casual"))),
            Self::Stop(id) => write!(f, "stop{}", Optional(id.map(|id| format!("@{id}")))),
            Self::Cancel(id) => write!(f, "cancel{}", Optional(id.map(|id| format!("@{id}")))),
            Self::Quit => f.write_str("quit"),
            Self::Wait(longest) => write!(f, "wait{}", Optional(longest.map(|time| time.as_millis()))),
            Self::Ask(query) => query.fmt(f),
            Self::At(ply, query) => write!(f, "at {ply} {query}"),
            Self::Act(action) => action.fmt(f),
            Self::AutoSetup(side, given) => write!(f, "setup {side}{given} auto"),
            Self::Play(limits) => write!(f, "play{limits}"),
            Self::Autoplay { plies, limits } => {
                write!(f, "autoplay{}{limits}", Optional(plies.map(|plies| format!("plies {plies}"))))
            }
            Self::Undo(steps) => write!(f, "undo {steps}"),
            Self::Redo(plies) => write!(f, "redo {plies}"),
            Self::Save(file) => write!(f, "save {}", Quoted(file)),
            Self::Load(file) => write!(f, "load {}", Quoted(file)),
            Self::Import(content) => {
                write!(f, "import \"{}\"", base64::display::Base64Display::new(content, &STANDARD))
            }
            Self::Table(command) => command.fmt(f),
            Self::AtTable(command) => command.fmt(f),
        }
    }
}

impl fmt::Display for TableCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open(side, rules) => write!(f, "table open {}{rules}", side.map_or("random", Side::name)),
            Self::Arbitrate(rules) => write!(f, "table open none{rules}"),
            Self::Join(secret) => write!(f, "table join {}", as_text(secret)),
            Self::Computer(level) => write!(f, "table computer {}", as_word(level)),
            Self::Invite(side) => write!(f, "table invite{}", Optional(*side)),
            Self::Describe => f.write_str("table"),
            Self::Record(game) => write!(f, "table record {game}"),
            Self::List(first) => write!(f, "table list {first}"),
            Self::Leave => f.write_str("table leave"),
        }
    }
}

impl fmt::Display for AtTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Offer(kind) => write!(f, "offer {}", kind.name()),
            Self::Accept(kind) => write!(f, "accept{}", Optional(kind.map(Offer::name))),
            Self::Decline(kind) => write!(f, "decline{}", Optional(kind.map(Offer::name))),
            Self::Abort => f.write_str("abort"),
            Self::Patience(time) => write!(f, "patience {}", time.as_millis()),
            Self::Claim { draw } => write!(f, "claim{}", Optional(draw.then_some("draw"))),
            Self::Name(name) => write!(f, "name {}", Quoted(name)),
            Self::Say(text) => write!(f, "say {}", Quoted(text)),
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let view = |viewer: &Option<Viewer>| {
            Optional(viewer.map(|viewer| match viewer {
                Viewer::Player(side) => side.name(),
                Viewer::Public => "public",
                Viewer::All => "all",
            }))
        };
        match self {
            Self::Rules => f.write_str("rules"),
            Self::Battles => f.write_str("battles"),
            Self::Status => f.write_str("status"),
            Self::Legal(square) => write!(f, "legal{}", Optional(*square)),
            Self::Board(viewer) => write!(f, "board{}", view(viewer)),
            Self::Show(viewer) => write!(f, "show{}", view(viewer)),
            Self::Svg(viewer, picture) => write!(f, "svg{}{picture}", view(viewer)),
            Self::Position(viewer) => write!(f, "position{}", view(viewer)),
            Self::Record(viewer) => write!(f, "record{}", view(viewer)),
            Self::Captured => f.write_str("captured"),
            Self::History => f.write_str("history"),
            Self::Events(after) => write!(f, "events {after}"),
            Self::Odds(square) => write!(f, "odds {square}"),
            Self::Beliefs(square) => write!(f, "beliefs {square}"),
            Self::SideOdds(side) => write!(f, "odds {side}"),
            Self::SideBeliefs(side) => write!(f, "beliefs {side}"),
            Self::Deal(seed) => write!(f, "deal {seed}"),
            Self::Tags => f.write_str("tags"),
            Self::Comments => f.write_str("comments"),
            Self::Clock => f.write_str("clock"),
            Self::CheckSetup(side, text) => write!(f, "checksetup {side}{text}"),
            Self::Go(limits) => write!(f, "go{limits}"),
            Self::Analyse { limits, lines, moves } => {
                write!(f, "analyse{limits}")?;
                lines.iter().try_for_each(|lines| write!(f, " lines {lines}"))?;
                f.write_str(if moves.is_empty() { "" } else { " moves" })?;
                moves.iter().try_for_each(|played| write!(f, " {played}"))
            }
            &Self::Review { movetime, nodes } => {
                write!(f, "review{}", GoLimits { movetime, nodes, ..GoLimits::default() })
            }
            Self::Perft(depth) => write!(f, "perft {depth}"),
        }
    }
}

/// The words of the limits that have a number, in the order in which they are written.
pub(super) const LIMIT_NAMES: [&str; 6] = ["movetime", "nodes", "rtime", "btime", "rinc", "binc"];

/// Each word has a space before it.
impl fmt::Display for GoLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.infinite {
            return f.write_str(" infinite");
        }
        let millis = |time: Option<Duration>| time.map(|time| time.as_millis());
        let ([rtime, btime], [rinc, binc]) = (self.clocks.map(millis), self.increments.map(millis));
        let numbers = [millis(self.movetime), self.nodes.map(u128::from), rtime, btime, rinc, binc];
        let mut given = LIMIT_NAMES.into_iter().zip(numbers).filter_map(|(name, number)| Some((name, number?)));
        given.try_for_each(|(name, number)| write!(f, " {name} {number}"))
    }
}
