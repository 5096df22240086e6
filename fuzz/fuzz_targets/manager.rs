//! What the manager of the UCC contest sends to `stratego ucc`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| stratego_fuzz::manager(input));
