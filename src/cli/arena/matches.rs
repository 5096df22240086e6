//! `stratego match` and `stratego standings`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::interrupted;
use crate::arena::{self, BotMatch, Error, Notice, Plan, Setups, Shard, Sprt, Standings, parse_rules};
use crate::cli::complain;
use crate::client::Monitor;
use crate::client::bot::{Entrant, TimeLimits, ucc};
use crate::game::{Rule, Rules, Ruleset};
use crate::notation::Quoted;
use crate::record::{encoding, file};

/// Two bots can shuffle for ever, so a match that names no rules gets this limit.
const DEFAULT_PLIES: u32 = 2000;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(in crate::cli) struct Arguments {
    /// A command line that speaks the protocol, ucc:COMMAND for a UCC 2012 bot, or "builtin:Level=N" for our own
    /// player with no process
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<Entrant>,
    /// The words after `newgame` [default: "basic maxplies=2000", or "ucc2012 maxplies=2000" with a UCC bot]
    #[arg(long, value_name = "RULESET [key=value ...]", value_parser = parse_rules)]
    rules: Option<Rules>,
    /// Games for each pair of players [default: 10, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    games: Option<u32>,
    /// Time for each move [default: 100, unless there is --time or --nodes]
    #[arg(long, value_name = "MS")]
    movetime: Option<u32>,
    /// Time on each player's clock for the whole game
    #[arg(long, value_name = "MS")]
    time: Option<u32>,
    /// Time that each move adds to the clock
    #[arg(long, value_name = "MS", default_value_t = 0, requires = "time")]
    increment: u32,
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How far a player may overrun any time limit before it loses
    #[arg(long, value_name = "MS", default_value_t = TimeLimits::DEFAULT_GRACE)]
    grace: u32,
    /// Time to start and set up, and for a move under --nodes alone (plus 1 ms for each 100 nodes)
    #[arg(long, value_name = "MS", default_value_t = 5000)]
    timeout: u32,
    /// Give each player a seed of its own for each game, all derived from this
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Stop once it is clear whether the first of two players leads by ELO0 or by ELO1, in logistic Elo
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true, conflicts_with = "shard")]
    sprt: Option<Sprt>,
    /// Give the players their setups from this file, one a line, and play each pair twice with the players swapped
    #[arg(long, value_name = "FILE")]
    setups: Option<PathBuf>,
    /// Play only the first player against each of the others
    #[arg(long)]
    gauntlet: bool,
    /// Keep each bot's process from one game to the next
    #[arg(long)]
    reuse: bool,
    /// Save each game in this folder, and resume from what it holds [default: save nothing]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Play only games K, K+N, K+2N and so on
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Print the table as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn plan(&self) -> anyhow::Result<Plan> {
        let Self { games, movetime, time, increment, nodes, grace, timeout, seed, sprt, gauntlet, reuse, .. } = *self;
        let ruleset = if self.players.iter().any(Entrant::is_ucc) { Ruleset::Ucc2012 } else { Ruleset::default() };
        let rules = self.rules.map_or_else(|| Rules::custom(ruleset, [Rule::MaxPlies(DEFAULT_PLIES)]), Ok)?;
        let setups = self.setups.as_deref().map(|path| {
            let failed = || format!("cannot use the setups in {} under {rules}", Quoted(&path.to_string_lossy()));
            read_setups(path, &rules).with_context(failed)
        });
        Ok(Plan {
            rules,
            games,
            limits: TimeLimits { movetime, nodes, time, increment, grace, timeout },
            seed,
            sprt,
            gauntlet,
            setups: setups.transpose()?,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            concurrency: self.concurrency.into(),
            reuse,
        })
    }
}

/// The file may be a pipe, as from `shuf`.
fn read_setups(path: &Path, rules: &Rules) -> anyhow::Result<Setups> {
    let content = file::read_within_limit(File::open(path)?, 0)?;
    let setups = encoding::plain_text(&content).and_then(|text| Setups::parse(rules, &text));
    setups.map_err(|refusal| anyhow!(refusal.message))
}

pub(super) fn play(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    // Before the file is read, since a UCC bot also changes the rules that it is read under.
    if let Some(bot) = arguments.players.iter().find(|player| player.is_ucc() && arguments.setups.is_some()) {
        bail!(Error::TakesNoSetup { player: bot.text.clone(), cause: ucc::OWN_SETUP_ONLY.to_owned() });
    }
    let contest = BotMatch::open(arguments.plan()?, arguments.players.clone(), arguments.out.clone())?;
    let monitor = Monitor::on_signals().map_err(Error::System)?;
    let (finished, share) = contest.progress();
    if finished > 0 {
        complain(format_args!("resuming with {finished} of {share} games already played"));
    }
    // It draws only on a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {elapsed} gone, {eta} left")?;
    let bar = ProgressBar::new(share).with_style(style).with_position(finished);
    bar.reset_eta();
    bar.tick();
    let result = contest.play(&monitor, |notice| match notice {
        Notice::Finished => bar.inc(1),
        Notice::Warning(text) => bar.suspend(|| complain(text)),
    });
    bar.finish_and_clear();

    let advice = if arguments.out.is_some() { "; the same command resumes the match" } else { "" };
    match result {
        Ok(()) => print(&contest.standings(), arguments.json).map(|()| ExitCode::SUCCESS),
        Err(Error::Stopped) => {
            complain(format_args!("interrupted{advice}"));
            // Ctrl-C ends the reader of a pipe too, and that must not turn the status into success.
            let _ = print(&contest.standings(), arguments.json);
            Ok(interrupted(&monitor))
        }
        Err(error) if contest.progress().0 > 0 => bail!("{error}{advice}"),
        Err(error) => Err(error.into()),
    }
}

pub(super) fn standings(folders: &[PathBuf], json: bool) -> anyhow::Result<()> {
    if folders.iter().all(|folder| super::exported::is_in(folder)) {
        return print(&super::exported::standings(folders)?, json);
    }
    let (first, others) = folders.split_first().context("name a folder")?;
    let (results, duplicates) = arena::merge(first, others)?;
    if duplicates > 0 {
        complain(format_args!("each game counts once, from the first folder that has it; {duplicates} left out"));
    }
    print(&results.standings(), json)
}

fn print(standings: &Standings, json: bool) -> anyhow::Result<()> {
    let Standings { games, distinct, .. } = standings;
    if distinct < games {
        complain(format_args!(
            "{} of {games} games repeated an earlier one move for move, and count for nothing in the ratings; \
             vary the games with --seed or --setups",
            games - distinct
        ));
    }
    let text = if json { serde_json::to_string(standings)? + "\n" } else { standings.to_string() };
    Ok(io::stdout().write_all(text.as_bytes())?)
}
