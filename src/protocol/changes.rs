//! The commands that change a client's own game, and which of them a seat may send.

use std::path::Path;
use std::time::Duration;

use super::Session;
use super::command::Change;
use super::reply::Reply;
use super::role::{MoversGame, Role, Seat, check_known};
use super::search::{GoLimits, Search};
use super::session::Step;
use crate::game::{Move, Side, Start};
use crate::host;
use crate::notation::Action;
use crate::notation::action::MoveText;
use crate::notation::setup::SetupText;
use crate::record::{self, Record, file};
use crate::refusal::{Code, Refusal};
use crate::table::LiveGame;

const GUESSABLE_SEED: &str = "a seat was taken under a Seed below 2^60, which its client can find in seconds, \
                              and with it the other side's ranks; leave Seed unset, or draw it at random";

impl Session {
    pub(super) fn change(&mut self, change: Change<'_>) -> Result<Step, Refusal> {
        let now = self.tick();
        if let Some(seat) = self.seat {
            self.permit(seat, &change)?;
        }
        let reply = match change {
            Change::Play(limits) => return self.prepare_play(limits, now).map(Step::from),
            Change::Act(action) => self.act(action, now)?,
            Change::AutoSetup(side, given) => self.auto_setup(side, &given, now)?,
            Change::Undo(steps) => {
                self.game.undo(steps, now)?;
                self.changed()
            }
            Change::Redo(plies) => {
                let before = self.game.game().history().len();
                self.game.redo(plies, now)?;
                Reply::redo(self.game.game().rules(), self.game.game().history(), before, &self.own_status())
            }
            Change::Save(name) => {
                self.game.record().save(self.path(&name)?)?;
                Reply::Done {}
            }
            Change::Load(name) => self.open(&file::read(self.path(&name)?)?)?,
            Change::Import(content) => self.open(&content)?,
            Change::Seat(seat) => {
                self.seat = Some(seat);
                self.warning = self.options.seed_can_be_guessed().then_some(GUESSABLE_SEED);
                Reply::Done {}
            }
            Change::Offer(_) | Change::Accept | Change::Decline => {
                return Err(Code::NoTable.because("offers are for a table; here, send draw, undo or newgame"));
            }
        };
        self.has_untold_timeout &= self.game.game().outcome().is_some();
        Ok(reply.into())
    }

    /// Refuses each change that could tell a seat the other side's ranks, or that is not its to make.
    fn permit(&self, seat: Seat, change: &Change<'_>) -> Result<(), Refusal> {
        let role = Role::Seat(seat);
        let (allowed, otherwise) = match change {
            Change::Act(Action::NewGame(_) | Action::Tag { .. } | Action::Comment { .. } | Action::Clock(_))
            | Change::Play(_)
            | Change::Offer(_)
            | Change::Accept
            | Change::Decline => return Ok(()),
            Change::Act(Action::Move(MoveText { ranks: Some(_), .. })) => (false, "give ranks with a move"),
            Change::Act(Action::Move(MoveText { spent: Some(_), .. })) => (false, "give a time with a move"),
            Change::Act(Action::Move(_)) => return role.check_turn(&self.own_status()),
            Change::Act(Action::Resign(side)) => (*side == seat.side, "resign for the other side"),
            Change::Act(Action::Setup(_, SetupText::Hidden(_))) => (false, "use this command"),
            Change::Act(Action::Setup(side, _)) => {
                (*side == seat.side, "choose the other side's setup; send auto for it")
            }
            Change::AutoSetup(side, given) => {
                let unguided = matches!(given, SetupText::Squares(pieces) if pieces.is_empty());
                let missing = matches!(self.game.game().start(), Start::Setups(setups) if setups[*side].is_none());
                (*side == seat.side || (unguided && missing), "guide or replace the other side's setup")
            }
            Change::Act(Action::Declare(_))
            | Change::Undo(_)
            | Change::Redo(_)
            | Change::Save(_)
            | Change::Load(_)
            | Change::Import(_) => (seat.casual, "use this command"),
            Change::Act(Action::SetPosition(_)) | Change::Seat(_) => (false, "use this command"),
        };
        if allowed { Ok(()) } else { Err(role.forbid(otherwise)) }
    }

    fn act(&mut self, action: Action<'_>, now: Duration) -> Result<Reply, Refusal> {
        Ok(match self.game.apply(action, now)? {
            record::Change::Played(ply) => Reply::moved(self.game.game().rules(), ply, &self.own_status()),
            record::Change::SetUp(side) => self.echo_setup(side),
            record::Change::Noted => Reply::Done {},
            record::Change::Began | record::Change::Ended => self.changed(),
        })
    }

    pub(super) fn changed(&self) -> Reply {
        Reply::Changed { status: (&self.own_status()).into() }
    }

    fn auto_setup(&mut self, side: Side, given: &SetupText<'_>, now: Duration) -> Result<Reply, Refusal> {
        let game = self.game.game();
        game.check_setups_open()?;
        let given = given.pieces(game.rules(), side)?;
        let setup = self.options.player.complete_setup(game.rules(), &given)?;
        self.game.set_up(setup, now)?;
        Ok(self.echo_setup(side))
    }

    fn echo_setup(&self, side: Side) -> Reply {
        match self.game.game().setup(side).filter(|_| self.role().viewer().owns(side)) {
            Some(setup) => Reply::setup(self.game.game().rules(), setup, &self.own_status()),
            None => self.changed(),
        }
    }

    fn prepare_play(&self, limits: GoLimits, now: Duration) -> Result<Search, Refusal> {
        let game = MoversGame::new(self.game.game())?;
        check_known(self.game.game(), game.mover().other())?;
        Search::play(game, limits, self.game.clocks(now))
    }

    /// Makes the move that the search of `play` found.
    pub(super) fn play_chosen(&mut self, chosen: Option<Move>) -> Result<Reply, Refusal> {
        let chosen = chosen.ok_or_else(|| Code::GameOver.because("the side to move has no move"))?;
        let now = self.tick();
        let ply = self.game.play(chosen, now)?;
        Ok(Reply::played(self.game.game().rules(), ply, &self.own_status()))
    }

    fn path<'a>(&self, name: &'a str) -> Result<&'a Path, Refusal> {
        if self.may_use_files {
            return Ok(Path::new(name));
        }
        Err(Role::Referee.forbid("use files; send record and import instead"))
    }

    pub(super) fn open(&mut self, content: &[u8]) -> Result<Reply, Refusal> {
        let record = Record::read(content)?;
        // Reading takes time, which is not the mover's.
        self.game = LiveGame::new(record, host::now());
        Ok(self.changed())
    }
}
