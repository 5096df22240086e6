//! What takes the place of `web.rs` in a program with no server.

use std::process::ExitCode;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Tool {}

pub(super) fn run(tool: Tool) -> anyhow::Result<ExitCode> {
    match tool {}
}
