//! Lists and reads the files of a folder or a zip, within limits.
//!
//! A zip is never unpacked. Its entries are only read, so their paths cannot lead outside a folder.

use crate::{files, text};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use zip::ZipArchive;

const MOST_FILES: usize = 50_000;
/// The most that the inputs and answers of one import may hold together.
pub const MOST_DATA_BYTES: u64 = 1 << 30;

/// A folder or a zip. Its files are known by their indices.
pub struct Archive {
    /// The path of each file from the top, with `/` between its parts.
    pub paths: Vec<String>,
    sizes: Vec<u64>,
    storage: Storage,
}

enum Storage {
    Folder { files: Vec<PathBuf> },
    Zip { zip: ZipArchive<BufReader<File>>, entries: Vec<usize> },
}

impl Archive {
    pub fn of_folder(dir: &Path) -> Result<Self> {
        let mut paths = Vec::new();
        let mut sizes = Vec::new();
        let mut files = Vec::new();
        // The files in a folder that is itself called `tests` or `in` get their role from that name.
        let top = files::absolute(dir)?.file_name().unwrap_or_default().to_owned();
        let walk = WalkDir::new(dir).follow_links(true).sort_by_file_name().min_depth(1);
        let walk =
            walk.into_iter().filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy()));
        for (count, entry) in walk.enumerate() {
            ensure_few_enough(count + 1)?;
            let entry = entry?;
            if entry.file_type().is_file() {
                paths.push(format!(
                    "{}/{}",
                    top.display(),
                    files::display_relative(entry.path(), dir)
                ));
                sizes.push(entry.metadata()?.len());
                files.push(entry.into_path());
            }
        }
        Ok(Archive { paths, sizes, storage: Storage::Folder { files } })
    }

    pub fn of_zip(file: &Path) -> Result<Self> {
        const DAMAGED: &str = "it is not a zip, or it is damaged or incomplete";
        let mut zip = ZipArchive::new(BufReader::new(File::open(file)?)).context(DAMAGED)?;
        ensure_few_enough(zip.len())?;
        let mut paths = Vec::new();
        let mut sizes = Vec::new();
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).context(DAMAGED)?;
            // Some programs write a name in UTF-8 without marking it as such.
            let name = str::from_utf8(entry.name_raw()).unwrap_or(entry.name());
            // Some Windows programs write `\` between the parts.
            let mut parts: Vec<&str> = name.split(['/', '\\']).collect();
            parts.retain(|part| !matches!(*part, "" | "." | ".."));
            if entry.is_file() && !parts.iter().any(|part| is_hidden(part)) {
                paths.push(parts.join("/"));
                sizes.push(entry.size());
                entries.push(index);
            }
        }
        Ok(Archive { paths, sizes, storage: Storage::Zip { zip, entries } })
    }

    pub fn size(&self, index: usize) -> u64 {
        self.sizes[index]
    }

    pub fn read(&mut self, index: usize) -> Result<String> {
        let text = self.read_bytes(index).and_then(|bytes| text::case_text(&bytes));
        text.with_context(|| format!("cannot read {}", self.paths[index]))
    }

    fn read_bytes(&mut self, index: usize) -> Result<Vec<u8>> {
        match &mut self.storage {
            Storage::Folder { files } => Ok(std::fs::read(&files[index])?),
            Storage::Zip { zip, entries } => {
                // A zip can state a small size and hold much more.
                let stated = self.sizes[index];
                let mut bytes = Vec::new();
                let mut entry = zip.by_index(entries[index])?.take(stated + 1);
                entry.read_to_end(&mut bytes).context("the zip is damaged")?;
                ensure!(bytes.len() as u64 == stated, "the zip is damaged: it states another size");
                Ok(bytes)
            }
        }
    }
}

/// macOS adds `__MACOSX/` and `._NAME` files to what it packs.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

fn ensure_few_enough(count: usize) -> Result<()> {
    ensure!(count <= MOST_FILES, "it holds more than the limit of {MOST_FILES} files");
    Ok(())
}
