//! Reading many games on every core, and handing on what is made of them in their order.

use std::io;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use rayon::ThreadPool;

use super::output::Output;
use super::{Job, ONE_GAME, Source, cause};
use crate::parallel::in_order;
use crate::record::{Record, file, json_lines};
use crate::saved::stream::{self, Lines, Stream};
use crate::saved::walk::{Found, Walk};

/// How many files each core may be ahead of the output: enough to stay busy while another reads a long game.
const FILES_AHEAD: usize = 32;
/// The same for lines of JSON, which are fewer because each is held in memory while it waits.
const LINES_AHEAD: usize = 4;

/// What a job made of one game.
type Rendered = anyhow::Result<Vec<u8>>;

/// Does a job for each game. One that fails is reported, and the rest are still read.
pub(super) fn run(walk: Walk, job: Job<'_>) -> anyhow::Result<ExitCode> {
    let pool = rayon::ThreadPoolBuilder::new().build().context("cannot start threads")?;
    let mut batch = Batch { pool: &pool, job, output: Output::new(walk.clone()) };
    let work = |(found, listed): (Found, io::Result<()>)| {
        let rendered = match listed {
            Ok(()) => render_plain_file(job, &found),
            Err(error) => Some(Err(error.into())),
        };
        (found, rendered)
    };
    in_order(&pool, FILES_AHEAD, walk.files(), work, |(found, rendered)| {
        match rendered {
            Some(rendered) => batch.deliver(Source::whole(&found), rendered)?,
            None => batch.stream(&found)?,
        }
        batch.output.count_file()
    })?;
    batch.output.finish()
}

/// Renders a regular file with one game. Anything else waits for its turn, as a pipe's writer may need it to.
fn render_plain_file(job: Job<'_>, found: &Found) -> Option<Rendered> {
    if found.is_stdin() {
        return None;
    }
    let content = file::content(&found.path).ok()?;
    (!json_lines::is_start(&content)).then(|| render_whole(job, found, &content))
}

fn render_whole(job: Job<'_>, found: &Found, content: &[u8]) -> Rendered {
    let record = Record::read(content).map_err(cause)?;
    job.render(Source::whole(found), &record)
}

fn render_line(job: Job<'_>, found: &Found, number: usize, line: &[u8]) -> Rendered {
    let game = json_lines::read_line(line, number).map_err(cause)?;
    job.render(Source { found, line: Some(number), origin: game.file.as_deref() }, &game.record)
}

struct Batch<'a> {
    pool: &'a ThreadPool,
    job: Job<'a>,
    output: Output,
}

impl Batch<'_> {
    fn deliver(&mut self, source: Source<'_>, rendered: Rendered) -> anyhow::Result<()> {
        let output = rendered.and_then(|content| self.job.deliver(source, content));
        self.output.add(&source.found.path, output)
    }

    fn stream(&mut self, found: &Found) -> anyhow::Result<()> {
        let rendered = match stream::open(found) {
            Ok(Stream::JsonLines(lines)) => return self.lines(found, lines),
            Ok(Stream::Whole(content)) => render_whole(self.job, found, &content),
            Err(error) => Err(error.into()),
        };
        self.deliver(Source::whole(found), rendered)
    }

    fn lines(&mut self, found: &Found, lines: Lines) -> anyhow::Result<()> {
        let mut lines = lines.peekable();
        let first = lines.next();
        if self.job.takes_one_game() && lines.peek().is_some() {
            return self.deliver(Source::whole(found), Err(anyhow!(ONE_GAME)));
        }
        let job = self.job;
        let work = |line: io::Result<(usize, Vec<u8>)>| match line {
            Ok((number, line)) => (Some(number), render_line(job, found, number, &line)),
            Err(error) => (None, Err(error.into())),
        };
        in_order(self.pool, LINES_AHEAD, first.into_iter().chain(lines), work, |(line, rendered)| {
            self.deliver(Source { line, ..Source::whole(found) }, rendered)
        })
    }
}
