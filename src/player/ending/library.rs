//! The tables that a player has made, which it keeps from one search to the next.

use std::fmt;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::position::Material;
use super::table::{Table, Tables};
use super::{Halt, Halted};
use crate::game::Rules;
use crate::host;

/// The steps of a builder between two looks at the clock.
const STEPS_PER_LOOK: usize = 64;

type Key = (Rules, Material);

/// Its copies share their tables. It only saves time: a table is the same whenever it is made.
#[derive(Clone, Default)]
pub(in crate::player) struct Library(Arc<Mutex<Shelves>>);

#[derive(Default)]
struct Shelves {
    tables: FxHashMap<Key, Arc<Table>>,
    /// The table that the last search had no time to finish.
    unfinished: Option<(Key, Box<Builder>)>,
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").finish_non_exhaustive()
    }
}

impl Library {
    /// Beyond this it drops the tables that no search is using. One search uses less.
    pub(super) const MOST_BYTES: usize = 32 << 20;

    /// Adds a material and all that can come of it to `tables`.
    pub(super) fn fetch(&self, material: Material, tables: &mut Tables<'_>, halt: &mut Halt<'_>) -> Result<(), Halted> {
        if tables.by_material.contains_key(&material) {
            return Ok(());
        }
        for sequel in material.sequels(tables.rules) {
            self.fetch(sequel, tables, halt)?;
        }
        let key = (*tables.rules, material);
        let kept = host::lock(&self.0).tables.get(&key).cloned();
        let table = kept.map_or_else(|| self.build(key, tables, halt), Ok)?;
        tables.by_material.insert(material, table);
        Ok(())
    }

    /// It holds no lock while it works, so that no other search waits for it.
    fn build(&self, key: Key, tables: &Tables<'_>, halt: &mut Halt<'_>) -> Result<Arc<Table>, Halted> {
        halt()?;
        let begun = host::lock(&self.0).unfinished.take().filter(|(begun, _)| *begun == key);
        let mut builder = begun.map_or_else(|| Box::new(Builder::new(key.1)), |(_, builder)| builder);
        while (0..STEPS_PER_LOOK).all(|_| builder.step(tables)) {
            if let Err(halted) = halt() {
                host::lock(&self.0).unfinished = Some((key, builder));
                return Err(halted);
            }
        }
        let table = Arc::new(builder.finish());
        let kept = &mut host::lock(&self.0).tables;
        kept.insert(key, Arc::clone(&table));
        if kept.values().map(|table| table.bytes()).sum::<usize>() > Self::MOST_BYTES {
            kept.retain(|_, table| Arc::strong_count(table) > 1);
        }
        Ok(table)
    }
}
