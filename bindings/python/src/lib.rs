//! `stratego._native`, the compiled half of the Python package.
//!
//! It deals in the protocol's words and in plain tuples. The classes that users see are in `python/stratego`.

mod batch;
mod episode;
mod game;
mod layout;
mod search;
mod setups;
mod sight;
mod words;
mod workers;

#[pyo3::pymodule]
mod _native {
    use std::io;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{batch::Batch, game::Game, layout::Layout, setups::Setups};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Speaks the protocol on stdin and stdout.
    #[pyfunction]
    fn serve(py: Python<'_>) -> io::Result<()> {
        py.detach(|| stratego::Session::new().serve(io::stdin(), io::stdout()))
    }
}
