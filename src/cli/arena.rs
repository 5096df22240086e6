//! The subcommands that run bots.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::complain;
use super::engine::Options;
use crate::arena::{
    self, Checker, Entrant, Error, Match, Plan, Shard, Sprt, Standings, Stop, TimeControl, UccPlayer, Verdict,
    parse_rules,
};
use crate::game::{Rule, Rules, Ruleset};

const DEFAULT_MOVETIME: u32 = 100;
const DEFAULT_GRACE: u32 = 1000;

/// Two bots can shuffle for ever, so a match that names no rules gets this limit.
const DEFAULT_PLIES: u32 = 2000;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Tool {
    /// Play bots against each other, and rate them
    Match(Box<MatchArguments>),
    /// Print the table of a saved match, merging the folders of its shards
    Standings {
        /// Folders that `match --out` wrote, all with the same settings
        #[arg(value_name = "DIR", required = true)]
        folders: Vec<PathBuf>,
        /// Print the table as JSON
        #[arg(long)]
        json: bool,
    },
    /// Play one game as a bot of the UCC 2012 contest, on stdin and stdout
    Ucc(UccArguments),
    /// Check that another engine or bot answers as the protocol says
    Check(CheckArguments),
    #[command(name = arena::keeper::SUBCOMMAND, hide = true)]
    Keep { program: String, arguments: Vec<String> },
}

#[derive(Debug, clap::Args)]
pub(super) struct MatchArguments {
    /// Each a command line that speaks the protocol, or ucc:COMMAND for a UCC 2012 bot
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
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_GRACE)]
    grace: u32,
    /// Time to start and set up, and for a move under --nodes alone (plus 1 ms for each 100 nodes)
    #[arg(long, value_name = "MS", default_value_t = 5000)]
    timeout: u32,
    /// Give each player a seed of its own for each game, all derived from this
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Stop once it is clear whether the first of two players leads by ELO0 or by ELO1
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true, conflicts_with = "shard")]
    sprt: Option<Sprt>,
    /// Save each game in this folder, and resume from what it holds [default: save nothing]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=1024))]
    concurrency: u64,
    /// Play only games K, K+N, K+2N and so on
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Print the table as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct UccArguments {
    /// Time for each move
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_MOVETIME)]
    movetime: u32,
    /// The rules that the host enforces, which its protocol cannot tell
    #[arg(long, value_name = "RULESET [key=value ...]", value_parser = parse_rules)]
    #[arg(default_value = "ucc2012 maxplies=100000")]
    rules: Rules,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, clap::Args)]
pub(super) struct CheckArguments {
    /// The command line that starts it, as one argument
    command: Entrant,
    /// Check only what a match needs, by playing short games
    #[arg(long)]
    bot: bool,
    /// The rules of those games. May be repeated [default: basic and classic, with maxplies=60]
    #[arg(long, value_name = "RULESET [key=value ...]", value_parser = parse_rules, requires = "bot")]
    rules: Vec<Rules>,
    /// How far the bot may overrun a time limit
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_GRACE, requires = "bot")]
    grace: u32,
    /// Time for each reply that has no limit of its own. A perft gets ten times as much
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    timeout: u32,
}

pub(super) fn run(tool: Tool) -> anyhow::Result<ExitCode> {
    match tool {
        Tool::Match(arguments) => return play(&arguments),
        Tool::Standings { folders, json } => {
            let (first, others) = folders.split_first().context("name a folder")?;
            let (standings, repeats) = arena::merge(first, others)?;
            if repeats > 0 {
                complain(format_args!("each game counts once, from the first folder that has it; {repeats} left out"));
            }
            print(&standings, json)?;
        }
        Tool::Ucc(UccArguments { movetime, rules, options }) => {
            UccPlayer::new(options.session()?, rules, movetime)?.play(io::stdin().lock(), io::stdout().lock())?;
        }
        Tool::Check(arguments) => return check(arguments),
        Tool::Keep { program, arguments } => arena::keeper::run(&program, &arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}

impl MatchArguments {
    fn plan(&self) -> anyhow::Result<Plan> {
        let Self { time, increment, nodes, grace, timeout, seed, sprt, .. } = *self;
        match self.players.len() {
            0 | 1 => bail!("a match needs at least two players"),
            3.. if sprt.is_some() => bail!("--sprt compares exactly two players"),
            _ => {}
        }
        let ruleset = if self.players.iter().any(Entrant::is_ucc) { Ruleset::Ucc2012 } else { Ruleset::default() };
        let movetime = self.movetime.or((time.is_none() && nodes.is_none()).then_some(DEFAULT_MOVETIME));
        Ok(Plan {
            entrants: self.players.clone(),
            rules: self.rules.map_or_else(|| Rules::custom(ruleset, [Rule::MaxPlies(DEFAULT_PLIES)]), Ok)?,
            games: self.games.unwrap_or(if sprt.is_some() { 100_000 } else { 10 }),
            control: TimeControl { movetime, nodes, time, increment, grace, timeout },
            seed,
            sprt,
        })
    }
}

fn play(arguments: &MatchArguments) -> anyhow::Result<ExitCode> {
    let contest = Match::open(arguments.plan()?, arguments.shard.unwrap_or(Shard::WHOLE), arguments.out.clone())?;
    let stop = Stop::on_signals()?;
    let (finished, share) = contest.progress();
    if finished > 0 {
        complain(format_args!("resuming with {finished} of {share} games already played"));
    }
    // It draws only on a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {elapsed} gone, {eta} left")?;
    let bar = ProgressBar::new(share).with_style(style).with_position(finished);
    bar.reset_eta();
    bar.tick();
    let result = contest.play(arguments.concurrency, &stop, |fault| {
        bar.inc(1);
        fault.into_iter().for_each(|fault| bar.suspend(|| complain(fault)));
    });
    bar.finish_and_clear();
    let code = match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Stopped) => {
            let advice = if arguments.out.is_some() { "; the same command resumes the match" } else { "" };
            complain(format_args!("interrupted{advice}"));
            interrupted(&stop)
        }
        Err(error) => return Err(error.into()),
    };
    print(&contest.standings(), arguments.json)?;
    Ok(code)
}

fn check(CheckArguments { command, bot, rules, grace, timeout }: CheckArguments) -> anyhow::Result<ExitCode> {
    if command.is_ucc() && !bot {
        bail!("a UCC bot is no engine; check it with --bot");
    }
    let stop = Stop::on_signals()?;
    let checker = Checker { subject: &command, stop: &stop, timeout };
    let (mut passed, mut failed, mut written) = (0, 0, Ok(()));
    let report = |verdict: Verdict| {
        *(if verdict.failure.is_some() { &mut failed } else { &mut passed }) += 1;
        written = write!(io::stdout(), "{verdict}");
    };
    match if bot { checker.bot(&rules, grace, report) } else { checker.engine(report) } {
        Err(Error::Stopped) => return Ok(interrupted(&stop)),
        result => result?,
    }
    match written.and_then(|()| writeln!(io::stdout(), "\n{passed} passed, {failed} failed")) {
        // A reader that has gone must not turn a failure into success.
        _ if failed > 0 => Ok(ExitCode::FAILURE),
        result => Ok(result.map(|()| ExitCode::SUCCESS)?),
    }
}

/// The status by which a shell knows that a signal ended a command.
fn interrupted(stop: &Stop) -> ExitCode {
    stop.signal().map_or(ExitCode::FAILURE, |signal| ExitCode::from(128 + signal))
}

fn print(standings: &Standings, json: bool) -> anyhow::Result<()> {
    let table = standings.table();
    let text = if json { serde_json::to_string(&table)? + "\n" } else { table.to_string() };
    Ok(io::stdout().write_all(text.as_bytes())?)
}
