//! Hands `scripts/stratego.py` to maturin, which packs it as `stratego/client.py`.
//!
//! A symbolic link would not survive a checkout on Windows.

use std::path::PathBuf;
use std::{env, fs, io};

const CLIENT: &str = "../../scripts/stratego.py";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={CLIENT}");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::copy(CLIENT, folder.join("client.py"))?;
    Ok(())
}
