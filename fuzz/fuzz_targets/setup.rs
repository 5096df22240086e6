//! The words of a setup or a position.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| stratego_fuzz::setup_or_position(&String::from_utf8_lossy(text)));
