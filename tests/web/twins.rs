//! Twin tables that differ only in one side's hidden ranks look the same to everyone else.

use std::collections::HashSet;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;

use crate::seats::ROWS;
use crate::server::{Client, MANUAL_CLOCK, Server, Talk, field};

/// The same squares as `ROWS`. Only the spy and one scout have the same ranks.
const OTHER_ROWS: &str = "21SB....../9F......../........../89........";

const PROBES: &str = "\
    wait 0\nstatus\nrules\nlegal\nlegal a4\nlegal j7\nboard\nboard red\nboard blue\nboard public\nboard all\n\
    position\nposition red\nposition blue\nposition all\nshow\nshow all\ncaptured\nhistory\nevents\nrecord\n\
    record red\nrecord blue\nrecord public\nrecord all\nodds a1\nodds j10\nodds d4\nodds g7\nposition at 0\n\
    position all at 0\nlegal at 1\nclock\ngo nodes 1\nplay nodes 1\nperft 1\nundo\nnewgame\nseat red\n\
    analyse nodes 1\nbeliefs a1\nbeliefs j10\nat 0 beliefs d4\nat 0 analyse nodes 1\nreview nodes 1\n\
    setoption Seed 1\nmove a1a10\nmove j10j1\nmove d4d6\nmove g7g5 bomb spy\naccept\nwait 0\n\
    table\ntable record 1\ntags\nodds red\nodds blue\nsvg\nsvg all\nclaim\nautoplay";

struct Twin {
    /// The player whose ranks differ.
    keeper: Client,
    rival: Client,
    spectator: Client,
    arbiter: Client,
    /// All that the others have been sent.
    seen: Vec<String>,
}

impl Twin {
    fn new(server: &Server, keeper_is_red: bool) -> Self {
        let mut arbiter = server.socket("");
        let opened = arbiter.ok("table open none barrage");
        let links = opened.lines().filter_map(|line| line.split(' ').find(|word| word.starts_with("http")));
        let mut clients = links.map(|link| {
            let mut client = server.socket_by(link, "");
            client.ok(&format!("table join {link}"));
            client
        });
        let [red, blue, spectator] = [(); 3].map(|()| clients.next().unwrap());
        let (keeper, rival) = if keeper_is_red { (red, blue) } else { (blue, red) };
        Self { keeper, rival, spectator, arbiter, seen: Vec::new() }
    }

    fn probe(&mut self, format: &str) {
        for client in [&mut self.rival, &mut self.spectator, &mut self.arbiter] {
            client.ask(&format!("setoption Format {format}"));
            client.send(PROBES);
            self.seen.extend(PROBES.lines().map(|probe| format!("> {probe}\n{}", client.reply())));
            client.ask("setoption Format text");
        }
    }

    fn mover(&mut self, is_keeper: bool) -> &mut Client {
        if is_keeper { &mut self.keeper } else { &mut self.rival }
    }
}

fn words(client: &mut Client, query: &str) -> HashSet<String> {
    field(&client.ok(query), query).split(' ').map(str::to_owned).collect()
}

/// A move that is legal at both tables, and that shows no rank by which they differ.
fn common_move(twins: &mut [Twin; 2], is_keeper: bool, rng: &mut ChaCha8Rng) -> Option<String> {
    let [one, other] = twins.each_mut().map(|twin| words(&mut twin.keeper, "position"));
    let square = |piece: &String| piece.split('=').next().unwrap().to_owned();
    let differing: HashSet<_> = one.difference(&other).map(square).collect();
    let occupied: HashSet<_> = one.iter().map(square).collect();
    let is_discreet = |played: &&String| {
        let (from, to) = played.split_at(played.rfind(char::is_alphabetic).unwrap());
        !occupied.contains(to) || !(differing.contains(from) || differing.contains(to))
    };
    let [one, other] = twins.each_mut().map(|twin| words(twin.mover(is_keeper), "legal"));
    let mut moves: Vec<_> = one.intersection(&other).filter(is_discreet).collect();
    moves.sort();
    moves.into_iter().choose(rng).cloned()
}

#[test]
fn the_other_player_a_spectator_and_an_arbiter_get_the_same_bytes() {
    let (server, mut rng) = (Server::with(MANUAL_CLOCK), ChaCha8Rng::seed_from_u64(1));
    let mut plies = 0;
    for (keeper, rival) in [("red", "blue"), ("blue", "red")] {
        let mut twins = [(); 2].map(|()| Twin::new(&server, keeper == "red"));
        for (twin, rows) in twins.iter_mut().zip([ROWS, OTHER_ROWS]) {
            twin.keeper.ok(&format!("setup {keeper} {rows}"));
            twin.probe("text");
            twin.probe("json");
            twin.seen.push(twin.rival.ok(&format!("setup {rival} {ROWS}")));
        }
        for ply in 0..40 {
            let is_keeper = (ply % 2 == 0) == (keeper == "red");
            let Some(played) = common_move(&mut twins, is_keeper, &mut rng) else { break };
            for twin in &mut twins {
                let reply = twin.mover(is_keeper).ok(&format!("move {played}"));
                twin.seen.push(reply);
                twin.probe(["text", "json", "text"][ply % 3]);
            }
            plies += 1;
        }
        for (one, other) in twins[0].seen.iter().zip(&twins[1].seen) {
            assert_eq!(one, other);
        }

        // The tables do differ, as all may see after the result.
        let [one, other] = twins.map(|mut twin| {
            twin.rival.ok(&format!("resign {rival}"));
            twin.spectator.ok("record all")
        });
        assert_ne!(one, other);
    }
    assert_eq!(plies, 80);
}
