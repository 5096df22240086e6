//! Lines, replies and pipes: what a golden file cannot show.

use crate::client::Client;
use crate::common::replies;

#[test]
fn nothing_is_printed_unasked() {
    assert_eq!(replies(""), "");
    assert_eq!(replies("\n \t\n# a comment\r\n\u{feff}\n  # another"), "");
}

#[test]
fn a_mark_crlf_and_a_missing_last_newline_are_fine() {
    assert_eq!(replies("\u{feff}isready\r\n\r\nstatus \r\nisready"), replies("isready\nstatus\nisready\n"));
}

#[test]
fn bytes_that_are_not_utf8_are_a_syntax_error() {
    let output = replies(b"tag Red \"Zo\xeb\"\nisready\n");
    assert_eq!(output, "error syntax this line is not UTF-8; send the protocol as UTF-8\nreadyok\nok\n");
}

#[test]
fn utf16_is_named_as_the_cause() {
    for text in ["\u{feff}isready\r\nstatus\r\n", "isready\nstatus\n"] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let output = replies(text.encode_utf16().flat_map(bytes).collect::<Vec<_>>());
            assert!(output.lines().count() >= 2, "{output}");
            assert!(
                output.lines().all(|line| line.starts_with("error syntax ") && line.contains("UTF-16")),
                "{output}"
            );
        }
    }
}

#[test]
fn control_characters_are_escaped_in_errors() {
    assert!(replies("\x1b[2J\x07\n").starts_with(r#"error unknown-command there is no command "\u{1b}[2J\u{7}";"#));
}

#[test]
fn nothing_after_quit_is_acted_on() {
    let mut client = Client::start();
    assert_eq!(client.ask("quit"), "ok");
    client.expect_quiet_exit();
    assert_eq!(replies("quit\nisready\n"), "ok\n");
}

#[test]
fn a_reply_does_not_wait_for_the_rest_of_the_next_line() {
    let mut client = Client::start();
    client.send("isready\nsta");
    assert_eq!(client.reply(), "readyok\nok");
    assert_eq!(client.ask("tus"), "ply 0\nwaiting red blue\nok");
}

#[test]
fn stdout_closed_in_mid_reply_is_a_quiet_exit() {
    let mut client = Client::playing();
    // The last reply is many times what a pipe holds. Stdin stays open, so only the closed pipe can end the engine.
    for _ in 0..40 {
        client.send("pass\n".repeat(1000));
        (0..1000).for_each(|_| drop(client.reply()));
    }
    client.send("events\n");
    assert_eq!(client.line(), "ply 1");
    client.close_output();
    client.expect_quiet_exit();
}

#[test]
fn a_reader_that_stalls_holds_the_engine_back_and_loses_nothing() {
    const COMMANDS: usize = 150_000;
    let mut client = Client::start();
    let taken = client.flood("isready\n".repeat(COMMANDS));
    assert!(taken < COMMANDS * "isready\n".len(), "the engine read on while nobody read its replies");
    (0..COMMANDS).for_each(|_| assert_eq!(client.reply(), "readyok\nok"));
    client.expect_quiet_exit();
}
