//! The endings, in the order in which they are checked.
//!
//! With unknown ranks an ending applies only when the facts prove both it and that no earlier one does.

use super::knowledge::{Bound, Unseen};
use super::legality::{Movers, Situation};
use super::{Bitboard, Move, Outcome, Ply, Rank, Reason, Side, Square};

/// An answer that may hang on unknown ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
    Unproven,
}

/// The plies by which a limit is put off, where no earlier ending can apply and where one might.
const ON_TIME: usize = 0;
const IN_DOUBT: usize = 1;

impl Situation<'_> {
    /// The result, if the game is over with `side` to move after the `last` ply.
    #[inline(always)]
    pub(super) fn ending(&self, side: Side, last: Option<&Ply>) -> Option<Outcome> {
        let enemy = side.other();
        if last.and_then(Ply::battle).is_some_and(|battle| battle.defender == Rank::Flag) {
            return Some(Outcome::win(enemy, Reason::FLAG_CAPTURED));
        }
        let can_move = self.can_move(side);
        if can_move == Answer::No {
            match self.can_move(enemy) {
                Answer::Yes => return Some(Outcome::win(enemy, Reason::NO_MOVES)),
                Answer::No => return Some(Outcome::draw(Reason::NO_MOVES)),
                Answer::Unproven => {}
            }
        }
        if can_move != Answer::Yes {
            return self.limit(IN_DOUBT);
        }
        if self.movers(enemy, Bound::Perhaps).all.is_empty() {
            return Some(Outcome::win(side, Reason::NO_MOVES));
        }
        match if self.rules.flag_mate() { self.flag_is_lost(side) } else { Answer::No } {
            Answer::Yes => Some(Outcome::win(enemy, Reason::FLAG_UNDEFENDED)),
            Answer::No => self.limit(ON_TIME),
            Answer::Unproven => self.limit(IN_DOUBT),
        }
    }

    /// The draw by a limit that was reached `overdue` plies ago or earlier.
    ///
    /// An unproven ending holds a limit back, but only for one ply, so that every game stays bounded.
    #[inline]
    fn limit(&self, overdue: usize) -> Option<Outcome> {
        if self.rules.max_quiet().is_some_and(|most| (self.trail.quiet as usize).saturating_sub(overdue) >= most) {
            Some(Outcome::draw(Reason::QUIET_LIMIT))
        } else if self.past.len() >= self.rules.max_plies() + overdue {
            Some(Outcome::draw(Reason::MOVE_LIMIT))
        } else {
            None
        }
    }

    #[inline(always)]
    fn can_move(&self, side: Side) -> Answer {
        if self.has_move(side, self.movers(side, Bound::Surely)) { Answer::Yes } else { self.may_move(side) }
    }

    /// Whether a side can move, although no one piece of it is sure to.
    #[cold]
    fn may_move(&self, side: Side) -> Answer {
        if !self.has_move(side, self.movers(side, Bound::Perhaps)) {
            Answer::No
        } else if self.one_must_move(side, |movers| self.has_move(side, movers)) {
            Answer::Yes
        } else {
            Answer::Unproven
        }
    }

    /// Whether more unknown pieces are `able`, given a rank that moves, than could be bombs and flag.
    fn one_must_move(&self, side: Side, able: impl Fn(Movers) -> bool) -> bool {
        let unseen = Unseen::new(self.rules, self.board, side);
        let is_able = |&square: &Square| able(Movers { all: Bitboard::of(square), scouts: Bitboard::EMPTY });
        unseen.unmoved.into_iter().filter(is_able).count() > unseen.ranks.size() - unseen.ranks.movable()
    }

    fn flag_is_lost(&self, side: Side) -> Answer {
        let saved = |bound| {
            let movers = self.movers(side, bound);
            self.any_move(side, movers, |from, to| self.saves_flag(side, Move::Piece { from, to }, bound))
        };
        // A pass never helps: it changes neither the board nor the enemy's two-square series.
        if !self.flag_is_attacked(side, Bound::Perhaps) || saved(Bound::Surely) {
            Answer::No
        } else if self.flag_is_attacked(side, Bound::Surely) && !saved(Bound::Perhaps) {
            Answer::Yes
        } else {
            Answer::Unproven
        }
    }

    /// Whether the enemy could legally attack the flag of `side`, if it were the enemy's turn.
    fn flag_is_attacked(&self, side: Side, bound: Bound) -> bool {
        let enemy = side.other();
        let is_flag = |&square: &Square| self.board.piece_at(square).is_some_and(|it| it.rank == Some(Rank::Flag));
        let mut flags: Bitboard =
            (self.board.of(side) - self.board.known_movers(side)).into_iter().filter(is_flag).collect();
        if flags.is_empty() {
            flags = Unseen::new(self.rules, self.board, side).such_that(Bound::Perhaps, |rank| rank == Rank::Flag);
        }
        let attacks = |targets: Bitboard, movers| self.any_move(enemy, movers, |_, to| targets.contains(to));
        let movers = self.movers(enemy, bound);
        match bound {
            Bound::Perhaps => attacks(flags, movers),
            Bound::Surely => flags
                .into_iter()
                .map(Bitboard::of)
                .all(|flag| attacks(flag, movers) || self.one_must_move(enemy, |movers| attacks(flag, movers))),
        }
    }

    /// Whether a move takes the enemy's flag or leaves the mover's own safe.
    fn saves_flag(&self, side: Side, played: Move, bound: Bound) -> bool {
        let Move::Piece { from, to } = played else { return false };
        let doubt = if bound == Bound::Surely { Bound::Perhaps } else { Bound::Surely };
        let saves = |ply: Ply| {
            let (mut board, mut trail) = (self.board.clone(), *self.trail);
            board.apply(&ply);
            trail.advance(self.rules, &board, &ply, self.past.len() + 1);
            ply.ranks().is_some_and(|(_, defender)| defender == Rank::Flag)
                || !Situation { board: &board, trail: &trail, ..*self }.flag_is_attacked(side, doubt)
        };
        if let Ok(ply) = self.check(side, played, None) {
            return saves(ply);
        }
        let (attackers, defenders) = (self.board.candidates(self.rules, from), self.board.candidates(self.rules, to));
        let pairs = attackers.iter().flat_map(|attacker| defenders.iter().map(move |defender| (attacker, defender)));
        let mut plies = pairs.filter_map(|ranks| self.check(side, played, Some(ranks)).ok());
        match bound {
            Bound::Surely => plies.all(saves),
            Bound::Perhaps => plies.any(saves),
        }
    }
}
