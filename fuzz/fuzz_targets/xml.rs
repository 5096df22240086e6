//! A Gravon `.xml` file, after its first `<`.

#![no_main]

libfuzzer_sys::fuzz_target!(|rest: &[u8]| stratego_fuzz::file(&[b"<", rest].concat()));
