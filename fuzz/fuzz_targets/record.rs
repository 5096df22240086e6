//! A file in any encoding and format, which is our own unless it looks like another.

#![no_main]

libfuzzer_sys::fuzz_target!(|content: &[u8]| stratego_fuzz::file(content));
