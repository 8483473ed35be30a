//! Bundles the programs in `programs/`, compiles them with bare rustc and checks what they print.
//! `PSKIT_CASE=NAME cargo test --test programs` runs one of them.
//!
//! Each file there is a workspace. `=== KIND NAME EDITION [TEXT]` starts a package, and the lines
//! after it continue its `[package]` table. `--- PATH` starts one of its files. With
//! `(windows)` after PATH it gets a BOM and CRLF, and with `(unfinished line)` no last line break.
//!
//! | KIND | The tool must |
//! |---|---|
//! | `library` | |
//! | `program` | give a bundle that prints the right thing and holds each word of TEXT, and no warning |
//! | `warned` | give a bundle that prints the right thing, and a warning that holds TEXT |
//! | `differs` | give a warning that holds TEXT, as the bundle prints something else |
//! | `refused` | give no bundle, and a message that holds TEXT |
//!
//! The right thing is the package's `samples/1.out`, or else what Cargo's build prints. The input is
//! `samples/1.in`, or else [`INPUT`]. No bundle may hold the word `UNUSED`.

use crate::support::quick::{Quick, cargo_output};
use crate::support::{Sandbox, in_parallel, tests_dir};
use std::fs::read_to_string;

const INPUT: &str = "3\n4 5 6\nabc\n";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Library,
    Program,
    Warned,
    Differs,
    Refused,
}

struct Package<'a> {
    kind: Kind,
    name: &'a str,
    edition: &'a str,
    text: &'a str,
    manifest: &'a str,
    files: Vec<(&'a str, &'a str)>,
}

impl<'a> Package<'a> {
    fn parse(section: &'a str) -> Self {
        let mut parts =
            section.split("\n--- ").map(|part| part.split_once('\n').unwrap_or((part, "")));
        let (title, manifest) = parts.next().unwrap();
        let mut words = title.splitn(4, ' ');
        let [kind, name, edition, text] = std::array::from_fn(|_| words.next().unwrap_or(""));
        let kind = match kind {
            "library" => Kind::Library,
            "program" => Kind::Program,
            "warned" => Kind::Warned,
            "differs" => Kind::Differs,
            "refused" => Kind::Refused,
            other => panic!("{name} has the unknown kind {other}"),
        };
        Package { kind, name, edition, text, manifest, files: parts.collect() }
    }

    fn unpack(&self, sandbox: &Sandbox) {
        sandbox.package(self.name, self.edition, self.manifest);
        for (path, content) in &self.files {
            let content = content.trim_end_matches('\n');
            let (path, form) = path.split_once(" (").unwrap_or((path, ""));
            let content = match form.trim_end_matches(')') {
                "" => format!("{content}\n"),
                "windows" => format!("\u{feff}{content}\n").replace('\n', "\r\n"),
                "unfinished line" => content.to_owned(),
                _ => panic!("{path} has the unknown form {form}"),
            };
            sandbox.write(&format!("{}/{path}", self.name), content);
        }
    }

    fn check(&self, sandbox: &Sandbox) {
        let &Package { kind, name, edition, text, .. } = self;
        if kind == Kind::Refused {
            return assert_eq!(sandbox.pskit(&["bundle", name]).exits(2).says(text).stdout, "");
        }
        let sample = |file| read_to_string(sandbox.root.join(name).join("samples").join(file));
        let input = sample("1.in").unwrap_or_else(|_| INPUT.to_owned());
        let expected = sample("1.out").unwrap_or_else(|_| cargo_output(sandbox, name, &input));
        assert_ne!(expected, "", "{name}");
        for args in [&["bundle", name][..], &["bundle", name, "--minify"]] {
            let bundled =
                sandbox.pskit(args).exits(0).omits("UNUSED").omits("내 문제").omits(".cargo");
            let compiled = Quick::compile(&bundled.stdout, edition);
            if kind == Kind::Program {
                // On Windows, piping such text has a warning of its own.
                let due = usize::from(cfg!(windows) && !bundled.stdout.is_ascii());
                let warnings = bundled.stderr.matches("warning").count();
                assert_eq!(warnings, due, "{name}: {}", bundled.stderr);
                assert_eq!(compiled.warnings, "", "{name}");
                let missing = text.split_whitespace().find(|word| !bundled.stdout.contains(word));
                assert_eq!(missing, None, "{name}");
            } else {
                assert!(bundled.stderr.contains(text), "{name}: {}", bundled.stderr);
            }
            let printed = compiled.run(&input).exits(0).stdout;
            match kind {
                Kind::Differs => assert_ne!(printed, expected, "{args:?}"),
                _ => assert_eq!(printed, expected, "{args:?}"),
            }
        }
    }
}

fn archive(file: &str) -> String {
    read_to_string(tests_dir().join(format!("programs/{file}.txt"))).unwrap()
}

fn packages(archive: &str) -> impl Iterator<Item = Package<'_>> {
    archive.split("\n=== ").skip(1).map(Package::parse)
}

fn is_chosen(package: &Package) -> bool {
    package.kind != Kind::Library
        && std::env::var("PSKIT_CASE").ok().is_none_or(|name| name == package.name)
}

fn check(file: &str) {
    let (archive, sandbox) = (archive(file), Sandbox::new());
    let inherited = "[workspace.dependencies]\ninherited = { path = \"inherited\" }\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + inherited);
    let programs: Vec<_> =
        packages(&archive).inspect(|package| package.unpack(&sandbox)).filter(is_chosen).collect();
    let failures = std::sync::Mutex::new(Vec::new());
    in_parallel(&programs, |program| {
        if std::panic::catch_unwind(|| program.check(&sandbox)).is_err() {
            failures.lock().unwrap().push(program.name);
        }
    });
    assert_eq!(failures.into_inner().unwrap(), [""; 0]);
}

macro_rules! workspaces {
    ($($file:ident)*) => {
        const FILES: &[&str] = &[$(stringify!($file)),*];
        $(
            #[test]
            fn $file() {
                check(stringify!($file));
            }
        )*
    };
}

workspaces!(atcoder build_inputs crate_names editions everyday features macros modules proconio pruning);

#[test]
fn no_file_or_case_is_passed_over() {
    assert_eq!(std::fs::read_dir(tests_dir().join("programs")).unwrap().count(), FILES.len());
    let has_case = |file: &&str| packages(&archive(file)).any(|package| is_chosen(&package));
    assert!(FILES.iter().any(has_case), "PSKIT_CASE names no case");
}
