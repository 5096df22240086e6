//! Names and chat, and their limits.

use std::time::Duration;

use super::journal::TableChange;
use super::news::LogItem;
use super::{Guest, GuestId, News, Place, Table};
use crate::game::Side;
use crate::refusal::{Cause, Refusal};

/// In characters.
const LONGEST_NAME: usize = 64;
const LONGEST_MESSAGE: usize = 500;
/// So many names and messages may come at once, and then one in each `PAUSE`.
const BURST: u32 = 10;
const PAUSE: Duration = Duration::from_secs(2);
/// All that one place may say at a table, where each message counts `OVERHEAD` bytes more than its text.
const MOST_BYTES: usize = 1 << 20;
const OVERHEAD: usize = 64;

/// How much a place has said. All spectators share one, as they could come back under a new one at will.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Voice {
    /// When it would have finished, had it kept to one message in each `PAUSE`.
    busy_until: Duration,
    pub(super) bytes: usize,
}

impl Voice {
    fn check(self, text: &str, longest: usize, now: Duration) -> Result<(), Refusal> {
        if text.chars().count() > longest {
            return Err(Cause::TextTooLong { characters: longest }.into());
        }
        if self.busy_until.saturating_sub(now) > (BURST - 1) * PAUSE {
            return Err(Cause::ChatTooFast { burst: BURST, ms: PAUSE.as_millis() as u64 }.into());
        }
        if self.bytes + text.len() + OVERHEAD > MOST_BYTES {
            return Err(Cause::ChatTooLong { bytes: MOST_BYTES }.into());
        }
        Ok(())
    }

    fn count(&mut self, text: &str, now: Duration) {
        self.busy_until = self.busy_until.max(now) + PAUSE;
        self.bytes += text.len() + OVERHEAD;
    }
}

impl Table {
    /// A blank name takes the name away.
    pub(crate) fn give_name(&mut self, guest: &Guest, side: Side, name: &str, now: Duration) -> Result<(), Refusal> {
        let name = name.trim();
        if name == self.seats[side].own_name.as_deref().unwrap_or_default() {
            return Ok(());
        }
        self.voices[guest.place() as usize].check(name, LONGEST_NAME, now)?;
        self.commit(TableChange::Name(side, name.to_owned()), Some(guest.id), now)
    }

    pub(crate) fn say(&mut self, guest: &Guest, text: String, now: Duration) -> Result<(), Refusal> {
        self.voices[guest.place() as usize].check(&text, LONGEST_MESSAGE, now)?;
        self.commit(TableChange::Say(guest.place(), text), Some(guest.id), now)
    }

    pub(super) fn note_name(&mut self, side: Side, name: &str, by: Option<GuestId>, now: Duration) {
        self.voices[self.place_of(side) as usize].count(name, now);
        self.seats[side].own_name = (!name.is_empty()).then(|| name.into());
        self.label_record();
        self.log.push(LogItem::News(News::Named(side, name.into()), by));
    }

    pub(super) fn note_message(&mut self, place: Place, text: &str, by: Option<GuestId>, now: Duration) {
        self.voices[place as usize].count(text, now);
        let said = News::Said(self.seat_of(place), text.into());
        let is_aside = place == Place::Spectator && self.game().outcome().is_none();
        self.log.push(if is_aside { LogItem::AmongSpectators(said, by) } else { LogItem::News(said, by) });
    }
}
