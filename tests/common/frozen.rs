//! Frozen samples that are kept compressed.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use flate2::read::GzDecoder;

/// Unpacks each `NAME.gz` of a folder under `tests` as `NAME`, in a new folder.
pub fn thaw(sample: &str, folder: &Path) {
    fs::create_dir(folder).unwrap();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(sample)).unwrap() {
        let packed = entry.unwrap().path();
        let mut file = File::create(folder.join(packed.file_stem().unwrap())).unwrap();
        io::copy(&mut GzDecoder::new(File::open(packed).unwrap()), &mut file).unwrap();
    }
}
