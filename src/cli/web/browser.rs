//! Opening the page in the user's browser.

use std::io::{self, Write};

use quick_xml::escape::escape;
use tempfile::{Builder, TempPath};

/// The browser is handed a private file that leads on to the address, since every user of the machine can read a
/// command line, and the address holds the token. The file lasts until what this returns is dropped.
pub(super) fn open(address: &str) -> io::Result<TempPath> {
    let mut file = Builder::new().prefix("stratego-").suffix(".html").tempfile()?;
    let address = escape(address);
    writeln!(file, r#"<!doctype html><meta http-equiv="refresh" content="0; url={address}"><title>Stratego</title>"#)?;
    let path = file.into_temp_path();
    open::that_detached(&path)?;
    Ok(path)
}
