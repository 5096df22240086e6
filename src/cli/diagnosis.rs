//! Noticing that a whole script is not what the engine reads, which no single reply can say.

use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use crate::host::lock;
use crate::notation::words::first_word;

/// Enough to get past any heading of comments.
const KEPT_BYTES: usize = 64 << 10;

/// The first bytes of a script, which are kept as they pass.
#[derive(Clone, Default)]
pub(super) struct FirstBytes(Arc<Mutex<Vec<u8>>>);

impl FirstBytes {
    pub(super) fn watch<R: Read + Send>(&self, reader: R) -> impl Read + Send + use<R> {
        Watched { reader, first_bytes: Some(self.clone()) }
    }

    /// What is wrong with the script as a whole, if anything.
    pub(super) fn diagnosis(&self) -> Option<&'static str> {
        let bytes = lock(&self.0);
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim_end();
        let (first_command, _) = text.lines().find_map(first_word).unwrap_or_default();
        if text.contains('\r') && !text.contains('\n') {
            Some("this script's lines end in CR alone, so it reads as one line; save it with LF or CRLF line ends")
        } else if first_command.starts_with('>') {
            Some("this is a transcript, with > before its commands; run it with: stratego test FILE")
        } else {
            None
        }
    }
}

struct Watched<R> {
    reader: R,
    /// `None` once enough has been kept.
    first_bytes: Option<FirstBytes>,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.first_bytes.take_if(|first_bytes| {
            let mut kept = lock(&first_bytes.0);
            kept.extend_from_slice(&buffer[..count]);
            kept.len() >= KEPT_BYTES
        });
        Ok(count)
    }
}
