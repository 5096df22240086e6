//! The build script.

use std::env;

fn main() {
    // The program embeds these folders, and Cargo would not notice a file that is added to one.
    println!("cargo::rerun-if-changed=tests/golden/contract");
    println!("cargo::rerun-if-changed=src/server/page");
    lay_out_program();
}

/// Hands `layout.ld` to Linux's usual linkers. Others, such as mold, would refuse it.
fn lay_out_program() {
    let setting = |name| env::var(name).unwrap_or_default();
    let linker = setting("RUSTC_LINKER");
    // Zig links the program of the packages.
    let is_usual = linker.is_empty() || linker.contains("zigcc");
    let has_other_linker = !is_usual || setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if setting("PROFILE") == "release" && setting("TARGET").ends_with("-linux-gnu") && !has_other_linker {
        println!("cargo::rerun-if-changed=src/layout.ld");
        println!("cargo::rustc-link-arg-bins=-T{}/src/layout.ld", setting("CARGO_MANIFEST_DIR"));
    }
}
