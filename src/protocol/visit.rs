//! The commands of a client that sits at a table.

use std::time::Duration;

use super::command::{Change, Query};
use super::reply::Reply;
use super::role::{Role, Sight};
use super::session::Step;
use crate::game::{Rules, Setup};
use crate::notation::Action;
use crate::notation::action::MoveText;
use crate::notation::setup::SetupText;
use crate::player::Computer;
use crate::refusal::Refusal;
use crate::table::{Guest, Request, Table};

/// A client's table, lent to its session for one command.
pub(crate) struct Visit<'a> {
    pub(crate) table: &'a mut Table,
    pub(crate) guest: &'a mut Guest,
    pub(crate) now: Duration,
}

impl Visit<'_> {
    pub(super) fn role(&self) -> Role {
        match self.table.side_of(self.guest.place()) {
            Some(side) => Role::Player { side, against_computer: self.table.has_computer() },
            None => Role::Spectator,
        }
    }

    fn rules(&self) -> &Rules {
        self.table.live().game().rules()
    }

    pub(super) fn ask(self, query: Query<'_>, ply: Option<usize>) -> Result<Step, Refusal> {
        self.table.tick(self.now);
        let (role, live) = (self.role(), self.table.live());
        let Some(ply) = ply else { return query.answer(&Sight::of_present(role, live, self.now)) };
        query.check_allowed(&Sight::of_past(role, live.record(), live.game()))?;
        let (record, game) = self.table.at(ply)?;
        query.answer(&Sight::of_past(role, record, game))
    }

    pub(super) fn change(self, change: Change<'_>) -> Result<Reply, Refusal> {
        self.table.tick(self.now);
        let request = self.request_for(change)?;
        self.table.request(self.guest, request.clone(), self.now)?;
        let status = self.table.status();
        let last_ply = self.table.live().game().history().last();
        Ok(match (request, last_ply) {
            (Request::Setup(setup), _) => Reply::setup(self.rules(), &setup, &status),
            (Request::Move(_), Some(&ply)) => Reply::moved(self.rules(), ply, &status),
            _ => Reply::Changed { status: (&status).into() },
        })
    }

    /// What a change asks of the table, if it is one of the few that a player may make there.
    fn request_for(&self, change: Change<'_>) -> Result<Request, Refusal> {
        let role = self.role();
        let Role::Player { side: own, .. } = role else { return Err(role.forbid("use this command")) };
        let otherwise = match change {
            Change::Act(Action::Move(MoveText { played, ranks: None, spent: None })) => {
                role.check_turn(&self.table.status())?;
                return Ok(Request::Move(played));
            }
            Change::Act(Action::Move(_)) => "give ranks or a time with a move",
            Change::Act(Action::Setup(_, SetupText::Hidden(_))) => "hide its setup from the referee",
            Change::Act(Action::Setup(side, text)) if side == own => {
                self.table.check_setups_open()?;
                return Ok(Request::Setup(text.resolve(self.rules(), side)?));
            }
            Change::AutoSetup(side, given) if side == own => {
                self.table.check_setups_open()?;
                return self.complete(&given.pieces(self.rules(), side)?).map(Request::Setup);
            }
            Change::Act(Action::Setup(..)) | Change::AutoSetup(..) => "set up the other side",
            Change::Act(Action::SetPosition(text)) => return text.resolve(self.rules()).map(Request::Position),
            Change::Act(Action::Resign(side)) if side == own => return Ok(Request::Resign),
            Change::Act(Action::Resign(_)) => "resign for the other side",
            Change::Act(Action::Clock(text)) => return Ok(Request::Clock(text.try_into()?)),
            Change::Offer(offer) => return Ok(Request::Offer(offer)),
            Change::Accept => return Ok(Request::Accept),
            Change::Decline => return Ok(Request::Decline),
            Change::Undo(_) | Change::Redo(_) => "take a move back by itself; send offer undo",
            Change::Act(Action::Declare(_)) => "end the game by itself; send resign or offer draw",
            Change::Act(Action::NewGame(_)) => "start another game; send offer rematch or table leave",
            Change::Act(Action::Tag { .. } | Action::Comment { .. })
            | Change::Play(_)
            | Change::Save(_)
            | Change::Load(_)
            | Change::Import(_)
            | Change::Seat(_) => "use this command",
        };
        Err(role.forbid(otherwise))
    }

    /// Never with the session's player, whose `Seed` the other side might guess.
    fn complete(&self, given: &Setup) -> Result<Setup, Refusal> {
        Ok(Computer::new().complete_setup(self.rules(), given)?)
    }

    pub(super) fn news(self, must_answer: bool) -> Option<Reply> {
        self.table.tick(self.now);
        let news = self.table.news(self.guest).or(must_answer.then(Vec::new))?;
        Some(Reply::news(self.rules(), &news, &self.table.status()))
    }
}
