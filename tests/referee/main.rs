//! The rules, seats and blind play, tested in memory. This needs none of the crate's features.

#[path = "../common/chatter.rs"]
mod chatter;
#[path = "../common/transcript.rs"]
pub mod transcript;

mod against_model;
mod blind;
mod commands;
mod deal;
mod every_command;
mod ids;
mod library;
mod model;
mod notation;
mod odds;
mod playouts;
mod properties;
mod refusals;
mod replies;
mod seats;
mod tables;

use std::collections::BTreeMap;
use std::io::Cursor;

use stratego::Session;

/// All that a new session writes for a script.
fn serve(script: impl Into<Vec<u8>>) -> String {
    let mut output = Vec::new();
    Session::new().serve(Cursor::new(script.into()), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

/// A session that has accepted some lines.
fn session_after(lines: impl IntoIterator<Item: AsRef<str>>) -> Session {
    let mut session = Session::confined(1);
    lines.into_iter().for_each(|line| drop(accept(&mut session, line.as_ref())));
    session
}

/// The data lines of the reply to a line that must be accepted.
#[track_caller]
fn accept(session: &mut Session, line: &str) -> String {
    let reply = session.reply(line);
    reply.strip_suffix("ok\n").unwrap_or_else(|| panic!("{line}: {reply}")).trim_end().to_owned()
}

/// How often a random test met each case, so that it cannot pass by never meeting one.
#[derive(Debug, Default)]
struct Tally(BTreeMap<String, usize>);

impl Tally {
    fn note(&mut self, case: impl Into<String>) {
        *self.0.entry(case.into()).or_default() += 1;
    }

    fn note_if(&mut self, happened: bool, case: &str) {
        if happened {
            self.note(case);
        }
    }

    #[track_caller]
    fn require(&self, cases: &[&str]) {
        println!("{self:?}");
        for case in cases {
            assert!(self.0.get(*case).is_some_and(|&count| count >= 3), "too few of {case:?}");
        }
    }
}

/// Its name sorts first, so that a mutant meets the quickest test first.
#[test]
fn a_session_in_memory_gives_the_golden_replies() {
    for (path, case) in transcript::golden_files() {
        // These need a folder or take long, and the binary runs them anyway.
        if path.parent().unwrap().ends_with("files") || path.ends_with("perft.txt") {
            continue;
        }
        case.check(&serve(case.script())).unwrap_or_else(|difference| panic!("{}: {difference}", path.display()));
    }
}
