//! Small files in the odd forms that real ones take. `inputs/expected.tsv` has their results.

use std::fs;
use std::path::Path;

use crate::{converted, ending};

#[test]
fn every_input_loads_with_its_result_and_survives_saving() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved_games/inputs");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    // The table has a heading, and the folder has the table.
    assert_eq!(table.lines().count(), fs::read_dir(&folder).unwrap().count());
    for row in table.lines().skip(1) {
        let [file, plies, result] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let content = fs::read(folder.join(file)).unwrap();
        assert_eq!(ending(&content), format!("{plies} result {result}"), "{file}");
        assert_eq!(ending(converted(&content)), ending(&content), "{file}");
    }
}
