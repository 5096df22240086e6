//! Records and other people's formats: `save`, `load`, `replay` and `convert`.

#[path = "../common/mod.rs"]
pub mod common;

mod bad_files;
mod convert;
mod encodings;
mod gravon;
mod inputs;
mod json_lines;
mod records;
mod render;
mod replay;
mod review;
mod saving;
mod ucc;

use std::fs;
use std::path::{Path, PathBuf};

use stratego::Session;
use tempfile::TempDir;

const RECORD: &str = include_str!("../records/v1-setups.stratego");
const LOG: &str = include_str!("../records/ucc.log");
const GSN: &str = include_str!("../records/gravon.gsn");
const XML: &str = include_str!("../records/gravon.xml");
const SAMPLES: [&str; 4] = [RECORD, LOG, GSN, XML];

/// A temporary folder.
struct Folder(TempDir);

/// What a run of the program left.
#[derive(Debug)]
struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs the program in this folder.
    fn run(&self, arguments: &[&str]) -> Run {
        self.pipe("", arguments)
    }

    /// The same, with some input on stdin.
    fn pipe(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
        let output = common::feed(common::engine().current_dir(self.0.path()).args(arguments), input);
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

/// The reply to a command that names a file.
fn on_file(session: &mut Session, command: &str, path: impl AsRef<Path>) -> String {
    session.reply(format!("{command} \"{}\"", path.as_ref().display()))
}

/// The script that `record` lists.
fn record(session: &mut Session) -> String {
    session.reply("record").lines().filter_map(|line| Some(format!("{}\n", line.strip_prefix("record ")?))).collect()
}

/// A session that has loaded a file, whose name says nothing of its format.
#[track_caller]
fn loaded(content: impl AsRef<[u8]>) -> Session {
    let (folder, mut session) = (Folder::new(), Session::new());
    let reply = on_file(&mut session, "load", folder.write("game", &content));
    assert!(reply.ends_with("\nok\n"), "{reply}for {}", String::from_utf8_lossy(content.as_ref()));
    session
}

/// A file's game as our record.
#[track_caller]
fn converted(content: impl AsRef<[u8]>) -> String {
    record(&mut loaded(content))
}

/// A file's plies and status, as in `4 result blue resignation`.
#[track_caller]
fn ending(content: impl AsRef<[u8]>) -> String {
    loaded(content).reply("status").trim_start_matches("ply ").trim_end_matches("\nok\n").replace('\n', " ")
}

/// The reply to loading a path, which must leave the game in progress as it was.
#[track_caller]
fn refusal(path: impl AsRef<Path>) -> String {
    let mut session = loaded(RECORD);
    let reply = on_file(&mut session, "load", path);
    assert_eq!(record(&mut session), RECORD, "{reply}");
    reply
}

#[track_caller]
fn assert_bad(content: impl AsRef<[u8]>, line: usize, cause: &str) {
    let reply = refusal(Folder::new().write("game", content));
    assert!(reply.starts_with(&format!("error bad-record line {line}: ")) && reply.contains(cause), "{reply}");
}

/// A text with one part changed, which must be there.
#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old} in {text}");
    text.replacen(old, new, 1)
}

/// The first lines of a text.
fn head(text: &str, lines: usize) -> String {
    text.split_inclusive('\n').take(lines).collect()
}
