//! Shrinks an input by editing its text, without knowing its format.
//!
//! ```text
//! 5                  2            2
//! 8 31 4 31 9   ->   31 31   ->   1 1
//! ```
//!
//! The first step here cuts tokens and lowers their count, and the second lowers equal numbers
//! together. Most edits give an illegal input, which the validator rejects.

use super::cuts::{self, InputList};
use super::document::{ColumnUnit, InputDocument, TokenPlace};
use std::ops::Range;

/// The edits that need a try for each line or each number are made only below these sizes.
const MOST_LINES: usize = 300;
const MOST_NUMBERS: usize = 300;
/// Nodes are renumbered only in a graph with at most this many.
const MOST_NODES: i128 = 60;
/// Counts and bounds are expected in this many lines at the top.
const HEADER_LINES: usize = 2;
/// A header has at most this many numbers.
const MOST_HEADER_NUMBERS: usize = 6;

/// Judges edited inputs, and keeps the last one that fails.
pub trait TextJudge {
    /// Says whether the input is legal and fails as the first one did.
    fn still_fails(&mut self, input: String) -> bool;
    fn is_exhausted(&self) -> bool;
}

/// Goes back to the first kind of edit after each gain, because the earlier kinds gain the most.
pub fn shrink<J: TextJudge>(input: &str, judge: &mut J) {
    let mut editor = TextEditor { document: InputDocument::parse(input), judge, gains: 0 };
    let passes = [
        TextEditor::cut_lists,
        TextEditor::lower_header,
        TextEditor::cut_test_cases,
        TextEditor::remove_nodes,
        TextEditor::lower_numbers,
    ];
    let mut next_pass = 0;
    while next_pass < passes.len() && !editor.judge.is_exhausted() {
        let gains_before = editor.gains;
        passes[next_pass](&mut editor);
        next_pass = if editor.gains > gains_before { 0 } else { next_pass + 1 };
    }
}

struct TextEditor<'a, J> {
    document: InputDocument,
    judge: &'a mut J,
    gains: usize,
}

impl<J: TextJudge> TextEditor<'_, J> {
    fn accept(&mut self, edited: InputDocument) -> bool {
        if self.judge.is_exhausted() || !self.judge.still_fails(edited.to_text()) {
            return false;
        }
        self.document = edited;
        self.gains += 1;
        true
    }

    /// Cuts halves from every list, then quarters, and so on down to single items. Taking the lists
    /// in turn keeps one that cannot be cut from using up the whole budget.
    fn cut_lists(&mut self) {
        let mut parts = 2;
        loop {
            let mut longest = self.document.line_count();
            self.cut_parts(&InputList::Lines, parts);
            let mut lists = cuts::column_lists(&self.document);
            let mut index = 0;
            while index < lists.len() && !self.judge.is_exhausted() {
                longest = longest.max(lists[index].len(&self.document));
                if self.cut_parts(&lists[index], parts) {
                    lists = cuts::column_lists(&self.document);
                }
                index += 1;
            }
            if parts >= longest || self.judge.is_exhausted() {
                return;
            }
            parts *= 2;
        }
    }

    /// Divides the list into parts, and tries to cut each, from the last to the first. After a cut,
    /// it divides what is left again. It returns whether anything was cut.
    fn cut_parts(&mut self, list: &InputList, parts: usize) -> bool {
        let gains_before = self.gains;
        let mut len = list.len(&self.document);
        // With fewer parts, each item has been tried alone already.
        if len <= parts / 2 {
            return false;
        }
        let mut end = len;
        while end > 0 && len > 1 && !self.judge.is_exhausted() {
            let start = end.saturating_sub(len.div_ceil(parts));
            let was_cut = self.cut_items(list, start..end);
            len = list.len(&self.document);
            end = if was_cut && parts == 2 { len } else { start };
        }
        self.gains > gains_before
    }

    fn cut_items(&mut self, list: &InputList, items: Range<usize>) -> bool {
        for count in list.counts(&self.document, &items) {
            if self.accept(list.cut(&self.document, items.clone(), Some(count))) {
                return true;
            }
        }
        self.accept(list.cut(&self.document, items, None))
    }

    /// An input may hold several test cases of several lines each. The first line counts them, or
    /// the last line ends them. This tries every length for the first one and for the last one.
    fn cut_test_cases(&mut self) {
        let len = self.document.line_count();
        if len > MOST_LINES {
            return;
        }
        let count = TokenPlace { line: 0, column: 0 };
        let is_counted = self.document.width(0, ColumnUnit::Token) == 1
            && self.document.number_at(count).is_some_and(|number| number > 1);
        for case_len in 2..len {
            for lines in [0..case_len, len - 1 - case_len..len - 1] {
                if self.accept(InputList::Lines.cut(&self.document, lines, None)) {
                    return;
                }
            }
            if !is_counted {
                continue;
            }
            for lines in [1..1 + case_len, len - case_len..len] {
                let mut edited = InputList::Lines.cut(&self.document, lines, None);
                edited.lower_number(count, 1);
                if self.accept(edited) {
                    return;
                }
            }
        }
    }

    /// Where the numbers from 1 to n name things, one of them can go only if the higher ones move
    /// down. This takes the first number of the input for n.
    fn remove_nodes(&mut self) {
        let count = TokenPlace { line: 0, column: 0 };
        let Some(nodes @ 2..=MOST_NODES) = self.document.number_at(count) else { return };
        if self.document.line_count() > MOST_LINES {
            return;
        }
        for node in (1..=nodes).rev() {
            for mut edited in ways_to_remove_node(&self.document, node) {
                edited.lower_number(count, 1);
                if self.accept(edited) {
                    return;
                }
            }
        }
    }

    /// A bound such as K in `N K` can keep a list from getting shorter.
    fn lower_header(&mut self) {
        let numbers = self.document.numbers(0..HEADER_LINES);
        for (place, _) in numbers.into_iter().take(MOST_HEADER_NUMBERS) {
            self.lower_together(&[place]);
        }
    }

    /// A fault may need two numbers to be equal, so equal numbers are first lowered together.
    fn lower_numbers(&mut self) {
        let numbers = self.document.numbers(0..self.document.line_count());
        if numbers.len() > MOST_NUMBERS {
            return;
        }
        for &(place, number) in &numbers {
            let mut equal = numbers.clone();
            equal.retain(|&(other, value)| other.line >= place.line && value == number);
            let places: Vec<_> = equal.into_iter().map(|(other, _)| other).collect();
            if places.len() > 1 && places[0] == place {
                self.lower_together(&places);
            }
            self.lower_together(&[place]);
        }
    }

    /// Gives all of `places` one value, as near to zero as it can be. It tries 0, 1 and 2, and then
    /// steps of half the value, a quarter, and so on.
    fn lower_together(&mut self, places: &[TokenPlace]) {
        let Some(mut number) = self.document.number_at(places[0]) else { return };
        for small in 0..number.abs().min(3) {
            if self.set_numbers(places, small * number.signum()) {
                return;
            }
        }
        let mut step = number / 2;
        while step != 0 && !self.judge.is_exhausted() {
            if step.abs() < number.abs() && self.set_numbers(places, number - step) {
                number -= step;
            }
            step /= 2;
        }
    }

    /// Only a number that this brings nearer to zero is changed, so that shrinking always ends.
    fn set_numbers(&mut self, places: &[TokenPlace], value: i128) -> bool {
        let mut edited = self.document.clone();
        let lines = places[0].line..places[places.len() - 1].line + 1;
        edited.map_numbers(lines, |place, number| {
            if places.contains(&place) && value.abs() < number.abs() { value } else { number }
        });
        self.accept(edited)
    }
}

/// Returns copies of the input without `node`, in which the higher nodes have moved down.
/// The count of the nodes is left to the caller.
fn ways_to_remove_node(document: &InputDocument, node: i128) -> Vec<InputDocument> {
    let body = 1..document.line_count();
    let mut mentions = document.numbers(body.clone());
    mentions.retain(|&(place, number)| number == node && !is_weight(document, place));
    let mut ways = Vec::new();
    match mentions[..] {
        // The node is in no edge.
        [] => ways.push(document.clone()),
        // It may be an item of a permutation.
        [(place, _)] if document.width(place.line, ColumnUnit::Token) > 1 => {
            let mut edited = document.clone();
            edited.remove_columns(place.line, ColumnUnit::Token, place.column..place.column + 1);
            ways.push(edited);
        }
        _ => {}
    }
    if let Some(&(place, _)) = mentions.last() {
        ways.extend(contract_edge(document, place, node));
    }
    for edited in &mut ways {
        let before = edited.clone();
        edited.map_numbers(body.clone(), |place, number| {
            if number > node && !is_weight(&before, place) { number - 1 } else { number }
        });
    }
    ways
}

/// Removes the edge in which `node` stands at `place`, and gives the node's other edges to its
/// neighbour. A tree stays a tree. The second result also lowers a count of the edges.
fn contract_edge(document: &InputDocument, place: TokenPlace, node: i128) -> Vec<InputDocument> {
    if place.column > 1 {
        return Vec::new();
    }
    let other_end = TokenPlace { column: 1 - place.column, ..place };
    let Some(neighbour) = document.number_at(other_end) else { return Vec::new() };
    let mut edited = document.clone();
    edited.map_numbers(1..document.line_count(), |place, number| {
        if number == node && !is_weight(document, place) { neighbour } else { number }
    });
    edited.remove_lines(place.line..place.line + 1);
    let mut with_fewer_edges = edited.clone();
    with_fewer_edges.lower_number(TokenPlace { line: 0, column: 1 }, 1);
    vec![edited, with_fewer_edges]
}

/// In a list of edges such as `1 2 50`, the third number is no node.
fn is_weight(document: &InputDocument, place: TokenPlace) -> bool {
    let has_edges = document.line_count() > 2;
    has_edges && place.column == 2 && document.width(place.line, ColumnUnit::Token) == 3
}

#[cfg(test)]
mod tests;
