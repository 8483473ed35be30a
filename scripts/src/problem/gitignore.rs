//! Keeps files out of Git by writing to the `.gitignore` beside them, which works in any repository.

use crate::{files, subprocess};
use anyhow::Result;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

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

/// Makes Git ignore one file or folder, if the next `git add -A` would take it. Returns whether it did.
pub fn ignore_if_untracked(path: &Path) -> Result<bool> {
    let path = files::absolute(path)?;
    let (Some(dir), Some(name)) = (path.parent(), path.file_name().and_then(OsStr::to_str)) else {
        return Ok(false);
    };
    if !dir.ancestors().any(is_repository) {
        return Ok(false);
    }
    let Some(name) = untracked_name(dir, name) else { return Ok(false) };
    add_line(dir, &format!("/{}", escape(&name)))?;
    Ok(true)
}

/// Returns `name` as Git spells it, which differs for Korean on macOS. Returns `None` if Git ignores
/// it, or if the user has added any of it. Without Git it counts as untracked, which publishes nothing.
fn untracked_name(dir: &Path, name: &str) -> Option<String> {
    let mut command = Command::new("git");
    command.args(["--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard"]);
    command.args(["--directory", "--no-empty-directory", "--", name]).current_dir(dir);
    let listed = match subprocess::output(&mut command) {
        Ok(output) if output.status.success() => output.stdout,
        _ => return Some(name.to_owned()),
    };
    let listed = String::from_utf8_lossy(&listed);
    let listed = listed.trim_end_matches(['\0', '/']);
    // Of a folder that is partly tracked, Git lists the files inside.
    if listed.is_empty() || listed.contains('/') { None } else { Some(listed.to_owned()) }
}

/// Makes a pattern that matches only this name.
fn escape(name: &str) -> String {
    let mut pattern = String::new();
    for letter in name.chars() {
        match letter {
            '\\' | '*' | '?' | '[' | ' ' => pattern.extend(['\\', letter]),
            '\n' | '\r' => pattern.push('?'),
            _ => pattern.push(letter),
        }
    }
    pattern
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
