//! Writes the list of problems as a page of Markdown, for the front of a repository on GitHub.

use super::problem_list::ListedProblem;
use crate::text;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// Every list starts with this text, also those of earlier releases.
const START: &str = "<!-- Written by `pskit list`.";
const END: &str = "<!-- End of the list";

/// The links to solutions start at `dir`, which must be absolute.
pub fn markdown(problems: &[ListedProblem], dir: &Path) -> String {
    let first_line = format!("{START} Put your own text above this line, or below the list. -->");
    let mut lines = vec![first_line, String::new(), "# Problems".to_owned(), String::new()];
    lines.extend(tier_table(problems));
    lines.push(String::new());
    lines.push("| Problem | Title | Tier | Tags | Cases | Solution |".to_owned());
    lines.push("|---|---|---|---|--:|---|".to_owned());
    for problem in problems {
        lines.push(problem_row(problem, dir));
    }
    let list = lines.join("\n") + "\n\n";
    format!("{list}{}", last_line(&list))
}

/// The checksum shows whether someone has edited the list, also in a fresh clone.
fn last_line(list: &str) -> String {
    format!("{END}, checksum {:08x} -->\n", xxh3_64(list.as_bytes()) as u32)
}

/// Replaces the list in `page`, and keeps the text around it. Returns `None` if the page has no list,
/// or if that may hold text of the user's.
pub fn with_new_list(page: &str, new_list: &str) -> Option<String> {
    let (before, rest) = page.split_at(page.find(START)?);
    let Some(end) = rest.find(END) else {
        // A page from an earlier release has no checksum, so each of its lines must come again.
        let new_lines: HashSet<&str> = new_list.lines().map(without_count).collect();
        if !rest.lines().skip(1).all(|line| new_lines.contains(without_count(line))) {
            return None;
        }
        return Some(format!("{before}{new_list}"));
    };
    let (old_list, rest) = rest.split_at(end);
    let after = rest.strip_prefix(&last_line(old_list))?;
    Some(format!("{before}{new_list}{after}"))
}

/// Cuts the number off a row of the table of tiers.
fn without_count(line: &str) -> &str {
    line.trim_end_matches(|letter: char| letter.is_ascii_digit() || "*| ".contains(letter))
}

fn tier_table(problems: &[ListedProblem]) -> Vec<String> {
    let mut counts: BTreeMap<(usize, &str), usize> = BTreeMap::new();
    for problem in problems {
        let key = match &problem.tier {
            Some(tier) => (tier_rank(tier), tier.as_str()),
            None => (usize::MAX, "No tier"),
        };
        *counts.entry(key).or_default() += 1;
    }
    let mut lines = vec!["| Tier | Problems |".to_owned(), "|---|--:|".to_owned()];
    for ((_, tier), count) in counts {
        lines.push(format!("| {} | {count} |", escape(tier)));
    }
    lines.push(format!("| **Total** | **{}** |", problems.len()));
    lines
}

/// Orders solved.ac's tiers from Bronze 5 up to Ruby 1. Any other tier comes after them.
fn tier_rank(tier: &str) -> usize {
    let mut rank = 0;
    for class in ["Bronze", "Silver", "Gold", "Platinum", "Diamond", "Ruby"] {
        for level in (1..=5).rev() {
            if tier.split_once(' ') == Some((class, &level.to_string())) {
                return rank;
            }
            rank += 1;
        }
    }
    rank
}

fn problem_row(problem: &ListedProblem, dir: &Path) -> String {
    let mut label = escape(&problem.label);
    if let Some(page) = &problem.page {
        label = format!("[{label}]({})", percent_encode(page, "/:?#&=%+,@"));
    }
    let file_name = problem.solution.file_name().unwrap_or_default().to_string_lossy();
    let link = percent_encode(&relative_path(&problem.solution, dir), "/");
    let cells = [
        label,
        escape(problem.title.as_deref().unwrap_or_default()),
        escape(problem.tier.as_deref().unwrap_or_default()),
        escape(&problem.tags.join(", ")),
        problem.case_count.to_string(),
        format!("[{}]({link})", escape(&file_name)),
    ];
    format!("| {} |", cells.join(" | "))
}

/// Keeps GitHub from reading any of the text as a cell's end, a link, HTML, a formula or an emoji.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text::single_line(text).chars() {
        match letter {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '|' | '[' | ']' | '`' | '*' | '_' | '~' | '$' | ':' => {
                escaped.push('\\');
                escaped.push(letter);
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// Encodes each byte that could end a link or change its meaning, except those in `kept`.
fn percent_encode(text: &str, kept: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        let letter = char::from(byte);
        if letter.is_ascii_alphanumeric() || "-._".contains(letter) || kept.contains(letter) {
            encoded.push(letter);
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}

/// Returns the way from `dir` to `file`, with forward slashes. Both must be absolute.
fn relative_path(file: &Path, dir: &Path) -> String {
    let shared = file.iter().zip(dir).take_while(|(one, other)| one == other).count();
    let mut parts = vec!["..".into(); dir.iter().count() - shared];
    parts.extend(file.iter().skip(shared).map(|part| part.to_string_lossy()));
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(tier: Option<&str>) -> ListedProblem {
        ListedProblem {
            label: "a".to_owned(),
            title: Some("a\\|b [c](d) <b>&amp; `e`\n*f*".to_owned()),
            tier: tier.map(str::to_owned),
            tags: Vec::new(),
            case_count: 2,
            page: Some("https://a.org/p?id=1&t=(x|y)%20".to_owned()),
            solution: "/repo/가 #1/a.rs".into(),
        }
    }

    #[test]
    fn text_stays_text_and_links_stay_whole() {
        assert_eq!(
            problem_row(&problem(None), Path::new("/repo/.github")),
            "| [a](https://a.org/p?id=1&t=%28x%7Cy%29%20) \
             | a\\\\\\|b \\[c\\](d) &lt;b&gt;&amp;amp; \\`e\\` \\*f\\* |  |  | 2 \
             | [a.rs](../%EA%B0%80%20%231/a.rs) |"
        );
    }

    #[test]
    fn tiers_are_counted_from_the_easiest() {
        let tiers = ["Gold 1", "Hard", "Gold 5", "Silver 2", "Gold 1"];
        let mut problems = vec![problem(None)];
        problems.extend(tiers.map(|tier| problem(Some(tier))));
        assert_eq!(
            tier_table(&problems)[2..].concat(),
            "| Silver 2 | 1 || Gold 5 | 1 || Gold 1 | 2 || Hard | 1 || No tier | 1 || **Total** | **6** |"
        );
    }
}
