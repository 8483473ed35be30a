//! An input as lines of tokens, which the text shrinker edits.

use std::ops::Range;

/// Each space separates two tokens, even if one is empty, so that the text comes back unchanged.
#[derive(Clone)]
pub struct InputDocument {
    lines: Vec<String>,
}

/// Gives the place of one token.
#[derive(Clone, Copy, PartialEq)]
pub struct TokenPlace {
    pub line: usize,
    pub column: usize,
}

/// Says what the columns of a line are.
#[derive(Clone, Copy, PartialEq)]
pub enum ColumnUnit {
    Token,
    Character,
}

/// A token such as `007` or `+1` is text, and not a number.
fn parse_number(token: &str) -> Option<i128> {
    let number: i128 = token.parse().ok()?;
    if number.to_string() == token && number != i128::MIN { Some(number) } else { None }
}

impl InputDocument {
    pub fn parse(text: &str) -> Self {
        InputDocument { lines: text.lines().map(str::to_owned).collect() }
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for line in &self.lines {
            text.push_str(line);
            text.push('\n');
        }
        text
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// A line that does not exist has no columns.
    pub fn width(&self, line: usize, unit: ColumnUnit) -> usize {
        match (self.lines.get(line), unit) {
            (None, _) => 0,
            (Some(text), ColumnUnit::Token) => text.split(' ').count(),
            (Some(text), ColumnUnit::Character) => text.chars().count(),
        }
    }

    pub fn number_at(&self, place: TokenPlace) -> Option<i128> {
        parse_number(self.lines.get(place.line)?.split(' ').nth(place.column)?)
    }

    /// Lists the numbers in these lines, in the order of the text.
    pub fn numbers(&self, lines: Range<usize>) -> Vec<(TokenPlace, i128)> {
        let mut numbers = Vec::new();
        for line in lines.start..lines.end.min(self.lines.len()) {
            for (column, token) in self.lines[line].split(' ').enumerate() {
                if let Some(number) = parse_number(token) {
                    numbers.push((TokenPlace { line, column }, number));
                }
            }
        }
        numbers
    }

    /// Replaces each number in these lines by what `change` returns for it.
    pub fn map_numbers(&mut self, lines: Range<usize>, change: impl Fn(TokenPlace, i128) -> i128) {
        for line in lines.start..lines.end.min(self.lines.len()) {
            let mut tokens = Vec::new();
            for (column, token) in self.lines[line].split(' ').enumerate() {
                tokens.push(match parse_number(token) {
                    Some(number) => change(TokenPlace { line, column }, number).to_string(),
                    None => token.to_owned(),
                });
            }
            self.lines[line] = tokens.join(" ");
        }
    }

    pub fn lower_number(&mut self, place: TokenPlace, amount: i128) {
        let lower = |other, number| if other == place { number - amount } else { number };
        self.map_numbers(place.line..place.line + 1, lower);
    }

    pub fn remove_lines(&mut self, lines: Range<usize>) {
        self.lines.drain(lines);
    }

    /// The line must have these columns.
    pub fn remove_columns(&mut self, line: usize, unit: ColumnUnit, columns: Range<usize>) {
        let text = &self.lines[line];
        self.lines[line] = match unit {
            ColumnUnit::Token => {
                let mut tokens: Vec<&str> = text.split(' ').collect();
                tokens.drain(columns);
                tokens.join(" ")
            }
            ColumnUnit::Character => {
                let mut characters: Vec<char> = text.chars().collect();
                characters.drain(columns);
                characters.into_iter().collect()
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_leaves_the_rest_of_the_text_as_it_was() {
        let mut document = InputDocument::parse("3  007 -2 \n\n가나다\n");
        document.map_numbers(0..9, |_, number| number - 1);
        document.remove_columns(2, ColumnUnit::Character, 1..2);
        assert_eq!(document.to_text(), "2  007 -3 \n\n가다\n");
    }
}
