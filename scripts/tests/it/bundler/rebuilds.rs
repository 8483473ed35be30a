//! What the tool keeps from one edit to the next never changes a result.

use crate::support::Sandbox;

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
    std::fs::remove_dir_all(sandbox.root.join("target")).unwrap();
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

#[test]
fn a_huge_crate_behind_a_published_one_is_read_only_if_it_is_used() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"boj-1\"]\nresolver = \"2\"\n");
    // A vendored crate counts as published, and needs no registry.
    let config = "[source]\ncrates-io.replace-with = \"vendor\"\nvendor.directory = \"vendor\"\n";
    sandbox.write(".cargo/config.toml", config);
    let publish = |name: &str, dependencies: &str, source: &str| {
        let package = format!("name = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"");
        let manifest = format!("[package]\n{package}\n[dependencies]\n{dependencies}");
        sandbox.write(&format!("vendor/{name}/Cargo.toml"), manifest);
        sandbox.write(&format!("vendor/{name}/.cargo-checksum.json"), "{\"files\":{}}");
        sandbox.write(&format!("vendor/{name}/src/lib.rs"), source);
    };
    let facade = "pub fn light() -> u8 { 1 }\npub fn heavy() -> u8 { huge::seven() }";
    publish("facade", "huge = \"0.1\"", facade);
    publish("huge", "", "#[cfg(scripted)]\npub fn seven() -> u8 { 7 }");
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
