//! A game in JSON, as a line of what `stratego convert --to jsonl` writes.

#![no_main]

libfuzzer_sys::fuzz_target!(|line: &[u8]| stratego_fuzz::json_line(line));
