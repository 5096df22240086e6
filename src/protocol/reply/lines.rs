//! Every kind of reply. In JSON each is one line, whose fields after `ok` and `type` are in alphabetical order.
//!
//! The doc comments here are the descriptions in `docs/reply.schema.json`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::parts::{
    BattlePart, BestMove, CandidatePart, Comment, Events, NewsItem, PieceAt, Plies, RankName, RankShare, SeatName,
    StatusPart, TimeControlPart,
};
use super::picture::picture;
use super::settings::{ArmyEntry, Homes, OptionSpec, RuleKeys};
use crate::game::{Army, Move, Ply, Rank, Rules, Ruleset, Setup, Side, Square, Status, View};
use crate::player::{Candidate, Progress};
use crate::protocol::grammar::Spec;
use crate::refusal::{Code, Refusal};
use crate::table::{Clocks, News};

const PROTOCOL_VERSION: u32 = 1;

#[derive(Serialize)]
pub(super) struct OkLine<'a> {
    pub(super) ok: bool,
    #[serde(flatten)]
    pub(super) reply: &'a Reply,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Reply {
    /// A command that has nothing to tell.
    Done {},
    /// `isready`.
    Ready {},
    /// `hello`.
    Hello {
        name: &'static str,
        options: Vec<OptionSpec>,
        protocol: u32,
        rulesets: Vec<&'static str>,
        version: &'static str,
    },
    /// `help`.
    Help { commands: &'static [Spec] },
    /// `rules`. Where both sides have the same army, `bluearmy` is null.
    Rules {
        army: Vec<ArmyEntry>,
        bluearmy: Option<Vec<ArmyEntry>>,
        home: Homes,
        lakes: Vec<Square>,
        rules: RuleKeys,
        ruleset: &'static str,
    },
    /// `battles`.
    Battles { battles: Vec<BattlePart> },
    /// A command that changed the game, and has only the status to tell.
    Changed { status: StatusPart },
    /// `setup`.
    Setup { hidden: bool, rows: String, side: Side, status: StatusPart },
    /// `checksetup`.
    CheckSetup { openings: usize, toofew: Vec<RankName>, toomany: Vec<RankName> },
    /// `move` and `pass`.
    Move { events: Events, r#move: Move, status: StatusPart },
    /// `play`.
    Play { bestmove: Move, events: Events, status: StatusPart },
    /// `go`.
    Go { bestmove: BestMove },
    /// `analyse`, with the best candidate first.
    Analyse { candidates: Vec<CandidatePart> },
    /// `redo`.
    Redo { plies: Plies, status: StatusPart },
    /// `status`.
    Status { ply: usize, status: StatusPart },
    /// `legal`.
    Legal { moves: Vec<Move> },
    /// `history`.
    History { moves: Vec<Move> },
    /// `events`.
    Events { plies: Plies },
    /// `board`. The rows run from the last down to row 1, and each from column a.
    Board { lakes: Vec<Square>, rows: Vec<Vec<Option<PieceAt>>> },
    /// `position`.
    Position { pieces: Vec<PieceAt>, turn: Side },
    /// `show`.
    Show { lines: Vec<String> },
    /// `captured`.
    Captured { blue: Vec<RankName>, red: Vec<RankName> },
    /// `odds`.
    Odds { odds: Vec<RankShare> },
    /// `beliefs`.
    Beliefs { beliefs: Vec<RankShare> },
    /// `perft`.
    Perft { nodes: u64 },
    /// `record` and `deal`.
    Record { lines: Vec<String> },
    /// `comments`.
    Comments { comments: Vec<Comment> },
    /// `clock`, in milliseconds. In a game with no clock, every field is null.
    Clock { blue: Option<u64>, control: Option<TimeControlPart>, red: Option<u64>, running: Option<Side> },
    /// `wait`.
    Wait { news: Vec<NewsItem>, status: StatusPart },
    /// `table open`.
    Open { invite: String, key: String, seat: Side, status: StatusPart, watch: String },
    /// `table join`. A spectator's key is null.
    Join { key: Option<String>, seat: SeatName, status: StatusPart },
    /// `table invite`.
    Invite { invite: String },
}

impl Reply {
    pub(crate) fn hello(options: Vec<OptionSpec>) -> Self {
        let rulesets = Ruleset::ALL.iter().map(|ruleset| ruleset.name()).collect();
        let version = env!("CARGO_PKG_VERSION");
        Self::Hello { name: "stratego", options, protocol: PROTOCOL_VERSION, rulesets, version }
    }

    pub(crate) fn rules(rules: &Rules) -> Self {
        let army =
            |side| rules.army_of(side).counts().map(|(rank, count)| ArmyEntry::new(rules, rank, count)).collect();
        Self::Rules {
            army: army(Side::Red),
            bluearmy: rules.armies_differ().then(|| army(Side::Blue)),
            home: Homes::new(rules),
            lakes: rules.lakes().into_iter().collect(),
            rules: RuleKeys(*rules),
            ruleset: rules.ruleset().name(),
        }
    }

    /// Every rank of either army that can move, against every rank of either army.
    pub(crate) fn battles(rules: &Rules) -> Self {
        let is_fielded = |rank: &Rank| Side::ALL.into_iter().any(|side| rules.army_of(side).count(*rank) > 0);
        let ranks = || Rank::ALL.into_iter().filter(is_fielded);
        let attacks = |attacker| ranks().map(move |defender| BattlePart::new(rules, attacker, defender));
        Self::Battles { battles: ranks().filter(|rank| rank.can_move()).flat_map(attacks).collect() }
    }

    pub(crate) fn setup(rules: &Rules, setup: &Setup, status: &Status) -> Self {
        Self::Setup { hidden: setup.is_hidden(), rows: setup.to_rows(rules), side: setup.side(), status: status.into() }
    }

    pub(crate) fn check_setup(rules: &Rules, setup: &Setup) -> Result<Self, Refusal> {
        let report = setup.review(rules)?;
        let (toofew, toomany) = (names(rules, &report.too_few), names(rules, &report.too_many));
        Ok(Self::CheckSetup { openings: report.openings, toofew, toomany })
    }

    #[inline]
    pub(crate) fn moved(rules: &Rules, ply: Ply, status: &Status) -> Self {
        Self::Move { events: Events::new(rules, ply), r#move: ply.played(), status: status.into() }
    }

    pub(crate) fn played(rules: &Rules, ply: Ply, status: &Status) -> Self {
        Self::Play { bestmove: ply.played(), events: Events::new(rules, ply), status: status.into() }
    }

    pub(crate) fn redo(rules: &Rules, history: &[Ply], after: usize, status: &Status) -> Self {
        Self::Redo { plies: Plies::new(rules, history, after), status: status.into() }
    }

    pub(crate) fn events(rules: &Rules, history: &[Ply], after: usize) -> Self {
        Self::Events { plies: Plies::new(rules, history, after) }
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

    pub(crate) fn analysis(candidates: &[Candidate]) -> Self {
        Self::Analyse { candidates: candidates.iter().map(CandidatePart::from).collect() }
    }

    pub(crate) fn record(script: &str) -> Self {
        Self::Record { lines: script.lines().map(str::to_owned).collect() }
    }

    pub(crate) fn comments<'a>(comments: impl Iterator<Item = (usize, &'a str)>) -> Self {
        Self::Comments { comments: comments.map(|(ply, text)| Comment { ply, text: text.to_owned() }).collect() }
    }

    pub(crate) fn clock(clocks: Option<Clocks>) -> Self {
        let left = |side| clocks.map(|clocks| milliseconds(clocks.left[side]));
        Self::Clock {
            blue: left(Side::Blue),
            control: clocks.map(|clocks| clocks.control.into()),
            red: left(Side::Red),
            running: clocks.and_then(|clocks| clocks.running),
        }
    }

    pub(crate) fn news(rules: &Rules, news: &[News], status: &Status) -> Self {
        Self::Wait { news: news.iter().map(|&news| NewsItem::new(rules, news)).collect(), status: status.into() }
    }
}

fn names(rules: &Rules, army: &Army) -> Vec<RankName> {
    army.pieces().map(|rank| RankName::new(rules, rank)).collect()
}

pub(super) fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

/// A refused command, which has changed nothing.
#[derive(Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(rename = "errorLine")]
pub(super) enum ErrorLine<'a> {
    Plain {
        #[schemars(extend("const" = false))]
        ok: bool,
        #[schemars(extend("const" = "error"))]
        r#type: &'static str,
        #[schemars(extend("$ref" = "#/$defs/code"))]
        code: &'static str,
        message: &'a str,
    },
    IllegalMove {
        #[schemars(extend("const" = false))]
        ok: bool,
        #[schemars(extend("const" = "error"))]
        r#type: &'static str,
        #[schemars(extend("const" = "illegal-move"))]
        code: &'static str,
        message: &'a str,
        #[schemars(extend("$ref" = "#/$defs/reason"))]
        reason: &'static str,
    },
}

impl<'a> From<&'a Refusal> for ErrorLine<'a> {
    fn from(refusal: &'a Refusal) -> Self {
        let (ok, r#type, code, message) = (false, "error", refusal.code(), refusal.message());
        match Code::reason(refusal.code) {
            Some(reason) => Self::IllegalMove { ok, r#type, code, message, reason },
            None => Self::Plain { ok, r#type, code, message },
        }
    }
}

/// How far a search has come. It is no reply, so it has no `ok`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "infoLine", deny_unknown_fields)]
pub(super) struct InfoLine {
    #[schemars(extend("const" = "info"))]
    r#type: &'static str,
    /// Empty, except under `analyse`.
    pub(super) candidates: Vec<CandidatePart>,
    pub(super) depth: u32,
    pub(super) nodes: u64,
    pub(super) pv: Vec<Move>,
    pub(super) score: i32,
    pub(super) time: u64,
}

impl InfoLine {
    pub(super) fn new(&Progress { depth, nodes, time, score, best }: &Progress, candidates: &[Candidate]) -> Self {
        let candidates = candidates.iter().map(CandidatePart::from).collect();
        Self { r#type: "info", candidates, depth, nodes, pv: vec![best], score, time: milliseconds(time) }
    }
}
