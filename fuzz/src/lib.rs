//! What the fuzz targets call. Each function panics when its input breaks a promise of the engine's.

use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use stratego::arena::Setups;
pub use stratego::fuzzing::{flag, manager, transcript};
use stratego::hosting::{first_word, read_line, wire};
use stratego::reply::Info;
use stratego::{
    Army, Command, Format, Level, Move, Position, Rank, Record, Refusal, Reply, Rule, Rules, Ruleset, Session, Setup,
    Side, Square, TimeControl, Viewer, Weights, fuzzing,
};

/// Longer than any error, since input is shortened before it is quoted.
const LONGEST_ERROR: usize = 2048;

/// One line, sent to a new session.
pub fn command(line: &[u8]) {
    if !line.contains(&b'\n') {
        exchange(&mut new_session(), line);
    }
}

/// A command, which reads back as it prints, and then what an engine sent in answer to it.
pub fn reply(text: &str) {
    let Some((Ok(command), reply)) = text.split_once('\n').map(|(line, rest)| (line.parse::<Command>(), rest)) else {
        return;
    };
    let printed = command.to_string();
    assert_eq!(printed.parse::<Command>().map(|again| again.to_string()), Ok(printed));
    let _ = Info::read(reply);
    match Reply::read(&command, reply) {
        Ok(answer) => drop([Format::Text, Format::Json].map(|format| format.render(&answer))),
        Err(unreadable) => assert!(unreadable.to_string().len() < LONGEST_ERROR),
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
    for ruleset in Ruleset::ALL {
        for command in ["setup red", "setup blue", "setposition"] {
            file(format!("newgame {ruleset}\n{command} {text}").as_bytes());
        }
    }
}

/// A file in any format. It is refused with its line, or it survives being saved and loaded.
pub fn file(content: &[u8]) {
    check_loaded(Record::read(content));
}

/// A line of JSON Lines. It is refused with its number, or its game survives being saved and loaded.
pub fn json_line(line: &[u8]) {
    check_loaded(read_line(line, 1).map(|game| game.record));
}

fn check_loaded(loaded: Result<Record, Refusal>) {
    match loaded {
        Ok(record) => check_saves(&record),
        Err(refusal) => {
            assert!(refusal.code() == "bad-record" && refusal.message().starts_with("line "), "{refusal}");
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
    fuzzing::setup_list(rules, list);
}

/// Bytes as a file of the trainer's, and as a place in good weights with what is written there, which must be noticed.
pub fn weights(bytes: &[u8]) {
    static GOOD: LazyLock<Vec<u8>> = LazyLock::new(|| Weights::built_in().to_bytes());

    let _ = Weights::from_bytes(bytes);
    fuzzing::checkpoint(bytes);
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
    let words = text.map(first_word);
    let reply = match words.flatten().and_then(|(name, rest)| shortened(name, rest)) {
        Some(search) => session.reply(search),
        None => session.reply(line),
    };
    if words == Some(None) {
        assert_eq!(reply, "", "a blank line got a reply");
        return false;
    }
    let lines = reply.strip_suffix('\n').expect("a reply ends its last line").split('\n');
    let lines: Vec<_> = lines.map(without_id).collect();
    let (last, data) = lines.split_last().expect("a command gets a reply");
    assert!(data.iter().all(|line| closing(line).is_none()), "more than one reply: {reply}");
    assert!(last.starts_with('{') || !lines.concat().contains(char::is_control), "a control character: {reply:?}");
    let accepted = closing(last).expect("a reply ends in ok or error");
    assert!(accepted || (data.is_empty() && last.len() < LONGEST_ERROR), "more than a short error: {reply}");
    accepted
}

fn without_id(line: &str) -> &str {
    line.split_once(' ').filter(|(id, _)| id.starts_with('@')).map_or(line, |(_, rest)| rest)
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
        "go" | "play" | "review" if first_word(rest).is_none() => Some(format!("{name} nodes 9")),
        "analyse" | "analyze" if !rest.contains("nodes") => Some(format!("{name} nodes 9 {rest}")),
        "go" | "play" | "analyse" | "analyze" | "review" => Some(format!("{name} {}", with_numbers_up_to('9', rest))),
        "autoplay" => Some(format!("{name} plies 2 nodes 9")),
        "wait" => Some(format!("{name} 0")),
        id if id.starts_with('@') => {
            let (command, arguments) = first_word(rest).filter(|(it, _)| !it.starts_with('@'))?;
            Some(format!("{name} {}", shortened(command, arguments)?))
        }
        "at" => {
            let (ply, query) = first_word(rest)?;
            let (query, arguments) = first_word(query).filter(|(it, _)| !it.eq_ignore_ascii_case("at"))?;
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
    assert!(refusal.message().len() < LONGEST_ERROR && !refusal.message().contains(char::is_control), "{refusal:?}");
}

fn check_saves(record: &Record) {
    let script = record.to_string();
    let again = Record::read(script.as_bytes()).unwrap_or_else(|refusal| panic!("{refusal} in:\n{script}"));
    assert_eq!(again.to_string(), script);
    assert!(again.tags().eq(record.tags()) && again.comments().eq(record.comments()), "{script}");
    assert!(again.time_control() == record.time_control() && again.times().eq(record.times()), "{script}");
    let [game, again] = [record.game(), again.game()];
    assert_eq!((again.history(), again.status()), (game.history(), game.status()));
    assert_eq!(again.view(Viewer::All).position(), game.view(Viewer::All).position());
}
