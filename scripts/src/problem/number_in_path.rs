//! Reads a problem's number on Baekjoon from the names that solvers give to files and folders.
//!
//! | Path | Number | Why |
//! |---|---|---|
//! | `q1753.rs`, `01753_path.rs` | 1753 | The name starts with it |
//! | `boj/graphs/path_1753.rs` | 1753 | The path mentions Baekjoon, so it may stand anywhere |
//! | `1753/rust.rs`, `1753. Path/Path.rs` | 1753 | The folder's name starts with it |
//! | `01000/1753 - Path.rs` | 1753 | A folder with a round number or a year only groups files |
//! | `1753_1916.rs`, `1753/1916.rs` | Both | Either could be meant |
//! | `1753a.rs`, `leetcode/1753.rs` | None | It is another judge's number |

use super::Number;
use std::path::Path;

const BAEKJOON_WORDS: &[&str] = &["boj", "bj", "baekjoon", "acmicpc", "백준"];
#[rustfmt::skip]
const OTHER_JUDGE_WORDS: &[&str] = &[
    "algospot", "aoj", "atcoder", "cf", "codechef", "codeforces", "codetree", "codeup", "cses",
    "dmoj", "doj", "goormlevel", "hackerrank", "hdu", "jungol", "kattis", "koistudy", "leetcode",
    "luogu", "poj", "programmers", "qoj", "softeer", "spoj", "swea", "timus", "uva", "yukicoder",
    "리트코드", "소프티어", "앳코더", "정올", "코드업", "코드트리", "코드포스", "프로그래머스",
];
/// These may stand before a number, as in `p1000`.
const PREFIXES: &[&str] = &["b", "n", "no", "p", "prob", "problem", "q"];
/// A file with one of these names says nothing about which problem it is for.
const GENERIC_NAMES: &[&str] =
    &["answer", "code", "main", "rust", "sol", "solution", "solve", "src"];

/// The judge that a path mentions.
#[derive(Clone, Copy, PartialEq)]
enum Mention {
    Baekjoon,
    OtherJudge,
    Nothing,
}

/// Returns every number that could be the problem's. `stem` is what the program in `file` is called.
pub fn candidates(file: &Path, stem: &str) -> Vec<Number> {
    let mention = judge_mentioned_in(file, stem);
    if mention == Mention::OtherJudge {
        return Vec::new();
    }
    let in_file = numbers_in_name(stem, mention);
    let folder = folder_name(file);
    let in_folder = numbers_in_name(&folder, Mention::Nothing);
    // BaekjoonHub writes `NUMBER. TITLE/TITLE.rs`, and a title may hold a number of its own.
    if !in_folder.is_empty() && folder.split_once('.').is_some_and(|(_, rest)| rest.trim() == stem)
    {
        return in_folder;
    }
    let may_group_files = in_folder.len() > 1 || in_folder.iter().any(is_round_or_year);
    if may_group_files && !is_generic(stem) {
        return in_file;
    }
    let mut numbers = [in_folder, in_file].concat();
    numbers.sort();
    numbers.dedup();
    numbers
}

/// Returns the number that a name starts with, however small. A prefix such as `boj_` may come first.
pub fn leading_number(name: &str) -> Option<Number> {
    let (before, rest) = name.split_at(name.find(|letter: char| letter.is_ascii_digit())?);
    let is_prefix = |word: &String| {
        [BAEKJOON_WORDS, PREFIXES, GENERIC_NAMES].iter().any(|list| is_listed(word, list))
    };
    let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if !words(before).iter().all(is_prefix) || starts_with_task_letter(after) {
        return None;
    }
    parse_digits(&rest[..rest.len() - after.len()])
}

/// Codeforces numbers its problems as `1753A` or `1753B2`.
fn starts_with_task_letter(text: &str) -> bool {
    text.chars().take_while(char::is_ascii_alphabetic).count() == 1
}

fn numbers_in_name(name: &str, mention: Mention) -> Vec<Number> {
    let runs = name.split(|letter: char| !letter.is_ascii_digit());
    let mut numbers: Vec<Number> = runs.filter_map(parse_digits).collect();
    numbers.retain(Number::is_plausible);
    numbers.dedup();
    if leading_number(name).is_some_and(|number| number.is_plausible()) {
        if has_title_after_number(name) {
            numbers.truncate(1);
        }
    } else if mention != Mention::Baekjoon {
        // Without a word about the judge, `game_2048` is only a name.
        numbers.clear();
    }
    numbers
}

/// In `12100. 2048` and `12100 - 2048 (Easy)`, all that follows the first number is a title.
fn has_title_after_number(name: &str) -> bool {
    let from_number = name.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    let rest = from_number.trim_start_matches(|letter: char| letter.is_ascii_digit());
    rest.starts_with('.') || (rest.starts_with(" - ") && rest.contains(char::is_alphabetic))
}

fn parse_digits(digits: &str) -> Option<Number> {
    Number::parse(digits.trim_start_matches('0'))
}

fn is_generic(name: &str) -> bool {
    GENERIC_NAMES.contains(&name.to_lowercase().as_str())
}

fn is_round_or_year(number: &Number) -> bool {
    number.get().is_multiple_of(100) || (2010..2040).contains(&number.get())
}

/// Returns the name of the file's folder, looking past folders such as `src`.
fn folder_name(file: &Path) -> String {
    let mut names = folder_names(file);
    names.find(|name| !is_generic(name)).unwrap_or_default()
}

/// Returns the names of the nearest folders around a file. Those further up are about other things.
fn folder_names(file: &Path) -> impl Iterator<Item = String> {
    const MAX_FOLDERS: usize = 4;
    let folders = file.ancestors().skip(1).take(MAX_FOLDERS);
    folders.filter_map(Path::file_name).map(|name| name.to_string_lossy().into_owned())
}

/// The name that is nearest to the file decides.
fn judge_mentioned_in(file: &Path, stem: &str) -> Mention {
    let has_word = |name: &str, list: &[&str]| words(name).iter().any(|word| is_listed(word, list));
    let mut names = Vec::from_iter(folder_names(file));
    // In a problem's own folder, the file may be named after a title that mentions any judge.
    if leading_number(&folder_name(file)).is_none() {
        names.insert(0, stem.to_owned());
    }
    for name in names {
        if has_word(&name, BAEKJOON_WORDS) {
            return Mention::Baekjoon;
        }
        // What follows a number is a title, too.
        if has_word(&name, OTHER_JUDGE_WORDS) && leading_number(&name).is_none() {
            return Mention::OtherJudge;
        }
    }
    Mention::Nothing
}

fn words(name: &str) -> Vec<String> {
    let runs = name.split(|letter: char| !letter.is_alphanumeric());
    runs.filter(|run| !run.is_empty()).map(str::to_lowercase).collect()
}

fn is_listed(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| word == *listed || word == split_syllables(listed))
}

/// Spells Korean as macOS does in a file's name, with each syllable split into two or three letters.
/// The numbers are those of Unicode's rule for this.
fn split_syllables(word: &str) -> String {
    let mut codes = Vec::new();
    for letter in word.chars() {
        if !('가'..='힣').contains(&letter) {
            codes.push(u32::from(letter));
            continue;
        }
        let index = u32::from(letter) - u32::from('가');
        let last_consonant = index % 28;
        codes.push(0x1100 + index / (21 * 28));
        codes.push(0x1161 + index / 28 % 21);
        if last_consonant > 0 {
            codes.push(0x11a7 + last_consonant);
        }
    }
    codes.into_iter().filter_map(char::from_u32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(expected: &[u32], paths: &[&str]) {
        for path in paths {
            let file = Path::new(path);
            let numbers = candidates(file, file.file_stem().unwrap().to_str().unwrap());
            assert_eq!(
                Vec::from_iter(numbers.iter().map(|number| number.get())),
                expected,
                "{path}"
            );
        }
    }

    #[test]
    fn the_number_is_found_in_a_files_name() {
        check(&[1753], &["1753.rs", "1753-2.rs", "BOJ_1753_slow.rs", "Q1753.rs", "p1753main.rs"]);
        check(&[1753], &["01753_path.rs", "1753번 최단경로.rs", "[백준] 1753.rs", "Main_1753.rs"]);
        check(&[1753], &["boj/graphs/path_1753.rs", "BOJ_G4_1753.rs", "1753 - Year 2007.rs"]);
    }

    #[test]
    fn the_number_is_found_in_a_folders_name() {
        check(&[1753], &["1753/rust.rs", "_1753/src/main.rs", "1753/fast.rs", "1753/2.rs"]);
        check(&[1753], &["1753/1753.rs", "백준/Gold/1753.\u{2005}Codeforces/Codeforces.rs"]);
        check(
            &[12100],
            &["Rust/백준/Gold/12100.\u{2005}2048\u{2005}（Easy）/2048\u{2005}（Easy）.rs"],
        );
        check(&[1000], &["1000/solution.rs", "1000. A＋B/A＋B.rs"]);
    }

    #[test]
    fn a_folder_that_groups_files_is_no_problem() {
        check(&[1753], &["01000/1753 - Path.rs", "2024/1753.rs", "1001-2000/1753.rs"]);
        check(&[], &["01000/path.rs", "2024/day1.rs", "20240101/main.rs"]);
    }

    #[test]
    fn two_numbers_are_both_returned() {
        check(&[1753, 1916], &["1753_1916.rs", "1753 - 1916.rs", "1753/1916.rs"]);
    }

    #[test]
    fn other_numbers_are_not_taken_for_a_problems() {
        check(&[], &["1-10.rs", "game_2048.rs", "1753A.rs", "1753b2.rs", "abc1753.rs"]);
        check(&[], &["codeforces/1753/a.rs", "boj/leetcode_1753.rs"]);
        check(&[], &["boj/프로그래머스/1/12903. 글자/글자.rs"]);
        check(&[], &["정올/Bronze/1000. 덧셈/덧셈.rs", "DOJ/Silver/1234. 레몬/레몬.rs"]);
        // This is `정올` as macOS spells it.
        check(&[], &["\u{110c}\u{1165}\u{11bc}\u{110b}\u{1169}\u{11af}/1000.rs"]);
    }
}
