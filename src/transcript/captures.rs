//! The words that differ from run to run, such as links and keys, which a transcript writes as `$NAME`.

use std::collections::BTreeMap;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while1};
use nom::character::complete::char;
use nom::combinator::{recognize, value};
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};
use serde_json::Value;

use super::difference::pair_up;
use super::format::{self, is_name_character};
use super::pattern;
use super::secrets::secrets_in;

/// The first word of each data line that holds a secret, and where JSON has that secret.
const SECRETS: [(&str, &str); 5] = [
    ("key", "/key"),
    ("invite", "/invite"),
    ("invite", "/invites/red"),
    ("invite", "/invites/blue"),
    ("watch", "/watch"),
];
/// A shorter value, such as a side, may stand in a line by chance. It is written as its name only where it already is.
const SHORTEST_SECRET: usize = 16;
/// The names that every transcript has, and that are filled in as a command is sent.
const BUILT_IN: [&str; 2] = ["MIB", "BADBYTE"];

/// The value of each name that has one.
#[derive(Clone, Debug, Default)]
pub(super) struct Captures(BTreeMap<String, String>);

#[derive(Clone, Copy, Debug)]
enum Part<'a> {
    Text(&'a str),
    Name(&'a str),
}

fn parts(pattern: &str) -> Vec<Part<'_>> {
    fn part(input: &str) -> IResult<&str, Part<'_>, ()> {
        alt((
            value(Part::Text("$"), tag("$$")),
            preceded(char('$'), take_while1(is_name_character)).map(Part::Name),
            recognize(char('$')).map(Part::Text),
            take_till1(|character| character == '$').map(Part::Text),
        ))
        .parse(input)
    }
    many0(part).parse(pattern).map(|(_, parts)| parts).unwrap_or_default()
}

impl Captures {
    /// A command with each name replaced by its value, or else the first name that has none.
    pub(super) fn fill<'a>(&self, command: &'a str) -> Result<String, &'a str> {
        let mut filled = String::new();
        for part in parts(command) {
            match part {
                Part::Text(text) => filled += text,
                Part::Name(name) if BUILT_IN.contains(&name) => filled += &format!("${name}"),
                Part::Name(name) => filled += self.0.get(name).ok_or(name)?,
            }
        }
        Ok(filled)
    }

    /// A client's reply as a transcript spells it. The names that are new in it get their values.
    pub(super) fn respell(&mut self, client: &str, expected: &[String], lines: &[String]) -> Vec<String> {
        let paired = pair_up(expected, lines, |expected, line| self.capture(expected, line));
        let mut spelt = Vec::new();
        for (line, pair) in lines.iter().zip(paired) {
            if let Some(expected) = pair {
                spelt.push(expected.clone());
            } else {
                self.name_secrets(client, expected, line);
                spelt.push(self.with_names(line));
            }
        }
        spelt
    }

    /// A line of a live session, with a name for each word that holds a secret.
    pub(super) fn hide(&mut self, client: &str, line: &str) -> String {
        self.name_secrets(client, &[], line);
        for word in line.split([' ', '\t', '"', '\\']).filter(|word| secrets_in(word).next().is_some()) {
            if self.is_new(word) {
                self.name(None, if word.contains('/') { "link" } else { "key" }, word.to_owned());
            }
        }
        self.with_names(line)
    }

    /// A line of a reply, with a harmless key or link for each name that has no value yet.
    pub(super) fn make_up(&mut self, line: &str) -> String {
        loop {
            let name = match self.fill(line) {
                Ok(filled) => return filled,
                Err(name) => name,
            };
            let key = format!("{:032x}", self.0.len() + 1);
            let value = if name.contains("key") { key } else { format!("http://mock.invalid/{key}/") };
            self.0.insert(name.to_owned(), value);
        }
    }

    /// Whether a line fits the expected one. If it does, each new name takes the word that stands in its place.
    pub(super) fn capture(&mut self, expected: &str, line: &str) -> bool {
        let open_start = pattern::open_start(expected);
        let mut tried = self.clone();
        let mut parts = parts(open_start.unwrap_or(expected)).into_iter();
        let rest = parts.try_fold(line, |rest, part| tried.after(part, rest));
        let fits = rest.is_some_and(|rest| rest.is_empty() || open_start.is_some());
        if fits {
            *self = tried;
        }
        fits
    }

    /// What follows this part at the start of a line.
    fn after<'a>(&mut self, part: Part<'_>, line: &'a str) -> Option<&'a str> {
        match part {
            Part::Text(text) => line.strip_prefix(text),
            Part::Name(name) => {
                let word = line.split([' ', '"', ',', '}', ']']).next().filter(|word| !word.is_empty())?;
                let value = self.0.entry(name.to_owned()).or_insert_with(|| word.to_owned());
                line.strip_prefix(value.as_str())
            }
        }
    }

    /// Names the new links and keys in a line: as the expected reply names them, or else after their kind.
    fn name_secrets(&mut self, client: &str, expected: &[String], line: &str) {
        for (kind, pointer) in SECRETS {
            let Some(value) = secret(kind, pointer, line).filter(|value| self.is_new(value)) else { continue };
            let written = expected.iter().find_map(|expected| secret(kind, pointer, expected));
            let written = written.and_then(|word| word.strip_prefix('$').map(str::to_owned));
            let stem = if kind == "key" && !client.is_empty() { format!("{client}_key") } else { kind.to_owned() };
            self.name(written, &stem, value);
        }
    }

    fn is_new(&self, value: &str) -> bool {
        self.0.values().all(|known| known != value)
    }

    /// Gives a value the first name that is free: the one that is wished for, the stem, or the stem with a number.
    fn name(&mut self, wish: Option<String>, stem: &str, value: String) {
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut names = wish.into_iter().chain([stem.to_owned()]).chain(numbered);
        if let Some(name) = names.find(|name| !self.0.contains_key(name)) {
            self.0.insert(name, value);
        }
    }

    fn with_names(&self, line: &str) -> String {
        let mut secrets: Vec<_> = self.0.iter().filter(|(_, value)| value.len() >= SHORTEST_SECRET).collect();
        // One value may hold another.
        secrets.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        let mut line = line.replace('$', "$$");
        for (name, value) in secrets {
            line = line.replace(value, &format!("${name}"));
        }
        line
    }
}

/// The link or key of this kind that a line gives.
fn secret(kind: &str, pointer: &str, line: &str) -> Option<String> {
    if format::is_json(line) {
        let object: Value = serde_json::from_str(line).ok()?;
        return object.pointer(pointer)?.as_str().map(str::to_owned);
    }
    let mut words = line.split(' ').skip_while(|word| word.starts_with('@'));
    words.next().filter(|&first| first == kind)?;
    words.next().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "00112233445566778899aabbccddeeff";

    fn respell(captures: &mut Captures, expected: &str, given: &str) -> String {
        let [expected, given] = [expected, given].map(|text| text.lines().map(str::to_owned).collect::<Vec<_>>());
        captures.respell("ann", &expected, &given).join("\n")
    }

    #[test]
    fn a_name_takes_its_first_word_and_is_then_held_to_it() {
        let mut captures = Captures::default();
        assert_eq!(respell(&mut captures, "seat $side\nok", "seat red\nok"), "seat $side\nok");
        assert_eq!(respell(&mut captures, "turn $side", "turn red"), "turn $side");
        assert_eq!(respell(&mut captures, "turn $side", "turn blue"), "turn blue");
        assert_eq!(captures.fill("resign $side # $$5 $"), Ok("resign red # $5 $".to_owned()));
        assert_eq!(captures.fill("table join $link"), Err("link"));
    }

    #[test]
    fn a_line_that_does_not_fit_captures_nothing() {
        let mut captures = Captures::default();
        assert_eq!(respell(&mut captures, "clock $side 5", "clock red $6"), "clock red $$6");
        assert_eq!(captures.fill("$side"), Err("side"));
    }

    #[test]
    fn new_secrets_get_names() {
        let mut captures = Captures::default();
        assert_eq!(
            respell(&mut captures, "", &format!("key {KEY}\ninvite http://a/{KEY}/")),
            "key $ann_key\ninvite $invite"
        );
        assert_eq!(
            respell(&mut captures, "", &format!("invite http://b/{KEY}/\nkey {KEY}")),
            "invite $invite2\nkey $ann_key"
        );
    }

    #[test]
    fn a_json_line_that_has_changed_keeps_its_names() {
        let mut captures = Captures::default();
        let spelt = respell(&mut captures, r#"{"key":"$mine","old":1}"#, &format!(r#"{{"key":"{KEY}","new":2}}"#));
        assert_eq!(spelt, r#"{"key":"$mine","new":2}"#);
    }
}
