//! Who may come in: a request needs the token, this server's own `Host`, and no foreign `Origin`.

use std::str::FromStr;

use super::http::{Request, Response, Status};

/// A site, in the form that browsers send as `Origin`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin(String);

#[derive(Debug, thiserror::Error)]
#[error("an origin is a scheme and a host with no path, such as http://localhost:5173, or null for a local file")]
pub(crate) struct NoOrigin;

impl FromStr for Origin {
    type Err = NoOrigin;

    fn from_str(text: &str) -> Result<Self, NoOrigin> {
        let text = text.trim().to_ascii_lowercase();
        if text == "null" {
            return Ok(Self(text));
        }
        let (scheme, host) = text.split_once("://").ok_or(NoOrigin)?;
        let host = host.strip_suffix('/').unwrap_or(host);
        let is_made_of = |part: &str, signs: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
        };
        if !is_made_of(scheme, "+-.") || !is_made_of(host, "-._:[]") {
            return Err(NoOrigin);
        }
        let usual_port = match scheme {
            "http" => ":80",
            "https" => ":443",
            _ => "",
        };
        Ok(Self(format!("{scheme}://{}", host.strip_suffix(usual_port).unwrap_or(host))))
    }
}

impl Origin {
    fn of_host(host: &str) -> Option<Self> {
        format!("http://{host}").parse().ok()
    }
}

pub(super) struct Gate {
    port: u16,
    token: String,
    guests: Vec<Origin>,
}

impl Gate {
    pub(super) fn new(port: u16, guests: Vec<Origin>) -> Self {
        Self { port, token: super::secret(), guests }
    }

    pub(super) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The request's path after the token, or else the response that refuses it.
    pub(super) fn admit<'a>(&self, request: &'a Request) -> Result<&'a str, Response> {
        let forbidden = |cause| Response::text(Status::Forbidden, cause);
        let own = self.own_origin(request).ok_or_else(|| forbidden("the Host is not this server's own address"))?;
        // Browsers always name the page that opens a socket. Other programs name none, and need only the token.
        let is_welcome = |text: &str| text.parse().is_ok_and(|origin| origin == own || self.guests.contains(&origin));
        if !request.headers("Origin").all(is_welcome) {
            return Err(forbidden("this Origin may not connect; start the server with --allow-origin to let it"));
        }
        let path = request.path.strip_prefix('/').unwrap_or_default();
        let (token, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        if !self.is_token(token) {
            return Err(forbidden("the token is missing or wrong; open the whole address that stratego web printed"));
        }
        if !matches!(request.method.as_str(), "GET" | "HEAD") {
            return Err(Response::text(Status::WrongMethod, "only GET and HEAD are served").with("Allow", "GET, HEAD"));
        }
        Ok(rest)
    }

    /// A site that has pointed its own name at the loopback address still sends that name as the `Host`.
    fn own_origin(&self, request: &Request) -> Option<Origin> {
        let [host] = request.headers("Host").collect::<Vec<_>>()[..] else { return None };
        let is_named =
            |origin: &Origin, name| Origin::of_host(&format!("{name}:{}", self.port)).as_ref() == Some(origin);
        Origin::of_host(host).filter(|origin| is_named(origin, "127.0.0.1") || is_named(origin, "localhost"))
    }

    /// Looks at every byte, so that the time taken does not tell how much of a guess was right.
    fn is_token(&self, given: &str) -> bool {
        let differences =
            given.bytes().zip(self.token.bytes()).fold(0, |sum, (a, b)| std::hint::black_box(sum | a ^ b));
        given.len() == self.token.len() && differences == 0
    }
}
