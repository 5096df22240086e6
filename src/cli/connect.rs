//! The subcommand that joins stdin and stdout, or a bot, to a server.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use super::complain;
use super::engine::Options;
use crate::server::connect::{self, Address};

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
    #[command(flatten)]
    bot: bot::Arguments,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    if let Some(entrant) = &arguments.bot.bot {
        return bot::run(&arguments.address, entrant, &arguments.bot);
    }
    let mut settings = arguments.options.commands()?;
    settings.extend(arguments.json.then(|| "setoption Format json".to_owned()));
    if io::stdin().is_terminal() {
        complain("type table join and a link or key to take a seat, help for the commands, and quit to leave");
    }
    connect::join(&arguments.address, &settings, io::stdin(), io::stdout(), |news| complain(news))?;
    Ok(ExitCode::SUCCESS)
}

/// A bot that takes a seat.
mod bot {
    use std::io::{self, Write};
    use std::process::ExitCode;
    use std::time::Duration;

    use super::{Address, complain};
    use crate::arena::Entrant;
    use crate::server::connect::bot::{Allowance, Remote, SeatedBot};

    #[derive(Debug, clap::Args)]
    #[group(skip)]
    pub(super) struct Arguments {
        /// Give the invitation's seat to a bot, named as for `match`, and play one game
        #[arg(long, value_name = "COMMAND", conflicts_with_all = ["json", "settings"])]
        pub(super) bot: Option<Entrant>,
        /// The bot's time for each move [default: by the table's clock, or else 100]
        #[arg(long, value_name = "MS", requires = "bot")]
        movetime: Option<u32>,
        /// The bot's nodes for each move
        #[arg(long, value_name = "N", requires = "bot", value_parser = clap::value_parser!(u64).range(1..))]
        nodes: Option<u64>,
        /// How long any answer of the bot's may take, beyond its time to think
        #[arg(long, value_name = "MS", requires = "bot", default_value_t = 60_000)]
        timeout: u32,
        /// Bring the bot back to the seat of this key
        #[arg(long, value_name = "KEY", requires = "bot")]
        key: Option<String>,
    }

    pub(super) fn run(address: &Address, entrant: &Entrant, arguments: &Arguments) -> anyhow::Result<ExitCode> {
        let Arguments { movetime, nodes, timeout, ref key, .. } = *arguments;
        let allowance = Allowance { movetime, nodes, timeout: Duration::from_millis(timeout.into()) };
        let ticket = key.clone().unwrap_or_else(|| address.link());
        let remote = Remote::new(address, |news| complain(news))?;
        let bot = SeatedBot::new(remote, &ticket, entrant.clone(), allowance)?;
        // A reader that has gone is no reason to leave the other player waiting.
        let _ = writeln!(io::stdout(), "seat {}\nkey {}", bot.side, bot.key);
        let result = bot.play()?;
        writeln!(io::stdout(), "{result}")?;
        Ok(ExitCode::SUCCESS)
    }
}
