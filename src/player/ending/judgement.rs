//! What solving has found out about each move, and how that bears on the search and its scores.

use super::position::Value;
use crate::game::Move;
use crate::player::Lines;
use crate::player::search::RootMove;

/// How far an unproved score stays from 0 and 1, so that it shows at four decimals.
const LEAST_DOUBT: f64 = 0.0001;

/// What is known of one move.
#[derive(Clone, Debug)]
pub(super) struct Judgement {
    pub(super) played: Move,
    /// The expected result is no less than this.
    pub(super) low: f64,
    /// Nor more than this.
    pub(super) high: f64,
    /// Of two moves with the same score, the one with the better value is played.
    pub(super) value: Value,
    /// Whether the value is sure under all the rules, whatever anyone's secrets are.
    pub(super) proved: bool,
    /// How the best play begins, if the tables show it.
    pub(super) line: Vec<Move>,
}

impl Judgement {
    pub(super) fn open(played: Move) -> Self {
        Self { played, low: 0.0, high: 1.0, value: Value::Open, proved: false, line: Vec::new() }
    }

    pub(super) fn prove(&mut self, value: Value) {
        let result = match value {
            Value::Win(_) => 1.0,
            Value::Draw => 0.5,
            Value::Loss(_) => 0.0,
            Value::Open => return,
        };
        (self.low, self.high, self.value, self.proved) = (result, result, value, true);
    }

    /// Whether the search could not change its score.
    fn is_settled(&self) -> bool {
        self.low >= self.high
    }

    /// What it is sure of, by which moves are compared.
    fn floor(&self) -> (f64, i16) {
        (self.low, self.value.merit())
    }
}

/// A move with its score, as it is told.
#[derive(Clone, Copy, Debug)]
pub(in crate::player) struct Rated<'a> {
    pub(in crate::player) played: Move,
    pub(in crate::player) score: f64,
    pub(in crate::player) proved: bool,
    /// The plies of a proved win or loss.
    pub(in crate::player) plies: Option<usize>,
    /// How the best play begins. It is empty if that is not known.
    pub(in crate::player) line: &'a [Move],
    merit: i16,
}

/// A judgement of every legal move, or in most positions of none.
#[derive(Debug, Default)]
pub(in crate::player) struct Judgements(pub(super) Vec<Judgement>);

impl Judgements {
    pub(in crate::player) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn of(&self, played: Move) -> Option<&Judgement> {
        self.0.iter().find(|judgement| judgement.played == played)
    }

    /// Leaves the search only the moves that may be best, and those that the caller wants and only it can score.
    /// Returns the lines that it must then find.
    pub(in crate::player) fn narrow(&self, moves: &mut Vec<RootMove>, wanted: &Lines) -> Lines {
        let judged = || moves.iter().filter_map(|it| self.of(it.played));
        let Some(surest) = judged().reduce(|best, it| if it.floor() > best.floor() { it } else { best }) else {
            return wanted.clone();
        };
        // Among wins or losses of one length there is nothing to choose, but among draws there is.
        let is_as_good = |it: &Judgement| it.floor() == surest.floor() && it.value.plies().is_none();
        let may_be_best = |it: &Judgement| it.played == surest.played || it.high > surest.low || is_as_good(it);
        let contenders = judged().filter(|it| may_be_best(it)).count();
        let is_wanted = |it: &Judgement| contenders < wanted.best || wanted.moves.contains(&it.played);
        moves.retain(|it| self.of(it.played).is_none_or(|it| may_be_best(it) || (is_wanted(it) && !it.is_settled())));
        Lines { best: wanted.best.max(1).saturating_add(moves.len() - contenders), ..wanted.clone() }
    }

    /// Whether the search could change none of these moves' scores.
    pub(in crate::player) fn settle(&self, moves: &[RootMove]) -> bool {
        moves.iter().all(|it| self.of(it.played).is_some_and(Judgement::is_settled))
    }

    /// The search's `scores`, which come best first, put right by what is known. A move that it has not scored
    /// gets what it is sure of. The best come first.
    pub(in crate::player) fn rate(&self, scores: &[(Move, f64)]) -> Vec<Rated<'_>> {
        let unscored = self.0.iter().filter(|it| scores.iter().all(|&(played, _)| played != it.played));
        let all = scores.iter().copied().chain(unscored.map(|it| (it.played, it.low)));
        let mut rated: Vec<_> = all.map(|(played, score)| self.rate_move(played, score)).collect();
        rated.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.merit.cmp(&a.merit)));
        rated
    }

    fn rate_move(&self, played: Move, score: f64) -> Rated<'_> {
        let judgement = self.of(played);
        let score = judgement.map_or(score, |it| score.min(it.high).max(it.low));
        let proof = judgement.filter(|it| it.proved);
        Rated {
            played,
            score: if proof.is_some() { score } else { score.clamp(LEAST_DOUBT, 1.0 - LEAST_DOUBT) },
            proved: proof.is_some(),
            plies: proof.and_then(|it| it.value.plies()),
            line: judgement.map_or(&[], |it| &it.line),
            merit: judgement.map_or(0, |it| it.value.merit()),
        }
    }
}
