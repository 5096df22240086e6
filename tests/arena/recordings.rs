//! `--transcript` and `stratego mock`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use super::*;

/// A program that is talked to line by line. It is killed when this is dropped.
struct Live {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Live {
    fn start(arena: &Arena, arguments: &[&str]) -> Self {
        let mut child = arena.stratego(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// Sends a command, and returns what comes up to the first line that begins with `last`.
    fn ask(&mut self, command: &str, last: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{command}").unwrap();
        let mut heard = String::new();
        while !last.is_empty() && !heard.lines().last().is_some_and(|line| line.starts_with(last)) {
            heard += &(self.lines.next().unwrap().unwrap() + "\n");
        }
        heard
    }

    fn exit_code(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
fn assert_replays(arena: &Arena) {
    success(&mut arena.stratego(&["test", "--timeout", "120000", "a.txt"]));
}

fn mock(arena: &Arena, input: &str) -> (Option<i32>, String, String) {
    let output = common::feed(&mut arena.stratego(&["mock", "a.txt", "--seat", "red"]), input);
    (output.status.code(), text(&output.stdout), text(&output.stderr))
}

/// A frontend with ids and stops, which returns all that it has heard.
fn frontend(engine: &mut Live) -> String {
    let conversation = [
        ("setup red auto", "ok"),
        ("setup blue auto", "ok"),
        ("@news wait", ""),
        ("@hint go infinite", ""),
        ("legal a4", "ok"),
        ("stop @hint", "ok"),
        ("@drop play movetime 100000000", ""),
        ("@drop status", "@drop error"),
        ("cancel @drop", "ok"),
        ("@think analyse nodes 20000", ""),
        ("# A comment.\nisready", "@think ok"),
        ("play nodes 3000", "bestmove"),
        ("stop @think", ""),
        ("go infinite\nstatus\nstop", ""),
        ("@last record", "@last ok"),
    ];
    conversation.into_iter().map(|(command, last)| engine.ask(command, last)).collect()
}

#[test]
fn a_live_client_replays_as_it_ran_and_a_mock_answers_it_alike() {
    let arena = Arena::new();
    let mut engine = Live::start(&arena, &["--transcript", "a.txt", "--option", "Info=off"]);
    let heard = frontend(&mut engine);
    assert_eq!(engine.exit_code(), Some(0));
    for line in ["\n&~> @hint go infinite\n", "\n> play nodes 3000\n", "\n&~> go infinite\n"] {
        assert_has(&arena.read("a.txt"), line);
    }
    assert_replays(&arena);

    let mut stand_in = Live::start(&arena, &["mock", "a.txt"]);
    assert_eq!(frontend(&mut stand_in), heard);
    assert_eq!(stand_in.exit_code(), Some(0));
}

#[test]
fn a_killed_engine_leaves_a_whole_transcript_with_its_flags() {
    let arena = Arena::new();
    let mut engine = Live::start(&arena, &["--transcript", "a.txt", "--json", "--seat", "red"]);
    for (command, last) in [("setup red auto", "{"), ("setup blue auto", "{"), ("@news wait", ""), ("position", "{")] {
        engine.ask(command, last);
    }
    let last = engine.ask("undo", "{");
    drop(engine);
    let recorded = arena.read("a.txt");
    assert!(recorded.ends_with(&format!("> undo\n{last}")) && last.contains("forbidden"), "{recorded}");
    assert_has(&recorded, "&> @news wait\n...\n");
    assert_replays(&arena);
}

#[test]
fn a_mock_shows_the_first_other_command() {
    let arena = Arena::new();
    arena.write("a.txt", "> newgame duel\nwaiting red blue\nok\n> move e4e5\ninfo depth 1\nok\n");
    let first = "waiting red blue\nok\n";
    assert_eq!(
        mock(&arena, "newgame duel\n\nMOVE  e4e5"),
        (Some(0), format!("{first}info depth 1\nok\n"), String::new())
    );
    let other = "stratego: a.txt:4: the client sent another command\n- move e4e5\n+ move e4e6\n";
    assert_eq!(mock(&arena, "newgame duel\nmove e4e6\nmove e4e5\n"), (Some(1), first.to_owned(), other.to_owned()));
    for (input, cause) in [("newgame duel\n", "the input ended"), ("newgame duel\nmove e4e5\nshow\n", "+ show")] {
        let (code, _, complaint) = mock(&arena, input);
        assert!(code == Some(1) && complaint.contains(cause), "{complaint}");
    }
    arena.write("a.txt", "ann> isready\nbob> isready\n");
    assert_has(&mock(&arena, "").2, "a.txt:2: this is a second client");
}

#[test]
fn a_transcript_that_cannot_be_written_is_refused_before_any_command() {
    let arena = Arena::new();
    arena.write("script", "isready\n");
    for (path, cause) in [("script", "the script itself"), ("gone/a.txt", "cannot write the transcript")] {
        let output = arena.stratego(&["script", "--transcript", path]).output().unwrap();
        assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{output:?}");
        assert_has(&text(&output.stderr), cause);
    }
    assert_eq!(arena.read("script"), "isready\n");
}

#[cfg(feature = "web")]
#[test]
fn no_key_link_or_token_is_recorded() {
    let arena = Arena::new();
    let mut server = Live::start(&arena, &["web", "--port", "0", "--in-memory"]);
    let address = server.lines.next().unwrap().unwrap();
    let word = |heard: &str, name| heard.split_once(name).unwrap().1.lines().next().unwrap().to_owned();
    let open_and_rejoin = |client: &mut Live| {
        let heard = client.ask("@open table open red duel", "@open ok");
        client.ask(&format!("table join {}", word(&heard, " key ")), "ok");
        client.ask("wait 10", "ok");
        heard
    };
    let mut client = Live::start(&arena, &["connect", &address, "--transcript", "a.txt"]);
    open_and_rejoin(&mut client);
    assert_eq!(client.exit_code(), Some(0));
    assert_has(&arena.read("a.txt"), "me> table join $me_key\n");
    assert_replays(&arena);
    let mut stand_in = Live::start(&arena, &["mock", "a.txt"]);
    assert_has(&open_and_rejoin(&mut stand_in), "invite http://mock.invalid/");
    assert_eq!(stand_in.exit_code(), Some(0));

    let mut client = Live::start(&arena, &["connect", &address, "--transcript", "a.txt"]);
    let heard = open_and_rejoin(&mut client);
    let secrets = [word(&heard, " key "), word(&heard, " invite "), word(&heard, " watch "), address.clone()];
    let mut engine = Live::start(&arena, &["--transcript", "b.txt"]);
    for live in [&mut client, &mut engine] {
        for secret in &secrets {
            live.ask(&format!("isready {secret}\n{}\ntag Site \"({secret})\"\nrecord", secret.to_uppercase()), "");
        }
        live.ask("setoption Format json\ntable invite\nsetoption Format text\n@last isready", "@last ok");
    }
    for recorded in [arena.read("a.txt"), arena.read("b.txt")] {
        let mut runs = recorded.lines().skip(2).flat_map(|line| line.split(|c: char| !c.is_ascii_hexdigit()));
        assert!(runs.all(|run| run.len() < 8 || run.trim_matches('0').is_empty()), "{recorded}");
    }
}
