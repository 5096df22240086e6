//! `stratego render`: one moment of a saved game as SVG.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{bail, ensure};

use crate::game::{Side, Viewer};
use crate::notation::{Arrow, Numbering, Picture};
use crate::record::Record;
use crate::saved::{self, shown};

#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// A record, a UCC 2012 log, a Gravon file or one game in JSON. - is stdin
    file: PathBuf,
    /// Draw the game after this many plies [default: all]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Whose ranks are shown [default: all if the game has a result, and else public]
    #[arg(long, value_name = "red|blue|public|all")]
    view: Option<Viewer>,
    /// The side at the bottom [default: that of the view, or else red]
    #[arg(long, value_name = "red|blue")]
    bottom: Option<Side>,
    /// The marshal's number
    #[arg(long, value_name = "1|10", default_value = "1")]
    marshal: Numbering,
    /// Draw an arrow such as e4e5, in green, or with :red, :blue or :yellow after it. May be repeated
    #[arg(long = "arrow", value_name = "MOVE[:COLOUR]")]
    arrows: Vec<Arrow>,
    /// Leave the squares of the last move unmarked
    #[arg(long)]
    no_last_move: bool,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { file, ply, view, bottom, marshal, arrows, no_last_move } = arguments;
    let record = only_game(&file)?;
    let last = record.game().history().len();
    // The players of an unfinished game may yet see its picture.
    let viewer = view.unwrap_or(if record.game().outcome().is_some() { Viewer::All } else { Viewer::Public });
    let ply = ply.unwrap_or(last);
    ensure!(ply <= last, "there is no ply {ply}, as the game's last is {last}");
    let game = record.at(ply)?.into_game();
    let picture = Picture { bottom, numbering: marshal, last_move: !no_last_move, arrows };
    let svg = picture.draw(&game.view(viewer), record.tags())?;
    io::stdout().write_all(svg.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn only_game(path: &Path) -> anyhow::Result<Record> {
    let mut games = saved::games(vec![path.to_owned()]);
    match (games.next().transpose()?, games.next()) {
        (Some((_, record)), None) => Ok(record),
        (None, _) => bail!("{} holds no game", shown(path)),
        (Some(_), Some(_)) => bail!("{} holds more than one game", shown(path)),
    }
}
