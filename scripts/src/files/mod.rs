//! Reads and writes files so that an error names the file, and nothing is left half written.

mod cache;
mod cleanup;

pub use cache::{CacheFile, CacheFolder, Digest, tool_build};
pub use cleanup::{sweep, trim};

use anyhow::{Context, Result};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tempfile::{TempDir, TempPath};

/// A locked file is tried again for this long.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", display_from_cwd(path)))
}

pub fn read_utf8(path: &Path) -> Result<String> {
    to_utf8(read(path)?, path)
}

/// `content` was read from `path`.
pub fn to_utf8(content: Vec<u8>, path: &Path) -> Result<String> {
    String::from_utf8(content).with_context(|| format!("{} is not UTF-8", display_from_cwd(path)))
}

/// Returns the folder's entries, sorted.
pub fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    let context = || format!("cannot list {}", display_from_cwd(dir));
    let mut paths = Vec::new();
    for entry in fs::read_dir(dir).with_context(context)? {
        paths.push(entry.with_context(context)?.path());
    }
    paths.sort();
    Ok(paths)
}

pub fn create_dir(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir).with_context(|| format!("cannot create {}", display_from_cwd(dir)))
}

/// Makes a new folder inside `parent`. It is removed when the result is dropped.
pub fn scratch_dir(parent: &Path) -> Result<TempDir> {
    create_dir(parent)?;
    tempfile::tempdir_in(parent)
        .with_context(|| format!("cannot write in {}", display_from_cwd(parent)))
}

/// Writes a file that only this process uses. The write is not atomic.
pub fn write_scratch(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, content).with_context(|| format!("cannot write {}", display_from_cwd(path)))
}

/// Atomically creates or replaces `path`. A symbolic link stays, and its target is replaced.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let context = || format!("cannot write {}", display_from_cwd(path));
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let staged = stage(&target, content.as_ref()).with_context(context)?;
    if let Ok(old) = fs::metadata(&target) {
        fs::set_permissions(&staged, old.permissions()).with_context(context)?;
    }
    rename(&staged, &target).with_context(context)
}

/// Atomically creates `path`, and fails if it exists.
pub fn create(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let context = || format!("cannot create {}", display_from_cwd(path));
    let mut staged = stage(path, content.as_ref()).with_context(context)?;
    let started = Instant::now();
    while let Err(failure) = staged.persist_noclobber(path) {
        if !wait_if_locked(&failure.error, started) {
            return Err(failure.error).with_context(context);
        }
        staged = failure.path;
    }
    Ok(())
}

/// Writes a temporary file beside `path`. It is closed, because Windows does not share an open file.
fn stage(path: &Path, content: &[u8]) -> io::Result<TempPath> {
    let dir = match path.parent() {
        Some(dir) if !dir.as_os_str().is_empty() => dir,
        _ => Path::new("."),
    };
    fs::create_dir_all(dir)?;
    // `create_new` gives ordinary permissions, while a temporary file would get private ones.
    let mut staged = tempfile::Builder::new().make_in(dir, |path| fs::File::create_new(path))?;
    staged.write_all(content)?;
    Ok(staged.into_temp_path())
}

/// Works like [`fs::rename`], but waits for a virus scanner or an editor that holds either file.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_if_locked(|| fs::rename(from, to))
}

/// Repeats `attempt` for a few seconds while it fails on a locked file. Windows refuses to move or
/// replace a file that anyone has open, and starting a program can fail for a moment too.
pub fn retry_if_locked<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if wait_if_locked(&error, started) => {}
            result => return result,
        }
    }
}

/// Pauses and returns true if the attempt that gave `error` should be made again.
fn wait_if_locked(error: &io::Error, started: Instant) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const INTERNAL_ERROR: i32 = 1359;
    let is_locked = cfg!(windows)
        && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | INTERNAL_ERROR));
    if !is_locked || started.elapsed() > LOCK_PATIENCE {
        return false;
    }
    std::thread::sleep(Duration::from_millis(20));
    true
}

/// Shows `path` relative to `base` with forward slashes, or whole if it lies elsewhere.
pub fn display_relative(path: &Path, base: &Path) -> String {
    let Ok(inside) = path.strip_prefix(base) else {
        // Joining the components again gives them all the same separator.
        return PathBuf::from_iter(path.components()).display().to_string();
    };
    let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// Shows `path` as the user would type it in the current folder.
pub fn display_from_cwd(path: &Path) -> String {
    let cwd = std::env::current_dir().unwrap_or_default();
    let text = display_relative(&cwd.join(path), &cwd);
    if text.is_empty() { ".".to_owned() } else { text }
}

/// Returns `path` as an absolute path without `..`. A link to a file is not followed, because the
/// link's own place decides its package and its cases.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let context = || format!("cannot find {}", display_from_cwd(path));
    let whole = std::path::absolute(path).with_context(context)?;
    // Windows' canonical form starts with `\\?\`, and the paths that Cargo prints do not.
    if cfg!(windows) {
        return Ok(whole);
    }
    if whole.is_file()
        && let Some(dir) = whole.parent()
        && let Some(name) = whole.file_name()
    {
        return Ok(dir.canonicalize().with_context(context)?.join(name));
    }
    whole.canonicalize().with_context(context)
}

/// Tells whether two paths are equal, or lead to one existing file or folder.
pub fn same(first: &Path, second: &Path) -> bool {
    if first == second {
        return true;
    }
    match (fs::canonicalize(first), fs::canonicalize(second)) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

#[cfg(all(test, windows))]
mod tests {
    use std::os::windows::fs::OpenOptionsExt;

    #[test]
    fn a_file_that_someone_holds_for_a_moment_is_replaced() {
        const SHARE_READ: u32 = 1;
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("held");
        let other = dir.path().join("other");
        super::create(&path, "old").unwrap();
        super::create(&other, "").unwrap();
        let held = std::fs::File::options().read(true).share_mode(SHARE_READ).open(&path).unwrap();
        assert!(std::fs::rename(&other, &path).is_err());
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(300));
            drop(held);
        });
        super::replace(&path, "new").unwrap();
        assert_eq!(super::read_utf8(&path).unwrap(), "new");
    }
}
