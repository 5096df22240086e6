//! Gravon's `.xml` files. A DTD is skipped unread, so its entities are never expanded.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{GameType, Replay, outcome, square};
use crate::game::{BySide, Outcome, Ruleset, Side};
use crate::notation::words::{number, whole};
use crate::record::Record;
use crate::record::text::{bad_line, cut_off, expected, line_at};
use crate::refusal::{Cause, FilePart, Refusal};

/// Far deeper than any game's elements, and shallow enough that the open ones take no memory to speak of.
const DEEPEST: usize = 64;
/// The bytes that are kept of a player's name, and allowed for an element's. It is more than a tag holds.
const LONGEST_NAME: usize = 64 << 10;

pub(in crate::record) fn read(text: &str) -> Result<Record, Refusal> {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    // Names are written as their owners typed them, and end tags may differ in case.
    config.allow_dangling_amp = true;
    config.check_end_names = false;
    config.expand_empty_elements = true;
    let fault_at = |offset: u64, cause: Cause| bad_line(line_at(text, offset as usize), cause);
    let (mut document, mut open) = (Document::default(), Vec::new());
    loop {
        let offset = reader.buffer_position();
        let event = reader.read_event().map_err(|_| {
            let place = text.get(offset as usize..).and_then(|rest| rest.split(['\r', '\n']).next());
            let place = place.unwrap_or_default();
            fault_at(offset, Cause::XmlDamaged { found: place.into() })
        })?;
        let step = match event {
            Event::Start(element) if open.len() == DEEPEST => Err(expected(FilePart::XmlLessDepth, element.name().0)),
            Event::Start(element) if element.name().0.len() > LONGEST_NAME => {
                Err(expected(FilePart::XmlShorterName, element.name().0))
            }
            Event::Start(element) => {
                open.push(element.name().0.to_ascii_lowercase());
                document.start(&element)
            }
            Event::End(element) if open.pop().is_some_and(|name| name.eq_ignore_ascii_case(element.name().0)) => {
                document.end(element.local_name().as_ref())
            }
            Event::End(element) => Err(expected(FilePart::XmlEndTag, element.name().0)),
            Event::Eof if open.is_empty() => break,
            Event::Eof => return Err(cut_off(text, FilePart::XmlEndTags)),
            content => {
                document.content(&content);
                Ok(())
            }
        };
        step.map_err(|fault| fault_at(offset, fault))?;
    }
    document.finish(text)
}

/// What has been read so far. Elements that we do not know are skipped.
#[derive(Default)]
struct Document {
    kind: Option<GameType>,
    replay: Option<Replay>,
    names: BySide<Option<String>>,
    /// The side whose `<player>` is open.
    naming: Option<Side>,
    stated: Option<Outcome>,
}

impl Document {
    fn start(&mut self, element: &BytesStart<'_>) -> Result<(), Cause> {
        let attribute = |name| attribute(element, name);
        match element.local_name().as_ref().to_ascii_lowercase().as_str() {
            "game" if self.kind.is_some() => return Err(Cause::GravonSecondGame),
            "game" => self.kind = Some(game_type(&attribute("type")?)?),
            "field" if self.replay.is_some() => return Err(Cause::GravonSecondGame),
            "field" => {
                let kind = self.kind.ok_or_else(|| expected(FilePart::XmlGame, "<field>"))?;
                self.replay = Some(Replay::new(kind, &attribute("content")?)?);
            }
            "move" if self.kind.is_some() => {
                let end = |name| {
                    let value = attribute(name)?;
                    whole(square, &value).ok_or_else(|| expected(FilePart::XmlSquares, &value))
                };
                self.replay.as_mut().ok_or(Cause::NoField)?.play(end("source")?, end("target")?)?;
            }
            "player" => {
                self.naming = match attribute("id")?.as_str() {
                    "1" => Some(Side::Red),
                    "2" => Some(Side::Blue),
                    _ => Side::ALL.into_iter().find(|&side| self.names[side].is_none()),
                };
                if let Some(side) = self.naming {
                    self.names[side] = Some(String::new());
                }
            }
            "result" if self.kind.is_some() => self.stated = Some(result(element)?),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<(), Cause> {
        match name.to_ascii_lowercase().as_str() {
            "player" => self.naming = None,
            "game" if self.replay.is_none() => return Err(Cause::NoField),
            _ => {}
        }
        Ok(())
    }

    /// Only a player's name is text. An entity in it that is not XML's own stays as it was written.
    fn content(&mut self, event: &Event<'_>) {
        let Some(name) = self.naming.and_then(|side| self.names[side].as_mut()) else { return };
        match event {
            Event::Text(text) => append(name, text),
            Event::CData(text) => append(name, text),
            Event::GeneralRef(entity) => {
                let reference = format!("&{};", &**entity);
                name.push_str(unescape(&reference).as_deref().unwrap_or(&reference));
            }
            _ => {}
        }
    }

    fn finish(self, text: &str) -> Result<Record, Refusal> {
        let mut record = match (self.replay, self.stated) {
            (Some(replay), Some(stated)) => replay.finish(stated),
            (Some(replay), None) => replay.record,
            (None, _) => return Err(bad_line(line_at(text, text.trim_end().len()), Cause::XmlNoGame)),
        };
        for side in Side::ALL {
            record.tags.set_player(side, self.names[side].as_deref().unwrap_or_default())?;
        }
        Ok(record)
    }
}

/// Adds text to a name as far as there is room, with XML's own line breaks.
fn append(name: &mut String, text: &str) {
    let room = LONGEST_NAME.saturating_sub(name.len());
    let kept = &text[..text.floor_char_boundary(room)];
    name.push_str(&kept.replace("\r\n", "\n").replace('\r', "\n"));
}

/// The outcome that a `<result>` states. Its winner is counted from 1.
fn result(element: &BytesStart<'_>) -> Result<Outcome, Cause> {
    let (kind, winner) = (attribute(element, "type")?, attribute(element, "winner")?);
    let kind = whole(number, &kind).ok_or_else(|| expected(FilePart::XmlResultType, &kind))?;
    let stated = whole(number, &winner).and_then(|winner| outcome(kind, winner.checked_sub(1)?));
    stated.ok_or_else(|| expected(FilePart::XmlWinner, &winner))
}

/// An attribute's value, which is empty if the element lacks it.
fn attribute(element: &BytesStart<'_>, name: &str) -> Result<String, Cause> {
    // Looking for repeated names would take quadratic time.
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(|_| expected(FilePart::XmlAttributes, element.attributes_raw().trim()))?;
        if attribute.key.0.eq_ignore_ascii_case(name) {
            let value = unescape(&attribute.value).map_err(|_| expected(FilePart::XmlEntity, &attribute.value))?;
            return Ok(value.trim().to_owned());
        }
    }
    Ok(String::new())
}

fn game_type(name: &str) -> Result<GameType, Cause> {
    match name.to_ascii_lowercase().as_str() {
        "classic" => Ok(GameType::Fixed(Ruleset::Classic)),
        "classicfree" => Ok(GameType::FreeSetup),
        "barrage" => Ok(GameType::Fixed(Ruleset::Barrage)),
        "duell" | "duel" => Ok(GameType::Fixed(Ruleset::Duel)),
        other if other.starts_with("ultimate") => Err(Cause::GravonUltimate),
        _ => Err(expected(FilePart::XmlGameType, name)),
    }
}
