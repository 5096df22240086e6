//! The subcommand that joins stdin and stdout, or a bot, to a server.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use super::complain;
use super::engine::Options;
use crate::web::connect::{self, Address};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// The address that `stratego web` printed, or a link to one of its tables
    #[arg(value_name = "ADDRESS|LINK")]
    address: Address,
    /// Reply in JSON, one object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut settings = arguments.options.commands()?;
    settings.extend(arguments.json.then(|| "setoption Format json".to_owned()));
    if io::stdin().is_terminal() {
        complain("type table join and a link or key to take a seat, help for the commands, and quit to leave");
    }
    connect::join(&arguments.address, &settings, io::stdin(), io::stdout(), |news| complain(news))?;
    Ok(ExitCode::SUCCESS)
}
