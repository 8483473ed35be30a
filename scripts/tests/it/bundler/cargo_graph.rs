//! What the tool learns from Cargo: build scripts, patches, profiles and folders.

use crate::support::{PSKIT, Sandbox, run};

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
