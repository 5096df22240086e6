//! `--transcript`, which the engine and `connect` share.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use rand::RngExt;

use crate::host;
use crate::notation::Quoted;
use crate::transcript::Recorder;

pub(super) type Input = Box<dyn Read + Send>;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Recording {
    /// Also write the commands and replies to FILE, for `stratego test` and `stratego mock`
    #[arg(long, value_name = "FILE", conflicts_with = "echo")]
    transcript: Option<PathBuf>,
}

impl Recording {
    pub(super) const fn is_on(&self) -> bool {
        self.transcript.is_some()
    }

    /// The command that seeds a session that is recorded, so that its replay makes the same choices. Nobody can guess it.
    pub(super) fn seed(&self) -> Option<String> {
        self.is_on().then(|| format!("setoption Seed {}", host::rng().random_range(1 << 63..=u64::MAX)))
    }

    pub(super) fn check_spares(&self, script: &Path) -> anyhow::Result<()> {
        let real = |path| fs::canonicalize(path).ok();
        if self.transcript.as_deref().and_then(real).is_some_and(|path| Some(path) == real(script)) {
            bail!("--transcript names the script itself, which it would overwrite");
        }
        Ok(())
    }

    /// Has `serve` answer `input` on stdout. `presets` are the commands that stand for the session's flags.
    pub(super) fn watch(
        &self,
        has_server: bool,
        presets: &[String],
        input: Input,
        serve: impl FnOnce(Input, &mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let Some(path) = &self.transcript else { return serve(input, &mut io::stdout().lock()) };
        let failed = || format!("cannot write the transcript {}", Quoted(&path.to_string_lossy()));
        let recorder = create(path).and_then(|file| Recorder::start(file, has_server, presets)).with_context(failed)?;
        serve(Box::new(recorder.watch(input)), &mut recorder.watch(io::stdout().lock()))?;
        recorder.finish().with_context(failed)
    }
}

/// The seed tells the computer's ranks, so a new file is for its owner alone.
fn create(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)
}
