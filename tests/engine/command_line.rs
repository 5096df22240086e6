//! The flags of the engine itself, and what it writes to stderr.

use std::fs;
use std::process::{Command, Output};

use crate::common::{engine, feed, replies};

/// The exit status, stdout and stderr.
pub fn outcome(command: &mut Command, input: &str) -> (i32, String, String) {
    let Output { status, stdout, stderr } = feed(command, input);
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn version_and_help_are_printed() {
    let version = format!("stratego {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(outcome(engine().arg("--version"), ""), (0, version, String::new()));
    let (code, help, _) = outcome(engine().arg("--help"), "");
    assert_eq!(code, 0);
    for flag in ["[FILE]", "--strict", "--json", "--seat", "--option"] {
        assert!(help.contains(flag), "{help}");
    }
}

#[test]
fn a_wrong_flag_is_named_before_any_command_is_read() {
    for (flags, cause) in [
        (["--strict", "--stritc"], "--stritc"),
        (["--seat", "green"], "green"),
        (["--option", "Level"], "NAME=VALUE"),
        (["--option", "Level=99"], "Level takes"),
        (["--strict", "no-such-script"], "cannot read \"no-such-script\""),
        (["--strict", "."], "folder"),
    ] {
        let (code, output, complaint) = outcome(engine().args(flags), "isready\n");
        assert!(code != 0 && output.is_empty() && complaint.contains(cause), "{flags:?}: {complaint}");
    }
}

#[test]
fn strict_stops_at_the_first_error_and_gives_its_line() {
    let (code, output, complaint) = outcome(engine().arg("--strict"), "isready\n\n# comment\npass\nisready\n");
    assert_eq!((code, output), (1, replies("isready\npass\n")));
    assert!(complaint.starts_with("stratego: line 4: not-started "), "{complaint}");
    assert_eq!(outcome(engine().arg("--strict"), "isready\n"), (0, "readyok\nok\n".to_owned(), String::new()));
}

#[test]
fn a_file_is_run_in_place_of_stdin_however_it_was_saved() {
    let (folder, script) = (tempfile::tempdir().unwrap(), "\u{feff}newgame duel\r\ntag Red \"Zoë\"\r\nrecord");
    let path = folder.path().join("a script é.txt");
    for content in [script.as_bytes().to_vec(), script.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        fs::write(&path, content).unwrap();
        assert_eq!(outcome(engine().arg(&path), "isready\n"), (0, replies(script), String::new()));
    }
    assert_eq!(outcome(engine().arg("-"), script).1, replies(script));
}

#[test]
fn flags_do_as_their_commands_do() {
    let script = "setup red auto\nsetup blue auto\nposition\nundo\n";
    let by_commands =
        replies(format!("setoption Seed 5000000000000000000\nseat blue\nsetoption Format json\n{script}"));
    let (_, by_flags, _) =
        outcome(engine().args(["--seat", "blue", "--json", "--option", "Seed=5000000000000000000"]), script);
    assert_eq!(by_flags.lines().collect::<Vec<_>>(), by_commands.lines().skip(3).collect::<Vec<_>>());
    assert!(by_flags.contains("forbidden"));
}

#[test]
fn logs_go_to_stderr_and_show_a_seat_nothing() {
    // A classic army fills its home rows, so two seeds give twin games.
    let script = "newgame classic\nsetup blue auto\nsetup red 9999999988/8887777666/655554443B/321SBBBBBF\n\
                  move a4a5\nboard\nboard all\nodds a7\nrecord\nmove a7a6\nsetup blue auto\n";
    let [one, two] = ["Seed=1", "Seed=2"].map(|seed| {
        let reveal = outcome(engine().args(["--option", seed]), "newgame classic\nsetup blue auto\n");
        (outcome(engine().args(["--seat", "red", "--option", seed]).env("RUST_LOG", "trace"), script), reveal)
    });
    assert_ne!(one.1, two.1);
    assert_eq!(one.0, two.0);
    let (_, output, log) = one.0;
    assert!(log.contains("command odds") && output.contains("moved red a4 a5"), "{log}{output}");
    assert_eq!(output, outcome(engine().args(["--seat", "red"]), script).1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_one_hint_on_stderr() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    use std::time::Duration;

    // This opens a new pseudo-terminal, at which nobody types.
    let terminal = fs::File::open("/dev/ptmx").unwrap();
    let mut child = engine().stdin(terminal).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (stderr, (sender, lines)) = (child.stderr.take().unwrap(), std::sync::mpsc::channel());
    std::thread::spawn(move || BufReader::new(stderr).lines().try_for_each(|line| sender.send(line.unwrap())));
    let hint = lines.recv_timeout(Duration::from_secs(180));
    child.kill().unwrap();
    assert!(hint.unwrap().contains("help"));
    assert!(child.wait_with_output().unwrap().stdout.is_empty() && lines.recv().is_err());
}

#[test]
fn a_mistyped_or_misplaced_subcommand_is_named() {
    for arguments in [&["mtach"][..], &["--json", "match"]] {
        let output = engine().args(arguments).output().unwrap();
        assert!(!output.status.success());
        assert!(String::from_utf8_lossy(&output.stderr).contains("write it first: stratego match"), "{output:?}");
    }
}
