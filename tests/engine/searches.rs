//! How searches start and end, and what `Seed` makes repeatable. No test here hangs on the move that is chosen.

use crate::client::Client;
use crate::common::replies;
use crate::transcript::split_replies;

/// Reads a reply that gives a move, which must be among `legal`.
#[track_caller]
fn best_move(client: &Client, legal: &str) -> String {
    let reply = client.reply();
    let best = reply.lines().next().unwrap().strip_prefix("bestmove ").unwrap_or_else(|| panic!("{reply}"));
    assert!(legal.split_whitespace().skip(1).any(|it| it == best) && reply.ends_with("\nok"), "{reply}");
    best.to_owned()
}

#[test]
fn stop_with_no_search_is_just_ok_and_ends_no_later_one() {
    let mut client = Client::playing();
    assert_eq!(client.ask("stop"), "ok");
    client.send("stop\ngo infinite\n");
    assert_eq!(client.reply(), "ok");
    client.expect_no_reply();
}

#[test]
fn stop_straight_after_go_gives_a_legal_move() {
    let mut client = Client::playing();
    let legal = client.ask("legal");
    for limit in ["infinite", "movetime 99999999", "nodes 99999999999999999999999", "rtime 999999999 btime 9"] {
        client.send(format!("go {limit}\nstop\n"));
        best_move(&client, &legal);
        assert_eq!(client.reply(), "ok");
    }
}

#[test]
fn stop_ends_a_search_on_any_number_of_threads() {
    let mut client = Client::playing();
    let legal = client.ask("legal");
    for threads in [2, 64, 3, 1] {
        assert_eq!(client.ask(&format!("setoption Threads {threads}")), "ok");
        client.send("go infinite\nstop\ngo infinite\n");
        best_move(&client, &legal);
        assert_eq!(client.reply(), "ok");
        assert!(client.line().starts_with("info depth "));
        client.send("stop\n");
        best_move(&client, &legal);
        assert_eq!(client.reply(), "ok");
    }
}

#[test]
fn stop_ends_every_search_sent_before_it_and_is_answered_in_order() {
    let mut client = Client::playing();
    let legal = client.ask("legal");
    client.send("go infinite\nisready\ngo infinite\nperft 9000\nplay movetime 99999999\nhistory\n");
    client.expect_no_reply();
    client.send("stop\n");
    best_move(&client, &legal);
    assert_eq!(client.reply(), "readyok\nok");
    best_move(&client, &legal);
    assert_eq!(client.reply(), "error limit perft was stopped");
    let played = best_move(&client, &legal);
    assert_eq!([client.reply(), client.reply()], [format!("history {played}\nok"), "ok".to_owned()]);
}

#[test]
fn stop_ends_a_perft_that_is_under_way() {
    let mut client = Client::playing();
    let before = client.ask("record");
    client.send("perft 9000\n");
    client.expect_no_reply();
    assert_eq!([client.ask("stop"), client.reply()], ["error limit perft was stopped", "ok"]);
    assert_eq!(client.ask("record"), before);
}

#[test]
fn the_end_of_input_or_quit_ends_an_infinite_search() {
    for quits in [false, true] {
        let mut client = Client::playing();
        let legal = client.ask("legal");
        client.send("go infinite\n");
        client.expect_no_reply();
        if quits {
            client.send("quit\n")
        } else {
            client.close_input()
        }
        best_move(&client, &legal);
        client.expect_quiet_exit();
    }
}

#[test]
fn quit_waits_for_a_search_that_has_a_limit() {
    let mut client = Client::playing();
    // The `stop` comes after `quit`, so it is never acted on. If either ended the count, it would be an error.
    client.send("perft 6\nquit\nstop\n");
    client.close_input();
    let whole_count = Client::playing().ask("perft 6");
    assert!(whole_count.starts_with("nodes "), "{whole_count}");
    assert_eq!([client.reply(), client.reply()], [whole_count.as_str(), "ok"]);
    client.expect_quiet_exit();
}

#[test]
fn earlier_replies_and_info_are_flushed_while_it_thinks() {
    let mut client = Client::playing();
    assert_eq!(client.ask("isready\ngo infinite"), "readyok\nok");
    let info = client.line();
    let names: Vec<_> = info.split(' ').skip(1).step_by(2).collect();
    assert_eq!(names, ["depth", "nodes", "time", "score", "pv"], "{info}");
}

/// The setups that `auto` gave in a script.
fn setups(script: &str) -> Vec<String> {
    let output = replies(script);
    assert!(split_replies(&output).iter().all(|reply| reply.ends_with(&["ok"])), "{output}");
    output.lines().filter(|line| line.starts_with("setup ")).map(str::to_owned).collect()
}

#[test]
fn a_seed_repeats_every_auto_setup_whatever_comes_between() {
    let seeded = setups("setoption Seed 9\nsetup red auto\nsetup blue auto\nsetup red auto\n");
    let busy = "setoption Seed 9\nsetup red auto\nsetup blue auto\nplay nodes 50\nnewgame\nsetup red auto\n";
    assert_eq!(seeded, setups(busy));
    assert_ne!(seeded[0], seeded[2]);
    assert_ne!(seeded[..1], setups("setoption Seed 10\nsetup red auto\n"));
    assert_ne!(setups("setup red auto\n"), setups("setup red auto\n"));
}
