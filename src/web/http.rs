//! As much of HTTP/1.1 as the server needs: one request without a body, and one response.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

/// Room for the cookies that other programs on this host have set.
const LONGEST_HEAD: usize = 64 << 10;
const MOST_HEADERS: usize = 100;
/// How long a client may take to send its request, or to take a response.
const PATIENCE: Duration = Duration::from_secs(20);
const LINGER: Duration = Duration::from_secs(5);

/// Every response has these. The address holds the token, so it is never sent on as a referrer.
const SAFETY_HEADERS: &str = "\
    Content-Security-Policy: default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Referrer-Policy: no-referrer\r\n\
    X-Content-Type-Options: nosniff\r\n";

pub(super) struct Request {
    pub(super) method: String,
    pub(super) path: String,
    query: String,
    headers: Vec<(String, String)>,
    /// What came after the head.
    pub(super) surplus: Vec<u8>,
}

impl Request {
    /// Reads a request, or else gives the response that refuses it.
    pub(super) fn read(stream: &TcpStream) -> io::Result<Result<Self, Response>> {
        Self::read_before(Instant::now() + PATIENCE, stream)
    }

    fn read_before(deadline: Instant, stream: &TcpStream) -> io::Result<Result<Self, Response>> {
        let (mut buffer, mut filled) = (vec![0; LONGEST_HEAD], 0);
        while filled < buffer.len() {
            filled += read_before(deadline, stream, &mut buffer[filled..])?;
            match Self::parse(&buffer[..filled]) {
                Ok(None) => {}
                Ok(Some(request)) => return Ok(Ok(request)),
                Err(httparse::Error::TooManyHeaders) => break,
                Err(error) => return Ok(Err(Response::text(Status::BadRequest, format!("this is not HTTP: {error}")))),
            }
        }
        let cause = format!("a request has at most {MOST_HEADERS} headers and {} KiB", LONGEST_HEAD >> 10);
        Ok(Err(Response::text(Status::HeadTooLarge, cause)))
    }

    fn parse(bytes: &[u8]) -> Result<Option<Self>, httparse::Error> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(length) = head.parse(bytes)? else { return Ok(None) };
        let target = head.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let header = |it: &httparse::Header<'_>| (it.name.to_owned(), String::from_utf8_lossy(it.value).into_owned());
        Ok(Some(Self {
            method: head.method.unwrap_or_default().to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            headers: head.headers.iter().map(header).collect(),
            surplus: bytes[length..].to_vec(),
        }))
    }

    /// The value of each header of that name.
    pub(super) fn headers(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(|header| header.0.eq_ignore_ascii_case(name)).map(|header| header.1.trim())
    }

    pub(super) fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Switching,
    Ok,
    Redirect,
    BadRequest,
    Forbidden,
    NotFound,
    WrongMethod,
    UpgradeRequired,
    HeadTooLarge,
    Unavailable,
}

impl Status {
    const fn line(self) -> &'static str {
        match self {
            Self::Switching => "101 Switching Protocols",
            Self::Ok => "200 OK",
            Self::Redirect => "307 Temporary Redirect",
            Self::BadRequest => "400 Bad Request",
            Self::Forbidden => "403 Forbidden",
            Self::NotFound => "404 Not Found",
            Self::WrongMethod => "405 Method Not Allowed",
            Self::UpgradeRequired => "426 Upgrade Required",
            Self::HeadTooLarge => "431 Request Header Fields Too Large",
            Self::Unavailable => "503 Service Unavailable",
        }
    }
}

pub(super) struct Response {
    head: String,
    body: Cow<'static, [u8]>,
}

impl Response {
    pub(super) fn bare(status: Status) -> Self {
        Self { head: format!("HTTP/1.1 {}\r\n{SAFETY_HEADERS}", status.line()), body: Cow::default() }
    }

    pub(super) fn new(status: Status, media_type: &str, body: impl Into<Cow<'static, [u8]>>) -> Self {
        let body = body.into();
        let length = body.len();
        Self { body, ..Self::bare(status) }
            .with("Content-Type", format_args!("{media_type}; charset=utf-8"))
            .with("Content-Length", length)
            .with("Connection", "close")
    }

    /// One line for a person.
    pub(super) fn text(status: Status, text: impl Display) -> Self {
        Self::new(status, "text/plain", format!("{text}\n").into_bytes())
    }

    pub(super) fn with(mut self, name: &str, value: impl Display) -> Self {
        let _ = write!(self.head, "{name}: {value}\r\n");
        self
    }

    pub(super) fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.write_all(&[self.head.as_bytes(), b"\r\n", &self.body].concat())
    }

    pub(super) fn send_head(self, stream: &TcpStream) -> io::Result<()> {
        Self { body: Cow::default(), ..self }.send(stream)
    }
}

/// Ends a connection. Closing it over unread input would reset it, and the client might lose our last words.
pub(super) fn hang_up(stream: &TcpStream) {
    let _ = stream.shutdown(Shutdown::Write);
    let (deadline, mut discarded) = (Instant::now() + LINGER, [0; 16 << 10]);
    while read_before(deadline, stream, &mut discarded).is_ok() {}
}

/// Reads at least one byte.
fn read_before(deadline: Instant, mut stream: &TcpStream, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        let left = deadline.checked_duration_since(Instant::now()).ok_or(ErrorKind::TimedOut)?;
        stream.set_read_timeout(Some(left))?;
        match stream.read(buffer) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            done => return done,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::{Ipv4Addr, TcpListener};

    use super::*;

    #[test]
    fn a_request_that_never_ends_is_given_up() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        client.write_all(b"GET / HTTP/1.1\r\nHost").unwrap();
        let (stream, _) = listener.accept().unwrap();
        assert!(Request::read_before(Instant::now() + Duration::from_millis(50), &stream).is_err());
    }
}
