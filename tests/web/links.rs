//! What a link lets its holder reach, and what it does not.

use serde_json::{Value, json};
use tungstenite::Message;

use crate::seats::Seats;
use crate::server::{START, Server, Talk, assert_response, field, secret_of};
use crate::shelf::request;

fn fetch(server: &Server, link: &str) -> String {
    server.exchange(format!("GET /{}/ HTTP/1.1\r\nHost: {}\r\n\r\n", secret_of(link), server.host))
}

#[test]
fn fetching_a_links_page_spends_nothing() {
    let server = Server::start();
    let opened = server.socket("").ok("table open red");
    for name in ["invite", "watch"] {
        let page = fetch(&server, &field(&opened, name));
        assert_response(&page, 200, "text/html");
        assert!(!page.contains(&server.token));
    }
    assert_response(&fetch(&server, &field(&opened, "key")), 403, "link");
    server.socket("").ok(&format!("table join {}", field(&opened, "invite")));
}

#[test]
fn a_preview_tells_the_terms_and_spends_nothing() {
    let server = Server::start();
    let preview = |link: &str| serde_json::from_str::<Value>(&request(&server, link, "GET", "preview", "").1).unwrap();
    let mut host = server.socket("");
    let opened = host.ok("table open red barrage");
    let [invitation, watch] = ["invite", "watch"].map(|name| field(&opened, name));
    host.ok("name \"Ann\"\nclock 60000 inc 5\npatience 7\nsetup red auto");

    let terms = preview(&invitation);
    let table = &terms["table"];
    assert_eq!([&table["seat"], &table["red"]["name"], &terms["rules"]["ruleset"]], ["blue", "Ann", "barrage"]);
    assert_eq!([&table["patience"], &terms["clock"]["control"]["time"], &terms["plies"]], [7, 60000, 0]);
    assert_eq!(preview(&watch)["table"]["seat"], "public");
    let standing = host.ok("table");
    assert!(standing.contains("free blue") && standing.contains("spectators 0"), "{standing}");

    let mut guest = server.socket("");
    guest.ok(&format!("table join {invitation}\nsetup blue auto"));
    assert_eq!(preview(&invitation), json!({ "spent": true, "final": false }));
    let legal = field(&host.ok("legal"), "legal");
    host.ok(&format!("move {}", legal.split(' ').next().unwrap()));
    assert_eq!(preview(&invitation), json!({ "spent": true, "final": true }));
    assert_eq!(request(&server, &server.address, "GET", "preview", "").0, 404);
}

#[test]
fn a_browser_without_a_secret_gets_advice_and_nothing_else() {
    let server = Server::start();
    for path in ["/".to_owned(), format!("/{:032}/", 0)] {
        let door =
            server.exchange(format!("GET {path} HTTP/1.0\r\nHost: {}\r\nAccept: text/html\r\n\r\n", server.host));
        assert!(door.contains(" 403 ") && door.contains("<p dir=auto>This address opens no game."), "{door}");
        assert!(door.contains("default-src 'none'") && door.contains("frame-ancestors 'none'"), "{door}");
        assert!(!door.contains(&server.token) && !door.to_lowercase().contains("set-cookie"), "{door}");
    }
}

#[test]
fn a_link_reaches_its_own_table_and_no_other() {
    let server = Server::start();
    let own = Seats::playing(&server);
    let other = server.socket("").ok("table open red");
    for link in [&own.invitation, &own.watch] {
        let mut holder = server.socket_by(link, "");
        holder.refused("table open red", "forbidden");
        for name in ["key", "invite", "watch"] {
            holder.refused(&format!("table join {}", field(&other, name)), "no-table");
        }
        assert_eq!(holder.ask(&format!("table join {}", own.watch)), "seat public\nturn red\nok");
    }
}

#[test]
fn a_links_holder_may_search_only_once_the_game_is_over() {
    let server = Server::start();
    let mut seats = Seats::playing(&server);
    let (mut holder, searches) = (
        server.socket_by(&seats.watch, ""),
        ["go nodes 1", "perft 1", "play nodes 1", "analyse nodes 1", "review nodes 1"],
    );
    searches.iter().for_each(|search| holder.refused(search, "forbidden"));
    holder.refused("go nodes", "syntax");
    holder.ok(START);
    searches.iter().for_each(|search| holder.refused(search, "forbidden"));
    seats.red.ok("resign red");
    searches.iter().for_each(|search| drop(holder.ok(search)));
    seats.red.ok("offer rematch");
    seats.blue.ok("accept");
    holder.refused("go nodes 1", "forbidden");
}

#[test]
fn a_session_is_resumed_only_by_the_address_that_made_it() {
    let server = Server::start();
    let (mut owner, id) = server.session("new");
    let watch = field(&owner.ok("table open red"), "watch");
    assert_eq!(server.socket_by(&watch, &format!("?session={id}")).farewell().0, 4404);
    owner.ok("isready");
}

#[test]
fn an_edited_bookmark_gives_no_other_seat() {
    let server = Server::start();
    let seats = Seats::playing(&server);
    let exchange = |client: u8, bookmark: &str, command: &str| {
        let mut socket = server.socket_by(&seats.watch, &format!("?client={client:032}"));
        socket.send(&format!(r#"{{"resume":{{"next":1,"bookmark":{bookmark}}}}}"#));
        socket.line();
        socket.0.send(Message::binary(command.to_owned())).unwrap();
        serde_json::from_str::<serde_json::Value>(&socket.line()).unwrap()["reply"].take()
    };
    let bookmark = exchange(1, "null", &format!("table join {}", seats.watch))["bookmark"].to_string();
    assert!(exchange(2, &bookmark, "position")["text"].as_str().unwrap().contains("a4=r? "));
    assert!(bookmark.contains(r#""spectator""#), "{bookmark}");
    let edited = bookmark.replace(r#""spectator""#, r#""opener""#);
    assert_eq!(exchange(3, &edited, "position")["text"], "position red\nok\n");
}
