//! Builds the programs in `docs/recipes.md`, and runs each on the `input | output` block after it.

use crate::process;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const COMMON: &str = env!("CARGO_MANIFEST_DIR");

/// Returns the fenced blocks in that language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Splits `table` at its bars, into the input and the output.
fn columns(table: &str) -> [String; 2] {
    let mut columns = [String::new(), String::new()];
    for line in table.lines() {
        for (column, cell) in columns.iter_mut().zip(line.split('|')) {
            if !cell.trim().is_empty() {
                *column += &format!("{}\n", cell.trim());
            }
        }
    }
    columns
}

/// Joins the programs into one, which saves linking each. The variable `RECIPE` picks which runs.
fn join(programs: &[&str]) -> String {
    let mut source = String::new();
    let mut mains = String::new();
    for (index, program) in programs.iter().enumerate() {
        source += &format!("mod recipe{index} {{\n{program}pub const MAIN: fn() = main;\n}}\n");
        mains += &format!("recipe{index}::MAIN, ");
    }
    let index = "std::env::var(\"RECIPE\").unwrap().parse::<usize>().unwrap()";
    format!("#![deny(warnings)]\n{source}fn main() {{ [{mains}][{index}]() }}\n")
}

/// Builds `source` in a package that depends on `common`, and returns the program's path.
fn build(source: &str) -> PathBuf {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("recipes");
    fs::create_dir_all(package.join("src")).unwrap();
    fs::write(package.join("src/main.rs"), source).unwrap();
    let manifest = format!(
        "[workspace]\n[package]\nname = 'recipes'\nversion = '0.1.0'\nedition = '2021'\n\
         [dependencies]\ncommon.path = {COMMON:?}\nproconio = '*'\n"
    );
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(Path::new(COMMON).join("../Cargo.lock"), package.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--offline", "--target-dir=target"]).current_dir(&package);
    // A warning in code that a user has added to `common` must not fail this test.
    let built = process::run(&mut cargo, "");
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    package.join("target/debug/recipes")
}

#[test]
fn every_recipe_prints_what_the_page_says() {
    let page = fs::read_to_string(Path::new(COMMON).join("../docs/recipes.md")).unwrap();
    let page = page.replace("\r\n", "\n");
    let programs = blocks(&page, "rust");
    let tables = blocks(&page, "text");
    assert!(!programs.is_empty() && programs.len() == tables.len());

    let binary = build(&join(&programs));
    for (index, table) in tables.iter().enumerate() {
        let [input, output] = columns(table);
        process::run(Command::new(&binary).env("RECIPE", index.to_string()), input).prints(&output);
    }
}
