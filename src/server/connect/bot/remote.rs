//! A session on a server, for code that asks one thing at a time.

use std::io;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use tungstenite::Bytes;

use crate::server::Notify;
use crate::server::connect::{Address, Error, Input, Relay};

pub(crate) struct Remote {
    commands: Option<tokio::sync::mpsc::Sender<Bytes>>,
    replies: mpsc::Receiver<String>,
    relay: Option<JoinHandle<Result<(), Error>>>,
}

impl Remote {
    pub(crate) fn new(address: &Address, notify: Notify) -> Result<Self, Error> {
        let (commands, source) = tokio::sync::mpsc::channel(1);
        let (sender, replies) = mpsc::channel();
        let relay = Relay::new(address, Input::new(source), notify)?;
        let pass_on = move |text: &str| sender.send(text.to_owned()).map_err(io::Error::other);
        let relay = thread::Builder::new().name("relay".to_owned()).spawn(|| relay.run(&[], pass_on))?;
        Ok(Self { commands: Some(commands), replies, relay: Some(relay) })
    }

    /// The whole reply to a command that is not a search.
    pub(super) fn ask(&mut self, command: &str) -> Result<String, Error> {
        if let Some(commands) = &self.commands {
            // If the relay has ended, no reply comes either.
            let _ = commands.blocking_send(format!("{command}\n").into());
        }
        self.replies.recv().or_else(|_| self.end().and(Err(io::Error::other("the session has ended").into())))
    }

    fn end(&mut self) -> Result<(), Error> {
        self.commands = None;
        self.relay.take().and_then(|relay| relay.join().ok()).unwrap_or(Ok(()))
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
