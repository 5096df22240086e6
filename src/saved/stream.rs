//! Input that is read as it comes: stdin, pipes, and JSON Lines of any length.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::walk::Found;
use crate::record::{encoding, file, json_lines};

/// The bytes that are read to tell JSON Lines from the other formats.
const START: u64 = 4096;

pub(crate) enum Stream {
    /// The content of a file that holds one game.
    Whole(Vec<u8>),
    JsonLines(Lines),
}

pub(crate) fn open(found: &Found) -> io::Result<Stream> {
    let mut reader = reader(found)?;
    let mut start = Vec::new();
    reader.by_ref().take(START).read_to_end(&mut start)?;
    let (is_json, unmarked) = (json_lines::is_start(&start), encoding::unmarked_utf16(&start));
    // A terminal that has been told of the end of input would wait for it again.
    let rest = if (start.len() as u64) < START { Box::new(io::empty()) } else { reader };
    let whole = Cursor::new(start).chain(rest);
    if !is_json {
        return file::read_within_limit(whole, 0).map(Stream::Whole);
    }
    let decoded = DecodeReaderBytesBuilder::new().encoding(unmarked).utf8_passthru(true).build(whole);
    let reader = Box::new(BufReader::new(decoded));
    Ok(Stream::JsonLines(Lines { reader, number: 0, is_after_cr: false }))
}

fn reader(found: &Found) -> io::Result<Box<dyn Read + Send>> {
    if found.is_stdin() {
        return Ok(Box::new(io::stdin()));
    }
    let metadata = fs::metadata(&found.path)?;
    if !(found.is_given && is_pipe(&metadata)) {
        file::regular(metadata)?;
    }
    Ok(Box::new(File::open(&found.path)?))
}

#[cfg(unix)]
fn is_pipe(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_fifo(&metadata.file_type())
}

#[cfg(not(unix))]
fn is_pipe(_: &fs::Metadata) -> bool {
    false
}

/// The lines that are not blank, with their numbers. They end at the first error.
pub(crate) struct Lines {
    reader: Box<dyn BufRead + Send>,
    number: usize,
    is_after_cr: bool,
}

impl Lines {
    /// The next line without its break, which may be LF, CRLF or CR.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        if self.is_after_cr && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        self.number += 1;
        let mut line = Vec::new();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..length]);
            if line.len() as u64 > file::LARGEST_FILE {
                return Err(io::Error::other(format!("line {}: it is longer than 64 MiB", self.number)));
            }
            self.is_after_cr = buffer.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

impl Iterator for Lines {
    type Item = io::Result<(usize, Vec<u8>)>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = match self.read_line() {
                Ok(line) => line?,
                Err(error) => {
                    self.reader = Box::new(io::empty());
                    return Some(Err(error));
                }
            };
            match line.trim_ascii() {
                // The second is the Ctrl-Z with which DOS ends a file.
                b"" | b"\x1a" => continue,
                // JSON that is spread over lines gets one complaint, and not one for each line.
                b"{" => self.reader = Box::new(io::empty()),
                _ => {}
            }
            return Some(Ok((self.number, line)));
        }
    }
}
