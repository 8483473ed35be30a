//! What the tool learns from Cargo: build scripts, patches, profiles and folders.

use crate::support::{Background, PSKIT, Sandbox, repository, run};
use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

#[test]
fn only_the_build_scripts_of_named_crates_run_and_with_this_programs_features() {
    let sandbox = Sandbox::new();
    sandbox.package("unnamed", "2021", "");
    sandbox.write("unnamed/src/lib.rs", "");
    sandbox.write("unnamed/build.rs", "fn main() { panic!() }");
    sandbox.package("named", "2021", "[features]\ndefault = [\"big\"]\nbig = []\n");
    sandbox.write("named/src/lib.rs", "pub const SIZE: &str = env!(\"SIZE\");");
    let script = "fn main() { println!(\"cargo:rustc-env=SIZE={}\", if cfg!(feature = \"big\") { 3 } else { 1 }); }";
    sandbox.write("named/build.rs", script);
    let dependencies =
        "[dependencies]\nnamed = { path = \"../named\" }\nunnamed = { path = \"../unnamed\" }";
    sandbox.problem("boj-1", dependencies, "println!(\"{}\", named::SIZE);");
    sandbox.pskit(&["test", "1"]).exits(0);
    sandbox.replace("boj-1/Cargo.toml", "\"../named\"", "\"../named\", default-features = false");
    sandbox.write("boj-1/samples/1.out", "1\n");
    sandbox.pskit(&["test", "1"]).exits(0);
}

#[test]
fn crates_that_share_dependencies_are_listed_once() {
    // Unfolded, this tree would have a hundred million lines.
    let sandbox = Sandbox::new();
    let edge = |index: usize| format!("c{index} = {{ path = \"../c{index}\" }}\n");
    for index in 0..40_usize {
        let earlier = index.saturating_sub(2)..index;
        let dependencies: String = earlier.clone().map(edge).collect();
        sandbox.package(&format!("c{index}"), "2021", &format!("[dependencies]\n{dependencies}"));
        let terms: String = earlier.map(|other| format!("c{other}::N + ")).collect();
        sandbox.write(&format!("c{index}/src/lib.rs"), format!("pub const N: u64 = {terms}1;"));
    }
    sandbox.problem("boj-1", &format!("[dependencies]\n{}", edge(39)), "println!(\"{}\", c39::N);");
    sandbox.write("boj-1/samples/1.out", "267914295\n");
    sandbox.pskit(&["test", "1"]).exits(0);
}

#[test]
fn a_patch_that_starts_to_apply_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.package("rustc-hash", "2021", "");
    sandbox.write("rustc-hash/src/lib.rs", "pub struct FxHasher(pub [u8; 3]);");
    let patch = "[patch.crates-io]\nrustc-hash = { path = \"rustc-hash\" }\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml").replace('*', "boj-*") + patch);
    let size = "println!(\"{}\", size_of::<rustc_hash::FxHasher>());";
    sandbox.problem("boj-1", "[dependencies]\nrustc-hash = \"2\"", size);
    sandbox.pskit(&["test", "1"]).exits(1).says("WA");
    sandbox.replace("rustc-hash/Cargo.toml", "0.1.0", "2.99.0");
    sandbox.pskit(&["test", "1"]).exits(0);
}

#[test]
fn checks_that_only_cargos_release_build_has_get_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"boj-*\"]\n");
    sandbox.problem("boj-1", "", "");
    for (config, is_on) in [
        ("[profile.release]\noverflow-checks = true", true),
        ("[profile.release.package.boj-1]\noverflow-checks = true", true),
        ("[build]\nrustflags = [\"-C\", \"overflow-checks=on\"]", true),
        ("[build]\nrustflags = \"-Coverflow-checks\"", true),
        ("[build]\nrustflags = [\"-Coverflow-checks=off\"]", false),
    ] {
        sandbox.write(".cargo/config.toml", config);
        let said = sandbox.pskit(&["bundle", "1"]).exits(0).stderr;
        assert_eq!(said.contains("`test --checked` has the checks"), is_on, "{config}: {said}");
    }
}

#[test]
fn the_cache_goes_where_cargo_builds() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"boj-*\"]\n");
    sandbox.write(".cargo/config.toml", "[build]\ntarget-dir = \"built\"\n");
    sandbox.problem("boj-1", "", "println!(\"3\");");
    sandbox.pskit(&["new", "2"]).exits(0);
    sandbox.replace("boj-2/Cargo.toml", "proconio = \"0.6\"\nrustc-hash = \"2\"\n", "");
    run(sandbox.command(PSKIT, &["test"]).current_dir(sandbox.root.join("boj-1")), "").exits(0);
    assert!(sandbox.root.join("built/pskit/bin").is_dir() && !sandbox.root.join("target").exists());
}

#[test]
fn problems_of_two_workspaces_are_not_mixed() {
    let sandbox = Sandbox::new();
    std::fs::remove_file(sandbox.root.join("Cargo.toml")).unwrap();
    for folder in ["first", "second", "plain", "also-plain"] {
        sandbox.write(&format!("{folder}/a.rs"), "fn main() { println!(\"3\") }");
        sandbox.write(&format!("{folder}/samples/a/1.in"), "");
        sandbox.write(&format!("{folder}/samples/a/1.out"), "3\n");
    }
    sandbox.write("first/Cargo.toml", "[workspace]\n");
    sandbox.write("second/Cargo.toml", "[workspace]\n");
    for (one, other) in [("first", "second"), ("first", "plain"), ("plain", "second")] {
        let ran = sandbox.pskit(&["test", &format!("{one}/a.rs"), &format!("{other}/a.rs")]);
        ran.exits(2).says(&format!("{other}/a.rs is not in the same workspace")).omits("AC");
    }
    sandbox.pskit(&["test", "plain/a.rs", "also-plain/a.rs"]).exits(0);
}

#[test]
fn an_example_has_the_dev_dependencies_and_a_binary_has_not() {
    let sandbox = Sandbox::new();
    sandbox.package("reader", "2021", "");
    sandbox.write("reader/src/lib.rs", "pub fn four() -> u8 { 4 }");
    let settings = "[dev-dependencies]\nreader.path = \"../reader\"\n\
                    [[example]]\nname = \"declared\"\npath = \"more/declared.rs\"";
    sandbox.problem("boj-1", settings, "reader::four();");
    for file in ["boj-1/examples/found.rs", "boj-1/more/declared.rs"] {
        sandbox.write(file, "fn main() { reader::four(); }");
    }
    sandbox.pskit(&["bundle", "boj-1/examples/found.rs"]).exits(0).says("pub fn four");
    sandbox.pskit(&["bundle", "boj-1/more/declared.rs"]).exits(0).says("pub fn four");
    sandbox.pskit(&["bundle", "1"]).exits(1).says("E0433");
}

#[test]
fn a_new_problem_does_not_make_the_others_call_cargo() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"boj-1\"]\n");
    sandbox.problem("boj-1", "", "");
    sandbox.write("loose.rs", "fn main() {}");
    let without_cargo = |problem| {
        run(sandbox.command(PSKIT, &["bundle", problem]).env("CARGO", "no-such-cargo"), "")
    };
    without_cargo("boj-1").exits(2).says("cannot run cargo");
    for problem in ["boj-1", "loose.rs"] {
        sandbox.pskit(&["bundle", problem]).exits(0);
    }

    sandbox.problem("boj-2", "", "");
    sandbox.replace("Cargo.toml", "\"boj-1\"", "\"boj-1\", \"boj-2\"");
    sandbox.cargo(&["generate-lockfile"]).exits(0);
    assert!(sandbox.read("Cargo.lock").contains("boj-2"));
    for problem in ["boj-1", "loose.rs"] {
        without_cargo(problem).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_cargo_that_is_too_old_is_named_as_the_cause() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "");
    let script =
        "#!/bin/sh\n[ \"$1\" = --version ] && echo 'cargo 1.70.0 (ec8a8a0ca 2023-04-25)'\n";
    sandbox.write("old-cargo", script);
    let old_cargo = sandbox.root.join("old-cargo");
    std::fs::set_permissions(&old_cargo, std::fs::Permissions::from_mode(0o755)).unwrap();
    run(sandbox.command(PSKIT, &["bundle", "1"]).env("CARGO", old_cargo), "")
        .exits(2)
        .says("needs Cargo 1.77 or later, but this folder uses 1.70");
}

#[test]
fn a_library_that_is_restored_with_its_old_date_gives_a_compile_error() {
    let sandbox = Sandbox::new();
    sandbox.package("library", "2021", "");
    sandbox.write("library/src/lib.rs", "pub fn answer() {}");
    let dependencies = "[dependencies]\nlibrary.path = \"../library\"";
    sandbox.problem("boj-1", dependencies, "library::answer(); typo");
    sandbox.pskit(&["bundle", "1"]).exits(1).says("typo");

    sandbox.write("library/src/lib.rs", "pub fn older() {}");
    let library = File::options().write(true).open(sandbox.root.join("library/src/lib.rs"));
    library.unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(1_600_000_000)).unwrap();
    sandbox.replace("boj-1/src/main.rs", "typo", "");
    sandbox.pskit(&["bundle", "1"]).exits(1).says("cannot find function `answer`");
}

#[test]
fn a_missing_main_is_the_programs_fault() {
    let sandbox = Sandbox::new();
    sandbox.package("boj-1", "2021", "");
    sandbox.write("boj-1/src/lib.rs", "pub fn twice(n: u8) -> u8 { n * 2 }");
    sandbox.write("boj-1/tests/task.rs", "#[test]\nfn main() {}\nfn solve() { boj_1::twice(3); }");
    let bundle = || sandbox.pskit(&["bundle", "boj-1/tests/task.rs"]).exits(1).omits("library");
    bundle().says("boj-1/tests/task.rs has no `main`");
    sandbox.replace("boj-1/tests/task.rs", "(3)", "(typo)");
    bundle().says("typo");
}

#[test]
fn a_build_scripts_inputs_are_watched_in_either_layout_of_cargos_folder() {
    let script = "fn main() { println!(\"cargo:rerun-if-changed=../value.txt\"); }";
    for is_new_layout in ["false", "true"] {
        let sandbox = Sandbox::new();
        sandbox.problem("boj-1", "", "println!(\"3\");");
        sandbox.write("boj-1/build.rs", script);
        sandbox.write("value.txt", "1");
        let mut command = sandbox.command(PSKIT, &["test", "1", "--watch"]);
        // Before 1.100, Cargo has the new layout as an unstable option.
        command
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", is_new_layout);
        let watcher = Background::start(command);
        watcher.wait_for("watching", 1);
        sandbox.write("value.txt", "22");
        watcher.wait_for("watching", 2);
    }
}

#[test]
fn no_way_to_build_the_tool_strips_procedural_macros() {
    let read = |file: &str| -> toml_edit::DocumentMut {
        std::fs::read_to_string(repository().join(file)).unwrap().parse().unwrap()
    };
    let workspace = read("Cargo.toml");
    let packaged = read("scripts/.cargo/config.toml");
    for profile in [
        &workspace["profile"]["dev"]["package"]["*"],
        &workspace["profile"]["release"]["build-override"],
        &packaged["profile"]["release"]["build-override"],
    ] {
        assert_eq!(profile["strip"].as_str(), Some("none"));
    }
}
