//! Reads what a build script has printed. Cargo's messages leave out the lines that say what it watches.

use cargo_metadata::BuildScript;
use std::fs;
use std::time::SystemTime;

/// Cargo keeps the output beside the script's `OUT_DIR`. The second name is that of Cargo 1.100.
const FILES: [&str; 2] = ["output", "run/stdout"];

#[derive(Hash)]
pub struct ScriptOutput {
    text: String,
    /// This tells apart two runs that printed the same text, but may have written other files.
    written: SystemTime,
}

impl ScriptOutput {
    pub fn of(script: &BuildScript) -> Option<Self> {
        let mut files = FILES.iter().map(|name| script.out_dir.with_file_name(name));
        let file = files.find(|file| file.is_file())?;
        let written = file.metadata().ok()?.modified().ok()?;
        Some(ScriptOutput { text: fs::read_to_string(file).ok()?, written })
    }

    /// A relative path starts in the package's folder.
    pub fn watched_files(&self) -> impl Iterator<Item = &str> {
        self.values_after(":rerun-if-changed=")
    }

    pub fn watched_variables(&self) -> impl Iterator<Item = &str> {
        self.values_after(":rerun-if-env-changed=")
    }

    fn values_after(&self, key: &'static str) -> impl Iterator<Item = &str> {
        self.text.lines().filter_map(move |line| Some(line.split_once(key)?.1))
    }
}
