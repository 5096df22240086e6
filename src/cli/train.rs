//! `stratego train`: self-play that improves the computer player's weights.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::ThreadPoolBuilder;

use super::complain;
use super::printer::Printer;
use crate::arena::{Shard, differences};
use crate::game::Rules;
use crate::player::weights::Weights;
use crate::record::{encoding, file};
use crate::saved;
use crate::training::checkpoint::{self, Checkpoint, Settings};
use crate::training::{self, Data, Figures, Learner, Openings, ROUND, SavedGame, SetupList};

/// The rules that are played when none are given, each with its share of the games.
const USUAL_RULES: [(&str, usize); 8] = [
    ("classic", 8),
    ("classic twosquare=5 chase=off", 1),
    ("ucc2012", 2),
    ("basic", 6),
    ("basic40", 1),
    ("barrage", 6),
    ("duel", 1),
    ("quick", 1),
];
const ROUNDS_PER_CHECKPOINT: u64 = 32;
const HEAD: &str =
    "   games  plies  against plain  belief loss  formation loss  value error  entropy  forecast error  imitation loss";

#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The folder for weights.bin and the checkpoint. A run with the same settings resumes from what it holds
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games for this run in all, in rounds of 16
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    games: u64,
    /// The same seed gives the same weights
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Start from these weights, or from the mean of several [default: the built-in ones]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Start from no knowledge at all
    #[arg(long, conflicts_with = "from")]
    scratch: bool,
    /// The words after `newgame`. May be repeated [default: a mix of all the rulesets]
    #[arg(long, value_name = "RULESET [key=value ...]")]
    rules: Vec<Rules>,
    /// Setups that people chose, one a line, to play against and to take after. May be repeated
    #[arg(long, value_name = "FILE")]
    people: Vec<PathBuf>,
    /// Other setups to play against, such as a bot's. May be repeated
    #[arg(long, value_name = "FILE")]
    setups: Vec<PathBuf>,
    /// Saved games to learn beliefs and scores from, such as people's: a file or a folder. May be repeated
    #[arg(long, value_name = "PATH")]
    saved: Vec<PathBuf>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = NonZeroUsize::MIN)]
    concurrency: NonZeroUsize,
    /// Play only rounds K, K+N, K+2N and so on
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

pub(super) fn read_weights(path: &Path) -> anyhow::Result<Weights> {
    Weights::from_bytes(&file::read(path)?).with_context(|| cannot_use(path))
}

/// The games at a path that have all their ranks, and a checksum of them.
fn read_games(path: &Path) -> anyhow::Result<(Vec<SavedGame>, String)> {
    let (mut games, mut checksums) = (Vec::new(), String::new());
    for game in saved::games(vec![path.to_owned()]) {
        let (_, record) = game?;
        checksums += &checkpoint::checksum(record.to_string().as_bytes());
        games.extend(SavedGame::new(record.into_game()));
    }
    ensure!(!games.is_empty(), "{}: it holds no game with moves and with the ranks of both sides", cannot_use(path));
    Ok((games, checkpoint::checksum(checksums.as_bytes())))
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use {}", path.display())
}

/// What the flags ask for, with the files that they name read.
struct Plan {
    settings: Settings,
    data: Data,
    /// The weights of `--from`.
    given: Vec<Weights>,
}

impl Arguments {
    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    fn plan(&self) -> anyhow::Result<Plan> {
        let mut rules = self.rules.clone();
        if rules.is_empty() {
            for (text, share) in USUAL_RULES {
                rules.extend(vec![text.parse::<Rules>()?; share]);
            }
        }
        let (mut lists, mut people, mut setups) = (Vec::new(), Vec::new(), Vec::new());
        let mut sources = Vec::new();
        for (paths, by_people, checksums) in [(&self.people, true, &mut people), (&self.setups, false, &mut setups)] {
            for path in paths {
                let text = encoding::plain_text(&file::read(path)?)?;
                let list = SetupList::parse(&text, by_people, &rules).with_context(|| cannot_use(path))?;
                let (checksum, whose) =
                    (checkpoint::checksum(text.as_bytes()), if by_people { "people's" } else { "other" });
                sources.push(format!("{} {whose} setups, {checksum}", list.len()));
                checksums.push(checksum);
                lists.push(list);
            }
        }
        let (mut games, mut saved) = (Vec::new(), Vec::new());
        for path in &self.saved {
            let (found, checksum) = read_games(path)?;
            sources.push(format!("{} saved games, {checksum}", found.len()));
            saved.push(checksum);
            games.extend(found);
        }
        let given: Vec<_> = self.from.iter().map(|path| read_weights(path)).collect::<Result<_, _>>()?;
        let settings = Settings {
            seed: self.seed,
            from: given.iter().map(|weights| checkpoint::checksum(&weights.to_body())).collect(),
            scratch: self.scratch,
            rules: self.rules.iter().map(Rules::to_string).collect(),
            people,
            setups,
            saved,
            shard: self.shard().to_string(),
        };
        Ok(Plan { settings, data: Data { openings: Openings::new(&rules, lists), saved: games, sources }, given })
    }
}

/// The folder of one run.
struct Folder<'a> {
    path: &'a Path,
    settings: Settings,
}

impl Folder<'_> {
    fn checkpoint(&self) -> PathBuf {
        self.path.join("checkpoint.bin")
    }

    fn weights(&self) -> PathBuf {
        self.path.join("weights.bin")
    }

    /// Where this run stopped, if it has begun. A folder that holds the work of another run is refused.
    fn resume(&self) -> anyhow::Result<Option<Learner>> {
        let (path, weights) = (self.checkpoint(), self.weights());
        if !path.exists() {
            ensure!(
                !weights.exists(),
                "{} has no checkpoint beside it, and would be lost; to go on from it, give it as --from with a new --out",
                weights.display()
            );
            return Ok(None);
        }
        let checkpoint = checkpoint::read(&file::read(&path)?);
        let Checkpoint { settings, learner } =
            checkpoint.with_context(|| format!("cannot resume from {}", path.display()))?;
        match settings {
            Some(found) if found == self.settings => {}
            Some(found) => bail!(
                "{} holds a run with different settings: {}; give a new --out",
                self.path.display(),
                differences(&found, &self.settings)
            ),
            None => complain(format_args!(
                "resuming from {}, which is too old to say its settings; they are taken to be the ones given now",
                path.display()
            )),
        }
        Ok(Some(learner))
    }

    fn begin(&self, learner: &Learner) -> anyhow::Result<()> {
        fs::create_dir_all(self.path).with_context(|| format!("cannot make the folder {}", self.path.display()))?;
        self.save(learner)
    }

    /// The checkpoint comes first, so that a kill never leaves weights without one.
    fn save(&self, learner: &Learner) -> anyhow::Result<()> {
        file::write(&self.checkpoint(), &checkpoint::write(&self.settings, learner)?)?;
        Ok(file::write(&self.weights(), &learner.weights().to_bytes())?)
    }
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let Plan { settings, data, given } = arguments.plan()?;
    let folder = Folder { path: &arguments.out, settings };
    let mut learner = match folder.resume()? {
        Some(resumed) => resumed,
        None if arguments.scratch => Learner::untaught(arguments.seed),
        None => Learner::starting_from(Learner::merge(given).unwrap_or_else(|| Weights::built_in().clone())),
    };
    folder.begin(&learner)?;

    // A round has no work for more threads than it has games.
    let threads = arguments.concurrency.get().min(ROUND as usize);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
    let all_rounds = arguments.shard().numbers(arguments.games.div_ceil(ROUND));
    let mut rounds = all_rounds.skip((learner.games_of_run() / ROUND) as usize).peekable();
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} rounds, {eta} left")?;
    let bar = ProgressBar::new(rounds.size_hint().0 as u64).with_style(style);

    let (mut figures, mut printer) = (Figures::default(), Printer::default());
    printer.line(HEAD);
    while let Some(round) = rounds.next() {
        figures += pool.install(|| training::train_round(&mut learner, &data, arguments.seed, round));
        bar.inc(1);
        if rounds.peek().is_none() || learner.games_of_run().is_multiple_of(ROUNDS_PER_CHECKPOINT * ROUND) {
            folder.save(&learner)?;
            let row = row(learner.games(), std::mem::take(&mut figures));
            bar.suspend(|| printer.line(row));
        }
    }
    bar.finish_and_clear();
    printer.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn row(games: u64, figures: Figures) -> String {
    let cells = [
        format!("{games:>8}"),
        format!("{:>5.0}", figures.plies.get()),
        format!("{:>13.3}", figures.against_plain.get()),
        format!("{:>11.4}", figures.belief_loss.get()),
        format!("{:>14.4}", figures.formation_loss.get()),
        format!("{:>11.4}", figures.value_error.get()),
        format!("{:>7.3}", figures.entropy.get()),
        format!("{:>14.4}", figures.forecast_error.get()),
        format!("{:>14.4}", figures.imitation_loss.get()),
    ];
    cells.join("  ")
}
