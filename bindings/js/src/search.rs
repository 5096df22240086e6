//! A search, as it goes to an instance in a worker and reports back.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use stratego::hosting::{Context, Found, Next, Request, Saved};
use stratego::reply::Info;
use stratego::table::Snapshot;
use stratego::{Ahead, Session};

/// A session, and the command that has started a search in it. The same command starts the same search in a copy.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    line: u64,
    command: String,
    /// By the session's clock, which is not the worker's.
    sent_at: Duration,
    game: Snapshot,
    state: Saved,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Report {
    Info(u64, Info),
    Found(u64, Found),
}

impl Job {
    pub(crate) fn new(session: &Session, line: u64, command: &[u8], sent_at: Duration) -> Self {
        let command = Request::read(command).and_then(|request| request.command.ok()).expect("it has started a search");
        Self { line, command: command.to_string(), sent_at, game: session.snapshot(), state: session.saved() }
    }

    pub(crate) fn run(self, ahead: impl Fn() -> Ahead, report: impl Fn(Report)) -> Report {
        let mut copy = Session::new();
        copy.replay(self.game, []).expect("a session can read its own game");
        copy.restore(&self.state);
        let command = self.command.parse().expect("a command can be read as it is printed");
        let (Next::Search(search), _) = copy.step(command, Context::alone(self.sent_at)) else {
            panic!("a copy of the session did not start the search");
        };
        let mut listener = (|| ahead().into(), |info| report(Report::Info(self.line, info)));
        Report::Found(self.line, search.run(&mut listener))
    }
}
