//! The commands that change nothing.

use super::command::Query;
use super::options::Options;
use super::reply::Reply;
use super::search::{Search, Task};
use super::sight::Sight;
use crate::game::{Move, Ply, Rank, Square};
use crate::player::Review;
use crate::refusal::{Cause, Refusal};

pub(super) enum Answered {
    Now(Reply),
    After(Search),
}

impl Query {
    pub(super) fn answer(self, sight: &Sight<'_>, options: &Options) -> Result<Answered, Refusal> {
        let search = |task| Ok(Answered::After(Search::new(task, options)));
        let rules = sight.rules();
        let reply = match self {
            Self::Go(limits) => {
                let game = sight.for_advice()?;
                return search(Task::Go(limits.resolve(game.mover(), sight.clocks())?, game));
            }
            Self::Analyse { limits, lines, moves } => {
                let game = sight.for_advice()?;
                game.check_legal(&moves)?;
                return search(Task::Analyse {
                    limits: limits.resolve(game.mover(), sight.clocks())?,
                    game,
                    lines,
                    moves,
                });
            }
            Self::Review { movetime, nodes } => {
                let (game, viewer) = sight.for_review()?;
                return search(Task::Review(Review::limits(movetime, nodes), game, viewer));
            }
            Self::Perft(depth) => return search(Task::Perft(sight.with_all_ranks()?, depth)),
            Self::Rules => Reply::rules(rules),
            Self::Battles => Reply::battles(rules),
            Self::Status => Reply::Status { ply: sight.own_view().history().len(), status: sight.status().clone() },
            Self::Legal(square) => Reply::Legal { moves: legal(sight, square)? },
            Self::Board(asked) => Reply::board(&sight.view(asked)?),
            Self::Show(asked) => Reply::show(&sight.view(asked)?, sight.status()),
            Self::Svg(asked, picture) => Reply::svg(&picture.draw(&sight.view(asked)?, sight.tags())?),
            Self::Position(asked) => Reply::position(&sight.view(asked)?),
            Self::Record(asked) => Reply::record(&sight.script(asked)?),
            Self::Captured => Reply::captured(&sight.own_view()),
            Self::History => Reply::History { moves: sight.own_view().history().iter().map(Ply::played).collect() },
            Self::Events(after) => Reply::events(rules, sight.own_view().history(), after),
            Self::Odds(square) => Reply::odds(rules, &of_piece(square, sight.own_view().odds(square))?),
            Self::Beliefs(square) => {
                Reply::beliefs(rules, &of_piece(square, options.player.beliefs(&sight.own_view(), square))?)
            }
            Self::SideOdds(side) => Reply::side_odds(rules, sight.own_view().side_odds(side)),
            Self::SideBeliefs(side) => Reply::side_beliefs(rules, options.player.side_beliefs(&sight.own_view(), side)),
            Self::Deal(seed) => Reply::record(&sight.dealt_script(&options.player, seed)?),
            Self::Tags => Reply::tags(sight.tags()),
            Self::Comments => Reply::comments(sight.comments()),
            Self::Clock => Reply::clock(sight.clocks()),
            Self::CheckSetup(side, text) => Reply::check_setup(rules, &text.pieces(rules, side)?)?,
        };
        Ok(Answered::Now(reply))
    }
}

/// The shares of the ranks on a square, which has none if it is empty.
fn of_piece(square: Square, shares: Vec<(Rank, f64)>) -> Result<Vec<(Rank, f64)>, Refusal> {
    if shares.is_empty() {
        return Err(Cause::EmptySquare { square }.into());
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
