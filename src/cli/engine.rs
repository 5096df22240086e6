//! The protocol on stdin and stdout.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::diagnosis::FirstBytes;
use super::recording::Recording;
use super::terminal;
use crate::Session;
use crate::notation::{Quoted, excerpt};
use crate::protocol::Supervisor;
use crate::refusal::Refusal;

const GREETING: &str = "type help for the commands, and quit to leave";

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// A script to run in place of stdin, or - for stdin
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: ScriptFlags,
    #[command(flatten)]
    recording: Recording,
    /// Hide the other side's ranks from the client, for good
    #[arg(long, value_name = "SIDE", value_parser = ["red", "blue"], ignore_case = true)]
    seat: Option<String>,
    /// Trust the seat's player with undo, draw, adjudicate and files
    #[arg(long, requires = "seat")]
    casual: bool,
    /// Play with weights from `stratego train`, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Options {
    /// Set an option: Seed, Level, Threads, Format or Info. May be repeated
    #[arg(long = "option", value_name = "NAME=VALUE")]
    settings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
#[group(skip)]
pub(super) struct ScriptFlags {
    /// Stop at the first error, with its line's number on stderr and exit status 1
    #[arg(long)]
    strict: bool,
    /// Print each command before its reply, so that the output is a transcript
    #[arg(long)]
    echo: bool,
    /// Reply in JSON, one object a line
    #[arg(long)]
    pub(super) json: bool,
}

impl Arguments {
    fn script(&self) -> Option<&PathBuf> {
        self.file.as_ref().filter(|path| path.as_os_str() != "-")
    }

    /// The commands that the flags stand for.
    fn presets(&self) -> anyhow::Result<Vec<String>> {
        let mut commands = Vec::from_iter(self.recording.seed());
        commands.extend(self.options.commands()?);
        commands.extend(self.flags.json.then(|| "setoption Format json".to_owned()));
        let casual = if self.casual { " casual" } else { "" };
        commands.extend(self.seat.as_ref().map(|side| format!("seat {side}{casual}")));
        Ok(commands)
    }

    /// A flag that is meant for programs keeps a terminal as plain as a pipe.
    fn is_for_a_person(&self) -> bool {
        self.script().is_none()
            && self.flags == ScriptFlags::default()
            && !self.recording.is_on()
            && terminal::is_present()
    }
}

impl Options {
    /// The commands that set these options.
    pub(super) fn commands(&self) -> anyhow::Result<Vec<String>> {
        let command = |setting: &String| match setting.split_once('=').filter(|(name, _)| is_one_word(name)) {
            Some((name, value)) => Ok(format!("setoption name {name} value {}", Quoted(value))),
            None => bail!("--option takes NAME=VALUE, not {}", excerpt(setting)),
        };
        self.settings.iter().map(command).collect()
    }

    /// A new session with these options set.
    pub(super) fn session(&self) -> anyhow::Result<Session> {
        let mut session = Session::new();
        configure(&mut session, &self.commands()?)?;
        Ok(session)
    }
}

/// Carries out the commands that stand for flags. Of those, only an option can be refused.
fn configure(session: &mut Session, commands: &[String]) -> anyhow::Result<()> {
    for line in commands {
        let warning = session.configure(line).map_err(|refusal| anyhow!("--option: {}", refusal.message))?;
        warning.inspect(|warning| super::complain(warning));
    }
    Ok(())
}

fn is_one_word(name: &str) -> bool {
    !name.is_empty() && name.chars().all(char::is_alphanumeric)
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    super::begin_rehearsal_if_asked();
    let mut session = Session::new();
    if let Some(path) = &arguments.weights {
        session.set_weights(super::train::read_weights(path)?);
    }
    let presets = arguments.presets()?;
    configure(&mut session, &presets)?;
    if arguments.is_for_a_person() {
        super::complain(GREETING);
        terminal::run(&mut session)?;
        return Ok(ExitCode::SUCCESS);
    }
    arguments.script().map_or(Ok(()), |script| arguments.recording.check_spares(script))?;
    Script::new(arguments.flags).run(input(arguments)?, |input, script| {
        arguments.recording.watch(
            false,
            &presets,
            input,
            |input, output| Ok(session.serve_with(input, output, script)?),
        )
    })
}

/// Watches over the commands on the input, as the flags ask.
#[derive(Default)]
pub(super) struct Script {
    flags: ScriptFlags,
    /// What stopped a script under `--strict`.
    first_error: Option<anyhow::Error>,
}

impl Script {
    pub(super) const fn new(flags: ScriptFlags) -> Self {
        Self { flags, first_error: None }
    }

    pub(super) fn run(
        mut self,
        input: impl Read + Send + 'static,
        serve: impl FnOnce(Box<dyn Read + Send>, &mut Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<ExitCode> {
        let first_bytes = FirstBytes::default();
        serve(Box::new(first_bytes.watch(input)), &mut self)?;
        match (first_bytes.diagnosis(), self.first_error) {
            (Some(cause), _) if self.flags.strict => bail!(cause),
            (Some(cause), _) => super::complain(cause),
            (None, Some(error)) => return Err(error),
            (None, None) => {}
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Supervisor for Script {
    fn echoes(&self) -> bool {
        self.flags.echo
    }

    fn refused(&mut self, line: u64, refusal: &Refusal) -> ControlFlow<()> {
        if !self.flags.strict {
            return ControlFlow::Continue(());
        }
        self.first_error = Some(anyhow!("line {line}: {refusal}"));
        ControlFlow::Break(())
    }

    fn warn(&mut self, warning: &str) {
        super::complain(warning);
    }
}

fn input(arguments: &Arguments) -> anyhow::Result<Box<dyn Read + Send>> {
    let Some(path) = arguments.script() else {
        if io::stdin().is_terminal() {
            super::complain(GREETING);
        }
        return Ok(Box::new(io::stdin()));
    };
    let failed = || format!("cannot read {}", excerpt(&path.to_string_lossy()));
    if path.is_dir() {
        bail!("{}: it is a folder", failed());
    }
    if let Some(tool) = path.to_str().filter(|_| !path.exists()).and_then(super::nearest_tool) {
        bail!("{}: there is no such file; for the subcommand {tool}, write it first: stratego {tool}", failed());
    }
    // A script saved as UTF-16 is decoded; anything else passes through untouched.
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(File::open(path).with_context(failed)?)))
}
