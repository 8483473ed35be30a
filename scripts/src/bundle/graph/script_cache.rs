//! Keeps what the build script of a published crate has set, so that an edit need not ask Cargo again.
//!
//! A published crate's files never change. So Cargo runs its script again only for other settings, other
//! dependencies, or a variable that the script watches. The user's own scripts are not kept.

use super::script_output::ScriptOutput;
use super::{CargoProject, Crate};
use crate::files::{self, CacheFile, Digest};
use crate::toolchain::cargo;
use anyhow::Result;
use cargo_metadata::BuildScript;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

/// With one of these settings, a script may be built from the user's own code.
const OVERRIDES: [&str; 3] = ["patch", "replace", "paths"];

pub struct ScriptCache {
    dir: PathBuf,
    /// This covers all that applies to every script. It is `None` if nothing may be kept.
    settings: Option<Digest>,
}

#[derive(Serialize, Deserialize)]
struct CachedScript {
    script: BuildScript,
    state: Digest,
}

impl ScriptCache {
    pub fn of(project: &CargoProject) -> Result<Self> {
        let workspace = project.request.workspace;
        let dir = workspace.cache_dir.join("scripts");
        let mut documents = vec![workspace.manifest.document.clone()];
        documents.extend(cargo::configs(workspace.dir).into_iter().map(|config| config.document));
        let mut texts = Vec::new();
        for document in documents {
            if OVERRIDES.iter().any(|key| document.contains_key(key)) {
                return Ok(ScriptCache { dir, settings: None });
            }
            texts.push(document.to_string());
        }
        let mut variables = BTreeMap::from_iter(env::vars_os());
        variables.retain(|name, _| {
            let name = name.to_string_lossy();
            name.starts_with("CARGO") || name.starts_with("RUST")
        });
        let lock = fs::read(project.root_manifest.with_file_name("Cargo.lock")).ok();
        let tools = (files::tool_build(), project.rustc.version()?);
        Ok(ScriptCache { dir, settings: Some(Digest::of((tools, texts, variables, lock))) })
    }

    pub fn load(&self, krate: &Crate) -> Option<BuildScript> {
        let CachedScript { script, state } = self.file(krate)?.read_json()?;
        if self.state(&script, krate)? == state { Some(script) } else { None }
    }

    pub fn store(&self, krate: &Crate, script: &BuildScript) {
        if let Some(file) = self.file(krate)
            && let Some(state) = self.state(script, krate)
        {
            file.write_json(&CachedScript { script: script.clone(), state });
        }
    }

    fn file(&self, krate: &Crate) -> Option<CacheFile> {
        if krate.is_local {
            return None;
        }
        Some(CacheFile::new(&self.dir, (krate.pending_script.as_ref()?, &krate.features)))
    }

    /// Returns a digest of all that the result depends on. It is `None` if Cargo's files are gone, or
    /// if the script watches a file outside its package.
    fn state(&self, script: &BuildScript, krate: &Crate) -> Option<Digest> {
        let output = ScriptOutput::of(script)?;
        for path in output.watched_files() {
            if !krate.dir.join(path).starts_with(&krate.dir) || path.contains("..") {
                return None;
            }
        }
        let values: Vec<_> = output.watched_variables().map(env::var_os).collect();
        Some(Digest::of((self.settings?, values, output)))
    }
}
