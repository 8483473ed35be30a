//! Bundles the programs in `tests/programs/`, compiles them with bare rustc and checks what they print.
//! [`archive`](super::archive) describes those files.
//!
//! A bundle is right if it prints the package's `samples/1.out`, or else what Cargo's build prints.
//! The input is `samples/1.in`, or else [`INPUT`]. No bundle may hold the word `UNUSED`.
//!
//! `PSKIT_CASE=NAME cargo test --test it programs:: -- --include-ignored` runs one program.

use super::archive::{Archive, Kind, Package};
use super::judge_crates::compile_beside_offered_crates;
use crate::support::quick::{Quick, cargo_output};
use crate::support::{Ran, Sandbox, in_parallel, tests_dir};
use std::collections::HashSet;
use std::env;
use std::fs::{read_dir, read_to_string};
use std::panic::catch_unwind;
use std::sync::Mutex;

const INPUT: &str = "3\n4 5 6\nabc\n";

/// Only every fifth program is also minified, unless `PSKIT_MINIFY_ALL` is set, as in `.ci/run`.
const MINIFY_EVERY: usize = 5;

/// One program, with the flags of each bundle that is to be checked.
struct ProgramCheck<'a> {
    sandbox: &'a Sandbox,
    package: &'a Package,
    flag_sets: &'a [&'a [&'a str]],
}

impl ProgramCheck<'_> {
    fn run(&self) {
        let Package { kind, name, edition, text } = self.package;
        if *kind == Kind::Refused {
            assert_eq!(self.sandbox.pskit(&["bundle", name]).exits(2).says(text).stdout, "");
            return;
        }
        let sample = |file| read_to_string(self.sandbox.root.join(name).join("samples").join(file));
        let input = sample("1.in").unwrap_or_else(|_| INPUT.to_owned());
        let expected = sample("1.out").unwrap_or_else(|_| cargo_output(self.sandbox, name, &input));
        assert_ne!(expected, "", "{name}");
        let mut checked_texts = HashSet::new();
        for flags in self.flag_sets {
            let bundled = self.sandbox.pskit(&[&["bundle", name, "--verbose"], *flags].concat());
            let bundled = bundled.exits(0).omits("UNUSED").omits("내 문제").omits(".cargo");
            // A bundle over the limit is minified with the flag and without it.
            if !checked_texts.insert(bundled.stdout.clone()) {
                continue;
            }
            let compiled = compile_beside_offered_crates(&bundled.stdout, edition);
            let printed = compiled.run(&input).exits(0).stdout;
            if *kind != Kind::Differs {
                assert_eq!(printed, expected, "{name} {flags:?}");
            }
            if matches!(kind, Kind::Program | Kind::ByNames) {
                self.assert_clean(&bundled, &compiled);
            } else if *kind == Kind::Warned || printed != expected {
                assert!(bundled.stderr.contains(text), "{name}: {}", bundled.stderr);
            }
        }
    }

    fn assert_clean(&self, bundled: &Ran, compiled: &Quick) {
        let Package { kind, name, text, .. } = self.package;
        let messages = &bundled.stderr;
        // On Windows, piping text that is not ASCII has a warning of its own.
        let due_warnings = if cfg!(windows) && !bundled.stdout.is_ascii() { 1 } else { 0 };
        assert_eq!(messages.matches("warning").count(), due_warnings, "{name}: {messages}");
        assert_eq!(compiled.warnings, "", "{name}");
        if *kind == Kind::Program {
            let is_smallest = messages.contains("by rustc") || messages.contains("no library");
            assert!(is_smallest, "{name}: {messages}");
        }
        for word in text.split_whitespace() {
            assert!(bundled.stdout.contains(word), "{name} lacks {word}");
        }
    }
}

fn is_chosen(package: &Package) -> bool {
    let only = env::var("PSKIT_CASE").ok();
    package.kind != Kind::Library && only.is_none_or(|name| name == package.name)
}

fn checks(archive: &Archive) -> Vec<ProgramCheck<'_>> {
    let minifies_all = env::var_os("PSKIT_MINIFY_ALL").is_some();
    let mut checks = Vec::new();
    for package in archive.packages.iter().filter(|package| is_chosen(package)) {
        let is_minified = minifies_all || checks.len() % MINIFY_EVERY == 0;
        let flag_sets: &[&[&str]] = if is_minified { &[&[], &["--minify"]] } else { &[&[]] };
        checks.push(ProgramCheck { sandbox: &archive.sandbox, package, flag_sets });
    }
    checks
}

/// Goes on past a failure, so that one run names every program that fails.
fn check_in_turn(name: &str) {
    let archive = Archive::unpack(name);
    let mut failures = Vec::new();
    for check in checks(&archive) {
        if catch_unwind(|| check.run()).is_err() {
            failures.push(&check.package.name);
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
    archive.assert_locked();
}

/// A long archive would keep one core busy long after the other tests have ended.
fn check_on_all_cores(name: &str) {
    let archive = Archive::unpack(name);
    let failures = Mutex::new(Vec::new());
    in_parallel(&checks(&archive), |check| {
        if catch_unwind(|| check.run()).is_err() {
            failures.lock().unwrap().push(check.package.name.clone());
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{failures:?}");
    archive.assert_locked();
}

macro_rules! archives {
    (quick: $($quick:ident)*; slow: $($slow:ident)*) => {
        const ARCHIVES: &[&str] = &[$(stringify!($quick),)* $(stringify!($slow),)*];
        $(
            #[test]
            fn $quick() {
                check_in_turn(stringify!($quick));
            }
        )*
        $(
            #[test]
            #[ignore = "slow; .ci/run runs it"]
            fn $slow() {
                check_on_all_cores(stringify!($slow));
            }
        )*
    };
}

archives! {
    quick: build_inputs crate_names editions features macros modules proconio pruning;
    slow: atcoder everyday
}

#[test]
fn no_file_or_case_is_passed_over() {
    for entry in read_dir(tests_dir().join("programs")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(path.is_dir() || ARCHIVES.contains(&name), "no test reads {name}");
    }
    let has_case = |name: &&str| Archive::unpack(name).packages.iter().any(is_chosen);
    assert!(ARCHIVES.iter().any(has_case), "PSKIT_CASE names no case");
}
