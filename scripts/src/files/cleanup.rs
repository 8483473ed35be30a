//! Keeps the cache from growing without end. A failure to remove something is harmless, and ignored.

use super::list;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// This is room for the binaries of a few hundred edits, beside rustc's incremental work.
const MOST_BYTES: u64 = 256 << 20;
/// Another run may still need an entry that was used this recently. Measuring the cache takes
/// too long to follow every edit, so it is also done only this often.
const RECENT: Duration = Duration::from_secs(10 * 60);
/// What is this old in `tmp/` was left by an interrupted run.
const SCRATCH_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// The date of this file says when the cache was last measured.
const MARKER: &str = "trimmed";

struct Entry {
    path: PathBuf,
    bytes: u64,
    last_used: SystemTime,
}

impl Entry {
    fn measure(path: PathBuf) -> Self {
        let mut bytes = 0;
        let mut last_used = SystemTime::UNIX_EPOCH;
        for file in WalkDir::new(&path).into_iter().flatten() {
            if let Ok(metadata) = file.metadata() {
                bytes += metadata.len();
                last_used = last_used.max(metadata.modified().unwrap_or(last_used));
            }
        }
        Entry { path, bytes, last_used }
    }
}

/// Removes the entries that were used longest ago, until the cache is within [`MOST_BYTES`].
pub fn trim(cache_dir: &Path) {
    let marker = cache_dir.join(MARKER);
    if marker.metadata().and_then(|metadata| metadata.modified()).is_ok_and(is_recent) {
        return;
    }
    let _ = fs::write(marker, "\n");
    sweep(&cache_dir.join("tmp"), SCRATCH_LIFETIME);

    let mut entries: Vec<Entry> = entry_paths(cache_dir).into_iter().map(Entry::measure).collect();
    entries.sort_by_key(|entry| entry.last_used);
    let mut total: u64 = entries.iter().map(|entry| entry.bytes).sum();
    for entry in entries {
        if total <= MOST_BYTES || is_recent(entry.last_used) {
            return;
        }
        remove(&entry.path);
        total -= entry.bytes;
    }
}

fn entry_paths(cache_dir: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for folder in list(cache_dir).unwrap_or_default() {
        match folder.file_name().and_then(|name| name.to_str()) {
            // These hold the files of running commands, and files that the user may still want.
            Some("tmp" | "submit" | "written") => {}
            // Only Cargo knows which of its files belong together.
            Some("cargo") => paths.push(folder),
            _ => paths.extend(list(&folder).unwrap_or_default()),
        }
    }
    paths
}

/// A date in the future comes from a wrong clock, and must not stop the trimming for ever.
fn is_recent(time: SystemTime) -> bool {
    time.elapsed().is_ok_and(|age| age < RECENT)
}

/// Removes all in `dir` that has not changed for `age`.
pub fn sweep(dir: &Path, age: Duration) {
    for path in list(dir).unwrap_or_default() {
        if let Ok(modified) = path.metadata().and_then(|metadata| metadata.modified())
            && modified.elapsed().is_ok_and(|elapsed| elapsed > age)
        {
            remove(&path);
        }
    }
}

fn remove(path: &Path) {
    let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_entries_go_until_the_rest_fits_but_recent_ones_stay() {
        let cache = tempfile::tempdir().unwrap();
        let add = |name: &str, megabytes: u64, minutes_ago: u64| {
            let path = cache.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let file = fs::File::create(path).unwrap();
            file.set_len(megabytes << 20).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(60 * minutes_ago)).unwrap();
        };
        let left_by_trim = || {
            trim(cache.path());
            ["submit/a", "bin/b", "helpers/c", "bin/d"].map(|name| cache.path().join(name).exists())
        };
        add("submit/a", 1, 50);
        add("bin/b", 150, 40);
        add("helpers/c", 150, 30);
        add("bin/d", 1, 0);
        assert_eq!(left_by_trim(), [true, false, true, true]);
        add("bin/d", 300, 0);
        assert_eq!(left_by_trim(), [true, false, true, true]);
        add(MARKER, 0, 20);
        assert_eq!(left_by_trim(), [true, false, false, true]);
    }
}
