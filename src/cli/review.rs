//! `stratego review`: a game's review as a table, as JSON or in the comments of its record.

use std::iter;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::complain;
use super::engine::Options;
use super::printer::Printer;
use super::records::Inputs;
use crate::game::{Side, Viewer};
use crate::player::{Computer, Mark, Observer, Review, ReviewedPly, TurningPoint, Verdict};
use crate::record::{Record, file};
use crate::saved::{self, Place};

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
    /// A row for each ply, then the turning points and how each side played
    Table,
    /// An object for each game, with a list of its plies
    Json,
    /// The game's record, with the review in its comments
    Record,
}

#[derive(Serialize)]
struct PlacedReview<'a> {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    review: &'a Review,
}

impl Arguments {
    const fn format(&self) -> Format {
        if self.json { Format::Json } else { self.to }
    }

    fn makes_record(&self) -> bool {
        self.format() == Format::Record || self.out.is_some()
    }
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let session = arguments.options.session()?;
    let mut games = saved::games(arguments.inputs.paths.clone()).peekable();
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
    let limits = Review::limits(arguments.movetime.map(Duration::from_millis), arguments.nodes);
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} plies, {eta} left")?;
    let bar = ProgressBar::new(record.game().history().len() as u64).with_style(style);
    if format == Format::Table {
        printer.line(TABLE_HEAD);
    }
    let review = computer.review(record.game(), Viewer::All, limits, &mut Watch { arguments, bar: &bar, printer });
    bar.finish_and_clear();

    let annotated = if arguments.makes_record() { annotate(&mut record, &review) } else { Ok(()) };
    // The file comes first, as a reader such as `less` may never take all that is printed.
    let saved = arguments.out.as_ref().map_or(Ok(()), |path| record.save(path));
    match format {
        Format::Table => print_findings(&review, printer),
        Format::Json => printer.line(serde_json::to_string(&PlacedReview { place, review: &review })?),
        Format::Record => printer.print(&record),
    }
    saved?;
    annotated
}

/// Shows a review as it goes, and ends it if nobody will see it.
struct Watch<'a> {
    arguments: &'a Arguments,
    bar: &'a ProgressBar,
    printer: &'a mut Printer,
}

impl Observer for Watch<'_> {
    fn should_stop(&mut self) -> bool {
        self.printer.has_failed() && self.arguments.out.is_none()
    }

    fn report_ply(&mut self, reviewed: &ReviewedPly) {
        if self.arguments.format() == Format::Table {
            self.bar.suspend(|| self.printer.line(row(reviewed)));
        }
        self.bar.inc(1);
    }
}

const TABLE_HEAD: &str = "  ply  side  move     score  best      loss  mark        chances";

fn row(&ReviewedPly { ply, side, played, verdict, chances }: &ReviewedPly) -> String {
    let [score, loss, chances] = [verdict.map(|it| it.score), verdict.map(|it| it.loss), chances].map(figure);
    let best = verdict.map_or_else(|| "-".to_owned(), |it| it.best.to_string());
    let mark = verdict.and_then(|it| it.mark()).map_or("-", Mark::name);
    let (side, played) = (side.name(), played.to_string());
    format!("{ply:>5}  {side:<4}  {played:<6}  {score:>6}  {best:<6}  {loss:>6}  {mark:<10}  {chances:>7}")
}

fn figure(value: Option<f64>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| format!("{value:.4}"))
}

/// What follows the rows. None of its lines starts with a number, as a row does.
fn print_findings(review: &Review, printer: &mut Printer) {
    let numbered = |ply: usize| &review.plies[ply - 1];
    if !review.turning_points.is_empty() {
        printer.line("\nTurning points, with red's chances:");
    }
    for &TurningPoint { kind, ply, side, .. } in &review.turning_points {
        let before = if ply == 1 { review.start } else { numbered(ply - 1).chances };
        let [before, after] = [before, numbered(ply).chances].map(figure);
        printer.line(format_args!(
            "  ply {ply}, {side} {}: a {}, {before} to {after}",
            numbered(ply).played,
            kind.name()
        ));
    }
    for side in Side::ALL {
        let summary = review.summary(side);
        let Some(mean_loss) = summary.mean_loss else { continue };
        printer.line(format_args!(
            "\nSummary for {side}: moves {}, mean loss {mean_loss:.4}, inaccuracies {}, mistakes {}, blunders {}",
            summary.judged, summary.inaccuracies, summary.mistakes, summary.blunders
        ));
        for &ReviewedPly { ply, played, verdict, .. } in summary.worst.iter().map(|&ply| numbered(ply)) {
            if let Some(Verdict { best, loss, .. }) = verdict {
                printer.line(format_args!("  ply {ply}, {played}: lost {loss:.4} against {best}"));
            }
        }
    }
}

/// Adds to each ply's comment what the review says of it. A note that does not fit costs no other.
fn annotate(record: &mut Record, review: &Review) -> anyhow::Result<()> {
    let mut outcome = Ok(());
    for reviewed in &review.plies {
        let ply = reviewed.ply;
        let turning_point = review.turning_points.iter().find(|point| point.ply == ply);
        let Some(note) = note(reviewed, turning_point) else { continue };
        let comment = match without_note(record.comments.get(ply).unwrap_or_default()) {
            "" => note,
            words => format!("{words} {note}"),
        };
        if let Err(refusal) = record.set_comment(ply, &comment) {
            let cause = refusal.message;
            outcome = outcome
                .and(Err(anyhow!("the record lacks each verdict that did not fit, first at ply {ply}: {cause}")));
        }
    }
    outcome
}

const NOTE_START: &str = "[review: ";

fn note(reviewed: &ReviewedPly, turning_point: Option<&TurningPoint>) -> Option<String> {
    let parts = [
        reviewed.verdict.map(|it| format!("score {:.4} best {} loss {:.4}", it.score, it.best, it.loss)),
        reviewed.chances.map(|chances| format!("chances {chances:.4}")),
        turning_point.map(|point| format!("turning {} {:.4}", point.kind.name(), point.swing)),
        reviewed.verdict.and_then(|it| it.mark()).map(|mark| mark.name().to_owned()),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| format!("{NOTE_START}{}]", parts.join(" ")))
}

/// What a person wrote in a comment, without the note that an earlier review left at its end.
fn without_note(comment: &str) -> &str {
    let Some((words, note)) = comment.rsplit_once(NOTE_START) else { return comment };
    let is_ours = note.starts_with("score ") || note.starts_with("chances ");
    let is_last = note.find(']') == note.len().checked_sub(1);
    if is_ours && is_last { words.trim_end() } else { comment }
}
