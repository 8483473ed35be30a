//! Builds helpers in C++ and C.
//!
//! The compiler works in a folder of the cache, on a copy of the source, and with relative paths
//! where it can. Old versions of MinGW cannot open every path that has Korean letters.

use super::tool::{self, CompilerReply, ForeignTool, ToolSpec};
use super::{HelperFile, Language, cached, collection, read_source};
use crate::files;
use crate::judge::Limits;
use crate::judge::protocol::Launch;
use crate::problem::Workspace;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

const CPP_COMPILER: ToolSpec = ToolSpec {
    title: "C++ compiler",
    variable: "CXX",
    path_in_home: None,
    usual_programs: &["g++", "clang++", "c++"],
    probe: &["--version"],
};
const C_COMPILER: ToolSpec = ToolSpec {
    title: "C compiler",
    variable: "CC",
    path_in_home: None,
    usual_programs: &["gcc", "clang", "cc"],
    probe: &["--version"],
};

/// Pasted code does not name its standard, so these are tried in order. Most code is for C++17,
/// which also compiles faster than C++23. Compilers from before 2023 know C++23 only as `2b`.
const CPP_STANDARDS: [&str; 3] = ["gnu++17", "gnu++14", "gnu++2b"];
const C_STANDARD: &str = "gnu11";

const TESTLIB: &str = "testlib.h";
/// This stands in for `<bits/stdc++.h>` where the compiler has none.
const ALL_HEADERS: &str = include_str!("support/stdc++.h");
/// Every C++ helper starts with this header.
const GCC_HABITS: &str = include_str!("support/gcc_habits.h");
const BACKWARDS_HEADERS: [(&str, &str); 3] = [
    (TESTLIB, include_str!("support/backwards/testlib.h")),
    ("choices.h", include_str!("support/backwards/choices.h")),
    ("patterns.h", include_str!("support/backwards/patterns.h")),
];

/// Says what a helper gets when it includes `testlib.h`.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Testlib {
    Real,
    /// Our stand-in makes a validator print an input.
    Backwards,
}

/// Holds everything that decides what the compiler makes, and so is the key in the cache.
#[derive(Hash)]
struct NativeBuild<'a> {
    compiler_version: &'a str,
    source_name: &'static str,
    source: String,
    source_dir: &'a Path,
    own_headers: BTreeMap<PathBuf, Vec<u8>>,
    testlib: Testlib,
    real_testlib: Option<Vec<u8>>,
    standards: Vec<&'static str>,
    flags: Vec<String>,
}

pub fn build(
    file: &HelperFile,
    testlib: Testlib,
    limits: Limits,
    workspace: &Workspace,
) -> Result<Launch> {
    let is_cpp = file.language == Language::Cpp;
    let compiler = if is_cpp { CPP_COMPILER.find()? } else { C_COMPILER.find()? };
    let source = read_source(&file.path)?;
    let own_headers = own_headers(file);
    let uses_testlib =
        includes_testlib(source.as_bytes()) || own_headers.values().any(|h| includes_testlib(h));
    let mut real_testlib = None;
    if testlib == Testlib::Backwards {
        ensure!(uses_testlib, "only a validator on testlib can run backwards");
    } else if uses_testlib {
        real_testlib = Some(files::read(&find_testlib(file, workspace)?)?);
    }
    let mut flags = common_flags();
    if is_cpp {
        // Judges use GCC, which accepts a narrowing in braces. clang does so only with this flag.
        flags.extend(["-include", "include/gcc_habits.h", "-Wno-narrowing"].map(str::to_owned));
    }
    if testlib == Testlib::Backwards {
        // One of the validator's own headers might otherwise include the real testlib first.
        flags.extend(["-include", TESTLIB, "-I", "."].map(str::to_owned));
    }
    if uses_testlib {
        // GCC then drops the unused parts of testlib before it optimises, which halves its time.
        flags.extend(["-O1", "-fwhole-program"].map(str::to_owned));
    } else {
        flags.push("-O2".to_owned());
    }
    let build = NativeBuild {
        compiler_version: &compiler.identity,
        source_name: if is_cpp { "helper.cpp" } else { "helper.c" },
        source: format!("#line 1 \"{}\"\n{source}", escaped(&file.file_name())),
        source_dir: file.dir(),
        own_headers,
        testlib,
        real_testlib,
        standards: standards(file.language, file.version.as_deref()),
        flags,
    };
    let entry = cached(&workspace.cache_dir, &build, |dir| build.compile(&compiler, dir))?;
    Ok(Launch::new(&entry.join(executable_name()), limits))
}

impl NativeBuild<'_> {
    fn compile(&self, compiler: &ForeignTool, dir: &Path) -> Result<()> {
        self.write_sources(dir)?;
        let mut last_errors = String::new();
        for standard in &self.standards {
            let standard_flag = format!("-std={standard}");
            let mut command = Command::new(&compiler.program);
            command.current_dir(dir).args([&standard_flag, self.source_name]);
            command.args(["-o", &executable_name(), "-I", "include", "-idirafter", "fallback"]);
            command.arg("-iquote").arg(self.source_dir).args(&self.flags);
            let CompilerReply::Rejected { errors } = tool::compile(&mut command)? else {
                return Ok(());
            };
            // That an old compiler does not know a standard must not hide the error in the code.
            if last_errors.is_empty() || !errors.contains(&standard_flag) {
                last_errors = errors;
            }
        }
        bail!(last_errors)
    }

    fn write_sources(&self, dir: &Path) -> Result<()> {
        files::create(&dir.join(self.source_name), &self.source)?;
        files::create(&dir.join("fallback/bits/stdc++.h"), ALL_HEADERS)?;
        files::create(&dir.join("include/gcc_habits.h"), GCC_HABITS)?;
        if let Some(testlib) = &self.real_testlib {
            files::create(&dir.join("include").join(TESTLIB), testlib)?;
        }
        if self.testlib == Testlib::Backwards {
            for (name, text) in BACKWARDS_HEADERS {
                files::create(&dir.join(name), text)?;
            }
        }
        Ok(())
    }
}

fn executable_name() -> String {
    format!("helper{}", std::env::consts::EXE_SUFFIX)
}

fn common_flags() -> Vec<String> {
    // Without `ONLINE_JUDGE`, much pasted code reads a file of its author's. Without `FOR_LINUX`,
    // a testlib validator on Windows demands CRLF.
    let mut flags = vec!["-w", "-DONLINE_JUDGE", "-DFOR_LINUX", "-lm"];
    // Linux sets the size of the stack when a program starts, and the others when it is linked.
    if cfg!(windows) {
        flags.extend(["-static", "-Wl,--stack,0x20000000"]);
    } else if cfg!(target_os = "macos") {
        flags.push("-Wl,-stack_size,0x20000000");
    }
    flags.into_iter().map(str::to_owned).collect()
}

/// `version` is a collection's name for a version of the language.
fn standards(language: Language, version: Option<&str>) -> Vec<&'static str> {
    match (language, version) {
        (Language::C, Some("c99")) => vec!["gnu99"],
        (Language::C, _) => vec![C_STANDARD],
        (_, Some("cpp14")) => vec!["gnu++14"],
        (_, Some("cpp17")) => vec!["gnu++17"],
        (_, Some("cpp20")) => vec!["gnu++2a"],
        (_, Some("cpp23")) => vec!["gnu++2b"],
        _ => CPP_STANDARDS.to_vec(),
    }
}

/// Makes `text` fit for a C string literal.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}

/// Lists the names in the `#include` lines of `source`.
fn included_names(source: &[u8]) -> Vec<String> {
    let mut names = Vec::new();
    for line in encoding_rs::UTF_8.decode(source).0.lines() {
        let Some(directive) = line.trim_start().strip_prefix('#') else { continue };
        let Some(operand) = directive.trim_start().strip_prefix("include") else { continue };
        if let Some(name) = operand.split(['"', '<', '>']).nth(1) {
            names.push(name.to_owned());
        }
    }
    names
}

fn includes_testlib(source: &[u8]) -> bool {
    included_names(source).iter().any(|name| name == TESTLIB)
}

/// Reads the headers that a helper includes from its own folder, and theirs in turn. An edit of one
/// of them must lead to a new build.
pub fn own_headers(file: &HelperFile) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut headers = BTreeMap::new();
    if let Ok(source) = read_source(&file.path) {
        add_own_headers(source.as_bytes(), file.dir(), &mut headers);
    }
    headers
}

fn add_own_headers(source: &[u8], dir: &Path, headers: &mut BTreeMap<PathBuf, Vec<u8>>) {
    for name in included_names(source) {
        let Ok(path) = files::absolute(&dir.join(name)) else { continue };
        if !path.is_file() || headers.contains_key(&path) {
            continue;
        }
        let Ok(header) = std::fs::read(&path) else { continue };
        headers.insert(path.clone(), header.clone());
        add_own_headers(&header, path.parent().unwrap_or(dir), headers);
    }
}

/// Says whether a helper in C or C++ uses the type `long`, and not only `long long` or `long double`.
pub fn relies_on_wide_long(file: &HelperFile) -> bool {
    matches!(file.language, Language::Cpp | Language::C)
        && read_source(&file.path).is_ok_and(|source| has_lone_long(&source))
}

fn has_lone_long(source: &str) -> bool {
    let mut words = Vec::new();
    for line in source.lines() {
        let code = line.split("//").next().unwrap_or_default();
        words.extend(code.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    }
    words.retain(|word| !word.is_empty());
    let is_in_type = |word: &&str| matches!(*word, "long" | "double");
    words.chunk_by(|left, right| is_in_type(left) && is_in_type(right)).any(|run| run == ["long"])
}

fn find_testlib(file: &HelperFile, workspace: &Workspace) -> Result<PathBuf> {
    let beside = file.dir().join(TESTLIB);
    if beside.is_file() {
        return Ok(beside);
    }
    collection::find_near_top(workspace, TESTLIB).with_context(|| {
        format!(
            "it includes {TESTLIB}, which is neither beside it nor in the top three levels of a collection"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn includes_are_read_in_every_spelling() {
        let source = b"\xef\xbb\xbf#include <vector>\r\n  #  include\"my lib.h\" // x\n// #include \"no.h\"\n";
        assert_eq!(included_names(source), ["vector", "my lib.h"]);
    }

    #[test]
    fn only_a_long_that_stands_alone_has_32_bits_on_windows() {
        assert!(has_lone_long("int main() { long area = 0; }"));
        assert!(has_lone_long("vector<unsigned long> v; long long w;"));
        assert!(!has_lone_long("long long a; long double b; int longest; // a long line"));
    }

    #[test]
    fn a_pinned_version_is_the_only_one_tried() {
        assert_eq!(standards(Language::Cpp, Some("cpp14")), ["gnu++14"]);
        assert_eq!(standards(Language::C, Some("c99")), ["gnu99"]);
        assert_eq!(standards(Language::Cpp, Some("unknown")), CPP_STANDARDS);
    }
}
