//! A list of setups, as `match` and `train` take.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| stratego_fuzz::setup_list(text));
