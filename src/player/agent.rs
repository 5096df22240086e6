//! What plays one side of a game.

use super::Limits;
use crate::game::{Move, Rules, Setup, Side, View};

/// A player: it chooses a setup, and then moves from what its side may know.
///
/// [`Computer`](crate::Computer) is one. This is another, which plays the first move that it finds:
///
/// ```
/// use stratego::{Agent, Computer, Game, Limits, Move, Rules, Setup, Side, Status, View, Viewer};
///
/// struct Hasty;
///
/// impl Agent for Hasty {
///     fn choose_setup(&mut self, rules: &Rules, side: Side) -> Setup {
///         Computer::seeded(1).choose_setup(rules, side)
///     }
///
///     fn choose_move(&mut self, view: &View<'_>, _: Limits) -> Option<Move> {
///         view.legal_moves().first().copied()
///     }
/// }
///
/// let mut game = Game::new(Rules::default());
/// let mut red: Box<dyn Agent> = Box::new(Hasty);
/// let mut blue: Box<dyn Agent> = Box::new(Computer::seeded(2));
/// game.set_up(red.choose_setup(game.rules(), Side::Red))?;
/// game.set_up(blue.choose_setup(game.rules(), Side::Blue))?;
///
/// while let Status::Turn(side) = game.status()
///     && game.history().len() < 10
/// {
///     let agent = if side == Side::Red { &mut red } else { &mut blue };
///     let chosen = agent.choose_move(&game.view(Viewer::Player(side)), Limits::nodes(100));
///     game.play(chosen.ok_or("no move")?)?;
/// }
/// assert_eq!(game.history().len(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Agent {
    /// A whole setup for `side`.
    fn choose_setup(&mut self, rules: &Rules, side: Side) -> Setup;

    /// One of the view's [legal moves](View::legal_moves), or `None` if it has none.
    fn choose_move(&mut self, view: &View<'_>, limits: Limits) -> Option<Move>;
}
