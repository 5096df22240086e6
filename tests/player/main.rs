//! The computer player and its setups, with fixed seeds and node counts.

#[path = "../common/endings.rs"]
mod solved;

mod analysis;
mod boards;
mod endings;
mod games;
mod judgement;
mod playouts;
mod review;
mod setups;
mod weights;

use stratego::Session;

/// A session after some lines, all of which it must accept.
fn session(script: &str) -> Session {
    let mut session = Session::new();
    for line in ["setoption Seed 1"].into_iter().chain(script.lines()) {
        accept(&mut session, line);
    }
    session
}

fn accept(session: &mut Session, line: &str) -> String {
    let reply = session.reply(line);
    assert!(reply.ends_with("ok\n"), "{line}: {reply}");
    reply
}

/// What follows `head` on the last line of a reply that starts with it.
fn ask(session: &mut Session, line: &str, head: &str) -> String {
    let reply = accept(session, line);
    let found = reply.lines().rev().find_map(|line| line.strip_prefix(head));
    found.unwrap_or_else(|| panic!("no {head} in {reply}")).trim().to_owned()
}

fn result(session: &mut Session) -> Option<String> {
    accept(session, "status").lines().find_map(|line| line.strip_prefix("result ")).map(str::to_owned)
}

/// Lets the player play both sides, and returns the result.
fn play_out(session: &mut Session, nodes: u32) -> String {
    loop {
        if let Some(result) = result(session) {
            return result;
        }
        accept(session, &format!("play nodes {nodes}"));
    }
}
