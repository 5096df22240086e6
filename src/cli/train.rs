//! `stratego train`: self-play that improves the computer player's weights.

use std::fs;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::ThreadPoolBuilder;

use crate::arena::Shard;
use crate::game::Rules;
use crate::player::weights::Weights;
use crate::record::{encoding, file};
use crate::training::{self, Field, Figures, Learner, ROUND, SetupList};

/// The rules that are played when none are given, each with its share of the games.
const USUAL_RULES: [(&str, usize); 8] = [
    ("classic", 6),
    ("classic twosquare=5 chase=off", 1),
    ("ucc2012", 1),
    ("basic", 6),
    ("basic40", 1),
    ("barrage", 6),
    ("duel", 1),
    ("quick", 1),
];
const ROUNDS_PER_CHECKPOINT: u64 = 32;
const HEAD: &str = "   games  plies  against plain  belief loss  formation loss  value error  entropy";

#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The folder for weights.bin and the checkpoint. A run resumes from what it holds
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
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = NonZeroUsize::MIN)]
    concurrency: NonZeroUsize,
    /// Play only rounds K, K+N, K+2N and so on
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

pub(super) fn read_weights(path: &Path) -> anyhow::Result<Weights> {
    Weights::from_bytes(&file::read(path)?).with_context(|| format!("cannot use {}", path.display()))
}

impl Arguments {
    fn field(&self) -> anyhow::Result<Field> {
        let mut rules = self.rules.clone();
        if rules.is_empty() {
            for (text, share) in USUAL_RULES {
                rules.extend(vec![text.parse::<Rules>()?; share]);
            }
        }
        let mut lists = Vec::new();
        for (paths, by_people) in [(&self.people, true), (&self.setups, false)] {
            for path in paths {
                let content = file::read(path)?;
                let text = encoding::plain_text(&content)?;
                let list = SetupList::parse(&text, by_people, &rules);
                lists.push(list.with_context(|| format!("cannot use {}", path.display()))?);
            }
        }
        Ok(Field::new(&rules, lists))
    }

    fn checkpoint(&self) -> PathBuf {
        self.out.join("checkpoint.bin")
    }

    fn learner(&self) -> anyhow::Result<Learner> {
        let checkpoint = self.checkpoint();
        if checkpoint.exists() {
            let resumed = Learner::from_bytes(&file::read(&checkpoint)?);
            return resumed.with_context(|| format!("cannot resume from {}", checkpoint.display()));
        }
        if self.scratch {
            return Ok(Learner::untaught(self.seed));
        }
        let given = self.from.iter().map(|path| read_weights(path)).collect::<Result<_, _>>()?;
        Ok(Learner::starting_from(Learner::merge(given).unwrap_or_else(|| Weights::in_use().clone())))
    }

    fn save(&self, learner: &Learner) -> anyhow::Result<()> {
        file::write(&self.checkpoint(), &learner.to_bytes())?;
        Ok(file::write(&self.out.join("weights.bin"), &learner.weights().to_bytes())?)
    }
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (field, mut learner) = (arguments.field()?, arguments.learner()?);
    let folder = &arguments.out;
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    arguments.save(&learner)?;

    // A round has no work for more threads than it has games.
    let threads = arguments.concurrency.get().min(ROUND as usize);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
    let all_rounds = arguments.shard.unwrap_or(Shard::WHOLE).numbers(arguments.games.div_ceil(ROUND));
    let mut rounds = all_rounds.skip((learner.games_of_run() / ROUND) as usize).peekable();
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} rounds, {eta} left")?;
    let bar = ProgressBar::new(rounds.size_hint().0 as u64).with_style(style);

    let mut figures = Figures::default();
    writeln!(io::stdout(), "{HEAD}")?;
    while let Some(round) = rounds.next() {
        figures += pool.install(|| training::train_round(&mut learner, &field, arguments.seed, round));
        bar.inc(1);
        if rounds.peek().is_none() || learner.games_of_run().is_multiple_of(ROUNDS_PER_CHECKPOINT * ROUND) {
            arguments.save(&learner)?;
            let row = row(learner.games(), std::mem::take(&mut figures));
            bar.suspend(|| writeln!(io::stdout(), "{row}"))?;
        }
    }
    bar.finish_and_clear();
    Ok(ExitCode::SUCCESS)
}

fn row(games: u64, figures: Figures) -> String {
    let Figures { plies, against_plain, belief_loss, formation_loss, value_error, entropy } = figures;
    let [plies, score, beliefs, formation, value, entropy] =
        [plies, against_plain, belief_loss, formation_loss, value_error, entropy].map(|mean| mean.get());
    format!(
        "{games:>8}  {plies:>5.0}  {score:>13.3}  {beliefs:>11.4}  {formation:>14.4}  {value:>11.4}  {entropy:>7.3}"
    )
}
