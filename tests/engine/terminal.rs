//! A person at a terminal, played through a pseudo-terminal.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes};
use tempfile::TempDir;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
/// The editor turns bracketed paste on once it has put the terminal in raw mode.
const EDITING: &str = "\x1b[?2004h";
const UP: &str = "\x1b[A";
const LEFT: &str = "\x1b[D";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const START: &str = "newgame classic\rsetposition red a1=r1 b1=rF i10=bF j10=b9\r";

struct Person {
    engine: Child,
    keys: File,
    terminal: File,
    output: Receiver<Vec<u8>>,
    unread: String,
    folder: TempDir,
}

impl Person {
    fn sit_down(variables: &[(&str, &str)]) -> Self {
        Self::run(&[], variables)
    }

    fn run(arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let keys = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        pty::grantpt(&keys).unwrap();
        pty::unlockpt(&keys).unwrap();
        let name = pty::ptsname(&keys, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let terminal = File::from(rustix::fs::open(name, flags, Mode::empty()).unwrap());

        let folder = TempDir::new().unwrap();
        let end = || terminal.try_clone().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_stratego"));
        command.args(arguments).env_clear().env("TERM", "xterm").envs(variables.iter().copied()).current_dir(&folder);
        let engine = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();

        let (shown, output) = mpsc::channel();
        let mut screen = keys.try_clone().unwrap();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut buffer)
                && shown.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        Self { engine, keys, terminal, output, unread: String::new(), folder }
    }

    /// Waits for a text, and returns what came before it.
    fn sees(&mut self, text: &str) -> String {
        loop {
            if let Some((before, after)) = self.unread.split_once(text) {
                let before = before.to_owned();
                self.unread = after.to_owned();
                return before;
            }
            let Ok(more) = self.output.recv_timeout(PATIENCE) else { panic!("no {text:?} in {:?}", self.unread) };
            self.unread += &String::from_utf8_lossy(&more);
        }
    }

    fn presses(&mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    /// Presses keys at the next prompt.
    fn types(&mut self, keys: &str) {
        self.sees(EDITING);
        self.presses(keys);
    }

    fn starts_a_game(&mut self) {
        self.types(START);
        self.sees("turn red\r\nok\r\n");
    }

    fn finds_all_as_it_was(mut self) {
        let deadline = Instant::now() + PATIENCE;
        while self.engine.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the engine is still running");
            thread::sleep(Duration::from_millis(10));
        }
        assert!(self.engine.wait().unwrap().success());
        let modes = termios::tcgetattr(&self.terminal).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG), "{modes:?}");
    }
}

impl Drop for Person {
    fn drop(&mut self) {
        let _ = self.engine.kill();
        let _ = self.engine.wait();
    }
}

#[test]
fn lines_are_edited_and_recalled() {
    let mut person = Person::sit_down(&[]);
    person.types(&format!("isrady{LEFT}{LEFT}{LEFT}e\r"));
    person.sees("readyok\r\nok\r\n");
    person.types(&format!("thrown away{CTRL_C}"));
    person.types(&format!("{UP}\r"));
    assert!(!person.sees("readyok\r\n").contains("error"));
    person.types(CTRL_D);
    person.finds_all_as_it_was();
}

#[test]
fn tab_completes_commands_moves_and_file_names() {
    let mut person = Person::sit_down(&[]);
    fs::write(person.folder.path().join("my game.txt"), "newgame duel\nresign red\n").unwrap();
    person.starts_a_game();
    person.types("mo\t\t\r");
    person.sees("moved red a1 a2\r\n");
    person.types("loa\tm\t\r");
    person.sees("result blue resignation\r\n");
    person.types("newg\tqui\tmaxp\t9\rrules\r");
    person.sees("rule maxplies 9\r\n");
}

#[test]
fn show_is_in_colour_unless_that_is_turned_off() {
    let mut person = Person::sit_down(&[]);
    person.starts_a_game();
    person.types("show red\r");
    person.sees("\x1b[34mb?\x1b[0m");

    let mut person = Person::sit_down(&[("NO_COLOR", "1")]);
    person.starts_a_game();
    person.types("show red\r");
    person.sees("show | r1 rF .. .. .. .. .. .. .. .. | 1\r\n");
}

#[test]
fn stop_and_ctrl_c_end_a_search_and_keep_the_game() {
    let mut person = Person::sit_down(&[]);
    person.starts_a_game();
    for ending in ["stop\r", CTRL_C] {
        person.types("go infinite\r");
        person.types(ending);
        person.sees("bestmove a1a2\r\nok\r\n");
    }
    person.types("go infinite\rstop\rhistory\r");
    person.sees("bestmove a1a2\r\n");
    person.sees("history\r\nok\r\n");
}

#[test]
fn the_terminal_is_restored_whenever_the_session_ends() {
    let pasted = "\x1b[200~go nodes 1\nstop\ngo infinite\nquit\x1b[201~\r";
    for keys in ["quit\r", "go infinite\rquit\r", "go infinite\r\x04", "go nodes 1000\rquit\r", pasted] {
        let mut person = Person::sit_down(&[]);
        person.starts_a_game();
        person.types(keys);
        person.finds_all_as_it_was();
    }
}

#[test]
fn a_terminal_that_cannot_move_its_cursor_gets_plain_lines() {
    let mut person = Person::sit_down(&[("TERM", "dumb")]);
    person.presses("show\rquit\r");
    assert!(!person.sees("ok\r\nok\r\n").contains('\x1b'));
    person.finds_all_as_it_was();
}

#[cfg(all(target_os = "linux", feature = "web"))]
#[test]
fn a_server_opens_the_browser_with_no_token_on_a_command_line() {
    use std::os::unix::fs::PermissionsExt;

    let programs = TempDir::new().unwrap();
    let opener = programs.path().join("xdg-open");
    let script = r#"#!/bin/sh
        read -r page < "$1"
        echo "opened $1: $page" > "$HEARD""#;
    fs::write(&opener, script).unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();
    let heard = programs.path().join("heard");
    rustix::fs::mkfifoat(rustix::fs::CWD, &heard, Mode::RWXU).unwrap();

    let variables = [("PATH", programs.path().to_str().unwrap()), ("HEARD", heard.to_str().unwrap())];
    let mut person = Person::run(&["web", "--in-memory", "--port", "0"], &variables);
    let address = person.sees("\r\n");
    let opened = fs::read_to_string(&heard).unwrap();
    let (command_line, page) = opened.split_once(": ").unwrap();
    assert!(command_line.ends_with(".html") && page.contains(&format!("url={address}\"")), "{opened}");
    let file = command_line.strip_prefix("opened ").unwrap();
    assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o077, 0);
    fs::remove_file(file).unwrap();
}
