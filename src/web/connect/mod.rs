//! The client's end of a socket: a session on a server that behaves like one on a pipe, and outlasts
//! lost connections and restarts. [`numbered`](super::numbered) describes how.

mod dial;
mod input;
mod relay;
mod tls;

use std::io::{self, Read, Write};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use tungstenite::Bytes;

pub(crate) use dial::Address;

use super::Notify;
use input::Input;
use relay::Relay;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot connect to {server}: {cause}")]
    Unreachable { server: String, cause: String },
    #[error("found no certificates to trust: {0}; name a file of them in SSL_CERT_FILE")]
    NoCertificates(String),
    #[error("--option: {0}")]
    Setting(String),
    #[error("cannot go on")]
    Local(#[from] io::Error),
}

/// Answers each line of `input` on `output`, until `quit` or the end of input.
///
/// The `settings` are commands that are sent first, and whose replies are not passed on.
pub(crate) fn join(
    address: &Address,
    settings: &[String],
    input: impl Read + Send + 'static,
    mut output: impl Write,
    notify: Notify,
) -> Result<(), Error> {
    let write = |text: &str| output.write_all(text.as_bytes()).and_then(|()| output.flush());
    Relay::new(address, Input::from_reader(input)?, notify)?.run(settings, write)
}

/// A session on a server, for a part of this program that asks one thing at a time, in text.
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
    pub(crate) fn ask(&mut self, command: &str) -> Result<String, Error> {
        if let Some(commands) = &self.commands {
            // If the relay has ended, no reply comes either.
            let _ = commands.blocking_send(command.to_owned().into());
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

/// A server's words without what a terminal would act on.
fn printable(text: &str) -> String {
    const LONGEST: usize = 200;
    text.chars().filter(|c| !c.is_control()).take(LONGEST).collect()
}
