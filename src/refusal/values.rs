//! The types of the values that causes have.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::causes::joined;
use crate::game::{Army, Rank, Rules};
use crate::notation::{Quoted, RankName};

/// Input that was refused, without its middle if it is long. It displays quoted and escaped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "excerpt"))]
pub struct Excerpt(String);

impl Excerpt {
    /// The text as it was given, with no quotes or escapes.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Excerpt {
    fn from(input: &str) -> Self {
        const KEPT: usize = 24;
        let head = input.char_indices().nth(KEPT).map(|(index, _)| index);
        let tail = input.char_indices().nth_back(KEPT).map(|(index, _)| index);
        Self(match head.zip(tail) {
            Some((head, tail)) if head + 3 < tail => format!("{}...{}", &input[..head], &input[tail..]),
            _ => input.to_owned(),
        })
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Quoted(&self.0).fmt(f)
    }
}

/// Some pieces, by rank. It displays as `1 marshal, 2 bombs`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ranks"))]
pub struct Ranks(pub Vec<RankCount>);

impl Ranks {
    pub(crate) fn new(rules: &Rules, pieces: &Army) -> Self {
        Self(pieces.counts().map(|(rank, count)| RankCount { rank: RankName::new(rules, rank), count }).collect())
    }
}

impl fmt::Display for Ranks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(&self.0, ", "))
    }
}

/// So many pieces of one rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline, deny_unknown_fields))]
#[non_exhaustive]
pub struct RankCount {
    /// The rank.
    pub rank: RankName,
    /// How many.
    pub count: usize,
}

impl fmt::Display for RankCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.rank.rank, self.count) {
            (_, 1) => write!(f, "1 {}", self.rank),
            (Rank::Spy, count) => write!(f, "{count} spies"),
            (_, count) => write!(f, "{count} {}s", self.rank),
        }
    }
}

/// Values that are a word in JSON and a phrase in English. The word is the variant's name, so that never changes.
macro_rules! phrases {
    ($($(#[$doc:meta])* $type:ident $in_schema:literal { $($variant:ident => $english:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = $in_schema))]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum $type {$(
            #[doc = concat!("`", $english, "`")]
            #[cfg_attr(test, schemars(description = $english))]
            $variant,
        )*}

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $english,)*
                })
            }
        }
    )*};
}

phrases! {
    /// What should have stood in a line.
    Wanted "wanted" {
        Side => "red or blue",
        Turn => "the side to move",
        Winner => "red, blue or draw",
        OpenersSeat => "red, blue, random or none",
        View => "a view",
        Viewer => "red, blue, public or all",
        Square => "a square from a1 to j10",
        LoneSquare => "a square such as e4",
        SquareOrSide => "a square from a1 to j10, or a side",
        Move => "a move such as e4e5",
        Candidate => "a move, such as e4e5",
        Rank => "a rank's name or glyph",
        Attacker => "the attacker's rank",
        Defender => "the defender's rank",
        BattleResult => "win, loss or tie",
        Glyphs => "glyphs from 123456789SBF",
        Setup => "rows, or squares such as a1=F",
        Placement => "a square and a rank, such as a1=F",
        Piece => "a piece such as a1=rF",
        Lost => "lost, as the pieces come first",
        Losses => "the glyphs of the lost pieces, or none",
        Number => "a whole number",
        Milliseconds => "a whole number of milliseconds",
        Ply => "a ply",
        Lines => "a number of lines from 1",
        Limit => "a limit",
        LimitOnce => "each limit at most once",
        ClockForIncrement => "rtime or btime with an increment",
        Text => "text in double quotes",
        TagName => "a name of up to 64 letters and digits",
        Reason => "a one-word reason such as timeout",
        File => "a file name",
        Content => "a file's content in base64",
        Command => "a command",
        Query => "a query, such as status, board or go",
        Id => "@ and an id",
        Option => "an option's name",
        Value => "a value",
        Level => "a level",
        Offer => "draw, undo or rematch",
        Link => "a link or a key",
        TableCommand => "open, join, computer, invite, record, list or leave",
        Ruleset => "a ruleset",
        Rule => "key=value",
        Switch => "on or off",
        NumberInRange => "a whole number in its range",
        BlueArmy => "same, or glyphs from 123456789SBF",
        Size => "COLUMNSxROWS from 3x3 to 10x10",
        Squares => "squares with commas between",
        Defuser => "miner or spy",
        Tie => "both or attacker",
        Bombs => "stay or once",
        PictureOption => "bottom=, marshal=, lastmove= or arrow=",
        Bottom => "bottom=red or bottom=blue",
        Marshal => "marshal=1 or marshal=10",
        Numbering => "1 or 10",
        LastMove => "lastmove=on or lastmove=off",
        Arrow => "two squares such as e4e5, and perhaps :green, :red, :blue or :yellow",
    }

    /// What should have stood in a Gravon file or a UCC log.
    FilePart "filePart" {
        GsnType => "the game's type",
        GsnTypeNumber => "type 0, 1 or 2",
        GsnField => "the field",
        GsnLine => "a move such as A4-A5, or NAME vs NAME result TYPE winner W",
        GsnResult => "the line with the players and the result",
        GsnWinner => "winner 0, 1 or 2",
        XmlGame => "<game>",
        XmlGameType => "the game type classic, classicfree, barrage or duell",
        XmlSquares => "a source and a target from A1 to K:",
        XmlResultType => "a number for the result's type",
        XmlWinner => "winner 1, 2 or 3",
        XmlAttributes => "attributes such as id=\"1\"",
        XmlEntity => "no entity but XML's own",
        XmlLessDepth => "less deeply nested XML",
        XmlShorterName => "an element with a shorter name",
        XmlEndTag => "the end of the element that is open",
        XmlEndTags => "its closing tags",
        UccRow => "a setup's row of ten glyphs",
        UccSetupEnd => "the end of a setup",
        UccMove => "a move such as 1 RED: 0 3 DOWN OK",
        UccResult => "the log's closing line, which gives the result",
    }

    /// What a client is to its game. A player has a seat at a table.
    Who "who" {
        Session => "this session",
        RedSeat => "the red seat",
        BlueSeat => "the blue seat",
        RedPlayer => "at a table, the red seat",
        BluePlayer => "at a table, the blue seat",
        Spectator => "a spectator",
        Arbiter => "an arbiter",
    }

    /// What a client may not do.
    Deed "deed" {
        UseCommand => "use this command",
        UseFiles => "use files; send record and import instead",
        SetSeed => "set the seed",
        SetClock => "set the clock",
        SetPatience => "set the patience",
        SetPosition => "set a position",
        SeatComputer => "seat the computer",
        GiveSeatAway => "give its own seat away",
        AbortArbitrated => "abort a game that has an arbiter",
        GiveRanks => "give ranks with a move",
        GiveTime => "give a time with a move",
        GiveRanksOrTime => "give ranks or a time with a move",
        ResignForOther => "resign for the other side",
        ChooseOtherSetup => "choose the other side's setup; send auto for it",
        GuideOtherSetup => "guide or replace the other side's setup",
        SetUpOther => "set up the other side",
        HideSetup => "hide its setup from the referee",
        Undo => "take a move back by itself; send offer undo",
        EndGame => "end the game by itself; send resign or offer draw",
        StartGame => "start another game; send offer rematch or table leave",
        SeeOtherRanks => "see the other side's ranks until the game is over",
        SeePlayerRanks => "see a player's ranks until the game is over",
        ActBeforePlay => "do that on the other side's turn; send play to have it move",
        ActBeforeWait => "do that on the other side's turn; send wait",
        ActBeforeResult => "do that until the game is over",
        AskComputer => "ask the computer until the game is over",
    }

    /// The rule key that gives an army.
    ArmyKey "armyKey" {
        Army => "the army",
        Bluearmy => "bluearmy",
    }

    /// The part of a server's memory that is used up.
    Share "memoryShare" {
        Link => "this link's share of the server's memory",
        Table => "this table's share of the server's memory",
        Server => "the server's memory",
    }

    /// The kind of a file's fault.
    FileFault "fileFault" {
        Missing => "it does not exist",
        Denied => "access is denied",
        Folder => "it is a folder",
        Full => "there is no room for it",
        Other => "some other fault",
    }
}

impl From<io::ErrorKind> for FileFault {
    fn from(kind: io::ErrorKind) -> Self {
        use io::ErrorKind::*;
        match kind {
            NotFound | NotADirectory => Self::Missing,
            PermissionDenied | ReadOnlyFilesystem => Self::Denied,
            IsADirectory => Self::Folder,
            StorageFull | QuotaExceeded | FileTooLarge => Self::Full,
            _ => Self::Other,
        }
    }
}
