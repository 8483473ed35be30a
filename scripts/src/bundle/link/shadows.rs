//! Finds the modules in which a local name hides a crate of the same name.

use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::syntax::items::{self, ExternCrate};
use crate::bundle::syntax::{Token, ends_with, use_tree};
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ModulePath {
    owner: CrateId,
    segments: Vec<String>,
}

impl ModulePath {
    pub fn root(owner: CrateId) -> Self {
        ModulePath { owner, segments: Vec::new() }
    }

    pub fn child(&self, name: &str) -> Self {
        let mut child = self.clone();
        child.segments.push(name.to_owned());
        child
    }

    fn contains(&self, other: &ModulePath) -> bool {
        self.owner == other.owner && other.segments.starts_with(&self.segments)
    }
}

#[derive(Clone, Copy)]
enum Visibility {
    Private,
    Crate,
    Public,
}

impl Visibility {
    fn before(keyword: &[Token]) -> Self {
        match keyword {
            _ if ends_with(keyword, &["pub"]) => Visibility::Public,
            _ if ends_with(keyword, &["pub", "("]) => Visibility::Crate,
            _ => Visibility::Private,
        }
    }

    fn reaches(self, home: &ModulePath, viewer: &ModulePath) -> bool {
        match self {
            Visibility::Private => home.contains(viewer),
            Visibility::Crate => home.owner == viewer.owner,
            Visibility::Public => true,
        }
    }
}

#[derive(Default)]
struct Module {
    /// Modules, types and imports, except imports of a whole crate.
    declared: HashMap<String, Visibility>,
    /// Those too.
    bound: HashSet<String>,
    globs: Vec<(Vec<String>, Visibility)>,
}

pub struct Modules {
    modules: HashMap<ModulePath, Module>,
    dependencies: HashMap<CrateId, BTreeMap<String, CrateId>>,
}

impl Modules {
    pub fn collect(crates: &Crates, graph: &Graph) -> Self {
        let dependencies = crates.ids().map(|id| (id, graph[id].dependencies.clone())).collect();
        let mut found = Modules { modules: HashMap::new(), dependencies };
        crates.iter().for_each(|(id, body)| found.add(&body.inner, ModulePath::root(id)));
        found
    }

    fn add(&mut self, items: &[Token], path: ModulePath) {
        let mut module = Module::default();
        for (at, token) in items.iter().enumerate() {
            let (before, rest) = items.split_at(at);
            let visibility = Visibility::before(before);
            if token.is_any(&["mod", "struct", "enum", "trait", "type", "union"]) {
                let name = rest.get(1).and_then(Token::name);
                module.declared.extend(name.map(|name| (name.to_owned(), visibility)));
            } else if let Some(name) = items::module_name(before) {
                self.add(&token.inner, path.child(name));
            }
            module.bound.extend(ExternCrate::at(rest).map(|found| found.binding.text.clone()));
            for import in use_tree::imports_at(rest) {
                match import.binding() {
                    // The second form, as in `use bitflags::bitflags`, is nearly always a macro or a function.
                    Some(name) if import.root() == name => _ = module.bound.insert(name.to_owned()),
                    Some(name) => _ = module.declared.insert(name.to_owned(), visibility),
                    None => {
                        let segments = import.path.into_iter().map(str::to_owned).collect();
                        module.globs.push((segments, visibility));
                    }
                }
            }
        }
        self.modules.insert(path, module);
    }

    pub fn declares(&self, path: &ModulePath, name: &str) -> bool {
        self.modules.get(path).is_some_and(|module| module.declared.contains_key(name))
    }

    pub fn binds(&self, path: &ModulePath, name: &str) -> bool {
        self.declares(path, name)
            || self.modules.get(path).is_some_and(|module| module.bound.contains(name))
    }

    /// Whether a glob import of the module brings in something called `name`.
    pub fn has_from_glob(&self, viewer: &ModulePath, name: &str) -> bool {
        let (mut seen, mut pending) = (HashSet::from([viewer.clone()]), vec![viewer.clone()]);
        while let Some(path) = pending.pop() {
            let Some(module) = self.modules.get(&path) else { continue };
            match module.declared.get(name) {
                Some(visibility) if path != *viewer && visibility.reaches(&path, viewer) => {
                    return true;
                }
                Some(_) => continue,
                None => {}
            }
            let visible =
                module.globs.iter().filter(|(_, visibility)| visibility.reaches(&path, viewer));
            let targets = visible.filter_map(|(segments, _)| self.resolve(&path, segments));
            pending.extend(targets.filter(|target| seen.insert(target.clone())));
        }
        false
    }

    /// Follows modules only, not imports. Missing a rival makes rustc reject the bundle, no worse.
    fn resolve(&self, from: &ModulePath, segments: &[String]) -> Option<ModulePath> {
        let mut path = from.clone();
        for (index, segment) in segments.iter().enumerate() {
            match segment.as_str() {
                "crate" => path.segments.clear(),
                "super" => _ = path.segments.pop(),
                "self" => {}
                name if index > 0 || self.modules.contains_key(&path.child(name)) => {
                    path = path.child(name)
                }
                name => path = ModulePath::root(*self.dependencies[&from.owner].get(name)?),
            }
        }
        Some(path)
    }
}
