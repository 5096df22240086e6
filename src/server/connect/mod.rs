//! The client's end of a socket: a session on a server that behaves like one on a pipe, and outlasts
//! lost connections and restarts. [`numbered`](super::numbered) describes how.

pub(crate) mod bot;
mod dial;
mod input;
mod relay;
mod tls;

use std::io::{self, Read, Write};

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

/// A server's words without what a terminal would act on.
fn printable(text: &str) -> String {
    const LONGEST: usize = 400;
    text.chars().filter(|c| !c.is_control()).take(LONGEST).collect()
}
