//! A whole session: one reply to each command, and no change after an error.

#![no_main]

libfuzzer_sys::fuzz_target!(|script: &[u8]| stratego_fuzz::session(script));
