//! Writes the notice that third-party code requires, and warns where a notice is not enough.

use super::graph::Crate;
use crate::files;
use std::collections::BTreeSet;
use std::path::Path;

const MIT_TEXT: &str = r#"Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
associated documentation files (the "Software"), to deal in the Software without restriction,
including without limitation the rights to use, copy, modify, merge, publish, distribute,
sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:
The above copyright notice and this permission notice shall be included in all copies or
substantial portions of the Software.
THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT
NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM,
DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT
OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE."#;

/// A copyright line is looked for in this many lines at the top of a file.
const HEADER_LINES: usize = 40;

/// What a licence asks of a bundle. The variants go from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Duty {
    Nothing,
    MitNotice,
    /// The licence asks for more than the MIT notice, or it is not known.
    More,
}

pub struct Notice {
    /// The comment that ends the bundle. It is empty if no library needs one.
    pub text: String,
    pub warnings: Vec<String>,
}

impl Notice {
    pub fn of<'a>(libraries: impl Iterator<Item = &'a Crate>) -> Self {
        let mut warnings = Vec::new();
        let mut mit_copyrights = BTreeSet::new();
        let mut other_licences = BTreeSet::new();
        for library in libraries {
            let package = &library.package;
            let label = library.label();
            let Some(licence) = &library.licence else {
                // A member of the workspace without a licence is the user's own code.
                if !library.is_member {
                    warnings.push(format!(
                        "the licence of {label} is not known; check that you may submit it"
                    ));
                }
                continue;
            };
            match duty(licence) {
                Duty::Nothing => {}
                Duty::MitNotice => {
                    for copyright in copyrights(library) {
                        mit_copyrights.insert(format!("{package}: {copyright}\n"));
                    }
                }
                Duty::More => {
                    other_licences.insert(format!("{package}: licensed under {licence}\n"));
                    warnings.push(format!(
                        "{label} is under {licence}, which asks for more than the MIT notice in \
                         the bundle; check that you may submit it"
                    ));
                }
            }
        }
        let mut text: String = other_licences.into_iter().collect();
        if !mit_copyrights.is_empty() {
            text.extend(mit_copyrights);
            text += MIT_TEXT;
        }
        Notice { text: as_comment(&text), warnings }
    }
}

/// Turns each line into a `//` comment. A control character could otherwise end the comment.
fn as_comment(text: &str) -> String {
    let mut comment = String::new();
    for line in text.lines() {
        comment += &format!("// {}\n", line.replace(char::is_control, " "));
    }
    comment
}

/// Evaluates an SPDX expression such as `MIT OR Apache-2.0`, and takes the lightest alternative.
fn duty(expression: &str) -> Duty {
    // Old manifests write `/` for `OR`.
    let spaced = expression.replace('/', " OR ").replace('(', " ( ").replace(')', " ) ");
    lightest_alternative(&mut spaced.split_whitespace())
}

/// Reads `words` up to a `)` or to their end.
fn lightest_alternative(words: &mut std::str::SplitWhitespace) -> Duty {
    let mut lightest = Duty::More;
    // All licences that `AND` joins apply, so the heaviest of them is the alternative's duty.
    let mut alternative = Duty::Nothing;
    loop {
        let operand = match words.next() {
            Some("(") => lightest_alternative(words),
            Some("MIT-0" | "0BSD" | "CC0-1.0" | "Unlicense" | "WTFPL") => Duty::Nothing,
            Some("MIT") => Duty::MitNotice,
            _ => Duty::More,
        };
        alternative = alternative.max(operand);
        match words.next() {
            Some("AND" | "WITH") => {}
            Some("OR") => {
                lightest = lightest.min(alternative);
                alternative = Duty::Nothing;
            }
            _ => return lightest.min(alternative),
        }
    }
}

/// Returns the copyright lines of the licence files, or else those of the root file's header. If
/// there are none, it makes one from the manifest's authors.
fn copyrights(library: &Crate) -> Vec<String> {
    let mut lines = Vec::new();
    for path in files::list(&library.dir).unwrap_or_default() {
        if may_be_mit_file(&path) {
            lines.extend(copyrights_in(&path));
        }
    }
    if lines.is_empty() {
        lines = copyrights_in(&library.root_file);
    }
    if lines.is_empty() {
        let authors = library.authors.join(", ");
        let holder = if authors.is_empty() { "its authors" } else { &authors };
        lines.push(format!("Copyright {holder}"));
    }
    lines
}

fn may_be_mit_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    (name.starts_with("LICEN") || name.starts_with("COPY")) && !name.contains("APACHE")
}

fn copyrights_in(path: &Path) -> Vec<String> {
    let text = files::read_utf8(path).unwrap_or_default();
    let mut copyrights = Vec::new();
    for line in text.lines().take(HEADER_LINES) {
        let line = line.trim_matches([' ', '\t', '/', '*', '!', '#', '\u{feff}']);
        // A licence's own text may start a line with the word too, but without a year or a `(c)`.
        let has_year_or_sign = line.contains(|letter| matches!(letter, '(' | '©' | '0'..='9'));
        if line.starts_with("Copyright") && has_year_or_sign {
            copyrights.push(line.to_owned());
        }
    }
    copyrights
}

#[cfg(test)]
mod tests {
    use super::{Duty, duty};

    #[test]
    fn the_lightest_alternative_counts_and_the_heaviest_conjunct() {
        assert_eq!(duty("Apache-2.0/MIT"), Duty::MitNotice);
        assert_eq!(duty("Unlicense OR MIT"), Duty::Nothing);
        assert_eq!(duty("Apache-2.0 WITH LLVM-exception OR MIT"), Duty::MitNotice);
        assert_eq!(duty("(MIT OR Apache-2.0) AND Unicode-3.0"), Duty::More);
        assert_eq!(duty("GPL-3.0-only"), Duty::More);
        assert_eq!(duty(""), Duty::More);
    }
}
