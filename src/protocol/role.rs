//! What a client is to a game, and so what it may see of it.
//!
//! A query is handed a [`Sight`], whose game is private to this file. It gives out only the views that
//! the role allows, so a new query cannot leak a rank.

use std::borrow::Cow;
use std::time::Duration;

use crate::game::{Game, Move, Rules, Side, Status, View, Viewer};
use crate::player::Deal;
use crate::record::{Record, Script};
use crate::refusal::{Code, Refusal};
use crate::table::{Clocks, LiveGame};

/// A client's side in a game of its own, whose other side's ranks it is not to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Seat {
    pub(super) side: Side,
    /// Its player is trusted to take moves back, end the game and use files.
    pub(super) casual: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It sees everything, and moves both sides.
    Referee,
    Seat(Seat),
    /// It has a seat at a table.
    Player {
        side: Side,
        against_computer: bool,
    },
    Spectator,
}

impl Role {
    /// The view that the client may always have.
    pub(super) const fn viewer(self) -> Viewer {
        match self {
            Self::Referee => Viewer::All,
            Self::Seat(Seat { side, .. }) | Self::Player { side, .. } => Viewer::Player(side),
            Self::Spectator => Viewer::Public,
        }
    }

    pub(super) fn forbid(self, what: &str) -> Refusal {
        Code::Forbidden.because(match self {
            Self::Referee => format!("this session may not {what}"),
            Self::Seat(Seat { side, .. }) => format!("the {side} seat may not {what}"),
            Self::Player { side, .. } => format!("at a table, the {side} seat may not {what}"),
            Self::Spectator => format!("a spectator may not {what}"),
        })
    }

    /// Refuses what only the mover may do, on a turn that is not the client's.
    pub(super) fn check_turn(self, status: &Status) -> Result<(), Refusal> {
        match (status, self) {
            (&Status::Turn(mover), _) if self.viewer().owns(mover) => Ok(()),
            (Status::Turn(_), Self::Seat(_)) => {
                Err(self.forbid("do that on the other side's turn; send play to have it move"))
            }
            (Status::Turn(_), Self::Player { .. }) => Err(self.forbid("do that on the other side's turn; send wait")),
            (Status::Turn(_), Self::Referee | Self::Spectator) => Err(self.forbid("do that until the game is over")),
            (Status::Waiting(_) | Status::Over(_), _) => Ok(()),
        }
    }
}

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
        Self { is_past: false, clocks: live.clocks(now), ..Self::of_past(role, live.record(), live.game()) }
    }

    /// `game` is the record's game as it stood at some ply.
    pub(super) fn of_past(role: Role, record: &'a Record, game: &'a Game) -> Self {
        let is_over = record.game().outcome().is_some();
        let status = game.status();
        let clocks = Clocks::after(record, game);
        let at_table = matches!(role, Role::Player { .. } | Role::Spectator);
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

    pub(super) fn comments(&self) -> impl Iterator<Item = (usize, &str)> {
        self.record.comments().take_while(|&(ply, _)| ply <= self.game.history().len())
    }

    /// The viewer that was asked for, if the client may be it, or else the one that it always is.
    pub(super) fn viewer(&self, asked: Option<Viewer>) -> Result<Viewer, Refusal> {
        let own = self.role.viewer();
        let viewer = asked.unwrap_or(own);
        let shows_more = Side::ALL.into_iter().any(|side| viewer.owns(side) && !own.owns(side));
        if shows_more && !self.is_over {
            let whose = if self.role == Role::Spectator { "a player's" } else { "the other side's" };
            return Err(self.role.forbid(&format!("see {whose} ranks until the game is over")));
        }
        Ok(viewer)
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
        let game = match self.viewer(asked)? {
            Viewer::All => Cow::Borrowed(&*self.game),
            viewer => Cow::Owned(self.game.as_seen_by(viewer)),
        };
        Ok(Script { game: &game, notes: self.record }.to_string())
    }

    /// The script of a game that looks the same to the client, with a guess at each rank that it does not know.
    pub(super) fn dealt_script(&self, seed: u64) -> Result<String, Refusal> {
        self.check_advice()?;
        if let Status::Waiting(_) = self.status {
            return Err(Code::NotStarted.because("there is nothing to deal until both sides have a setup"));
        }
        let dealt = self.own_view().deal(Deal::ByBeliefs, seed);
        let dealt = dealt.ok_or_else(|| Code::UnknownRanks.because("no ranks were found that fit this game"))?;
        Ok(Script { game: &dealt, notes: self.record }.to_string())
    }

    /// Refuses the computer's advice to anyone who could pass it to a person's opponent.
    pub(super) fn check_advice(&self) -> Result<(), Refusal> {
        match self.role {
            Role::Referee | Role::Seat(_) | Role::Player { against_computer: true, .. } => Ok(()),
            Role::Player { against_computer: false, .. } | Role::Spectator if self.is_over => Ok(()),
            Role::Player { .. } | Role::Spectator => Err(self.role.forbid("ask the computer until the game is over")),
        }
    }

    /// The game for the computer to advise the mover on.
    pub(super) fn for_advice(&self) -> Result<MoversGame, Refusal> {
        self.check_advice()?;
        self.check_turn()?;
        MoversGame::new(&self.game)
    }

    /// Refuses a client that may not have an answer that hangs on the ranks of both sides.
    pub(super) fn check_all_ranks(&self) -> Result<(), Refusal> {
        match self.role {
            Role::Referee => Ok(()),
            _ if self.is_past && self.is_over => Ok(()),
            _ => Err(self.role.forbid("use this command")),
        }
    }

    pub(super) fn with_all_ranks(&self) -> Result<Game, Refusal> {
        self.check_all_ranks()?;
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

    #[cfg(feature = "web")]
    pub(super) fn search_memory(&self, computer: &crate::player::Computer) -> usize {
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
    Err(Code::UnknownRanks.because(format_args!("this needs the ranks of {side}, which were set up as hidden")))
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
