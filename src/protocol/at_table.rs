//! The commands that only a client at a table can use, and those by which it comes to one.

use rand::RngExt;

use super::command::{AtTable, TableCommand};
use super::reply::Reply;
use super::session::{Context, Next};
use crate::game::{Rules, Side};
use crate::host;
use crate::refusal::{Cause, Refusal};
use crate::table::{Guest, Place, Table, TableSeat};

/// The part of a `table` command that is a server's.
#[derive(Debug)]
pub enum Seating {
    /// With no side, the opener is the arbiter.
    Open(Option<Side>, Box<Rules>),
    /// A link or a key.
    Join(String),
    /// This seat has been freed, and needs a new invitation.
    Invite(Place),
    /// The client goes back to its own game.
    Leave,
    /// The client asks for the stored record of this finished game at its table, counted from 1.
    Record(usize),
    /// The client asks for the tables from this number on.
    List(usize),
}

impl Context<'_> {
    fn seated(&mut self) -> Result<(&mut Table, &mut Guest), Refusal> {
        let no_table = || Refusal::from(Cause::NotAtTable);
        self.table.as_mut().map(|(table, guest)| (&mut **table, &mut **guest)).ok_or_else(no_table)
    }
}

impl TableCommand {
    pub(super) fn carry_out(self, context: &mut Context<'_>) -> Result<Next, Refusal> {
        let now = context.now;
        Ok(Next::Seating(match self {
            Self::Open(side, rules) => {
                let side = side.unwrap_or_else(|| if host::chance().random() { Side::Red } else { Side::Blue });
                Seating::Open(Some(side), Box::new(rules.resolve()?))
            }
            Self::Arbitrate(rules) => Seating::Open(None, Box::new(rules.resolve()?)),
            Self::Join(secret) => Seating::Join(secret),
            Self::Leave => Seating::Leave,
            Self::List(first) => Seating::List(first),
            Self::Invite(side) => {
                let (table, guest) = context.seated()?;
                let side = table.seat_to_free(side)?;
                table.free_seat(guest, side, now)?;
                Seating::Invite(table.place_of(side))
            }
            Self::Record(game) => {
                context.seated()?.0.check_finished(game)?;
                Seating::Record(game)
            }
            Self::Describe => {
                let (table, guest) = context.seated()?;
                return Ok(Reply::table(table, guest.place(), now).into());
            }
            Self::Computer(level) => {
                let level = level.parse()?;
                let (table, guest) = context.seated()?;
                table.seat_computer(guest, level, now)?;
                return Ok(Reply::Changed { status: table.status() }.into());
            }
        }))
    }
}

impl AtTable {
    pub(super) fn carry_out(self, context: &mut Context<'_>) -> Result<Reply, Refusal> {
        let now = context.now;
        let (table, guest) = context.seated()?;
        let side = match table.seat_of(guest.place()) {
            TableSeat::Player(side) => Ok(side),
            TableSeat::Spectator | TableSeat::Arbiter => Err(Cause::NotSeated),
        };
        match self {
            Self::Offer(kind) => table.offer(guest, side?, kind, now)?,
            Self::Accept(kind) => table.accept(guest, side?, kind, now)?,
            Self::Decline(kind) => table.decline(guest, side?, kind, now)?,
            Self::Abort => table.abort(guest, now)?,
            Self::Patience(time) => table.set_patience(guest, time, now)?,
            Self::Claim { draw } => table.claim(guest, side?, draw, now)?,
            Self::Name(name) => return table.give_name(guest, side?, &name, now).map(|()| Reply::Done {}),
            Self::Say(text) => return table.say(guest, text, now).map(|()| Reply::Done {}),
        }
        Ok(Reply::Changed { status: table.status() })
    }
}
