//! Reads the files in `tests/programs/`. Each file is a whole workspace.
//!
//! `=== KIND NAME EDITION [TEXT]` starts a package, and the lines after it continue its `[package]`
//! table. `--- PATH` starts one of its files. With `(windows)` after PATH the file gets a byte-order
//! mark and CRLF. With `(unfinished line)` it has no last line break.
//!
//! A workspace that uses published crates has its lock file in `tests/programs/locks/`.

use crate::support::{Sandbox, tests_dir};
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

/// What the tool must do with a package.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// `library`: nothing, as other packages use it.
    Library,
    /// `program`: give a right bundle that holds each word of TEXT, pruned by rustc, with no warning.
    Program,
    /// `by-names`: the same, but code for another platform keeps rustc from pruning.
    ByNames,
    /// `warned`: give a right bundle, and a warning that holds TEXT.
    Warned,
    /// `differs`: give a right bundle, or else a warning that holds TEXT.
    Differs,
    /// `refused`: give no bundle, and a message that holds TEXT.
    Refused,
}

pub struct Package {
    pub kind: Kind,
    pub name: String,
    pub edition: String,
    pub text: String,
}

pub struct Archive {
    pub sandbox: Sandbox,
    pub packages: Vec<Package>,
    lock_file: PathBuf,
}

impl Archive {
    pub fn unpack(name: &str) -> Self {
        let sandbox = Sandbox::new();
        let inherited = "[workspace.dependencies]\ninherited = { path = \"inherited\" }\n";
        sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + inherited);
        let lock_file = tests_dir().join(format!("programs/locks/{name}.lock"));
        sandbox.write("Cargo.lock", fs::read(&lock_file).unwrap_or_default());
        let text = fs::read_to_string(tests_dir().join(format!("programs/{name}.txt"))).unwrap();
        let mut packages = Vec::new();
        for section in text.split("\n=== ").skip(1) {
            packages.push(unpack_package(section, &sandbox));
        }
        Archive { sandbox, packages, lock_file }
    }

    /// Fails if Cargo chose a published crate that the stored lock file does not name. A new release
    /// of that crate could then break the test.
    pub fn assert_locked(&self) {
        let used = self.sandbox.read("Cargo.lock");
        if std::env::var_os("PSKIT_UPDATE_LOCKS").is_some() && !checksums(&used).is_empty() {
            fs::write(&self.lock_file, &used).unwrap();
        }
        let stored = fs::read_to_string(&self.lock_file).unwrap_or_default();
        assert!(
            checksums(&used).is_subset(&checksums(&stored)),
            "{} lacks a crate; run this test once with PSKIT_UPDATE_LOCKS=1",
            self.lock_file.display()
        );
    }
}

fn checksums(lock: &str) -> BTreeSet<&str> {
    lock.lines().filter(|line| line.starts_with("checksum = ")).collect()
}

fn first_line_and_rest(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

fn unpack_package(section: &str, sandbox: &Sandbox) -> Package {
    let mut parts = section.split("\n--- ");
    let (title, manifest) = first_line_and_rest(parts.next().unwrap());
    let package = parse_title(title);
    sandbox.package(&package.name, &package.edition, manifest);
    for part in parts {
        let (heading, content) = first_line_and_rest(part);
        let content = content.trim_end_matches('\n');
        let (path, form) = heading.split_once(" (").unwrap_or((heading, ""));
        let content = match form {
            "" => format!("{content}\n"),
            "windows)" => format!("\u{feff}{content}\n").replace('\n', "\r\n"),
            "unfinished line)" => content.to_owned(),
            _ => panic!("{heading} has an unknown form"),
        };
        sandbox.write(&format!("{}/{path}", package.name), content);
    }
    package
}

fn parse_title(title: &str) -> Package {
    let mut words = title.splitn(4, ' ');
    let mut next_word = || words.next().unwrap_or_default().to_owned();
    let kind = match next_word().as_str() {
        "library" => Kind::Library,
        "program" => Kind::Program,
        "by-names" => Kind::ByNames,
        "warned" => Kind::Warned,
        "differs" => Kind::Differs,
        "refused" => Kind::Refused,
        _ => panic!("`{title}` has an unknown kind"),
    };
    Package { kind, name: next_word(), edition: next_word(), text: next_word() }
}
