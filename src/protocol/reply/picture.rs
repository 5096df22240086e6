//! The board as a person reads it.

use std::fmt;

use crate::game::{Piece, Side, Square, Status, View};
use crate::notation::position::cell;
use crate::refusal::Ranks;

/// A square in two characters.
pub(super) fn shown(piece: Option<Piece>, is_lake: bool) -> String {
    match piece {
        Some(piece) => cell(piece),
        None if is_lake => "~~".to_owned(),
        None => "..".to_owned(),
    }
}

/// The lines of `show`. Words are one space apart, as in every reply, so a frame does the aligning.
pub(super) fn picture(view: &View<'_>, status: &Status) -> Vec<String> {
    let rules = view.rules();
    let letters: String = ('a'..).take(rules.columns().into()).flat_map(|letter| [letter, '-', '-']).collect();
    let frame = format!("+-{letters}+");
    let mut lines = vec![frame.clone()];
    for row in (0..rules.rows()).rev() {
        let squares = (0..rules.columns()).filter_map(|column| Square::new(column, row));
        let cells: Vec<_> = squares.map(|square| shown(view.piece_at(square), rules.is_lake(square))).collect();
        lines.push(format!("| {} | {}", cells.join(" "), row + 1));
    }
    lines.push(frame);
    lines.extend(Side::ALL.map(|side| match view.captured(side) {
        lost if lost.size() == 0 => format!("captured from {side}: nothing"),
        lost => format!("captured from {side}: {}", Ranks::new(rules, &lost)),
    }));
    lines.push(format!("ply {}, {status}", view.history().len()));
    lines
}

/// The picture that the protocol's `show` gives. Its layout may change.
impl fmt::Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&picture(self, self.status()).join("\n"))
    }
}
