//! A Gravon `.gsn` file, after its header.

#![no_main]

libfuzzer_sys::fuzz_target!(|body: &[u8]| stratego_fuzz::file(&[b"#X38FA11 Stratego-Notation v2\n", body].concat()));
