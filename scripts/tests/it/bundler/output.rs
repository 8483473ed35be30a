//! What `bundle` promises about size, layout, licences and errors.

use crate::support::{Binary, Sandbox, copy_tree};

const PROBLEMS: [&str; 3] = ["boj-17086", "boj-5212", "boj-17135"];

/// A program `app` that prints `library::value()`.
fn with_library(manifest: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.package("library", "2021", manifest);
    sandbox.write("library/src/lib.rs", source);
    sandbox.package("app", "2021", "[dependencies]\nlibrary = { path = \"../library\" }\n");
    sandbox.write("app/src/main.rs", "fn main() {\n    println!(\"{}\", library::value());\n}\n");
    sandbox
}

fn output_of_app(sandbox: &Sandbox) -> String {
    Binary::compile(&sandbox.pskit(&["bundle", "app"]).exits(0).stdout, "2021")
        .run("")
        .exits(0)
        .stdout
}

#[test]
fn a_plus_b_is_small_and_carries_the_mit_notice_once() {
    let sandbox = Sandbox::first_release(&["boj-5212"]);
    let source = "use proconio::input;\n\nfn main() {\n    input! { a: i64, b: i64 }\n    println!(\"{}\", a + b);\n}\n";
    sandbox.write("boj-5212/src/main.rs", source);
    for (args, most) in [(&["bundle", "5212"][..], 9_500), (&["bundle", "5212", "--minify"], 8_500)]
    {
        let bundle = sandbox
            .pskit(args)
            .exits(0)
            .says("Copyright 2019 statiolake")
            .omits("rustc_hash")
            .stdout;
        assert!(bundle.len() <= most, "{} bytes", bundle.len());
        assert!(bundle.starts_with(source));
        assert_eq!(bundle.matches("Permission is hereby granted").count(), 1);
        assert_eq!(Binary::compile(&bundle, "2021").run("1 2\n").stdout, "3\n");
    }
}

#[test]
fn solutions_are_small_and_the_same_anywhere_however_common_grows() {
    let (here, there) = (Sandbox::first_release(&PROBLEMS), Sandbox::first_release(&PROBLEMS));
    let unused = |n| {
        format!(
            "/// Idle.\npub struct Idle{n}(pub usize);\nimpl Idle{n} {{\npub fn new() -> Self {{ Self({n}) }}\n}}\n\
             impl From<Idle{n}> for Pos {{\nfn from(_: Idle{n}) -> Pos {{ todo!() }} }}\n\
             impl<T> Grid<T> {{ pub fn idle{n}(&self) {{}} }}\npub fn idle{n}() {{}}\nuse std::collections::BTreeMap as Map{n};\n"
        )
    };
    there.write(
        "common/src/grid.rs",
        there.read("common/src/grid.rs") + &(0..1000).map(unused).collect::<String>(),
    );
    there.write(
        "common/src/lib.rs",
        there.read("common/src/lib.rs") + "pub mod more { pub fn read() {} pub struct Number; }\n",
    );
    for problem in PROBLEMS {
        let bundle = here.pskit(&["bundle", problem]).exits(0).stdout;
        assert!(bundle.len() <= 18_000, "{problem}: {} bytes", bundle.len());
        assert!(bundle.starts_with(&here.read(&format!("{problem}/src/main.rs"))));
        assert_eq!(there.pskit(&["bundle", problem]).exits(0).stdout, bundle);
    }
}

#[test]
fn a_mistake_shows_at_its_own_file_and_line() {
    for (source, place) in [
        ("\n\npub fn value() -> u8 { \"text\" }", "lib.rs:3"),
        ("\npub fn value() -> u8 { (1 }", "lib.rs:2"),
        ("pub fn value() -> u8 {\n let = 1; 2 }", "lib.rs:2"),
        // `--emit=metadata` lets this one through.
        ("\npub fn value() -> u8 { 255 + 1 }", "lib.rs:2"),
    ] {
        assert_eq!(
            with_library("", source).pskit(&["bundle", "app"]).exits(1).says(place).stdout,
            ""
        );
    }
    let sandbox = with_library("", "pub fn value() -> u8 { 1 }");
    sandbox.write("app/src/main.rs", "mod part;\nfn main() { part::go() }");
    sandbox.write("app/src/part.rs", "pub fn go() {\n    missing();\n}");
    sandbox.pskit(&["bundle", "app"]).exits(1).says("part.rs:2:5");
    sandbox.write(
        "app/src/part.rs",
        "extern \"C\" { fn no_such_symbol(); }\npub fn go() { unsafe { no_such_symbol() } }",
    );
    sandbox.pskit(&["bundle", "app"]).exits(1).says("no_such_symbol");
}

#[test]
fn absurd_nesting_is_an_error_and_not_a_crash() {
    let nested =
        format!("pub fn value() -> u8 {{ {}1{} }}", "(".repeat(100_000), ")".repeat(100_000));
    with_library("", &nested)
        .pskit(&["bundle", "app"])
        .exits(2)
        .says("library/src/lib.rs:1: the code nests more than");
    let chained = format!("pub fn value() -> u8 {{ 1 }}\ntype Deep = {}u8;", "&".repeat(1_000_000));
    with_library("", &chained).pskit(&["bundle", "app"]).exits(2).says("library/src/lib.rs:2: ");
}

#[test]
fn long_is_not_deep() {
    let (docs, table) = ("/// A line.\n".repeat(10_000), "-1, ".repeat(10_000));
    let sandbox = with_library(
        "",
        &format!("{docs}pub fn value() -> u8 {{ 1 }}\npub const IDLE: &[i8] = &[{table}];"),
    );
    assert!(sandbox.pskit(&["bundle", "app"]).exits(0).stdout.len() < 1000);
}

#[test]
fn a_pruned_bundle_that_fails_falls_back_to_the_whole_one() {
    // rustc takes the two spellings of 가 for one name; the pruner does not.
    let sandbox =
        with_library("", "pub fn value() -> u8 { \u{1100}\u{1161}() }\nfn \u{ac00}() -> u8 { 7 }");
    sandbox.pskit(&["bundle", "app"]).exits(0).says("warning: the pruned bundle does not compile");
    assert_eq!(output_of_app(&sandbox), "7\n");
}

#[test]
fn a_bundle_over_the_limit_names_the_crates_that_take_the_room() {
    let sandbox =
        with_library("", &format!("pub fn value() -> &'static str {{ \"{}\" }}", "x".repeat(3000)));
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml") + "[workspace.metadata.ps]\nsource-limit-kb = 2\n",
    );
    sandbox.pskit(&["bundle", "app"]).exits(2).says("source-limit-kb").says("bytes  library");
    sandbox.replace("Cargo.toml", "source-limit-kb", "source-limit");
    sandbox.pskit(&["bundle", "app"]).exits(2).says("unknown key `source-limit`");
}

#[test]
fn a_bundle_over_the_limit_is_pruned_and_minified_in_every_command() {
    let steps = "    if n > 1 { n = n - 1; } else { n = n + 2; }\n".repeat(100);
    let source = format!(
        "pub struct Sum;\nimpl Sum {{ pub fn min(&self) -> &str {{ \"{}\" }} }}\n\
         pub fn value() -> u8 {{ let (_, mut n) = (Sum, 0);\n{steps}3.min(n + 3) }}",
        "x".repeat(5000)
    );
    let sandbox = with_library("", &source);
    sandbox.write("app/samples/1.in", "");
    sandbox.write("app/samples/1.out", "3\n");
    let limit = "[workspace.metadata.ps]\nsource-limit-kb = 4\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + limit);
    sandbox.pskit(&["test", "app"]).exits(0);
    let bundle = sandbox.pskit(&["bundle", "app"]).exits(0).says("if n>1{").stdout;
    sandbox.pskit(&["submit", "app", "--no-open"]).exits(0);
    assert_eq!(sandbox.read("target/pskit/submit/app.rs"), bundle);
}

#[test]
fn warnings_are_the_users_own_at_their_own_lines_also_from_the_cache() {
    let source = "#[macro_export] macro_rules! three { () => {{ let mut idle = 3; (idle) }} }\n\
                  pub fn value() -> u8 { let in_library = 0; 0 }";
    let sandbox = with_library("", source);
    sandbox.write("app/src/main.rs", "mod part;\nfn main() { part::go() }\n");
    let part = "pub fn go() {\n    let mine = library::value();\n    println!(\"{}\", library::three!());\n}\n";
    sandbox.write("app/src/part.rs", part);
    for _ in 0..2 {
        let ran = sandbox.pskit(&["run", "app"]).exits(0);
        let ran = ran.says("--> app/src/part.rs:2:9").says("2 |     let mine");
        assert_eq!(ran.all().matches("warning").count(), 1, "{}", ran.all());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_linker_is_the_machines_fault() {
    use crate::support::{PSKIT, run};
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"3\");");
    let sysroot = run(&mut sandbox.command("rustc", &["--print", "sysroot"]), "").stdout;
    let tools = tempfile::tempdir().unwrap();
    for name in ["rustc", "cargo"] {
        let real = format!("{}/bin/{name}", sysroot.trim());
        std::os::unix::fs::symlink(real, tools.path().join(name)).unwrap();
    }
    run(sandbox.command(PSKIT, &["test", "1"]).env("PATH", tools.path()), "")
        .exits(2)
        .says("get a linker: install gcc")
        .omits("CE");
}

#[test]
fn licences_that_ask_for_more_or_are_unknown_get_a_warning() {
    let source = "pub fn value() -> u8 { 1 }";
    with_library("license = \"GPL-3.0-only\"", source)
        .pskit(&["bundle", "app"])
        .exits(0)
        .says("warning: `library` 0.1.0 is under GPL");
    with_library("license = \"MIT\"\nauthors = [\"The Library Team\"]", source)
        .pskit(&["bundle", "app"])
        .says("// library: Copyright The Library Team")
        .omits("warning:");
    let idle = with_library("license = \"GPL-3.0-only\"", source);
    idle.write("app/src/main.rs", "#[allow(unused_imports)]\nuse library::*;\nfn main() {}\n");
    idle.pskit(&["bundle", "app"]).exits(0).omits("GPL");
    let sandbox = with_library("", source);
    sandbox.pskit(&["bundle", "app"]).exits(0).omits("warning:");
    sandbox.write(
        "Cargo.toml",
        "[workspace]\nmembers = [\"app\"]\nexclude = [\"library\"]\nresolver = \"2\"\n",
    );
    sandbox.pskit(&["bundle", "app"]).exits(0).says("the licence of `library` 0.1.0 is not known");
}

#[test]
fn a_changed_manifest_or_a_new_build_script_is_never_missed() {
    let source = "pub fn value() -> u8 { cfg!(feature = \"on\") as u8 + 2 * cfg!(scripted) as u8 }";
    let sandbox = with_library("[features]\non = []\n", source);
    assert_eq!(output_of_app(&sandbox), "0\n");
    sandbox.replace("library/Cargo.toml", "on = []", "on = []\ndefault = [\"on\"]");
    assert_eq!(output_of_app(&sandbox), "1\n");
    sandbox.write("library/build.rs", "fn main() { println!(\"cargo:rustc-cfg=scripted\") }");
    assert_eq!(output_of_app(&sandbox), "3\n");
}

#[test]
fn cargo_settings_that_the_judge_lacks_are_not_ignored() {
    let sandbox = with_library("", "pub fn value() -> &'static str { env!(\"GREETING\") }");
    sandbox.write(".cargo/config.toml", "[env]\nGREETING = \"hello\"\n");
    sandbox.replace("Cargo.toml", "\"target\"", "\"target\", \".cargo\"");
    assert_eq!(output_of_app(&sandbox), "hello\n");
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml") + "[profile.release]\noverflow-checks = true\n",
    );
    sandbox.pskit(&["bundle", "app"]).exits(0).says("have `overflow-checks` on");
}

#[test]
fn code_that_describes_its_own_source_gets_a_warning_unless_it_is_a_message() {
    let source = |value| {
        format!(
            "macro_rules! here {{ () => {{ {value} }} }}\npub fn value() -> &'static str {{ here!() }}"
        )
    };
    with_library("", &source("file!()"))
        .pskit(&["bundle", "app"])
        .exits(0)
        .says("library/src/lib.rs:1: `file` describes the bundle");
    with_library("", &source("{ eprintln!(\"{}\", file!()); \"\" }"))
        .pskit(&["bundle", "app"])
        .exits(0)
        .omits("warning:");
}

#[test]
fn the_output_file_is_never_a_source_and_never_half_written() {
    let sandbox = with_library("", "pub fn value() -> u8 { 1 }");
    let source = sandbox.read("app/src/main.rs");
    sandbox.pskit(&["bundle", "app", "-o", "app/src/main.rs"]).exits(2).says("own sources");
    assert_eq!(sandbox.read("app/src/main.rs"), source);
    sandbox.pskit(&["bundle", "app", "-o", "Main.rs"]).exits(0);
    sandbox.write("app/src/main.rs", "fn main() { broken }");
    sandbox.pskit(&["bundle", "app", "-o", "Main.rs"]).exits(1);
    assert!(sandbox.read("Main.rs").starts_with(&source));
}

#[test]
fn a_published_library_never_changes_its_drop_order_unnoticed() {
    let source = "struct Loud(u8);\n\
        impl Loud { fn peek(&self) -> u8 { self.0 } }\n\
        impl Drop for Loud { fn drop(&mut self) { print!(\"{} \", self.0) } }\n\
        pub fn value() -> u8 { let _local = Loud(1); Loud(2).peek() }";
    let sandbox = with_library("", source);
    // A vendored crate counts as published, and needs no registry.
    sandbox.write("library/.cargo-checksum.json", "{\"files\":{}}");
    copy_tree(&sandbox.root.join("library"), &sandbox.root.join("vendor/library"));
    sandbox.write(
        ".cargo/config.toml",
        "[source]\ncrates-io.replace-with = \"vendor\"\nvendor.directory = \"vendor\"\n",
    );
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"app\"]\nresolver = \"2\"\n");
    sandbox.package("app", "2021", "[dependencies]\nlibrary = \"0.1\"\n");
    assert_eq!(output_of_app(&sandbox), "1 2 2\n");
    sandbox.replace("app/Cargo.toml", "2021", "2024");
    sandbox.pskit(&["bundle", "app"]).exits(0).says("tail_expr_drop_order");
}
