//! A crate as nested modules of items.

use crate::bundle::syntax::items::{self, Entry};
use crate::bundle::syntax::{Token, attributes};

pub struct Item<'a> {
    pub tokens: &'a [Token],
    pub syntax: Option<syn::Item>,
    /// Of a module, a trait or an `impl`.
    pub children: Vec<Item<'a>>,
}

impl<'a> Item<'a> {
    /// The items in a `{` group, after its inner attributes.
    pub fn all_in(body: &'a Token) -> Vec<Self> {
        items::split(&body.inner[attributes::inner_len(&body.inner)..])
            .into_iter()
            .map(Item::new)
            .collect()
    }

    fn new(Entry { tokens, syntax }: Entry<'a>) -> Self {
        let has_items =
            matches!(syntax, Some(syn::Item::Mod(_) | syn::Item::Impl(_) | syn::Item::Trait(_)));
        let body = tokens.last().filter(|last| has_items && last.is("{"));
        Item { tokens, syntax, children: body.map(Item::all_in).unwrap_or_default() }
    }

    /// The name that this item declares, if it declares just one.
    pub fn name(&self) -> Option<&'a str> {
        use syn::Item::*;
        let head = attributes::past_visibility(self.tokens);
        let ident = match &self.syntax {
            Some(Const(item)) => &item.ident,
            Some(Enum(item)) => &item.ident,
            Some(Fn(item)) => &item.sig.ident,
            Some(Macro(item)) => item.ident.as_ref()?,
            Some(Mod(item)) => &item.ident,
            Some(Static(item)) => &item.ident,
            Some(Struct(item)) => &item.ident,
            Some(Trait(item)) => &item.ident,
            Some(Type(item)) => &item.ident,
            Some(Union(item)) => &item.ident,
            // A trait's members without a body are no items to syn.
            Some(Verbatim(_)) | None => {
                let keyword = ["fn", "const", "type"]
                    .iter()
                    .find_map(|word| head.iter().position(|token| token.is(word)));
                return head.get(keyword? + 1)?.name();
            }
            _ => return None,
        };
        head.iter().find(|token| *ident == token.text)?.name()
    }

    /// A struct, enum, union or trait: something with an identity, unlike an alias.
    pub fn is_nominal(&self) -> bool {
        use syn::Item::*;
        matches!(self.syntax, Some(Struct(_) | Enum(_) | Union(_) | Trait(_)))
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        attributes::leading(self.tokens).any(|found| found.is(name))
    }

    /// Everything but the final `{ .. }`.
    pub fn header(&self) -> &'a [Token] {
        &self.tokens[..self.tokens.len() - 1]
    }
}
