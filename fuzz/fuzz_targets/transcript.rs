//! A transcript, with the names that capture links and keys.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| stratego::fuzzing::transcript(text));
