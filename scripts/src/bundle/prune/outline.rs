//! Splits a library into nested items, and numbers those that rustc is asked about.

use super::expand::Expander;
use crate::bundle::crates::Crates;
use crate::bundle::graph::CrateId;
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::{ItemKind, ItemShape, Token, attributes, items, split_items};
use serde::{Deserialize, Serialize};

pub struct LibraryOutline<'a> {
    pub id: CrateId,
    /// This is the library's code, as a `{` group.
    pub body: &'a Token,
    pub items: Vec<Item<'a>>,
    /// This is true if rustc compiles a draft and sees every use of this library in it.
    pub fully_checked_by_rustc: bool,
}

impl<'a> LibraryOutline<'a> {
    pub fn all_in(crates: &'a Crates) -> Vec<Self> {
        let mut libraries = Vec::new();
        for (&id, body) in &crates.libraries {
            let items = Item::all_in(body);
            libraries.push(LibraryOutline { id, body, items, fully_checked_by_rustc: false });
        }
        libraries
    }
}

pub struct Item<'a> {
    /// These are all of the item's tokens, with its attributes.
    pub tokens: &'a [Token],
    pub kind: ItemKind,
    /// This is `None` unless the item declares exactly one name.
    pub name: Option<&'a str>,
    /// This is `None` unless the item is an `impl` whose header syn understands.
    pub impl_header: Option<Box<syn::ItemImpl>>,
    /// These are the items inside a module, a trait or an `impl`.
    pub children: Vec<Item<'a>>,
    /// These are the items that a macro call expands to, if the call is understood.
    pub expansion: Option<Vec<Item<'a>>>,
    /// This is `None` unless rustc is asked who uses the item.
    pub id: Option<ItemId>,
}

impl<'a> Item<'a> {
    /// Returns the items in a `{` group, after its inner attributes.
    fn all_in(body: &'a Token) -> Vec<Self> {
        let content = &body.inner[attributes::inner_len(&body.inner)..];
        split_items(content).into_iter().map(Item::new).collect()
    }

    fn new(shape: ItemShape<'a>) -> Self {
        let ItemShape { tokens, kind, name } = shape;
        let mut children = Vec::new();
        if matches!(kind, ItemKind::Module | ItemKind::Trait | ItemKind::Impl)
            && let Some(body) = tokens.last()
            && body.is_block()
        {
            children = Item::all_in(body);
        }
        let impl_header = match kind {
            ItemKind::Impl => items::impl_header(tokens).map(Box::new),
            _ => None,
        };
        Item { tokens, kind, name, impl_header, children, expansion: None, id: None }
    }

    /// Tells whether this is a struct, an enum, a union or a trait. Unlike an alias, such an item
    /// defines something new.
    pub fn is_type_or_trait(&self) -> bool {
        matches!(self.kind, ItemKind::DataType | ItemKind::Trait)
    }

    /// Tells whether this is an `impl` without a trait.
    fn is_inherent_impl(&self) -> bool {
        self.impl_header.as_ref().is_some_and(|header| header.trait_.is_none())
    }

    /// Returns all tokens of a trait or an `impl` except its final `{..}`.
    pub fn header(&self) -> &'a [Token] {
        &self.tokens[..self.tokens.len() - 1]
    }

    /// Returns the call, if this item is one.
    pub fn macro_call(&self) -> Option<Call<'a>> {
        Call::with_path(attributes::past_visibility(self.tokens))
    }
}

/// Returns the macro calls that stand among the items of these modules, at any depth.
fn collect_macro_calls<'a, 'b>(items: &'b mut [Item<'a>], calls: &mut Vec<&'b mut Item<'a>>) {
    for item in items {
        match item.kind {
            ItemKind::Module => collect_macro_calls(&mut item.children, calls),
            ItemKind::MacroCall => calls.push(item),
            _ => {}
        }
    }
}

fn macro_calls<'a, 'b>(libraries: &'b mut [LibraryOutline<'a>]) -> Vec<&'b mut Item<'a>> {
    let mut calls = Vec::new();
    for library in libraries {
        collect_macro_calls(&mut library.items, &mut calls);
    }
    calls
}

/// Expands each macro call that stands as an item. A call that is not understood gives `None`.
pub fn expand_macro_calls(
    libraries: &mut [LibraryOutline],
    expander: &Expander,
) -> Vec<Option<Token>> {
    let mut expansions = Vec::new();
    for item in macro_calls(libraries) {
        expansions.push(item.macro_call().and_then(|call| expander.expand(call)));
    }
    expansions
}

/// Stores the result of [`expand_macro_calls`] in the calls. This is a step of its own, because an
/// [`Item`] only borrows its tokens.
pub fn attach_expansions<'a>(
    mut libraries: Vec<LibraryOutline<'a>>,
    expansions: &'a [Option<Token>],
) -> Vec<LibraryOutline<'a>> {
    for (item, expansion) in macro_calls(&mut libraries).into_iter().zip(expansions) {
        item.expansion = expansion.as_ref().map(Item::all_in);
    }
    libraries
}

/// The number by which rustc reports the uses of an item. It is an index into [`Declarations`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub usize);

/// Describes a numbered item.
pub struct Declaration<'a> {
    pub name: &'a str,
    pub is_type_or_trait: bool,
    /// This is empty unless the item is a trait.
    pub methods: Vec<ItemId>,
}

/// Lists all numbered items.
#[derive(Default)]
pub struct Declarations<'a>(Vec<Declaration<'a>>);

impl<'a> Declarations<'a> {
    pub fn get(&self, id: ItemId) -> &Declaration<'a> {
        &self.0[id.0]
    }

    /// Numbers each item that matters only if some code refers to it.
    pub fn number_items(&mut self, items: &mut [Item<'a>]) {
        for item in items {
            match item.kind {
                ItemKind::Module => self.number_items(&mut item.children),
                ItemKind::Impl if item.is_inherent_impl() => {
                    self.number_items(&mut item.children);
                }
                ItemKind::MacroDefinition | ItemKind::MacroCall | ItemKind::Unknown => {}
                _ => self.number_item(item),
            }
        }
    }

    fn number_item(&mut self, item: &mut Item<'a>) {
        let Some(name) = item.name else { return };
        if name == "_" {
            return;
        }
        let mut methods = Vec::new();
        for member in &mut item.children {
            if matches!(member.kind, ItemKind::Function | ItemKind::Signature) {
                self.number_item(member);
                methods.extend(member.id);
            }
        }
        item.id = Some(ItemId(self.0.len()));
        self.0.push(Declaration { name, is_type_or_trait: item.is_type_or_trait(), methods });
    }
}
