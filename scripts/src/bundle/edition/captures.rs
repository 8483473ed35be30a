//! Makes a returned `impl Trait` capture every lifetime in scope, as edition 2024 does by itself.
//!
//! ```text
//! fn items(&self) -> impl Iterator<Item = u8>
//!
//! fn items<'fn_0>(&'fn_0 self) -> impl __Captures<(&'fn_0 (),)> + Iterator<Item = u8>
//! ```
//!
//! Every type has the marker trait `__Captures`, so the bound does nothing but mention the
//! lifetimes. That works on any compiler. `use<..>` needs Rust 1.82, and it cannot name the type
//! of an `impl Trait` argument.

use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{
    Kind, Region, Token, at_statement_start, intern, items, mentions, parse_code, shapes,
    starts_with,
};

const MARKER: &str = "__Captures";

pub fn capture_all_lifetimes(library: &mut Vec<Token>) {
    rewrite_deep(library, Region::Code, &[]);
    if mentions(library, &[MARKER]) {
        library.extend(parse_code(&format!(
            "\npub trait {MARKER}<T> {{}} impl<T, U: ?Sized> {MARKER}<T> for U {{}}"
        )));
    }
}

/// If `tokens` are the body of an `impl`, then `impl_lifetimes` are that `impl`'s lifetimes.
fn rewrite_deep(tokens: &mut Vec<Token>, region: Region, impl_lifetimes: &[String]) {
    let mut index = 0;
    while index < tokens.len() {
        let (before, rest) = tokens.split_at(index);
        if region.is_compiled()
            && let Some(item) = ItemWithBody::at(before, rest)
        {
            let body_index = index + item.header_len;
            let mut header = rest[..item.header_len].to_vec();
            let body = &mut tokens[body_index].inner;
            rewrite_item(item.role, &mut header, body, region, impl_lifetimes);
            let after_body = index + header.len() + 1;
            tokens.splice(index..body_index, header);
            index = after_body;
        } else {
            let inside = region.inside(before, &rest[1..]);
            rewrite_deep(&mut tokens[index].inner, inside, &[]);
            index += 1;
        }
    }
}

/// This is a function, an `impl` or a trait that has a `{..}`.
struct ItemWithBody {
    role: ItemRole,
    /// This is the number of tokens from the keyword up to the body.
    header_len: usize,
}

#[derive(Clone, Copy)]
enum ItemRole {
    Function,
    InherentImpl,
    TraitOrItsImpl,
}

impl ItemWithBody {
    /// Reads the item if `rest` starts with its keyword.
    fn at(before: &[Token], rest: &[Token]) -> Option<Self> {
        let keyword = &rest[0];
        // In `fn(u8)` and in `-> impl Trait`, the keyword starts a type.
        let is_function = keyword.is("fn") && !starts_with(rest, &["fn", "("]);
        let is_impl = keyword.is("impl") && at_statement_start(before);
        if !is_function && !is_impl && !keyword.is("trait") {
            return None;
        }
        let header = items::header(rest)?;
        let role = if is_function {
            ItemRole::Function
        } else if is_impl && shapes::position_of(header, "for").is_none() {
            ItemRole::InherentImpl
        } else {
            ItemRole::TraitOrItsImpl
        };
        Some(ItemWithBody { role, header_len: header.len() })
    }
}

fn rewrite_item(
    role: ItemRole,
    header: &mut Vec<Token>,
    body: &mut Vec<Token>,
    region: Region,
    impl_lifetimes: &[String],
) {
    match role {
        ItemRole::Function => {
            capture_in_function(header, region, impl_lifetimes);
            rewrite_deep(body, region, &[]);
        }
        // Without the word `impl` in it, the body has no function that returns an `impl Trait`.
        ItemRole::InherentImpl if !mentions(body, &["impl"]) => {}
        ItemRole::InherentImpl => {
            let lifetimes = name_impl_lifetimes(header);
            rewrite_deep(body, region, &lifetimes);
        }
        // A trait's methods capture everything on every edition. The items inside them do not.
        ItemRole::TraitOrItsImpl => {
            for token in body {
                rewrite_deep(&mut token.inner, region, &[]);
            }
        }
    }
}

/// This is the header of a function or an `impl`, cut into its parts.
///
/// | `name` | `generics` | `types` | `where_clause` |
/// |---|---|---|---|
/// | `fn f` | `<T>` | `(x: &T) -> u8` | `where T: Copy` |
/// | `impl` | `<T>` | `Bag<'_, T>` | `where T: Copy` |
struct HeaderParts {
    name: Vec<Token>,
    generics: Vec<Token>,
    types: Vec<Token>,
    where_clause: Vec<Token>,
}

impl HeaderParts {
    fn split(header: &[Token]) -> Option<Self> {
        let name_len = match header {
            [keyword, ..] if keyword.is("impl") => 1,
            [_fn, dollar, ..] if dollar.is("$") => 3,
            _ => 2,
        };
        let (name, rest) = header.split_at_checked(name_len)?;
        let (generics, rest) = rest.split_at(items::generics_len(rest));
        let where_index = shapes::position_of(rest, "where").unwrap_or(rest.len());
        let (types, where_clause) = rest.split_at(where_index);
        Some(HeaderParts {
            name: name.to_vec(),
            generics: generics.to_vec(),
            types: types.to_vec(),
            where_clause: where_clause.to_vec(),
        })
    }

    fn join(self) -> Vec<Token> {
        [self.name, self.generics, self.types, self.where_clause].concat()
    }

    /// Puts the lifetimes in front of the other generic parameters.
    fn declare_lifetimes(&mut self, lifetimes: &[String]) {
        if lifetimes.is_empty() {
            return;
        }
        let list = lifetimes.join(",") + ",";
        if self.generics.is_empty() {
            self.generics = parse_code(&format!("<{list}>"));
        } else {
            let others = self.generics.split_off(1);
            self.generics.extend(parse_code(&list));
            self.generics.extend(others);
        }
    }

    /// Returns the lifetimes among the generic parameters. They always come first.
    fn declared_lifetimes(&self) -> Vec<String> {
        let mut lifetimes = Vec::new();
        let [_open, parameters @ .., _close] = &self.generics[..] else { return lifetimes };
        for parameter in parameters.split(|token| token.is(",")) {
            match parameter.first() {
                Some(first) if first.is_lifetime() => lifetimes.push(first.text.to_owned()),
                _ => break,
            }
        }
        lifetimes
    }
}

/// Names the elided lifetimes in the header of an `impl`. Returns all lifetimes of the `impl`.
fn name_impl_lifetimes(header: &mut Vec<Token>) -> Vec<String> {
    let Some(mut parts) = HeaderParts::split(header) else { return Vec::new() };
    let mut namer = LifetimeNamer { prefix: "impl", new_names: Vec::new() };
    namer.name_in_type(&mut parts.types);
    parts.declare_lifetimes(&namer.new_names);
    let lifetimes = parts.declared_lifetimes();
    *header = parts.join();
    lifetimes
}

fn capture_in_function(header: &mut Vec<Token>, region: Region, impl_lifetimes: &[String]) {
    let Some(mut parts) = HeaderParts::split(header) else { return };
    let Some((parameters, return_type)) = parts.types.split_first_mut() else { return };
    // A `use<..>` already says what is captured.
    if !mentions(return_type, &["impl"]) || mentions(return_type, &["use"]) {
        return;
    }
    let mut namer = LifetimeNamer { prefix: "fn", new_names: Vec::new() };
    namer.name_in_parameters(&mut parameters.inner);
    parts.declare_lifetimes(&namer.new_names);

    let mut lifetimes = impl_lifetimes.to_vec();
    lifetimes.extend(parts.declared_lifetimes());
    if lifetimes.is_empty() {
        return;
    }
    let mut return_type = parts.types.split_off(1);
    add_marker_bound(&mut return_type, &lifetimes, region);
    parts.types.extend(return_type);
    *header = parts.join();
}

/// Adds the marker trait, with all `lifetimes`, to each `impl Trait` in the type.
fn add_marker_bound(return_type: &mut Vec<Token>, lifetimes: &[String], region: Region) {
    let mut references = String::new();
    for lifetime in lifetimes {
        references += &format!("&{lifetime} (),");
    }
    let root = if region.is_template() { "$crate" } else { "crate" };
    let with_bound = format!("impl {root}::{MARKER}<({references})> +");
    edit::rewrite_deep(return_type, region, &mut |cursor| {
        // In `&impl Trait`, a second bound would need parentheses.
        if !cursor.token().is("impl") || ends_with_reference(cursor.before) {
            return None;
        }
        Some(Edit::replace(1, parse_code(&with_bound)))
    });
}

/// Tells whether `tokens` end with `&`, `&'a` or `&mut`.
fn ends_with_reference(tokens: &[Token]) -> bool {
    tokens.last().is_some_and(|last| last.is_any(&["&", "mut"]) || last.is_lifetime())
}

/// This gives names such as `'fn_0` to elided lifetimes, because a bound can only mention a name.
struct LifetimeNamer {
    prefix: &'static str,
    new_names: Vec<String>,
}

impl LifetimeNamer {
    fn name_in_parameters(&mut self, parameters: &mut Vec<Token>) {
        let mut remaining = std::mem::take(parameters);
        while !remaining.is_empty() {
            let len_with_comma = remaining.len().min(items::field_len(&remaining) + 1);
            let mut pattern: Vec<Token> = remaining.drain(..len_with_comma).collect();
            // An `&` in front of the colon belongs to the pattern. `&self` has no colon.
            let type_start = shapes::position_of(&pattern, ":").unwrap_or(0);
            let mut parameter_type = pattern.split_off(type_start);
            self.name_in_type(&mut parameter_type);
            parameters.extend(pattern);
            parameters.extend(parameter_type);
        }
    }

    fn name_in_type(&mut self, tokens: &mut Vec<Token>) {
        let mut index = 0;
        while index < tokens.len() {
            let token = &tokens[index];
            // The elided lifetimes in a callback's signature belong to the callback.
            if token.is_any(&["fn", "Fn", "FnMut", "FnOnce"]) {
                return;
            }
            let lifetime_is_missing = tokens.get(index + 1).is_some_and(|next| !next.is_lifetime());
            if token.is("&") && lifetime_is_missing {
                let name = self.new_name();
                tokens.insert(index + 1, Token::new(Kind::Lifetime, intern(&name)));
            } else if token.is("'_") {
                tokens[index].text = intern(&self.new_name());
            }
            self.name_in_type(&mut tokens[index].inner);
            index += 1;
        }
    }

    fn new_name(&mut self) -> String {
        let name = format!("'{}_{}", self.prefix, self.new_names.len());
        self.new_names.push(name.clone());
        name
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
