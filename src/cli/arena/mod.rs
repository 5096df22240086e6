//! The subcommands that run other programs.

mod checks;
mod exported;
mod matches;

#[cfg(unix)]
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use super::engine::Options;
use crate::arena::{UccPlayer, parse_rules};
use crate::client::Monitor;
use crate::client::bot::TimeLimits;
#[cfg(unix)]
use crate::client::process::keeper;
use crate::game::Rules;
use crate::player::Limits;

/// A shell reports a command that a signal ended as this plus the signal's number.
const STATUS_AFTER_SIGNAL: u8 = 128;

#[derive(Debug, clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Tool {
    /// Play bots against each other, and rate them
    Match(Box<matches::Arguments>),
    /// Print the table of a saved match, or rate a folder of exported games
    Standings {
        /// Folders that `match --out` wrote, all with the same settings, or that `export` did
        #[arg(value_name = "DIR", required = true)]
        folders: Vec<PathBuf>,
        /// Print the table as JSON
        #[arg(long)]
        json: bool,
    },
    /// Play one game as a bot of the UCC 2012 contest, on stdin and stdout
    Ucc(UccArguments),
    /// Check that another engine or bot answers as the protocol says
    Check(checks::CheckArguments),
    /// Run transcripts, and compare the engine's replies with theirs
    Test(checks::TestArguments),
    /// Stand in for the engine: expect a transcript's commands, and give its replies
    Mock(checks::MockArguments),
    #[cfg(unix)]
    #[command(name = keeper::SUBCOMMAND, hide = true)]
    Keep { program: OsString, arguments: Vec<OsString> },
}

#[derive(Debug, clap::Args)]
pub(super) struct UccArguments {
    /// Time for each move
    #[arg(long, value_name = "MS", default_value_t = TimeLimits::DEFAULT_MOVETIME)]
    movetime: u32,
    /// The rules that the host enforces, which its protocol cannot tell
    #[arg(long, value_name = "RULESET [key=value ...]", value_parser = parse_rules)]
    #[arg(default_value = "ucc2012 maxplies=100000")]
    rules: Rules,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(tool: Tool) -> anyhow::Result<ExitCode> {
    match tool {
        Tool::Match(arguments) => return matches::play(&arguments),
        Tool::Standings { folders, json } => matches::standings(&folders, json)?,
        Tool::Ucc(arguments) => play_ucc(&arguments)?,
        Tool::Check(arguments) => return checks::check(arguments),
        Tool::Test(arguments) => return checks::test(arguments),
        Tool::Mock(arguments) => checks::mock(&arguments)?,
        #[cfg(unix)]
        Tool::Keep { program, arguments } => keeper::run(&program, &arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn play_ucc(arguments: &UccArguments) -> anyhow::Result<()> {
    let computer = arguments.options.session()?.computer().clone();
    let limits = Limits::time(Duration::from_millis(arguments.movetime.into()));
    let player = UccPlayer::new(computer, arguments.rules, limits)?;
    Ok(player.play(io::stdin().lock(), io::stdout().lock())?)
}

fn interrupted(monitor: &Monitor) -> ExitCode {
    monitor.signal().map_or(ExitCode::FAILURE, |signal| ExitCode::from(STATUS_AFTER_SIGNAL + signal))
}
