//! Reads test data that a contest has published: a folder, a zip, or the files of one case.

mod archive;
mod layout;
mod tasks;

use super::statement::Statement;
use crate::problem::cases::{Case, NamedCase};
use crate::{files, text};
use anyhow::{Context, Result, bail, ensure};
use archive::{Archive, MOST_DATA_BYTES};
use layout::{FileRole, Marked, Pair};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How many files or tasks a message names.
const MOST_FILES_NAMED: usize = 5;

pub fn read_folder(dir: &Path) -> Result<Statement> {
    read_archive(Archive::of_folder(dir)?)
}

pub fn read_zip(file: &Path) -> Result<Statement> {
    read_archive(Archive::of_zip(file)?)
}

fn read_archive(mut archive: Archive) -> Result<Statement> {
    let pairing = layout::pair_up(&archive.paths)?;
    if pairing.pairs.is_empty() {
        let all: Vec<usize> = (0..archive.paths.len()).collect();
        ensure!(!all.is_empty(), "there are no cases in it, and no other files");
        bail!(
            "there are no cases in it, such as 1.in with 1.out; it holds {}",
            file_list(&archive, &all)
        );
    }
    let tasks = tasks::names(&pairing.pairs, &archive.paths);
    ensure!(
        tasks.len() <= 1,
        "it seems to hold several tasks: {}; unpack it if it is a zip, and import a folder with \
         only one of them",
        text::list_first(&Vec::from_iter(tasks), MOST_FILES_NAMED)
    );
    ensure_small_enough(total_size(&archive, &pairing.pairs))?;
    let mut statement = Statement::default();
    for pair in &pairing.pairs {
        let mut case = Case::new(archive.read(pair.input)?, None);
        if let Some(answer) = pair.answer {
            case.answer = Some(archive.read(answer)?);
        }
        statement.samples.push(imported(&pair.name, case));
    }
    if !pairing.lone_answers.is_empty() {
        let answers = file_list(&archive, &pairing.lone_answers);
        statement.warnings.push(format!("these answers have no input, and are skipped: {answers}"));
    }
    if !pairing.others.is_empty() {
        let others = file_list(&archive, &pairing.others);
        statement.notes.push(format!("these files are not cases, and are skipped: {others}"));
    }
    Ok(statement)
}

fn total_size(archive: &Archive, pairs: &[Pair]) -> u64 {
    let mut total: u64 = 0;
    for pair in pairs {
        total = total.saturating_add(archive.size(pair.input));
        if let Some(answer) = pair.answer {
            total = total.saturating_add(archive.size(answer));
        }
    }
    total
}

fn ensure_small_enough(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= MOST_DATA_BYTES,
        "its cases are larger than the limit of {} MB",
        MOST_DATA_BYTES >> 20
    );
    Ok(())
}

fn file_list(archive: &Archive, indices: &[usize]) -> String {
    let paths: Vec<&String> = indices.iter().map(|&index| &archive.paths[index]).collect();
    text::list_first(&paths, MOST_FILES_NAMED)
}

/// Published data belongs to its authors. Git ignores it because of this name.
fn imported(name: &str, case: Case) -> NamedCase {
    let name = if name.is_empty() { "case" } else { name };
    NamedCase { name: format!("imported-{name}"), case }
}

/// Reads the marks in a file's name and in the name of its folder.
fn marks_of(file: &Path) -> Marked {
    let folder = file.parent().and_then(Path::file_name).unwrap_or_default();
    let name = file.file_name().unwrap_or_default();
    layout::read_marks(&format!("{}/{}", folder.display(), name.display()))
}

fn name_of(file: &Path) -> String {
    let key = marks_of(file).key;
    layout::name_of(&key[key.len() - 1..])
}

pub fn is_named_like_input(file: &Path) -> bool {
    marks_of(file).role == Some(FileRole::Input)
}

/// Reads one case from the two files that the user named.
pub fn read_case(input: &Path, answer: &Path) -> Result<Statement> {
    ensure!(
        marks_of(input).role != Some(FileRole::Answer) || !is_named_like_input(answer),
        "{} looks like the answer; give the input first",
        files::display_from_cwd(input)
    );
    let case = Case::new(read_file(input)?, read_file(answer)?);
    let downloads = vec![input.to_owned(), answer.to_owned()];
    Ok(Statement {
        samples: vec![imported(&name_of(input), case)],
        downloads,
        ..Statement::default()
    })
}

/// Reads one input from `content`, and its answer if that lies beside the file.
pub fn read_input(file: &Path, content: impl Read) -> Result<Statement> {
    ensure!(
        marks_of(file).role != Some(FileRole::Answer),
        "it looks like an answer; give the input of the case first, and then this file"
    );
    ensure_small_enough(file.metadata()?.len())?;
    let mut case = Case::new(read_text(content)?, None);
    ensure!(is_named_like_input(file) || !case.input.trim().is_empty(), "it is empty");
    let mut statement = Statement::default();
    let name = name_of(file);
    match &answers_beside(file)[..] {
        [] => {}
        // An `output.txt` is often what the solution printed. As the answer it would give a false AC.
        [answer] if !name.is_empty() => {
            case.answer = Some(read_file(answer)?);
            statement.downloads.push(answer.clone());
            statement.notes.push(format!("the answer is {}", files::display_from_cwd(answer)));
        }
        [answer, ..] => statement.warnings.push(format!(
            "{} was not taken as the answer; if it is right, name it after the input",
            files::display_from_cwd(answer)
        )),
    }
    statement.samples.push(imported(&name, case));
    Ok(statement)
}

/// Finds the answers to `input` in its own folder, and in an `out/` beside its `in/`.
fn answers_beside(input: &Path) -> Vec<PathBuf> {
    let Ok(input) = files::absolute(input) else { return Vec::new() };
    let Some(dir) = input.parent() else { return Vec::new() };
    let mut candidates = files::list(dir).unwrap_or_default();
    for (inputs, answers) in [("in", "out"), ("input", "output")] {
        if dir.ends_with(inputs) {
            candidates.extend(files::list(&dir.with_file_name(answers)).unwrap_or_default());
        }
    }
    let key = marks_of(&input).key;
    candidates.retain(|candidate| {
        let marked = marks_of(candidate);
        marked.role == Some(FileRole::Answer) && marked.key == key && candidate.is_file()
    });
    candidates
}

fn read_file(path: &Path) -> Result<String> {
    let read = || {
        let file = File::open(path)?;
        ensure_small_enough(file.metadata()?.len())?;
        read_text(file)
    };
    read().with_context(|| format!("cannot read {}", files::display_from_cwd(path)))
}

/// The size is checked again here, because a pipe has no size before it is read.
fn read_text(content: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    content.take(MOST_DATA_BYTES + 1).read_to_end(&mut bytes)?;
    ensure_small_enough(bytes.len() as u64)?;
    text::case_text(&bytes)
}
