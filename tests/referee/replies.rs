//! Replies as values, which read back from text and from JSON.

use std::collections::HashSet;

use stratego::reply::{Answer, Info, NumberedPly};
use stratego::{Command, Event, Format, Rank, Reply, Session};

use crate::transcript::{all_golden_files, golden_files};

#[track_caller]
fn read(command: &str, text: &str) -> Answer {
    Reply::read(&command.parse().unwrap(), text).unwrap_or_else(|error| panic!("{command}: {text}: {error}"))
}

/// What is printed reads back, and prints the same again. Only text leaves anything out.
#[track_caller]
fn check_round_trips(command: &Command, answer: &Answer) {
    let [json, text] = [Format::Json, Format::Text].map(|format| {
        let printed = format.render(answer);
        let back = Reply::read(command, &printed).unwrap_or_else(|error| panic!("{command}: {printed}: {error}"));
        assert_eq!(format.render(&back), printed, "{command}");
        back
    });
    assert_eq!(json, *answer, "{command}");
    let is_rounded = matches!(
        answer,
        Ok(Reply::Odds { .. }
            | Reply::Beliefs { .. }
            | Reply::SideOdds { .. }
            | Reply::SideBeliefs { .. }
            | Reply::Analyse { .. })
    );
    let says_less = matches!(answer, Ok(Reply::Board { .. } | Reply::Position { .. } | Reply::Clock { .. }));
    match (&text, answer) {
        (Err(text), Err(refusal)) => assert_eq!((text.words(), text.message()), (refusal.words(), refusal.message())),
        _ => assert!(is_rounded || says_less || text == *answer, "{command}: {text:?}"),
    }
}

#[test]
fn every_whole_reply_in_the_golden_files_reads_back_to_its_own_bytes() {
    let mut kinds = HashSet::new();
    for exchange in all_golden_files().into_iter().flat_map(|(_, case)| case.exchanges) {
        if exchange.reply.is_empty() || exchange.reply.iter().any(|line| line.ends_with(" ...")) {
            continue;
        }
        // A line that is no command gets a refusal, which reads the same after any.
        let with_id = exchange.command.strip_prefix('@').and_then(|line| line.split_once(' '));
        let id = with_id.and_then(|(id, _)| id.parse().ok());
        let command = with_id.map_or(&*exchange.command, |(_, command)| command).parse().unwrap_or(Command::IsReady);
        let printed = exchange.reply.join("\n").replace("$side", "red") + "\n";
        let answer = Reply::read(&command, &printed).unwrap_or_else(|error| panic!("{command}: {printed}: {error}"));
        let format = if printed.starts_with('{') { Format::Json } else { Format::Text };
        assert_eq!(format.render_for(id, &answer), printed, "{command}");
        check_round_trips(&command, &answer);
        kinds.extend(answer.as_ref().map(std::mem::discriminant));
    }
    assert!(kinds.len() >= 28, "{}", kinds.len());
}

/// This also reaches the replies of which the files give only the start.
#[test]
fn a_session_answers_the_golden_commands_with_values_that_read_back() {
    for (_, case) in golden_files() {
        let mut session = Session::confined(1);
        for command in case.exchanges.iter().filter_map(|exchange| exchange.command.parse::<Command>().ok()) {
            let command = match command.to_string().split(' ').next() {
                Some(name @ ("go" | "play" | "analyse" | "review")) => format!("{name} nodes 1").parse().unwrap(),
                _ if command.is_search() => continue,
                _ => command,
            };
            check_round_trips(&command, &session.ask(&command));
        }
    }
}

#[test]
fn what_a_later_version_may_add_is_skipped() {
    let json = r#"{"ok":true,"type":"wait","mood":1,"news":[{"type":"waved"},{"type":"ply","ply":1,"side":"red",
        "move":"pass","events":[{"type":"yawn"},{"type":"passed","side":"red","at":3}]}],
        "status":{"state":"turn","side":"blue","since":0}}"#;
    for (command, grown, plain) in [
        ("status", "weather fine\nply 3 of 9\nturn blue 17\nok\n", "ply 3\nturn blue\nok\n"),
        ("move a1a2", "moved red a1 a2 fast\nyawn red\nturn blue\nok", "moved red a1 a2\nturn blue\nok\n"),
        ("go", "info depth 1\nbestmove a1a2 ponder b1b2\r\nok\r\n", "bestmove a1a2\nok\n"),
        ("wait", "waved red hi\noffer red tea\nabsent red\nwaiting red\nok", "absent red\nwaiting red\nok\n"),
        ("wait", &json.replace('\n', ""), "ply 1\npassed red\nturn blue\nok\n"),
    ] {
        assert_eq!(read(command, grown).unwrap().to_string(), plain);
    }
    let rules = Session::new().reply("rules");
    assert_eq!(read("rules", &format!("rule fog on\n{rules}")), read("rules", &rules));
}

#[test]
fn a_refusal_reads_back_also_with_a_code_or_a_reason_that_is_new() {
    for (line, code, words) in [
        ("error syntax no good\n", "syntax", ("syntax", None)),
        ("error too-loud no good\n", "unknown", ("too-loud", None)),
        ("error illegal-move lake no good\n", "illegal-move", ("illegal-move", Some("lake"))),
        ("error illegal-move fog no good\n", "illegal-move", ("illegal-move", Some("fog"))),
    ] {
        let answer = read("pass", line);
        check_round_trips(&Command::IsReady, &answer);
        assert_eq!(Format::Text.render(&answer), line);
        let refusal = answer.unwrap_err();
        assert_eq!((refusal.code(), refusal.words(), refusal.message()), (code, words, "no good"));
    }
}

#[test]
fn a_reply_that_is_cut_off_or_malformed_is_not_read() {
    for (command, text, cause) in [
        ("status", "", "neither ok"),
        ("status", "ply 3\nturn red\n", "neither ok"),
        ("status", "ply 3\nok", "no status line"),
        ("legal", "legal a1a2 z9\nok", "\"legal a1a2 z9\" is malformed"),
        ("events", "ply 1\nply 2\npassed red\nok", "no attack, moved or passed"),
        ("status", r#"{"ok":true,"type":"status"}"#, "missing field"),
    ] {
        let error = Reply::read(&command.parse().unwrap(), text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn events_and_info_are_typed() {
    let text = "attack red a1 a2 soldier spy win\nremove blue a2 spy\nmoved red a1 a2\nturn blue\nok\n";
    let Ok(Reply::Move { events, .. }) = read("move a1a2", text) else { panic!() };
    assert_eq!(events.ranks(), Some((Rank::Miner, Rank::Spy)));
    assert!(matches!(events.iter().nth(1), Some(Event::Remove { rank: Rank::Spy, .. })));
    // A server holds one of these for each ply of `events`.
    assert!(size_of::<NumberedPly>() <= 32);

    let info = Info::read("info depth 2 nodes 30 time 4 score -5 pv a1a2\ninfo candidate a1a2 0.5 pv a1a2").unwrap();
    let Info::Search(search) = &info else { panic!("{info:?}") };
    assert_eq!(
        (search.depth, search.nodes, search.time, search.score, search.candidates[0].score),
        (2, 30, 4, -5, 0.5)
    );
    let progress = Info::read("@a info ply 3 of 70").unwrap();
    assert!(matches!(progress, Info::Review(review) if (review.ply, review.plies) == (3, 70)));
    for info in [info, progress] {
        assert_eq!(Info::read(&serde_json::to_string(&info).unwrap()), Some(info));
    }
}
