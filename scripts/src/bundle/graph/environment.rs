//! Settings outside the manifests that change what Cargo builds.

use crate::cargo::{self, lookup};
use anyhow::{Result, bail};
use std::path::Path;
use toml_edit::{DocumentMut, Item};

pub struct Environment {
    configs: Vec<DocumentMut>,
}

impl Environment {
    pub fn read(root: &Path) -> Self {
        Environment { configs: cargo::configs(root) }
    }

    /// What `env!` sees: this process's variables and Cargo's `[env]` table.
    pub fn variable(&self, name: &str) -> Option<String> {
        // Under `cargo run` these describe this tool, not the crate that asks.
        let describes_tool = name.starts_with("CARGO_") || name == "OUT_DIR";
        let inherited = std::env::var(name).ok().filter(|_| !describes_tool);
        let Some(entry) = self.configs.iter().find_map(|config| config.get("env")?.get(name))
        else {
            return inherited;
        };
        let flag = |key| entry.get(key).and_then(Item::as_bool) == Some(true);
        let mut configured = entry.get("value").unwrap_or(entry).as_str().map(str::to_owned);
        if flag("relative") {
            // Cargo makes it a path on this machine, which no bundle may hold.
            configured = configured
                .and_then(|path| Some(std::path::absolute(path).ok()?.display().to_string()));
        }
        if flag("force") { configured } else { inherited.or(configured) }
    }

    /// Whether the user's flags pass a `--cfg`, which the judge will not.
    pub fn sets_cfgs(&self) -> bool {
        let configured = self.configs.iter().flat_map(|config| {
            let targets = config.get("target").and_then(Item::as_table_like).into_iter();
            let tables = targets.flat_map(|targets| targets.iter().map(|(_, table)| table));
            tables
                .chain(config.get("build"))
                .filter_map(|table| Some(table.get("rustflags")?.to_string()))
        });
        let variables = ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS"];
        let inherited = variables.into_iter().filter_map(|name| std::env::var(name).ok());
        configured.chain(inherited).any(|flags| flags.contains("--cfg"))
    }

    /// Refuses a release profile under which Cargo's build and the judge's give different answers.
    pub fn check_profile(&self, manifest: &DocumentMut) -> Result<()> {
        for key in ["overflow-checks", "debug-assertions"] {
            let path = format!("profile.release.{key}");
            let setting =
                self.configs.iter().chain([manifest]).find_map(|file| lookup(file, &path));
            if setting.and_then(Item::as_bool) == Some(true) {
                bail!(
                    "`{path}` is on, but the judge compiles without it, so a bundle would not behave \
                     like `cargo run --release`; turn it off, and use `test --checked` for the checks"
                );
            }
        }
        Ok(())
    }
}
