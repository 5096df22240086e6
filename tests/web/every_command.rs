//! Every command, from every place at a table. `tests/referee` does the same in a session's own game.

use std::collections::BTreeSet;

use stratego::{Game, Side};

use crate::chatter::{CUSTOM_BOARDS, Chatter, USUAL_BOARDS, check_deal, commands, script_in, seeds};
use crate::server::{Client, Server, Talk, field};

/// After one of these a client may have lost its place, or the table may be of another kind.
const LAST_AT_A_TABLE: [&str; 5] = ["table", "quit", "resign", "accept", "setposition"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    BeforeTheSetups,
    InPlay,
    Finished,
    AgainstTheComputer,
}

fn join(server: &Server, link: &str) -> Client {
    let mut client = server.socket("");
    client.ok(&format!("table join {link}"));
    client
}

/// Red, a spectator, and blue unless that is the computer.
fn table(server: &Server, kind: Kind, game: &Game) -> Vec<Client> {
    let mut red = server.socket("");
    let opened = red.ok(&format!("table open red {}", game.rules()));
    let spectator = join(server, &field(&opened, "watch"));
    let setup = |side| format!("setup {side} {}", game.setup(side).unwrap().to_rows(game.rules()));
    if kind == Kind::AgainstTheComputer {
        red.ok("table computer 1");
        red.ok(&setup(Side::Red));
        return vec![red, spectator];
    }
    let mut blue = join(server, &field(&opened, "invite"));
    if kind != Kind::BeforeTheSetups {
        red.ok(&setup(Side::Red));
        blue.ok(&setup(Side::Blue));
        for ply in game.history() {
            let mover = if ply.side() == Side::Red { &mut red } else { &mut blue };
            mover.ok(&format!("move {}", ply.played()));
        }
    }
    if kind == Kind::Finished && game.outcome().is_none() {
        red.ok("resign red");
    }
    vec![red, spectator, blue]
}

/// Sends a line, and returns whether it was accepted.
fn exchange(client: &mut Client, line: &str) -> bool {
    // The test's output shows the way to a failure.
    println!("{line}");
    let reply = client.ask(line);
    assert!(!reply.starts_with("error syntax") && !reply.starts_with("error unknown-command"), "{reply}");
    reply.lines().last() == Some("ok")
}

#[test]
fn every_command_is_answered_from_every_place_at_a_table() {
    let (server, mut accepted) = (Server::start(), BTreeSet::new());
    for kind in [Kind::BeforeTheSetups, Kind::InPlay, Kind::Finished, Kind::AgainstTheComputer] {
        for seed in seeds(2) {
            let mut chatter = Chatter::new(4 * seed + kind as u64);
            let rules = chatter.pick(if seed % 2 == 0 { &USUAL_BOARDS } else { &CUSTOM_BOARDS });
            let game = chatter.game(rules, 6);
            let mut clients = table(&server, kind, &game);
            let mut sent = vec![BTreeSet::new(); clients.len()];
            for command in chatter.round() {
                for (place, sent) in sent.iter_mut().enumerate() {
                    sent.insert(command.clone());
                    if !exchange(&mut clients[place], &chatter.line(&command, &game)) {
                        continue;
                    }
                    accepted.insert(command.clone());
                    if LAST_AT_A_TABLE.contains(&&*command) {
                        clients = table(&server, kind, &game);
                    }
                    script_in(&clients[place].ok("record"));
                }
            }
            assert!(sent.iter().all(|sent| *sent == commands()));
            if kind == Kind::Finished {
                check_deal(&clients[1].ok("deal"), &clients[1].ok("record"));
            }
        }
    }
    for command in ["move", "setup", "deal", "beliefs", "go", "at", "offer", "resign", "table"] {
        assert!(accepted.contains(command), "{command} was always refused");
    }
}
