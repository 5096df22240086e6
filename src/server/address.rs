//! Origins, and the address under which others know the server.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use super::secret::Secret;

/// A site, in the form that browsers send as `Origin`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin(String);

#[derive(Debug, thiserror::Error)]
#[error("an origin is a scheme and a host with no path, such as http://localhost:5173, or null for a local file")]
pub(crate) struct NoOrigin;

fn is_made_of(text: &str, signs: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
}

impl FromStr for Origin {
    type Err = NoOrigin;

    fn from_str(text: &str) -> Result<Self, NoOrigin> {
        let text = text.trim().to_ascii_lowercase();
        if text == "null" {
            return Ok(Self(text));
        }
        let (scheme, host) = text.split_once("://").ok_or(NoOrigin)?;
        let host = host.strip_suffix('/').unwrap_or(host);
        if !is_made_of(scheme, "+-.") || !is_made_of(host, "-._:[]") {
            return Err(NoOrigin);
        }
        let usual_port = match scheme {
            "http" => ":80",
            "https" => ":443",
            _ => "",
        };
        let host = host.strip_suffix(usual_port).unwrap_or(host);
        Ok(Self(format!("{scheme}://{host}")))
    }
}

/// An `http` or `https` address to which a secret is added to make a link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Base {
    origin: Origin,
    /// Empty, or segments that each begin with `/`.
    path: String,
}

#[derive(Debug, thiserror::Error)]
#[error("a URL is http:// or https://, a host, and perhaps a plain path, such as https://example.org/stratego")]
pub(crate) struct NoBase;

impl FromStr for Base {
    type Err = NoBase;

    fn from_str(text: &str) -> Result<Self, NoBase> {
        let (scheme, rest) = text.trim().split_once("://").ok_or(NoBase)?;
        let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let path = path.trim_end_matches('/');
        let is_web = matches!(scheme.to_ascii_lowercase().as_str(), "http" | "https");
        let is_plain = path.split('/').skip(1).all(|segment| is_made_of(segment, "-._~%"));
        if !is_web || !is_plain || host.parse::<axum::http::uri::Authority>().is_err() {
            return Err(NoBase);
        }
        let origin = format!("{scheme}://{host}").parse().map_err(|_| NoBase)?;
        Ok(Self { origin, path: path.to_owned() })
    }
}

impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.origin.0, self.path)
    }
}

impl Base {
    /// Where others reach a listener directly. One on every interface goes by an address of the network.
    pub(super) fn of_listener(mut address: SocketAddr) -> Self {
        if address.ip().is_unspecified() {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
            let working = interfaces.iter().filter(|it| it.is_oper_up() && !it.is_link_local());
            address.set_ip(outward(address.ip(), working.map(if_addrs::Interface::ip)));
        }
        Self { origin: Origin(format!("http://{address}")), path: String::new() }
    }

    pub(super) fn link(&self, secret: Secret) -> String {
        format!("{self}/{secret}/")
    }

    pub(super) const fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(super) fn path(&self) -> &str {
        &self.path
    }

    /// Whether a `Host` header names this address. A proxy may leave the port out.
    pub(super) fn is_named_by(&self, host: &str) -> bool {
        let Some((scheme, own)) = self.origin.0.split_once("://") else { return false };
        let is_whole = format!("{scheme}://{host}").parse().is_ok_and(|named: Origin| named == self.origin);
        is_whole || split_port(own).0.eq_ignore_ascii_case(host)
    }
}

/// The name and the port in a `Host` header.
pub(super) fn split_port(host: &str) -> (&str, Option<u16>) {
    let split = host.rsplit_once(':').and_then(|(name, port)| Some((name, Some(port.parse().ok()?))));
    split.unwrap_or((host, None))
}

/// The first of the machine's addresses that is of the wildcard's family and is not loopback.
fn outward(wildcard: IpAddr, mut own: impl Iterator<Item = IpAddr>) -> IpAddr {
    let loopback = if wildcard.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() };
    own.find(|ip| ip.is_ipv4() == wildcard.is_ipv4() && !ip.is_loopback()).unwrap_or(loopback)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_goes_by_an_address_that_others_can_reach() {
        let own = ["127.0.0.1", "fd00::7", "192.168.1.20"].map(|ip| ip.parse::<IpAddr>().unwrap());
        assert_eq!(outward(Ipv4Addr::UNSPECIFIED.into(), own.into_iter()), own[2]);
        assert_eq!(outward(Ipv6Addr::UNSPECIFIED.into(), own.into_iter()), own[1]);
        assert_eq!(outward(Ipv4Addr::UNSPECIFIED.into(), own.into_iter().take(2)), own[0]);
    }
}
