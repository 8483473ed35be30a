//! Bundles each program of `corpus/`, compiles it with bare rustc and checks what it prints.
//!
//! A case's `expect.txt` may hold `present WORD`, `absent WORD` and `may-refuse WORD`.

mod support;

use support::{Binary, Sandbox, copy_tree, in_parallel, repository};

#[test]
fn every_case_passes_plain_and_minified() {
    let sandbox = Sandbox::new();
    copy_tree(&repository().join("scripts/tests/corpus"), &sandbox.root);
    let cases = sandbox.list("cases");
    assert!(cases.len() >= 34);
    in_parallel(&cases, |case| {
        let read = |file: &str| sandbox.read(&format!("cases/{case}/{file}"));
        let rules = std::fs::read_to_string(sandbox.root.join(format!("cases/{case}/expect.txt")))
            .unwrap_or_default();
        let rules: Vec<_> = rules.lines().filter_map(|line| line.split_once(' ')).collect();
        let manifest: toml_edit::DocumentMut = read("Cargo.toml").parse().unwrap();
        for flags in [&[][..], &["--minify"]] {
            let bundled = sandbox.pskit(&[&["bundle", case], flags].concat());
            let may_refuse = rules
                .iter()
                .any(|&(kind, word)| kind == "may-refuse" && bundled.stderr.contains(word));
            if may_refuse && bundled.code == Some(2) {
                continue;
            }
            let bundled = bundled.exits(0).omits("내 문제").omits(".cargo");
            assert_eq!(bundled.stderr, "", "{case}");
            for &(kind, word) in rules.iter().filter(|(kind, _)| *kind != "may-refuse") {
                assert_eq!(
                    bundled.stdout.contains(word),
                    kind == "present",
                    "{case}: {kind} {word}"
                );
            }
            let binary =
                Binary::compile(&bundled.stdout, manifest["package"]["edition"].as_str().unwrap());
            assert_eq!(binary.warnings, "", "{case}");
            assert_eq!(
                binary.run(read("samples/1.in")).exits(0).stdout,
                read("samples/1.out"),
                "{case} {flags:?}"
            );
        }
    });
}
