//! Postpones reading the huge crates that a program gets only through another published crate.
//!
//! `rand` leads to `libc` and `ppv-lite86`, which take long to read, but a PCG generator uses neither.
//! Such a crate is first loaded as if it were empty. Only if the pruned code still names it does loading
//! start again with its source. So an edit of the solution does not pay for reading it.

use super::{CrateId, Form, Graph};
use std::collections::BTreeSet;
use std::path::Path;
use walkdir::WalkDir;

/// Reading a smaller crate costs less than a second round of loading might.
const HUGE_SOURCE_BYTES: u64 = 100_000;

impl Graph {
    pub(super) fn postpone_huge_crates(&mut self) {
        let mut named_by_user: BTreeSet<CrateId> = BTreeSet::new();
        for krate in self.local_crates() {
            named_by_user.extend(krate.dependencies.values());
        }
        for (index, krate) in self.0.iter_mut().enumerate() {
            krate.is_postponed = !krate.is_local
                && krate.form == Form::Source
                && !named_by_user.contains(&CrateId(index))
                && krate.root_file.parent().is_some_and(is_huge);
        }
    }

    /// Makes the next round of loading read these crates.
    pub fn stop_postponing(&mut self, crates: &[CrateId]) {
        for id in crates {
            self.0[id.0].is_postponed = false;
        }
    }

    /// Makes the next round of loading read every crate that is named.
    pub fn postpone_nothing(&mut self) {
        for krate in &mut self.0 {
            krate.is_postponed = false;
        }
    }
}

fn is_huge(source_dir: &Path) -> bool {
    let mut bytes = 0;
    for entry in WalkDir::new(source_dir).into_iter().flatten() {
        if entry.file_type().is_file() {
            bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        }
        if bytes > HUGE_SOURCE_BYTES {
            return true;
        }
    }
    false
}
