//! What helps people who write scripts: `--echo`, `Info`, the hints on stderr, and `wait` and `at` on a pipe.

use crate::client::Client;
use crate::command_line::outcome;
use crate::common::{engine, replies};

#[test]
fn echo_prints_each_command_before_its_reply() {
    let script = "\u{feff}isready\r\n\n# A comment.\n  pass \nsetposition red a1=rF a2=r9 j9=b9 j10=bF\nmove a2a3";
    let expected = "> isready\nreadyok\nok\n> pass\nerror not-started play begins when both sides have a setup\n\
                    > setposition red a1=rF a2=r9 j9=b9 j10=bF\nturn red\nok\n\
                    > move a2a3\nmoved red a2 a3\nturn blue\nok\n";
    assert_eq!(outcome(engine().arg("--echo"), script), (0, expected.to_owned(), String::new()));
}

#[test]
fn with_a_seed_nodes_and_no_info_a_script_gives_the_same_bytes() {
    let game = format!("setoption Seed 3\nsetup red auto\nsetup blue auto\n{}", "play nodes 300\n".repeat(6));
    assert!(replies(&game).contains("info "));
    let [one, two] = [(); 2].map(|()| replies(format!("setoption Info off\n{game}")));
    assert!(!one.contains("info ") && one.matches("bestmove").count() == 6, "{one}");
    assert_eq!(one, two);
}

#[test]
fn a_transcript_or_cr_line_ends_get_one_line_on_stderr() {
    let long = "isready\r".repeat(200_000);
    for (script, cause) in [
        ("# A test.\n\n> isready\nreadyok\nok\n> status\n", "stratego test"),
        ("\u{feff}> isready\r\nreadyok\r\nok\r\n", "stratego test"),
        ("# A game.\rnewgame\rstatus\r", "CR"),
        ("newgame\rstatus\r\n", "CR"),
        (&long, "CR"),
    ] {
        for (flags, status) in [(&[][..], 0), (&["--strict"], 1)] {
            let (code, _, complaint) = outcome(engine().args(flags), script);
            assert!(code == status && complaint.contains(cause) && complaint.lines().count() == 1, "{complaint}");
        }
    }
    for script in ["isready\r", "isready\r\nstatus\r\n", "tag A \"x\ry\"\nstatus\n", "# > not a transcript\nstatus"] {
        let (code, _, complaint) = outcome(engine().arg("--strict"), script);
        assert_eq!((code, complaint.as_str()), (0, ""), "{script:?}");
    }
}

#[test]
fn a_seat_under_a_small_seed_gets_a_warning() {
    let warns = |flags: &[&str], script: &str| outcome(engine().args(flags), script).2.contains("Seed");
    let smallest_safe = 1_u64 << 60;
    assert!(warns(&["--seat", "red", "--option", "Seed=7"], ""));
    assert!(warns(&[], &format!("setoption Seed {}\nseat blue casual\n", smallest_safe - 1)));
    assert!(!warns(&[], &format!("setoption Seed {smallest_safe}\nseat blue\n")));
    assert!(!warns(&[], "setoption Seed 7\nsetoption Seed <empty>\nseat blue\n"));
}

#[test]
fn the_casual_flag_needs_a_seat_and_loosens_it() {
    let script = "setup red auto\nsetup blue auto\ndraw\n";
    assert!(outcome(engine().args(["--seat", "red", "--casual"]), script).1.ends_with("result draw agreement\nok\n"));
    assert!(outcome(engine().args(["--seat", "red"]), script).1.contains("error forbidden"));
    assert!(outcome(engine().arg("--casual"), script).2.contains("--seat"));
}

#[test]
fn wait_ends_at_stop_after_its_time_and_when_a_flag_falls() {
    let mut client = Client::playing();
    assert_eq!(client.ask("wait 20"), "turn red\nok");
    client.send("wait\n");
    client.expect_no_reply();
    assert_eq!([client.ask("stop"), client.reply()], ["turn red\nok", "ok"]);

    client.ask("clock 50");
    assert_eq!(client.ask("wait"), "result blue timeout\nok");
    client.send("wait\n");
    client.expect_no_reply();
    client.close_input();
    assert_eq!(client.reply(), "result blue timeout\nok");
    client.expect_quiet_exit();
}

#[test]
fn at_steps_both_ways_through_the_longest_game() {
    const PLIES: usize = 100_000;
    let mut script = "newgame classic twosquare=0 chase=off\nsetposition red a1=rF a2=r5 j9=b5 j10=bF\n".to_owned();
    script += &"move a2a3\nmove j9j8\nmove a3a2\nmove j8j9\n".repeat(PLIES / 4);
    let plies = (0..=PLIES).rev().chain(0..=PLIES);
    script.extend(plies.clone().map(|ply| format!("at {ply} status\n")));
    let output = replies(script);
    let told = output.lines().filter_map(|line| line.strip_prefix("ply ")?.parse::<usize>().ok());
    assert!(told.eq(plies));
}
