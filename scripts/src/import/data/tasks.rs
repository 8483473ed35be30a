//! Tells the data of a whole contest from the data of one task.
//!
//! | Cases | Tasks | Why |
//! |---|---|---|
//! | `apples/data/1.in`, `bridges/data/1.in` | Two | Each folder has a name of its own |
//! | `apples.in.1`, `bridges.in.1` | Two | In this form a name starts with its task |
//! | `sample/1.in`, `subtask2/1.in`, `3/1.in` | One | These folders only group a task's cases |
//! | `random-1.in`, `max-1.in` | One | Other names say nothing about the task |

use super::layout::{self, Pair};
use std::collections::BTreeSet;

/// A folder with one of these words in its name holds a group of one task's cases.
#[rustfmt::skip]
const GROUP_WORDS: &[&str] = &[
    "big", "case", "corner", "dummy", "edge", "example", "extra", "g", "group", "hand", "hidden",
    "large", "manual", "max", "min", "official", "pretest", "private", "public", "random", "sample",
    "secret", "set", "small", "st", "sub", "subtask", "test", "testcase", "ts", "예제",
];

/// Returns the names of the tasks. If all cases are one task's, there is one name or none.
pub fn names(pairs: &[Pair], paths: &[String]) -> BTreeSet<String> {
    let shared_count = layout::shared_folder_count(pairs);
    let mut names = BTreeSet::new();
    for pair in pairs {
        let (shared, own) = pair.key.split_at(shared_count);
        // All that lies in an ICPC package's `secret` is that package's.
        if shared.iter().any(|folder| folder == "secret") {
            break;
        }
        if let Some(name) = task_folder(own).or(task_in_file_name(&paths[pair.input])) {
            names.insert(name.to_owned());
        }
    }
    names
}

/// `key` is a case's key without the folders that all cases share.
fn task_folder(key: &[String]) -> Option<&str> {
    let (case, folders) = key.split_last()?;
    let folder = folders.first()?;
    // In `a/input.txt` the folder is the name of one case.
    if case.is_empty() {
        return None;
    }
    // A number is a subtask's, unless its folder has a layout of its own.
    if !folder.contains(char::is_alphabetic) && folders.len() == 1 {
        return None;
    }
    for word in folder.to_lowercase().split(|letter: char| !letter.is_alphabetic()) {
        if GROUP_WORDS.contains(&word.trim_end_matches('s')) || GROUP_WORDS.contains(&word) {
            return None;
        }
    }
    Some(folder)
}

/// Returns the `apples` of `apples.in.1` and of `apples.dummy.in.1`.
fn task_in_file_name(path: &str) -> Option<&str> {
    let (before, after) = path.rsplit('/').next()?.split_once(".in.")?;
    if !after.starts_with(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    before.split('.').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tasks(paths: &str) -> Vec<String> {
        let paths: Vec<String> = paths.split(' ').map(str::to_owned).collect();
        names(&layout::pair_up(&paths).unwrap().pairs, &paths).into_iter().collect()
    }

    #[test]
    fn a_contests_tasks_are_named() {
        assert_eq!(tasks("c/A/data/secret/1.in c/A/data/sample/1.in c/B/in/1.txt"), ["A", "B"]);
        assert_eq!(tasks("p1/1.in p2/1.in"), ["p1", "p2"]);
        assert_eq!(tasks("1/tests/01 2/tests/01"), ["1", "2"]);
        assert_eq!(tasks("ab.in.1 ab.dummy.in.1 cd.in.1a"), ["ab", "cd"]);
    }

    #[test]
    fn the_groups_of_one_task_are_no_tasks() {
        for paths in [
            "data/sample/1.in data/secret/line/1.in data/secret/star/1.in",
            "secret/line/1.in secret/star/1.in",
            "Subtask1/1.in Subtask2/1.in test_set_1/1.in Samples/1.in",
            "1/a.in 2/a.in",
            "line/input.txt star/input.txt",
            "line-1.in star-1.in a.in.txt b.in.txt",
        ] {
            assert_eq!(tasks(paths), [""; 0], "{paths}");
        }
    }
}
