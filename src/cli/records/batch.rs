//! Reading many games on every core, and handing on what is made of them in their order.

use std::collections::VecDeque;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use indicatif::{ProgressBar, ProgressStyle};

use super::shown;
use super::walk::{Found, Walk};
use crate::cli::complain;
use crate::record::{Record, file};

/// How many files each core may be ahead of the output: enough to stay busy while another reads a long game.
const AHEAD: usize = 32;
/// A run that is over sooner shows no progress bar.
const LONG_RUN: Duration = Duration::from_millis(500);

/// Runs `render` on each game in parallel, then `deliver` in order, which returns what is for stdout.
///
/// A file that fails is reported and the rest are still read.
pub(super) fn run(
    files: Walk<'_>,
    render: impl Fn(&Found, &Record) -> io::Result<Vec<u8>> + Sync,
    deliver: impl Fn(&Found, Vec<u8>) -> anyhow::Result<Vec<u8>>,
) -> anyhow::Result<ExitCode> {
    let pool = rayon::ThreadPoolBuilder::new().build().context("cannot start threads")?;
    let mut report = Report::new(files.clone());
    let work = |found: &Found| {
        let record = Record::read(&file::content(&found.path)?).map_err(|refusal| anyhow!(refusal.message))?;
        anyhow::Ok(render(found, &record)?)
    };
    pool.in_place_scope_fifo(|scope| {
        let mut started = files.map(|(found, listed)| {
            let (sender, receiver) = mpsc::sync_channel(1);
            scope.spawn_fifo(move |_| {
                let rendered = listed.map_err(Into::into).and_then(|()| work(&found));
                // Nobody waits for it once stdout has failed.
                let _ = sender.send((found, rendered));
            });
            receiver
        });
        let mut pending: VecDeque<_> = started.by_ref().take(AHEAD * pool.current_num_threads()).collect();
        while let Some(oldest) = pending.pop_front() {
            pending.extend(started.next());
            let (found, rendered) = oldest.recv()?;
            report.add(&found, rendered.and_then(|content| deliver(&found, content)))?;
        }
        report.finish()
    })
}

/// The output, the complaints and the progress bar, kept from writing over each other.
struct Report<'a> {
    out: BufWriter<io::StdoutLock<'static>>,
    out_is_terminal: bool,
    began: Instant,
    /// The files, which are counted only if a bar is to be shown.
    uncounted: Option<Walk<'a>>,
    bar: ProgressBar,
    failed: bool,
}

impl<'a> Report<'a> {
    fn new(files: Walk<'a>) -> Self {
        Self {
            out: BufWriter::new(io::stdout().lock()),
            out_is_terminal: io::stdout().is_terminal(),
            began: Instant::now(),
            uncounted: io::stderr().is_terminal().then_some(files),
            bar: ProgressBar::hidden(),
            failed: false,
        }
    }

    fn add(&mut self, found: &Found, output: anyhow::Result<Vec<u8>>) -> anyhow::Result<()> {
        let out = &mut self.out;
        match output {
            Ok(output) if self.out_is_terminal && !output.is_empty() => {
                self.bar.suspend(|| out.write_all(&output).and_then(|()| out.flush()))?;
            }
            Ok(output) => out.write_all(&output)?,
            Err(error) => {
                self.failed = true;
                out.flush()?;
                self.bar.suspend(|| complain(format_args!("{}: {error:#}", shown(&found.path))));
            }
        }
        self.bar.inc(1);
        if let Some(files) = self.uncounted.take_if(|_| self.began.elapsed() > LONG_RUN) {
            let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} files, {eta} left")?;
            self.bar = ProgressBar::new(files.count() as u64).with_style(style).with_position(self.bar.position());
            // The files read so far must not count as read in no time.
            self.bar.reset_eta();
        }
        Ok(())
    }

    fn finish(mut self) -> anyhow::Result<ExitCode> {
        self.bar.finish_and_clear();
        self.out.flush()?;
        if self.bar.position() == 0 {
            complain("there are no files to read");
        }
        Ok(if self.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
