//! The game behind a session, and what a seat may do with it.
//!
//! The game is private to this file. Other code gets a [`View`] that the seat allows, or all of
//! the game from [`Table::unseated`], which a seat refuses. So a new command cannot leak a rank,
//! and it is forbidden under a seat until it is added to [`Table::permit`].

use super::command::{Command, Search};
use super::options::Name;
use super::reply::Reply;
use crate::game::{Move, Rules, Setup, Side, Start, Status, View, Viewer};
use crate::notation::Action;
use crate::notation::setup::SetupText;
use crate::record::{Change, Record};
use crate::refusal::{Code, Refusal};

#[derive(Debug, Default)]
pub(super) struct Table {
    record: Record,
    seat: Option<Side>,
}

impl Table {
    /// Refuses every command that is not known to be safe from the seat, if there is one.
    #[inline]
    pub(super) fn permit(&self, command: &Command<'_>) -> Result<(), Refusal> {
        let Some(seat) = self.seat else { return Ok(()) };
        let others_turn = self.record.game.mover() == Ok(seat.other());
        let (allowed, otherwise) = match command {
            Command::Hello
            | Command::IsReady
            | Command::Help(_)
            | Command::Rules
            | Command::Status
            | Command::Captured
            | Command::History
            | Command::Events(_)
            | Command::Odds(_)
            | Command::Stop
            | Command::Quit
            | Command::Search(Search::Play(_))
            | Command::Act(Action::NewGame(_) | Action::Tag { .. }) => return Ok(()),
            Command::Board(view) | Command::Show(view) | Command::Position(view) | Command::Record(view) => {
                return self.viewer(*view).map(drop);
            }
            Command::Act(Action::Move(_, Some(_))) => (false, "give ranks with a move"),
            Command::Act(Action::Move(_, None))
            | Command::Legal(_)
            | Command::Search(Search::Go(_) | Search::GoInfinite) => {
                (!others_turn, "do that on the other side's turn; send play to have it move")
            }
            Command::Act(Action::Resign(side)) => (*side == seat, "resign for the other side"),
            Command::Act(Action::Setup(side, SetupText::Rows(_) | SetupText::Squares(_))) => {
                (*side == seat, "choose the other side's setup; send auto for it")
            }
            Command::AutoSetup(side, given) => {
                let unguided = matches!(given, SetupText::Squares(pieces) if pieces.is_empty());
                let missing = self.setup_of(*side).is_none();
                let open = missing && matches!(self.record.game.start(), Start::Setups(_));
                (*side == seat || (unguided && open), "guide or replace the other side's setup")
            }
            Command::SetOption { name, .. } => (Name::find(name) != Ok(Name::Seed), "set the seed"),
            _ => (false, "use this command"),
        };
        if allowed { Ok(()) } else { Err(forbidden(seat, otherwise)) }
    }

    pub(super) fn take_seat(&mut self, side: Side) -> Result<(), Refusal> {
        self.unseated()?;
        self.seat = Some(side);
        Ok(())
    }

    pub(super) fn has_seat(&self) -> bool {
        self.seat.is_some()
    }

    /// The whole game, for a client that has no seat.
    pub(super) fn unseated(&mut self) -> Result<&mut Record, Refusal> {
        match self.seat {
            None => Ok(&mut self.record),
            Some(seat) => Err(forbidden(seat, "use this command")),
        }
    }

    fn viewer(&self, asked: Option<Viewer>) -> Result<Viewer, Refusal> {
        let Some(seat) = self.seat else { return Ok(asked.unwrap_or(Viewer::All)) };
        let viewer = asked.unwrap_or(Viewer::Player(seat));
        if viewer.owns(seat.other()) && self.record.game.outcome().is_none() {
            return Err(forbidden(seat, "see the other side's ranks until the game is over"));
        }
        Ok(viewer)
    }

    /// The view that was asked for, or else the widest that the client may always have.
    pub(super) fn view(&self, asked: Option<Viewer>) -> Result<View<'_>, Refusal> {
        Ok(self.record.game.view(self.viewer(asked)?))
    }

    /// The script of the game as a viewer saw it.
    pub(super) fn script(&self, asked: Option<Viewer>) -> Result<String, Refusal> {
        match self.viewer(asked)? {
            Viewer::All => Ok(self.record.to_string()),
            viewer => {
                let game = self.record.game.as_seen_by(viewer);
                Ok(Record { game, tags: self.record.tags.clone() }.to_string())
            }
        }
    }

    #[inline]
    pub(super) fn rules(&self) -> &Rules {
        self.record.game.rules()
    }

    #[inline(always)]
    pub(super) fn status(&self) -> Status {
        self.record.game.status()
    }

    /// The side to move and its view, for the computer player. Only its move may reach a seat across the table.
    pub(super) fn mover(&self, will_play: bool) -> Result<(Side, View<'_>), Refusal> {
        let side = self.record.game.mover()?;
        self.check_known(side)?;
        if will_play {
            self.check_known(side.other())?;
        }
        Ok((side, self.record.game.view(Viewer::Player(side))))
    }

    pub(super) fn check_known(&self, side: Side) -> Result<(), Refusal> {
        if self.record.game.knows(side) {
            return Ok(());
        }
        Err(Code::UnknownRanks.because(format_args!("this needs the ranks of {side}, which were set up as hidden")))
    }

    pub(super) fn check_setups_open(&self) -> Result<(), Refusal> {
        Ok(self.record.game.check_setups_open()?)
    }

    /// Carries out an action that was [permitted](Self::permit).
    #[inline]
    pub(super) fn act(&mut self, action: Action<'_>) -> Result<Reply, Refusal> {
        Ok(match self.record.apply(action)? {
            Change::Played(ply) => Reply::Moved(ply, self.status()),
            Change::SetUp(side) => self.echo(side),
            Change::Tagged => Reply::Done,
            Change::Status => Reply::Changed(self.status()),
        })
    }

    /// Does what [`permit`](Self::permit) and [`act`](Self::act) do for a move without ranks, as nearly every line is.
    #[inline(always)]
    pub(super) fn bare_move(&mut self, played: Move) -> Result<Reply, Refusal> {
        if self.has_seat() {
            self.permit(&Command::Act(Action::Move(played, None)))?;
        }
        let ply = self.record.game.play(played)?;
        Ok(Reply::Moved(ply, self.status()))
    }

    /// Places a setup that the computer chose.
    pub(super) fn set_up(&mut self, setup: Setup) -> Result<Reply, Refusal> {
        let side = setup.side();
        self.record.game.set_up(setup)?;
        Ok(self.echo(side))
    }

    /// Plays a move that the computer chose.
    pub(super) fn play(&mut self, chosen: Move) -> Result<Reply, Refusal> {
        let ply = self.record.game.play(chosen)?;
        Ok(Reply::Played(ply, self.status()))
    }

    fn echo(&self, side: Side) -> Reply {
        Reply::SetUp(self.setup_of(side).filter(|_| self.seat != Some(side.other())).cloned(), self.status())
    }

    fn setup_of(&self, side: Side) -> Option<&Setup> {
        match self.record.game.start() {
            Start::Setups(setups) => setups[side].as_ref(),
            Start::Position(_) => None,
        }
    }
}

fn forbidden(seat: Side, what: &str) -> Refusal {
    Code::Forbidden.because(format_args!("the {seat} seat may not {what}"))
}
