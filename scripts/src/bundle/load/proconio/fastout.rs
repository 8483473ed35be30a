//! Imitates `#[fastout]`, which makes a function's `print!` and `println!` write to a buffer.
//!
//! ```text
//! #[fastout] fn main() { BODY }
//!
//! fn main() {
//!     let mut __buffer = BufWriter::new(stdout().lock());
//!     macro_rules! print { .. }       // Both write to `__buffer`.
//!     macro_rules! println { .. }
//!     let __result = { BODY };
//!     __buffer.flush().unwrap();
//!     return __result;
//! }
//! ```

use crate::bundle::graph::Crate;
use crate::bundle::syntax::control::Head;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::{self, Call};
use crate::bundle::syntax::{ItemShape, Token, ends_with, parse_code};

/// These are the known releases of `proconio-derive`. They differ in which calls they buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum DeriveRelease {
    /// It rewrites the calls that it sees. It sees none in a macro, an item or a `match`.
    V0_1,
    /// It shadows the two macros, so it buffers every call without a path.
    V0_2,
}

impl DeriveRelease {
    pub fn of(owner: &Crate) -> Option<Self> {
        if owner.package != "proconio-derive" {
            None
        } else if owner.version.starts_with("0.1.") {
            Some(DeriveRelease::V0_1)
        } else if owner.version.starts_with("0.2.") {
            Some(DeriveRelease::V0_2)
        } else {
            None
        }
    }

    /// Returns the name of the macro that does the work of `print` or `println` on the buffer.
    fn buffered_name(self, standard_name: &str) -> String {
        match self {
            DeriveRelease::V0_1 => format!("__{standard_name}"),
            DeriveRelease::V0_2 => standard_name.to_owned(),
        }
    }
}

/// Rewrites the function that `item` starts with. If the attribute has a `condition`, all that is
/// added to the function is under a `cfg` with that condition.
pub fn expand(
    item: &[Token],
    release: DeriveRelease,
    stand_in_call: &str,
    condition: Option<&str>,
) -> Option<Edit> {
    let body_index = item.iter().position(Token::is_block)?;
    let mut old_body = item[body_index].clone();
    if release == DeriveRelease::V0_1 {
        rename_visible_prints(&mut old_body.inner);
    }
    let cfg = match condition {
        Some(condition) => format!("#[cfg({condition})] "),
        None => String::new(),
    };
    let print = buffered_macro(&release.buffered_name("print"), "write");
    let println = buffered_macro(&release.buffered_name("println"), "writeln");

    let mut new_body = Token::block(parse_code(&format!(
        " {cfg}{stand_in_call} \
         {cfg}let mut __buffer = ::std::io::BufWriter::new(::std::io::stdout().lock()); \
         {cfg}{print} {cfg}{println} let __result ="
    )));
    new_body.place = std::mem::take(&mut old_body.place);
    new_body.inner.push(old_body.with_trivia(" "));
    new_body.inner.extend(parse_code(&format!(
        "; {cfg}::std::io::Write::flush(&mut __buffer).unwrap(); return __result;"
    )));

    let mut function = item[..body_index].to_vec();
    function.push(new_body);
    Some(Edit::replace(function.len(), function))
}

/// Returns the definition of a macro that passes its arguments to `write!` or `writeln!`.
fn buffered_macro(name: &str, write_macro: &str) -> String {
    format!(
        "macro_rules! {name} {{ ($($arg:tt)*) => {{{{ \
         use ::std::io::Write as _; ::std::{write_macro}!(__buffer, $($arg)*).unwrap(); }}}} }}"
    )
}

/// Gives their buffered names to the calls that release 0.1 would rewrite.
fn rename_visible_prints(tokens: &mut Vec<Token>) {
    edit::rewrite(tokens, |before, rest| {
        if let Some(call) = standard_print_call(before, rest) {
            let new_name = DeriveRelease::V0_1.buffered_name(call.name);
            let path_and_name_len = call.path.len() + 1;
            return Some(Edit::replace(path_and_name_len, parse_code(&new_name)));
        }
        if let Some(len) = overlooked_len(rest) {
            // An edit that changes nothing makes the rewrite skip these tokens.
            return Some(Edit::replace(len, rest[..len].to_vec()));
        }
        let is_macro_arguments = macros::callee(before).is_some();
        if rest[0].inner.is_empty() || is_macro_arguments {
            return None;
        }
        let mut group = rest[0].clone();
        rename_visible_prints(&mut group.inner);
        Some(Edit::replace(1, vec![group]))
    });
}

/// Reads a call of `print!` or `println!` that has no path, or the path `std::` or `::std::`.
fn standard_print_call<'a>(before: &[Token], rest: &'a [Token]) -> Option<Call<'a>> {
    let call = Call::with_path(rest)?;
    let has_standard_path = match call.path {
        [] => true,
        [root, _colons] | [_, root, _colons] => root.is("std"),
        _ => false,
    };
    let is_print = matches!(call.name, "print" | "println");
    let continues_path = ends_with(before, &["::"]);
    if is_print && has_standard_path && !continues_path { Some(call) } else { None }
}

/// Returns the length of the `match` or the item that `tokens` start with.
fn overlooked_len(tokens: &[Token]) -> Option<usize> {
    match tokens[0].text {
        "match" => Some(Head::at(tokens)?.len()),
        "fn" | "impl" | "mod" | "trait" | "macro_rules" => {
            Some(ItemShape::at(tokens)?.tokens.len())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn the_old_release_misses_what_is_in_arms_and_macros() {
        let mut body =
            parse_code("if a { std::println!() } match b { _ => print!() } m!(print!());");
        rename_visible_prints(&mut body);
        assert_same_code(&body, "if a { __println!() } match b { _ => print!() } m!(print!());");
    }
}
