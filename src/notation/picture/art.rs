//! The page's artwork, as parts of a picture that stands alone.

const PIECES: &str = include_str!("../../server/page/art/pieces.svg");
pub(super) const FIELD: &str = include_str!("../../server/page/art/field.svg");
pub(super) const WAVES: &str = include_str!("../../server/page/art/waves.svg");
pub(super) const MOVED: &str = include_str!("../../server/page/art/moved.svg");
pub(super) const SEEN: &str = include_str!("../../server/page/art/seen.svg");

/// Every id begins with this, so that none meets an id of a web page that the picture is pasted into.
pub(super) const ID: &str = "stratego-";

/// A whole file as an element with these attributes.
pub(super) fn element(file: &str, attributes: &str) -> String {
    with_own_ids(file).replacen(r#"xmlns="http://www.w3.org/2000/svg""#, attributes, 1)
}

/// The definitions of the named layers of a piece: a body, a back or a rank's emblem.
pub(super) fn layers(is_wanted: impl Fn(&str) -> bool) -> String {
    let symbols = PIECES.split_inclusive("</symbol>").filter_map(|part| part.split_at_checked(part.find("<symbol")?));
    let wanted = symbols.filter(|(_, symbol)| symbol.split('"').nth(1).is_some_and(&is_wanted));
    wanted.map(|(_comments, symbol)| with_own_ids(symbol)).collect()
}

/// The markup as one line.
fn with_own_ids(markup: &str) -> String {
    let line: String = markup.lines().map(str::trim).collect();
    [r#" id=""#, r##"href="#"##, "url(#"].iter().fold(line, |line, start| line.replace(start, &format!("{start}{ID}")))
}
