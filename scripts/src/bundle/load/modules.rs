//! Reads `mod name;`, and finds the module's file by rustc's rules.
//!
//! Where the file depends on the judge's platform, the module is inlined once for each file:
//!
//! ```text
//! #[cfg_attr(unix, path = "unix.rs")] mod sys;
//!
//! #[cfg(all(unix))]      mod sys { /* unix.rs */ }
//! #[cfg(all(not(unix)))] mod sys { /* sys.rs */ }
//! ```

use super::context::CodeContext;
use crate::bundle::graph::Crate;
use crate::bundle::sources::Sources;
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::items::ModuleItem;
use crate::bundle::syntax::print::{ONE_LINE, to_text};
use crate::bundle::syntax::{Placement, Token, arguments, parse_code};
use anyhow::{Result, bail};
use std::path::PathBuf;

/// This is a `mod name;` with its attributes and its visibility.
pub struct ModuleDeclaration<'a> {
    pub name: &'a str,
    pub semicolon: &'a Token,
    /// These are all the tokens in front of the semicolon.
    head: &'a [Token],
    path_attributes: Vec<PathAttribute>,
}

/// This is one of the copies of a module, of which the judge compiles exactly one.
pub struct ModuleVariant {
    /// These tokens go in front of the body. They start with the copy's `cfg`, if it needs one.
    pub head: Vec<Token>,
    /// This is the value of the `path` attribute that applies to the copy.
    pub path: Option<String>,
}

impl<'a> ModuleDeclaration<'a> {
    /// Reads the declaration if `rest` starts with it, from its first attribute on.
    pub fn at(before: &[Token], rest: &'a [Token]) -> Option<Self> {
        if !attributes::may_start_item(before, rest) {
            return None;
        }
        let from_keyword = attributes::past_visibility(rest);
        let module = ModuleItem::at(from_keyword)?;
        if module.body.is_some() {
            return None;
        }
        let len = rest.len() - from_keyword.len() + ModuleItem::LEN;
        let (semicolon, head) = rest[..len].split_last()?;
        let path_attributes = attributes::leading(head).filter_map(PathAttribute::read).collect();
        Some(ModuleDeclaration { name: module.name, semicolon, head, path_attributes })
    }

    /// Returns the number of tokens, with the semicolon.
    pub fn len(&self) -> usize {
        self.head.len() + 1
    }

    /// Tells whether the judge decides if the module is compiled, or from which file.
    pub fn is_conditional(&self) -> bool {
        attributes::has_leading(self.head, "cfg")
            || self.path_attributes.iter().any(|attribute| attribute.condition.is_some())
    }

    /// Returns a copy for each file. As in rustc, the first `path` whose condition holds wins.
    pub fn variants(&self) -> Vec<ModuleVariant> {
        let mut variants = Vec::new();
        let mut earlier_fail = Vec::new();
        for attribute in &self.path_attributes {
            let mut conditions = earlier_fail.clone();
            conditions.extend(attribute.condition.clone());
            let head = self.head_under(&conditions);
            variants.push(ModuleVariant { head, path: Some(attribute.path.clone()) });
            match &attribute.condition {
                Some(condition) => earlier_fail.push(format!("not({condition})")),
                None => return variants,
            }
        }
        variants.push(ModuleVariant { head: self.head_under(&earlier_fail), path: None });
        variants
    }

    /// Returns the head without its `#[path]`, under a `cfg` that needs all `conditions`.
    fn head_under(&self, conditions: &[String]) -> Vec<Token> {
        let mut head = self.head.to_vec();
        edit::rewrite(&mut head, |_, rest| {
            let attribute = Attribute::at(rest)?;
            if attribute.is("path") { Some(Edit::remove(attribute.len)) } else { None }
        });
        if conditions.is_empty() {
            return head;
        }
        // The copies must not each repeat the comments and line breaks in front of the module.
        head[0].place = Placement { trivia: " ", origin: None };
        let mut with_cfg = parse_code(&format!(" #[cfg(all({}))]", conditions.join(", ")));
        with_cfg.extend(head);
        with_cfg
    }
}

/// This is `#[path = ".."]`, or `#[cfg_attr(condition, path = "..")]` if the judge decides it.
struct PathAttribute {
    condition: Option<String>,
    path: String,
}

impl PathAttribute {
    fn read(attribute: Attribute) -> Option<Self> {
        if attribute.is("path") {
            return Some(PathAttribute { condition: None, path: attribute.value()? });
        }
        if !attribute.is("cfg_attr") {
            return None;
        }
        let mut parts = arguments(attribute.list());
        let condition = to_text(parts.next()?, ONE_LINE);
        for part in parts {
            if let [name, _equals, value] = part
                && name.is("path")
            {
                return Some(PathAttribute {
                    condition: Some(condition),
                    path: value.string_value()?,
                });
            }
        }
        None
    }
}

pub struct ModuleFile {
    pub path: PathBuf,
    /// For `name.rs` this is `name`. It is `None` for `name/mod.rs` and for a `#[path]`.
    pub stem: Option<String>,
}

/// Finds the file of the module `name`. `path` is the value of its `#[path]`, if it has one.
pub fn find_file(
    name: &str,
    path: Option<&str>,
    context: &CodeContext,
    owner: &Crate,
    sources: &mut Sources,
) -> Result<ModuleFile> {
    let mut existing = Vec::new();
    let mut shown_paths = Vec::new();
    for candidate in candidate_files(name, path, context) {
        shown_paths.push(sources.shown(&candidate.path, owner));
        if sources.is_file(&candidate.path) {
            existing.push(candidate);
        }
    }
    match existing.len() {
        0 => bail!("module `{name}` has no file: expected {}", shown_paths.join(" or ")),
        1 => Ok(existing.remove(0)),
        _ => bail!("module `{name}` has two files: {}", shown_paths.join(" and ")),
    }
}

fn candidate_files(name: &str, path: Option<&str>, context: &CodeContext) -> Vec<ModuleFile> {
    if let Some(path) = path {
        return vec![ModuleFile { path: context.dir.join(path), stem: None }];
    }
    let dir = context.children_dir();
    vec![
        ModuleFile { path: dir.join(format!("{name}.rs")), stem: Some(name.to_owned()) },
        ModuleFile { path: dir.join(name).join("mod.rs"), stem: None },
    ]
}
