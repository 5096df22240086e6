//! A session between a reader and a writer.

use std::io::{self, BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use super::dispatch::Output;
use super::drive::Frontend;
use super::grammar::{self, LineKind};
use super::input::Input;
use super::patient::Patient;
use super::queue::Queue;
use super::session::Session;
use crate::refusal::Refusal;

const OUTPUT_BUFFER: usize = 64 << 10;

/// Whoever runs a session's loop, and what it wants of it beyond the replies.
pub trait Supervisor {
    /// Whether to print each command before its reply.
    fn echoes(&self) -> bool {
        false
    }

    /// Hears that the line with this number was refused, and may end the session.
    fn refused(&mut self, _line: u64, _refusal: &Refusal) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Hears what the person who runs the engine should know.
    fn warn(&mut self, warning: &str) {
        log::warn!("{warning}");
    }
}

impl Supervisor for () {}

impl Session {
    /// Answers each line of `input` on `output`, until `quit` or the end of input.
    ///
    /// Input is read on the calling thread. Only during a search or a `wait` does another thread
    /// read, to watch for `stop`; it may still be blocked on `input` when this returns.
    ///
    /// # Errors
    /// Reading or writing failed, which also ends any search.
    pub fn serve(&mut self, input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
        self.serve_with(input, output, &mut ())
    }

    #[doc(hidden)]
    pub fn serve_with(
        &mut self,
        input: impl Read + Send + 'static,
        output: impl Write,
        supervisor: &mut impl Supervisor,
    ) -> io::Result<()> {
        let (input, output) = (Input::new(Patient(input)), BufWriter::with_capacity(OUTPUT_BUFFER, Patient(output)));
        self.drive(&mut Pipe { input, output, echoes: supervisor.echoes(), supervisor })
    }
}

struct Pipe<'a, R, W: Write, S> {
    input: Input<R>,
    output: BufWriter<W>,
    echoes: bool,
    supervisor: &'a mut S,
}

impl<R, W: Write, S> Write for Pipe<'_, R, W, S> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.output.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

impl<R, W: Write, S: Supervisor> Output for Pipe<'_, R, W, S> {
    #[inline]
    fn begin(&mut self, line: &[u8]) -> io::Result<()> {
        if self.echoes { echo(&mut self.output, line) } else { Ok(()) }
    }

    #[inline]
    fn replied(&mut self, line: u64, refusal: Option<&Refusal>) -> ControlFlow<()> {
        refusal.map_or(ControlFlow::Continue(()), |refusal| self.supervisor.refused(line, refusal))
    }

    fn warn(&mut self, warning: &str) {
        self.supervisor.warn(warning);
    }
}

impl<R: Read + Send + 'static, W: Write, S: Supervisor> Frontend for Pipe<'_, R, W, S> {
    fn receive(&mut self, queue: &mut Queue, patience: Option<Duration>, _: &Session) -> io::Result<()> {
        let Some(patience) = patience else { return self.input.wait(queue) };
        self.input.poll(queue, patience);
        Ok(())
    }
}

/// Prints a command as a transcript has it, with the transcript's words for what cannot be printed.
#[cold]
pub fn echo(out: &mut impl Write, line: &[u8]) -> io::Result<()> {
    if grammar::is_too_long(line) {
        return writeln!(out, "> $MIB$MIB");
    }
    if LineKind::of(line) == LineKind::Blank {
        return Ok(());
    }
    write!(out, "> ")?;
    for chunk in grammar::trimmed(line).trim_ascii_start().utf8_chunks() {
        let invalid = if chunk.invalid().is_empty() { "" } else { "$BADBYTE" };
        write!(out, "{}{invalid}", chunk.valid())?;
    }
    writeln!(out)
}
