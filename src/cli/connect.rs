//! The subcommand that joins stdin and stdout, or a bot, to a server.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use super::complain;
use super::engine::{Options, Script, ScriptFlags};
use super::recording::Recording;
use crate::client::bot::table::SeatedBot;
use crate::client::bot::{Entrant, TimeLimits};
use crate::client::socket::{self, Address};
use crate::client::{Client, Monitor};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// The address that `stratego web` printed, or a link to one of its tables
    #[arg(value_name = "ADDRESS|LINK")]
    address: Address,
    #[command(flatten)]
    flags: ScriptFlags,
    #[command(flatten)]
    recording: Recording,
    #[command(flatten)]
    options: Options,
    /// Give the invitation's seat to a bot, named as for `match`
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["json", "strict", "echo", "settings", "transcript"])]
    bot: Option<Entrant>,
    /// The bot's time for each move [default: by the table's clock, or else 100]
    #[arg(long, value_name = "MS", requires = "bot")]
    movetime: Option<u32>,
    /// The bot's nodes for each move
    #[arg(long, value_name = "N", requires = "bot", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How long any answer of the bot's may take, beyond its time to think
    #[arg(long, value_name = "MS", requires = "bot", default_value_t = 60_000)]
    timeout: u32,
    /// How many games the bot plays, each a rematch of the one before
    #[arg(long, value_name = "N", requires = "bot", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// The bot's name, for the other player and for the records
    #[arg(long, value_name = "TEXT", requires = "bot")]
    name: Option<String>,
    /// Bring the bot back to the seat of this key
    #[arg(long, value_name = "KEY", requires = "bot")]
    key: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    if let Some(entrant) = &arguments.bot {
        return seat_bot(entrant, arguments);
    }
    let mut settings = Vec::from_iter(arguments.recording.seed());
    settings.extend(arguments.options.commands()?);
    settings.extend(arguments.flags.json.then(|| "setoption Format json".to_owned()));
    if io::stdin().is_terminal() {
        complain("type table join and a link or key to take a seat, help for the commands, and quit to leave");
    }
    Script::new(arguments.flags).run(io::stdin(), |input, script| {
        let join =
            |input, output: &mut dyn Write| Ok(socket::join(&arguments.address, &settings, input, output, script)?);
        arguments.recording.watch(true, &settings, input, join)
    })
}

fn seat_bot(entrant: &Entrant, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { ref address, movetime, nodes, timeout, games, ref name, ref key, .. } = *arguments;
    // A bot that cannot start must not spend the invitation.
    let monitor = Monitor::start()?;
    let driver = entrant.start(&monitor)?;
    let client = Client::connect_with(address.clone(), Script::default())?;
    let mut bot = SeatedBot::join(client, key.clone().unwrap_or_else(|| address.link()), driver)?;
    // A reader that has gone is no reason to leave the other player waiting.
    let _ = writeln!(io::stdout(), "seat {}\nkey {}", bot.side, bot.key);
    name.iter().try_for_each(|name| bot.give_name(name.clone()))?;
    // What `--timeout` allows beyond the time to think is what a match calls the grace.
    let limits = TimeLimits { movetime, nodes, ..TimeLimits::new(timeout, 0) };
    for game in 1..=games {
        if game > 1 {
            bot.await_rematch(entrant.start(&monitor)?)?;
            let _ = writeln!(io::stdout(), "seat {}", bot.side);
        }
        let result = bot.play(entrant, limits)?;
        let _ = writeln!(io::stdout(), "{result}");
    }
    Ok(ExitCode::SUCCESS)
}
