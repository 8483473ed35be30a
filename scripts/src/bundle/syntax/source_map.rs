//! Leads from a position in printed text back to the position in the sources.

use super::Origin;
use std::ops::Range;

/// A line and a column of the printed text. Both count from 1.
pub type PrintedAt = (u32, u32);

#[derive(Clone, Copy)]
struct MappedToken {
    line: u32,
    column: u32,
    origin: Origin,
}

impl MappedToken {
    fn start(&self) -> PrintedAt {
        (self.line, self.column)
    }
}

#[derive(Clone, Default)]
pub struct SourceMap {
    /// The tokens that came from a source file, in the order of the text.
    tokens: Vec<MappedToken>,
    /// The starts of the tokens that the bundler wrote, in the order of the text.
    generated: Vec<PrintedAt>,
}

impl SourceMap {
    /// Records the start of a token. Tokens must be added in the order of the text.
    pub(super) fn add(&mut self, line: u32, column: u32, origin: Option<Origin>) {
        match origin {
            Some(origin) => self.tokens.push(MappedToken { line, column, origin }),
            None => self.generated.push((line, column)),
        }
    }

    /// Returns the origin of the token at this position, or else of the nearest one on its line.
    pub fn origin(&self, line: u32, column: u32) -> Option<Origin> {
        let next = self.tokens.partition_point(|token| token.start() <= (line, column));
        let mut neighbours = self.tokens[next.saturating_sub(1)..].iter().take(2);
        let nearest = neighbours.find(|token| token.line == line)?;
        Some(nearest.origin)
    }

    /// Returns the origin of a position in a comment, by counting lines back from the next token.
    /// That is right only where the text was printed with all of its lines.
    pub fn origin_of_comment(&self, line: u32, column: u32) -> Option<Origin> {
        let next = self.tokens.get(self.tokens.partition_point(|token| token.line < line))?;
        let source_line = next.origin.line.checked_sub(next.line - line)?;
        Some(Origin { file: next.origin.file, line: source_line, column })
    }

    /// Returns the origin of the token that starts exactly at this line and column.
    pub fn origin_exactly(&self, start: PrintedAt) -> Option<Origin> {
        let index = self.tokens.binary_search_by_key(&start, MappedToken::start).ok()?;
        Some(self.tokens[index].origin)
    }

    /// Returns the origins of the tokens that start in this range of lines and columns.
    pub fn origins_in(&self, range: &Range<PrintedAt>) -> impl Iterator<Item = Origin> {
        let tokens = &self.tokens[self.count_before(range.start)..self.count_before(range.end)];
        tokens.iter().map(|token| token.origin)
    }

    /// Returns the origins of the tokens that start in none of these ranges of lines and columns.
    pub fn origins_outside(&self, ranges: &[Range<PrintedAt>]) -> Vec<Origin> {
        let mut is_covered = vec![false; self.tokens.len()];
        for range in ranges {
            is_covered[self.count_before(range.start)..self.count_before(range.end)].fill(true);
        }
        let mut origins = Vec::new();
        for (token, is_covered) in self.tokens.iter().zip(is_covered) {
            if !is_covered {
                origins.push(token.origin);
            }
        }
        origins
    }

    fn count_before(&self, position: PrintedAt) -> usize {
        self.tokens.partition_point(|token| token.start() < position)
    }

    /// Tells whether a token that the bundler wrote starts at this position.
    pub fn is_generated(&self, line: u32, column: u32) -> bool {
        self.generated.binary_search(&(line, column)).is_ok()
    }

    /// Returns the origins of all printed tokens.
    pub fn origins(&self) -> impl Iterator<Item = Origin> {
        self.tokens.iter().map(|token| token.origin)
    }
}
