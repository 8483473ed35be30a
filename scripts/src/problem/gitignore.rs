//! Keeps files out of Git by writing to the `.gitignore` beside them, which works in any repository.

use crate::files;
use anyhow::Result;
use std::path::Path;

const FILE_NAME: &str = ".gitignore";

/// The file in a folder of cases ignores itself. If it were committed, a change of branch could
/// remove it, and leave the cases behind for the next `git add -A`.
const CASES_HEADING: &str = "# pskit keeps these cases out of Git.\n.gitignore\n";

/// Makes Git ignore the cases in `dir` whose files match `pattern`, such as `official-*`.
///
/// Nothing is written if the repository has its own line for those cases. That line may start with
/// `!`, which is how a private repository keeps them.
pub fn ignore_cases(dir: &Path, pattern: &str) -> Result<()> {
    let ignoring = format!("**/samples/**/{pattern}");
    let keeping = format!("!{ignoring}");
    for folder in dir.ancestors() {
        if has_line(folder, &ignoring) || has_line(folder, &keeping) {
            return Ok(());
        }
        if is_repository(folder) {
            break;
        }
    }
    if !dir.join(FILE_NAME).exists() {
        files::create(&dir.join(FILE_NAME), CASES_HEADING)?;
    }
    add_line(dir, pattern)
}

fn is_repository(dir: &Path) -> bool {
    dir.join(".git").exists()
}

fn has_line(dir: &Path, wanted: &str) -> bool {
    let content = files::read(&dir.join(FILE_NAME)).unwrap_or_default();
    String::from_utf8_lossy(&content).lines().any(|line| line == wanted)
}

/// Adds a line at the end of the `.gitignore` in `dir`, unless it is there already.
fn add_line(dir: &Path, line: &str) -> Result<()> {
    if has_line(dir, line) {
        return Ok(());
    }
    let file = dir.join(FILE_NAME);
    let mut content = if file.exists() { files::read(&file)? } else { Vec::new() };
    if !content.is_empty() && !content.ends_with(b"\n") {
        content.push(b'\n');
    }
    content.extend(line.bytes());
    content.push(b'\n');
    files::replace(&file, content)
}
