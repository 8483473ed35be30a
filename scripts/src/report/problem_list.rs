//! Lays out the list of problems as a table of plain text.

use crate::text;
use std::path::PathBuf;
use unicode_width::UnicodeWidthStr;

/// What the list says about one problem.
pub struct ListedProblem {
    /// The number on Baekjoon, or else the program's name.
    pub label: String,
    pub title: Option<String>,
    pub tier: Option<String>,
    pub tags: Vec<String>,
    pub case_count: usize,
    pub page: Option<String>,
    pub solution: PathBuf,
}

const HEADINGS: [&str; 4] = ["Problem", "Title", "Tier", "Cases"];

/// The table leaves the tags out, because they give away the method of an unsolved problem.
pub fn table(problems: &[ListedProblem]) -> String {
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    for problem in problems {
        rows.push([
            text::single_line(&problem.label),
            text::single_line(problem.title.as_deref().unwrap_or("-")),
            text::single_line(problem.tier.as_deref().unwrap_or("-")),
            problem.case_count.to_string(),
        ]);
    }
    // A Korean letter takes two columns, so the padding of `format!` would not line up.
    let mut widths = [0; HEADINGS.len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let mut table = String::new();
    for row in &rows {
        let mut line = String::new();
        for (width, cell) in widths.iter().zip(row) {
            line += cell;
            line += &" ".repeat(width - cell.width() + 2);
        }
        table += line.trim_end();
        table.push('\n');
    }
    table
}
