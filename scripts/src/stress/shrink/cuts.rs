//! Guesses which lists an input holds, and which numbers say how long they are.
//!
//! ```text
//! 2 3      <- counts
//! 1 0 1    <- a list of 2 lines, and in those lines a list of 3 columns
//! 0 1 1
//! ```
//!
//! A wrong guess costs only one try, because the validator rejects its result.

use super::document::{ColumnUnit, InputDocument, TokenPlace};
use std::ops::Range;

/// A line with more tokens than this holds data, and not counts.
const MOST_TOKENS_IN_HEADER: usize = 6;
/// This many numbers are tried as the count of one list.
const MOST_COUNTS: usize = 4;
/// In an input with more lines than this, single lines of a block are not cut on their own.
const MOST_LINES_FOR_SINGLES: usize = 50;

/// A list from which items can be cut.
#[derive(Clone, PartialEq)]
pub enum InputList {
    /// The items are the lines of the whole input.
    Lines,
    /// The items are the columns of these lines, which all have the same width.
    Columns { lines: Vec<usize>, unit: ColumnUnit },
    /// The items are the rows and the columns of a matrix, which are cut together.
    Square { first_line: usize, unit: ColumnUnit },
}

impl InputList {
    pub fn len(&self, document: &InputDocument) -> usize {
        match self {
            InputList::Lines => document.line_count(),
            InputList::Columns { lines, unit } => document.width(lines[0], *unit),
            InputList::Square { first_line, unit } => document.width(*first_line, *unit),
        }
    }

    /// Removes `items`, and lowers `count` by their number.
    pub fn cut(
        &self,
        document: &InputDocument,
        items: Range<usize>,
        count: Option<TokenPlace>,
    ) -> InputDocument {
        let mut result = document.clone();
        if let Some(place) = count {
            result.lower_number(place, items.len() as i128);
        }
        match self {
            InputList::Lines => result.remove_lines(items),
            InputList::Columns { lines, unit } => {
                for &line in lines {
                    result.remove_columns(line, *unit, items.clone());
                }
            }
            InputList::Square { first_line, unit } => {
                for line in *first_line..first_line + self.len(document) {
                    result.remove_columns(line, *unit, items.clone());
                }
                result.remove_lines(first_line + items.start..first_line + items.end);
            }
        }
        result
    }

    /// Lists the numbers that may count `items`, the likeliest first.
    pub fn counts(&self, document: &InputDocument, items: &Range<usize>) -> Vec<TokenPlace> {
        let len = self.len(document) as i128;
        let mut counts = match self {
            InputList::Lines => header_numbers(document, items.start),
            InputList::Square { first_line, .. } => header_numbers(document, *first_line),
            InputList::Columns { lines, unit } => {
                let mut counts = header_numbers(document, lines[0]);
                // A line may start with the count of its other tokens.
                let first = TokenPlace { line: lines[0], column: 0 };
                let is_one_line = lines.len() == 1 && *unit == ColumnUnit::Token;
                if is_one_line && items.start > 0 && document.number_at(first) == Some(len - 1) {
                    counts.push((first, len - 1));
                }
                counts
            }
        };
        // A tree with n nodes has a list of only n - 1 edges.
        counts.retain(|&(_, number)| (items.len() as i128..=len + 1).contains(&number));
        counts.sort_by_key(|&(place, number)| {
            let fits_exactly = match self {
                InputList::Lines => place.line as i128 + number + 1 == len,
                _ => number == len,
            };
            // After an exact fit, the first line is likeliest, and then the nearest one.
            (!fits_exactly, place.line != 0, std::cmp::Reverse(place.line))
        });
        counts.into_iter().take(MOST_COUNTS).map(|(place, _)| place).collect()
    }
}

/// Lists the numbers above line `end` that may be counts. They stand in a short line that is at the
/// top, or differs from a neighbour, or says how many lines follow.
fn header_numbers(document: &InputDocument, end: usize) -> Vec<(TokenPlace, i128)> {
    let widths: Vec<_> = (0..=end).map(|line| document.width(line, ColumnUnit::Token)).collect();
    let mut numbers = Vec::new();
    for line in 0..end {
        let width = widths[line];
        if width > MOST_TOKENS_IN_HEADER {
            continue;
        }
        let lines_below = (document.line_count() - line - 1) as i128;
        let counts_the_rest =
            width == 1 && document.number_at(TokenPlace { line, column: 0 }) == Some(lines_below);
        if line < 2 || width != widths[line - 1] || width != widths[line + 1] || counts_the_rest {
            numbers.extend(document.numbers(line..line + 1));
        }
    }
    numbers
}

/// Lists the lists that lie across the lines of the input.
pub fn column_lists(document: &InputDocument) -> Vec<InputList> {
    let mut lists = Vec::new();
    let blocks = blocks(document);
    for block in &blocks {
        let (unit, width) = shape(document, block.start);
        if width < 2 {
            continue;
        }
        if block.len() == width {
            lists.push(InputList::Square { first_line: block.start, unit });
        }
        lists.push(InputList::Columns { lines: block.clone().collect(), unit });
        if document.line_count() > MOST_LINES_FOR_SINGLES {
            continue;
        }
        // Two arrays of one length need not be neighbours, and two neighbours need not be related.
        let mut alike: Vec<_> = (1..document.line_count()).collect();
        alike.retain(|&line| shape(document, line) == (unit, width));
        if alike.len() > block.len() && alike[0] == block.start {
            lists.push(InputList::Columns { lines: alike, unit });
        }
        if block.len() > 1 {
            lists.extend(block.clone().map(|line| InputList::Columns { lines: vec![line], unit }));
        }
    }
    lists
}

/// The columns of a line are its tokens, or its characters if it has only one token.
fn shape(document: &InputDocument, line: usize) -> (ColumnUnit, usize) {
    match document.width(line, ColumnUnit::Token) {
        1 => (ColumnUnit::Character, document.width(line, ColumnUnit::Character)),
        tokens => (ColumnUnit::Token, tokens),
    }
}

/// Splits the input into runs of lines with the same shape. The first line is a block of its own,
/// because a header may have the same shape as the data below it.
fn blocks(document: &InputDocument) -> Vec<Range<usize>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    for line in 0..document.line_count() {
        match blocks.last_mut() {
            Some(block) if line > 1 && shape(document, line) == shape(document, line - 1) => {
                block.end += 1;
            }
            _ => blocks.push(line..line + 1),
        }
    }
    blocks
}
