//! The lines that scripts pour through, which skip the grammar and the [`Reply`](super::reply::Reply).

use std::io::{self, Write};
use std::time::Duration;

use super::reply;
use super::session::{Context, Session};
use crate::game::Move;
use crate::notation::action;

impl Session {
    /// A short cut for a legal `move e4e5` or `undo` in a game with no clock, which is nearly every line.
    ///
    /// It returns false, with nothing changed or written, for a line that must go the long way.
    #[inline(always)]
    pub(super) fn take_short_cut(&mut self, line: &[u8], out: &mut impl Write) -> io::Result<bool> {
        match action::bare_move(line) {
            _ if self.game.has_clock() => Ok(false),
            Some(played) => self.play_bare_move(played, out),
            None if line == b"undo" => self.undo_one(out),
            None => Ok(false),
        }
    }

    #[inline(always)]
    fn play_bare_move(&mut self, played: Move, out: &mut impl Write) -> io::Result<bool> {
        if self.seat.is_some() && self.role(&Context::alone(Duration::ZERO)).check_turn(&self.own_status()).is_err() {
            return Ok(false);
        }
        let Ok(ply) = self.game.play(played, Duration::ZERO) else { return Ok(false) };
        log::debug!("command move");
        reply::write_move(self.options.format, self.game.game(), ply, out)?;
        Ok(true)
    }

    #[inline(never)]
    fn undo_one(&mut self, out: &mut impl Write) -> io::Result<bool> {
        if self.seat.is_some() || self.game.undo(1, Duration::ZERO).is_err() {
            return Ok(false);
        }
        log::debug!("command undo");
        self.write(None, &Ok(self.changed(&Context::alone(Duration::ZERO))), out)?;
        Ok(true)
    }
}
