//! Expands proconio's two procedural macros, `#[fastout]` and `#[derive_readable]`.

use crate::bundle::crates::Crates;
use crate::bundle::graph::{Crate, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::sources::Sources;
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::control::Head;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::items::{self, field_len};
use crate::bundle::syntax::macros::{self, Call};
use crate::bundle::syntax::print::{ONE_LINE, Style, to_text};
use crate::bundle::syntax::walk::Cursor;
use crate::bundle::syntax::{
    Region, Token, arguments, ends_with, escaped, parse_code, refusal_item, starts_with,
};
use crate::toolchain::cargo::CompileError;
use anyhow::Result;
use syn::visit::Visit;

/// Stands in for the macro crate, so that imports resolve. Each expansion calls its stand-in by the
/// path that the attribute used, which makes rustc confirm that the attribute was proconio's.
pub const STAND_IN: &str = "
#[macro_export] macro_rules! fastout { () => {} }
#[macro_export] macro_rules! derive_readable { () => {} }";

const PRINTS: [&str; 2] = ["print", "println"];
const RENAMED_PRINTS: [&str; 2] = ["__print", "__println"];

/// A later release may expand differently, so it is refused like any other procedural macro.
pub fn is_imitated(owner: &Crate) -> bool {
    is_release(owner, "0.1.") || is_release(owner, "0.2.")
}

fn is_release(owner: &Crate, prefix: &str) -> bool {
    owner.package == "proconio-derive" && owner.version.starts_with(prefix)
}

pub fn expand(
    crates: &mut Crates,
    macros: &MacroGraph,
    graph: &Graph,
    sources: &Sources,
) -> Result<()> {
    if !crates.ids().any(|id| is_imitated(&graph[id])) {
        return Ok(());
    }

    let fastout_names = macros.leading_to(["fastout"]);
    let readable_names = macros.leading_to(["derive_readable"]);
    let mut failure = None;
    for (id, body) in crates.iter_mut() {
        let is_old = graph.closure(id).into_iter().any(|below| is_release(&graph[below], "0.1."));
        let names = if is_old { RENAMED_PRINTS } else { PRINTS };
        edit::rewrite_deep(
            &mut body.inner,
            Region::Code,
            &mut |Cursor { rest, region, .. }| {
                let attribute =
                    Attribute::at(rest).filter(|found| !found.is_inner && region.is_compiled())?;
                // A `cfg_attr` that is still there is one that the judge decides.
                let parts: Vec<_> = arguments(attribute.list()).collect();
                let (condition, path) = match parts[..] {
                    [test, path] if attribute.is("cfg_attr") => {
                        (format!("#[cfg({})] ", to_text(test, ONE_LINE)), path)
                    }
                    _ => (String::new(), attribute.content),
                };
                let name = path.last()?.name()?;
                let confirm = format!("{}!();", to_text(path, ONE_LINE));
                let item = &rest[attribute.len..];
                let mut expanded = if fastout_names.contains(name) {
                    let block = item.iter().position(|token| token.is("{"))?;
                    let mut function = item[..=block].to_vec();
                    if is_old {
                        rename_prints(&mut function[block].inner);
                    }
                    if prints_in_closure(&function, names) {
                        failure = Some(sources.describe(rest[0].place.origin));
                    }
                    fastout(&function, names, &confirm, &condition)
                } else if readable_names.contains(name) && condition.is_empty() {
                    let end = item.iter().position(|token| token.is("{") || token.is(";"))?;
                    derive_readable(&item[..=end], &confirm)
                } else {
                    return None;
                };
                expanded.len += attribute.len;
                // Another attribute takes this one's place, so that the item stays on its own line.
                expanded.replacement.splice(
                    ..0,
                    parse_code("#[allow(unreachable_code, unused_braces, unused_macros)]"),
                );
                Some(expanded)
            },
        );
    }
    match failure {
        Some(place) => Err(CompileError(format!(
            "error: a closure in a #[fastout] function cannot use `print!` or `println!`\n --> {place}"
        ))
        .into()),
        None => Ok(()),
    }
}

/// Shadows the print macros with ones that write to a buffer, and flushes that after the body.
/// `only` is a `cfg` attribute for all of that, or empty.
fn fastout(function: &[Token], names: [&str; 2], confirm: &str, only: &str) -> Edit {
    let (signature, block) = function.split_at(function.len() - 1);
    let (mut with, mut block) = (signature.to_vec(), block[0].clone());
    let shadow = |name: &str, writer: &str| {
        format!(
            "{only}macro_rules! {name} {{ ($($arg:tt)*) => {{{{ \
             use ::std::io::Write as _; ::std::{writer}!(__buffer, $($arg)*).unwrap(); }}}} }}"
        )
    };
    let mut outer = parse_code(&format!(
        " {only}{confirm} {only}let mut __buffer = ::std::io::BufWriter::new(::std::io::stdout().lock()); \
         {} {} let __result =",
        shadow(names[0], "write"),
        shadow(names[1], "writeln"),
    ));
    let place = std::mem::take(&mut block.place);
    outer.push(block.with_trivia(" "));
    outer.extend(parse_code(&format!(
        "; {only}::std::io::Write::flush(&mut __buffer).unwrap(); return __result;"
    )));
    with.push(Token { place, ..Token::group("{", outer) });
    Edit { len: function.len(), replacement: with }
}

/// Release 0.1 buffers only the calls that it sees: none in a macro, an item or a `match`'s arms.
fn rename_prints(tokens: &mut Vec<Token>) {
    edit::rewrite(tokens, |before, rest| {
        let prefixes: [&[&str]; 3] = [&["::", "std", "::"], &["std", "::"], &[]];
        let path = prefixes.into_iter().find(|prefix| starts_with(rest, prefix))?.len();
        let called =
            Call::at(&rest[path..]).filter(|_| !ends_with(before, &["::"])).map(|it| it.name);
        if let Some(which) = PRINTS.iter().position(|&name| called == Some(name)) {
            return Some(Edit::replace(path + 1, parse_code(RENAMED_PRINTS[which])));
        }
        let unseen = match rest[0].text.as_str() {
            "match" => Head::at(rest)?.len(),
            "fn" | "impl" | "mod" | "trait" | "macro_rules" => items::item(rest)?.0,
            _ if rest[0].inner.is_empty() || macros::callee(before).is_some() => return None,
            _ => {
                let mut group = rest[0].clone();
                rename_prints(&mut group.inner);
                return Some(Edit::replace(1, vec![group]));
            }
        };
        Some(Edit::replace(unseen, rest[..unseen].to_vec()))
    });
}

/// The real macro rejects this, so a bundle must not accept it.
fn prints_in_closure(function: &[Token], names: [&'static str; 2]) -> bool {
    #[derive(Default)]
    struct Finder {
        names: [&'static str; 2],
        depth: usize,
        found: bool,
    }
    impl Visit<'_> for Finder {
        fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
            self.depth += 1;
            syn::visit::visit_expr_closure(self, closure);
            self.depth -= 1;
        }

        fn visit_macro(&mut self, call: &syn::Macro) {
            let is_print = self.names.iter().any(|name| call.path.is_ident(name));
            let in_braces = matches!(call.delimiter, syn::MacroDelimiter::Brace(_));
            self.found |= self.depth > 0 && is_print && !in_braces;
        }
    }
    let mut finder = Finder { names, ..Finder::default() };
    if let Ok(function) = syn::parse_str(&to_text(function, Style::Verbatim)) {
        finder.visit_item_fn(&function);
    }
    finder.found
}

/// Changes each field's type to what that type reads as, and adds an `impl` that reads them in order.
fn derive_readable(item: &[Token], confirm: &str) -> Edit {
    let take = item.len();
    let head = attributes::past_visibility(item);
    let is_plain_struct = starts_with(head, &["struct"]) && head.len() > 2 && !head[2].is("<");
    if !is_plain_struct {
        return Edit {
            len: take,
            replacement: refusal_item("#[derive_readable] needs a struct without generics"),
        };
    }
    let mut with = item.to_vec();
    let fields = &mut with[item.len() - head.len() + 2];
    let is_named = fields.is("{");
    let mut reads = Vec::new();
    edit::rewrite(&mut fields.inner, |_, rest| {
        let field = &rest[..field_len(rest)];
        let named = attributes::past_visibility(field);
        let kind = named.get(if is_named { 2 } else { 0 }..).filter(|kind| !kind.is_empty())?;
        let readable = format!("<{} as ::proconio::source::Readable>", to_text(kind, ONE_LINE));
        let label = if is_named { escaped(named[0].name()?) } else { reads.len().to_string() };
        reads.push(format!("{label}: {readable}::read(source)"));
        let mut output = parse_code(&format!("{readable}::Output"));
        output[0].place = kind[0].place.clone();
        Some(Edit::replace(field.len(), [&field[..field.len() - kind.len()], &output].concat()))
    });
    let name = to_text(&head[1..2], ONE_LINE);
    with.extend(parse_code(&format!(
        " impl ::proconio::source::Readable for {name} {{ type Output = Self; \
         #[allow(unused_variables)] fn read<__R: ::std::io::BufRead, __S: ::proconio::source::Source<__R>>\
         (source: &mut __S) -> Self {{ {confirm} Self {{ {} }} }} }}",
        reads.join(", ")
    )));
    Edit { len: take, replacement: with }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn the_old_fastout_misses_what_is_in_arms_and_macros() {
        let mut body =
            parse_code("if a { std::println!() } match b { _ => print!() } m!(print!());");
        rename_prints(&mut body);
        assert_same_code(&body, "if a { __println!() } match b { _ => print!() } m!(print!());");
    }

    #[test]
    fn a_readable_struct_holds_what_its_fields_read_as() {
        let Edit { replacement: with, .. } =
            derive_readable(&parse_code("struct Edge(Usize1);"), "");
        let expected = "struct Edge(<Usize1 as ::proconio::source::Readable>::Output);";
        assert_same_code(&with[..4], expected);
    }
}
