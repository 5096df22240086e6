//! Players with different weights in one process.

use stratego::{Weights, WeightsError};

use crate::{accept, session};

const GAME: &str = "newgame classic
setup red 1233444555/5666677778/8888999999/99SBBBBBBF
setup blue 1233444555/5666677778/8888999999/99SBBBBBBF
seat red casual";

/// Weights that are all zero, in the format that has no checksum.
fn blank() -> Weights {
    let mut file = b"stratego weights 2\n".to_vec();
    file.resize(1_427_975, 0);
    Weights::from_bytes(&file).unwrap()
}

#[test]
fn each_player_goes_by_its_own_weights() {
    let questions = [(GAME, "beliefs a10"), (GAME, "deal 1"), (GAME, "analyse nodes 1"), ("", "setup red auto")];
    for (script, question) in questions {
        let answer = |weights: Option<Weights>| {
            let mut session = session(script);
            weights.into_iter().for_each(|weights| session.set_weights(weights));
            let reply = accept(&mut session, question);
            reply.lines().filter(|line| !line.starts_with("info")).collect::<String>()
        };
        let usual = answer(None);
        assert_ne!(answer(Some(blank())), usual, "{question}");
        assert_eq!(answer(Some(Weights::built_in().clone())), usual, "{question}");
        assert_eq!(answer(None), usual, "{question}");
    }
}

#[test]
fn a_copy_and_a_new_seed_keep_the_weights() {
    let mut session = session("");
    session.set_weights(blank());
    accept(&mut session, "setoption Seed 2");
    assert_eq!(*session.computer().clone().weights(), blank());
}

#[test]
fn a_file_reads_back_unless_it_is_cut() {
    let file = Weights::built_in().to_bytes();
    assert_eq!(Weights::from_bytes(&file).as_ref(), Ok(Weights::built_in()));
    for length in [19, 22, 23, file.len() - 4] {
        assert_eq!(Weights::from_bytes(&file[..length]), Err(WeightsError::Damaged));
    }
    assert_eq!(Weights::from_bytes(&file[..18]), Err(WeightsError::UnknownFormat));
}

#[test]
fn a_number_that_no_training_gives_is_refused_though_the_checksum_is_right() {
    let whole = Weights::built_in().to_bytes();
    let ending_in = |number: f32| {
        let content = [&whole[..whole.len() - 8], &number.to_le_bytes()].concat();
        Weights::from_bytes(&[&content[..], &crc32fast::hash(&content).to_le_bytes()].concat())
    };
    assert!(ending_in(1.0).is_ok());
    for number in [f32::NAN, f32::INFINITY, -2e9] {
        assert_eq!(ending_in(number), Err(WeightsError::Damaged), "{number}");
    }
}
