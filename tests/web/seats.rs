//! A table with both players, for tests to start from.

use crate::server::{Client, Server, Talk, field};

/// Red has its marshal on a4 and blue on j7, each with a free square ahead.
pub const ROWS: &str = "12S8....../99......../........../BF........";

pub struct Seats<T = Client> {
    pub red: T,
    pub blue: T,
    pub red_key: String,
    pub blue_key: String,
    pub invitation: String,
    pub watch: String,
}

impl<T: Talk> Seats<T> {
    /// Red opens a table of `barrage`, with a clock if there are words for one, and blue comes by its link.
    pub fn seated_by(mut red: T, clock: &str, come: impl FnOnce(&str) -> T) -> Self {
        let opened = red.ok("table open red barrage");
        if !clock.is_empty() {
            red.ok(&format!("clock {clock}"));
        }
        let [red_key, invitation, watch] = ["key", "invite", "watch"].map(|name| field(&opened, name));
        let mut blue = come(&invitation);
        let blue_key = field(&blue.ok(&format!("table join {invitation}")), "key");
        Self { red, blue, red_key, blue_key, invitation, watch }
    }

    pub fn set_up(mut self) -> Self {
        self.red.ok(&format!("setup red {ROWS}"));
        self.blue.ok(&format!("setup blue {ROWS}"));
        self
    }
}

impl Seats {
    pub fn seated(server: &Server, clock: &str) -> Self {
        Self::seated_by(server.socket(""), clock, |link| server.socket_by(link, ""))
    }

    pub fn playing(server: &Server) -> Self {
        Self::seated(server, "").set_up()
    }

    pub fn spectator(&self, server: &Server) -> Client {
        let mut spectator = server.socket_by(&self.watch, "");
        spectator.ok(&format!("table join {}", self.watch));
        spectator
    }
}

/// A new connection that presents a key.
pub fn returning(server: &Server, key: &str) -> Client {
    let mut client = server.socket("");
    client.ok(&format!("table join {key}"));
    client
}
