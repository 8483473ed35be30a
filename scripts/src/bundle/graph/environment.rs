//! Reads the settings outside the manifests that change what Cargo builds.

use crate::toolchain::cargo::{self, CargoConfig, entries, lookup};
use std::path::Path;
use toml_edit::{DocumentMut, Item};

const OVERFLOW_CHECKS: &str = "overflow-checks";

pub struct Environment {
    configs: Vec<CargoConfig>,
}

impl Environment {
    pub fn read(root: &Path) -> Self {
        Environment { configs: cargo::configs(root) }
    }

    /// Returns what `env!` sees. That is this process's variables, and Cargo's `[env]` table.
    pub fn variable(&self, name: &str) -> Option<String> {
        let inherited = inherited_variable(name);
        let mut configs = self.configs.iter();
        let Some(entry) = configs.find_map(|config| config.document.get("env")?.get(name)) else {
            return inherited;
        };
        if inherited.is_some() && !is_true(entry.get("force")) {
            return inherited;
        }
        let value = entry.get("value").unwrap_or(entry).as_str()?;
        if is_true(entry.get("relative")) {
            // Cargo makes it a path on this machine, which no bundle may hold.
            return Some(std::path::absolute(value).ok()?.display().to_string());
        }
        Some(value.to_owned())
    }

    /// Tells whether the user's settings turn overflow checks on in Cargo's release build.
    pub fn checks_overflow_in_release(&self, root_manifest: &DocumentMut) -> bool {
        if profile_checks_overflow(root_manifest) {
            return true;
        }
        for config in &self.configs {
            if profile_checks_overflow(&config.document) || flags_check_overflow(&config.document) {
                return true;
            }
        }
        false
    }
}

fn inherited_variable(name: &str) -> Option<String> {
    // Under `cargo run` these variables describe this tool, and not the crate that asks.
    if name.starts_with("CARGO_") || name == "OUT_DIR" {
        return None;
    }
    std::env::var(name).ok()
}

fn is_true(value: Option<&Item>) -> bool {
    value.and_then(Item::as_bool) == Some(true)
}

/// Looks at the release profile, and at its exceptions for single packages.
fn profile_checks_overflow(document: &DocumentMut) -> bool {
    let exceptions = entries(lookup(document, "profile.release.package"));
    let mut profiles = exceptions.chain(lookup(document, "profile.release"));
    profiles.any(|profile| is_true(profile.get(OVERFLOW_CHECKS)))
}

fn flags_check_overflow(config: &DocumentMut) -> bool {
    let flags = lookup(config, "build.rustflags").map(Item::to_string).unwrap_or_default();
    let Some((_, value)) = flags.rsplit_once(OVERFLOW_CHECKS) else {
        return false;
    };
    !["=off", "=n", "=false"].iter().any(|off| value.starts_with(off))
}
