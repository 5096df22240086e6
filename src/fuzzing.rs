//! What the fuzz targets call. Each function panics when its input breaks a promise of the engine's.

use std::fmt::{Debug, Display};
use std::io;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::Session;
use crate::arena::{Entrant, Setups, Shard, Sprt, UccPlayer};
use crate::game::{Army, Game, Move, Position, Rank, Rule, Rules, Ruleset, Setup, Side, Square, View};
use crate::notation::position::position_text;
use crate::notation::setup::{self, setup_text};
use crate::notation::words;
use crate::player::weights::Weights;
use crate::player::{Agent, Level, Limits};
use crate::record::ucc::wire;
use crate::record::{Record, TimeControl, json_lines};
use crate::refusal::{Code, Refusal};
use crate::server::connect::Address;
use crate::server::{Base, Origin};
use crate::training::{SetupList, checkpoint};
pub use crate::transcript::fuzz as transcript;

/// Longer than any error, since input is shortened before it is quoted.
const LONGEST_ERROR: usize = 2048;

/// One line, sent to a new session.
pub fn command(line: &[u8]) {
    if !line.contains(&b'\n') {
        exchange(&mut new_session(), line);
    }
}

/// Lines sent to one session, of which a refused one must change nothing.
pub fn session(script: &[u8]) {
    let mut session = new_session();
    let mut before = None;
    for line in script.split(|&byte| byte == b'\n') {
        let known = before.take().unwrap_or_else(|| state(&mut session));
        if !exchange(&mut session, line) {
            let after = state(&mut session);
            // Time passes whatever is sent, so a clock may have run out.
            let has_timed_out = after[0].contains("timeout") && !known[0].contains("timeout");
            assert!(after == known || has_timed_out, "a refused line changed {known:?} to {after:?}");
            before = Some(after);
        }
    }
}

/// A setup or a position under each ruleset. One that is accepted reads back the same from its canonical form.
pub fn setup_or_position(text: &str) {
    let read_setup = |rules: &Rules, side, text: &str| words::to_end(setup_text, text)?.resolve(rules, side);
    for rules in Ruleset::ALL.iter().copied().map(Rules::new) {
        for side in Side::ALL {
            match read_setup(&rules, side, text) {
                Ok(placed) => {
                    let canonical = setup::line(&rules, &placed).replace(&format!("setup {side}"), "");
                    assert_eq!(read_setup(&rules, side, &canonical), Ok(placed));
                }
                Err(refusal) => check_refusal(&refusal),
            }
        }
        match words::to_end(position_text, text).and_then(|text| text.resolve(&rules)) {
            Ok(position) => {
                if let Ok(game) = Game::from_position(rules, position) {
                    check_saves(&game.into());
                }
            }
            Err(refusal) => check_refusal(&refusal),
        }
    }
}

/// A file in any format. It is refused with its line, or it survives being saved and loaded.
pub fn file(content: &[u8]) {
    check_loaded(Record::read(content));
}

/// A line of JSON Lines. It is refused with its number, or its game survives being saved and loaded.
pub fn json_line(line: &[u8]) {
    check_loaded(json_lines::read_line(line, 1).map(|game| game.record));
}

fn check_loaded(loaded: Result<Record, Refusal>) {
    match loaded {
        Ok(record) => check_saves(&record),
        Err(refusal) => {
            assert!(refusal.code == Code::BadRecord && refusal.message.starts_with("line "), "{refusal}");
            check_refusal(&refusal);
        }
    }
}

/// A line from a UCC bot or manager. One that is accepted reads back the same from how we write it.
pub fn ucc_line(line: &str) {
    if let Some(row) = wire::line(wire::row, line) {
        assert_eq!(wire::line(wire::row, &row.to_string()), Some(row));
    }
    if let Some(report) = wire::line(wire::report, line) {
        assert_eq!(wire::line(wire::report, &report.to_string()), Some(report));
    }
    if let Some(response) = wire::line(wire::response, line) {
        assert_eq!(wire::line(wire::response, &response.to_string()), Some(response));
    }
    if let Some(played) = wire::line(wire::order, line).and_then(wire::Order::to_move) {
        assert_eq!(wire::Order::of(played).and_then(wire::Order::to_move), Some(played));
    }
}

/// Text as each value that the library reads. One that is accepted reads back the same from how it displays.
pub fn notation(text: &str) {
    reads_back::<Square>(text);
    reads_back::<Move>(text);
    reads_back::<Side>(text);
    reads_back::<Rank>(text);
    reads_back::<Army>(text);
    reads_back::<Setup>(text);
    reads_back::<Position>(text);
    reads_back::<Ruleset>(text);
    reads_back::<Rule>(text);
    reads_back::<Rules>(text);
    reads_back::<Level>(text);
    reads_back::<TimeControl>(text);
}

fn reads_back<T: FromStr<Err = Refusal> + Display + Debug + PartialEq>(text: &str) {
    match text.parse::<T>() {
        Ok(value) => assert_eq!(value.to_string().parse(), Ok(value)),
        Err(refusal) => check_refusal(&refusal),
    }
}

/// Rules on the first line, and then a list of setups for them.
pub fn setup_list(text: &str) {
    let Some((Ok(rules), list)) = text.split_once('\n').map(|(rules, list)| (rules.parse(), list)) else { return };
    if let Err(refusal) = Setups::parse(&rules, list) {
        check_refusal(&refusal);
    }
    let _ = SetupList::parse(list, true, &[rules]);
}

/// Text as the value of each flag that has a grammar of its own. Nothing is started or looked up.
pub fn flag(text: &str) {
    let _ = (text.parse::<Sprt>(), text.parse::<Entrant>(), text.parse::<Origin>(), text.parse::<Base>());
    if let Ok(shard) = text.parse::<Shard>() {
        assert!(shard.to_string().parse::<Shard>().is_ok_and(|again| again.numbers(99).eq(shard.numbers(99))));
    }
    if let Ok(address) = text.parse::<Address>() {
        assert!(address.link().parse::<Address>().is_ok());
    }
}

/// All that a UCC manager sends to our bot in one game.
pub fn manager(input: &[u8]) {
    let player = UccPlayer::new(Hasty, Rules::new(Ruleset::Ucc2012), Limits::nodes(1));
    let _ = player.expect("these are the contest's rules").play(input, io::sink());
}

/// A player that leaves the fuzzer's time to the parser.
struct Hasty;

impl Agent for Hasty {
    fn choose_setup(&mut self, rules: &Rules, side: Side) -> Setup {
        Setup::new(side, rules.home_squares(side).zip(rules.army_of(side).pieces()))
    }

    fn choose_move(&mut self, view: &View<'_>, _: Limits) -> Option<Move> {
        view.legal_moves().first().copied()
    }
}

/// Bytes as a file of the trainer's, and as a place in good weights with what is written there, which must be noticed.
pub fn weights(bytes: &[u8]) {
    static GOOD: LazyLock<Vec<u8>> = LazyLock::new(|| Weights::built_in().to_bytes());

    let _ = (Weights::from_bytes(bytes), checkpoint::read(bytes));
    let Some((place, damage)) = bytes.split_first_chunk() else { return };
    let mut file = GOOD.clone();
    let place = u32::from_le_bytes(*place) as usize % file.len();
    file[place..].iter_mut().zip(damage).for_each(|(byte, new)| *byte = *new);
    assert_eq!(Weights::from_bytes(&file).is_ok(), file == *GOOD);
}

/// A session that cannot touch files, and that answers alike each time that a finding is run.
fn new_session() -> Session {
    let mut session = Session::confined(1);
    assert_eq!(session.reply("setoption Seed 1"), "ok\n");
    session
}

/// All that a client can see of a session's game.
fn state(session: &mut Session) -> [String; 5] {
    ["status", "position", "record", "captured", "comments"].map(|query| session.reply(query))
}

/// Sends a line and checks that it gets one reply, or none if it is blank. Returns whether it was accepted.
fn exchange(session: &mut Session, line: &[u8]) -> bool {
    let text = str::from_utf8(line).ok().map(|text| text.strip_prefix('\u{feff}').unwrap_or(text).trim_ascii_end());
    let words = text.map(words::first_word);
    let reply = match words.flatten().and_then(|(name, rest)| shortened(name, rest)) {
        Some(search) => session.reply(search),
        None => session.reply(line),
    };
    if words == Some(None) {
        assert_eq!(reply, "", "a blank line got a reply");
        return false;
    }
    let lines: Vec<_> = reply.strip_suffix('\n').expect("a reply ends its last line").split('\n').collect();
    let (last, data) = lines.split_last().expect("a command gets a reply");
    assert!(data.iter().all(|line| closing(line).is_none()), "more than one reply: {reply}");
    assert!(last.starts_with('{') || !lines.concat().contains(char::is_control), "a control character: {reply:?}");
    let accepted = closing(last).expect("a reply ends in ok or error");
    assert!(accepted || (data.is_empty() && last.len() < LONGEST_ERROR), "more than a short error: {reply}");
    accepted
}

/// Whether a line that closes a reply says `ok`.
fn closing(line: &str) -> Option<bool> {
    if line.starts_with('{') {
        return serde_json::from_str::<serde_json::Value>(line).expect("a reply in JSON parses")["ok"].as_bool();
    }
    (line.starts_with("ok") || line.starts_with("error")).then(|| line == "ok")
}

/// A search with its work capped, and its other arguments left for the grammar to judge.
fn shortened(name: &str, rest: &str) -> Option<String> {
    match name.to_ascii_lowercase().as_str() {
        "perft" => Some(format!("{name} {}", with_numbers_up_to('2', rest))),
        "go" | "play" if words::first_word(rest).is_none() => Some(format!("{name} nodes 9")),
        "analyse" | "analyze" if !rest.contains("nodes") => Some(format!("{name} nodes 9 {rest}")),
        "go" | "play" | "analyse" | "analyze" => Some(format!("{name} {}", with_numbers_up_to('9', rest))),
        "at" => {
            let (ply, query) = words::first_word(rest)?;
            let (query, arguments) = words::first_word(query).filter(|(it, _)| !it.eq_ignore_ascii_case("at"))?;
            Some(format!("{name} {ply} {}", shortened(query, arguments)?))
        }
        _ => None,
    }
}

fn with_numbers_up_to(most: char, text: &str) -> String {
    let capped = |word: &str| match word.chars().next() {
        Some(first) if word.bytes().all(|byte| byte.is_ascii_digit()) => first.min(most).to_string(),
        _ => word.to_owned(),
    };
    text.split([' ', '\t']).map(capped).collect::<Vec<_>>().join(" ")
}

fn check_refusal(refusal: &Refusal) {
    assert!(refusal.message.len() < LONGEST_ERROR && !refusal.message.contains(char::is_control), "{refusal:?}");
}

fn check_saves(record: &Record) {
    let script = record.to_string();
    let again = Record::read(script.as_bytes()).unwrap_or_else(|refusal| panic!("{refusal} in:\n{script}"));
    assert_eq!((again.to_string(), again.game.status()), (script, record.game.status()));
    assert_eq!((&again.comments, &again.timing), (&record.comments, &record.timing));
    assert_eq!((&again.tags, again.game.history()), (&record.tags, record.game.history()));
}
