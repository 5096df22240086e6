//! Who may do what. Every `forbidden` of the protocol comes from here.

use super::command::{AtTable, Command, Query, Seat, TableCommand};
use crate::game::{Game, Side, Start, Status, Viewer};
use crate::notation::{Action, MoveText, SetupText};
use crate::refusal::{Cause, Deed, Refusal, Who};
use crate::table::{Guest, Place, Table, TableSeat};

/// How a client has come to its session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    /// By a pipe, or by a server's own address.
    Full,
    /// By the link of a table.
    Link {
        /// The game at that table has its result. It matters only to a search.
        game_is_over: bool,
    },
}

/// What a client is to the game that its commands go to.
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
    /// It has opened a table for two others, and sees what a spectator does.
    Arbiter,
}

/// All that decides what a client may send.
pub(super) struct Rights<'a> {
    pub(super) role: Role,
    pub(super) admission: Admission,
    pub(super) may_use_files: bool,
    pub(super) game: &'a Game,
    pub(super) table: Option<(&'a Table, &'a Guest)>,
}

/// What a role may not do.
type Ban = Option<Deed>;

const fn unless(is_allowed: bool, ban: Deed) -> Ban {
    if is_allowed { None } else { Some(ban) }
}

impl Rights<'_> {
    pub(super) fn check(&self, command: &Command) -> Result<(), Refusal> {
        self.check_admission(command)?;
        let ban = match (command, self.role) {
            (Command::Ask(query), _) => return self.check_query(query, false),
            (Command::At(_, query), _) => return self.check_query(query, true),
            (Command::Table(command), _) => return self.check_seating(command),
            (Command::SetOption { name, .. }, role) => {
                unless(role == Role::Referee || !name.eq_ignore_ascii_case("Seed"), Deed::SetSeed)
            }
            (
                Command::Hello
                | Command::IsReady
                | Command::Help(_)
                | Command::Stop(_)
                | Command::Cancel(_)
                | Command::Quit
                | Command::Wait(_),
                _,
            )
            | (_, Role::Referee) => None,
            (_, Role::Seat(seat)) => self.ban_for_seat(seat, command),
            (_, Role::Player { side, .. }) => ban_for_player(side, command),
            (Command::AtTable(AtTable::Say(_)), _) => None,
            (_, Role::Spectator) => Some(Deed::UseCommand),
            (_, Role::Arbiter) => ban_for_arbiter(command),
        };
        if let Some(ban) = ban {
            return Err(self.role.forbid(ban));
        }
        match command {
            Command::Act(Action::Move(_)) => self.role.check_turn(&self.game.status()),
            Command::Act(Action::Clock(_)) => self.check_opener_alone(Deed::SetClock),
            Command::AtTable(AtTable::Patience(_)) => self.check_opener_alone(Deed::SetPatience),
            Command::AtTable(AtTable::Abort)
                if self.table.is_some_and(|(table, _)| table.opener() == Place::Arbiter) =>
            {
                Err(self.role.forbid(Deed::AbortArbitrated))
            }
            Command::Act(Action::SetPosition(_)) => self.check_opener_alone(Deed::SetPosition),
            Command::Save(_) | Command::Load(_) if !self.may_use_files => Err(Role::Referee.forbid(Deed::UseFiles)),
            _ => Ok(()),
        }
    }

    fn check_admission(&self, command: &Command) -> Result<(), Refusal> {
        let cause = match (self.admission, command) {
            (
                Admission::Link { .. },
                Command::Table(TableCommand::Open(..) | TableCommand::Arbitrate(_) | TableCommand::List(_)),
            ) => Cause::BeyondLink,
            // Not even about a game of its own, which may be a copy of the table's.
            (Admission::Link { game_is_over: false }, _) if command.is_search() => Cause::SearchByLink,
            _ => return Ok(()),
        };
        Err(cause.into())
    }

    /// Refuses what is forbidden at every ply. Whose turn it is, only a sight of that ply can tell.
    fn check_query(&self, query: &Query, is_past: bool) -> Result<(), Refusal> {
        let is_over = self.game.outcome().is_some();
        match query {
            Query::Board(asked)
            | Query::Show(asked)
            | Query::Svg(asked, _)
            | Query::Position(asked)
            | Query::Record(asked) => self.role.grant_view(*asked, is_over).map(drop),
            Query::Go(_)
            | Query::Analyse { .. }
            | Query::Review { .. }
            | Query::Beliefs(_)
            | Query::SideBeliefs(_)
            | Query::Deal(_) => self.role.check_advice(is_over),
            Query::Perft(_) => self.role.check_all_ranks(is_past && is_over),
            Query::Rules
            | Query::Battles
            | Query::Status
            | Query::Legal(_)
            | Query::Captured
            | Query::History
            | Query::Events(_)
            | Query::Odds(_)
            | Query::SideOdds(_)
            | Query::Tags
            | Query::Comments
            | Query::Clock
            | Query::CheckSetup(..) => Ok(()),
        }
    }

    fn check_seating(&self, command: &TableCommand) -> Result<(), Refusal> {
        match command {
            TableCommand::Computer(_) if self.role == Role::Arbiter => Err(self.role.forbid(Deed::SeatComputer)),
            TableCommand::Computer(_) => self.check_opener_alone(Deed::SeatComputer),
            TableCommand::Invite(side) => self.check_invitation(*side),
            TableCommand::Open(..)
            | TableCommand::Arbitrate(_)
            | TableCommand::Join(_)
            | TableCommand::Describe
            | TableCommand::Record(_)
            | TableCommand::List(_)
            | TableCommand::Leave => Ok(()),
        }
    }

    fn check_invitation(&self, side: Option<Side>) -> Result<(), Refusal> {
        let Some((table, guest)) = self.table else { return Ok(()) };
        if guest.place() != table.opener() {
            return Err(Cause::OpenerInvites.into());
        }
        let side = table.seat_to_free(side)?;
        if table.place_of(side) == guest.place() {
            return Err(self.role.forbid(Deed::GiveSeatAway));
        }
        if table.is_taken_for_good(side) {
            return Err(Cause::SeatTakenForGood.into());
        }
        Ok(())
    }

    /// A player may change the terms only until somebody has come to play under them.
    fn check_opener_alone(&self, deed: Deed) -> Result<(), Refusal> {
        let Some((table, guest)) = self.table else { return Ok(()) };
        let is_alone = self.role == Role::Arbiter || Side::ALL.into_iter().any(|side| table.is_free(side));
        if guest.place() == table.opener() && is_alone {
            return Ok(());
        }
        Err(Cause::OpenerAlone { deed }.into())
    }

    /// Bans each change that could tell a seat the other side's ranks, or that is not its to make.
    fn ban_for_seat(&self, seat: Seat, command: &Command) -> Ban {
        match command {
            Command::Act(Action::NewGame(_) | Action::Tag { .. } | Action::Comment { .. } | Action::Clock(_))
            | Command::Play(_)
            | Command::AtTable(_) => None,
            Command::Act(Action::Move(MoveText { ranks: Some(_), .. })) => Some(Deed::GiveRanks),
            Command::Act(Action::Move(MoveText { spent, .. })) => unless(spent.is_none(), Deed::GiveTime),
            Command::Act(Action::Resign(side)) => unless(*side == seat.side, Deed::ResignForOther),
            Command::Act(Action::Setup(_, SetupText::Hidden(_))) => Some(Deed::UseCommand),
            Command::Act(Action::Setup(side, _)) => unless(*side == seat.side, Deed::ChooseOtherSetup),
            Command::AutoSetup(side, given) => {
                let is_missing = matches!(self.game.start(), Start::Setups(setups) if setups[*side].is_none());
                let is_unguided = *given == SetupText::default();
                unless(*side == seat.side || (is_unguided && is_missing), Deed::GuideOtherSetup)
            }
            Command::Act(Action::Declare(_))
            | Command::Undo(_)
            | Command::Redo(_)
            | Command::Save(_)
            | Command::Load(_)
            | Command::Import(_) => unless(seat.casual, Deed::UseCommand),
            // A command that is not named here is banned, so that a new one cannot leak.
            _ => Some(Deed::UseCommand),
        }
    }
}

fn ban_for_player(own: Side, command: &Command) -> Ban {
    match command {
        Command::Act(
            Action::Move(MoveText { ranks: None, spent: None, .. }) | Action::SetPosition(_) | Action::Clock(_),
        )
        | Command::AtTable(_) => None,
        Command::Act(Action::Move(_)) => Some(Deed::GiveRanksOrTime),
        Command::Act(Action::Setup(_, SetupText::Hidden(_))) => Some(Deed::HideSetup),
        Command::Act(Action::Setup(side, _)) | Command::AutoSetup(side, _) => unless(*side == own, Deed::SetUpOther),
        Command::Act(Action::Resign(side)) => unless(*side == own, Deed::ResignForOther),
        Command::Undo(_) | Command::Redo(_) => Some(Deed::Undo),
        Command::Act(Action::Declare(_)) => Some(Deed::EndGame),
        Command::Act(Action::NewGame(_)) => Some(Deed::StartGame),
        _ => Some(Deed::UseCommand),
    }
}

const fn ban_for_arbiter(command: &Command) -> Ban {
    match command {
        Command::Act(Action::Clock(_) | Action::Tag { .. } | Action::Declare(_))
        | Command::AtTable(AtTable::Patience(_)) => None,
        _ => Some(Deed::UseCommand),
    }
}

impl Role {
    pub(super) fn at(table: &Table, guest: &Guest) -> Self {
        match table.seat_of(guest.place()) {
            TableSeat::Player(side) => Self::Player { side, against_computer: table.has_computer() },
            TableSeat::Spectator => Self::Spectator,
            TableSeat::Arbiter => Self::Arbiter,
        }
    }

    /// The view that the client may always have.
    pub(super) const fn viewer(self) -> Viewer {
        match self {
            Self::Referee => Viewer::All,
            Self::Seat(Seat { side, .. }) | Self::Player { side, .. } => Viewer::Player(side),
            Self::Spectator | Self::Arbiter => Viewer::Public,
        }
    }

    fn forbid(self, deed: Deed) -> Refusal {
        let who = match self {
            Self::Referee => Who::Session,
            Self::Seat(Seat { side: Side::Red, .. }) => Who::RedSeat,
            Self::Seat(Seat { side: Side::Blue, .. }) => Who::BlueSeat,
            Self::Player { side: Side::Red, .. } => Who::RedPlayer,
            Self::Player { side: Side::Blue, .. } => Who::BluePlayer,
            Self::Spectator => Who::Spectator,
            Self::Arbiter => Who::Arbiter,
        };
        Cause::MayNot { who, deed }.into()
    }

    /// The viewer that was asked for, if the client may be it, or else the one that it always is.
    pub(super) fn grant_view(self, asked: Option<Viewer>, is_over: bool) -> Result<Viewer, Refusal> {
        let own = self.viewer();
        let viewer = asked.unwrap_or(own);
        let shows_more = Side::ALL.into_iter().any(|side| viewer.owns(side) && !own.owns(side));
        if shows_more && !is_over {
            let deed = if own == Viewer::Public { Deed::SeePlayerRanks } else { Deed::SeeOtherRanks };
            return Err(self.forbid(deed));
        }
        Ok(viewer)
    }

    /// Refuses what only the mover may do, on a turn that is not the client's.
    pub(super) fn check_turn(self, status: &Status) -> Result<(), Refusal> {
        match (status, self) {
            (&Status::Turn(mover), _) if self.viewer().owns(mover) => Ok(()),
            (Status::Turn(_), Self::Seat(_)) => Err(self.forbid(Deed::ActBeforePlay)),
            (Status::Turn(_), Self::Player { .. }) => Err(self.forbid(Deed::ActBeforeWait)),
            (Status::Turn(_), Self::Referee | Self::Spectator | Self::Arbiter) => {
                Err(self.forbid(Deed::ActBeforeResult))
            }
            (Status::Waiting(_) | Status::Over(_), _) => Ok(()),
        }
    }

    /// Refuses the computer's advice to anyone who could pass it to a person's opponent.
    pub(super) fn check_advice(self, is_over: bool) -> Result<(), Refusal> {
        match self {
            Self::Referee | Self::Seat(_) | Self::Player { against_computer: true, .. } => Ok(()),
            Self::Player { .. } | Self::Spectator | Self::Arbiter if is_over => Ok(()),
            Self::Player { .. } | Self::Spectator | Self::Arbiter => Err(self.forbid(Deed::AskComputer)),
        }
    }

    /// Refuses an answer that hangs on the ranks of both sides, unless it looks back on a game that is over.
    pub(super) fn check_all_ranks(self, looks_back_from_result: bool) -> Result<(), Refusal> {
        if self == Self::Referee || looks_back_from_result { Ok(()) } else { Err(self.forbid(Deed::UseCommand)) }
    }
}
