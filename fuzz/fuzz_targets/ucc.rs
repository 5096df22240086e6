//! A UCC log, and each of its lines as a bot might send it.

#![no_main]

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    String::from_utf8_lossy(content).lines().for_each(stratego_fuzz::ucc_line);
    stratego_fuzz::file(content);
});
