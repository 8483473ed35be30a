//! Finds the code that needs a newer Rust than the judge has, without the judge's compiler.
//!
//! Clippy knows since when each item of the standard library is stable. It does not look at syntax,
//! so the new forms that solutions use are found in the tokens.

use crate::bundle::Bundle;
use crate::files;
use crate::toolchain::compile::Compiler;
use crate::toolchain::rustc;
use anyhow::{Context, Result, anyhow, ensure};
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

const VERSION_LINT: &str = "clippy::incompatible_msrv";

/// A piece of the bundle, and the Rust that it needs.
pub struct NewerCode {
    /// The line and the column count from 1.
    pub line: u32,
    pub column: u32,
    /// These words name the code in a message.
    pub description: String,
    /// This is 94 for Rust 1.94.
    pub minor_version: u32,
}

/// Lists the uses of library items that Rust `1.{minor_version}` lacks. It fails without Clippy.
pub fn newer_items(
    bundle: &Bundle,
    minor_version: u32,
    compiler: Compiler,
) -> Result<Vec<NewerCode>> {
    let settings_dir = files::scratch_dir(&compiler.cache_dir.join("tmp"))?;
    let settings = format!("msrv = \"1.{minor_version}\"\n");
    files::write_scratch(&settings_dir.path().join("clippy.toml"), settings)?;
    let clippy = compiler.rustc.clippy(settings_dir.path());
    let flags = [
        &format!("--edition={}", bundle.edition),
        "--emit=metadata",
        "-Cdebug-assertions=off",
        "--cap-lints=allow",
        // The libraries in a bundle allow all warnings, and only this flag overrules that.
        &format!("--force-warn={VERSION_LINT}"),
    ];
    let compiler = Compiler { rustc: &clippy, offered_crates: &[], ..compiler };
    let compilation = compiler.lint(bundle.text(), &flags)?;
    ensure!(compilation.succeeded, "{}", compilation.summary());

    let mut found = Vec::new();
    for (diagnostic, span) in compilation.with_primary_spans() {
        if rustc::code(diagnostic) != VERSION_LINT {
            continue;
        }
        // The message ends with the item's version, as in "is stable since `1.94.0`".
        let version = diagnostic.message.rsplit('`').nth(1).and_then(rustc::minor_version_in);
        found.push(NewerCode {
            line: span.line_start as u32,
            column: span.column_start as u32,
            description: format!("`{:.60}`", rustc::marked_text(span)),
            minor_version: version.context("Clippy names no version")?,
        });
    }
    Ok(found)
}

/// Lists each `let` that is joined to another condition or guards a `match` arm.
pub fn newer_syntax(source: &str) -> Result<Vec<NewerCode>> {
    let whole: TokenStream = source.parse().map_err(|error| anyhow!("{error}"))?;
    let mut streams = vec![whole];
    let mut found = Vec::new();
    while let Some(stream) = streams.pop() {
        let tokens = Vec::from_iter(stream);
        for (index, token) in tokens.iter().enumerate() {
            if let TokenTree::Group(group) = token {
                streams.push(group.stream());
            } else if is_word(token, "let")
                && let Some(form) = LetForm::of(&tokens[..index], &tokens[index + 1..])
            {
                let start = token.span().start();
                let (description, minor_version) = match form {
                    LetForm::Chain => ("a `let` that is joined by `&&`", 88),
                    LetForm::Guard => ("`if let` as the guard of a `match` arm", 95),
                };
                found.push(NewerCode {
                    line: start.line as u32,
                    column: start.column as u32 + 1,
                    description: description.to_owned(),
                    minor_version,
                });
            }
        }
    }
    Ok(found)
}

enum LetForm {
    Chain,
    Guard,
}

impl LetForm {
    /// Takes the tokens on both sides of a `let`. It returns `None` for the old forms.
    fn of(before: &[TokenTree], after: &[TokenTree]) -> Option<Self> {
        let mut form = match before.last()? {
            previous if is_sign(previous, '&') => Some(LetForm::Chain),
            previous if is_word(previous, "if") || is_word(previous, "while") => None,
            _ => return None,
        };
        let value = value_after_pattern(after)?;
        for (index, token) in value.iter().enumerate() {
            let rest = &value[index..];
            if starts_with_operator(rest, ['=', '>']) {
                return Some(LetForm::Guard);
            }
            // At the start of the value, `&&` takes a reference twice.
            if index > 0 && starts_with_operator(rest, ['&', '&']) {
                form = Some(LetForm::Chain);
            }
            let is_block =
                matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
            if is_block {
                break;
            }
            // These belong to the syntax of some macro, which may give `if let` any meaning.
            if is_sign(token, ';') || is_sign(token, '$') {
                return None;
            }
        }
        form
    }
}

/// Returns the tokens after the `=` of a `let`. A pattern has an `=` of its own only in `..=`.
fn value_after_pattern(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let is_assignment = |pair: &[TokenTree]| !is_sign(&pair[0], '.') && is_sign(&pair[1], '=');
    let pattern_end = tokens.windows(2).position(is_assignment)?;
    Some(&tokens[pattern_end + 2..])
}

fn starts_with_operator(tokens: &[TokenTree], [first, second]: [char; 2]) -> bool {
    let [TokenTree::Punct(sign), next, ..] = tokens else { return false };
    sign.as_char() == first && sign.spacing() == Spacing::Joint && is_sign(next, second)
}

fn is_sign(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(sign) if sign.as_char() == wanted)
}

fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word == wanted)
}

#[cfg(test)]
mod tests {
    use super::newer_syntax;

    #[test]
    fn only_the_new_forms_of_let_are_found() {
        for (source, versions) in [
            ("fn f() { if let Some(x) = a && x > 0 {} }", &[88][..]),
            ("while i < n && let S { x } = a {}", &[88]),
            ("if let 1..=5 = f::<A, B>() && b {}", &[88]),
            ("match a { Some(x) if let Ok(y) = x => y }", &[95]),
            ("match a { x if x > 0 && let Ok(y) = x => y }", &[95]),
            ("if let Some(x) = a { b } else { c } && d", &[]),
            ("if let 1..=5 = &&a {} let b = c && d;", &[]),
            ("match a { 0 => if let Ok(y) = x { y } else { 0 }, _ => 1 }", &[]),
            ("if let true = (a && b) {} \"&& let\" // && let a = b", &[]),
            ("if_chain! { if let Some(x) = a; if b && c; then {} }", &[]),
            ("macro_rules! m { (if let $p:pat = $e:expr => $b:expr) => {} }", &[]),
        ] {
            let found = newer_syntax(source).unwrap();
            let found: Vec<u32> = found.iter().map(|code| code.minor_version).collect();
            assert_eq!(found, versions, "{source}");
        }
    }
}
