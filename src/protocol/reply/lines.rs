//! Every kind of reply. In JSON each is one line, whose fields after `ok` and `type` are in alphabetical order.
//!
//! The doc comments here are the descriptions in `docs/reply.schema.json`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::events::{Events, News, NumberedPly};
use super::parts::{
    Battle, BestMove, ClockSettings, Comment, PieceAt, PieceBeliefs, PieceOdds, RankName, RankShare, Tag,
};
use super::picture::picture;
use super::read::known;
use super::settings::{ArmyEntry, CommandHelp, Homes, OptionSpec, RuleKeys};
use super::tables::{Claim, Invitations, ListedTable, Player, StandingOffer};
use crate::game::{Army, Move, Ply, Rank, Rules, Ruleset, Setup, Side, Square, Status, View};
use crate::player::{Candidate, Progress, Review, ReviewSummary, ReviewedPly, TurningPoint};
use crate::protocol::grammar::Spec;
use crate::refusal::{Cause, Refusal};
use crate::table::{self, Clocks, TableSeat};

const PROTOCOL_VERSION: u32 = 1;

#[derive(Serialize)]
pub(super) struct OkLine<'a> {
    pub(super) ok: bool,
    #[serde(flatten)]
    pub(super) reply: &'a Reply,
}

/// The reply to a command that was not refused. Each kind is described by the commands that get it.
///
/// ```
/// use stratego::{Format, Query, Reply, Side, Status};
///
/// let answer = Reply::read(&Query::Status.into(), "ply 3\nturn blue\nok\n")?;
/// assert_eq!(answer, Ok(Reply::Status { ply: 3, status: Status::Turn(Side::Blue) }));
/// assert!(Format::Json.render(&answer).starts_with(r#"{"ok":true,"type":"status","ply":3,"#));
/// # Ok::<(), stratego::reply::Unreadable>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub enum Reply {
    /// A command that has nothing to tell.
    Done {},
    /// `isready`.
    Ready {},
    /// `hello`.
    Hello {
        name: String,
        #[serde(deserialize_with = "known")]
        options: Vec<OptionSpec>,
        protocol: u32,
        #[serde(deserialize_with = "known")]
        #[schemars(with = "Vec<String>")]
        rulesets: Vec<Ruleset>,
        version: String,
    },
    /// `help`.
    Help { commands: Vec<CommandHelp> },
    /// `rules`. Where both sides have the same army, `bluearmy` is null.
    Rules {
        army: Vec<ArmyEntry>,
        bluearmy: Option<Vec<ArmyEntry>>,
        home: Homes,
        lakes: Vec<Square>,
        rules: RuleKeys,
        #[schemars(with = "String")]
        ruleset: Ruleset,
    },
    /// `battles`.
    Battles { battles: Vec<Battle> },
    /// A command that changed the game, and has only the status to tell.
    Changed { status: Status },
    /// `setup`.
    Setup { hidden: bool, rows: String, side: Side, status: Status },
    /// `checksetup`.
    CheckSetup { openings: usize, toofew: Vec<RankName>, toomany: Vec<RankName> },
    /// `move` and `pass`.
    Move {
        events: Events,
        #[serde(rename = "move")]
        played: Move,
        status: Status,
    },
    /// `play`.
    Play { bestmove: Move, events: Events, status: Status },
    /// `autoplay`.
    Autoplay { plies: Vec<NumberedPly>, status: Status },
    /// `go`.
    Go { bestmove: BestMove },
    /// `analyse`, with the best candidate first.
    Analyse { candidates: Vec<Candidate> },
    /// `review`. `start` is red's chances before the first ply.
    Review {
        blue: Box<ReviewSummary>,
        plies: Vec<ReviewedPly>,
        red: Box<ReviewSummary>,
        start: Option<f64>,
        #[serde(deserialize_with = "known")]
        turning_points: Vec<TurningPoint>,
    },
    /// `redo`.
    Redo { plies: Vec<NumberedPly>, status: Status },
    /// `status`.
    Status { ply: usize, status: Status },
    /// `legal`.
    Legal { moves: Vec<Move> },
    /// `history`.
    History { moves: Vec<Move> },
    /// `events`.
    Events { plies: Vec<NumberedPly> },
    /// `board`. The rows run from the last down to row 1, and each from column a.
    Board { lakes: Vec<Square>, rows: Vec<Vec<Option<PieceAt>>> },
    /// `position`.
    Position { pieces: Vec<PieceAt>, turn: Side },
    /// `show`.
    Show { lines: Vec<String> },
    /// `svg`. The lines are those of an SVG file.
    Svg { lines: Vec<String> },
    /// `captured`.
    Captured { blue: Vec<RankName>, red: Vec<RankName> },
    /// `odds SQUARE`.
    Odds { odds: Vec<RankShare> },
    /// `beliefs SQUARE`.
    Beliefs { beliefs: Vec<RankShare> },
    /// `odds SIDE`.
    SideOdds { pieces: Vec<PieceOdds> },
    /// `beliefs SIDE`.
    SideBeliefs { pieces: Vec<PieceBeliefs> },
    /// `perft`.
    Perft { nodes: u64 },
    /// `record`, `deal` and `table record`.
    Record { lines: Vec<String> },
    /// `tags`.
    Tags { tags: Vec<Tag> },
    /// `comments`.
    Comments { comments: Vec<Comment> },
    /// `clock`, in milliseconds. In a game with no clock, every field is null. Only a running turn with a delay has `delay`.
    Clock {
        blue: Option<u64>,
        control: Option<ClockSettings>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        delay: Option<u64>,
        red: Option<u64>,
        running: Option<Side>,
    },
    /// `wait`.
    Wait {
        #[serde(deserialize_with = "known")]
        news: Vec<News>,
        status: Status,
    },
    /// `table open`.
    Open { invite: String, key: String, seat: Side, status: Status, watch: String },
    /// `table open none`.
    Arbitrate { invites: Invitations, key: String, seat: TableSeat, status: Status, watch: String },
    /// `table`. The patience is in milliseconds.
    Table {
        blue: Player,
        claims: Vec<Claim>,
        game: usize,
        offers: Vec<StandingOffer>,
        patience: u64,
        red: Player,
        seat: TableSeat,
        spectators: usize,
        status: Status,
    },
    /// `table list`. If there are more tables, `next` is the number to go on from.
    Tables { next: Option<u64>, tables: Vec<ListedTable> },
    /// `table join`. A spectator's key is null.
    Join { key: Option<String>, seat: TableSeat, status: Status },
    /// `table invite`. Only an arbiter is told the side.
    Invite {
        invite: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<Side>,
    },
}

impl Reply {
    pub(crate) fn hello(options: Vec<OptionSpec>) -> Self {
        let (name, version) = ("stratego".to_owned(), env!("CARGO_PKG_VERSION").to_owned());
        Self::Hello { name, options, protocol: PROTOCOL_VERSION, rulesets: Ruleset::ALL.to_vec(), version }
    }

    pub(crate) fn help(commands: &[Spec]) -> Self {
        Self::Help { commands: commands.iter().map(|spec| CommandHelp::new(spec.usage, spec.summary)).collect() }
    }

    pub(crate) fn rules(rules: &Rules) -> Self {
        let army =
            |side| rules.army_of(side).counts().map(|(rank, count)| ArmyEntry::new(rules, rank, count)).collect();
        Self::Rules {
            army: army(Side::Red),
            bluearmy: rules.armies_differ().then(|| army(Side::Blue)),
            home: Homes::new(rules),
            lakes: rules.lakes().into_iter().collect(),
            rules: rules.into(),
            ruleset: rules.ruleset(),
        }
    }

    /// Every rank of either army that can move, against every rank of either army.
    pub(crate) fn battles(rules: &Rules) -> Self {
        let is_fielded = |rank: &Rank| Side::ALL.into_iter().any(|side| rules.army_of(side).count(*rank) > 0);
        let ranks = || Rank::ALL.into_iter().filter(is_fielded);
        let attacks = |attacker| ranks().map(move |defender| Battle::new(rules, attacker, defender));
        Self::Battles { battles: ranks().filter(|rank| rank.can_move()).flat_map(attacks).collect() }
    }

    pub(crate) fn setup(rules: &Rules, setup: &Setup, status: &Status) -> Self {
        Self::Setup {
            hidden: setup.is_hidden(),
            rows: setup.to_rows(rules),
            side: setup.side(),
            status: status.clone(),
        }
    }

    pub(crate) fn check_setup(rules: &Rules, setup: &Setup) -> Result<Self, Refusal> {
        if setup.is_hidden() {
            return Err(Cause::HiddenUnchecked.into());
        }
        let report = setup.review(rules)?;
        let (toofew, toomany) = (names(rules, &report.too_few), names(rules, &report.too_many));
        Ok(Self::CheckSetup { openings: report.openings, toofew, toomany })
    }

    #[inline]
    pub(crate) fn moved(rules: &Rules, ply: Ply, status: &Status) -> Self {
        Self::Move { events: Events::new(rules, ply), played: ply.played(), status: status.clone() }
    }

    pub(crate) fn played(rules: &Rules, ply: Ply, status: &Status) -> Self {
        Self::Play { bestmove: ply.played(), events: Events::new(rules, ply), status: status.clone() }
    }

    pub(crate) fn redo(rules: &Rules, history: &[Ply], after: usize, status: &Status) -> Self {
        Self::Redo { plies: NumberedPly::all(rules, history, after), status: status.clone() }
    }

    pub(crate) fn autoplay(rules: &Rules, history: &[Ply], after: usize, status: &Status) -> Self {
        Self::Autoplay { plies: NumberedPly::all(rules, history, after), status: status.clone() }
    }

    pub(crate) fn review(Review { start, plies, turning_points, red, blue }: Review) -> Self {
        Self::Review { blue: Box::new(blue), plies, red: Box::new(red), start, turning_points }
    }

    pub(crate) fn events(rules: &Rules, history: &[Ply], after: usize) -> Self {
        Self::Events { plies: NumberedPly::all(rules, history, after) }
    }

    pub(crate) fn board(view: &View<'_>) -> Self {
        let rules = view.rules();
        let cell = |square| view.piece_at(square).map(|piece| PieceAt::new(rules, square, piece));
        let row = |row| (0..rules.columns()).filter_map(|column| Square::new(column, row)).map(cell).collect();
        Self::Board { lakes: rules.lakes().into_iter().collect(), rows: (0..rules.rows()).rev().map(row).collect() }
    }

    pub(crate) fn position(view: &View<'_>) -> Self {
        let position = view.position();
        let pieces = position.pieces.iter().map(|&(square, piece)| PieceAt::new(view.rules(), square, piece));
        Self::Position { pieces: pieces.collect(), turn: position.turn }
    }

    pub(crate) fn show(view: &View<'_>, status: &Status) -> Self {
        Self::Show { lines: picture(view, status) }
    }

    pub(crate) fn svg(file: &str) -> Self {
        Self::Svg { lines: file.lines().map(str::to_owned).collect() }
    }

    pub(crate) fn captured(view: &View<'_>) -> Self {
        let lost = |side| names(view.rules(), &view.captured(side));
        Self::Captured { blue: lost(Side::Blue), red: lost(Side::Red) }
    }

    pub(crate) fn odds(rules: &Rules, odds: &[(Rank, f64)]) -> Self {
        Self::Odds { odds: RankShare::all(rules, odds) }
    }

    pub(crate) fn beliefs(rules: &Rules, beliefs: &[(Rank, f64)]) -> Self {
        Self::Beliefs { beliefs: RankShare::all(rules, beliefs) }
    }

    pub(crate) fn side_odds(rules: &Rules, pieces: impl Iterator<Item = (Square, Vec<(Rank, f64)>)>) -> Self {
        let pieces = pieces.map(|(square, odds)| PieceOdds { odds: RankShare::all(rules, &odds), square });
        Self::SideOdds { pieces: pieces.collect() }
    }

    pub(crate) fn side_beliefs(rules: &Rules, pieces: impl Iterator<Item = (Square, Vec<(Rank, f64)>)>) -> Self {
        let pieces = pieces.map(|(square, beliefs)| PieceBeliefs { beliefs: RankShare::all(rules, &beliefs), square });
        Self::SideBeliefs { pieces: pieces.collect() }
    }

    pub(crate) fn record(script: &str) -> Self {
        Self::Record { lines: script.lines().map(str::to_owned).collect() }
    }

    pub(crate) fn tags<'a>(tags: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self::Tags { tags: tags.map(|(name, text)| Tag { name: name.to_owned(), text: text.to_owned() }).collect() }
    }

    pub(crate) fn comments<'a>(comments: impl Iterator<Item = (usize, &'a str)>) -> Self {
        Self::Comments { comments: comments.map(|(ply, text)| Comment { ply, text: text.to_owned() }).collect() }
    }

    pub(crate) fn clock(clocks: Option<Clocks>) -> Self {
        let left = |side| clocks.map(|clocks| milliseconds(clocks.left[side]));
        Self::Clock {
            blue: left(Side::Blue),
            control: clocks.map(|clocks| clocks.control.into()),
            delay: clocks.and_then(|clocks| clocks.delay_left()).map(milliseconds),
            red: left(Side::Red),
            running: clocks.and_then(|clocks| clocks.running),
        }
    }

    pub(crate) fn news(rules: &Rules, news: &[table::News], status: &Status) -> Self {
        Self::Wait { news: news.iter().map(|news| News::new(rules, news)).collect(), status: status.clone() }
    }
}

fn names(rules: &Rules, army: &Army) -> Vec<RankName> {
    army.pieces().map(|rank| RankName::new(rules, rank)).collect()
}

pub(super) fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

/// A refused command, which has changed nothing.
#[derive(Serialize)]
pub(super) struct ErrorLine<'a> {
    ok: bool,
    r#type: &'static str,
    #[serde(flatten)]
    refusal: &'a Refusal,
}

impl<'a> From<&'a Refusal> for ErrorLine<'a> {
    fn from(refusal: &'a Refusal) -> Self {
        Self { ok: false, r#type: "error", refusal }
    }
}

/// What a command tells while it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Info {
    /// From `go`, `play` and `analyse`.
    Search(SearchInfo),
    /// From `review`.
    Review(ReviewInfo),
}

/// A review has done `ply` of the game's `plies`. It is no reply, so it has no `ok`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "info")]
#[schemars(rename = "reviewInfoLine", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewInfo {
    pub plies: usize,
    pub ply: usize,
}

/// How far a search has come. It is no reply, so it has no `ok`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "info")]
#[schemars(rename = "infoLine", deny_unknown_fields)]
#[non_exhaustive]
pub struct SearchInfo {
    /// Empty, except under `analyse`.
    pub candidates: Vec<Candidate>,
    pub depth: u32,
    pub nodes: u64,
    pub pv: Vec<Move>,
    pub score: i32,
    pub time: u64,
}

impl SearchInfo {
    pub(crate) fn new(&Progress { depth, nodes, time, score, best }: &Progress, candidates: &[Candidate]) -> Self {
        Self { candidates: candidates.to_vec(), depth, nodes, pv: vec![best], score, time: milliseconds(time) }
    }
}
