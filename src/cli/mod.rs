//! Arguments, logging and exit codes.

mod arena;
#[cfg(feature = "web")]
mod connect;
mod diagnosis;
mod engine;
mod printer;
mod recording;
mod records;
mod render;
mod review;
mod terminal;
mod train;
#[cfg_attr(not(feature = "web"), path = "no_web.rs")]
mod web;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::host::rehearsal;

/// A Stratego referee and computer player, driven by lines on stdin.
///
/// With no subcommand it speaks the protocol: type `help` there, or read protocol.md.
#[derive(Debug, Parser)]
#[command(name = "stratego", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(flatten)]
    engine: engine::Arguments,
    #[command(subcommand)]
    tool: Option<Tool>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Tool {
    #[command(flatten)]
    Records(records::Tool),
    /// Draw a saved game at any ply, as SVG on stdout
    Render(render::Arguments),
    /// Score each move of saved games, and mark the mistakes
    Review(review::Arguments),
    /// Improve the computer player's weights by self-play
    Train(train::Arguments),
    #[command(flatten)]
    Arena(arena::Tool),
    #[command(flatten)]
    Web(web::Tool),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// The definition of the command line, from which the man pages are made.
pub fn command() -> clap::Command {
    Arguments::command()
}

/// Runs the program on its command line.
pub fn main() -> ExitCode {
    if std::env::var_os(env_logger::DEFAULT_FILTER_ENV).is_some() {
        env_logger::init();
    }
    match run(Arguments::parse()) {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            complain(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    match arguments.tool {
        None => engine::run(&arguments.engine),
        Some(Tool::Records(tool)) => records::run(tool),
        Some(Tool::Render(arguments)) => render::run(arguments),
        Some(Tool::Review(arguments)) => review::run(&arguments),
        Some(Tool::Train(arguments)) => train::run(&arguments),
        Some(Tool::Arena(tool)) => arena::run(tool),
        Some(Tool::Web(tool)) => web::run(tool),
        Some(Tool::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "stratego", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// Makes chance and clocks repeat if `stratego test` has started this process, and says whether it has.
fn begin_rehearsal_if_asked() -> bool {
    let is_asked = std::env::var_os(rehearsal::VARIABLE).is_some_and(|value| value == "1");
    if is_asked {
        rehearsal::begin();
    }
    is_asked
}

/// The subcommand that a word was probably meant to be.
fn nearest_tool(word: &str) -> Option<String> {
    let program = Arguments::command();
    let tools = program.get_subcommands().filter(|tool| !tool.is_hide_set());
    crate::notation::nearest(word, tools.map(clap::Command::get_name)).map(str::to_owned)
}

/// A reader that has gone, as `head` does, is no fault.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let closed = |error: &io::Error| matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset);
    error.chain().filter_map(|cause| cause.downcast_ref()).any(closed)
}

/// Tells the user on stderr. Unlike `eprintln!`, it does not panic when stderr is closed.
fn complain(message: impl std::fmt::Display) {
    let _ = io::Write::write_all(&mut io::stderr(), format!("stratego: {message}\n").as_bytes());
}
