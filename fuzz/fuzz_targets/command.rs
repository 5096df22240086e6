//! One line of the protocol.

#![no_main]

libfuzzer_sys::fuzz_target!(|line: &[u8]| stratego_fuzz::command(line));
