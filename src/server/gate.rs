//! Who may come in: a request needs the token or a link, this server's own `Host`, and no foreign `Origin`.

use std::net::{IpAddr, SocketAddr};

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue};

use super::address::{Base, Origin, split_port};
use super::secret::{Digest, Secret};
use super::storage::Storage;
use super::storage::rows::{self, TableId, TicketKind};
use crate::refusal::Refusal;

/// What the secret in a request's path lets its holder do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Access {
    Token,
    /// Reach one table. A link that is spent still does, so that its holder can present a key.
    Link {
        table: TableId,
        link: Digest,
    },
}

impl Access {
    pub(super) const fn choose<T: Copy>(self, for_token: T, for_link: T) -> T {
        match self {
            Self::Token => for_token,
            Self::Link { .. } => for_link,
        }
    }

    pub(super) fn reaches(self, wanted: TableId) -> bool {
        match self {
            Self::Token => true,
            Self::Link { table, .. } => table == wanted,
        }
    }
}

pub(super) struct Gate {
    listener: SocketAddr,
    /// The address that links begin with.
    base: Base,
    is_behind_proxy: bool,
    token: Secret,
    allowed_origins: Vec<Origin>,
}

impl Gate {
    pub(super) fn new(listener: SocketAddr, url: Option<Base>, token: Secret, allowed_origins: Vec<Origin>) -> Self {
        let is_behind_proxy = url.is_some();
        let base = url.unwrap_or_else(|| Base::of_listener(listener));
        Self { listener, base, is_behind_proxy, token, allowed_origins }
    }

    /// The page's address, which holds the token.
    pub(super) fn address(&self) -> String {
        self.link(self.token)
    }

    pub(super) const fn allows_other_origins(&self) -> bool {
        !self.allowed_origins.is_empty()
    }

    pub(super) const fn base(&self) -> &Base {
        &self.base
    }

    pub(super) fn link(&self, secret: Secret) -> String {
        self.base.link(secret)
    }

    /// Checks `Host` and `Origin`. The error is the cause, for people.
    pub(super) fn check_site(&self, headers: &HeaderMap) -> Result<(), &'static str> {
        let own = self.own_origin(headers);
        let own = own.ok_or("the Host is not this server's own address; --url gives it another name")?;
        let is_welcome = |origin: Origin| {
            let is_public = self.is_behind_proxy && origin == *self.base.origin();
            origin == own || is_public || self.allowed_origins.contains(&origin)
        };
        let parse = |value: &HeaderValue| value.to_str().ok()?.parse().ok();
        // Browsers always name the page that opens a socket. Other programs name none, and need only the secret.
        if !headers.get_all(ORIGIN).iter().all(|value| parse(value).is_some_and(is_welcome)) {
            return Err("this Origin may not connect; start the server with --allow-origin to let it");
        }
        Ok(())
    }

    /// A site that has pointed its own name at this machine still sends that name as the `Host`.
    fn own_origin(&self, headers: &HeaderMap) -> Option<Origin> {
        let [host] = headers.get_all(HOST).iter().collect::<Vec<_>>()[..] else { return None };
        let host = host.to_str().ok()?;
        if self.is_listener(host) {
            return format!("http://{host}").parse().ok();
        }
        (self.is_behind_proxy && self.base.is_named_by(host)).then(|| self.base.origin().clone())
    }

    fn is_listener(&self, host: &str) -> bool {
        const USUAL_PORT: u16 = 80;
        let (name, port) = split_port(host);
        let own = self.listener.ip();
        let is_own = match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) => ip == own || own.is_unspecified(),
            Err(_) => name.eq_ignore_ascii_case("localhost"),
        };
        is_own && port.unwrap_or(USUAL_PORT) == self.listener.port()
    }

    /// The secret that a path begins with, and the rest. A proxy may or may not pass its own part on.
    pub(super) fn split<'a>(&self, path: &'a str) -> Option<(Secret, &'a str)> {
        let split = |path: &'a str| {
            let path = path.strip_prefix('/')?;
            let (secret, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
            Some((secret.parse().ok()?, rest))
        };
        path.strip_prefix(self.base.path()).and_then(split).or_else(|| split(path))
    }

    pub(super) async fn access(&self, secret: Secret, storage: &Storage) -> Result<Option<Access>, Refusal> {
        let digest = secret.digest();
        if digest == self.token.digest() {
            return Ok(Some(Access::Token));
        }
        let ticket = storage.read(move |db| rows::ticket(db, digest)).await?;
        let link = ticket.filter(|ticket| ticket.kind == TicketKind::Watch || ticket.kind.gives().is_some());
        Ok(link.map(|ticket| Access::Link { table: ticket.table, link: digest }))
    }
}
