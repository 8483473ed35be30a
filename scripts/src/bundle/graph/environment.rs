//! Settings outside the manifests that change what Cargo builds.

use crate::toolchain::cargo::{self, entries, lookup};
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

    /// The ways in which the user's settings make Cargo's release build differ from the judge's,
    /// which sets `judge_cfgs`.
    pub fn warnings(&self, manifest: &DocumentMut, judge_cfgs: &[&str]) -> Vec<String> {
        let flags = self.rustflags();
        let mut warnings = Vec::new();
        let mut cfgs = flags.windows(2).filter(|pair| pair[0] == "--cfg").map(|pair| &*pair[1]);
        if cfgs.any(|cfg| !judge_cfgs.contains(&cfg)) {
            let text =
                "your rustflags pass a `--cfg`; the judge does not, so neither does the bundle";
            warnings.push(text.to_owned());
        }
        for key in ["overflow-checks", "debug-assertions"] {
            let is_flag = |(index, flag): (usize, &String)| {
                let is_off = |value: &String| ["no", "n", "off", "false"].contains(&&**value);
                flag.trim_start_matches("-C").replace('_', "-") == key
                    && !flags.get(index + 1).is_some_and(is_off)
            };
            let variable =
                format!("CARGO_PROFILE_RELEASE_{}", key.to_uppercase().replace('-', "_"));
            let mut files = self.configs.iter().chain([manifest]);
            if flags.iter().enumerate().any(is_flag)
                || std::env::var(variable).is_ok_and(|value| value == "true")
                || files.any(|file| is_on_in_release(file, key))
            {
                warnings.push(format!(
                    "your release builds have `{key}` on, but the judge and the bundle do not; \
                     `test --checked` has the checks"
                ));
            }
        }
        warnings
    }

    /// From every place, split at `=` too.
    fn rustflags(&self) -> Vec<String> {
        let configured = self.configs.iter().flat_map(|config| {
            let tables = entries(config.get("target")).chain(config.get("build"));
            tables.filter_map(|table| Some(table.get("rustflags")?.to_string()))
        });
        let variables = ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS"];
        let inherited = variables.into_iter().filter_map(|name| std::env::var(name).ok());
        let all = configured.chain(inherited).collect::<Vec<_>>().join(" ");
        let words = all.split(|it: char| !(it.is_alphanumeric() || it == '-' || it == '_'));
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    }
}

/// For all packages, or for some.
fn is_on_in_release(file: &DocumentMut, key: &str) -> bool {
    let for_some = entries(lookup(file, "profile.release.package"));
    let mut profiles = for_some.chain(lookup(file, "profile.release"));
    profiles.any(|profile| profile.get(key).and_then(Item::as_bool) == Some(true))
}
