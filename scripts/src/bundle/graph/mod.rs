//! The crates of one program, as `cargo build -p` would see them.

mod build_scripts;
mod cache;
mod environment;
mod request;
mod resolve;
mod stand_in;
mod tree;
mod units;

pub use cache::input_files;
pub use cargo_metadata::Edition;
pub use environment::Environment;
pub use request::Request;
pub use resolve::Resolver;

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CrateId(pub usize);

impl CrateId {
    /// The binary that is being bundled.
    pub const PROGRAM: CrateId = CrateId(0);
    #[cfg(test)]
    pub const LIBRARY: CrateId = CrateId(1);
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Crate {
    /// The target's name, as Cargo spells it.
    pub target: String,
    pub package: String,
    pub version: String,
    pub edition: Edition,
    pub dir: PathBuf,
    pub root_file: PathBuf,
    pub features: BTreeSet<String>,
    /// Set by the build script: `name` or `name="value"`.
    pub cfgs: BTreeSet<String>,
    /// What Cargo and the build script set for `env!`.
    pub env: BTreeMap<String, String>,
    /// By the name that this crate knows each under.
    pub dependencies: BTreeMap<String, CrateId>,
    pub form: Form,
    /// From a path, not from a registry or Git.
    pub is_local: bool,
    pub is_member: bool,
    pub licence: Option<String>,
    pub authors: Vec<String>,
    /// Cargo's name for the package, while its build script has yet to run.
    pub pending_script: Option<String>,
    /// The files and folders that its build script depends on.
    pub script_inputs: Vec<PathBuf>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Form {
    Source,
    ProcMacro,
    /// Its build script links these libraries.
    Native(Vec<String>),
    /// Only the judge's platform needs it, so its build script never ran here.
    Unbuilt,
}

impl Crate {
    pub fn name(&self) -> String {
        self.target.replace('-', "_")
    }

    /// For messages.
    pub fn label(&self) -> String {
        format!("`{}` {}", self.package, self.version)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Graph(Vec<Crate>);

impl Graph {
    pub fn crates(&self) -> &[Crate] {
        &self.0
    }

    pub fn local_dirs(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|found| found.is_local).map(|found| found.dir.as_path())
    }

    /// Whether Cargo would keep the user waiting, as with AtCoder's list of dependencies.
    pub fn is_slow_to_build(&self) -> bool {
        self.0.iter().filter(|found| !found.is_local).count() > 16
    }

    /// The packages on a shortest way from the program to `id`.
    pub fn chain_to(&self, id: CrateId) -> Vec<&str> {
        let (mut chains, mut seen) = (VecDeque::from([vec![CrateId::PROGRAM]]), BTreeSet::new());
        while let Some(chain) = chains.pop_front() {
            let last = chain[chain.len() - 1];
            if last == id {
                return chain.iter().map(|&id| self[id].package.as_str()).collect();
            }
            let unseen = self[last].dependencies.values().filter(|&&next| seen.insert(next));
            chains.extend(unseen.map(|&next| [&chain[..], &[next]].concat()));
        }
        Vec::new()
    }

    /// A program on edition 2021 with one dependency, `lib`.
    #[cfg(test)]
    pub fn example() -> Self {
        use serde_json::{from_value, json};
        let package = |name, dependencies| {
            json!({
                "target": name, "package": name, "version": "0.1.0", "edition": "2021",
                "form": "Source", "dir": "", "root_file": "", "is_local": true, "is_member": true,
                "authors": [], "features": ["on"], "cfgs": [], "env": {}, "script_inputs": [],
                "dependencies": dependencies,
            })
        };
        from_value(json!([package("app", json!({ "lib": 1 })), package("lib", json!({}))])).unwrap()
    }

    /// `id` and everything that it depends on.
    pub fn closure(&self, id: CrateId) -> BTreeSet<CrateId> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self[id].dependencies.values());
            }
        }
        found
    }
}

impl std::ops::Index<CrateId> for Graph {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.0[id.0]
    }
}
