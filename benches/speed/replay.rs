//! `stratego replay` on a large folder.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::games;
use crate::measure::{ENGINE, fastest, figure, peak_memory, run};

pub const FILES: usize = 10_000;

pub fn replay() {
    let [few, many] = [FILES / 10, FILES].map(folder);
    let mut on_one_core = command(&many);
    on_one_core.env("RAYON_NUM_THREADS", "1");
    let [all, one] = fastest(7, [&mut || run(&mut command(&many)), &mut || run(&mut on_one_core)]);
    figure("every core", FILES as f64 / all / 1e3, "thousand files a second");
    figure("one thread", FILES as f64 / one / 1e3, "thousand files a second");
    figure("files a second beside one thread", one / all, "times");
    figure("peak memory for 1,000 files", peak_memory(&command(&few)), "MiB");
    figure("peak memory for 10,000 files", peak_memory(&command(&many)), "MiB");
}

pub fn folder(files: usize) -> TempDir {
    let (folder, mut dice) = (tempfile::tempdir().expect("a temporary folder"), games::dice());
    for number in 0..files {
        let record = games::script(games::USUAL_PLIES, &mut dice);
        fs::write(folder.path().join(format!("{number}.stratego")), record).expect("room for the games");
    }
    folder
}

fn command(folder: &TempDir) -> Command {
    command_by(Path::new(ENGINE), folder)
}

pub fn command_by(engine: &Path, folder: &TempDir) -> Command {
    let mut command = Command::new(engine);
    command.arg("replay").arg(folder.path());
    command
}
