//! Replaces `#[macro_export]`, which would put the macros of all libraries into one namespace.
//!
//! Each exported macro gets a *wrapper*, which is a module after its definition that imports it. In
//! there the name can only mean the macro, even if a module or a function has the same name. Each
//! enclosing module imports the wrapper, and the library's root imports the macro from it.
//!
//! ```text
//! mod grid {                            mod grid {
//!     #[macro_export]                       macro_rules! grid { .. }
//!     macro_rules! grid { .. }    =>        pub(crate) mod __m_grid { pub(crate) use grid; }
//! }                                     }
//!                                       pub(crate) use self::grid::__m_grid;
//!                                       pub(crate) use __m_grid::grid;
//! ```

use super::judge_crates;
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::{self, Definition};
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::walk::Cursor;
use crate::bundle::syntax::{Region, Token, escaped, items, mentions, parse_code};

/// `use` cannot tell a macro with one of these names from the built-in attribute.
#[rustfmt::skip]
const ATTRIBUTE_NAMES: &[&str] = &[
    "allow", "cold", "deny", "deprecated", "doc", "expect", "feature", "forbid", "ignore", "inline",
    "link", "path", "repr", "used", "warn",
];

pub fn replace_macro_export(root: &mut Vec<Token>) {
    for exported in replace_in(root, Region::Code) {
        root.extend(exported.items_at_root());
    }
}

pub fn wrapper_name(macro_name: &str) -> String {
    format!("__m_{macro_name}")
}

fn wrapper_text(macro_name: &str, import: &str) -> String {
    let wrapper = format!("pub(crate) mod {} {{ {import} }}", wrapper_name(macro_name));
    if judge_crates::is_offered(macro_name) || macros::is_std(macro_name) {
        // Without this attribute, `use smallvec;` would import the judge's crate `smallvec` too,
        // and an older rustc would call `use println;` ambiguous.
        return format!("#[no_implicit_prelude] {wrapper}");
    }
    wrapper
}

/// An exported macro that is being imported from module to module, up to the library's root.
struct ExportedMacro {
    name: String,
    /// The `cfg` attributes of the macro and of the modules that it has left so far.
    conditions: String,
    /// The tokens from `macro_rules` to the arms.
    definition: Vec<Token>,
    /// This is true if no import can reach the definition. The wrapper then goes to the root, and
    /// holds a copy of the macro.
    needs_copy: bool,
}

impl ExportedMacro {
    /// Moves out of `group`, which follows `before`. Returns the import that this takes, if any.
    fn leave_group(&mut self, before: &[Token], group: &Token, inside: Region) -> Vec<Token> {
        let Some(module) = items::module_name(before) else {
            // No path leads into a block. The brackets of a macro call are no obstacle.
            if inside == Region::Code {
                self.needs_copy = true;
            }
            return Vec::new();
        };
        let outer = attributes::preceding(items::before_module(before));
        let inner = attributes::leading(&group.inner).filter(|attribute| attribute.is_inner);
        self.conditions += &conditions_text(outer.chain(inner));
        if self.needs_copy {
            return Vec::new();
        }
        let path = format!("self::{}::{}", escaped(module), wrapper_name(&self.name));
        parse_code(&format!("\n{}pub(crate) use {path};", self.conditions))
    }

    fn is_same_as(&self, other: &ExportedMacro) -> bool {
        self.name == other.name && self.conditions == other.conditions
    }

    fn items_at_root(&self) -> Vec<Token> {
        let conditions = &self.conditions;
        let wrapper = wrapper_name(&self.name);
        let name = escaped(&self.name);
        let mut items = Vec::new();
        if self.needs_copy {
            items.extend(parse_code(&format!("\n{conditions}pub(crate) mod {wrapper}")));
            items.push(Token::block(self.copy_with_import()));
        }
        items.extend(parse_code(&format!("\n{conditions}pub(crate) use {wrapper}::{name};")));
        items
    }

    /// Builds `macro_rules! copy { .. } pub(crate) use copy as name;`.
    fn copy_with_import(&self) -> Vec<Token> {
        let mut items = self.definition.clone();
        items[Definition::NAME_INDEX].text = "copy";
        if !items[Definition::ARMS_INDEX].is_block() {
            items.extend(parse_code(";"));
        }
        items.extend(parse_code(&format!(" pub(crate) use copy as {};", escaped(&self.name))));
        items
    }
}

/// Rewrites the exported macros in `tokens`, at any depth, and returns them.
fn replace_in(tokens: &mut Vec<Token>, region: Region) -> Vec<ExportedMacro> {
    let mut exports: Vec<ExportedMacro> = Vec::new();
    if !mentions(tokens, &["macro_export"]) {
        return exports;
    }
    let mut imports = Vec::new();
    edit::each_group(tokens, region, |before, group, inside| {
        for mut exported in replace_in(&mut group.inner, inside) {
            imports.extend(exported.leave_group(before, group, inside));
            // Each branch of a `cfg_if!` may define the same macro.
            if !exports.iter().any(|other| other.is_same_as(&exported)) {
                exports.push(exported);
            }
        }
    });
    tokens.append(&mut imports);
    if region.is_compiled() {
        edit::rewrite(tokens, |before, rest| {
            replace_at(Cursor { before, rest, region }, &mut exports)
        });
    }
    exports
}

/// Removes a `#[macro_export]` at the cursor, and puts an import of the macro after its definition.
fn replace_at(cursor: Cursor, exports: &mut Vec<ExportedMacro>) -> Option<Edit> {
    let macro_export = Attribute::at(cursor.rest)?;
    if !macro_export.is("macro_export") {
        return None;
    }
    let attributes_len = attributes::leading_len(cursor.rest);
    let definition = definition_tokens(&cursor.rest[attributes_len..])?;
    let [_keyword, _bang, name_tokens @ .., arms] = definition else { return None };
    let earlier_attributes = attributes::preceding(cursor.before);
    let conditions = conditions_text(earlier_attributes.chain(attributes::leading(cursor.rest)));
    let mut import = format!("pub(crate) use {};", to_text(name_tokens, Style::Compact).trim());

    // A macro that another macro defines gets no wrapper. It is exported where that one is called.
    if cursor.region.is_outside_definitions()
        && let Some(Definition { name, .. }) = Definition::at(definition)
    {
        let needs_copy = ATTRIBUTE_NAMES.contains(&name);
        exports.push(ExportedMacro {
            name: name.to_owned(),
            conditions: conditions.clone(),
            definition: definition.to_vec(),
            needs_copy,
        });
        if needs_copy {
            return Some(Edit::remove(macro_export.len));
        }
        import = wrapper_text(name, &import);
    }

    let semicolon_len = if arms.is_block() { 0 } else { 1 };
    let item_len = attributes_len + definition.len() + semicolon_len;
    let mut replacement = cursor.rest.get(macro_export.len..item_len)?.to_vec();
    replacement.extend(parse_code(&format!("\n{conditions}{import}")));
    Some(Edit::replace(item_len, replacement))
}

/// Returns the `macro_rules! name { .. }` or `macro_rules! $name { .. }` that `tokens` start with.
fn definition_tokens(tokens: &[Token]) -> Option<&[Token]> {
    for len in [Definition::LEN, Definition::LEN + 1] {
        let definition = tokens.get(..len)?;
        let (arms, head) = definition.split_last()?;
        if arms.is_group() && macros::definition_start(head) == Some(0) {
            return Some(definition);
        }
    }
    None
}

fn conditions_text<'a>(attributes: impl Iterator<Item = Attribute<'a>>) -> String {
    to_text(&attributes::conditions(attributes), Style::Compact)
}
