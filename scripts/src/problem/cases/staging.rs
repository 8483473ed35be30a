//! Adds many files to a folder of cases so that either all of them count or none does.
//!
//! The files are written into a hidden draft folder. One rename marks that folder as complete, and
//! then its files move out. If the tool is stopped before the rename, the next import deletes the
//! draft. If it is stopped later, the next command that reads the cases moves the rest.

use crate::files;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

const DRAFT: &str = ".import-draft";
const COMPLETE: &str = ".import-complete";

/// Files that are on their way into a folder. The caller must hold the workspace's lock.
pub struct Staging {
    dir: PathBuf,
    draft: PathBuf,
}

impl Staging {
    pub fn begin(dir: &Path) -> Result<Self> {
        let draft = dir.join(DRAFT);
        let _ = fs::remove_dir_all(&draft);
        files::create_dir(&draft)?;
        Ok(Staging { dir: dir.to_owned(), draft })
    }

    /// Prepares `file`, which is a path in the folder of cases.
    pub fn write(&self, file: &Path, content: &str) -> Result<()> {
        files::write_scratch(&self.draft.join(file.file_name().unwrap_or_default()), content)
    }

    pub fn commit(self) -> Result<()> {
        files::rename(&self.draft, &self.dir.join(COMPLETE))
            .with_context(|| format!("cannot write in {}", files::display_from_cwd(&self.dir)))?;
        finish(&self.dir)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.draft);
    }
}

/// Moves the files of a complete import into `dir`, if any are waiting.
pub fn finish(dir: &Path) -> Result<()> {
    let complete = dir.join(COMPLETE);
    let Ok(waiting) = files::list(&complete) else { return Ok(()) };
    // In this order `1.out` moves just before `1.in`, so an input is never without its answer.
    for file in waiting.iter().rev() {
        let target = dir.join(file.file_name().unwrap_or_default());
        // Another command may be moving the same files, so a target that exists is no error.
        if !target.exists()
            && let Err(error) = files::rename(file, &target)
            && !target.exists()
        {
            let target = files::display_from_cwd(&target);
            return Err(error).with_context(|| format!("cannot create {target}"));
        }
    }
    let _ = fs::remove_dir_all(&complete);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(dir: &Path) -> Vec<String> {
        let paths = files::list(dir).unwrap();
        paths.iter().map(|path| files::display_relative(path, dir)).collect()
    }

    #[test]
    fn a_stop_before_the_commit_adds_nothing() {
        let dir = tempfile::tempdir().unwrap();
        let killed = Staging::begin(dir.path()).unwrap();
        killed.write(Path::new("lost.out"), "1").unwrap();
        std::mem::forget(killed);
        finish(dir.path()).unwrap();
        assert_eq!(names(dir.path()), [DRAFT]);

        let next = Staging::begin(dir.path()).unwrap();
        next.write(Path::new("kept.in"), "2").unwrap();
        next.commit().unwrap();
        assert_eq!(names(dir.path()), ["kept.in"]);
    }

    #[test]
    fn a_stop_after_the_commit_is_finished_later_and_overwrites_nothing() {
        let dir = tempfile::tempdir().unwrap();
        files::create(&dir.path().join("1.out"), "mine").unwrap();
        for name in ["1.in", "1.out"] {
            files::create(&dir.path().join(COMPLETE).join(name), "imported").unwrap();
        }
        finish(dir.path()).unwrap();
        assert_eq!(names(dir.path()), ["1.in", "1.out"]);
        assert_eq!(files::read(&dir.path().join("1.out")).unwrap(), b"mine");
    }
}
