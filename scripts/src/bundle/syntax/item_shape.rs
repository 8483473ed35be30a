//! Recognises an item by its keywords, and finds where it ends.
//!
//! Nothing here checks the rest of the item. A mistake in it is left to rustc.

use super::macros::{self, Call, Definition};
use super::{FragmentKind, Kind, Token, attributes, shapes, starts_with};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum ItemKind {
    Use,
    Module,
    Trait,
    Impl,
    MacroDefinition,
    MacroCall,
    /// This is a function with a body.
    Function,
    /// This is a trait's `fn name();`.
    Signature,
    Constant,
    /// This is a struct, an enum or a union.
    DataType,
    TypeAlias,
    /// This is a `static`, an `extern` block or an `extern crate`.
    Other,
    /// These tokens are not understood.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct ItemShape<'a> {
    /// These are all of the item's tokens, with its attributes.
    pub tokens: &'a [Token],
    pub kind: ItemKind,
    /// This is `None` unless the item declares exactly one name.
    pub name: Option<&'a str>,
}

impl<'a> ItemShape<'a> {
    /// Reads the item that `tokens` start with.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let mut rest = attributes::past_visibility(tokens);
        // This is code under a false `cfg`, or the visibility that a macro has matched.
        while let [first, others @ ..] = rest
            && matches!(first.kind, Kind::Raw | Kind::Fragment(FragmentKind::Vis))
        {
            rest = attributes::past_visibility(others);
        }
        let rest = past_qualifiers(rest);
        let shape = ItemShape::at_macro(rest).or_else(|| ItemShape::at_keyword(rest))?;
        let len = tokens.len() - rest.len() + shape.tokens.len();
        Some(ItemShape { tokens: &tokens[..len], ..shape })
    }

    fn at_macro(tokens: &'a [Token]) -> Option<Self> {
        if let Some(definition) = Definition::at(tokens) {
            let tokens = with_semicolon_if_due(tokens, Definition::LEN)?;
            let name = Some(definition.name);
            return Some(ItemShape { tokens, kind: ItemKind::MacroDefinition, name });
        }
        let tokens = with_semicolon_if_due(tokens, Call::with_path(tokens)?.len())?;
        Some(ItemShape { tokens, kind: ItemKind::MacroCall, name: None })
    }

    fn at_keyword(tokens: &'a [Token]) -> Option<Self> {
        let [keyword, after @ ..] = tokens else { return None };
        let (mut kind, len) = match keyword.text {
            "fn" => (ItemKind::Function, len_to_body(tokens)?),
            "impl" => (ItemKind::Impl, len_to_body(tokens)?),
            "use" => (ItemKind::Use, len_to_semicolon(tokens)?),
            "mod" => (ItemKind::Module, len_to_body(tokens)?),
            "trait" => (ItemKind::Trait, len_to_body(tokens)?),
            "struct" | "enum" | "union" => (ItemKind::DataType, len_to_body(tokens)?),
            "type" => (ItemKind::TypeAlias, len_to_semicolon(tokens)?),
            "const" => (ItemKind::Constant, len_to_semicolon(tokens)?),
            "static" => (ItemKind::Other, len_to_semicolon(tokens)?),
            "extern" => (ItemKind::Other, len_to_body(tokens)?),
            _ => return None,
        };
        // Without a name these words start an expression, as in `const { .. }` or `union.len()`.
        let name = match (keyword.text, after) {
            ("impl" | "use" | "extern", _) => None,
            ("static", [word, name, ..]) if word.is("mut") => Some(name.name()?),
            _ => Some(after.first()?.name()?),
        };
        let tokens = &tokens[..len];
        if kind == ItemKind::Function && shapes::ends_with(tokens, &[";"]) {
            kind = ItemKind::Signature;
        }
        Some(ItemShape { tokens, kind, name })
    }
}

/// Splits a body into its items. The body must not have inner attributes.
pub fn split_items(mut tokens: &[Token]) -> Vec<ItemShape<'_>> {
    let mut items = Vec::new();
    while !tokens.is_empty() {
        let item = ItemShape::at(tokens).unwrap_or_else(|| ItemShape {
            tokens: &tokens[..rough_len(tokens)],
            kind: ItemKind::Unknown,
            name: None,
        });
        tokens = &tokens[item.tokens.len()..];
        items.push(item);
    }
    items
}

/// Counts the tokens up to and including the first `;` or block.
pub fn rough_len(tokens: &[Token]) -> usize {
    match tokens.iter().position(|token| token.is(";") || token.is_block()) {
        Some(end) => end + 1,
        None => tokens.len(),
    }
}

/// Skips words such as the `const unsafe extern "C"` in front of `fn`, `impl` or `trait`.
fn past_qualifiers(mut tokens: &[Token]) -> &[Token] {
    const QUALIFIERS: &[&str] = &["const", "async", "unsafe", "extern"];
    loop {
        match tokens {
            [word, abi, keyword, ..]
                if word.is("extern") && abi.is_literal() && keyword.is("fn") =>
            {
                return &tokens[2..];
            }
            [word, next, ..]
                if word.is_any(QUALIFIERS)
                    && (next.is_any(QUALIFIERS) || next.is_any(&["fn", "impl", "trait"])) =>
            {
                tokens = &tokens[1..];
            }
            _ => return tokens,
        }
    }
}

/// A macro's definition or call has `len` tokens. It needs a `;` too, unless it ends with braces.
fn with_semicolon_if_due(tokens: &[Token], len: usize) -> Option<&[Token]> {
    if tokens[len - 1].is_block() {
        Some(&tokens[..len])
    } else if starts_with(&tokens[len..], &[";"]) {
        Some(&tokens[..=len])
    } else {
        None
    }
}

fn len_to_semicolon(tokens: &[Token]) -> Option<usize> {
    Some(shapes::position_of(tokens, ";")? + 1)
}

/// Counts the tokens up to and including the item's body, or the `;` in its place. The braces in
/// `Array<{ N }>` and in `a_type!{}` are no body.
fn len_to_body(tokens: &[Token]) -> Option<usize> {
    let mut open_angles = 0;
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        open_angles += shapes::angle_change(before, token);
        let is_block =
            token.is_block() || matches!(token.kind, Kind::Fragment(FragmentKind::Block));
        if token.is(";") || (is_block && open_angles <= 0 && macros::callee(before).is_none()) {
            return Some(index + 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::parse_code;

    #[test]
    fn each_kind_of_item_is_read_to_its_end() {
        use ItemKind::*;
        for (item, kind, name) in [
            ("#[a] pub(crate) const unsafe extern \"C\" fn r#f() -> ! {}", Function, Some("f")),
            ("fn f<F: Fn() -> A<{ 1 }>>() -> t!{} where F: Copy {}", Function, Some("f")),
            ("async fn f(&self);", Signature, Some("f")),
            ("const N: A = A { n: if 1 < 2 { 3 } else { 4 } };", Constant, Some("N")),
            ("const _: () = {};", Constant, Some("_")),
            ("static mut S: A = A {};", Other, Some("S")),
            ("struct A<const N: u8 = { 1 }>(u8) where u8: Copy;", DataType, Some("A")),
            ("union U { a: u8 }", DataType, Some("U")),
            ("unsafe impl<T> Send for A<T, { N }> {}", Impl, None),
            ("unsafe trait T: Fn() -> u8 {}", Trait, Some("T")),
            ("unsafe extern \"C\" { fn f(); }", Other, None),
            ("extern crate a as b;", Other, None),
            ("use a::{b, c};", Use, None),
            ("type A: B;", TypeAlias, Some("A")),
            ("mod a;", Module, Some("a")),
            ("macro_rules! m (() => {});", MacroDefinition, Some("m")),
            ("::a::union! {}", MacroCall, None),
        ] {
            let tokens = parse_code(&format!("{item} fn next() {{}} const LAST: u8 = 1;"));
            let shape = ItemShape::at(&tokens).expect(item);
            assert_eq!((shape.kind, shape.name), (kind, name), "{item}");
            assert_eq!(shape.tokens.len(), parse_code(item).len(), "{item}");
        }
    }

    #[test]
    fn an_expression_is_no_item() {
        for code in ["const { 1 };", "unsafe {};", "async move {};", "union.len();", "m!().f();"] {
            assert!(ItemShape::at(&parse_code(code)).is_none(), "{code}");
        }
    }
}
