//! Imitates `#[derive_readable]`, which lets `input!` read a struct.
//!
//! ```text
//! #[derive_readable] struct Edge { to: Usize1 }
//!
//! struct Edge { to: <Usize1 as Readable>::Output }
//! impl Readable for Edge { fn read(source) -> Self { Self { to: Usize1::read(source) } } }
//! ```

use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::print::{ONE_LINE, to_text};
use crate::bundle::syntax::{Token, attributes, escaped, items, parse_code, refusal_item};

/// Rewrites the struct that `tokens` start with, and adds its `impl`.
pub fn expand(tokens: &[Token], stand_in_call: &str) -> Option<Edit> {
    let last_index = tokens.iter().position(|token| token.is_block() || token.is(";"))?;
    let item = &tokens[..=last_index];
    let from_keyword = attributes::past_visibility(item);
    let [keyword, name, fields, semicolon @ ..] = from_keyword else {
        return Some(refuse(item));
    };
    let has_generics = fields.is("<");
    if !keyword.is("struct") || has_generics {
        return Some(refuse(item));
    }

    let mut fields = fields.clone();
    let initializers = replace_field_types(&mut fields);
    let attributes_and_visibility = &item[..item.len() - from_keyword.len()];
    let mut replacement = attributes_and_visibility.to_vec();
    replacement.extend([keyword.clone(), name.clone(), fields]);
    replacement.extend_from_slice(semicolon);
    replacement.extend(readable_impl(name.text, &initializers, stand_in_call));
    Some(Edit::replace(item.len(), replacement))
}

fn refuse(item: &[Token]) -> Edit {
    Edit::replace(item.len(), refusal_item("#[derive_readable] needs a struct without generics"))
}

/// Changes each field's type to what that type reads as. Returns a `field: value` for each field,
/// whose value is read from the input.
fn replace_field_types(fields: &mut Token) -> Vec<String> {
    let has_names = fields.is_block();
    let mut initializers = Vec::new();
    edit::rewrite(&mut fields.inner, |_, rest| {
        let field = &rest[..items::field_len(rest)];
        let mut field_type = attributes::past_visibility(field);
        let mut label = initializers.len().to_string();
        if has_names {
            let [name, _colon, after_colon @ ..] = field_type else { return None };
            label = escaped(name.name()?);
            field_type = after_colon;
        }
        let type_place = field_type.first()?.place;
        let readable =
            format!("<{} as ::proconio::source::Readable>", to_text(field_type, ONE_LINE));
        initializers.push(format!("{label}: {readable}::read(source)"));

        let mut new_type = parse_code(&format!("{readable}::Output"));
        new_type[0].place = type_place;
        let mut new_field = field[..field.len() - field_type.len()].to_vec();
        new_field.extend(new_type);
        Some(Edit::replace(field.len(), new_field))
    });
    initializers
}

fn readable_impl(name: &str, initializers: &[String], stand_in_call: &str) -> Vec<Token> {
    let initializers = initializers.join(", ");
    parse_code(&format!(
        " impl ::proconio::source::Readable for {name} {{ type Output = Self; \
         #[allow(unused_variables)] \
         fn read<__R: ::std::io::BufRead, __S: ::proconio::source::Source<__R>>(source: &mut __S) \
         -> Self {{ {stand_in_call} Self {{ {initializers} }} }} }}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::assert_same_code;

    #[test]
    fn a_readable_struct_holds_what_its_fields_read_as() {
        let edit = expand(&parse_code("struct Edge(Usize1);"), "").unwrap();
        let expected = "struct Edge(<Usize1 as ::proconio::source::Readable>::Output);";
        assert_same_code(&edit.replacement[..4], expected);
    }
}
