//! Holds the bundles of the programs in `programs/` against `cargo run --release`.
//!
//! Each file there is a workspace. `=== KIND NAME EDITION [TEXT]` starts a package, and the lines
//! after it continue its `[package]` table. `--- PATH` starts one of its files. KIND is `library`,
//! `program`, or `refused`, whose message must hold TEXT. No bundle may hold the word `UNUSED`.

mod support;

use support::{Binary, Sandbox, in_parallel, repository, run};

const INPUT: &str = "3\n4 5 6\nabc\n";

struct Package<'a> {
    kind: &'a str,
    name: &'a str,
    edition: &'a str,
    refusal: &'a str,
}

fn unpack<'a>(archive: &'a str, sandbox: &Sandbox) -> Vec<Package<'a>> {
    let unpack_one = |section: &'a str| {
        let mut parts = section.split("\n--- ");
        let head = parts.next().unwrap();
        let (title, manifest) = head.split_once('\n').unwrap_or((head, ""));
        let mut words = title.splitn(4, ' ');
        let [kind, name, edition, refusal] = std::array::from_fn(|_| words.next().unwrap_or(""));
        sandbox.package(name, edition, manifest);
        for (path, content) in parts.map(|part| part.split_once('\n').unwrap()) {
            let content = match path.ends_with(" (windows)") {
                true => format!("\u{feff}{}", content.replace('\n', "\r\n")),
                false => content.to_owned(),
            };
            sandbox.write(&format!("{name}/{}", path.trim_end_matches(" (windows)")), content);
        }
        Package { kind, name, edition, refusal }
    };
    archive.split("\n=== ").skip(1).map(unpack_one).collect()
}

fn check(file: &str) {
    let archive =
        std::fs::read_to_string(repository().join(format!("scripts/tests/programs/{file}.txt")))
            .unwrap();
    let sandbox = Sandbox::new();
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml")
            + "[workspace.dependencies]\ninherited = { path = \"inherited\" }\n",
    );
    let mut programs = unpack(&archive, &sandbox);
    programs.retain(|package| package.kind != "library");
    assert!(!programs.is_empty());
    let failures = std::sync::Mutex::new(Vec::new());
    in_parallel(&programs, |program| {
        if std::panic::catch_unwind(|| check_program(&sandbox, program)).is_err() {
            failures.lock().unwrap().push(program.name);
        }
    });
    assert_eq!(failures.into_inner().unwrap(), [""; 0]);
}

fn check_program(sandbox: &Sandbox, &Package { kind, name, edition, refusal }: &Package) {
    if kind == "refused" {
        return assert_eq!(sandbox.pskit(&["bundle", name]).exits(2).says(refusal).stdout, "");
    }
    let expected =
        run(&mut sandbox.command("cargo", &["run", "--quiet", "--release", "-p", name]), INPUT)
            .exits(0)
            .stdout;
    assert_ne!(expected, "", "{name}");
    for args in [&["bundle", name][..], &["bundle", name, "--minify"]] {
        let bundled =
            sandbox.pskit(args).exits(0).omits("UNUSED").omits("내 문제").omits("does not compile");
        assert_eq!(
            Binary::compile(&bundled.stdout, edition).run(INPUT).exits(0).stdout,
            expected,
            "{args:?}"
        );
    }
}

macro_rules! workspaces {
    ($($file:ident)*) => {$(
        #[test]
        fn $file() {
            check(stringify!($file));
        }
    )*};
}

workspaces!(modules crate_names macros features build_inputs editions pruning proconio atcoder);
