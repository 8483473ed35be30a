//! Keeps the folders in which rustc reuses its work from one edit to the next.
//!
//! All programs share a fixed number of folders, so the cache does not grow with the workspace. Sharing
//! can only cost time, because rustc itself checks which of its earlier results still hold.

use crate::files::{self, Digest};
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

/// Each purpose has this many folders, of about 8 MB each.
const FOLDERS: usize = 8;
/// rustc starts a new subfolder when its version changes, and leaves the old one behind.
const UNUSED_STATE_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A folder that no other run uses until this value is dropped.
///
/// The source and the outputs must be in it too. rustc compiles anew when either path changes.
pub struct IncrementalDir {
    path: PathBuf,
    lock: File,
}

impl IncrementalDir {
    /// Returns `None` if another run has the folder, or if the file system has no locks.
    pub fn try_lock(cache_dir: &Path, program: &Path, purpose: &str) -> Option<Self> {
        let number = Digest::of(program).bucket(FOLDERS);
        let path = cache_dir.join("incremental").join(format!("{purpose}-{number}"));
        fs::create_dir_all(&path).ok()?;
        let lock = File::create(path.join("lock")).ok()?;
        lock.try_lock().ok()?;
        let dir = IncrementalDir { path, lock };
        files::sweep(&dir.state_dir(), UNUSED_STATE_LIFETIME);
        Some(dir)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the lock as a standard input for rustc. If this tool is killed on Unix, the folder then
    /// stays locked until rustc has stopped writing to it.
    pub fn share_lock(&self) -> Stdio {
        self.lock.try_clone().map_or(Stdio::null(), Stdio::from)
    }

    pub fn rustc_flag(&self) -> OsString {
        let mut flag = OsString::from("-Cincremental=");
        flag.push(self.state_dir());
        flag
    }

    /// Deletes what rustc has stored. A failure is ignored, as the next run then clears it again.
    pub fn clear(&self) {
        let _ = fs::remove_dir_all(self.state_dir());
    }

    fn state_dir(&self) -> PathBuf {
        self.path.join("state")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_run_at_a_time_has_a_folder() {
        let cache = tempfile::tempdir().unwrap();
        let lock = |purpose| IncrementalDir::try_lock(cache.path(), Path::new("main.rs"), purpose);
        let _held = lock("judge").unwrap();
        assert!(lock("judge").is_none());
        assert!(lock("checked").is_some());
    }

    #[test]
    fn many_programs_share_a_few_folders() {
        let cache = tempfile::tempdir().unwrap();
        for number in 0..200 {
            IncrementalDir::try_lock(cache.path(), Path::new(&format!("{number}.rs")), "judge");
        }
        assert_eq!(files::list(&cache.path().join("incremental")).unwrap().len(), FOLDERS);
    }
}
