//! Gravon's free-setup games, and files just as its archive has them.

use std::fs;

use crate::common::replies;
use crate::data;

/// Our glyphs for Gravon's letters, which begin at `B` for red and at `N` for blue.
const GLYPHS: &str = "BS987654321F";

/// The pieces of a field, as `position` lists them.
fn pieces(field: &str) -> String {
    let piece = |(place, letter): (usize, char)| {
        let index = ('B'..='Y').position(|known| known == letter)?;
        let side = ["r", "b"][index / GLYPHS.len()];
        let glyph = GLYPHS.chars().nth(index % GLYPHS.len())?;
        Some(format!(" {}{}={side}{glyph}", ('a'..='j').nth(place % 10)?, place / 10 + 1))
    };
    field.chars().enumerate().filter_map(piece).collect()
}

#[test]
fn every_free_setup_loads_with_its_pieces_and_survives_saving() {
    let table = fs::read_to_string(data("gravon-free.tsv")).unwrap();
    assert_eq!(table.lines().skip(1).count(), 94);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game");
    let load = format!("load \"{}\"\nposition\ncaptured\n", path.display());
    let mut flagless = Vec::new();
    for row in table.lines().skip(1) {
        let [game, field, kind, winner] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let result = format!("<result type='{kind}' winner='{winner}'/>");
        fs::write(&path, format!("<game type='classicfree'><field content='{field}'/>{result}</game>")).unwrap();
        let loaded = replies(format!("{load}save \"{}\"\n", path.display()));
        if loaded.starts_with("error bad-record line 1: the field has no flag") {
            flagless.push(game);
            continue;
        }
        let winner = ["red", "blue", "draw"][winner.parse::<usize>().unwrap() - 1];
        let (status, rest) = loaded.split_once("\nok\n").unwrap();
        // The rules' own ending comes first, and some of these sides are walled in.
        assert!(status.starts_with(&format!("result {winner} ")) || status.ends_with(" no-moves"), "{game}: {status}");
        let board = format!("position red{}\nok\ncaptured red\ncaptured blue\nok\n", pieces(field));
        assert_eq!(rest, format!("{board}ok\n"), "{game}");
        assert_eq!(replies(&load), format!("{status}\nok\n{board}"), "{game}");
    }
    assert_eq!(flagless, ["classicfree-2005.5-4228"]);
}

#[test]
fn the_archives_own_files_load_or_name_their_fault() {
    let load = |name| replies(format!("load \"{}\"\nstatus\n", data("gravon-original").join(name).display()));
    assert!(load("classic-2004.11-0.xml").contains("\nply 206\nresult "));
    assert!(load("classicfree-2005.5-4228.xml").starts_with("error bad-record line 5: the field has no flag for red"));
}
