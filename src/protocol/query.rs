//! The commands that change nothing.

use super::command::{Look, Query};
use super::reply::Reply;
use super::role::Sight;
use super::search::Search;
use super::session::Step;
use crate::game::{Move, Ply, Rank, Square};
use crate::refusal::{Code, Refusal};

impl Query<'_> {
    /// Refuses what is forbidden at every ply. `at` needs it, as `forbidden` comes before `no-such-ply`.
    pub(super) fn check_allowed(&self, sight: &Sight<'_>) -> Result<(), Refusal> {
        match self {
            Self::Look(_, asked) => sight.viewer(*asked).map(drop),
            Self::Go(_) | Self::Analyse(..) | Self::Beliefs(_) | Self::Deal(_) => sight.check_advice(),
            Self::Perft(_) => sight.check_all_ranks(),
            Self::Rules
            | Self::Battles
            | Self::Status
            | Self::Legal(_)
            | Self::Captured
            | Self::History
            | Self::Events(_)
            | Self::Odds(_)
            | Self::Comments
            | Self::Clock
            | Self::CheckSetup(..) => Ok(()),
        }
    }

    pub(super) fn answer(self, sight: &Sight<'_>) -> Result<Step, Refusal> {
        let rules = sight.rules();
        let reply = match self {
            Self::Go(limits) => return Ok(Search::go(sight.for_advice()?, limits, sight.clocks())?.into()),
            Self::Analyse(limits, wanted) => {
                return Ok(Search::analyse(sight.for_advice()?, limits, sight.clocks(), wanted)?.into());
            }
            Self::Perft(depth) => return Ok(Search::perft(sight.with_all_ranks()?, depth).into()),
            Self::Rules => Reply::rules(rules),
            Self::Battles => Reply::battles(rules),
            Self::Status => Reply::Status { ply: sight.own_view().history().len(), status: sight.status().into() },
            Self::Legal(square) => Reply::Legal { moves: legal(sight, square)? },
            Self::Look(Look::Board, asked) => Reply::board(&sight.view(asked)?),
            Self::Look(Look::Show, asked) => Reply::show(&sight.view(asked)?, sight.status()),
            Self::Look(Look::Position, asked) => Reply::position(&sight.view(asked)?),
            Self::Look(Look::Record, asked) => Reply::record(&sight.script(asked)?),
            Self::Captured => Reply::captured(&sight.own_view()),
            Self::History => Reply::History { moves: sight.own_view().history().iter().map(Ply::played).collect() },
            Self::Events(after) => Reply::events(rules, sight.own_view().history(), after),
            Self::Odds(square) => Reply::odds(rules, &of_piece(square, sight.own_view().odds(square))?),
            Self::Beliefs(square) => {
                sight.check_advice()?;
                Reply::beliefs(rules, &of_piece(square, sight.own_view().beliefs(square))?)
            }
            Self::Deal(seed) => Reply::record(&sight.dealt_script(seed)?),
            Self::Comments => Reply::comments(sight.comments()),
            Self::Clock => Reply::clock(sight.clocks()),
            Self::CheckSetup(side, text) => Reply::check_setup(rules, &text.pieces(rules, side)?)?,
        };
        Ok(reply.into())
    }
}

/// The shares of the ranks on a square, which has none if it is empty.
fn of_piece(square: Square, shares: Vec<(Rank, f64)>) -> Result<Vec<(Rank, f64)>, Refusal> {
    if shares.is_empty() {
        return Err(Code::BadPosition.because(format_args!("there is no piece on {square}")));
    }
    Ok(shares)
}

pub(super) fn legal(sight: &Sight<'_>, square: Option<Square>) -> Result<Vec<Move>, Refusal> {
    let Some(view) = sight.movers_view()? else { return Ok(Vec::new()) };
    let mut moves = view.legal_moves().to_vec();
    if let Some(square) = square {
        moves.retain(|legal| matches!(legal, Move::Piece { from, .. } if *from == square));
    }
    moves.sort_unstable();
    Ok(moves)
}
