//! The client's end of a socket: a session on a server that behaves like one on a pipe, and outlasts
//! lost connections and restarts. [`messages`] describes how.

mod connection;
mod dial;
mod input;
pub(crate) mod messages;
mod relay;
mod tls;

use std::io::{self, Read, Write};

pub(crate) use dial::Address;

use super::Client;
use super::streams::Streams;
use crate::protocol::Supervisor;
use input::Input;
use relay::Relay;

const SESSION: &str = "a session on a server";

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
    output: impl Write,
    supervisor: &mut impl Supervisor,
) -> Result<(), Error> {
    Relay::new(address, Input::new(input)?, output, supervisor)?.run(settings)
}

impl Client {
    /// Begins a session on a server, by the address that `stratego web` printed or by a table's link.
    ///
    /// Like `stratego connect`, it outlasts lost connections and restarts of the server.
    ///
    /// # Errors
    /// The text is no address, or the server cannot be reached or does not know it.
    pub fn connect(address: &str) -> Result<Self, super::Error> {
        Self::connect_with(address.parse().map_err(|error| super::Error::start(SESSION, error))?, ())
    }

    pub(crate) fn connect_with(
        address: Address,
        mut supervisor: impl Supervisor + Send + 'static,
    ) -> Result<Self, super::Error> {
        Self::begin(
            SESSION,
            Streams::of_thread(move |input, output| join(&address, &[], input, output, &mut supervisor)),
        )
    }
}

/// A server's words without what a terminal would act on.
fn printable(text: &str) -> String {
    const LONGEST: usize = 400;
    text.chars().filter(|c| !c.is_control()).take(LONGEST).collect()
}
