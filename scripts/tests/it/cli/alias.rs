//! Tests the alias `cargo ps` on a tiny stand-in for the tool, because the real one is slow to build.

use crate::support::{Sandbox, repository};
use std::fs;

#[test]
fn the_alias_passes_on_arguments_and_the_exit_code_and_writes_no_progress_bar_into_a_log() {
    let sandbox = Sandbox::new();
    let config = fs::read_to_string(repository().join(".cargo/config.toml")).unwrap();
    sandbox.write(".cargo/config.toml", config);
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"pskit\"]\nresolver = \"2\"\n");
    sandbox.package("pskit", "2021", "");
    let main = r#"fn main() {
        println!("{:?}", Vec::from_iter(std::env::args().skip(1)));
        std::process::exit(1);
    }"#;
    sandbox.write("pskit/src/main.rs", main);
    sandbox.cargo(&["ps"]).exits(1).says("Compiling pskit").omits("Building [");
    let ran = sandbox.cargo(&["ps", "test", "--verbose"]).exits(1);
    assert_eq!(ran.stdout, "[\"test\", \"--verbose\"]\n");
}
