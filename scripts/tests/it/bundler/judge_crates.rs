//! A bundle must compile beside a judge's own crates, and also without them.

use crate::support::quick::Quick;
use crate::support::{Sandbox, run};
use std::process::Command;
use std::sync::LazyLock;

/// The crates of AtCoder that some test puts into a bundle.
#[rustfmt::skip]
const OFFERED: &[&str] = &[
    "ac_library", "ascii", "bitset_fixed", "counter", "either", "fixedbitset", "indexmap",
    "itertools", "lazy_static", "libm", "maplit", "multimap", "ndarray", "num", "num_bigint",
    "num_complex", "num_integer", "num_iter", "num_rational", "num_traits", "once_cell",
    "ordered_float", "permutohedron", "petgraph", "proconio", "rand", "rand_chacha", "rand_core",
    "rand_pcg", "rustc_hash", "smallvec", "static_assertions", "superslice", "tap", "text_io",
];

/// Compiles the bundle beside an empty crate for each of AtCoder's. Any use of the judge's copy is
/// then an error. The tool itself has checked that the bundle compiles without them.
#[track_caller]
pub fn compile_beside_offered_crates(bundle: &str, edition: &str) -> Quick {
    static FLAGS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let dir = env!("CARGO_TARGET_TMPDIR");
        let args = ["-", "--crate-type=rlib", "--crate-name=empty", "--out-dir", dir];
        run(Command::new("rustc").args(args), "").exits(0);
        OFFERED.iter().map(|name| format!("--extern={name}={dir}/libempty.rlib")).collect()
    });
    Quick::compile_with(bundle, edition, &FLAGS)
}

const PROGRAM: &str = r#"
#[macro_use]
extern crate lazy_static;
use proconio::one;

// This makes rustc read the libraries first, inside a macro's expansion.
macro_rules! two { () => { 0 } }
macro_rules! by_path { () => { proconio::two!() } }

mod in_function { pub fn get() -> u8 { use proconio::one; one() } }
mod in_macro { pub fn get() -> u8 { by_path!() } }
mod through_super { use super::*; use proconio::one as uno; pub fn get() -> u8 { uno() + one() } }
mod macro_named_after_crate {
    use lazy_static::lazy_static;
    use lazy_static::FOUR;
    pub fn get() -> u8 { lazy_static!() + FOUR }
}
mod module_named_after_crate { use tap::tap; pub fn get() -> u8 { tap::FIVE } }

fn main() {
    let values = [
        one() + two!(), in_function::get(), in_macro::get(), through_super::get(),
        macro_named_after_crate::get(), module_named_after_crate::get(), lazy_static!(),
    ];
    println!("{values:?}");
}
"#;

fn add_library(sandbox: &Sandbox, name: &str, manifest: &str, source: &str) {
    sandbox.package(name, "2021", manifest);
    sandbox.write(&format!("{name}/src/lib.rs"), source);
}

#[test]
fn a_bundle_uses_its_own_copy_of_a_crate_that_the_judge_has_too() {
    let sandbox = Sandbox::new();
    add_library(&sandbox, "num", "", "pub const ONE: u8 = 1;");
    add_library(&sandbox, "tap", "", "pub mod tap { pub const FIVE: u8 = 5; }");
    add_library(
        &sandbox,
        "lazy_static",
        "",
        "#[macro_export] macro_rules! lazy_static { () => { 3 } } pub const FOUR: u8 = 4;",
    );
    add_library(
        &sandbox,
        "proconio",
        "[dependencies]\nnum.path = \"../num\"\n",
        "use num::ONE; pub fn one() -> u8 { ONE } #[macro_export] macro_rules! two { () => { 2 } }",
    );
    let mut manifest = "[dependencies]\n".to_owned();
    for name in ["lazy_static", "proconio", "tap"] {
        manifest += &format!("{name}.path = \"../{name}\"\n");
    }
    sandbox.package("app", "2021", &manifest);
    sandbox.write("app/src/main.rs", PROGRAM);

    let bundle = sandbox.pskit(&["bundle", "app"]).exits(0).omits("warning:").stdout;
    assert!(bundle.contains("pub mod proconio {"));
    assert_eq!(
        compile_beside_offered_crates(&bundle, "2021").run("").stdout,
        "[1, 1, 2, 2, 7, 5, 3]\n"
    );
}

#[test]
fn a_clash_that_only_the_judge_would_see_is_found_before_submitting() {
    let sandbox = Sandbox::new();
    // The solution's own glob brings the name `num`, which is ambiguous beside AtCoder's crate.
    let source = "mod mine { pub mod num { pub const ONE: u8 = 1; } }
        use mine::*;
        use num::ONE;
        fn main() { println!(\"{ONE}\"); }";
    let url = "url = \"https://atcoder.jp/contests/abc400/tasks/abc400_a\"";
    sandbox.package("app", "2024", &format!("[package.metadata.ps]\n{url}\n"));
    sandbox.write("app/src/main.rs", source);
    assert_eq!(sandbox.pskit(&["bundle", "app"]).says("`num` is ambiguous").stdout, "");
    sandbox.replace("app/Cargo.toml", url, "");
    sandbox.pskit(&["bundle", "app"]).exits(0);
}
