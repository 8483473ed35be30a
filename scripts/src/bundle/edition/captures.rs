//! Makes a returned `impl Trait` capture every lifetime in scope, as edition 2024 does by itself.
//!
//! A marker trait does that on any compiler. `use<..>` needs Rust 1.82, and cannot name the type of
//! an `impl Trait` argument.

use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::items::{field_len, generics_len};
use crate::bundle::syntax::{
    Kind, Region, Token, at_statement_start, mentions, parse_code, starts_with,
};

const MARKER: &str = "__Captures";

pub fn capture_all_lifetimes(root: &mut Vec<Token>) {
    descend(root, Region::Code, &[]);
    if mentions(root, &[MARKER]) {
        root.extend(parse_code(&format!(
            "\npub trait {MARKER}<T> {{}} impl<T, U: ?Sized> {MARKER}<T> for U {{}}"
        )));
    }
}

/// `outer` are the lifetimes of the `impl` that `tokens` are the body of.
fn descend(tokens: &mut Vec<Token>, region: Region, outer: &[String]) {
    let mut at = 0;
    while at < tokens.len() {
        let (before, rest) = tokens.split_at(at);
        let is_block = rest[0].is("trait") || (rest[0].is("impl") && at_statement_start(before));
        let is_item = region.is_compiled() && (is_block || rest[0].is("fn"));
        let Some(len) = is_item.then(|| header_len(rest)).flatten() else {
            let inside = region.inside(before, &rest[1..]);
            descend(&mut tokens[at].inner, inside, &[]);
            at += 1;
            continue;
        };
        let (mut header, body) = (rest[..len].to_vec(), &rest[len].inner);
        let mut lifetimes = Vec::new();
        // A trait's methods capture everything in every edition.
        let of_trait = is_block && header.iter().any(|it| it.is("trait") || it.is("for"));
        if !is_block {
            capture(&mut header, region, outer);
        } else if !of_trait && mentions(body, &["impl"]) {
            let mut names = NewLifetimes { prefix: "impl", names: Vec::new() };
            let end = header.iter().position(|it| it.is("where")).unwrap_or(header.len());
            let kind = (1 + generics_len(&header[1..])).min(end)..end;
            let mut named = header[kind.clone()].to_vec();
            names.name_in_type(&mut named);
            header.splice(kind, named);
            names.declare(&mut header, 1);
            lifetimes = declared_lifetimes(&header[1..]);
        }
        let body = at + header.len();
        tokens.splice(at..at + len, header);
        match of_trait {
            true => {
                tokens[body].inner.iter_mut().for_each(|it| descend(&mut it.inner, region, &[]))
            }
            false => descend(&mut tokens[body].inner, region, &lifetimes),
        }
        at = body + 1;
    }
}

/// Up to the body. `None` for a function pointer's type, and without a body.
fn header_len(item: &[Token]) -> Option<usize> {
    let len = item.iter().position(|token| token.is("{") || token.is(";"))?;
    (item[len].is("{") && !starts_with(item, &["fn", "("])).then_some(len)
}

/// The lifetime parameters of a leading `<..>`. They come before all others.
fn declared_lifetimes(tokens: &[Token]) -> Vec<String> {
    let parameters = tokens.get(1..generics_len(tokens)).unwrap_or(&[]).split(|it| it.is(","));
    let firsts = parameters.map_while(|it| it.first().filter(|it| it.kind == Kind::Lifetime));
    firsts.map(|lifetime| lifetime.text.clone()).collect()
}

fn capture(signature: &mut Vec<Token>, region: Region, outer: &[String]) {
    let generics = if starts_with(signature, &["fn", "$"]) { 3 } else { 2 };
    let output = |signature: &[Token]| {
        let start = generics + generics_len(signature.get(generics..)?) + 1;
        let end = signature.iter().position(|token| token.is("where"));
        Some(start..end.unwrap_or(signature.len())).filter(|range| range.start < range.end)
    };
    let Some(written) = output(signature) else { return };
    let says = |word| mentions(&signature[written.clone()], &[word]);
    if !says("impl") || says("use") {
        return;
    }
    let mut names = NewLifetimes { prefix: "fn", names: Vec::new() };
    names.name_in_parameters(&mut signature[written.start - 1].inner);
    names.declare(signature, generics);
    let lifetimes = [outer, &declared_lifetimes(&signature[generics..])].concat();
    let Some(range) = output(signature).filter(|_| !lifetimes.is_empty()) else { return };
    let references: String = lifetimes.iter().map(|name| format!("&{name} (),")).collect();
    let root = if region.is_template() { "$crate" } else { "crate" };
    let mut returned = signature[range.clone()].to_vec();
    edit::rewrite_deep(&mut returned, region, &mut |cursor| {
        // Behind a reference, a second bound would need brackets.
        let is_borrowed = cursor
            .before
            .last()
            .is_some_and(|it| it.is_any(&["&", "mut"]) || it.kind == Kind::Lifetime);
        (cursor.token().is("impl") && !is_borrowed).then(|| {
            Some(Edit::replace(1, parse_code(&format!("impl {root}::{MARKER}<({references})> +"))))
        })?
    });
    signature.splice(range, returned);
}

/// Names for elided lifetimes, which a bound cannot mention otherwise.
struct NewLifetimes {
    prefix: &'static str,
    names: Vec<String>,
}

impl NewLifetimes {
    fn name_in_parameters(&mut self, parameters: &mut Vec<Token>) {
        let mut rest = std::mem::take(parameters);
        while !rest.is_empty() {
            let mut parameter: Vec<_> =
                rest.drain(..rest.len().min(field_len(&rest) + 1)).collect();
            // Before the colon, `&` is a pattern. `&self` has no colon.
            let colon = parameter.iter().position(|token| token.is(":")).unwrap_or(0);
            let mut kind = parameter.split_off(colon);
            self.name_in_type(&mut kind);
            parameters.extend(parameter.into_iter().chain(kind));
        }
    }

    fn name_in_type(&mut self, kind: &mut Vec<Token>) {
        let mut at = 0;
        // The references of a callback are its own.
        while kind.get(at).is_some_and(|it| !it.is_any(&["fn", "Fn", "FnMut", "FnOnce"])) {
            if kind[at].is("&") && kind.get(at + 1).is_some_and(|it| it.kind != Kind::Lifetime) {
                kind.insert(at + 1, Token::new(Kind::Lifetime, "'_"));
            } else if kind[at].is("'_") {
                kind[at].text = format!("'{}_{}", self.prefix, self.names.len());
                self.names.push(kind[at].text.clone());
            }
            self.name_in_type(&mut kind[at].inner);
            at += 1;
        }
    }

    /// `generics` is where the header's `<` stands, or would.
    fn declare(self, header: &mut Vec<Token>, generics: usize) {
        let list: String = self.names.iter().map(|name| format!("{name},")).collect();
        if starts_with(&header[generics..], &["<"]) {
            header.splice(generics + 1..generics + 1, parse_code(&list));
        } else if !list.is_empty() {
            header.splice(generics..generics, parse_code(&format!("<{list}>")));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn elided_lifetimes_are_named_and_captured() {
        let mut tokens = parse_code("impl A<'_> { fn f(&self, g: fn(&u8)) -> impl B {} }");
        capture_all_lifetimes(&mut tokens);
        assert_same_code(
            &tokens,
            "impl<'impl_0,> A<'impl_0> {
                fn f<'fn_0,>(&'fn_0 self, g: fn(&u8))
                    -> impl crate::__Captures<(&'impl_0 (), &'fn_0 (),)> + B {}
            }
            pub trait __Captures<T> {} impl<T, U: ?Sized> __Captures<T> for U {}",
        );
    }
}
