//! The address, the page's files, and who is refused.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use crate::common::engine;
use crate::server::{Server, Talk, assert_response, field, new_home, outcome, web};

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
fn a_server_prints_a_loopback_address_with_its_own_token() {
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
    let mut second = engine();
    second.args(["web", "--data", "data", "--port", server.port()]);
    let (code, stdout, stderr) = outcome(&new_home(), second);
    assert_eq!((code, stdout.as_str()), (Some(1), ""));
    assert!(stderr.contains(&format!("cannot listen on port {}", server.port())));
}

#[test]
fn a_browser_keeps_the_scripts_and_asks_on_one_connection_whether_the_rest_has_changed() {
    let server = Server::start();
    let index = server.get("/");
    let script = index.split('"').find(|word| word.ends_with("js/main.js")).unwrap();
    assert_response(&server.get(&format!("/{script}")), 200, "immutable");
    assert_response(&server.get("/js/main.js"), 200, "no-cache");
    assert_response(&server.get("/edition-00000000/js/main.js"), 404, "");

    let tag = index.lines().find_map(|line| line.strip_prefix("Etag: ")).unwrap();
    let request = |known: &str, wish: &str| {
        let Server { token, host, .. } = &server;
        format!("GET /{token}/ HTTP/1.1\r\nHost: {host}\r\nIf-None-Match: {known}\r\nConnection: {wish}\r\n\r\n")
    };
    let responses = server.exchange(request(tag, "keep-alive") + &request("\"older\"", "close"));
    let statuses: Vec<_> = responses.lines().filter(|line| line.starts_with("HTTP/1.1 ")).collect();
    assert_eq!(statuses, ["HTTP/1.1 304 Not Modified", "HTTP/1.1 200 OK"]);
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
                let edition = response.split(['"', '/']).find(|word| word.starts_with("edition-")).unwrap();
                let as_written = response.replace(&format!("{edition}/"), "");
                assert!(as_written.ends_with(&fs::read_to_string(entry.path()).unwrap()), "{path}");
            }
        }
    }
    let server = Server::start();
    assert_response(&server.get("/"), 200, "Content-Type: text/html");
    check(&server, &Path::new(env!("CARGO_MANIFEST_DIR")).join("src/server/page"), "");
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
    assert_response(&server.exchange(b"\x16\x03\x01\x00"), 400, "Bad Request");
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
        let (code, _, stderr) = outcome(&new_home(), web(&["--allow-origin", origin]));
        assert_eq!(code, Some(2));
        assert!(stderr.contains("such as http://localhost:5173"), "{origin}");
    }
}

#[test]
fn a_handshake_must_be_as_the_standard_has_it() {
    let server = Server::start();
    let key = "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";
    let good = format!(
        "GET /{}/socket HTTP/1.1\r\nHost: {}\r\nConnection: keep-alive, Upgrade\r\nUpgrade: WebSocket\r\n\
         Sec-WebSocket-Version: 13\r\n{key}\r\n",
        server.token, server.host
    );
    for (right, wrong, status, cause) in [
        ("HTTP/1.1", "HTTP/1.0", 400, "HTTP/1.1"),
        ("Connection: keep-alive, Upgrade\r\n", "", 400, "Connection: Upgrade"),
        (", Upgrade", ", upgraded", 400, "Connection: Upgrade"),
        (key, "", 400, "Sec-WebSocket-Key"),
        (key, &key.repeat(2), 400, "Sec-WebSocket-Key"),
        ("dGhlIHNhbXBsZSBub25jZQ==", "c2hvcnQ=", 400, "Sec-WebSocket-Key"),
        ("dGhlIHNhbXBsZSBub25jZQ==", "!!!!!!!!!!!!!!!!!!!!!!==", 400, "Sec-WebSocket-Key"),
        ("Version: 13", "Version: 8", 426, "Version: 13"),
        ("Upgrade: WebSocket", "Upgrade: h2c", 426, "WebSocket"),
        ("GET", "HEAD", 426, "Upgrade: websocket"),
    ] {
        let response = server.exchange(good.replace(right, wrong));
        assert_response(&response.replacen("HTTP/1.0", "HTTP/1.1", 1), status, cause);
    }

    // A masked frame with `quit`, which comes in the same packet as the request.
    let mut stream = server.connect();
    stream.write_all(&[good.as_bytes(), b"\x81\x84\0\0\0\0quit"].concat()).unwrap();
    let mut response = Vec::new();
    std::io::Read::read_to_end(&mut stream, &mut response).unwrap();
    let response = String::from_utf8_lossy(&response);
    assert_response(&response, 101, ": s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n");
    assert!(response.contains("\u{2}ok"), "{response}");
}

#[cfg(target_os = "linux")]
#[test]
fn listen_names_the_address_of_the_server_and_its_links() {
    for listen in ["127.0.0.2", "127.0.0.2:0"] {
        let server = Server::with(&["--listen", listen]);
        assert!(server.address.starts_with("http://127.0.0.2:"), "{}", server.address);
        let invitation = field(&server.socket("").ok("table open red"), "invite");
        assert!(invitation.starts_with(&format!("http://{}/", server.host)), "{invitation}");
        let foreign = server.host.replace("127.0.0.2", "rebound.test");
        assert_eq!(handshake(&server, &server.token, &format!("Host: {foreign}\r\n")), 403);
    }
}

#[test]
fn url_names_the_address_behind_a_proxy() {
    let server = Server::with(&["--url", "HTTPS://Games.test:8443/stratego/"]);
    assert_eq!(server.address, format!("https://games.test:8443/stratego/{}/", server.token));
    let watch = field(&server.socket("").ok("table open red"), "watch");
    assert!(watch.starts_with("https://games.test:8443/stratego/"), "{watch}");
    for path in [server.token.clone(), format!("stratego/{}", server.token)] {
        for host in ["games.test:8443", "games.test", &server.host] {
            assert_eq!(handshake(&server, &path, &format!("Host: {host}\r\nOrigin: https://games.test:8443\r\n")), 101);
            assert_eq!(handshake(&server, &path, &format!("Host: {host}\r\nOrigin: http://games.test:8443\r\n")), 403);
        }
        assert_eq!(handshake(&server, &path, "Host: rebound.test:8443\r\n"), 403);
    }
}

#[test]
fn a_bad_url_or_listening_address_is_a_clear_error() {
    for (flag, value, cause) in [
        ("--url", "games.test", "such as https://"),
        ("--url", "ftp://games.test", "such as https://"),
        ("--url", "https://games.test/a b", "such as https://"),
        ("--url", "https://games.test/?a", "such as https://"),
        ("--listen", "127.0.0.1:port", "such as 0.0.0.0"),
        ("--listen", "127.0.0.1:1", "different ports"),
    ] {
        let (code, _, stderr) = outcome(&new_home(), web(&[flag, value]));
        assert!(code != Some(0) && stderr.contains(cause), "{value}: {stderr}");
    }
}
