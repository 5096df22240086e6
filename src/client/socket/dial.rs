//! Opening a socket to a server.

use std::str::FromStr;
use std::time::Duration;

use tokio::net::TcpStream;
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};
use tungstenite::http::{StatusCode, Uri};
use tungstenite::protocol::WebSocketConfig;

use super::{Error, printable, tls};
use crate::host;

pub(super) const DIAL_TIME: Duration = Duration::from_secs(15);

pub(super) type Frames = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// The address that `stratego web` printed, or a link to one of its tables.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    is_secure: bool,
    /// The host and port, which unlike the path may be shown in a message.
    pub(super) server: String,
    /// It does not end in `/`.
    path: String,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "give the whole address that stratego web printed, or a table's link, such as http://127.0.0.1:7340/5d0c...c354/"
)]
pub(crate) struct NoAddress;

impl FromStr for Address {
    type Err = NoAddress;

    fn from_str(text: &str) -> Result<Self, NoAddress> {
        let uri: Uri = text.trim().parse().map_err(|_| NoAddress)?;
        let is_secure = match uri.scheme_str().map(str::to_ascii_lowercase).as_deref() {
            Some("http" | "ws") => false,
            Some("https" | "wss") => true,
            _ => return Err(NoAddress),
        };
        let mut path = uri.path();
        while let Some((front, "" | "socket")) = path.rsplit_once('/') {
            path = front;
        }
        if path.is_empty() {
            return Err(NoAddress);
        }
        Ok(Self { is_secure, server: uri.authority().ok_or(NoAddress)?.to_string(), path: path.to_owned() })
    }
}

impl Address {
    /// The address as `table join` takes it.
    pub(crate) fn link(&self) -> String {
        let scheme = if self.is_secure { "https" } else { "http" };
        format!("{scheme}://{}{}/", self.server, self.path)
    }
}

pub(super) struct Dialer {
    pub(super) server: String,
    url: String,
    connector: Connector,
}

impl Dialer {
    /// Every socket that it opens belongs to one session.
    pub(super) fn new(address: &Address) -> Result<Self, Error> {
        let Address { is_secure, server, path } = address;
        let (scheme, connector) =
            if *is_secure { ("wss", Connector::Rustls(tls::config()?)) } else { ("ws", Connector::Plain) };
        let secret: u128 = rand::RngExt::random(&mut host::rng());
        let url = format!("{scheme}://{server}{path}/socket?client={secret:032x}");
        Ok(Self { server: server.clone(), url, connector })
    }

    pub(super) async fn dial(&self) -> Result<Frames, Outage> {
        const READ_BUFFER: usize = 8 << 10;
        /// More than all the events of the longest game.
        const LARGEST_REPLY: usize = 256 << 20;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_message_size(Some(LARGEST_REPLY))
            .max_frame_size(Some(LARGEST_REPLY));
        let (frames, _) =
            connect_async_tls_with_config(&self.url, Some(config), true, Some(self.connector.clone())).await?;
        Ok(frames)
    }
}

/// Why there is no socket.
#[derive(Debug)]
pub(super) struct Outage {
    pub(super) cause: String,
    /// The server has refused, and will again.
    pub(super) is_final: bool,
}

impl Outage {
    pub(super) fn passing(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), is_final: false }
    }
}

impl From<tungstenite::Error> for Outage {
    fn from(error: tungstenite::Error) -> Self {
        match error {
            tungstenite::Error::Http(response) => {
                let status = response.status();
                let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
                // Our own refusals are one line of plain text, and a proxy's are pages.
                let words = body.lines().next().filter(|line| !line.starts_with('<'));
                let cause = words.map_or_else(|| status.to_string(), |words| format!("{status}: {}", printable(words)));
                Self { cause, is_final: status == StatusCode::FORBIDDEN }
            }
            tungstenite::Error::Io(error) if error.get_ref().is_some_and(|cause| cause.is::<rustls::Error>()) => {
                Self::passing(format_args!("{error} (SSL_CERT_FILE names the certificates to trust)"))
            }
            tungstenite::Error::Io(error) => Self::passing(error),
            other => Self::passing(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_what_stands_before_its_slashes_and_socket() {
        let link = |text: &str| text.parse::<Address>().ok().map(|address| address.link());
        for end in ["", "/", "/socket", "//socket/", "/socket/socket"] {
            assert_eq!(link(&format!("ws://e/a/b{end}")).as_deref(), Some("http://e/a/b/"));
            assert_eq!(link(&format!("ws://e{end}")), None);
        }
    }
}
