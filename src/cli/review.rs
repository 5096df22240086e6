//! `stratego review`: what each move of a game kept or lost of its mover's chances.

use std::fmt;
use std::iter;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::complain;
use super::engine::Options;
use super::printer::Printer;
use super::records::{self, Inputs, Place};
use crate::game::{Game, Move, Ply, Side, Viewer};
use crate::player::{Computer, Limits, Lines};
use crate::record::{Record, file};

const DEFAULT_NODES: u64 = 30_000;

#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Positions to search for each ply [default: 30000, unless there is --movetime]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Time for each ply
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// What to print
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t = Format::Table, ignore_case = true)]
    to: Format,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Also save the game here, as a record with the review in its comments
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A row for each ply
    Table,
    /// An object for each game, with a list of its plies
    Json,
    /// The game's record, with the review in its comments
    Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    /// The least loss of expected result that earns each mark, the worst first.
    const LOSSES: [(f64, Self); 3] = [(0.2, Self::Blunder), (0.1, Self::Mistake), (0.05, Self::Inaccuracy)];

    fn for_loss(loss: f64) -> Option<Self> {
        Self::LOSSES.into_iter().find(|&(least, _)| loss >= least).map(|(_, mark)| mark)
    }

    const fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct MoveScore {
    /// The mover's expected result with the move that was played.
    score: f64,
    best: Move,
    /// How much more the best move would have kept.
    loss: f64,
}

/// As a comment.
impl fmt::Display for MoveScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{COMMENT_START}{:.4} best {} loss {:.4}", self.score, self.best, self.loss)?;
        Mark::for_loss(self.loss).map_or(Ok(()), |mark| write!(f, " {}", mark.name()))?;
        f.write_str("]")
    }
}

const COMMENT_START: &str = "[review: score ";

/// One ply. The figures are null where the record lacks the mover's ranks.
#[derive(Debug, Serialize)]
struct Row {
    ply: usize,
    side: Side,
    r#move: Move,
    score: Option<f64>,
    best: Option<Move>,
    loss: Option<f64>,
    mark: Option<Mark>,
}

impl Row {
    const HEAD: &str = "  ply  side  move     score  best      loss  mark";

    fn new(number: usize, ply: &Ply, verdict: Option<MoveScore>) -> Self {
        let (score, best, loss) = (verdict.map(|it| it.score), verdict.map(|it| it.best), verdict.map(|it| it.loss));
        Self {
            ply: number,
            side: ply.side(),
            r#move: ply.played(),
            score,
            best,
            loss,
            mark: loss.and_then(Mark::for_loss),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dash = || "-".to_owned();
        let [score, loss] = [self.score, self.loss].map(|figure| figure.map_or_else(dash, |it| format!("{it:.4}")));
        let (played, best) = (self.r#move.to_string(), self.best.map_or_else(dash, |best| best.to_string()));
        write!(f, "{:>5}  {:<4}  {played:<6}  {score:>6}  {best:<6}  {loss:>6}", self.ply, self.side.name())?;
        self.mark.map_or(Ok(()), |mark| write!(f, "  {}", mark.name()))
    }
}

#[derive(Serialize)]
struct Review {
    #[serde(flatten)]
    place: Place,
    plies: Vec<Row>,
}

impl Arguments {
    const fn format(&self) -> Format {
        if self.json { Format::Json } else { self.to }
    }

    fn makes_record(&self) -> bool {
        self.format() == Format::Record || self.out.is_some()
    }

    fn limits(&self) -> Limits {
        let time = self.movetime.map(Duration::from_millis).map(Limits::time);
        let given = time.into_iter().chain(self.nodes.map(Limits::nodes));
        given.reduce(Limits::and).unwrap_or(Limits::nodes(DEFAULT_NODES))
    }
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let session = arguments.options.session()?;
    let mut games = records::games(&arguments.inputs.paths).peekable();
    let first = games.next().context("there are no files to read")?;
    let has_several = games.peek().is_some();
    ensure!(
        !(has_several && arguments.makes_record()),
        "a record holds one game; review several as a table or as JSON"
    );

    let (mut printer, mut code) = (Printer::default(), ExitCode::SUCCESS);
    for game in iter::once(first).chain(games) {
        match game {
            Ok((place, record)) => {
                if has_several && arguments.format() == Format::Table {
                    printer.line(&place);
                }
                review(arguments, session.computer(), place, record, &mut printer)?;
            }
            Err(error) => {
                complain(format_args!("{error:#}"));
                code = ExitCode::FAILURE;
            }
        }
        if printer.has_failed() {
            break;
        }
    }
    printer.finish()?;
    Ok(code)
}

fn review(
    arguments: &Arguments,
    computer: &Computer,
    place: Place,
    mut record: Record,
    printer: &mut Printer,
) -> anyhow::Result<()> {
    arguments.out.as_deref().map(file::check_writable).transpose()?;
    let format = arguments.format();
    let plies = record.game().history().to_vec();
    let mut game = record.game().clone();
    while game.undo(1).is_ok() {}

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} plies, {eta} left")?;
    let bar = ProgressBar::new(plies.len() as u64).with_style(style);
    let mut review = Review { place, plies: Vec::new() };
    let mut first_left_out = None;
    if format == Format::Table {
        printer.line(Row::HEAD);
    }
    for (ply, number) in plies.iter().zip(1..) {
        if printer.has_failed() && arguments.out.is_none() {
            break;
        }
        let verdict = judge(computer, &game, ply, arguments.limits());
        game.play_with(ply.played(), ply.ranks())?;
        let row = Row::new(number, ply, verdict);
        if format == Format::Table {
            bar.suspend(|| printer.line(&row));
        }
        if let Some(verdict) = verdict.filter(|_| arguments.makes_record()) {
            let comment = annotated(record.comments.get(number).unwrap_or_default(), verdict);
            if let Err(refusal) = record.set_comment(number, &comment) {
                first_left_out.get_or_insert((number, refusal.message));
            }
        }
        review.plies.push(row);
        bar.inc(1);
    }
    bar.finish_and_clear();

    // The file comes first, as a reader such as `less` may never take all that is printed.
    let saved = arguments.out.as_ref().map_or(Ok(()), |path| record.save(path));
    match format {
        Format::Table => {}
        Format::Json => printer.line(serde_json::to_string(&review)?),
        Format::Record => printer.print(&record),
    }
    saved?;
    if let Some((ply, cause)) = first_left_out {
        bail!("the record lacks each verdict that did not fit, first at ply {ply}: {cause}");
    }
    Ok(())
}

/// What the mover could know of the next ply, unless its own ranks are missing.
fn judge(computer: &Computer, game: &Game, ply: &Ply, limits: Limits) -> Option<MoveScore> {
    let view = game.view(Viewer::Player(ply.side()));
    let candidates = computer.analyse(&view, limits, &Lines::best(1).and([ply.played()]), &mut ());
    let played = candidates.iter().find(|it| it.played == ply.played())?;
    let best = candidates.first().filter(|best| best.score > played.score).unwrap_or(played);
    let rounded = |figure: f64| (figure * 1e4).round() / 1e4;
    Some(MoveScore { score: rounded(played.score), best: best.played, loss: rounded(best.score - played.score) })
}

/// A person's comment stays, and the verdict takes the place of an earlier review's.
fn annotated(comment: &str, verdict: MoveScore) -> String {
    let earlier = comment.rsplit_once(COMMENT_START).filter(|(_, rest)| rest.find(']') == rest.len().checked_sub(1));
    match earlier.map_or(comment, |(before, _)| before.trim_end()) {
        "" => verdict.to_string(),
        words => format!("{words} {verdict}"),
    }
}
