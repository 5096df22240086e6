//! The board as a person reads it.

use crate::game::{Position, Rules, Side, Square, View};
use crate::notation::position::cell;

/// A row's ten squares, two characters each.
pub(super) fn row_cells(rules: &Rules, position: &Position, row: u8) -> Vec<String> {
    let shown = |square| match position.piece_at(square) {
        Some(piece) => cell(piece),
        None if rules.is_lake(square) => "~~".to_owned(),
        None => "..".to_owned(),
    };
    (0..10).filter_map(|column| Square::new(column, row)).map(shown).collect()
}

/// The lines of `show`. Words are one space apart, as in every reply, so a frame does the aligning.
pub(super) fn picture(view: &View<'_>) -> Vec<String> {
    const FRAME: &str = "+-a--b--c--d--e--f--g--h--i--j--+";
    let (rules, position) = (view.rules(), view.position());
    let mut lines = vec![FRAME.to_owned()];
    lines.extend((0..10).rev().map(|row| format!("| {} | {}", row_cells(rules, &position, row).join(" "), row + 1)));
    lines.push(FRAME.to_owned());
    lines.extend(Side::ALL.map(|side| match view.captured(side) {
        lost if lost.size() == 0 => format!("captured from {side}: nothing"),
        lost => format!("captured from {side}: {}", rules.describe(&lost)),
    }));
    lines.push(format!("ply {}, {}", view.history().len(), view.status()));
    lines
}
