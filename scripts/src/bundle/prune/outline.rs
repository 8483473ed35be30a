//! A crate as nested modules of items.

use crate::bundle::syntax::items::{self, Entry};
use crate::bundle::syntax::{Token, attributes};

/// Numbers the items whose uses rustc is asked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub usize);

/// What is known of a numbered item.
pub struct Declaration<'a> {
    pub name: &'a str,
    pub is_nominal: bool,
    /// Of a trait.
    pub methods: Vec<(&'a str, ItemId)>,
}

pub struct Item<'a> {
    pub tokens: &'a [Token],
    pub syntax: Option<syn::Item>,
    /// Of a module, a trait or an `impl`.
    pub children: Vec<Item<'a>>,
    /// What a macro call makes, if that is understood.
    pub made: Option<Vec<Item<'a>>>,
    pub id: Option<ItemId>,
}

/// Gives an id to each item that only a reference to it can make matter.
pub fn number<'a>(items: &mut [Item<'a>], declarations: &mut Vec<Declaration<'a>>) {
    for item in items {
        match &item.syntax {
            Some(syn::Item::Mod(_)) => number(&mut item.children, declarations),
            Some(syn::Item::Impl(block)) if block.trait_.is_none() => {
                number(&mut item.children, declarations)
            }
            Some(syn::Item::Macro(_) | syn::Item::Verbatim(_)) | None => {}
            Some(_) => item.declare(declarations),
        }
    }
}

/// The macro calls that stand where a module's items do.
pub fn macro_calls<'a, 'b>(items: &'b mut [Item<'a>]) -> Vec<&'b mut Item<'a>> {
    let calls = items.iter_mut().flat_map(|item| match &item.syntax {
        Some(syn::Item::Mod(_)) => macro_calls(&mut item.children),
        Some(syn::Item::Macro(call)) if call.ident.is_none() => vec![item],
        _ => Vec::new(),
    });
    calls.collect()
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
        let children = body.map(Item::all_in).unwrap_or_default();
        Item { tokens, syntax, children, made: None, id: None }
    }

    fn declare(&mut self, declarations: &mut Vec<Declaration<'a>>) {
        let Some(name) = self.name().filter(|&name| name != "_") else { return };
        let methods = self.children.iter_mut().filter(|it| it.is_function()).filter_map(|method| {
            method.declare(declarations);
            method.name().zip(method.id)
        });
        let methods = methods.collect();
        self.id = Some(ItemId(declarations.len()));
        declarations.push(Declaration { name, is_nominal: self.is_nominal(), methods });
    }

    /// With a body or without.
    pub fn is_function(&self) -> bool {
        let head = attributes::past_visibility(self.tokens);
        head.iter()
            .find(|token| token.is("fn") || token.name().is_some_and(|it| it != "async"))
            .is_some_and(|token| token.is("fn"))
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

    /// Everything but the final `{ .. }`.
    pub fn header(&self) -> &'a [Token] {
        &self.tokens[..self.tokens.len() - 1]
    }
}
