//! Builds the programs in `docs/recipes.md`, and runs each on the `input | output` block after it.

use crate::process;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const COMMON: &str = env!("CARGO_MANIFEST_DIR");
const MACRO_USE: &str = "#[macro_use]\nextern crate common;\n";
/// A block that starts with this line is no program, but a module that one recipe adds to `common`.
const OWN_MODULE: &str = "// common/src/math.rs\n";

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
    let mut source = format!("#![deny(warnings)]\n{MACRO_USE}");
    let mut mains = String::new();
    for (index, program) in programs.iter().enumerate() {
        // Only a crate's root may load macros, so all programs get them.
        assert!(program.starts_with(MACRO_USE) || !program.contains("println!"), "{program}");
        let program = program.trim_start_matches(MACRO_USE);
        source += &format!("mod recipe{index} {{\n{program}pub const MAIN: fn() = main;\n}}\n");
        mains += &format!("recipe{index}::MAIN, ");
    }
    let index = "std::env::var(\"RECIPE\").unwrap().parse::<usize>().unwrap()";
    format!("{source}fn main() {{ [{mains}][{index}]() }}\n")
}

/// Builds `source`, and returns the program's path. Its `common` is the real one plus `own_module`.
fn build(source: &str, own_module: &str) -> PathBuf {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("recipes");
    fs::create_dir_all(package.join("src")).unwrap();
    fs::write(package.join("src/main.rs"), source).unwrap();
    fs::write(package.join("src/lib.rs"), "pub use real::*;\npub mod math;\n").unwrap();
    fs::write(package.join("src/math.rs"), own_module).unwrap();
    let manifest = format!(
        "[workspace]\n[package]\nname = 'recipes'\nversion = '0.1.0'\nedition = '2021'\n\
         [lib]\nname = 'common'\n\
         [dependencies]\nreal = {{ package = 'common', path = {COMMON:?} }}\nac-library-rs = '0.2'\n"
    );
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(Path::new(COMMON).join("../Cargo.lock"), package.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--target-dir=target"]).current_dir(&package);
    // A warning in code that a user has added to `common` must not fail this test.
    let built = process::run(&mut cargo, "");
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    package.join("target/debug/recipes")
}

fn read_page(name: &str) -> String {
    let page = fs::read_to_string(Path::new(COMMON).join("../docs").join(name)).unwrap();
    page.replace("\r\n", "\n")
}

#[test]
fn every_recipe_prints_what_the_page_says() {
    let page = read_page("recipes.md");
    let (own_modules, programs): (Vec<_>, Vec<_>) =
        blocks(&page, "rust").into_iter().partition(|block| block.starts_with(OWN_MODULE));
    let tables = blocks(&page, "text");
    assert!(!programs.is_empty() && programs.len() == tables.len());

    let binary = build(&join(&programs), own_modules[0]);
    for (index, table) in tables.iter().enumerate() {
        let [input, output] = columns(table);
        process::run(Command::new(&binary).env("RECIPE", index.to_string()), input).prints(&output);
    }
}

#[test]
fn the_korean_page_has_the_same_programs_inputs_and_outputs() {
    let english = read_page("recipes.md");
    let korean = read_page("recipes.ko.md");
    for language in ["rust", "text"] {
        let originals = blocks(&english, language);
        let copies = blocks(&korean, language);
        for (original, copy) in originals.iter().zip(&copies) {
            assert!(original == copy, "recipes.md has\n{original}\nbut recipes.ko.md has\n{copy}");
        }
        assert_eq!(originals.len(), copies.len(), "the pages differ in their number of blocks");
    }
}
