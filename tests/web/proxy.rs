//! A server behind a TCP proxy, which keeps its address across restarts and can lose a reply.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::server::{Server, eventually};

#[derive(Default)]
struct State {
    /// `None` while connections are to fail.
    upstream: Option<String>,
    clients: Vec<TcpStream>,
    /// The reply that holds this text is lost, and all connections fail from then on.
    doomed: Option<&'static str>,
}

impl State {
    fn cut(&mut self) {
        self.upstream = None;
        for client in self.clients.drain(..) {
            let _ = client.shutdown(Shutdown::Both);
        }
    }
}

pub struct Proxied {
    pub server: Server,
    url: String,
    state: Arc<Mutex<State>>,
}

impl Proxied {
    pub fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let proxied = Self { server: Server::with(&["--url", &url]), url, state: Arc::default() };
        let state = Arc::clone(&proxied.state);
        thread::spawn(move || listener.incoming().flatten().for_each(|client| drop(pass_on(client, &state))));
        proxied.mend();
        proxied
    }

    pub fn cut(&self) {
        self.state.lock().unwrap().cut();
    }

    pub fn mend(&self) {
        self.state.lock().unwrap().upstream = Some(self.server.host.clone());
    }

    /// Returns once the server has sent a reply with this text, which its client does not get.
    pub fn lose_reply(&self, text: &'static str, provoke: impl FnOnce()) {
        self.state.lock().unwrap().doomed = Some(text);
        provoke();
        eventually("the reply is lost", || self.state.lock().unwrap().doomed.is_none());
    }

    pub fn kill(&mut self) {
        // Another test's server may get the port.
        self.state.lock().unwrap().upstream = None;
        self.server.kill();
    }

    pub fn restart(&mut self, arguments: &[&str]) {
        self.kill();
        self.server.restart(&[&["--url", &self.url], arguments].concat());
        self.mend();
    }
}

fn pass_on(client: TcpStream, state: &Arc<Mutex<State>>) -> io::Result<()> {
    let mut locked = state.lock().unwrap();
    let server = TcpStream::connect(locked.upstream.as_ref().ok_or(io::ErrorKind::NotConnected)?)?;
    locked.clients.retain(|client| client.peer_addr().is_ok());
    locked.clients.push(client.try_clone()?);
    for (from, to) in [(client.try_clone()?, server.try_clone()?), (server, client)] {
        let state = Arc::clone(state);
        to.set_nodelay(true)?;
        thread::spawn(move || {
            let _ = copy(&from, &to, &state);
            to.shutdown(Shutdown::Both)
        });
    }
    Ok(())
}

fn copy(mut from: &TcpStream, mut to: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let mut buffer = [0; 16 << 10];
    while let count @ 1.. = from.read(&mut buffer)? {
        let mut state = state.lock().unwrap();
        if state.doomed.take_if(|text| String::from_utf8_lossy(&buffer[..count]).contains(*text)).is_some() {
            state.cut();
            break;
        }
        drop(state);
        to.write_all(&buffer[..count])?;
    }
    Ok(())
}
