//! The subcommands that read saved games.

mod batch;
mod json_lines;
mod output;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use serde::Serialize;

use crate::record::json_lines::StatedResult;
use crate::record::{Record, file};
use crate::refusal::Refusal;
use crate::saved::walk::{Found, Walk};
use crate::saved::{Place, field, shown};

#[derive(Debug, clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Tool {
    /// Check saved games against the rules, and print each one's path, plies and result
    Replay(Replay),
    /// Turn saved games into our records, or into JSON Lines
    Convert(Convert),
}

#[derive(Debug, clap::Args)]
pub(super) struct Inputs {
    /// Records, UCC 2012 logs, Gravon files and JSON Lines, or folders that hold them. - is stdin
    #[arg(required = true, value_name = "FILE|DIR|-")]
    pub(super) paths: Vec<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Replay {
    #[command(flatten)]
    inputs: Inputs,
    /// Print a JSON object for each game, one to a line
    #[arg(long)]
    json: bool,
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

const ONE_GAME: &str = "a record holds one game; for several, give --out-dir DIR or --to jsonl";

pub(super) fn run(tool: Tool) -> anyhow::Result<ExitCode> {
    match tool {
        Tool::Replay(Replay { inputs, json }) => {
            batch::run(Walk::new(inputs.paths), if json { Job::JsonSummary } else { Job::Summary })
        }
        Tool::Convert(arguments) => convert(&arguments),
    }
}

fn convert(Convert { inputs, to, out_dir }: &Convert) -> anyhow::Result<ExitCode> {
    let mut walk = Walk::new(inputs.paths.clone());
    match (to, out_dir) {
        (Format::Jsonl, None) => batch::run(walk, Job::JsonLine),
        (Format::Jsonl, Some(_)) => bail!("--out-dir is for records; JSON Lines go to stdout, so use > FILE"),
        (Format::Record, None) if walk.files().nth(1).is_some() => bail!(ONE_GAME),
        (Format::Record, None) => batch::run(walk, Job::PrintRecord),
        (Format::Record, Some(folder)) => {
            let real = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
            let real = real.with_context(|| format!("cannot make the folder {}", shown(folder)))?;
            if inputs.paths.iter().any(|path| path.canonicalize().is_ok_and(|path| path == real)) {
                bail!("--out-dir cannot be a folder that is being converted; a new one inside it will do");
            }
            walk.avoided = Some(real);
            batch::run(walk, Job::StoreRecord(folder))
        }
    }
}

/// Where a game was read.
#[derive(Clone, Copy, Debug)]
struct Source<'a> {
    found: &'a Found,
    /// Its line, in a file of JSON Lines.
    line: Option<usize>,
    /// The file that the line says it was converted from.
    origin: Option<&'a str>,
}

impl<'a> Source<'a> {
    const fn whole(found: &'a Found) -> Self {
        Self { found, line: None, origin: None }
    }
}

/// What is done with each game.
#[derive(Clone, Copy, Debug)]
enum Job<'a> {
    Summary,
    JsonSummary,
    JsonLine,
    PrintRecord,
    StoreRecord(&'a Path),
}

impl Job<'_> {
    const fn takes_one_game(self) -> bool {
        matches!(self, Self::PrintRecord)
    }

    /// The part that runs on every core.
    fn render(self, source: Source<'_>, record: &Record) -> anyhow::Result<Vec<u8>> {
        match self {
            Self::Summary => Ok(summary(source, record)),
            Self::JsonSummary => Ok(json_summary(source, record)?),
            Self::JsonLine => {
                let path = source.found.path.to_string_lossy();
                json_lines::line(source.origin.unwrap_or(&path), record)
            }
            Self::PrintRecord | Self::StoreRecord(_) => Ok(record.to_string().into_bytes()),
        }
    }

    /// The part that runs in the order of the games. It returns what is for stdout.
    fn deliver(self, source: Source<'_>, rendered: Vec<u8>) -> anyhow::Result<Vec<u8>> {
        match self {
            Self::Summary | Self::JsonSummary | Self::JsonLine | Self::PrintRecord => Ok(rendered),
            Self::StoreRecord(folder) => store(folder, source, &rendered).map(|()| Vec::new()),
        }
    }
}

fn summary(source: Source<'_>, record: &Record) -> Vec<u8> {
    let game = record.game();
    let result = game.outcome().map_or("unfinished".to_owned(), ToString::to_string);
    let place = source.line.map(|line| format!(":{line}")).unwrap_or_default();
    let mut summary = field(&source.found.path);
    summary.extend(format!("{place}\t{}\t{result}\n", game.history().len()).bytes());
    summary
}

fn json_summary(source: Source<'_>, record: &Record) -> serde_json::Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Summary {
        #[serde(flatten)]
        place: Place,
        plies: usize,
        result: Option<StatedResult>,
    }

    let mut line = serde_json::to_vec(&Summary {
        place: Place::new(&source.found.path, source.line),
        plies: record.game().history().len(),
        result: record.game().outcome().map(StatedResult::from),
    })?;
    line.push(b'\n');
    Ok(line)
}

/// Every refusal of a file has the same code, so it is left out.
fn cause(refusal: Refusal) -> anyhow::Error {
    anyhow!(refusal.message)
}

/// Writes a record under its source's whole name, so that `a.gsn` and `a.xml` do not meet.
fn store(folder: &Path, source: Source<'_>, content: &[u8]) -> anyhow::Result<()> {
    let mut target = folder.join(&source.found.name);
    if let Some(line) = source.line {
        target.add_extension(line.to_string());
    }
    target.add_extension("stratego");
    let made_folder = fs::create_dir_all(target.parent().unwrap_or(folder));
    match made_folder.and_then(|()| file::create(&target, content)) {
        // An interrupted run may be started again.
        Err(_) if file::content(&target).is_ok_and(|there| there == content) => Ok(()),
        Err(_) if target.exists() => bail!("not converted, as {} already holds something else", shown(&target)),
        written => written.with_context(|| format!("cannot write {}", shown(&target))),
    }
}
