//! A Gravon `.xml` file, after its first `<`.

#![no_main]

libfuzzer_sys::fuzz_target!(|rest: &[u8]| stratego::fuzzing::file(&[b"<", rest].concat()));
