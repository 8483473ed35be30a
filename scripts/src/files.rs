//! Reading and writing files so that errors name the file and nothing is left half written.

use anyhow::{Context, Result};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fmt, fs};
use tempfile::{NamedTempFile, TempDir};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", display_from_cwd(path)))
}

pub fn read_utf8(path: &Path) -> Result<String> {
    String::from_utf8(read(path)?)
        .with_context(|| format!("{} is not UTF-8", display_from_cwd(path)))
}

/// The folder's entries, sorted.
pub fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(dir).and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> =
        entries.with_context(|| format!("cannot list {}", display_from_cwd(dir)))?;
    paths.sort();
    Ok(paths)
}

pub fn create_dir(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir).with_context(|| format!("cannot create {}", display_from_cwd(dir)))
}

/// A new folder inside `parent`, removed on drop.
pub fn scratch_dir(parent: &Path) -> Result<TempDir> {
    create_dir(parent)?;
    tempfile::tempdir_in(parent)
        .with_context(|| format!("cannot write in {}", display_from_cwd(parent)))
}

/// Writes a file that only this process knows about, so not atomically.
pub fn write_scratch(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, content).with_context(|| format!("cannot write {}", display_from_cwd(path)))
}

/// Atomically creates or replaces `path`.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    // Through a symbolic link, not over it.
    let real = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let write = || -> Result<()> {
        let staged = stage(real, content.as_ref())?;
        if let Ok(old) = fs::metadata(real) {
            staged.as_file().set_permissions(old.permissions())?;
        }
        // Closed first, as an open file would block the next writer on Windows.
        Ok(rename(&staged.into_temp_path(), real)?)
    };
    write().with_context(|| format!("cannot write {}", display_from_cwd(path)))
}

/// Atomically creates `path`, and fails if it exists.
pub fn create(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> Result<()> {
        let mut staged = Some(stage(path, content.as_ref())?.into_temp_path());
        Ok(retry_if_locked(|| {
            staged.take().map_or(Ok(()), |file| file.persist_noclobber(path)).map_err(|failure| {
                staged = Some(failure.path);
                failure.error
            })
        })?)
    };
    write().with_context(|| format!("cannot create {}", display_from_cwd(path)))
}

/// Like [`fs::rename`], but waits for a scanner or an editor that holds either file.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_if_locked(|| fs::rename(from, to))
}

/// Windows refuses to move or replace what anyone has open, which seldom lasts long. Starting a
/// program can fail for a moment too.
pub fn retry_if_locked<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const INTERNAL_ERROR: i32 = 1359;
    let deadline = Instant::now() + Duration::from_secs(3);
    loop {
        let result = attempt();
        let code = result.as_ref().err().and_then(io::Error::raw_os_error);
        let is_blocked = cfg!(windows)
            && matches!(code, Some(ACCESS_DENIED | SHARING_VIOLATION | INTERNAL_ERROR));
        if !is_blocked || Instant::now() > deadline {
            return result;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn stage(path: &Path, content: &[u8]) -> Result<NamedTempFile> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(dir)?;
    // Opened by hand to get ordinary permissions instead of a temporary file's private ones.
    let mut staged = tempfile::Builder::new().make_in(dir, |path| fs::File::create_new(path))?;
    staged.write_all(content)?;
    Ok(staged)
}

/// `path` relative to `base` with forward slashes, or whole if it lies elsewhere.
pub fn display_relative(path: &Path, base: &Path) -> String {
    match path.strip_prefix(base) {
        Ok(inside) => {
            inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        }
        // Collecting gives one kind of separator.
        Err(_) => path.components().collect::<PathBuf>().display().to_string(),
    }
}

/// `path` as the user would type it in the current folder.
pub fn display_from_cwd(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    Some(display_relative(&here.join(path), &here))
        .filter(|text| !text.is_empty())
        .unwrap_or(".".to_owned())
}

/// Absolute and without `..`. A link to a file stays, as its own place decides its package and cases.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let whole = std::path::absolute(path);
    // Windows' canonical form starts with `\\?\`, which Cargo's does not.
    let resolved = whole.and_then(|whole| match (whole.parent(), whole.file_name()) {
        _ if cfg!(windows) => Ok(whole),
        (Some(dir), Some(name)) if whole.is_file() => Ok(dir.canonicalize()?.join(name)),
        _ => whole.canonicalize(),
    });
    resolved.with_context(|| format!("cannot find {}", display_from_cwd(path)))
}

/// Whether two paths lead to one existing file or folder.
pub fn same(a: &Path, b: &Path) -> bool {
    a == b || matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// A 128-bit hash that names a cache entry after everything it was made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Digest(u128);

impl Digest {
    pub fn of(parts: impl std::hash::Hash) -> Self {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        parts.hash(&mut hasher);
        Digest(hasher.digest128())
    }
}

/// Differs between builds of this tool, so that a cache never hides a fix.
pub fn tool_build() -> Digest {
    static BUILD: LazyLock<Digest> = LazyLock::new(|| {
        let file = std::env::current_exe().and_then(fs::metadata).ok();
        Digest::of((env!("CARGO_PKG_VERSION"), file.map(|it| (it.len(), it.modified().ok()))))
    });
    *BUILD
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

/// Removes the folders in `dir` that have not changed for `age`. Failing to is harmless.
pub fn sweep(dir: &Path, age: Duration) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let modified = entry.metadata().and_then(|found| found.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age)) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(all(test, windows))]
mod tests {
    use std::os::windows::fs::OpenOptionsExt;

    #[test]
    fn a_file_that_someone_holds_for_a_moment_is_replaced() {
        const SHARE_READ: u32 = 1;
        let dir = tempfile::tempdir().unwrap();
        let (path, other) = (dir.path().join("held"), dir.path().join("other"));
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
