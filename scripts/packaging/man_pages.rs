//! Writes a man page for the program and for each subcommand: `man-pages FOLDER`.
//!
//! It is a program of its own, so that the one that users install holds none of this.

use std::{env, io};

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).ok_or_else(|| io::Error::other("usage: man-pages FOLDER"))?;
    clap_mangen::generate_to(stratego::cli::command(), folder)
}
