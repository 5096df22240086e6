//! Whole games.

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;

use crate::{accept, ask, play_out, result, session};

fn begun(rules: &str) -> stratego::Session {
    session(&format!("newgame {rules}\nsetup red auto\nsetup blue auto"))
}

#[test]
fn beats_a_random_mover_under_every_ruleset() {
    for ruleset in stratego::Ruleset::ALL {
        let mut session = begun(&format!("{} maxplies=1500", ruleset.name()));
        let mut rng = ChaCha12Rng::seed_from_u64(1);
        while result(&mut session).is_none() {
            if ask(&mut session, "status", "turn") == "red" {
                accept(&mut session, "play nodes 200");
            } else {
                let legal = ask(&mut session, "legal", "legal");
                let moves: Vec<_> = legal.split(' ').collect();
                accept(&mut session, &format!("move {}", moves.choose(&mut rng).unwrap()));
            }
        }
        assert!(result(&mut session).unwrap().starts_with("red"), "{ruleset:?}");
    }
}

#[test]
fn plays_odd_rules_and_armies_to_an_end_of_their_own() {
    for rules in [
        "basic army=1F homerows=1",
        "classic army=99999999999999999999F scoutstrike=off",
        "classic army=SSS111BBF homerows=1 tie=attacker",
        "duel defenderadvances=on flagmate=on first=blue",
        "basic army=345678SBBF homerows=2 twosquare=2 chase=on",
        "quick bombs=once bluearmy=3399BBBF",
    ] {
        let result = play_out(&mut begun(&format!("{rules} maxplies=600")), 200);
        assert_ne!(result, "draw move-limit", "{rules}");
    }
}

#[test]
fn the_same_seed_and_nodes_give_the_same_game() {
    let game = || {
        let mut session = begun("classic maxplies=40");
        play_out(&mut session, 600);
        accept(&mut session, "record")
    };
    assert_eq!(game(), game());
}

#[test]
fn every_level_plays_legal_moves_on_few_threads_and_many() {
    // One thread, a few, and the most, which is more than there are moves to share.
    for threads in [1, 2, 3, 64] {
        for level in 1..=5 {
            let mut session = begun("barrage maxplies=6");
            accept(&mut session, &format!("setoption Level {level}"));
            accept(&mut session, &format!("setoption Threads {threads}"));
            while result(&mut session).is_none() {
                let legal = ask(&mut session, "legal", "legal");
                let chosen = ask(&mut session, "play nodes 8000", "bestmove");
                assert!(legal.split(' ').any(|listed| listed == chosen), "level {level}, {threads} threads: {chosen}");
            }
            assert_ne!(ask(&mut session, "status", "ply"), "0");
        }
    }
}

#[test]
fn threads_share_one_node_limit_and_end_at_the_depth_of_the_level() {
    let mut session = begun("classic");
    accept(&mut session, "setoption Threads 4");
    let nodes: u32 = ask(&mut session, "go nodes 20000", "info").split(' ').nth(3).unwrap().parse().unwrap();
    assert!((20_000..22_000).contains(&nodes), "{nodes}");
    accept(&mut session, "setoption Level 4");
    assert!(ask(&mut session, "go movetime 99999999", "info").starts_with("depth 2 "));
}

#[test]
fn info_gives_the_effort_and_ends_on_the_best_move() {
    let reply = accept(&mut begun("classic"), "go nodes 3000");
    let lines: Vec<Vec<_>> = reply.lines().map(|line| line.split(' ').collect()).collect();
    let [.., info, best, _] = &lines[..] else { panic!("{reply}") };
    let ["info", "depth", _, "nodes", nodes, "time", _, "score", _, "pv", first, ..] = info[..] else {
        panic!("{reply}")
    };
    assert_eq!(best[..], ["bestmove", first]);
    assert!((3000..3500).contains(&nodes.parse().unwrap()), "{reply}");
}

#[test]
fn no_time_at_all_still_gives_a_legal_move() {
    for limits in ["movetime 0", "nodes 0", "rtime 0 btime 0"] {
        assert_eq!(ask(&mut begun("classic"), &format!("play {limits}"), "turn"), "blue");
    }
}

#[test]
fn a_forced_move_costs_no_time_on_a_clock() {
    let mut session = session("newgame classic\nsetposition red a1=r4 b1=rF i10=bF j10=b4");
    assert!(ask(&mut session, "go rtime 600000 btime 600000", "info").starts_with("depth 1 "));
}

#[test]
fn a_tiny_search_is_not_spread_over_threads() {
    let thought = |threads| {
        let mut session = begun("classic");
        accept(&mut session, &format!("setoption Threads {threads}"));
        ask(&mut session, "go nodes 1000", "info").split(" time ").next().unwrap().to_owned()
    };
    assert_eq!(thought(64), thought(1));
}
