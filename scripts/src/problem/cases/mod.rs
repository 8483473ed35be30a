//! Finds the cases in a folder. A case is `NAME.in`, with `NAME.out`, `NAME.ans` or no answer.

mod folder;
mod order;
mod store;

pub use folder::{Case, CaseFiles};
pub use order::natural_key;
pub use store::{Added, NamedCase, Saved, Store};

use crate::{files, text};
use anyhow::{Result, bail, ensure};
use folder::Folder;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// How many names the message about an unknown case lists.
const MOST_NAMES_SHOWN: usize = 20;

/// Returns the folder's cases in natural order. The folder may be empty or missing.
pub fn all_in(dir: &Path) -> Result<Vec<CaseFiles>> {
    let mut cases = Folder::read(dir)?.cases()?;
    cases.sort_by_cached_key(|case| natural_key(&case.name));
    Ok(cases)
}

/// Returns a warning for each file or subfolder that looks like cases, but that [`all_in`] skips.
pub fn warnings_about(dir: &Path) -> Result<Vec<String>> {
    let folder = Folder::read(dir)?;
    let has_cases = !folder.cases()?.is_empty();
    let mut warnings = Vec::new();
    for file in folder.stray_files() {
        warnings.push(format!(
            "{} is not part of a NAME.in and NAME.out pair, and is skipped",
            files::display_from_cwd(file)
        ));
    }
    let mut skipped = folder.subfolders;
    if has_cases {
        skipped.retain(|subfolder| has_input_at_any_depth(subfolder));
        retain_unowned(dir, &mut skipped);
    }
    for subfolder in skipped {
        warnings.push(format!(
            "{} is a folder, and is skipped; `import` takes the cases of subfolders too",
            files::display_from_cwd(&subfolder)
        ));
    }
    Ok(warnings)
}

fn has_input_at_any_depth(dir: &Path) -> bool {
    WalkDir::new(dir).into_iter().flatten().any(|entry| folder::is_input(entry.path()))
}

/// Removes each `samples/NAME/` that holds the cases of another program, which is `NAME.rs` or
/// `NAME/main.rs` somewhere beside `samples/`.
fn retain_unowned(dir: &Path, subfolders: &mut Vec<PathBuf>) {
    if subfolders.is_empty() || !dir.ends_with("samples") {
        return;
    }
    let mut programs: HashSet<OsString> = HashSet::new();
    let walk = WalkDir::new(dir.join("..")).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != "target").flatten() {
        let path = entry.path();
        if path.ends_with("main.rs") {
            programs.extend(path.parent().and_then(Path::file_name).map(OsString::from));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            programs.extend(path.file_stem().map(OsString::from));
        }
    }
    subfolders.retain(|subfolder| !programs.contains(subfolder.file_name().unwrap_or_default()));
}

/// Returns the message for a folder without cases.
pub fn no_cases_message(dir: &Path) -> String {
    let dir = files::display_from_cwd(dir);
    format!("no cases in {dir}: add NAME.in with NAME.out, or use `import`")
}

/// Finds each of `wanted`, which is the name of a case in `dir` or the path of an input anywhere.
pub fn by_name_or_path(dir: &Path, wanted: &[PathBuf]) -> Result<Vec<CaseFiles>> {
    let folder = Folder::read(dir)?;
    let mut chosen: Vec<CaseFiles> = Vec::new();
    for name in wanted {
        let Some(case) = look_up(&folder, name)? else {
            bail!("`{}` is no case and no file; the cases are {}", name.display(), names_in(dir)?);
        };
        if !chosen.iter().any(|earlier| files::same(&earlier.input, &case.input)) {
            chosen.push(case);
        }
    }
    Ok(chosen)
}

fn look_up(folder: &Folder, wanted: &Path) -> Result<Option<CaseFiles>> {
    let name = wanted.to_string_lossy();
    if let Some(case) = folder.case(&name)? {
        return Ok(Some(case));
    }
    if wanted.is_file() {
        return Ok(Some(at_path(wanted)?));
    }
    folder.case(name.strip_suffix(".in").unwrap_or(&name))
}

fn at_path(input: &Path) -> Result<CaseFiles> {
    let input = files::absolute(input)?;
    let name = folder::case_name(&input);
    let folder = Folder::read(input.parent().unwrap_or(&input))?;
    match folder.case(&name)? {
        Some(case) if files::same(&case.input, &input) => Ok(case),
        // A file such as `input.txt` is an input without an answer.
        _ => Ok(CaseFiles { name, input, answer: None }),
    }
}

fn names_in(dir: &Path) -> Result<String> {
    let cases = all_in(dir)?;
    ensure!(!cases.is_empty(), no_cases_message(dir));
    let names: Vec<&String> = cases.iter().map(|case| &case.name).collect();
    Ok(text::list_first(&names, MOST_NAMES_SHOWN))
}

/// Returns an input's path, and the paths where its answer may be.
pub fn possible_files(input: &Path) -> Vec<PathBuf> {
    let mut paths = vec![input.to_owned()];
    for extension in folder::ANSWER_EXTENSIONS.iter().chain(&folder::RARE_ANSWER_EXTENSIONS) {
        paths.push(input.with_extension(extension));
    }
    paths
}

/// Returns whether there is an input directly in `dir`.
pub fn any_in(dir: &Path) -> bool {
    files::list(dir).unwrap_or_default().iter().any(|path| folder::is_input(path))
}
