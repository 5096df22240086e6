//! A transcript with several clients, which meet at the tables of a server of their own.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use super::Engine;
use super::captures::Captures;
use super::difference::Difference;
use super::format::{self, Exchange};
use super::runner::{Heard, Run, Runner, RunningEngine};
use crate::arena::Error;
use crate::client::Transport;
use crate::client::process::Process;
use crate::notation::words;

/// The folder of the server's tables, inside the scratch folder.
const DATA_FOLDER: &str = ".tables";

pub(super) struct Party<'a> {
    runner: Runner<'a>,
    engine: &'a Engine,
    folder: &'a Path,
    exchanges: &'a [Exchange],
    /// The server's own address, with its token.
    address: String,
    connections: BTreeMap<&'a str, Member<'a>>,
    captures: Captures,
    run: Run,
}

struct Member<'a> {
    engine: RunningEngine<'a>,
    /// The place of a command whose reply has not been heard yet.
    unanswered: Option<usize>,
}

impl<'a> Party<'a> {
    /// Runs the commands one by one, each after the reply to the one before.
    pub(super) fn run(
        runner: Runner<'a>,
        engine: &'a Engine,
        folder: &'a Path,
        exchanges: &'a [Exchange],
    ) -> Result<Run, Error> {
        let command = engine.command(&["web", "--port", "0", "--data", DATA_FOLDER], folder);
        let mut server = Process::start(&command, runner.monitor)?;
        let deadline = Instant::now() + runner.timeout;
        let mut run = Run::default();
        let Ok(address) = server.line(deadline) else {
            let text = format!("The server, `{} web`, printed no address ({}).\n", command.text, server.end(deadline));
            run.add_breakage(Difference { exchange: Some(0), line: exchanges[0].line, text });
            return Ok(run);
        };
        let (connections, captures) = Default::default();
        let mut party = Self { runner, engine, folder, exchanges, address, connections, captures, run };
        party.perform_all()?;
        party.run.differences.sort_by_key(|difference| difference.line);
        Ok(party.run)
    }

    fn perform_all(&mut self) -> Result<(), Error> {
        for (index, exchange) in self.exchanges.iter().enumerate() {
            self.hear(&exchange.client)?;
            if !self.run.is_broken {
                self.perform(index, exchange)?;
            }
            if self.run.is_broken {
                return Ok(());
            }
        }
        // Every reply is heard before anyone leaves, as a departure is news to the others.
        let names: Vec<_> = self.connections.keys().copied().collect();
        names.iter().try_for_each(|name| self.hear(name))?;
        names.iter().try_for_each(|name| self.disconnect(name))
    }

    fn perform(&mut self, index: usize, exchange: &'a Exchange) -> Result<(), Error> {
        let command = match self.captures.fill(&exchange.command) {
            Ok(command) => command,
            Err(name) => return self.refuse(index, format!("No reply so far has given ${name}.")),
        };
        if let Some(directive) = command.strip_prefix('!') {
            self.run.add(index, exchange, Heard::default());
            return self.direct(index, directive);
        }
        let name = exchange.client.as_str();
        if !self.connections.contains_key(name) {
            self.connect(index, &self.address.clone())?;
        }
        if let Some(connection) = self.connections.get_mut(name) {
            connection.engine.feed(&format::input_line(&command));
            connection.unanswered = Some(index);
        }
        if exchange.is_background { Ok(()) } else { self.hear(name) }
    }

    /// Carries out a line that is for the runner, and not for the engine.
    fn direct(&mut self, index: usize, directive: &str) -> Result<(), Error> {
        let name = &self.exchanges[index].client;
        let (word, rest) = words::first_word(directive).unwrap_or_default();
        match (word, words::first_word(rest)) {
            ("connect", link) => {
                let address = link.map_or_else(|| self.address.clone(), |(link, _)| link.to_owned());
                self.disconnect(name)?;
                self.connect(index, &address)
            }
            ("disconnect", None) => self.disconnect(name),
            _ => self.refuse(index, "After ! write connect, connect LINK or disconnect.".to_owned()),
        }
    }

    fn refuse(&mut self, index: usize, cause: String) -> Result<(), Error> {
        let line = self.exchanges[index].line;
        self.run.add_breakage(Difference { exchange: Some(index), line, text: cause + "\n" });
        Ok(())
    }

    /// Connects the client of this exchange.
    fn connect(&mut self, index: usize, address: &str) -> Result<(), Error> {
        let exchange = &self.exchanges[index];
        let own = self.exchanges[index..].iter().filter(|later| later.client == exchange.client);
        let program = self.engine.session(&["connect", address], self.folder, format::begins_in_json(own));
        self.connections.insert(&exchange.client, Member { engine: self.runner.start(&program)?, unanswered: None });
        Ok(())
    }

    fn disconnect(&mut self, name: &str) -> Result<(), Error> {
        let Some(connection) = self.connections.remove(name).filter(|_| !self.run.is_broken) else { return Ok(()) };
        if let Some(text) = connection.engine.finish()? {
            let text = format!("The client {name} did not leave quietly.\n{text}");
            self.run.add_breakage(Difference::at_end(self.exchanges, text));
        }
        Ok(())
    }

    /// Hears the reply that a client is owed, if there is one.
    fn hear(&mut self, name: &str) -> Result<(), Error> {
        let Some(connection) = self.connections.get_mut(name) else { return Ok(()) };
        let Some(index) = connection.unanswered.take() else { return Ok(()) };
        let exchange = &self.exchanges[index];
        let mut heard = connection.engine.hear(exchange)?;
        heard.lines = self.captures.respell(name, &exchange.reply, &heard.lines);
        self.run.add(index, exchange, heard);
        Ok(())
    }
}
