//! The value of a flag that has a grammar of its own.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| stratego_fuzz::flag(text));
