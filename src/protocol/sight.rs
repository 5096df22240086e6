//! What a client may see of a game.
//!
//! A query is handed a [`Sight`], whose game is private to this file. It gives out only the views that
//! the role allows, so a new query cannot leak a rank.

use std::borrow::Cow;
use std::time::Duration;

use super::permission::Role;
use crate::game::{Game, Move, PhaseError, Rules, Side, Status, View, Viewer};
use crate::player::Computer;
use crate::record::{Record, Script};
use crate::refusal::{Cause, Refusal};
use crate::table::{Clocks, LiveGame};

/// A game at one moment, as far as a client may see it.
pub(super) struct Sight<'a> {
    role: Role,
    /// The game has its result by now, so no rank is secret at any moment of it.
    is_over: bool,
    is_past: bool,
    record: &'a Record,
    game: Cow<'a, Game>,
    status: Status,
    clocks: Option<Clocks>,
}

impl<'a> Sight<'a> {
    pub(super) fn of_present(role: Role, live: &'a LiveGame, now: Duration) -> Self {
        Self { is_past: false, clocks: live.clocks(now), ..Self::of_past(role, (live.record(), live.game())) }
    }

    /// `game` is the record's game as it stood at some ply.
    pub(super) fn of_past(role: Role, (record, game): (&'a Record, &'a Game)) -> Self {
        let is_over = record.game().outcome().is_some();
        let status = game.status();
        let clocks = Clocks::after(record, game);
        let at_table = matches!(role, Role::Player { .. } | Role::Spectator | Role::Arbiter);
        let game = match status {
            Status::Waiting(_) if at_table && !is_over => Cow::Owned(own_setup_only(game, role.viewer())),
            _ => Cow::Borrowed(game),
        };
        Self { role, is_over, is_past: true, record, game, status, clocks }
    }

    pub(super) fn rules(&self) -> &Rules {
        self.game.rules()
    }

    pub(super) const fn status(&self) -> &Status {
        &self.status
    }

    pub(super) const fn clocks(&self) -> Option<Clocks> {
        self.clocks
    }

    pub(super) fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.record.tags()
    }

    pub(super) fn comments(&self) -> impl Iterator<Item = (usize, &str)> {
        self.record.comments().take_while(|&(ply, _)| ply <= self.game.history().len())
    }

    fn viewer(&self, asked: Option<Viewer>) -> Result<Viewer, Refusal> {
        self.role.grant_view(asked, self.is_over)
    }

    pub(super) fn view(&self, asked: Option<Viewer>) -> Result<View<'_>, Refusal> {
        Ok(self.game.view(self.viewer(asked)?))
    }

    pub(super) fn own_view(&self) -> View<'_> {
        self.game.view(self.role.viewer())
    }

    /// The view of the side to move, unless no game is in play.
    pub(super) fn movers_view(&self) -> Result<Option<View<'_>>, Refusal> {
        let Status::Turn(mover) = self.status else { return Ok(None) };
        self.check_turn()?;
        check_known(&self.game, mover)?;
        self.view(Some(Viewer::Player(mover))).map(Some)
    }

    /// The script of the game as a viewer saw it.
    pub(super) fn script(&self, asked: Option<Viewer>) -> Result<String, Refusal> {
        let game = self.game_seen_by(self.viewer(asked)?);
        Ok(Script { game: &game, notes: self.record }.to_string())
    }

    /// The script of a game that looks the same to the client, with a guess at each rank that it does not know.
    pub(super) fn dealt_script(&self, dealer: &Computer, seed: u64) -> Result<String, Refusal> {
        self.role.check_advice(self.is_over)?;
        if let Status::Waiting(_) = self.status {
            return Err(Cause::NothingToDeal.into());
        }
        let dealt = dealer.deal(&self.own_view(), seed);
        let dealt = dealt.ok_or(Cause::NoDeal)?;
        Ok(Script { game: &dealt, notes: self.record }.to_string())
    }

    /// The game for the computer to advise the mover on.
    pub(super) fn for_advice(&self) -> Result<MoversGame, Refusal> {
        self.role.check_advice(self.is_over)?;
        self.check_turn()?;
        MoversGame::new(&self.game)
    }

    /// The game with just the ranks that the client may see by now, and whose those are.
    pub(super) fn for_review(&self) -> Result<(Game, Viewer), Refusal> {
        self.role.check_advice(self.is_over)?;
        if let Status::Waiting(_) = self.status {
            return Err(PhaseError::NotStarted.into());
        }
        let viewer = if self.is_over { Viewer::All } else { self.role.viewer() };
        Ok((self.game_seen_by(viewer).into_owned(), viewer))
    }

    fn game_seen_by(&self, viewer: Viewer) -> Cow<'_, Game> {
        match viewer {
            Viewer::All => Cow::Borrowed(&*self.game),
            viewer => Cow::Owned(self.game.as_seen_by(viewer)),
        }
    }

    pub(super) fn with_all_ranks(&self) -> Result<Game, Refusal> {
        self.role.check_all_ranks(self.is_past && self.is_over)?;
        Side::ALL.into_iter().try_for_each(|side| check_known(&self.game, side))?;
        Ok(Game::clone(&self.game))
    }

    fn check_turn(&self) -> Result<(), Refusal> {
        if self.is_over { Ok(()) } else { self.role.check_turn(&self.status) }
    }
}

/// A copy of a game in play, which gives out only its mover's view. A search can take it to another thread.
#[derive(Debug)]
pub(super) struct MoversGame {
    game: Game,
    mover: Side,
}

impl MoversGame {
    pub(super) fn new(game: &Game) -> Result<Self, Refusal> {
        let mover = game.mover()?;
        check_known(game, mover)?;
        Ok(Self { game: game.clone(), mover })
    }

    pub(super) fn search_memory(&self, computer: &Computer) -> usize {
        computer.search_memory(&self.game)
    }

    pub(super) const fn mover(&self) -> Side {
        self.mover
    }

    pub(super) fn view(&self) -> View<'_> {
        self.game.view(Viewer::Player(self.mover))
    }

    /// Refuses the first illegal move, as `move` would. The reason hangs on no hidden rank.
    pub(super) fn check_legal(&self, moves: &[Move]) -> Result<(), Refusal> {
        let legal = self.game.legal_moves();
        if let Some(&illegal) = moves.iter().find(|played| !legal.contains(played)) {
            self.game.clone().play(illegal)?;
        }
        Ok(())
    }
}

pub(super) fn check_known(game: &Game, side: Side) -> Result<(), Refusal> {
    if game.knows(side) {
        return Ok(());
    }
    Err(Cause::HiddenSetup { side }.into())
}

/// A game that waits for a setup, without one that is not the viewer's. Even its squares would help the other side.
fn own_setup_only(game: &Game, viewer: Viewer) -> Game {
    let mut seen = Game::new(*game.rules());
    if let Viewer::Player(side) = viewer
        && let Some(own) = game.setup(side)
    {
        let placed = seen.set_up(own.clone());
        debug_assert!(placed.is_ok(), "the same rules took this setup before");
    }
    seen
}
