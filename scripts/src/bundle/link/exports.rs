//! Replaces `#[macro_export]`, which would put every library's macros into one namespace.
//!
//! Each exported macro gets a *holder*: a module right after its definition that imports it. There
//! the name can only mean the macro, even if a module or a function beside it has the same name. Each
//! module around it imports the holder, and the library's root imports the macro from that.

use super::Homes;
use super::prelude::Paths;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::{self, Definition};
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::{Kind, Region, Token, code, escaped, items, use_tree, walk};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// `use` cannot tell a macro with such a name from the built-in attribute.
#[rustfmt::skip]
const ATTRIBUTE_NAMES: &[&str] = &[
    "allow", "cold", "deny", "deprecated", "doc", "expect", "feature", "forbid", "ignore", "inline",
    "link", "path", "repr", "used", "warn",
];

/// The macros that each library offers at its root.
pub struct Exports {
    own: BTreeMap<CrateId, BTreeSet<String>>,
    reexported: BTreeMap<CrateId, BTreeSet<String>>,
    /// Those of all libraries, under every name that they are imported by.
    names: HashSet<String>,
}

impl Exports {
    pub fn of(crates: &Crates, graph: &Graph) -> Self {
        let libraries = crates.libraries.iter();
        let own: BTreeMap<_, _> =
            libraries.clone().map(|(&id, it)| (id, exported_by(it))).collect();
        let macros = MacroGraph::of(crates);
        let names = macros.leading_to(own.values().flatten().map(String::as_str));
        let reexported = libraries.map(|(&id, body)| {
            let public =
                walk::top_spots(&body.inner, Region::Code).filter(|it| it.follows(&["pub"]));
            let mut found = BTreeSet::new();
            for import in public.flat_map(|spot| spot.imports()) {
                if import.is_glob {
                    let source = graph[id].dependencies.get(import.source());
                    found.extend(source.and_then(|id| own.get(id)).cloned().unwrap_or_default());
                } else if own.values().any(|names| names.contains(import.source())) {
                    found.extend(import.binding().map(str::to_owned));
                }
            }
            (id, found)
        });
        let (reexported, names) =
            (reexported.collect(), names.into_iter().map(str::to_owned).collect());
        Exports { own, reexported, names }
    }

    /// What `#[macro_use]` imports from a library.
    pub fn offered_by(&self, id: CrateId, homes: &Homes) -> Paths {
        let Some(home) = homes.path(id) else { return Paths::new() };
        let reexported = self.reexported[&id].iter().map(|name| (name, home.clone()));
        let own = self.own[&id].iter().map(|name| (name, format!("{home}::{}", holder(name))));
        let all = reexported.chain(own);
        all.map(|(name, module)| (name.clone(), format!("{module}::{}", escaped(name)))).collect()
    }

    pub fn replace(&self, crates: &mut Crates) {
        crates.iter_mut().for_each(|(_, body)| self.narrow_reexports(&mut body.inner));
        for root in crates.libraries.values_mut().map(|body| &mut body.inner) {
            for export in replace_in(root, Region::Code) {
                root.extend(export.at_root());
            }
        }
    }

    /// A macro without `#[macro_export]` cannot be re-exported further than the crate.
    fn narrow_reexports(&self, tokens: &mut Vec<Token>) {
        edit::rewrite_deep(tokens, Region::Code, &mut |spot| {
            let is_public = spot.region.is_compiled() && spot.token().is("pub");
            let imports = is_public.then(|| use_tree::imports_at(&spot.rest[1..]))?;
            let has_macro = imports.iter().any(|import| self.names.contains(import.source()));
            has_macro.then(|| Edit::new(1, code("pub(crate)")))?
        });
    }
}

fn exported_by(library: &Token) -> BTreeSet<String> {
    let names = walk::spots(&library.inner).filter_map(|spot| {
        let name = spot.definition().filter(|_| spot.region.is_outside_definitions())?.name;
        attributes::precedes(spot.before, "macro_export").then(|| name.to_owned())
    });
    names.collect()
}

fn holder(name: &str) -> String {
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
    arms: Token,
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
        if self.needs_copy { Vec::new() } else { code(&import) }
    }

    fn at_root(self) -> Vec<Token> {
        let (conditions, holder, name) = (self.conditions, holder(&self.name), escaped(&self.name));
        let import = code(&format!("\n{conditions}pub(crate) use {holder}::{name};"));
        if !self.needs_copy {
            return import;
        }
        let copy = [
            code("macro_rules! copy"),
            vec![Token::group("{", self.arms.inner)],
            code(&format!(" pub(crate) use copy as {name};")),
        ];
        let head = code(&format!("\n{conditions}pub(crate) mod {holder}"));
        [head, vec![Token::group("{", copy.concat())], import].concat()
    }
}

/// Returns the macros that are exported in this list or below it.
fn replace_in(tokens: &mut Vec<Token>, region: Region) -> Vec<Export> {
    let (mut exports, mut imports) = (Vec::<Export>::new(), Vec::new());
    edit::each_group(tokens, region, |before, group, inside| {
        for mut export in replace_in(&mut group.inner, inside) {
            imports.extend(export.leave(before, group, inside));
            // The branches of a `cfg_if!` may each define it.
            if !exports
                .iter()
                .any(|it| it.name == export.name && it.conditions == export.conditions)
            {
                exports.push(export);
            }
        }
    });
    tokens.append(&mut imports);
    edit::rewrite(tokens, |before, rest| {
        let found =
            Attribute::at(rest).filter(|it| it.is("macro_export") && region.is_compiled())?;
        let start = attributes::leading_len(rest);
        let arms = (start..rest.len()).take(5).find(|&at| {
            rest[at].kind == Kind::Group && macros::definition_start(&rest[..at]) == Some(start)
        })?;
        let conditions = conditions(attributes::preceding(before).chain(attributes::leading(rest)));
        let spelt = to_text(&rest[start + 2..arms], Style::Compact);
        let mut import = format!("pub(crate) use {};", spelt.trim());
        // One that another macro defines gets no holder, as it is exported where that one is called.
        if let Some(Definition { name, arms }) =
            Definition::at(&rest[start..]).filter(|_| region.is_outside_definitions())
        {
            let (needs_copy, conditions) = (ATTRIBUTE_NAMES.contains(&name), conditions.clone());
            exports.push(Export {
                name: name.to_owned(),
                conditions,
                arms: arms.clone(),
                needs_copy,
            });
            if needs_copy {
                return Edit::remove(found.len);
            }
            import = format!("pub(crate) mod {} {{ {import} }}", holder(name));
        }
        let end = arms + 1 + usize::from(!rest[arms].is("{"));
        Edit::new(
            end,
            [rest.get(found.len..end)?, &code(&format!("\n{conditions}{import}"))].concat(),
        )
    });
    exports
}
