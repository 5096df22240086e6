//! Every cause of a refusal, with its code, its reason, its values and its English.
//!
//! A reason and the names of its values are part of the protocol, so they never change. Its English may.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::values::{ArmyKey, Deed, Excerpt, FileFault, FilePart, Ranks, Share, Wanted, Who};
use crate::game::{Move, Side, Square};
use crate::notation::Quoted;

/// Each code lists its causes as `Variant "reason" { values } => "English", what else the English names;`.
macro_rules! causes {
    ($($code:ident $code_name:literal {
        $($cause:ident $reason:literal $({ $($field:ident: $type:ty),* })?
            => $english:literal $(, $name:ident = $part:expr)*;)*
    })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($code,)*
            /// Another engine has sent one that this version does not know.
            Unknown,
        }

        impl Code {
            pub(crate) const KNOWN: &[Self] = &[$(Self::$code),*];

            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $code_name,)*
                    Self::Unknown => "unknown",
                }
            }
        }

        /// Why something was refused, with the values that a message about it needs. It displays in English.
        ///
        /// Any variant may gain values, so match each with `{ .. }`.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
        #[allow(missing_docs, reason = "a variant's English shows what its values are")]
        #[non_exhaustive]
        pub enum Cause {$($(
            #[doc = concat!("`", $code_name, "`, `", $reason, "`: `` ", $english, " ``")]
            #[serde(rename = $reason)]
            #[cfg_attr(test, schemars(description = $english, extend("code" = $code_name)))]
            #[non_exhaustive]
            $cause $({ $($field: $type),* })?,
        )*)*}

        impl Cause {
            pub(super) const fn code(&self) -> Code {
                match self {
                    $($(Self::$cause { .. } => Code::$code,)*)*
                }
            }

            /// Its word in the protocol, such as `wrong-army`. No two causes have the same.
            pub const fn reason(&self) -> &'static str {
                match self {
                    $($(Self::$cause { .. } => $reason,)*)*
                }
            }
        }

        impl fmt::Display for Cause {
            #[allow(unused_variables, reason = "a program may need a value that the English does not")]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $($(Self::$cause $({ $($field),* })? => write!(f, $english $(, $name = $part)*),)*)*
                }
            }
        }
    };
}

causes! {
    UnknownCommand "unknown-command" {
        NoSuchCommand "no-such-command" { name: Excerpt } => "there is no command {name}; send help for the list";
        MistypedCommand "mistyped-command" { name: Excerpt, nearest: String }
            => "there is no command {name}; did you mean {nearest}?";
        BareMove "bare-move" { name: Excerpt, played: Move }
            => "there is no command {name}; did you mean move {played}?";
        NotForRecords "not-for-records" { name: Excerpt } => "a record cannot hold {name}";
    }
    Syntax "syntax" {
        WrongArguments "wrong-arguments" { command: String, usage: String, cause: Refusal }
            => "{cause}; usage: {usage}", cause = cause.message;
        Expected "expected" { wanted: Wanted, found: Option<Excerpt> }
            => "expected {wanted}{found}", found = found_instead(found);
        ExpectedKeyword "expected-keyword" { keyword: String, found: Option<Excerpt> }
            => "expected {keyword}{found}", found = found_instead(found);
        LeftOver "left-over" { found: Excerpt } => "did not expect {found}";
        EndsTooSoon "ends-too-soon" => "the line ends too soon";
        CurlyQuote "curly-quote" { quote: char }
            => "{quote} is a curly quote; put text between straight ones, as in \"text\"";
        NoCommand "no-command" => "this line holds no command";
        SeveralLines "several-lines" => "this text has several lines; send them one at a time";
        LoneCr "lone-cr" => "a lone CR ends no line; end lines with LF or CRLF";
        NotUtf8 "not-utf8" => "this line is not UTF-8; send the protocol as UTF-8";
        Utf16 "utf16" => "this line looks like UTF-16; send the protocol as UTF-8";
        MalformedId "malformed-id" { longest: usize }
            => "an id is @ and 1 to {longest} letters, digits, - or _, and one stands before a command";
        MissingClock "missing-clock" { side: Side } => "it is the turn of {side}, whose clock is missing";
        TimeWithoutClock "time-without-clock" => "a move has a time only in a game with a clock; send clock first";
        PliesDiffer "plies-differ" { plies: usize, listed: usize } => "plies is {plies}, but {listed} moves are listed";
        TimesDiffer "times-differ" => "times needs a clock, and a number for each move";
        ReasonNotAWord "reason-not-a-word" { found: Excerpt } => "a reason is one word, not {found}";
        SeveralOffers "several-offers" { side: Side } => "{side} has several offers standing; add draw or undo";
        WhichSeat "which-seat" => "an arbiter must say which seat: add red or blue";
        MalformedSprt "malformed-sprt" => "write ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA";
    }
    LineTooLong "line-too-long" {
        LineTooLong "line-too-long" { mebibytes: usize } => "a line has at most {mebibytes} MiB; this one was skipped";
    }
    BadOption "bad-option" {
        NoSuchOption "no-such-option" { name: Excerpt, options: Vec<String> }
            => "there is no option {name}; use one of {options}", options = options.join(", ");
        MistypedOption "mistyped-option" { name: Excerpt, nearest: String }
            => "there is no option {name}; did you mean {nearest}?";
        OptionRange "option-range" { option: String, min: u64, max: u64, found: Excerpt }
            => "{option} takes a whole number from {min} to {max}, not {found}";
        OptionChoice "option-choice" { option: String, choices: Vec<String>, found: Excerpt }
            => "{option} takes {choices}, not {found}", choices = choices.join(" or ");
        SprtLeads "sprt-leads" { most: u32 } => "ELO0 must be less than ELO1, and both from -{most} to {most}";
        SprtRates "sprt-rates" => "ALPHA and BETA must lie between 0 and 0.5";
    }
    BadRules "bad-rules" {
        NoSuchRuleset "no-such-ruleset" { name: Excerpt, rulesets: Vec<String> }
            => "there is no ruleset {name}; use one of {rulesets}", rulesets = rulesets.join(", ");
        NoSuchKey "no-such-key" { name: Excerpt, keys: Vec<String> }
            => "there is no rule key {name}; use one of {keys}", keys = keys.join(", ");
        MistypedKey "mistyped-key" { name: Excerpt, nearest: String, keys: Vec<String> }
            => "there is no rule key {name}; did you mean {nearest}? The keys are {keys}", keys = keys.join(", ");
        KeyValue "key-value" { key: String, wanted: Vec<Wanted>, found: Excerpt }
            => "{key} takes {wanted}, not {found}", wanted = joined(wanted, ", or ");
        KeyRange "key-range" { key: String, min: u32, max: u32 } => "{key} must be from {min} to {max}";
        TwoSquareRange "two-square-range" { min: u32, max: u32 } => "twosquare must be 0 (off) or from {min} to {max}";
        SizeRange "size-range" { min: u32, max: u32 } => "size must be from {min}x{min} to {max}x{max}";
        NotOneFlag "not-one-flag" { army: ArmyKey } => "{army} must have exactly one flag";
        NothingMoves "nothing-moves" { army: ArmyKey } => "{army} needs at least one piece that moves";
        ArmyTooLarge "army-too-large" { army: ArmyKey, squares: usize }
            => "{army} does not fit the {squares} squares of its home rows; use a smaller {key} or more homerows",
            key = if *army == ArmyKey::Army { "army" } else { "bluearmy" };
        UsualLakes "usual-lakes"
            => "lakes=on needs size=10x10; use lakes=off, or give their squares, as in lakes=c4,f4";
        LakeOffBoard "lake-off-board" { square: Square }
            => "the lake on {square} is off the board; change lakes or size";
        LakeAtHome "lake-at-home" { square: Square }
            => "the lake on {square} is on a home row; change lakes or homerows";
        HomeRowsOverlap "home-rows-overlap" { most: u8 }
            => "the home rows overlap; at this size homerows can be at most {most}";
        NotUccRules "not-ucc-rules" { player: String, rules: Vec<String> }
            => "{player} cannot play with {rules}; a UCC bot needs these keys as they are in ucc2012",
            player = Quoted(player), rules = rules.join(" ");
    }
    BadSetup "bad-setup" {
        WrongArmy "wrong-army" { toomany: Ranks, toofew: Ranks }
            => "{differences}", differences = differences(toomany, toofew);
        WrongPieceCount "wrong-piece-count" { wanted: usize, given: usize }
            => "the army has {wanted} pieces, not {given}";
        NotHome "not-home" { square: Square, side: Side } => "{square} is outside the home rows of {side}";
        SetupSquareTwice "setup-square-twice" { square: Square } => "{square} is given twice";
        WrongRowCount "wrong-row-count" { wanted: usize, given: usize }
            => "a setup has {wanted} {rows}, not {given}; write . for an empty square",
            rows = if *wanted == 1 { "row" } else { "rows with / between them" };
        WrongSetupLength "wrong-setup-length" { wanted: usize, given: usize }
            => "the setup has {given} squares, not {wanted}; write . for an empty square";
        WrongRowLength "wrong-row-length" { row: usize, wanted: usize, given: usize }
            => "row {row} has {given} squares, not {wanted}; write . for an empty square";
        NoSuchRank "no-such-rank" { found: Excerpt } => "{found} is no rank; the glyphs are 123456789SBF";
        RankTen "rank-ten"
            => "10 is no rank here: some editions number the marshal 10 and count down to the spy, but here the \
                marshal is 1, the scout 9 and the spy S";
        OtherNumbering "other-numbering" { side: Side, rows: String }
            => "this fits the army with the marshal as 10 and the spy as 1, but here the marshal is 1 and the spy is \
                S; send: setup {side} {rows}";
        RankInHiddenRows "rank-in-hidden-rows" => "hidden rows hold only ? for a piece and . for a gap";
        HiddenRowsNeeded "hidden-rows-needed"
            => "this army does not fill its home rows; give them with ? for a piece and . for a gap";
        HiddenUnchecked "hidden-unchecked" => "a hidden setup has no ranks to check";
        HiddenForPlayer "hidden-for-player" => "a player cannot be given a hidden setup";
        InSetupList "in-setup-list" { line: usize, cause: Refusal } => "line {line}: {cause}", cause = cause.message;
        FitsNeitherSide "fits-neither-side" { red: Refusal, blue: Refusal }
            => "for red, {red}; for blue, {blue}", red = red.message, blue = blue.message;
        NoSetupListed "no-setup-listed" { side: Side } => "there is no setup for {side}";
        // The text of a `SetupError::WrongArmy` that a user of the library converts. The engine sends its values instead.
        DescribedSetup "described-setup" { text: String } => "{text}";
    }
    BadPosition "bad-position" {
        PositionSquareTwice "position-square-twice" { square: Square } => "{square} is given twice";
        PieceInLake "piece-in-lake" { square: Square } => "{square} is a lake";
        PieceOffBoard "piece-off-board" { square: Square } => "{square} is off the board";
        RankOrLossesNeeded "rank-or-losses-needed" { square: Square }
            => "the piece on {square} needs a rank, or end with lost SIDE GLYPHS or lost SIDE none for its side";
        FaceUpUnknown "face-up-unknown" { square: Square } => "the piece on {square} is face up, so it needs a rank";
        CannotHaveMoved "cannot-have-moved" { square: Square }
            => "the piece on {square} is a bomb or flag, so it cannot have moved";
        NoFlag "no-flag" { side: Side } => "{side} needs its flag";
        BeyondArmy "beyond-army" { side: Side, toomany: Ranks }
            => "{side} has more than its army holds: {toomany} too many";
        LossesDiffer "losses-differ" { side: Side, standing: usize, left: usize }
            => "{side} has {standing} on the board, but its army less what it has lost is {left}";
        TooManyMoved "too-many-moved" { side: Side }
            => "{side} has more unknown pieces that have moved than ranks left that can move";
        LossesTwice "losses-twice" { side: Side } => "lost {side} is given twice";
        EmptySquare "empty-square" { square: Square } => "there is no piece on {square}";
        ArrowOffBoard "arrow-off-board" { square: Square } => "an arrow reaches {square}, which is off the board";
        // Likewise for a `PositionError::TooMany`.
        DescribedPosition "described-position" { side: Side, text: String }
            => "{side} has more than its army holds: {text} too many";
    }
    IllegalMove "illegal-move" {
        NoPass "no-pass" => "these rules do not allow a pass; move a piece";
        OffBoard "off-board" => "both squares must be on the board";
        NoPiece "no-piece" => "there is no piece on the first square";
        WrongSide "wrong-side" => "that piece belongs to the side that is not to move";
        Immobile "immobile" => "bombs and the flag never move";
        NotStraight "not-straight" => "a piece moves to another square of its row or column";
        TooFar "too-far" => "only a scout moves more than one square";
        Lake "lake" => "no piece enters or crosses a lake";
        Blocked "blocked" => "another piece is in the way";
        OwnPiece "own-piece" => "the target square holds a piece of the same side";
        ScoutStrike "scout-strike" => "under these rules a scout attacks only from the next square";
        TwoSquare "two-square" => "this piece has crossed that border too many turns in a row; make another move";
        Chase "chase" => "this threat would repeat a position of the chase; make another move";
    }
    NotStarted "not-started" {
        NotStarted "not-started" => "play begins when both sides have a setup";
        NothingToDeal "nothing-to-deal" => "there is nothing to deal until both sides have a setup";
    }
    AlreadyStarted "already-started" {
        AlreadyStarted "already-started" => "play has begun; start a new game to set up again";
        ClockTooLate "clock-too-late" => "the clock can be set only before the first move";
        SetupsFinal "setups-final" => "both setups are in, and at a table they are then final";
        AbortTooLate "abort-too-late" => "both sides have moved; send resign or offer draw";
    }
    GameOver "game-over" {
        GameOver "game-over" => "the game is over; start a new one";
        NoMoveLeft "no-move-left" => "the side to move has no move";
        ResultDiffers "result-differs" { ruled: String, stated: String } => "the moves give {ruled}, not {stated}";
    }
    NotOver "not-over" {
        RematchTooEarly "rematch-too-early" => "a rematch can be offered only after the result";
    }
    NothingToUndo "nothing-to-undo" {
        TooFewSteps "too-few-steps" { most: usize } => "the most that can be taken back is {most}";
        NoMoveMade "no-move-made" { side: Side } => "{side} has made no move";
    }
    NothingToRedo "nothing-to-redo" {
        NothingUndone "nothing-undone" => "no ply has been taken back since the game last changed";
        TooFewUndone "too-few-undone" { most: usize }
            => "only {most} {plies_have} been taken back",
            plies_have = if *most == 1 { "ply has" } else { "plies have" };
    }
    NoSuchPly "no-such-ply" {
        NoSuchPly "no-such-ply" { last: usize } => "the game is at ply {last}";
    }
    NoTable "no-table" {
        NoServer "no-server"
            => "tables need a server: start one with `stratego web`, and run `stratego connect ADDRESS` in place of \
                this engine";
        NotAtTable "not-at-table" => "this is for a table; send table open or table join";
        NotSeated "not-seated" => "this takes a seat at the table";
        BadLink "bad-link" => "this link or key is wrong, spent or expired";
        InvitationTaken "invitation-taken" => "the seat of this invitation is taken";
        KeyCancelled "key-cancelled" => "the opener has cancelled this seat's key, so you are off the table";
    }
    NoOffer "no-offer" {
        NoOffer "no-offer" { side: Side } => "{side} has no such offer standing";
    }
    NoSuchGame "no-such-game" {
        NoSuchGame "no-such-game" { finished: usize } => "this table has finished {finished} games, which count from 1";
    }
    TooEarly "too-early" {
        Declined "declined" { side: Side } => "{side} has declined that in this turn";
        PatienceLeft "patience-left" { side: Side, ms: u64 } => "{side} has {ms} ms more";
        NotStalling "not-stalling" { side: Side } => "{side} is not keeping you waiting";
    }
    Limit "limit" {
        FileTooLarge "file-too-large" { file: Excerpt, mebibytes: u64 }
            => "cannot read {file}: it is larger than {mebibytes} MiB";
        CommentTooLong "comment-too-long" { kibibytes: usize } => "a comment has at most {kibibytes} KiB";
        CommentsTooLong "comments-too-long" { mebibytes: usize }
            => "the comments of a game have at most {mebibytes} MiB in all";
        TagTooLong "tag-too-long" { bytes: usize } => "a tag's text has at most {bytes} bytes";
        TooManyTags "too-many-tags" { most: usize } => "a game has at most {most} tags";
        ClockTooLong "clock-too-long" { ms: u64 } => "a clock takes at most a year, {ms} ms";
        ClockEmpty "clock-empty" => "a clock needs at least 1 ms, or the first side loses at once";
        TooManyArrows "too-many-arrows" { most: usize } => "a picture has at most {most} arrows";
        PerftNodes "perft-nodes" { most: u64 } => "perft gave up after {most} nodes; try a smaller depth";
        PerftDepth "perft-depth" { most: usize } => "perft follows at most {most} plies; try a smaller depth";
        PerftStopped "perft-stopped" => "perft was stopped";
        TooManyRunning "too-many-running" { most: usize } => "at most {most} commands with ids run at once";
        TooManyRequests "too-many-requests" { most: usize }
            => "a seat may give at most {most} setups, offers, settings and invitations a game";
        TooManyGames "too-many-games" { most: usize } => "a table has at most {most} games; open another";
        PatienceRange "patience-range" { ms: u64 } => "the patience is from 1 to {ms} ms";
        TextTooLong "text-too-long" { characters: usize } => "this text has at most {characters} characters";
        ChatTooFast "chat-too-fast" { burst: u32, ms: u64 }
            => "after {burst} names and messages, one may come each {ms} ms";
        ChatTooLong "chat-too-long" { bytes: usize } => "a seat's names and messages take at most {bytes} bytes";
        TooManySearches "too-many-searches" { most: usize } => "this server runs {most} searches at a time; try again";
        TooManyTables "too-many-tables" { most: usize } => "one address may open {most} tables a day";
        TooManyUnfinished "too-many-unfinished" { most: usize }
            => "this session has opened {most} tables that are unfinished; finish one first";
        ShelfFull "shelf-full" { most: u32 } => "this server keeps {most} games and setups; delete one first";
        NoMemory "no-memory" { share: Share } => "{share} has no room for this; try again later";
    }
    Forbidden "forbidden" {
        SeatDuringSearch "seat-during-search" => "a seat cannot be taken while a search runs; cancel that first";
        MayNot "may-not" { who: Who, deed: Deed } => "{who} may not {deed}";
        OpenerAlone "opener-alone" { deed: Deed }
            => "only the opener may {deed}, and only while the other seat is free";
        OpenerInvites "opener-invites" => "only the table's opener may invite";
        SeatTakenForGood "seat-taken-for-good" => "the first move has been made, so that seat is taken for good";
        BeyondLink "beyond-link" => "a link reaches its own table only; this takes the server's address";
        SearchByLink "search-by-link" => "a link's holder may not search until its table's game is over";
        NotForTables "not-for-tables" => "a table does not take this command";
    }
    Io "io" {
        CannotRead "cannot-read" { file: Excerpt, fault: FileFault, detail: String } => "cannot read {file}: {detail}";
        CannotWrite "cannot-write" { file: Excerpt, fault: FileFault, detail: String }
            => "cannot write {file}: {detail}";
        NoFiles "no-files" => "this build has no files; send record and import instead";
        CannotStore "cannot-store" { detail: String }
            => "the server cannot store this, so nothing has changed: {detail}";
        StorageUnreadable "storage-unreadable" { detail: String } => "the server cannot read its storage: {detail}";
        StorageStopped "storage-stopped" => "the server's storage has stopped";
        TableDamaged "table-damaged" => "what the server has stored of this table is damaged";
        SearchFailed "search-failed" => "the computer's search failed";
    }
    BadRecord "bad-record" {
        OnLine "on-line" { line: usize, cause: Refusal } => "line {line}: {cause}", cause = in_record(cause);
        EmptyFile "empty-file" => "the file is empty";
        Archive "archive" => "this is a binary file, a compressed archive; unpack it first";
        BinaryFile "binary-file" => "this is a binary file, not text in UTF-8, UTF-16 or Latin-1";
        DamagedText "damaged-text" { encoding: String } => "this {encoding} text is damaged or cut off";
        CutOff "cut-off" { before: FilePart } => "the file is cut off before {before}";
        ExpectedInFile "expected-in-file" { wanted: FilePart, found: Excerpt } => "expected {wanted}, found {found}";
        Unplayable "unplayable" { played: Move, cause: Refusal } => "cannot play {played}: {cause}";
        RecordedSetup "recorded-setup" { side: Side, cause: Refusal }
            => "bad setup for {side}: {cause}", cause = cause.message;
        UnknownFormat "unknown-format" { found: Excerpt }
            => "this is no record, UCC log or Gravon file; a record begins with newgame, not {found}";
        // Records.
        RecordLineTooLong "record-line-too-long" { mebibytes: usize } => "the line is longer than {mebibytes} MiB";
        ForeignLine "foreign-line" { found: Excerpt } => "a record cannot hold {found}";
        NewgameTwice "newgame-twice" => "a record holds only one game";
        NewgameLate "newgame-late" => "a record begins with newgame";
        AutoInRecord "auto-in-record" => "a record gives each setup in full, never as auto";
        NoGame "no-game" => "the file holds no game";
        // JSON Lines.
        JsonArray "json-array"
            => "this is a JSON array; give the games as JSON Lines, one on each line, as jq -c '.[]' writes them";
        JsonSpread "json-spread" => "in JSON Lines each game is on one line, as jq -c writes it";
        JsonSecondGame "json-second-game"
            => "this is a second game; stratego convert --out-dir gives each its own file";
        JsonNotText "json-not-text" => "this line is not text";
        JsonCutOff "json-cut-off" => "the JSON is cut off";
        JsonVersion "json-version" { found: u32, wanted: u32 }
            => "this is version {found} of the format, and we read {wanted}";
        JsonNoGame "json-no-game" { detail: String, column: usize }
            => "this is no game in JSON: {detail}, at column {column}";
        JsonPly "json-ply" { ply: usize, played: Move, cause: Refusal }
            => "{code} at ply {ply}, {played}: {cause}", code = cause.heading(), cause = cause.message;
        // Gravon's files.
        GravonUltimate "gravon-ultimate" => "Ultimate games cannot be replayed: their rules are not ours";
        GravonRescue "gravon-rescue" => "a rescue cannot be replayed: our rules have none";
        GravonSecondGame "gravon-second-game" => "a file holds only one game";
        GravonTwoResults "gravon-two-results" { first: String, second: String }
            => "the file has two results: {first} and {second}";
        GravonMovesTwice "gravon-moves-twice" { side: Side, played: Move }
            => "{side} moves twice in a row, with {played}, which our rules do not allow even after a clock ran out";
        NoField "no-field" => "the file has no field, so the setups are unknown";
        FieldLength "field-length" { given: usize } => "a field has 100 letters, not {given}";
        FieldLetter "field-letter" { square: Square, found: Excerpt }
            => "the field has {found} on {square}, which cannot stand there";
        FieldWithoutFlag "field-without-flag" { side: Side } => "the field has no flag for {side}";
        FieldPosition "field-position" { cause: Refusal }
            => "the field cannot be played: {cause}", cause = cause.message;
        FieldArmies "field-armies" { cause: Refusal }
            => "the armies on the field cannot be played: {cause}", cause = cause.message;
        XmlDamaged "xml-damaged" { found: Excerpt } => "the XML is damaged or cut off at {found}";
        XmlNoGame "xml-no-game" => "this XML holds no <game>";
        // UCC logs.
        UccSecondGame "ucc-second-game" => "a log holds only one game";
        UccNoReason "ucc-no-reason" => "the log ends with no reason that the manager gives";
        UccGoesOn "ucc-goes-on" { found: Excerpt } => "{found} is no legal move, yet the game goes on";
        UccOutOfTurn "ucc-out-of-turn" { side: Side } => "{side} moves, but it is {other}'s turn", other = side.other();
        UccOffBoard "ucc-off-board" { order: String } => "{order} leaves the board";
        UccOutcomeDiffers "ucc-outcome-differs" { order: String, stated: String, ruled: String }
            => "the log says {stated}, but by the rules {order} gives {ruled}";
        // A table's journal.
        JournalUnopened "journal-unopened" => "the table's journal does not begin with its opening";
        JournalOpensTwice "journal-opens-twice" => "the table's journal opens twice";
    }
    RanksNeeded "ranks-needed" {
        RanksNeeded "ranks-needed" => "give the attacker's and the defender's ranks after the move";
    }
    Contradiction "contradiction" {
        NoBattle "no-battle" => "this move is no attack, so it takes no ranks";
        NoRankFits "no-rank-fits" { square: Square }
            => "no rank that the piece on {square} could have fits this; check the move and its ranks";
    }
    UnknownRanks "unknown-ranks" {
        HiddenSetup "hidden-setup" { side: Side } => "this needs the ranks of {side}, which were set up as hidden";
        NoDeal "no-deal" => "no ranks were found that fit this game";
        TableNeedsRanks "table-needs-ranks" => "a table must know every rank; deal can guess the others";
    }
    Cancelled "cancelled" {
        Cancelled "cancelled" => "cancel has dropped this command";
        GameChanged "game-changed" => "the game has changed since this was sent";
    }
    IdInUse "id-in-use" {
        IdInUse "id-in-use" { id: String } => "@{id} is still running; wait for its reply, or cancel it";
    }
}

fn found_instead(found: &Option<Excerpt>) -> String {
    found.as_ref().map_or_else(String::new, |found| format!(", found {found}"))
}

pub(super) fn joined(items: &[impl ToString], between: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(between)
}

fn differences(too_many: &Ranks, too_few: &Ranks) -> String {
    let faults = [("too many", too_many), ("too few", too_few)].into_iter().filter(|(_, ranks)| !ranks.0.is_empty());
    faults.map(|(fault, ranks)| format!("{fault}: {ranks}")).collect::<Vec<_>>().join("; ")
}

/// What is wrong with a line of a file, with its code unless that is the file's own.
fn in_record(cause: &Refusal) -> String {
    if cause.code == Code::BadRecord { cause.message.clone() } else { cause.to_string() }
}
