//! The protocol on stdin and stdout.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Session;
use crate::notation::{Quoted, excerpt};
use crate::refusal::Refusal;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// A script to run in place of stdin
    file: Option<PathBuf>,
    /// Stop at the first error, with its line's number on stderr and exit status 1
    #[arg(long)]
    strict: bool,
    /// Reply in JSON, one object a line
    #[arg(long)]
    json: bool,
    /// Hide the other side's ranks from the client, for good
    #[arg(long, value_name = "SIDE", value_parser = ["red", "blue"], ignore_case = true)]
    seat: Option<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Options {
    /// Set an option: Seed, Level, Threads or Format. May be repeated
    #[arg(long = "option", value_name = "NAME=VALUE")]
    settings: Vec<String>,
}

impl Options {
    /// A new session with these options set.
    pub(super) fn session(&self) -> anyhow::Result<Session> {
        let mut session = Session::new();
        for setting in &self.settings {
            let Some((name, value)) = setting.split_once('=').filter(|(name, _)| is_one_word(name)) else {
                bail!("--option takes NAME=VALUE, not {}", excerpt(setting));
            };
            let line = format!("setoption name {name} value {}", Quoted(value));
            session.configure(&line).map_err(|refusal| anyhow!("--option: {}", refusal.message))?;
        }
        Ok(session)
    }
}

fn is_one_word(name: &str) -> bool {
    !name.is_empty() && name.chars().all(char::is_alphanumeric)
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut session = arguments.options.session()?;
    if arguments.json {
        session.configure("setoption Format json")?;
    }
    if let Some(side) = &arguments.seat {
        session.configure(&format!("seat {side}"))?;
    }
    let mut fatal = None;
    let is_fatal = |line, refusal: &Refusal| {
        fatal = arguments.strict.then(|| anyhow!("line {line}: {refusal}"));
        arguments.strict
    };
    session.serve_with(input(arguments)?, io::stdout().lock(), is_fatal, || true)?;
    fatal.map_or(Ok(ExitCode::SUCCESS), Err)
}

fn input(arguments: &Arguments) -> anyhow::Result<Box<dyn Read + Send>> {
    let Some(path) = arguments.file.as_ref().filter(|path| path.as_os_str() != "-") else {
        if io::stdin().is_terminal() {
            super::complain("type help for the commands, and quit to leave");
        }
        return Ok(Box::new(io::stdin()));
    };
    let failed = || format!("cannot read {}", excerpt(&path.to_string_lossy()));
    if path.is_dir() {
        bail!("{}: it is a folder", failed());
    }
    if let Some(tool) = path.to_str().filter(|_| !path.exists()).and_then(super::nearest_tool) {
        bail!("{}: there is no such file; for the subcommand {tool}, write it first: stratego {tool}", failed());
    }
    // A script saved as UTF-16 is decoded; anything else passes through untouched.
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(File::open(path).with_context(failed)?)))
}
