//! The address, the page's files, and who is refused.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use crate::common::engine;
use crate::server::{Server, assert_response};

/// The status of the response to a WebSocket handshake.
fn handshake(server: &Server, token: &str, headers: &str) -> u16 {
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                   Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    let (mut stream, mut status) = (server.connect(), String::new());
    stream.write_all(format!("GET /{token}/socket HTTP/1.1\r\n{upgrade}\r\n{headers}\r\n").as_bytes()).unwrap();
    BufReader::new(stream).read_line(&mut status).unwrap();
    status.split(' ').nth(1).unwrap().parse().unwrap()
}

fn from_origin(server: &Server, origin: &str) -> u16 {
    handshake(server, &server.token, &format!("Host: {}\r\nOrigin: {origin}\r\n", server.host))
}

#[test]
fn each_run_prints_a_loopback_address_with_its_own_token() {
    let (first, second) = (Server::start(), Server::start());
    assert_ne!(first.port().parse::<u16>().unwrap(), 0);
    assert_eq!(first.token.len(), 32);
    assert_ne!(first.token, second.token);
}

#[cfg(all(target_os = "linux", target_endian = "little"))]
#[test]
fn it_listens_on_loopback_only() {
    let server = Server::start();
    let port = server.port().parse::<u16>().unwrap();
    let listening = format!(" 0100007F:{port:04X} 00000000:0000 0A ");
    crate::server::eventually("it listens there", || fs::read_to_string("/proc/net/tcp").unwrap().contains(&listening));
}

#[test]
fn a_port_that_is_taken_is_a_clear_error() {
    let server = Server::start();
    let output = engine().args(["web", "--port", server.port()]).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("cannot listen on port {}", server.port())));
}

#[test]
fn every_file_of_the_page_is_served_with_the_policy() {
    fn check(server: &Server, folder: &Path, path: &str) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let path = format!("{path}/{}", entry.file_name().display());
            if entry.path().is_dir() {
                check(server, &entry.path(), &path);
            } else {
                let response = server.get(&path);
                assert_response(&response, 200, "\r\nContent-Security-Policy: default-src 'self';");
                assert!(response.ends_with(&fs::read_to_string(entry.path()).unwrap()), "{path}");
            }
        }
    }
    let server = Server::start();
    assert_response(&server.get("/"), 200, "Content-Type: text/html");
    check(&server, &Path::new(env!("CARGO_MANIFEST_DIR")).join("src/web/page"), "");
}

#[test]
fn nothing_else_is_served() {
    let server = Server::start();
    for path in ["/missing.js", "/../mod.rs", "/../page/index.html", "/js"] {
        assert_response(&server.get(path), 404, "no such file");
    }
    assert_response(&server.get(""), 307, &format!("Location: http://{}/{}/\r\n", server.host, server.token));
    assert_response(&server.get("/socket"), 426, "WebSocket");
    let request =
        |method| server.exchange(format!("{method} /{}/ HTTP/1.1\r\nHost: {}\r\n\r\n", server.token, server.host));
    assert_response(&request("POST"), 405, "Allow: GET, HEAD");
    assert!(request("HEAD").ends_with("\r\n\r\n"));
    assert_response(&server.exchange(b"\x16\x03\x01\x00"), 400, "not HTTP");
}

#[test]
fn the_token_is_needed() {
    let server = Server::start();
    let host = format!("Host: {}\r\n", server.host);
    assert_eq!(handshake(&server, &server.token, &host), 101);
    for token in ["", &server.token[..31], &format!("{}0", server.token), &format!("{}g", &server.token[..31])] {
        assert_eq!(handshake(&server, token, &host), 403, "{token}");
        let response = server.exchange(format!("GET /{token} HTTP/1.1\r\n{host}\r\n"));
        assert_response(&response, 403, "token");
        assert!(!response.contains(&server.token));
    }
}

#[test]
fn the_host_must_be_its_own() {
    let server = Server::start();
    let (own, port) = (&server.host, server.port());
    assert_eq!(handshake(&server, &server.token, &format!("host: LocalHost:{port}\r\n")), 101);
    for headers in [
        String::new(),
        format!("Host: rebound.test:{port}\r\n"),
        format!("Host: rebound.test:{port}\r\nOrigin: http://rebound.test:{port}\r\n"),
        format!("Host: localhost.rebound.test:{port}\r\n"),
        format!("Host: {own}\r\nHost: rebound.test\r\n"),
        "Host: 127.0.0.1\r\n".to_owned(),
    ] {
        assert_eq!(handshake(&server, &server.token, &headers), 403, "{headers}");
    }
}

#[test]
fn another_site_is_refused_even_with_the_token() {
    let server = Server::start();
    let own = &server.host;
    assert_eq!(from_origin(&server, &format!("http://{own}")), 101);
    for origin in
        ["http://other.test", "null", "", "http://127.0.0.1", &format!("https://{own}"), &format!("http://{own}0")]
    {
        assert_eq!(from_origin(&server, origin), 403, "{origin}");
    }
}

#[test]
fn allow_origin_lets_in_the_sites_that_it_names() {
    let flags = ["HTTP://Gui.test:5173/", "https://other.test:443", "null"].map(|origin| ["--allow-origin", origin]);
    let server = Server::with(flags.as_flattened());
    for origin in ["http://gui.test:5173", "https://other.test", "null"] {
        assert_eq!(from_origin(&server, origin), 101, "{origin}");
    }
    assert_eq!(from_origin(&server, "http://gui.test:5174"), 403);
    assert_eq!(handshake(&server, "", &format!("Host: {}\r\nOrigin: https://other.test\r\n", server.host)), 403);
}

#[test]
fn allow_origin_takes_only_origins() {
    for origin in ["*", "localhost:5173", "http://gui.test/page", "http://*.test", "http://"] {
        let output = engine().args(["web", "--port", "0", "--allow-origin", origin]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("such as http://localhost:5173"), "{origin}");
    }
}
