//! What takes the place of `file.rs` on a target with no operating system.

use std::path::Path;

use crate::refusal::{Cause, Refusal};

pub(crate) fn read(_: &Path) -> Result<Vec<u8>, Refusal> {
    Err(no_files())
}

pub(crate) fn write(_: &Path, _: &[u8]) -> Result<(), Refusal> {
    Err(no_files())
}

fn no_files() -> Refusal {
    Cause::NoFiles.into()
}
