//! Waiting on streams that do not block, which some parent processes hand over.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use crate::host;

/// A reader or writer that tries again when it is interrupted or would block.
#[derive(Debug)]
pub struct Patient<T>(pub T);

fn retry<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => host::sleep(Duration::from_millis(1)),
            done => return done,
        }
    }
}

impl<R: Read> Read for Patient<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        retry(|| self.0.read(buffer))
    }
}

impl<W: Write> Write for Patient<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        retry(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        retry(|| self.0.flush())
    }
}
