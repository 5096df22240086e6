//! A UCC log, and each of its lines as a bot might send it.

#![no_main]

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    String::from_utf8_lossy(content).lines().for_each(stratego::fuzzing::ucc_line);
    stratego::fuzzing::file(content);
});
