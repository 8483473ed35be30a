//! Splits a library into nested items, and numbers those that rustc is asked about.

use super::expand::Expander;
use crate::bundle::crates::Crates;
use crate::bundle::graph::CrateId;
use crate::bundle::syntax::items::{self, Entry};
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::{Token, attributes, shapes};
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

pub enum ItemKind {
    Use,
    Module,
    Trait,
    /// syn has parsed the header only.
    Impl(Box<syn::ItemImpl>),
    MacroDefinition,
    MacroCall,
    /// This is a function with a body.
    Function,
    Constant,
    /// This is a struct, an enum or a union.
    DataType,
    TypeAlias,
    /// This is a `static`, an `extern` block or an `extern crate`.
    Other,
    /// syn does not take this for an item. A trait's members without a body are of this kind.
    Unknown,
}

pub struct Item<'a> {
    /// These are all of the item's tokens, with its attributes.
    pub tokens: &'a [Token],
    pub kind: ItemKind,
    /// This is `None` unless the item declares exactly one name.
    pub name: Option<&'a str>,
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
        items::split(content).into_iter().map(Item::new).collect()
    }

    fn new(entry: Entry<'a>) -> Self {
        let Entry { tokens, syntax } = entry;
        let name = declared_name(tokens, syntax.as_ref());
        let kind = match syntax {
            Some(syntax) => kind_of(syntax),
            None => ItemKind::Unknown,
        };
        let mut children = Vec::new();
        if matches!(kind, ItemKind::Module | ItemKind::Trait | ItemKind::Impl(_))
            && let Some(body) = tokens.last()
            && body.is_block()
        {
            children = Item::all_in(body);
        }
        Item { tokens, kind, name, children, expansion: None, id: None }
    }

    /// Tells whether this is a struct, an enum, a union or a trait. Unlike an alias, such an item
    /// defines something new.
    pub fn is_type_or_trait(&self) -> bool {
        matches!(self.kind, ItemKind::DataType | ItemKind::Trait)
    }

    /// Returns all tokens of a trait or an `impl` except its final `{..}`.
    pub fn header(&self) -> &'a [Token] {
        &self.tokens[..self.tokens.len() - 1]
    }

    /// Returns the call, if this item is one.
    pub fn macro_call(&self) -> Option<Call<'a>> {
        Call::with_path(attributes::past_visibility(self.tokens))
    }

    /// Tells whether this is a function, with a body or without.
    fn is_function(&self) -> bool {
        for token in attributes::past_visibility(self.tokens) {
            if token.is("fn") {
                return true;
            }
            // Only keywords and an ABI's string can stand in front of a function's `fn`.
            if token.name().is_some() && !token.is("async") {
                return false;
            }
        }
        false
    }
}

fn kind_of(syntax: syn::Item) -> ItemKind {
    match syntax {
        syn::Item::Use(_) => ItemKind::Use,
        syn::Item::Mod(_) => ItemKind::Module,
        syn::Item::Trait(_) => ItemKind::Trait,
        syn::Item::Impl(block) => ItemKind::Impl(Box::new(block)),
        syn::Item::Macro(item) if item.ident.is_some() => ItemKind::MacroDefinition,
        syn::Item::Macro(_) => ItemKind::MacroCall,
        syn::Item::Fn(_) => ItemKind::Function,
        syn::Item::Const(_) => ItemKind::Constant,
        syn::Item::Struct(_) | syn::Item::Enum(_) | syn::Item::Union(_) => ItemKind::DataType,
        syn::Item::Type(_) => ItemKind::TypeAlias,
        syn::Item::Verbatim(_) => ItemKind::Unknown,
        _ => ItemKind::Other,
    }
}

fn declared_name<'a>(tokens: &'a [Token], syntax: Option<&syn::Item>) -> Option<&'a str> {
    let from_keyword = attributes::past_visibility(tokens);
    let ident = match syntax {
        Some(syn::Item::Const(item)) => &item.ident,
        Some(syn::Item::Enum(item)) => &item.ident,
        Some(syn::Item::Fn(item)) => &item.sig.ident,
        Some(syn::Item::Macro(item)) => item.ident.as_ref()?,
        Some(syn::Item::Mod(item)) => &item.ident,
        Some(syn::Item::Static(item)) => &item.ident,
        Some(syn::Item::Struct(item)) => &item.ident,
        Some(syn::Item::Trait(item)) => &item.ident,
        Some(syn::Item::Type(item)) => &item.ident,
        Some(syn::Item::Union(item)) => &item.ident,
        Some(syn::Item::Verbatim(_)) | None => return name_of_bodiless_member(from_keyword),
        Some(_) => return None,
    };
    // The name is taken from our own token, which lives longer than syn's tree.
    let index = shapes::position_of(from_keyword, &ident.to_string())?;
    from_keyword[index].name()
}

/// Reads the name in a trait's `fn name();`, `const NAME: T;` or `type Name;`.
fn name_of_bodiless_member(tokens: &[Token]) -> Option<&str> {
    for keyword in ["fn", "const", "type"] {
        if let Some(index) = shapes::position_of(tokens, keyword) {
            return tokens.get(index + 1)?.name();
        }
    }
    None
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
            match &item.kind {
                ItemKind::Module => self.number_items(&mut item.children),
                ItemKind::Impl(block) if block.trait_.is_none() => {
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
            if member.is_function() {
                self.number_item(member);
                methods.extend(member.id);
            }
        }
        item.id = Some(ItemId(self.0.len()));
        self.0.push(Declaration { name, is_type_or_trait: item.is_type_or_trait(), methods });
    }
}
