//! A transcript, with the names that capture links and keys.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| stratego_fuzz::transcript(text));
