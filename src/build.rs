//! The build script. The program embeds these folders, and Cargo would not notice a file that is added to one.

fn main() {
    println!("cargo::rerun-if-changed=tests/golden/contract");
    println!("cargo::rerun-if-changed=src/server/page");
}
