//! Replaces `#[macro_export]`, which would put every library's macros into one namespace.
//!
//! Each exported macro gets a *holder*: a module right after its definition that imports it. There
//! the name can only mean the macro, even if a module or a function beside it has the same name. Each
//! module around it imports the holder, and the library's root imports the macro from that.

use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::{self, Definition};
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::walk::Cursor;
use crate::bundle::syntax::{Kind, Region, Token, escaped, items, parse_code};

/// `use` cannot tell a macro with such a name from the built-in attribute.
#[rustfmt::skip]
const ATTRIBUTE_NAMES: &[&str] = &[
    "allow", "cold", "deny", "deprecated", "doc", "expect", "feature", "forbid", "ignore", "inline",
    "link", "path", "repr", "used", "warn",
];

pub fn replace_macro_export(root: &mut Vec<Token>) {
    for export in replace_in(root, Region::Code) {
        root.extend(export.at_root());
    }
}

pub fn holder(name: &str) -> String {
    format!("__m_{name}")
}

fn conditions<'a>(found: impl Iterator<Item = Attribute<'a>>) -> String {
    to_text(&attributes::conditions(found), Style::Compact)
}

/// An exported macro on its way up to the library's root.
struct Export {
    name: String,
    /// The `cfg` attributes of the macro and of the modules around it.
    conditions: String,
    definition: Vec<Token>,
    /// No import can reach the definition, so the holder is made at the root, with a copy.
    needs_copy: bool,
}

impl Export {
    /// Takes it out of `group`, and returns the import that this needs.
    fn leave(&mut self, before: &[Token], group: &Token, inside: Region) -> Vec<Token> {
        let Some(module) = items::module_name(before) else {
            self.needs_copy |= inside == Region::Code;
            return Vec::new();
        };
        let inner = attributes::leading(&group.inner).filter(|found| found.is_inner);
        self.conditions +=
            &conditions(attributes::preceding(items::before_module(before)).chain(inner));
        let (module, holder) = (escaped(module), holder(&self.name));
        let import = format!("\n{}pub(crate) use self::{module}::{holder};", self.conditions);
        if self.needs_copy { Vec::new() } else { parse_code(&import) }
    }

    fn at_root(self) -> Vec<Token> {
        let (conditions, holder, name) = (self.conditions, holder(&self.name), escaped(&self.name));
        let import = parse_code(&format!("\n{conditions}pub(crate) use {holder}::{name};"));
        if !self.needs_copy {
            return import;
        }
        let mut copy = self.definition;
        copy[2].text = "copy".to_owned();
        if !copy[3].is("{") {
            copy.extend(parse_code(";"));
        }
        copy.extend(parse_code(&format!(" pub(crate) use copy as {name};")));
        let head = parse_code(&format!("\n{conditions}pub(crate) mod {holder}"));
        [head, vec![Token::group("{", copy)], import].concat()
    }
}

/// Returns the macros that are exported in this list or below it.
fn replace_in(tokens: &mut Vec<Token>, region: Region) -> Vec<Export> {
    let (mut exports, mut imports) = (Vec::<Export>::new(), Vec::new());
    edit::each_group(tokens, region, |before, group, inside| {
        for mut export in replace_in(&mut group.inner, inside) {
            imports.extend(export.leave(before, group, inside));
            // The branches of a `cfg_if!` may each define it.
            let is_same =
                |it: &Export| it.name == export.name && it.conditions == export.conditions;
            if !exports.iter().any(is_same) {
                exports.push(export);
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

/// Takes the attribute off the definition that it stands before, and puts the holder after that.
fn replace_at(Cursor { before, rest, region }: Cursor, exports: &mut Vec<Export>) -> Option<Edit> {
    let found = Attribute::at(rest).filter(|found| found.is("macro_export"))?;
    let start = attributes::leading_len(rest);
    let arms = (start..rest.len()).take(5).find(|&at| {
        rest[at].kind == Kind::Group && macros::definition_start(&rest[..at]) == Some(start)
    })?;
    let conditions = conditions(attributes::preceding(before).chain(attributes::leading(rest)));
    let spelt = to_text(&rest[start + 2..arms], Style::Compact);
    let mut import = format!("pub(crate) use {};", spelt.trim());
    // One that another macro defines gets no holder, as it is exported where that one is called.
    let definition = Definition::at(&rest[start..]).filter(|_| region.is_outside_definitions());
    if let Some(Definition { name, .. }) = definition {
        import = format!("pub(crate) mod {} {{ {import} }}", holder(name));
        let (needs_copy, conditions) = (ATTRIBUTE_NAMES.contains(&name), conditions.clone());
        let definition = rest[start..=arms].to_vec();
        exports.push(Export { name: name.into(), conditions, definition, needs_copy });
        if needs_copy {
            return Some(Edit::remove(found.len));
        }
    }
    let end = arms + 1 + usize::from(!rest[arms].is("{"));
    let import = parse_code(&format!("\n{conditions}{import}"));
    Some(Edit::replace(end, [rest.get(found.len..end)?, &import].concat()))
}
