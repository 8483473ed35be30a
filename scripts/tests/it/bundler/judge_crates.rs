//! A bundle must compile beside a judge's own crates, and also without them.

use crate::support::{Sandbox, run};

/// AtCoder has crates of these names. Here each is a small local library.
const OFFERED: [&str; 4] = ["lazy_static", "num", "proconio", "tap"];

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

/// Compiles `Main.rs` with these flags, and returns what it prints.
fn compile_and_run(sandbox: &Sandbox, flags: &[&str]) -> String {
    let mut rustc = sandbox.command("rustc", &["--edition=2021", "Main.rs"]);
    run(rustc.args(flags), "").exits(0);
    let binary = sandbox.root.join("Main").with_extension(std::env::consts::EXE_EXTENSION);
    run(&mut std::process::Command::new(binary), "").exits(0).stdout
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
    for name in OFFERED {
        manifest += &format!("{name}.path = \"../{name}\"\n");
    }
    sandbox.package("app", "2021", &manifest);
    sandbox.write("app/src/main.rs", PROGRAM);
    sandbox.pskit(&["bundle", "app", "-o", "Main.rs"]).exits(0).omits("warning");

    sandbox.write("empty.rs", "");
    run(&mut sandbox.command("rustc", &["--crate-type=rlib", "empty.rs"]), "").exits(0);
    let externs = OFFERED.map(|name| format!("--extern={name}=libempty.rlib"));
    let expected = "[1, 1, 2, 2, 7, 5, 3]\n";
    assert_eq!(compile_and_run(&sandbox, &[]), expected);
    assert_eq!(compile_and_run(&sandbox, &externs.each_ref().map(String::as_str)), expected);
}
