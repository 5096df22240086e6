//! The best moves, each with an expected result and a likely line.

use std::collections::HashMap;

use super::ending::Rated;
use super::{Agent, Computer, Limits};
use crate::game::{Game, Move, Status, View, Viewer};

/// The most plies in a line.
pub(super) const LINE_PLIES: usize = 6;
/// The most lines that one report plays out, so that a long list of candidates does not delay the answer.
const NEW_LINES_PER_REPORT: usize = 6;

/// Which moves an [analysis](Computer::analyse) gives.
///
/// ```
/// use stratego::{Lines, Move};
///
/// assert_eq!(Lines::default(), Lines::best(3));
/// let best_and_played = Lines::best(1).and([Move::Pass]);
/// assert_ne!(best_and_played, Lines::of([Move::Pass]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines {
    pub(super) best: usize,
    pub(super) moves: Vec<Move>,
}

impl Lines {
    /// The best moves, or all if there are fewer.
    pub const fn best(count: usize) -> Self {
        Self { best: count, moves: Vec::new() }
    }

    /// The given moves. Those that are not legal are left out.
    pub fn of(moves: impl IntoIterator<Item = Move>) -> Self {
        Self::best(0).and(moves)
    }

    /// These lines, and the given moves too.
    #[must_use]
    pub fn and(mut self, moves: impl IntoIterator<Item = Move>) -> Self {
        self.moves.extend(moves);
        self
    }
}

/// The three best moves.
impl Default for Lines {
    fn default() -> Self {
        Self::best(3)
    }
}

/// A move, as an [analysis](Computer::analyse) judges it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[schemars(rename = "candidate", description = "A move, as an analysis judges it.", deny_unknown_fields)]
#[schemars(extend("if" = {"properties": {"score": {"enum": [0, 1]}}}, "then" = {"required": ["proved", "plies"]}))]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    #[serde(rename = "move")]
    pub played: Move,
    /// A likely line that starts with the move. It ends at the first battle whose result the mover cannot know.
    pub pv: Vec<Move>,
    /// The mover's expected result, from 0 for a loss to 1 for a win, with a draw as a half.
    pub score: f64,
    /// Whether the score is the sure result of the best play, and so exactly 0, 0.5 or 1. JSON leaves out `false`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub proved: bool,
    /// For a proved win or loss, the plies within which the winner can end the game, counting this move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "usize")]
    pub plies: Option<usize>,
}

impl Computer {
    /// A player's expected result from 0 to 1 at a glance, on either side's turn. It is `None` unless
    /// the game is in play and the view is that of a player.
    ///
    /// ```
    /// use stratego::{Computer, Record, Side, Viewer};
    ///
    /// let record: Record = "newgame classic\nsetposition red a1=rF e4=r1 f4=r2 e9=b7 j10=bF".parse()?;
    /// let expected = |side| Computer::new().expected_result(&record.game().view(Viewer::Player(side)));
    /// assert!(expected(Side::Red) > Some(0.6) && expected(Side::Blue) < Some(0.4));
    /// # Ok::<(), stratego::Refusal>(())
    /// ```
    pub fn expected_result(&self, view: &View<'_>) -> Option<f64> {
        const NODES: u64 = 500;
        /// On the enemy's turn, its likely move is played in so many games that fit the view.
        const DEALS: u32 = 8;
        let (&Status::Turn(mover), Viewer::Player(me)) = (view.status(), view.viewer()) else { return None };
        if mover == me {
            return Some(self.analyse(view, Limits::nodes(NODES), &Lines::best(1), &mut ()).first()?.score);
        }
        let after_reply = |seed: u32| {
            let mut game = self.deal(view, seed.into())?;
            let reply = self.quick(seed.into()).choose_move(&game.view(Viewer::Player(mover)), Limits::INFINITE)?;
            game.play(reply).ok()?;
            match game.outcome() {
                Some(outcome) => Some(outcome.score_for(me).into()),
                None => self.expected_result(&game.view(Viewer::Player(me))),
            }
        };
        Some((0..DEALS).map(after_reply).sum::<Option<f64>>()? / f64::from(DEALS))
    }
}

/// Turns rated moves into candidates. Their lines come from the tables, or from quick play in a game dealt by the
/// beliefs.
pub(super) struct Analyst<'a> {
    view: &'a View<'a>,
    wanted: &'a Lines,
    dealt: Option<Game>,
    player: Computer,
    lines: HashMap<Move, Vec<Move>>,
}

impl<'a> Analyst<'a> {
    pub(super) fn new(computer: &Computer, view: &'a View<'a>, wanted: &'a Lines, seed: u64) -> Self {
        Self { view, wanted, dealt: computer.deal(view, seed), player: computer.quick(seed), lines: HashMap::new() }
    }

    /// The wanted ones of some moves, which come best first.
    pub(super) fn candidates(&mut self, rated: &[Rated<'_>]) -> Vec<Candidate> {
        let most_lines = self.lines.len() + NEW_LINES_PER_REPORT;
        let mut candidates = Vec::new();
        for (place, &Rated { played, score, proved, plies, line: best_play, .. }) in rated.iter().enumerate() {
            if place >= self.wanted.best && !self.wanted.moves.contains(&played) {
                continue;
            }
            if self.lines.len() < most_lines && !self.lines.contains_key(&played) {
                let line = self.play_out(played, best_play);
                self.lines.insert(played, line);
            }
            let pv = self.lines.get(&played).cloned().unwrap_or_else(|| vec![played]);
            candidates.push(Candidate { played, pv, score, proved, plies });
        }
        candidates
    }

    /// It keeps to the `best_play` as far as that is known and legal.
    fn play_out(&mut self, first: Move, best_play: &[Move]) -> Vec<Move> {
        let mut line = vec![first];
        let (Some(mut game), &Status::Turn(me)) = (self.dealt.clone(), self.view.status()) else { return line };
        let mut next = first;
        while line.len() < LINE_PLIES && !is_gamble(&game.view(Viewer::Player(me)), next) {
            let (Ok(_), Status::Turn(side)) = (game.play(next), game.status()) else { break };
            let best =
                best_play.get(line.len()).filter(|it| best_play.starts_with(&line) && game.legal_moves().contains(it));
            let guess = || self.player.choose_move(&game.view(Viewer::Player(side)), Limits::INFINITE);
            let Some(reply) = best.copied().or_else(guess) else { break };
            line.push(reply);
            next = reply;
        }
        line
    }
}

/// Whether a move is a battle with a piece that the viewer does not know.
fn is_gamble(view: &View<'_>, played: Move) -> bool {
    let Move::Piece { from, to } = played else { return false };
    let fighters = view.piece_at(from).zip(view.piece_at(to));
    fighters.is_some_and(|(attacker, defender)| attacker.rank.is_none() || defender.rank.is_none())
}
