//! Tells inputs from answers by their paths, and pairs them.
//!
//! Contests mark a file's role in different places. Without that mark, an input and its answer
//! have the same path. That path is the case's *key*.
//!
//! | Input | Answer | Key |
//! |---|---|---|
//! | `secret/1.in` | `secret/1.ans` | `secret/1` |
//! | `task.in.1a` | `task.out.1a` | `task.1a` |
//! | `input/input1.txt` | `output/output1.txt` | `1` |
//! | `in/01.txt` | `out/01.txt` | `01` |
//! | `ts1_input.txt` | `ts1_output.txt` | `ts1` |
//! | `I.1` | `O.1` | `1` |
//! | `tests/01` | `tests/01.a` | `tests/01` |

use crate::problem::cases::natural_key;
use anyhow::{Result, bail};
use std::collections::BTreeMap;

/// A name is cut to this many characters, so that Windows can hold the whole path.
const LONGEST_NAME: usize = 60;
/// Problem packages keep files in these folders only to test their own validators.
const FOLDERS_WITHOUT_CASES: [&str; 7] = [
    "valid_output",
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "invalid_answer",
    "validator-tests",
    "checker-tests",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileRole {
    Input,
    Answer,
}

/// What a path says about its file.
pub struct Marked {
    /// This is `None` if the path has no mark.
    pub role: Option<FileRole>,
    /// The folders and the file's name, without the marks.
    pub key: Vec<String>,
}

/// The files of one case, as indices into the list of paths.
pub struct Pair {
    /// This is empty for `input.txt`, which has nothing but its mark.
    pub name: String,
    pub key: Vec<String>,
    pub input: usize,
    pub answer: Option<usize>,
}

/// The role of every path in a list, by its index.
#[derive(Default)]
pub struct Pairing {
    /// The cases are in natural order.
    pub pairs: Vec<Pair>,
    pub lone_answers: Vec<usize>,
    /// These files are neither inputs nor answers.
    pub others: Vec<usize>,
}

/// The files that have one key.
#[derive(Default)]
struct KeyGroup {
    key: Vec<String>,
    inputs: Vec<usize>,
    answers: Vec<usize>,
    unmarked: Vec<usize>,
}

/// Pairs paths whose parts are separated by `/`. Two inputs or two answers for one case are an error.
pub fn pair_up(paths: &[String]) -> Result<Pairing> {
    let pairing = pair_by_marks(paths)?;
    // In `in/max_ans.txt` the `ans` is only a word. So a word inside a name counts as a mark only if
    // that gives more inputs an answer.
    let renamed: Vec<String> =
        paths.iter().map(|path| with_inner_mark_as_extension(path)).collect();
    match pair_by_marks(&renamed) {
        Ok(other) if answer_count(&other) > answer_count(&pairing) => Ok(other),
        _ => Ok(pairing),
    }
}

fn answer_count(pairing: &Pairing) -> usize {
    pairing.pairs.iter().filter(|pair| pair.answer.is_some()).count()
}

/// Turns `ts1_input.txt` into `ts1.input`, and `t1-out2.txt` into `t1-2.out`. Only the last word of a
/// name can be such a mark.
fn with_inner_mark_as_extension(path: &str) -> String {
    let is_letter = |letter: char| letter.is_ascii_alphabetic();
    let stem = path.strip_suffix(".txt").unwrap_or(path);
    let (start, number) = stem.split_at(stem.trim_end_matches(|letter| !is_letter(letter)).len());
    let (start, word) = start.split_at(start.trim_end_matches(is_letter).len());
    let is_inner = !start.is_empty() && !start.ends_with(['/', '.']) && !number.contains('/');
    if !is_inner || role_of_word(word).is_none() {
        return path.to_owned();
    }
    let parts = [start.trim_end_matches(['-', '_']), number.trim_start_matches(['-', '_'])];
    format!("{}.{word}", parts.join("-").trim_end_matches('-'))
}

fn pair_by_marks(paths: &[String]) -> Result<Pairing> {
    let mut pairing = Pairing::default();
    for mut group in group_by_key(paths) {
        if group.key.iter().any(|part| FOLDERS_WITHOUT_CASES.contains(&part.as_str())) {
            pairing.others.extend([group.inputs, group.answers, group.unmarked].concat());
            continue;
        }
        // Polygon marks only the answer.
        if group.inputs.is_empty() && !group.answers.is_empty() {
            group.inputs.append(&mut group.unmarked);
        }
        pairing.others.append(&mut group.unmarked);
        let Some(&input) = group.inputs.first() else {
            pairing.lone_answers.append(&mut group.answers);
            continue;
        };
        // Beside an ICPC package's `.ans`, the `.out` is only what the statement shows.
        if group.answers.iter().any(|&index| paths[index].ends_with(".ans")) {
            let is_shown_only = |index: &mut usize| paths[*index].ends_with(".out");
            pairing.others.extend(group.answers.extract_if(.., is_shown_only));
        }
        for same_role in [&group.inputs, &group.answers] {
            if let [first, second, ..] = same_role[..] {
                bail!("{} and {} belong to the same case; remove one", paths[first], paths[second]);
            }
        }
        let answer = group.answers.first().copied();
        pairing.pairs.push(Pair { name: String::new(), key: group.key, input, answer });
    }
    let shared_folders = shared_folder_count(&pairing.pairs);
    for pair in &mut pairing.pairs {
        pair.name = name_of(&pair.key[shared_folders..]);
    }
    pairing.pairs.sort_by_cached_key(|pair| natural_key(&pair.name));
    Ok(pairing)
}

fn group_by_key(paths: &[String]) -> Vec<KeyGroup> {
    let mut groups: BTreeMap<Vec<String>, KeyGroup> = BTreeMap::new();
    for (index, path) in paths.iter().enumerate() {
        let Marked { role, key } = read_marks(path);
        let group = groups.entry(key.clone()).or_default();
        group.key = key;
        match role {
            Some(FileRole::Input) => group.inputs.push(index),
            Some(FileRole::Answer) => group.answers.push(index),
            None => group.unmarked.push(index),
        }
    }
    groups.into_values().collect()
}

/// Counts the folders at the start that all keys share. Names leave those out.
pub fn shared_folder_count(pairs: &[Pair]) -> usize {
    let Some(first) = pairs.first() else { return 0 };
    let mut count = 0;
    while pairs.iter().all(|pair| count + 1 < pair.key.len() && pair.key[count] == first.key[count])
    {
        count += 1;
    }
    count
}

/// Joins the parts of a key into a name that every file system takes.
pub fn name_of(key: &[String]) -> String {
    let is_forbidden = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let name = key.join("-").replace(is_forbidden, "-");
    let excess = name.chars().count().saturating_sub(LONGEST_NAME);
    name.trim_end_matches('-').chars().skip(excess).collect()
}

pub fn read_marks(path: &str) -> Marked {
    let mut folders: Vec<&str> = path.split('/').collect();
    let file_name = folders.pop().unwrap_or_default();
    let mut parts: Vec<&str> = file_name.split('.').collect();
    if parts.len() > 1 && parts[parts.len() - 1].eq_ignore_ascii_case("txt") {
        parts.pop();
    }
    let mut role = take_extension(&mut parts).or_else(|| take_prefix(&mut parts));
    let name = parts.join(".");
    // A file with another extension, such as `sol/main.cpp`, is no case.
    if role.is_none() && parts.len() == 1 {
        role = role_by_folder(&folders, &name);
    }
    folders.retain(|folder| role_of_word(folder).is_none());
    let mut key: Vec<String> = folders.into_iter().map(str::to_owned).collect();
    key.push(name);
    Marked { role, key }
}

fn role_of_word(word: &str) -> Option<FileRole> {
    match word.to_lowercase().as_str() {
        "in" | "input" | "inputs" => Some(FileRole::Input),
        "out" | "output" | "outputs" | "ans" | "answer" | "answers" | "sol" => {
            Some(FileRole::Answer)
        }
        _ => None,
    }
}

/// Removes a mark that follows a dot, as in `1.in`, `task.out.1a` or `01.a`.
fn take_extension(parts: &mut Vec<&str>) -> Option<FileRole> {
    for index in (1..parts.len()).rev() {
        if let Some(role) = role_of_word(parts[index]) {
            parts.remove(index);
            return Some(role);
        }
    }
    if let [_, .., "a" | "A"] = parts[..] {
        parts.pop();
        return Some(FileRole::Answer);
    }
    None
}

/// Removes a mark that stands alone or in front of a number, as in `input`, `output_1` or `I.1`.
fn take_prefix(parts: &mut Vec<&str>) -> Option<FileRole> {
    let first = parts[0];
    let word_end = first.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(first.len());
    let (word, rest) = first.split_at(word_end);
    let role = match word {
        "i" | "I" => FileRole::Input,
        "o" | "O" => FileRole::Answer,
        _ => role_of_word(word)?,
    };
    let mut remaining = parts.clone();
    remaining[0] = rest.trim_start_matches(['-', '_']);
    remaining.retain(|part| !part.is_empty());
    // `sol.cpp` and `input_format.md` are no cases.
    if !remaining.iter().all(|part| part.starts_with(|letter: char| letter.is_ascii_digit())) {
        return None;
    }
    *parts = remaining;
    Some(role)
}

/// Finds the role of a file that has no mark in its own name.
fn role_by_folder(folders: &[&str], name: &str) -> Option<FileRole> {
    let is_polygon_test = folders.last() == Some(&"tests") && name.parse::<u32>().is_ok();
    if is_polygon_test {
        return Some(FileRole::Input);
    }
    folders.iter().rev().find_map(|folder| role_of_word(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(names: &[&str]) -> Vec<String> {
        names.iter().map(|name| name.to_string()).collect()
    }

    #[test]
    fn every_known_layout_pairs_with_or_without_a_top_folder() {
        for (input, answer, name) in [
            ("1.in", "1.out", "1"),
            ("A b.IN", "A b.Ans", "A b"),
            ("data/secret/group/1.in", "data/secret/group/1.ans", "1"),
            ("task.in.1a", "task.out.1a", "task.1a"),
            ("task.in.a", "task.out.a", "task.a"),
            ("task.dummy.in.1", "task.dummy.out.1", "task.dummy.1"),
            ("tests/01", "tests/01.a", "01"),
            ("01", "01.a", "01"),
            ("in/01.txt", "out/01.txt", "01"),
            ("in/sample.txt", "out/sample.txt", "sample"),
            ("in/x.in", "out/x.out", "x"),
            ("task.01-14.in", "task.01-14.sol", "task.01-14"),
            ("input1.txt", "output1.txt", "1"),
            ("input/input_1.txt", "output/output_1.txt", "1"),
            ("1.in.txt", "1.out.txt", "1"),
            ("I.1", "O.1", "1"),
            ("set_1/ts1_input.txt", "set_1/ts1_output.txt", "ts1"),
            ("2013-yo-t1-in1.txt", "2013-yo-t1-out1.txt", "2013-yo-t1-1"),
            ("input/sample-input-2.txt", "output/sample-output-2.txt", "sample-2"),
            ("01in", "01out", "01"),
            ("in/max_ans.txt", "out/max_ans.txt", "max_ans"),
            ("input.txt", "output.txt", ""),
            ("input.in", "input.out", "input"),
            ("a:b?.in", "a:b?.out", "a-b"),
        ] {
            for top in ["", "대회 2024/"] {
                let pairing =
                    pair_up(&[format!("{top}{answer}"), format!("{top}{input}")]).unwrap();
                let pairs: Vec<_> = pairing
                    .pairs
                    .iter()
                    .map(|pair| (&*pair.name, pair.input, pair.answer))
                    .collect();
                assert_eq!(pairs, [(name, 1, Some(0))], "{top}{input}");
            }
        }
    }

    #[test]
    fn names_keep_the_folders_that_tell_cases_apart() {
        let files = paths(&["p/data/secret/a/10.in", "p/data/secret/a/9.in", "p/data/sample/9.in"]);
        let names: Vec<_> =
            pair_up(&files).unwrap().pairs.into_iter().map(|pair| pair.name).collect();
        assert_eq!(names, ["sample-9", "secret-a-9", "secret-a-10"]);
    }

    #[test]
    fn every_file_is_accounted_for() {
        let files = paths(&[
            "1.in",
            "2.out",
            "input_format.md",
            "sol.cpp",
            "sol/a2.cpp",
            "tests/03",
            "invalid_input/1.in",
        ]);
        let pairing = pair_up(&files).unwrap();
        let inputs: Vec<_> = pairing.pairs.iter().map(|pair| (pair.input, pair.answer)).collect();
        assert_eq!(inputs, [(0, None), (5, None)]);
        assert_eq!(pairing.lone_answers, [1]);
        assert_eq!(pairing.others.len(), 4);
    }

    #[test]
    fn two_answers_for_one_input_are_refused() {
        let error = pair_up(&paths(&["1.in", "1.out", "1.sol"])).err().unwrap();
        assert!(error.to_string().contains("1.out and 1.sol"));
    }

    #[test]
    fn an_icpc_package_gives_its_ans_files() {
        let files = ["sample/1.in", "sample/1.out", "sample/1.ans", "valid_output/1.in"];
        let pairing = pair_up(&paths(&files)).unwrap();
        let pairs: Vec<_> = pairing.pairs.iter().map(|pair| (pair.input, pair.answer)).collect();
        assert_eq!(pairs, [(0, Some(2))]);
        assert_eq!(pairing.others, [1, 3]);
    }
}
