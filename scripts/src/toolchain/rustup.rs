//! Finds the compiler behind rustup's `rustc`.
//!
//! That `rustc` is a proxy, which looks for the toolchain at each call. That takes about as long as
//! rustc needs to start. Under `cargo ps` rustup has chosen already, and its variables name the choice.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Returns the program that `rustc` would start, or `None` if rustup's variables do not tell.
pub fn rustc_behind_proxy() -> Option<PathBuf> {
    let home = PathBuf::from(env::var_os("RUSTUP_HOME")?);
    let toolchain = home.join("toolchains").join(env::var_os("RUSTUP_TOOLCHAIN")?);
    rustc_of(&toolchain, &env::var_os("PATH")?)
}

fn rustc_of(toolchain: &Path, search_path: &OsStr) -> Option<PathBuf> {
    let dir = env::split_paths(search_path).find(|dir| program(dir, "rustc").is_file())?;
    let size_of = |name| Some(program(&dir, name).metadata().ok()?.len());
    // A proxy is a link to rustup or a copy of it. Any other `rustc` is the user's choice.
    let is_proxy = size_of("rustc")? == size_of("rustup")?;
    let real = program(&toolchain.join("bin"), "rustc");
    if is_proxy && real.is_absolute() && real.is_file() { Some(real) } else { None }
}

fn program(dir: &Path, name: &str) -> PathBuf {
    dir.join(name).with_extension(env::consts::EXE_EXTENSION)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;

    #[test]
    fn only_rustups_own_proxy_is_passed_over() {
        let root = tempfile::tempdir().unwrap();
        let add = |dir: &str, name, content| {
            let path = program(&root.path().join(dir), name);
            files::create(&path, content).unwrap();
            path
        };
        let real = add("stable/bin", "rustc", "compiler");
        add("proxies", "rustc", "rustup");
        add("proxies", "rustup", "rustup");
        add("homebrew", "rustc", "another compiler");
        add("homebrew", "rustup", "rustup");
        let found = |toolchain: &str, dirs: [&str; 2]| {
            let search_path = env::join_paths(dirs.map(|dir| root.path().join(dir))).unwrap();
            rustc_of(&root.path().join(toolchain), &search_path)
        };
        assert_eq!(found("stable", ["empty", "proxies"]), Some(real));
        assert_eq!(found("stable", ["homebrew", "proxies"]), None);
        assert_eq!(found("not-installed", ["empty", "proxies"]), None);
    }
}
