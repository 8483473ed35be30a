//! Finds the crates of one program, as `cargo build -p` would see them.
//!
//! A [`GraphRequest`] names the program. The [`Resolver`] asks Cargo, or its cache, for the [`Graph`].
//! Build scripts run later, and only for the crates that the program's code names.

mod build_scripts;
mod cache;
mod environment;
mod huge_crates;
mod project;
mod request;
mod resolve;
mod script_inputs;
mod stand_in;
mod tree;
mod units;

pub use super::crate_id::CrateId;
pub use build_scripts::run as run_build_scripts;
pub use cache::input_files;
pub use cargo_metadata::Edition;
pub use environment::Environment;
pub use project::{CargoProject, CargoVerdict};
pub use request::{BinaryTarget, GraphRequest, ProgramOwner, WorkspaceRoot};
pub use resolve::Resolver;

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

/// With more published crates than this, a build by Cargo keeps the user waiting.
const MOST_CRATES_OF_QUICK_BUILD: usize = 16;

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
    /// The build script sets these. Each is `name` or `name="value"`.
    pub cfgs: BTreeSet<String>,
    /// Cargo and the build script set these variables for `env!`.
    pub env: BTreeMap<String, String>,
    /// The key is the name that this crate's code uses for the dependency.
    pub dependencies: BTreeMap<String, CrateId>,
    pub form: Form,
    /// A local crate comes from a path, and not from a registry or Git.
    pub is_local: bool,
    pub is_member: bool,
    /// A postponed crate is loaded as an empty one. `huge_crates.rs` says why.
    pub is_postponed: bool,
    pub licence: Option<String>,
    pub authors: Vec<String>,
    /// This holds Cargo's id of the package until its build script has run.
    pub pending_script: Option<String>,
    /// The build script depends on these files and folders.
    pub script_inputs: Vec<PathBuf>,
}

/// Says whether a crate's source can go into a bundle.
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
    /// Returns the target's name as Rust code spells it.
    pub fn name(&self) -> String {
        self.target.replace('-', "_")
    }

    /// Returns the package's name and version, for a message.
    pub fn label(&self) -> String {
        format!("`{}` {}", self.package, self.version)
    }
}

/// A program and every crate that it depends on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Graph(Vec<Crate>);

impl Graph {
    pub fn crates(&self) -> &[Crate] {
        &self.0
    }

    pub fn local_crates(&self) -> impl Iterator<Item = &Crate> {
        self.0.iter().filter(|krate| krate.is_local)
    }

    pub fn local_dirs(&self) -> impl Iterator<Item = &Path> {
        self.local_crates().map(|krate| krate.dir.as_path())
    }

    /// Tells whether Cargo would keep the user waiting, as it does with AtCoder's list of dependencies.
    pub fn is_slow_to_build(&self) -> bool {
        let published = self.0.iter().filter(|krate| !krate.is_local);
        published.count() > MOST_CRATES_OF_QUICK_BUILD
    }

    /// Lists the packages on a shortest path from the program to `target`.
    pub fn chain_to(&self, target: CrateId) -> Vec<&str> {
        let mut queue = VecDeque::from([(CrateId::PROGRAM, Vec::new())]);
        let mut seen = BTreeSet::new();
        while let Some((id, mut chain)) = queue.pop_front() {
            chain.push(self[id].package.as_str());
            if id == target {
                return chain;
            }
            for &dependency in self[id].dependencies.values() {
                if seen.insert(dependency) {
                    queue.push_back((dependency, chain.clone()));
                }
            }
        }
        Vec::new()
    }

    /// Returns `id` and everything that it depends on, directly or not.
    pub fn closure(&self, id: CrateId) -> BTreeSet<CrateId> {
        let mut reached = BTreeSet::new();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                pending.extend(self[id].dependencies.values());
            }
        }
        reached
    }

    /// Makes a program on edition 2021 with one dependency, `lib`.
    #[cfg(test)]
    pub fn example() -> Self {
        use serde_json::{from_value, json};
        let package = |name, dependencies| {
            json!({
                "target": name, "package": name, "version": "0.1.0", "edition": "2021",
                "form": "Source", "dir": "", "root_file": "", "is_local": true, "is_member": true,
                "authors": [], "features": ["on"], "cfgs": [], "env": {}, "script_inputs": [],
                "is_postponed": false, "dependencies": dependencies,
            })
        };
        from_value(json!([package("app", json!({ "lib": 1 })), package("lib", json!({}))])).unwrap()
    }
}

impl std::ops::Index<CrateId> for Graph {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.0[id.0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_leads_from_the_program_to_the_library() {
        let graph = Graph::example();
        assert_eq!(graph.chain_to(CrateId::LIBRARY), ["app", "lib"]);
        assert_eq!(graph.chain_to(CrateId::PROGRAM), ["app"]);
        assert_eq!(graph.closure(CrateId::LIBRARY), [CrateId::LIBRARY].into());
    }
}
