//! The reasons and values of refusals, as a GUI that has its own words for them reads them.

use serde_json::{Value, json};
use stratego::refusal::{Cause, Wanted};
use stratego::{Command, Format, IllegalMove, Record, Refusal, Reply, Side};

use crate::session_after;

const SMALL: &str = "newgame size=3x3 homerows=1 lakes=off army=9BF";

/// The refusal of a script's last line, as it reads back from JSON.
#[track_caller]
fn refusal(script: &[&str]) -> Refusal {
    let (last, before) = script.split_last().unwrap();
    let mut session = session_after(before);
    session.reply("setoption Format json");
    read(&session.reply(last))
}

#[track_caller]
fn read(line: &str) -> Refusal {
    Reply::read(&Command::IsReady, line).unwrap().unwrap_err()
}

/// The code, reason and values, and those of the cause inside, without any English.
fn outline(refusal: &Refusal) -> Value {
    let mut values = refusal.values().unwrap_or_default();
    if let Some(cause) = values.get_mut("cause") {
        *cause = outline(&serde_json::from_value(cause.take()).unwrap());
    }
    json!([refusal.code(), refusal.reason(), values])
}

#[test]
fn a_refusal_has_the_values_that_its_message_names() {
    let [bomb, flag, spy] = ["bomb", "flag", "spy"].map(|rank| json!([{ "rank": rank, "count": 1 }]));
    let two_soldiers = json!([{ "rank": "soldier", "count": 2 }]);
    let cases: &[(&[&str], Value)] = &[
        (&["mvoe"], json!(["unknown-command", "mistyped-command", { "name": "mvoe", "nearest": "move" }])),
        (&["e4e5"], json!(["unknown-command", "bare-move", { "name": "e4e5", "played": "e4e5" }])),
        (&["pass"], json!(["not-started", "not-started", null])),
        (
            &["setoption Level \"a\\\"b\""],
            json!(["bad-option", "option-range", { "option": "Level", "min": 1, "max": 5, "found": "a\"b" }]),
        ),
        (
            &["newgame lakes=3"],
            json!(["bad-rules", "key-value", { "key": "lakes", "wanted": ["switch", "squares"], "found": "3" }]),
        ),
        (&["newgame bluearmy=9"], json!(["bad-rules", "not-one-flag", { "army": "bluearmy" }])),
        (&[SMALL, "setup red 9BB"], json!(["bad-setup", "wrong-army", { "toomany": bomb, "toofew": flag }])),
        (&[SMALL, "setup red a1=S auto"], json!(["bad-setup", "wrong-army", { "toomany": spy, "toofew": [] }])),
        (&[SMALL, "setup red hidden ??."], json!(["bad-setup", "wrong-piece-count", { "wanted": 3, "given": 2 }])),
        (&[SMALL, "checksetup red hidden"], json!(["bad-setup", "hidden-unchecked", null])),
        (
            &["newgame army=9F defuser=spy", "setposition red a1=rF a2=r8 a3=r8 j10=bF"],
            json!(["bad-position", "beyond-army", { "side": "red", "toomany": two_soldiers }]),
        ),
        (&["newgame classic", "setposition red c5=rF"], json!(["bad-position", "piece-in-lake", { "square": "c5" }])),
        (&["clock 99999999999999"], json!(["limit", "clock-too-long", { "ms": 31_536_000_000_u64 }])),
        (&["seat red", "undo"], json!(["forbidden", "may-not", { "who": "red-seat", "deed": "use-command" }])),
        (
            &["resign green"],
            json!(["syntax", "wrong-arguments", {
                "command": "resign",
                "usage": "resign SIDE",
                "cause": ["syntax", "expected", { "wanted": "side", "found": "green" }],
            }]),
        ),
    ];
    for (script, expected) in cases {
        let refusal = refusal(script);
        assert_eq!(outline(&refusal), *expected, "{script:?}");
        assert_eq!(refusal.cause().unwrap().to_string(), refusal.message(), "{script:?}");
    }
}

#[test]
fn a_file_is_refused_with_its_line_and_the_cause_there() {
    let on_line = |line: usize, cause: Value| json!(["bad-record", "on-line", { "line": line, "cause": cause }]);
    let refused = |text: &str| Record::read(text.as_bytes()).unwrap_err();

    let immobile = refused(&format!("{SMALL}\nsetup red 9BF\nsetup blue 9BF\n\nmove b1b2"));
    assert_eq!(outline(&immobile), on_line(5, json!(["illegal-move", "immobile", null])));
    assert_eq!(immobile.to_string(), "bad-record line 5: illegal-move immobile bombs and the flag never move");

    for array in ["\n[{\"version\":1}]", "\n[\n  {\n    \"version\": 1", "\n[]"] {
        assert_eq!(outline(&refused(array)), on_line(2, json!(["bad-record", "json-array", null])));
        assert!(refused(array).message().contains("JSON Lines"));
    }
    let chess = json!(["bad-record", "unknown-format", { "found": "[Event" }]);
    assert_eq!(outline(&refused("[Event \"Hastings\"]")), on_line(1, chess));
}

#[test]
fn a_curly_quote_is_named_only_where_it_may_be_the_fault() {
    let cause = |line: &str| match line.parse::<Command>().unwrap_err().cause() {
        Some(Cause::WrongArguments { cause, .. }) => cause.cause().unwrap().clone(),
        other => panic!("{line}: {other:?}"),
    };
    for (line, curly) in
        [("tag Red “Ann Lee”", '“'), ("comment „a b“", '„'), ("tag Red \"Ann Lee”", '”'), ("save “a b\"", '“')]
    {
        assert!(matches!(cause(line), Cause::CurlyQuote { quote, .. } if quote == curly), "{line}");
        assert!(cause(line).to_string().contains("curly quote"));
    }
    assert!(matches!(cause("comment \"a “good” move\" indeed"), Cause::LeftOver { .. }));
    assert!(matches!(cause("resign # “no”"), Cause::Expected { wanted: Wanted::Side, .. }));
    assert!(matches!(cause("tag ! “Ann”"), Cause::Expected { wanted: Wanted::TagName, .. }));
}

#[test]
fn what_a_later_version_sends_is_kept() {
    let line = |rest: &str| format!("{{\"ok\":false,\"type\":\"error\",{rest}}}\n");
    for rest in [
        r#""code":"limit","message":"no","reason":"fog","values":{"metres":3}"#,
        r#""code":"weather","message":"no","reason":"fog""#,
        r#""code":"forbidden","message":"no","reason":"may-not","values":{"deed":"sing","who":"spectator"}"#,
        r#""code":"limit","message":"no","reason":"lake""#,
        r#""code":"limit","message":"the release gave no reason""#,
    ] {
        let refusal = read(&line(rest));
        assert_eq!(refusal.cause(), None, "{rest}");
        assert_eq!(Format::Json.render(&Err(refusal)), line(rest));
    }
    let grown = read(&line(r#""code":"no-offer","message":"no","reason":"no-offer","values":{"side":"red","x":1}"#));
    assert!(matches!(grown.cause(), Some(Cause::NoOffer { side: Side::Red, .. })));
    let grown = read(&line(r#""code":"illegal-move","message":"no","reason":"lake","values":{"square":"c5"}"#));
    assert_eq!(grown.cause(), Some(&IllegalMove::Lake.into()));
}

#[test]
fn a_seats_refusals_are_the_same_whatever_the_other_side_hides() {
    let asked = [
        "move a3a2",
        "move b3b2",
        "move c3c2",
        "move a1a3",
        "move a1a2 9 B",
        "legal z9",
        "odds b2",
        "board all",
        "record blue",
        "perft 1",
        "setup blue 9BB",
        "setup blue a3=F auto",
        "checksetup blue 9B",
        "undo",
        "at 3 status",
    ];
    let refusals = |blue: &str| {
        let script = [SMALL, "setup red B9F", &format!("setup blue {blue}"), "seat red"];
        asked.map(|line| refusal(&[&script[..], &[line]].concat()))
    };
    assert_eq!(refusals("9BF"), refusals("F9B"));
    assert_eq!(refusals("9BF"), refusals("BF9"));
}

#[test]
fn a_refusal_takes_little_room_in_a_result() {
    assert!(size_of::<Result<(), Refusal>>() <= 5 * size_of::<usize>());
}
