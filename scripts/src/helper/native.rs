//! Builds helpers in C++ and C.
//!
//! The compiler works in a folder of the cache, on a copy of the source, and with relative paths
//! where it can. Old versions of MinGW cannot open every path that has Korean letters.

use super::tool::{self, CompilerReply, ForeignTool, ToolSpec};
use super::{HelperFile, Language, Role, cache, collection, read_source, slowed};
use crate::files;
use crate::judge::Limits;
use crate::judge::protocol::Launch;
use crate::problem::Workspace;
use anyhow::{Context, Result, bail};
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

/// Holds everything that decides what the compiler makes, and so is the key in the cache.
#[derive(Hash)]
struct NativeBuild<'a> {
    compiler_version: &'a str,
    source_name: &'static str,
    source: String,
    source_dir: &'a Path,
    own_headers: BTreeMap<PathBuf, Vec<u8>>,
    testlib: Option<Vec<u8>>,
    standards: Vec<&'static str>,
    flags: Vec<String>,
}

pub fn build(file: &HelperFile, limits: Limits, workspace: &Workspace) -> Result<Launch> {
    let is_cpp = file.language == Language::Cpp;
    let compiler = if is_cpp { CPP_COMPILER.find()? } else { C_COMPILER.find()? };
    let source = read_source(&file.path)?;
    let own_headers = own_headers(file);
    let mut testlib = None;
    if includes_testlib(source.as_bytes()) || own_headers.values().any(|h| includes_testlib(h)) {
        testlib = Some(files::read(&find_testlib(file, workspace)?)?);
    }
    // Optimising testlib doubles the time to compile, and these programs mostly see small inputs.
    let is_unoptimised =
        testlib.is_some() && matches!(file.role, Role::Generator | Role::Validator);
    let mut flags = common_flags();
    flags.push(if is_unoptimised { "-O0" } else { "-O2" }.to_owned());
    let build = NativeBuild {
        compiler_version: &compiler.identity,
        source_name: if is_cpp { "helper.cpp" } else { "helper.c" },
        source: format!("#line 1 \"{}\"\n{source}", escaped(&file.file_name())),
        source_dir: file.dir(),
        own_headers,
        testlib,
        standards: standards(file.language, file.version.as_deref()),
        flags,
    };
    let entry = cache::entry(&workspace.cache_dir, &build, |dir| build.compile(&compiler, dir))?;
    let limits = if is_unoptimised { slowed(limits) } else { limits };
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
        if let Some(testlib) = &self.testlib {
            files::create(&dir.join("include").join(TESTLIB), testlib)?;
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
    for line in String::from_utf8_lossy(source).lines() {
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
        let source = b"#include <vector>\r\n  #  include\"my lib.h\" // x\n// #include \"no.h\"\n";
        assert_eq!(included_names(source), ["vector", "my lib.h"]);
    }

    #[test]
    fn a_pinned_version_is_the_only_one_tried() {
        assert_eq!(standards(Language::Cpp, Some("cpp14")), ["gnu++14"]);
        assert_eq!(standards(Language::C, Some("c99")), ["gnu99"]);
        assert_eq!(standards(Language::Cpp, Some("unknown")), CPP_STANDARDS);
    }
}
