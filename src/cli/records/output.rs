//! The output, the complaints and the progress bar, kept from writing over each other.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::complain;
use crate::saved::shown;
use crate::saved::walk::Walk;

/// A run that is over sooner shows no progress bar.
const LONG_RUN: Duration = Duration::from_millis(500);

pub(super) struct Output {
    out: BufWriter<io::StdoutLock<'static>>,
    out_is_terminal: bool,
    began: Instant,
    /// The files, which are counted only if a bar is to be shown.
    uncounted: Option<Walk>,
    bar: ProgressBar,
    failed: bool,
}

impl Output {
    pub(super) fn new(walk: Walk) -> Self {
        Self {
            out: BufWriter::new(io::stdout().lock()),
            out_is_terminal: io::stdout().is_terminal(),
            began: Instant::now(),
            uncounted: io::stderr().is_terminal().then_some(walk),
            bar: ProgressBar::hidden(),
            failed: false,
        }
    }

    /// Prints what was made of a game in a file, or why nothing was.
    pub(super) fn add(&mut self, path: &Path, output: anyhow::Result<Vec<u8>>) -> anyhow::Result<()> {
        let out = &mut self.out;
        match output {
            Ok(output) if self.out_is_terminal && !output.is_empty() => {
                self.bar.suspend(|| out.write_all(&output).and_then(|()| out.flush()))?;
            }
            Ok(output) => out.write_all(&output)?,
            Err(error) => {
                self.failed = true;
                out.flush()?;
                self.bar.suspend(|| complain(format_args!("{}: {error:#}", shown(path))));
            }
        }
        Ok(())
    }

    pub(super) fn count_file(&mut self) -> anyhow::Result<()> {
        self.bar.inc(1);
        if let Some(walk) = self.uncounted.take_if(|_| self.began.elapsed() > LONG_RUN) {
            let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} files, {eta} left")?;
            let files = walk.files().count() as u64;
            self.bar = ProgressBar::new(files).with_style(style).with_position(self.bar.position());
            // The files read so far must not count as read in no time.
            self.bar.reset_eta();
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> anyhow::Result<ExitCode> {
        self.bar.finish_and_clear();
        self.out.flush()?;
        if self.bar.position() == 0 {
            complain("there are no files to read");
        }
        Ok(if self.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
