//! A file of weights or a checkpoint, and damage to a good one.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| stratego_fuzz::weights(bytes));
