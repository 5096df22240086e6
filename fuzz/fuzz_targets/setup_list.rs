//! A list of setups, as `match` and `train` take.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| stratego::fuzzing::setup_list(text));
