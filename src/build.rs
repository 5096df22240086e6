//! The build script. `stratego check` embeds a folder, and Cargo would not notice a file that is added to it.

fn main() {
    println!("cargo::rerun-if-changed=tests/golden/contract");
}
