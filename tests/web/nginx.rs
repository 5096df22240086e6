//! A whole game over TLS, through nginx with the configuration in the manual.

use std::fs;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::common::engine;
use crate::crashes::Player;
use crate::pipe::Pipe;
use crate::server::{Server, Talk, eventually, field};

struct Nginx(Child);

impl Nginx {
    /// Only the ports, the name and the certificate's files differ from the manual.
    fn start(folder: &Path, port: u16, upstream: &str) -> Self {
        let manual = include_str!("../../docs/server.md");
        let mut site = manual.split_once("```nginx\n").unwrap().1.split_once("```").unwrap().0.to_owned();
        for (theirs, ours) in [
            ("listen 443", format!("listen 127.0.0.1:{port}").as_str()),
            ("games.example.org", "localhost"),
            ("/etc/ssl/certs/stratego.pem", "server.pem"),
            ("/etc/ssl/private/stratego.key", "server.key"),
            ("127.0.0.1:7340", upstream),
        ] {
            assert!(site.contains(theirs), "{theirs}");
            site = site.replace(theirs, ours);
        }
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path .;"));
        let main = "daemon off; master_process off; pid nginx.pid; events {}";
        let whole = format!("{main}\nhttp {{\naccess_log off; {}\n{site}}}\n", temporary.concat());
        fs::write(folder.join("nginx.conf"), whole).unwrap();
        // Debian's is not on the PATH of ordinary users.
        let program = Some("/usr/sbin/nginx").filter(|path| Path::new(path).exists()).unwrap_or("nginx");
        let mut command = Command::new(program);
        command.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder);
        let nginx = Self(command.spawn().expect("nginx is not installed"));
        eventually("nginx listens", || TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok());
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Makes `NAME.pem` and `NAME.key` for localhost, self-signed unless `more` names an authority.
fn certify(folder: &Path, name: &str, more: &str) {
    let arguments = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} \
         -addext subjectAltName=DNS:localhost -keyout {name}.key -out {name}.pem {more}"
    );
    let output = Command::new("openssl").args(arguments.split_whitespace()).current_dir(folder).output();
    assert!(output.as_ref().is_ok_and(|output| output.status.success()), "{output:?}");
}

#[test]
#[ignore = "needs nginx and openssl"]
fn two_clients_play_a_whole_game_with_a_restart_in_it() {
    let signed = "-CA authority.pem -CAkey authority.key -addext basicConstraints=critical,CA:FALSE";
    for (signing, trusted) in [(signed, "authority.pem"), ("", "server.pem")] {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
        let url = format!("https://localhost:{port}");
        let mut server = Server::with(&["--url", &url]);
        let home = Arc::clone(&server.home);
        for (name, more) in [("authority", ""), ("stranger", ""), ("server", signing)] {
            certify(home.path(), name, more);
        }
        let _nginx = Nginx::start(home.path(), port, &server.host);
        let connect = |address: &str, trusted: &str| {
            Pipe::run(engine().args(["connect", address]).env("SSL_CERT_FILE", home.path().join(trusted)))
        };

        let wrong_name = server.address.replace("localhost", "127.0.0.1");
        for (address, trusted) in
            [(&server.address, "stranger.pem"), (&server.address, "none.pem"), (&wrong_name, trusted)]
        {
            let (code, stderr) = connect(address, trusted).end();
            assert!(code == Some(1) && stderr.contains("SSL_CERT_FILE"), "{stderr}");
        }

        let mut red = connect(&server.address, trusted);
        let invitation = field(&red.ok("table open red barrage maxplies=200"), "invite");
        assert!(invitation.starts_with(&url), "{invitation}");
        let mut blue = connect(&invitation, trusted);
        blue.ok(&format!("table join {invitation}"));
        let moves = AtomicUsize::new(0);
        let records = thread::scope(|scope| {
            let players = [(red, "red", 1), (blue, "blue", 2)].map(|(pipe, side, seed)| {
                let moves = &moves;
                scope.spawn(move || Player::new(pipe).play(side, seed, moves))
            });
            eventually("the game is under way", || moves.load(Ordering::Relaxed) > 0);
            let mut again = engine();
            again.args(["web", "--data", "data", "--port", server.port(), "--url", &url]);
            server.kill();
            server = Server::run(Arc::clone(&home), again);
            players.map(|player| player.join().unwrap())
        });
        assert!(records[0] == records[1] && records[0].contains("\nmove "), "{records:?}");
    }
}
