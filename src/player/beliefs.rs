//! What the player takes each enemy piece to be.
//!
//! Each face-down piece gets a weight for each rank, from where it started and how it has behaved.
//! The weights are then fitted to the ranks that are still unseen.

use super::habits::liking;
use super::memory::Memory;
use super::tables::{ByRank, BySquare};
use super::tells::Tells;
use crate::game::{Army, Bitboard, Rank, Side, Square, View};

/// The share of opponents that are taken to set up by no known habit.
const ECCENTRICS: f32 = 0.4;
/// The chance of a bomb on a square next to the flag.
const BOMB_BY_FLAG: f32 = 0.65;

impl View<'_> {
    /// As [`odds`](Self::odds), but weighing where the piece started and how it has behaved. It uses
    /// public facts only, so every viewer gets the same answer, and no possible rank gets 0.
    ///
    /// ```
    /// use stratego::{Agent, Computer, Game, Rank, Rules, Ruleset, Side, Viewer};
    ///
    /// let mut game = Game::new(Rules::new(Ruleset::Classic));
    /// for side in Side::ALL {
    ///     game.set_up(Computer::new().choose_setup(game.rules(), side))?;
    /// }
    /// let view = game.view(Viewer::Public);
    /// let flag = |square| view.beliefs(square).into_iter().find(|&(rank, _)| rank == Rank::Flag);
    /// assert!(flag("a1".parse()?) > flag("a4".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn beliefs(&self, square: Square) -> Vec<(Rank, f64)> {
        /// The least share of a possible rank, which still shows in four decimals.
        const LEAST: f64 = 0.0001;
        let mut shares = self.odds(square);
        let Some(piece) = self.piece_at(square).filter(|_| shares.len() > 1) else { return shares };
        let believed = public(self, piece.side)[square];
        let rest = 1.0 - LEAST * shares.len() as f64;
        let total: f64 = shares.iter().map(|&(rank, _)| f64::from(believed[rank])).sum();
        for (rank, share) in &mut shares {
            *share = LEAST + rest * f64::from(believed[*rank]) / total;
        }
        shares
    }
}

/// What everyone may believe of a side's pieces.
pub(super) fn public(view: &View<'_>, side: Side) -> BySquare<ByRank> {
    odds(view, side, Some(&Memory::recall(view, side.other())))
}

/// The chance of each rank for the piece on each square. It is certain where the view has the rank.
pub(super) fn odds(view: &View<'_>, enemy: Side, memory: Option<&Memory>) -> BySquare<ByRank> {
    let (rules, unseen) = (view.rules(), view.unseen(enemy));
    let mut odds = BySquare::<ByRank>::default();
    let mut hidden = Bitboard::EMPTY;
    let tells = memory.map(|memory| Tells::new(rules, memory));
    for (square, piece) in view.position().pieces {
        if let Some(rank) = piece.rank.filter(|_| piece.face_up || piece.side != enemy) {
            odds[square][rank] = 1.0;
            continue;
        }
        if piece.side != enemy {
            continue;
        }
        hidden |= Bitboard::of(square);
        let origin = view.origin(square);
        for rank in unseen.candidates(piece.moved).iter() {
            let placement = ECCENTRICS + (1.0 - ECCENTRICS) * liking(rules, enemy, origin, rank);
            let behaviour = tells.as_ref().map_or(1.0, |tells| tells.likelihood(origin, rank));
            odds[square][rank] = unseen.ranks.count(rank) as f32 * placement * behaviour;
        }
    }
    fit(&mut odds, hidden, &unseen.ranks);
    if rules.army_of(enemy).count(Rank::Bomb) > 1 {
        expect_bombs_by_flag(&mut odds, hidden, view, enemy, memory);
        fit(&mut odds, hidden, &unseen.ranks);
    }
    odds
}

/// Scales ranks and pieces in turn, until each piece is one rank and each rank is as common as it must be.
fn fit(odds: &mut BySquare<ByRank>, hidden: Bitboard, unseen: &Army) {
    for _ in 0..10 {
        let totals = ByRank::from_fn(|rank| hidden.into_iter().map(|square| odds[square][rank]).sum());
        let factors = ByRank::from_fn(|rank| unseen.count(rank) as f32 / totals[rank].max(1e-20));
        for square in hidden {
            odds[square].scale(|rank| factors[rank]);
            odds[square].normalise();
        }
    }
}

/// Makes the flag likelier among what may be bombs, and bombs likelier around what may be the flag.
fn expect_bombs_by_flag(
    odds: &mut BySquare<ByRank>,
    hidden: Bitboard,
    view: &View<'_>,
    enemy: Side,
    memory: Option<&Memory>,
) {
    let army = view.rules().army_of(enemy);
    let usual = (1.5 * army.count(Rank::Bomb) as f32 / army.size() as f32).min(0.5);
    let home = view.rules().home(enemy);
    let bombs = BySquare::from_fn(|square| match view.piece_at(square) {
        // A bomb that was defused still tells where the flag is.
        _ if memory.is_some_and(|memory| memory.conduct[square].proved == Some(Rank::Bomb)) => 1.0,
        Some(piece) if piece.side == enemy => odds[square][Rank::Bomb],
        _ => 0.0,
    });
    let (if_bomb, if_not) = (BOMB_BY_FLAG / usual, (1.0 - BOMB_BY_FLAG) / (1.0 - usual));
    let support = |square: Square| bombs[square] * if_bomb + (1.0 - bombs[square]) * if_not;
    for square in hidden {
        odds[square][Rank::Flag] *= (Bitboard::around(square) & home).into_iter().map(support).product::<f32>();
    }
    let total = hidden.into_iter().map(|square| odds[square][Rank::Flag]).sum::<f32>().max(1e-20);
    for square in hidden {
        let by_flag =
            (Bitboard::around(square) & hidden).into_iter().map(|next| odds[next][Rank::Flag]).sum::<f32>() / total;
        odds[square][Rank::Bomb] *= 1.0 + by_flag * (if_bomb / if_not - 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Viewer;
    use crate::record::Record;

    const RED: &str = "a1=rF j1=r7 e4=r3+* a4=r4+*";
    const BLUE: &str = "a10=bF b10=bB j10=b1+ i10=b2+ h10=b6+ g10=b6+ f10=b7+ e7=b5+ a6=b5+";

    /// What red believes after some moves.
    fn believed(moves: &str) -> BySquare<ByRank> {
        let moves: String = moves.split(' ').map(|played| format!("move {played}\n")).collect();
        let script = format!("newgame ucc2012\nsetposition blue {RED} {BLUE}\n{moves}");
        let game = Record::read(script.as_bytes()).unwrap().game;
        let view = game.view(Viewer::Player(Side::Red));
        odds(&view, Side::Blue, Some(&Memory::recall(&view, Side::Red)))
    }

    fn above_colonel(moves: &str, (column, row): (u8, u8)) -> f32 {
        let odds = believed(moves)[Square::new(column, row).unwrap()];
        odds[Rank::Marshal] + odds[Rank::General]
    }

    #[test]
    fn beliefs_add_up_to_the_unseen_ranks() {
        let odds = believed("e7e6 j1j2 e6e5");
        let total =
            |rank| Square::all().filter(|square| square.row() > 3).map(|square| odds[square][rank]).sum::<f32>();
        for (rank, count) in [(Rank::Flag, 1.0), (Rank::Marshal, 1.0), (Rank::Captain, 2.0), (Rank::Scout, 0.0)] {
            assert!((total(rank) - count).abs() < 0.02, "{rank:?}: {}", total(rank));
        }
    }

    #[test]
    fn a_piece_that_comes_at_a_colonel_is_taken_for_stronger_and_one_that_flees_for_weaker() {
        let idle = above_colonel("j10j9", (4, 6));
        assert!(above_colonel("e7e6 j1j2 e6e5", (4, 4)) > 2.0 * idle);
        assert!(above_colonel("j10j9 e4e5 j9j10 e5e6 e7e8", (4, 7)) < 0.5 * idle);
    }

    #[test]
    fn an_enemy_that_was_caught_bluffing_is_believed_less() {
        let after_bluff = above_colonel("a6a5 a4a5 e7e6 j1j2 e6e5", (4, 4));
        let after_none = above_colonel("j10j9 a4a5 j9j10 j1j2 j10j9 a5a6 e7e6 j2j1 e6e5", (4, 4));
        assert!(after_bluff < after_none - 0.1, "{after_bluff} {after_none}");
    }
}
