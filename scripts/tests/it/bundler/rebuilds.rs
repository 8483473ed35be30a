//! What the tool keeps from one edit to the next never changes a result.

use crate::support::{PSKIT, Ran, Sandbox, run};
use std::fs;
use std::time::{Duration, UNIX_EPOCH};

/// Only rustc can tell that the solution's `len` is not the library's.
const LIBRARY: &str = "pub struct Bag;
impl Bag {
    pub fn len(&self) -> usize { 4040 }
    pub fn weight(&self) -> usize { 3 }
}
";

fn with_bag(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.package("bag", "2021", "");
    sandbox.write("bag/src/lib.rs", LIBRARY);
    sandbox.problem("boj-1", "[dependencies]\nbag.path = \"../bag\"", body);
    sandbox
}

#[test]
fn every_command_has_the_text_that_rustc_pruned() {
    let sandbox = with_bag("println!(\"{}\", bag::Bag.weight() + \"\".len());");
    let bundled = sandbox.pskit(&["bundle", "1", "--verbose"]).exits(0).omits("warning:");
    let bundle = bundled.says("pruned by rustc").stdout;
    assert!(!bundle.contains("4040"), "{bundle}");

    sandbox.pskit(&["test", "1"]).exits(0);
    let folders = sandbox.list("target/pskit/incremental");
    let folder = folders.iter().find(|name| name.starts_with("judge")).unwrap();
    assert_eq!(sandbox.read(&format!("target/pskit/incremental/{folder}/Main.rs")), bundle);

    // `run` finds the binary of `test`, and `submit` builds its own from scratch.
    sandbox.pskit(&["run", "1"]).exits(0);
    assert_eq!(sandbox.list("target/pskit/bin").len(), 1);
    sandbox.pskit(&["submit", "1", "--no-open"]).exits(0);
    assert!(sandbox.list("target/pskit/bin").len() > 1);
    assert_eq!(sandbox.read("target/pskit/submit/boj-1.rs"), bundle);
}

#[test]
fn each_edit_gives_what_an_empty_cache_would() {
    let sandbox = with_bag("let unused = 0;\nprintln!(\"{}\", bag::Bag.weight() + \"\".len());");
    let run =
        || sandbox.pskit(&["run", "1"]).exits(0).says("unused variable").omits("prune").stdout;
    assert_eq!(run(), "3\n");
    sandbox.replace("boj-1/src/main.rs", "\"\".len()", "bag::Bag.len()");
    assert_eq!(run(), "4043\n");
    sandbox.replace("bag/src/lib.rs", "4040", "5050");
    assert_eq!(run(), "5053\n");
    sandbox.replace("boj-1/src/main.rs", "bag::Bag.len()", "\"four\".len()");
    assert_eq!(run(), "7\n");

    let after_edits = sandbox.pskit(&["bundle", "1"]).exits(0).stdout;
    fs::remove_dir_all(sandbox.root.join("target")).unwrap();
    assert_eq!(sandbox.pskit(&["bundle", "1"]).exits(0).stdout, after_edits);
}

#[test]
fn a_draft_that_does_not_compile_gives_one_warning_and_a_right_bundle() {
    let body = "#[cfg(debug_assertions)] missing();\nprintln!(\"{}\", bag::Bag.weight());";
    let ran = with_bag(body).pskit(&["test", "1"]).exits(0);
    assert_eq!(ran.all().matches("rustc could not prune").count(), 1, "{}", ran.all());
}

#[test]
fn a_minified_bundle_gets_a_warning_only_where_obfuscation_is_banned() {
    let sandbox = with_bag("println!(\"{}\", bag::Bag.weight());");
    let steps = "let n = 1 + 1 ;\n".repeat(150);
    sandbox.replace("bag/src/lib.rs", "{ 3 }", &format!("{{\n{steps}3 }}"));
    let limit = "[workspace.metadata.ps]\nsource-limit-kb = 2\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + limit);
    sandbox.pskit(&["bundle", "1"]).exits(0).says("let n=1+1;").omits("warning:");
    let url = "metadata.ps]\nurl = \"https://codeforces.com/contest/1/problem/A\"";
    sandbox.replace("boj-1/Cargo.toml", "metadata.ps]", url);
    sandbox.pskit(&["bundle", "1"]).exits(0).says("the rules of Codeforces ban obfuscated code");
}

/// A vendored crate counts as published, and needs no registry.
fn with_vendor_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"boj-1\"]\nresolver = \"2\"\n");
    let config = "[source]\ncrates-io.replace-with = \"vendor\"\nvendor.directory = \"vendor\"\n";
    sandbox.write(".cargo/config.toml", config);
    sandbox
}

fn publish(sandbox: &Sandbox, name: &str, dependencies: &str, source: &str) {
    let package = format!("name = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"");
    let manifest = format!("[package]\n{package}\n[dependencies]\n{dependencies}");
    sandbox.write(&format!("vendor/{name}/Cargo.toml"), manifest);
    sandbox.write(&format!("vendor/{name}/.cargo-checksum.json"), "{\"files\":{}}");
    sandbox.write(&format!("vendor/{name}/src/lib.rs"), source);
}

fn bundle_with_variable(sandbox: &Sandbox, name: &str, value: &str) -> Ran {
    run(sandbox.command(PSKIT, &["bundle", "1"]).env(name, value), "")
}

#[test]
fn a_published_build_script_runs_again_when_its_variable_changes() {
    let sandbox = with_vendor_folder();
    let source = "pub const SIZE: u16 = include!(concat!(env!(\"OUT_DIR\"), \"/size.rs\"));";
    publish(&sandbox, "sized", "", source);
    let script = r#"use std::env::var;
    fn main() {
        println!("cargo:rerun-if-env-changed=SIZE");
        std::fs::write(var("OUT_DIR").unwrap() + "/size.rs", var("SIZE").unwrap()).unwrap();
    }"#;
    sandbox.write("vendor/sized/build.rs", script);
    sandbox.problem("boj-1", "[dependencies]\nsized = \"0.1\"", "println!(\"{}\", sized::SIZE);");
    let bundle = |size| bundle_with_variable(&sandbox, "SIZE", size).exits(0);
    bundle("1111").says("= 1111");
    bundle("2222").says("= 2222");
}

#[test]
fn a_build_script_runs_again_when_its_input_is_replaced_by_an_older_file() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(env!(\"TABLE\"));");
    let script = r#"fn main() {
        println!("cargo:rerun-if-changed=table.txt");
        println!("cargo:rustc-env=TABLE={}", std::fs::read_to_string("table.txt").unwrap());
    }"#;
    let restore = |path: &str, content: &str| {
        sandbox.write(path, content);
        let file = fs::File::options().write(true).open(sandbox.root.join(path)).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
    };
    restore("boj-1/build.rs", script);
    for table in ["1111", "2222"] {
        restore("boj-1/table.txt", table);
        sandbox.pskit(&["bundle", "1"]).exits(0).says(table);
    }
    restore("boj-1/build.rs", &script.replace("TABLE=", "TABLE=3"));
    sandbox.pskit(&["bundle", "1"]).exits(0).says("32222");
}

#[test]
fn a_cached_binary_that_is_cut_short_is_built_again() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "println!(\"3\");");
    sandbox.pskit(&["test", "1"]).exits(0);
    let entry = &sandbox.list("target/pskit/bin")[0];
    let binary = format!("target/pskit/bin/{entry}/Main{}", std::env::consts::EXE_SUFFIX);
    let whole = fs::read(sandbox.root.join(&binary)).unwrap();
    sandbox.write(&binary, &whole[..whole.len() / 8]);
    sandbox.pskit(&["test", "1"]).exits(0);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_library_on_the_wrong_edition() {
    let sandbox = with_bag("println!(\"{}\", bag::size(bag::Pair(1, 2)));");
    sandbox.package("bag", "2018", "");
    // The derives make rustc's metadata larger than the limit below.
    let library = "#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct Pair<T>(pub T, pub T);
        pub fn size(_: Pair<u8>) -> usize { [1_u8].into_iter().map(|n| size_of_val(&n)).sum() }";
    sandbox.write("bag/src/lib.rs", library);
    let on_full_disk = ["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" run 1", PSKIT];
    run(&mut sandbox.command("sh", &on_full_disk), "").exits(2).says("rustc failed");
    assert_eq!(sandbox.pskit(&["run", "1"]).exits(0).omits("warning").stdout, "8\n");
}

#[test]
fn a_seed_from_the_system_is_named_also_when_the_bundle_is_too_large() {
    let sandbox = with_vendor_folder();
    let source = format!("pub const SEED: &str = \"{}\";", "x".repeat(600_000));
    publish(&sandbox, "getrandom", "", &source);
    sandbox.problem("boj-1", "[dependencies]\ngetrandom = \"0.1\"", "getrandom::SEED.len();");
    sandbox.pskit(&["bundle", "1"]).exits(2).says("seed a generator yourself");
}

#[test]
fn a_change_to_anything_that_a_library_reads_shows_in_the_next_bundle() {
    let sandbox = with_bag("println!(\"{:?}\", bag::all());");
    let library = "mod size;
        pub fn all() -> impl std::fmt::Debug {
            (size::SIZE, include_str!(\"name.txt\"), env!(\"COLOUR\"), cfg!(feature = \"large\"))
        }";
    sandbox.write("bag/src/lib.rs", library);
    sandbox.write("bag/Cargo.toml", sandbox.read("bag/Cargo.toml") + "[features]\nlarge = []\n");
    sandbox.write("bag/src/size.rs", "pub const SIZE: u16 = 1111;");
    sandbox.write("bag/src/name.txt", "sack");
    let bundle = |colour| bundle_with_variable(&sandbox, "COLOUR", colour);
    bundle("red").exits(0).says("1111").says("\"sack\", \"red\", cfg!(any())");
    bundle("blue").exits(0).says("\"blue\"");
    sandbox.write("bag/src/name.txt", "pack");
    bundle("blue").exits(0).says("\"pack\"");
    // The file keeps its size and its date, as after a restore from a backup.
    let module = sandbox.root.join("bag/src/size.rs");
    let date = module.metadata().unwrap().modified().unwrap();
    sandbox.replace("bag/src/size.rs", "1111", "2222");
    fs::File::options().write(true).open(module).unwrap().set_modified(date).unwrap();
    bundle("blue").exits(0).says("2222");
    sandbox.replace("boj-1/Cargo.toml", "bag.path", "bag.features = [\"large\"]\nbag.path");
    bundle("blue").exits(0).says("cfg!(all())");
    sandbox.write("bag/src/size/mod.rs", "");
    bundle("blue").exits(2).says("module `size` has two files");
}

#[test]
fn a_huge_crate_behind_a_published_one_is_read_only_if_it_is_used() {
    let sandbox = with_vendor_folder();
    let facade = "pub fn light() -> u8 { 1 }\npub fn heavy() -> u8 { huge::seven() }";
    publish(&sandbox, "facade", "huge = \"0.1\"", facade);
    publish(&sandbox, "huge", "", "#[cfg(scripted)]\npub fn seven() -> u8 { 7 }");
    sandbox.write("vendor/huge/src/table.txt", "0".repeat(600_000));
    sandbox.write("vendor/huge/build.rs", "fn main() { println!(\"cargo:rustc-cfg=scripted\") }");
    let body = "println!(\"{}\", facade::light());";
    sandbox.problem("boj-1", "[dependencies]\nfacade = \"0.1\"", body);

    assert_eq!(sandbox.pskit(&["run", "1"]).exits(0).omits("warning:").stdout, "1\n");
    assert!(!sandbox.root.join("target/pskit/cargo").exists(), "a build script was run");
    sandbox.pskit(&["bundle", "1", "--no-prune"]).exits(0).says("pub fn seven");
    sandbox.replace("boj-1/src/main.rs", "light", "heavy");
    assert_eq!(sandbox.pskit(&["run", "1"]).exits(0).omits("warning:").stdout, "7\n");
}

#[test]
fn an_added_line_leaves_the_libraries_where_they_are() {
    let sandbox = with_bag("bag::Bag.weight();");
    let first_library_line = || {
        let bundle = sandbox.pskit(&["bundle", "1"]).exits(0).stdout;
        bundle.lines().position(|line| line.starts_with("mod __libs")).unwrap()
    };
    let before = first_library_line();
    sandbox.replace("boj-1/src/main.rs", "fn main() {", "fn main() {\nprintln!();");
    assert_eq!(first_library_line(), before);
}
