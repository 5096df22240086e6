//! A command and the reply to it, as a client reads it.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| stratego_fuzz::reply(text));
