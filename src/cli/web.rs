//! The subcommand that serves the browser GUI.

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;

use anyhow::Context;

use super::complain;
use crate::web::{Origin, Server};

/// A browser keeps favourite setups by port, so the same one is tried every time.
const USUAL_PORT: u16 = 7340;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Tool {
    /// Play in a browser: print an address on this machine, and serve the game there
    Web {
        /// The port to listen on; 0 picks a free one [default: 7340, or a free one if that is taken]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// Let pages from ORIGIN, such as http://localhost:5173, use the socket. May be repeated
        #[arg(long, value_name = "ORIGIN")]
        allow_origin: Vec<Origin>,
    },
}

pub(super) fn run(Tool::Web { port, allow_origin }: Tool) -> anyhow::Result<ExitCode> {
    let server = Server::new(listen(port)?, allow_origin)?;
    writeln!(io::stdout(), "{}", server.address())?;
    if io::IsTerminal::is_terminal(&io::stderr()) {
        complain("open that address in a browser; Ctrl-C stops the server");
    }
    server.run()
}

fn listen(port: Option<u16>) -> anyhow::Result<TcpListener> {
    let wanted = port.unwrap_or(USUAL_PORT);
    match TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)) {
        Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => listen(Some(0)),
        bound => bound.with_context(|| format!("cannot listen on port {wanted} (--port 0 picks a free one)")),
    }
}
