//! Describes the place where a list of tokens stands: its crate, its module and its file.

use crate::bundle::graph::CrateId;
use crate::bundle::macro_graph::CallSite;
use crate::bundle::syntax::lex::DEEPEST_NESTING;
use crate::bundle::syntax::{Origin, Region, Token, attributes, items};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The loader clones this for each pair of brackets, so the large fields are shared.
#[derive(Clone)]
pub struct CodeContext {
    /// This crate's features and environment variables apply.
    pub owner: CrateId,
    pub region: Region,
    /// A `#[path]` is relative to this folder.
    pub dir: Rc<Path>,
    /// In the module file `x.rs` this is `x`, because that module's children are in the folder `x`.
    pub file_stem: Option<String>,
    /// This is the value of `module_path!()`.
    pub module_path: Rc<str>,
    /// This is true in the body of a module, and false in a block or a list.
    pub holds_items: bool,
    /// If the code is compiled on every platform, a missing file is an error at once. Otherwise
    /// it becomes a refusal, which counts only if rustc reaches it.
    pub is_always_compiled: bool,
    /// In the body of a macro, this is where the macro is called.
    pub call_site: Option<Origin>,
    /// These files are being loaded, the outermost first. A file that comes twice is a cycle.
    open_files: Rc<[PathBuf]>,
    /// This counts the brackets, files and expanded macro calls around the tokens.
    depth: usize,
}

impl CodeContext {
    /// Returns the context in which the crate's root file is opened.
    pub fn of_crate(owner: CrateId, crate_name: &str) -> Self {
        CodeContext {
            owner,
            region: Region::Code,
            dir: Path::new("").into(),
            file_stem: None,
            module_path: crate_name.into(),
            holds_items: true,
            is_always_compiled: true,
            call_site: None,
            open_files: Rc::default(),
            depth: 0,
        }
    }

    /// Returns the context of the arms of a macro that is called at `call_site`.
    pub fn of_macro_arms(call_site: CallSite) -> Self {
        CodeContext {
            region: Region::Arms { exported: true },
            holds_items: false,
            is_always_compiled: false,
            call_site: Some(call_site.origin),
            ..CodeContext::of_crate(call_site.owner, "")
        }
    }

    /// Returns the folder that holds the files of the modules which are declared here.
    pub fn children_dir(&self) -> PathBuf {
        self.dir.join(self.file_stem.as_deref().unwrap_or(""))
    }

    pub fn is_in_macro_body(&self) -> bool {
        self.call_site.is_some()
    }

    pub fn may_nest_deeper(&self) -> bool {
        self.depth < DEEPEST_NESTING
    }

    /// Returns the context of the code that macro calls here have expanded to.
    pub fn inside_expansion(&self) -> CodeContext {
        CodeContext { depth: self.depth + 1, ..self.clone() }
    }

    /// Returns the context at the top of `file`, which is opened from here.
    pub fn inside_file(&self, file: &Path) -> Result<CodeContext> {
        let real_path = std::fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
        let name = file.file_name().unwrap_or_default().display();
        ensure!(!self.open_files.contains(&real_path), "{name} includes itself, which is a cycle");
        ensure!(self.may_nest_deeper(), "{name} is nested more than {DEEPEST_NESTING} deep");

        let mut open_files = self.open_files.to_vec();
        open_files.push(real_path);
        Ok(CodeContext {
            region: Region::Code,
            dir: file.parent().unwrap_or(file).into(),
            file_stem: None,
            call_site: None,
            open_files: open_files.into(),
            depth: self.depth + 1,
            ..self.clone()
        })
    }

    /// Returns the context inside `group`, which follows the tokens `before`.
    pub fn inside_group(&self, before: &[Token], group: &Token, region: Region) -> CodeContext {
        let mut inside =
            CodeContext { region, holds_items: false, depth: self.depth + 1, ..self.clone() };
        if group.is_block()
            && let Some(name) = items::module_name(before)
        {
            inside.enter_inline_module(name, items::before_module(before));
        } else {
            // Only a parser could tell whether a `cfg` applies to this group, so rustc decides.
            inside.is_always_compiled = false;
        }
        inside
    }

    pub fn enter_module(&mut self, name: &str) {
        self.module_path = format!("{}::{name}", self.module_path).into();
        self.holds_items = true;
    }

    /// Enters `mod name { .. }`. The tokens `before_module` end with the module's attributes.
    fn enter_inline_module(&mut self, name: &str, before_module: &[Token]) {
        let path_attribute =
            attributes::preceding(before_module).filter(|attribute| attribute.is("path")).last();
        self.dir = match path_attribute.and_then(|attribute| attribute.value()) {
            Some(path) => self.dir.join(path).into(),
            None => self.children_dir().join(name).into(),
        };
        self.file_stem = None;
        if attributes::has_preceding(before_module, "cfg") {
            self.is_always_compiled = false;
        }
        self.enter_module(name);
    }
}
