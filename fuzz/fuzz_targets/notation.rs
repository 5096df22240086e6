//! A square, a move, rules or any other value that the library reads from text.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| stratego_fuzz::notation(text));
