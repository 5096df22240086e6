//! `stratego._native`, the compiled half of the Python package.
//!
//! It deals in the protocol's words and in plain tuples. The classes that users see are in `python/stratego`.

mod batch;
mod drafts;
mod episode;
mod game;
mod history;
mod layout;
mod observation;
mod pickle;
mod plies;
mod saved;
mod search;
mod sight;
mod single;
mod starts;
mod terms;
mod watcher;
mod words;
mod workers;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        game::Game,
        layout::Layout,
        plies::{count_plies, write_plies},
        saved::SavedGames,
        single::Single,
        starts::Starts,
        terms::Terms,
        words::{glyph, rank_name},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
