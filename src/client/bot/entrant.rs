//! A player as the command line names it.

use std::str::FromStr;
use std::sync::Arc;

use super::Driver;
use super::native::NativeBot;
use super::ucc::{self, UccBot};
use crate::Session;
use crate::client::process::{Process, Program};
use crate::client::{Error, Monitor};
use crate::game::{Move, Rules, Setup, Side, View};
use crate::notation::{Quoted, excerpt, words};
use crate::player::{Agent, Computer, Limits, Observer};
use crate::refusal::Refusal;

/// `COMMAND`, `ucc:COMMAND` or `builtin:[NAME=VALUE ...]`.
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub(crate) text: String,
    kind: EntrantKind,
}

#[derive(Clone, Debug)]
enum EntrantKind {
    Native(Program),
    Ucc(Program),
    /// Our own player, in the host's process.
    Builtin(Box<Computer>),
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let after = |prefix| words::caseless(prefix)(text).ok().map(|(rest, ())| rest);
        let kind = if let Some(command) = after("ucc:") {
            EntrantKind::Ucc(Program { text: text.to_owned(), ..command.parse()? })
        } else if let Some(options) = after("builtin:") {
            EntrantKind::Builtin(Box::new(builtin(options)?))
        } else {
            EntrantKind::Native(text.parse()?)
        };
        Ok(Self { text: text.to_owned(), kind })
    }
}

/// Our player with these options, which are read as `setoption` reads them.
fn builtin(options: &str) -> Result<Computer, String> {
    const OPTIONS: [&str; 2] = ["Level", "Threads"];
    let is_option = |name: &str| OPTIONS.iter().any(|option| option.eq_ignore_ascii_case(name));
    let mut session = Session::new();
    for option in options.split([' ', ',']).filter(|option| !option.is_empty()) {
        let Some((name, value)) = option.split_once('=').filter(|(name, _)| is_option(name)) else {
            return Err(format!("builtin: takes Level=N and Threads=N, not {}", excerpt(option)));
        };
        let command = format!("setoption name {name} value {}", Quoted(value));
        session.configure(&command).map_err(|refusal| refusal.message)?;
    }
    Ok(session.computer().clone())
}

impl Entrant {
    pub(crate) fn is_process(&self) -> bool {
        !matches!(self.kind, EntrantKind::Builtin(_))
    }

    pub(crate) fn is_ucc(&self) -> bool {
        matches!(self.kind, EntrantKind::Ucc(_))
    }

    /// Its command line, if it speaks our protocol.
    pub(crate) fn engine(&self) -> Option<&Program> {
        match &self.kind {
            EntrantKind::Native(program) => Some(program),
            EntrantKind::Ucc(_) | EntrantKind::Builtin(_) => None,
        }
    }

    /// Refuses rules that this player's protocol cannot express.
    pub(crate) fn check_can_play(&self, rules: &Rules) -> Result<(), Refusal> {
        if self.is_ucc() { ucc::check_rules(&self.text, rules) } else { Ok(()) }
    }

    pub(crate) fn start(&self, monitor: &Monitor) -> Result<Driver, Error> {
        Ok(match &self.kind {
            EntrantKind::Native(program) => Driver::new(NativeBot::new(Process::start(program, monitor)?)),
            EntrantKind::Ucc(program) => Driver::new(UccBot::new(Process::start(program, monitor)?)),
            EntrantKind::Builtin(model) => {
                let (model, stop) = (Computer::clone(model), StopWithHost(monitor.clone()));
                let seeded = move |seed| {
                    let mut computer = model.clone();
                    computer.set_seed(Some(seed));
                    Box::new(Builtin { computer, stop: stop.clone() }) as _
                };
                Driver::of_agent(Arc::new(seeded), monitor)
            }
        })
    }
}

/// Our player in one game.
struct Builtin {
    computer: Computer,
    stop: StopWithHost,
}

/// Ends a search when the host is told to stop.
#[derive(Clone)]
struct StopWithHost(Monitor);

impl Observer for StopWithHost {
    fn should_stop(&mut self) -> bool {
        self.0.is_stopped()
    }
}

impl Agent for Builtin {
    fn choose_setup(&mut self, rules: &Rules, side: Side) -> Setup {
        self.computer.choose_setup(rules, side)
    }

    fn choose_move(&mut self, view: &View<'_>, limits: Limits) -> Option<Move> {
        self.computer.search(view, limits, &mut self.stop)
    }
}
