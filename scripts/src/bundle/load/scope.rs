//! What the loader knows about the place where a list of tokens stands.

use crate::bundle::syntax::lex::DEEPEST_NESTING;
use crate::bundle::syntax::{Origin, Region, Token, attributes, items};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Clone)]
pub struct Scope {
    pub region: Region,
    /// What `#[path]` is relative to.
    pub dir: Rc<Path>,
    /// In `x.rs`, `x`: that module's children are in a folder of the same name.
    pub stem: Option<String>,
    pub module_path: Rc<str>,
    /// A module's body, as opposed to a block or a list.
    pub holds_items: bool,
    /// Compiled on every platform, so that a missing file is an error now.
    pub is_certain: bool,
    /// In a macro's body, where that macro is called.
    pub call_site: Option<Origin>,
    /// The files being loaded, outermost first.
    pub files: Rc<[PathBuf]>,
    pub depth: usize,
}

impl Scope {
    /// Outside the root file of a crate.
    pub fn of_crate(name: &str) -> Self {
        Scope {
            region: Region::Code,
            dir: Path::new("").into(),
            stem: None,
            module_path: name.into(),
            holds_items: true,
            is_certain: true,
            call_site: None,
            files: Rc::default(),
            depth: 0,
        }
    }

    /// The arms of a macro that is called at `call_site`.
    pub fn of_macro(call_site: Origin) -> Self {
        let (region, call_site) = (Region::Arms { exported: true }, Some(call_site));
        Scope { region, call_site, is_certain: false, holds_items: false, ..Scope::of_crate("") }
    }

    pub fn children_dir(&self) -> PathBuf {
        self.dir.join(self.stem.as_deref().unwrap_or(""))
    }

    pub fn for_file(&self, file: &Path) -> Result<Scope> {
        let identity = std::fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
        let name = file.file_name().unwrap_or_default().display();
        ensure!(!self.files.contains(&identity), "{name} includes itself, which is a cycle");
        ensure!(self.depth < DEEPEST_NESTING, "{name} is nested more than {DEEPEST_NESTING} deep");
        Ok(Scope {
            region: Region::Code,
            dir: file.parent().unwrap_or(file).into(),
            stem: None,
            call_site: None,
            files: self.files.iter().cloned().chain([identity]).collect(),
            depth: self.depth + 1,
            ..self.clone()
        })
    }

    pub fn enter_module(&mut self, name: &str) {
        self.module_path = format!("{}::{name}", self.module_path).into();
        self.holds_items = true;
    }

    /// Inside `group`, which follows `before`.
    pub fn for_group(&self, before: &[Token], group: &Token, region: Region) -> Scope {
        let mut inside =
            Scope { region, holds_items: false, depth: self.depth + 1, ..self.clone() };
        match items::module_name(before).filter(|_| group.is("{")) {
            Some(name) => {
                let head = items::before_module(before);
                let path = attributes::preceding(head).filter(|found| found.is("path")).last();
                inside.dir = match path.and_then(|found| found.value()) {
                    Some(path) => self.dir.join(path).into(),
                    None => self.children_dir().join(name).into(),
                };
                inside.stem = None;
                inside.is_certain &= !attributes::has_preceding(head, "cfg");
                inside.enter_module(name);
            }
            // Whether a block is compiled would take a parser to tell, so rustc gets the last word.
            None => inside.is_certain = false,
        }
        inside
    }
}
