//! The table of limits in `protocol.md`. The golden files hold those of `perft` and `Threads`.

use crate::client::Client;
use crate::common::replies;

const MIB: usize = 1 << 20;

/// The first two words of each reply's last line.
fn verdicts(script: String) -> Vec<String> {
    let output = replies(script);
    let last_lines = output.lines().filter(|line| crate::transcript::closes_reply(line));
    last_lines.map(|line| line.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_line_has_at_most_1_mib() {
    let line = |length: usize| format!("isready{}", " ".repeat(length - "isready".len()));
    let (longest, too_long) = (line(MIB), line(MIB + 1));
    assert_eq!(
        verdicts(format!("{longest}\n{longest}\r\n{too_long}\nisready\n{too_long}")),
        ["ok", "ok", "error line-too-long", "ok", "error line-too-long"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_of_600_mb_is_skipped_in_constant_memory() {
    let (mut client, chunk) = (Client::start(), vec![b'x'; MIB]);
    client.ask("isready");
    let before = client.peak_memory();
    (0..600).for_each(|_| client.send(&chunk));
    assert!(client.ask("").starts_with("error line-too-long "));
    assert_eq!(client.ask("isready"), "readyok\nok");
    assert!(client.peak_memory() <= before + 8, "{before} MiB grew to {}", client.peak_memory());
}

#[test]
fn a_game_has_at_most_256_tags() {
    let tags: String = (0..256).map(|number| format!("tag Name{number} text\n")).collect();
    let verdicts = verdicts(tags + "tag OneMore text\ntag Name0 replaced\nnewgame\ntag OneMore text\n");
    assert!(verdicts[..256].iter().all(|verdict| verdict == "ok"));
    assert_eq!(verdicts[256..], ["error limit", "ok", "ok", "ok"]);
}

#[test]
fn a_tag_and_a_reason_have_their_lengths() {
    let [name, long_name, text, long_text] = [64, 65, 16 << 10, (16 << 10) + 1].map(|length| "x".repeat(length));
    assert_eq!(
        verdicts(format!(
            "tag {name} {text}\ntag {long_name} x\ntag x {long_text}\nadjudicate red {long_name}\nadjudicate red {name}\n"
        )),
        ["ok", "error syntax", "error limit", "error syntax", "ok"]
    );
}

#[test]
fn a_game_has_at_most_100_000_plies() {
    let passes = "pass\n".repeat(100_001);
    let output = replies(format!("setposition red a1=rF e2=r4 j10=bF a9=b7\n{passes}status\nundo 100000\n"));
    let (_, end) = output.split_once("passed blue\nresult draw move-limit\nok\nerror game-over ").unwrap();
    assert!(end.ends_with("\nply 100000\nresult draw move-limit\nok\nturn red\nok\n"), "{end}");
}

#[test]
fn ten_thousand_waiting_commands_end_an_infinite_search() {
    let mut client = Client::playing();
    client.send(format!("go infinite\n{}", "isready\n".repeat(9_999)));
    client.expect_no_reply();
    assert!(client.ask("isready").starts_with("bestmove "));
    (0..10_000).for_each(|_| assert_eq!(client.reply(), "readyok\nok"));
}

#[test]
fn four_mib_of_waiting_input_end_an_infinite_search() {
    let mut client = Client::playing();
    client.send("go infinite\n");
    client.send(format!("#{}\n", "x".repeat(MIB / 4)).repeat(16));
    assert!(client.reply().starts_with("bestmove "));
}

#[test]
fn behind_a_full_queue_no_more_is_read() {
    let mut client = Client::playing();
    let taken = client.flood(format!("perft 9000\n{}", "isready\n".repeat(MIB / 4)));
    assert!(taken < MIB, "{taken} bytes were read during one search");
}

#[test]
fn redo_keeps_to_the_limit_on_comments_and_what_is_saved_loads() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game").display().to_string();
    let comment = |ply: usize| format!("comment {ply} {}\n", "x".repeat(16 << 10));
    let full: String = (3..=258).map(comment).collect();
    let script = format!(
        "setposition red a1=rF e2=r4 j10=bF a9=b7\n{}{full}undo 2\n{}\
         redo 2\nstatus\nredo\nsave {file:?}\ncomment 1 \"\"\nredo\nsave {file:?}\nload {file:?}\nstatus\n",
        "pass\n".repeat(258),
        comment(1),
    );
    let output = replies(script);
    let (before, after) = output.split_once("error limit the comments of a game have at most 4 MiB in all\n").unwrap();
    assert!(!before.contains("error") && !after.contains("error"), "{after}");
    assert!(after.starts_with("ply 256\n") && after.ends_with("ply 258\nturn red\nok\n"), "{after}");
}
