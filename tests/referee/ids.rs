//! Ids, stops and cancels in every order, with searches that end when the test says so.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use stratego::hosting::{Context, Dispatcher, Next, Output, Pause, Signal};
use stratego::{Refusal, Session};

/// Blue's one mover has one move on each turn, and red is too far away to learn which piece is the flag.
const TWINS: [&str; 2] = ["i10=bF i9=bB j8=bB", "i10=bB i9=bB j8=bF"];
const COMMANDS: &[&str] = &[
    "go nodes 1",
    "go infinite",
    "play nodes 1",
    "play nodes 1",
    "analyse nodes 1",
    "review nodes 1",
    "wait",
    "wait 0",
    "perft 2",
    "autoplay",
    "move a2a3",
    "move a3a2",
    "position",
    "position all",
    "odds j10",
    "beliefs i10",
    "record",
    "legal",
    "stop",
    "stop @a",
    "stop @b",
    "cancel",
    "cancel @a",
    "cancel @c",
    "mvoe",
    "",
    "setoption Format json",
    "setoption Format text",
];

#[derive(Default)]
struct Replies {
    unfinished: Vec<u8>,
    /// In the order in which they came, by the numbers of their lines.
    whole: Vec<(u64, String)>,
}

impl Write for Replies {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unfinished.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output for Replies {
    fn replied(&mut self, line: u64, _: Option<&Refusal>) -> ControlFlow<()> {
        self.whole.push((line, String::from_utf8(std::mem::take(&mut self.unfinished)).unwrap()));
        ControlFlow::Continue(())
    }
}

fn script(rng: &mut ChaCha12Rng) -> Vec<String> {
    let line = |_| format!("{}{}", ["", "@a ", "@b ", "@c "].choose(rng).unwrap(), COMMANDS.choose(rng).unwrap());
    (0..40).map(line).collect()
}

/// Returns the replies, and how many plies the game has afterwards.
fn converse(twin: &str, script: &[String], mut rng: ChaCha12Rng) -> (Vec<(u64, String)>, String) {
    let mut session = Session::new();
    let position = format!("setposition red a1=rF a2=r4 j10=b5 {twin}");
    for line in
        ["newgame classic twosquare=0 chase=off", &position, "setoption Seed 1", "setoption Level 1", "seat red"]
    {
        assert!(session.reply(line).ends_with("ok\n"), "{line}");
    }
    let (mut dispatcher, mut replies) = (Dispatcher::default(), Replies::default());
    let (mut unsent, mut searches) = (script.iter(), Vec::new());
    for _ in 0..10_000 {
        match dispatcher.advance(&mut session, &mut replies).unwrap() {
            Pause::Ended => {
                session.reply("setoption Format text");
                return (replies.whole, session.reply("status"));
            }
            Pause::Search(origin, search, signal) => searches.push((origin, search, signal)),
            Pause::Busy if !searches.is_empty() && rng.random_bool(0.4) => {
                let index = rng.random_range(0..searches.len());
                let (origin, _, signal) = &searches[index];
                if signal.get() == Signal::Open && script[origin.line as usize - 1].ends_with("infinite") {
                    continue;
                }
                let (origin, search, signal) = searches.remove(index);
                let found = search.run(&mut (|| signal.get(), drop));
                dispatcher.conclude(origin, found, &mut session, &mut replies).unwrap();
            }
            Pause::Busy | Pause::Idle => {
                for _ in 0..rng.random_range(1..4) {
                    match unsent.next() {
                        Some(line) => dispatcher.queue.push_line(line.as_bytes()),
                        None => dispatcher.queue.end(),
                    }
                }
            }
        }
    }
    panic!("the session does not end: {script:?}");
}

fn assert_labelled(line: &str, reply: &str) {
    let id = line.strip_prefix('@').map(|rest| &rest[..1]);
    if reply.starts_with('{') {
        assert_eq!(serde_json::from_str::<serde_json::Value>(reply).unwrap()["id"].as_str(), id, "{line}: {reply}");
        return;
    }
    let label = id.map(|id| format!("@{id} ")).unwrap_or_default();
    let lines: Vec<_> = reply.lines().map(|line| line.strip_prefix(&label).unwrap()).collect();
    let ends = lines.iter().filter(|line| **line == "ok" || line.starts_with("error ")).count();
    assert_eq!(ends, usize::from(!line.is_empty()), "{line}: {reply}");
}

#[test]
fn each_command_gets_one_reply_and_none_tells_a_hidden_rank() {
    let mut kinds = BTreeMap::from(["cancelled", "id-in-use", "bestmove", "forbidden"].map(|kind| (kind, 0)));
    for seed in 0..60 {
        let mut rng = ChaCha12Rng::seed_from_u64(seed);
        let script = script(&mut rng);
        let [(replies, status), twin] = TWINS.map(|twin| converse(twin, &script, ChaCha12Rng::seed_from_u64(seed)));
        assert_eq!((&replies, &status), (&twin.0, &twin.1), "seed {seed}");

        let mut answered: Vec<_> = replies.iter().map(|&(line, _)| line as usize).collect();
        let with_no_id: Vec<_> = answered.iter().filter(|&&line| !script[line - 1].starts_with('@')).collect();
        assert!(with_no_id.is_sorted(), "seed {seed}");
        answered.sort_unstable();
        assert_eq!(answered, Vec::from_iter(1..=script.len()), "seed {seed}");

        replies.iter().for_each(|(line, reply)| assert_labelled(&script[*line as usize - 1], reply));
        let tells_a_move =
            |reply: &str| reply.contains("moved red") || reply.contains("moved blue") || reply.contains("\"events\"");
        let plies = replies.iter().filter(|(_, reply)| tells_a_move(reply)).count();
        assert!(status.starts_with(&format!("ply {plies}\n")), "seed {seed}: {status}");
        for (kind, count) in &mut kinds {
            *count += replies.iter().filter(|(_, reply)| reply.contains(kind)).count();
        }
    }
    assert!(kinds.values().all(|&count| count > 20), "{kinds:?}");
}

fn playing() -> Session {
    let mut session = Session::new();
    for line in ["setoption Seed 3", "setoption Info off", "newgame barrage", "setup red auto", "setup blue auto"] {
        session.reply(line);
    }
    session
}

#[test]
fn autoplay_makes_the_moves_that_play_would() {
    let (mut at_once, mut one_by_one) = (playing(), playing());
    let reply = at_once.reply("autoplay nodes 100 plies 6");
    (0..6).for_each(|_| _ = one_by_one.reply("play nodes 100"));
    assert_eq!(reply, one_by_one.reply("events").replace("ok\n", "turn red\nok\n"));
    assert_eq!(at_once.reply("autoplay plies 0"), "turn red\nok\n");
    at_once.reply("setoption Level 1");
    assert!(at_once.reply("autoplay nodes 1").lines().nth_back(1).unwrap().starts_with("result "));
    assert!(at_once.reply("autoplay").starts_with("error game-over "));
}

#[test]
fn autoplay_charges_each_move_its_own_time() {
    let mut session = playing();
    session.reply("clock 1000000");
    assert!(session.reply("autoplay plies 4 nodes 100").ends_with("turn red\nok\n"));
    let copy =
        session.reply("record").lines().filter_map(|line| line.strip_prefix("record ")).collect::<Vec<_>>().join("\n");
    assert_eq!(copy.parse::<stratego::Record>().unwrap().game().history().len(), 4);
}

#[test]
fn a_query_during_autoplay_brings_no_loss_on_time() {
    let mut session = playing();
    let mut step =
        |line: &str, seconds| session.step(line.parse().unwrap(), Context::alone(Duration::from_secs(seconds))).0;
    step("clock 1000000", 0);
    let Next::Search(search) = step("autoplay plies 2 nodes 1", 0) else { panic!() };
    let Next::Answer(Ok(status)) = step("status", 2000) else { panic!() };
    assert_eq!(status.to_string(), "ply 0\nturn red\nok\n");
    let found = search.run(&mut (|| Signal::Open, drop));
    let (answer, _) = session.conclude(found, Signal::Open, Context::alone(Duration::from_secs(900)));
    assert!(answer.unwrap().to_string().contains("ply 2\n"));
}
