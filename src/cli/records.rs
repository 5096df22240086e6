//! The subcommands that read saved games.

mod batch;
mod json_lines;
mod walk;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};

use self::walk::{Found, Walk};
use crate::notation::Quoted;
use crate::record::{Record, file};

#[derive(Debug, clap::Subcommand)]
pub(super) enum Tool {
    /// Check saved games against the rules, and print each one's path, plies and result
    Replay(Inputs),
    /// Turn saved games into our records, or into JSON Lines
    Convert(Convert),
}

#[derive(Debug, clap::Args)]
pub(super) struct Inputs {
    /// Records, UCC 2012 logs and Gravon files, or folders that hold them
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Convert {
    #[command(flatten)]
    inputs: Inputs,
    /// What to write
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t = Format::Record, ignore_case = true)]
    to: Format,
    /// Write each record to a new file in this folder, in place of stdout. No file is ever replaced
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// The script that `save` writes
    Record,
    /// A JSON object for each game, one to a line
    #[value(alias = "json")]
    Jsonl,
}

pub(super) fn run(tool: Tool) -> anyhow::Result<ExitCode> {
    match tool {
        Tool::Replay(inputs) => batch::run(Walk::new(&inputs.paths), summary, print),
        Tool::Convert(arguments) => convert(&arguments),
    }
}

fn summary(found: &Found, record: &Record) -> io::Result<Vec<u8>> {
    let result = record.game.outcome().map_or("unfinished".to_owned(), ToString::to_string);
    let mut line = field(&found.path);
    line.extend(format!("\t{}\t{result}\n", record.game.history().len()).bytes());
    Ok(line)
}

/// A path as it is, or else in the protocol's quotes, if it could break its line or pass for a quoted one.
fn field(path: &Path) -> Vec<u8> {
    let text = path.to_string_lossy();
    if text.starts_with('"') || text.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
        Quoted(&text).to_string().into_bytes()
    } else {
        path.as_os_str().as_encoded_bytes().to_vec()
    }
}

fn shown(path: &Path) -> String {
    String::from_utf8_lossy(&field(path)).into_owned()
}

/// Leaves what was made of a game for stdout.
fn print(_: &Found, content: Vec<u8>) -> anyhow::Result<Vec<u8>> {
    Ok(content)
}

fn convert(Convert { inputs, to, out_dir }: &Convert) -> anyhow::Result<ExitCode> {
    let files = Walk::new(&inputs.paths);
    let script = |_: &Found, record: &Record| Ok(record.to_string().into_bytes());
    match (to, out_dir) {
        (Format::Jsonl, None) => batch::run(files, |found, record| json_lines::line(&found.path, record), print),
        (Format::Jsonl, Some(_)) => bail!("--out-dir is for records; JSON Lines go to stdout, so use > FILE"),
        (Format::Record, None) if files.clone().nth(1).is_some() => {
            bail!("a record holds one game; for several, give --out-dir DIR or --to jsonl")
        }
        (Format::Record, None) => batch::run(files, script, print),
        (Format::Record, Some(folder)) => {
            let real = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
            let real = real.with_context(|| format!("cannot make the folder {}", shown(folder)))?;
            if inputs.paths.iter().any(|path| path.canonicalize().is_ok_and(|path| path == real)) {
                bail!("--out-dir cannot be a folder that is being converted; a new one inside it will do");
            }
            let store = |found: &Found, content: Vec<u8>| store(folder, found, &content).map(|()| Vec::new());
            batch::run(files.avoiding(real), script, store)
        }
    }
}

/// Writes a record under its source's whole name, so that `a.gsn` and `a.xml` do not meet.
fn store(folder: &Path, source: &Found, content: &[u8]) -> anyhow::Result<()> {
    let target = folder.join(&source.name).with_added_extension("stratego");
    match fs::create_dir_all(target.parent().unwrap_or(folder)).and_then(|()| file::create(&target, content)) {
        // An interrupted run may be started again.
        Err(_) if file::content(&target).is_ok_and(|there| there == content) => Ok(()),
        Err(_) if target.exists() => bail!("not converted, as {} already holds something else", shown(&target)),
        written => written.with_context(|| format!("cannot write {}", shown(&target))),
    }
}
