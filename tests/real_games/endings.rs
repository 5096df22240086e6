//! Endings that another program has solved.

use std::fs;

use stratego::{Computer, Limits};

use crate::{data, solved};

#[test]
fn every_ending_is_proved_and_played_to_its_result() {
    let endings = solved::read(&fs::read_to_string(data("endings.tsv")).unwrap());
    assert_eq!(endings.len(), 95);
    let mut computer = Computer::seeded(1);
    for ending in endings {
        ending.check_analysis(&computer, Limits::nodes(1000));
        ending.check_play(&mut computer, Limits::nodes(1000));
    }
}
