//! Holds the tool's top-level modules to the layers that `scripts/docs/architecture.md` shows.

use crate::support::Sandbox;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The layers, from the top. A module may import only from the rows below its own.
const LAYERS: &[&[&str]] = &[
    &["main"],
    &["cli"],
    &["commands"],
    &["stress"],
    &["testing"],
    &["report"],
    &["helper"],
    &["builder", "import"],
    &["problem"],
    &["bundle", "judge"],
    &["toolchain"],
    &["text"],
    &["site", "terminal", "desktop"],
    &["subprocess"],
    &["files"],
];

fn source_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().to_owned()
}

fn entries(dir: &Path) -> Vec<PathBuf> {
    fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn layer_of(module: &str) -> usize {
    let layer = LAYERS.iter().position(|row| row.contains(&module));
    layer.unwrap_or_else(|| panic!("`{module}` has no layer"))
}

/// The names that follow `root::` in a file or a folder, also those in `root::{a, b::c}`.
fn names_under(root: &str, path: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    if path.is_dir() {
        for entry in entries(path) {
            names.extend(names_under(root, &entry));
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        collect_names(root, fs::read_to_string(path).unwrap().parse().unwrap(), &mut names);
    }
    names
}

fn collect_names(root: &str, code: TokenStream, names: &mut BTreeSet<String>) {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            collect_names(root, group.stream(), names);
        }
        let [TokenTree::Ident(first), TokenTree::Punct(_), TokenTree::Punct(_), next, ..] =
            &tokens[index..]
        else {
            continue;
        };
        // `std::os::unix::process` is no file of the folder `unix`.
        let is_from_std = index >= 3 && tokens[index - 3].to_string() == "os";
        if first != root || is_from_std {
            continue;
        }
        match next {
            TokenTree::Group(list) if list.delimiter() == Delimiter::Brace => {
                let list: Vec<String> = list.stream().into_iter().map(|t| t.to_string()).collect();
                for path in list.split(|token| token == ",") {
                    names.extend(path.first().cloned());
                }
            }
            name => {
                names.insert(name.to_string());
            }
        }
    }
}

#[test]
fn imports_point_down_the_layers() {
    let mut upward = Vec::new();
    let mut downward = 0;
    for path in entries(&source_dir()) {
        let module = stem(&path);
        for imported in names_under("crate", &path) {
            if layer_of(&imported) > layer_of(&module) {
                downward += 1;
            } else if imported != module {
                upward.push(format!("`{module}` imports `{imported}`"));
            }
        }
    }
    assert!(downward > 0, "no import was recognised");
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_command_calls_another() {
    let files = entries(&source_dir().join("commands"));
    let mut commands = BTreeSet::new();
    for file in &files {
        if file.is_file() && fs::read_to_string(file).unwrap().contains("pub fn run(") {
            commands.insert(stem(file));
        }
    }
    assert!(commands.contains("test"), "no command was recognised");
    let mut calls = Vec::new();
    for file in &files {
        let imported = &names_under("super", file) | &names_under("commands", file);
        for command in imported.intersection(&commands) {
            calls.push(format!("`{}` imports `{command}`", stem(file)));
        }
    }
    assert!(calls.is_empty(), "{calls:#?}");
}

/// Lists each pair of files in `dir`, or in any folder below it, that import each other.
fn mutual_imports(dir: &Path) -> Vec<String> {
    let mut pairs = Vec::new();
    let mut imports = BTreeMap::new();
    for path in entries(dir) {
        if path.is_dir() {
            pairs.extend(mutual_imports(&path));
        } else {
            imports.insert(
                stem(&path),
                &names_under("super", &path) | &names_under(&stem(dir), &path),
            );
        }
    }
    for (file, imported) in &imports {
        for other in imported {
            if file < other && imports.get(other).is_some_and(|back| back.contains(file)) {
                pairs.push(format!("{}/{{{file},{other}}}.rs", stem(dir)));
            }
        }
    }
    pairs
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let pairs = mutual_imports(&source_dir());
    assert!(pairs.is_empty(), "{pairs:#?}");

    let example = Sandbox::new();
    example.write("part/a.rs", "use super::{b::B, c};");
    example.write("part/b.rs", "fn f() { crate::part::a::g() }");
    example.write("part/c.rs", "use super::b;");
    assert_eq!(mutual_imports(&example.root), ["part/{a,b}.rs"]);
}
