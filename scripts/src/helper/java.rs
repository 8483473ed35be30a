//! Builds helpers in Java, whatever their file, their class and their package are called.

use super::tool::{self, CompilerReply, ToolSpec};
use super::{HelperFile, cached, read_source};
use crate::files;
use crate::judge::Limits;
use crate::judge::protocol::Launch;
use anyhow::{Context, Result, bail};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

const RUNTIME: ToolSpec = ToolSpec {
    title: "JDK",
    variable: "JAVA_HOME",
    path_in_home: Some("bin/java"),
    usual_programs: &["java"],
    probe: &["-version"],
};
const COMPILER: ToolSpec =
    ToolSpec { path_in_home: Some("bin/javac"), usual_programs: &["javac"], ..RUNTIME };

const LAUNCHER_CLASS: &str = "PskitLauncher";
const LAUNCHER: &str = include_str!("support/PskitLauncher.java");

const RUNTIME_FLAGS: [&str; 8] = [
    // These two make the JVM start faster and use one core.
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xss512m",
    "-DONLINE_JUDGE=1",
    // The output must not depend on the language of the user's system.
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
];

pub fn build(file: &HelperFile, limits: Limits, cache_dir: &Path) -> Result<Launch> {
    let runtime = RUNTIME.find()?;
    let source = read_source(&file.path)?;
    let classes = JavaClasses::of(&source).context("it has no class with a `main` method")?;
    let entry = cached(cache_dir, (&runtime.identity, &source), |dir| {
        compile(&source, &classes.file_name, &runtime.program, dir)
    })?;
    let mut launch = Launch::new(&runtime.program, limits);
    launch.env.extend(locale());
    launch.args.extend(RUNTIME_FLAGS.map(OsString::from));
    // The rest of the memory is for the stack and for the JVM itself.
    launch.args.push(format!("-Xmx{}m", (limits.memory / 2) >> 20).into());
    launch.args.extend(["-cp".into(), entry.into()]);
    launch.args.extend([LAUNCHER_CLASS.into(), classes.main_class.into()]);
    Ok(launch)
}

fn compile(source: &str, file_name: &str, runtime: &Path, dir: &Path) -> Result<()> {
    let launcher_name = format!("{LAUNCHER_CLASS}.java");
    files::write_scratch(&dir.join(file_name), source)?;
    files::write_scratch(&dir.join(&launcher_name), LAUNCHER)?;

    let mut javac = Command::new(COMPILER.find()?.program);
    javac.args(["-encoding", "UTF-8", "-nowarn", "-cp", ".", "-d", ".", file_name, &launcher_name]);
    // A `java` that is older than `javac` exits with code 1, which from a checker would be a verdict.
    let mut java = Command::new(runtime);
    java.args(RUNTIME_FLAGS).args(["-cp", ".", LAUNCHER_CLASS]);
    for mut command in [javac, java] {
        command.current_dir(dir).envs(locale());
        if let CompilerReply::Rejected { errors } = tool::compile(&mut command)? {
            bail!(errors);
        }
    }
    Ok(())
}

/// On Linux, Java can open a path with Korean letters only under a UTF-8 locale.
fn locale() -> Vec<(OsString, OsString)> {
    if cfg!(target_os = "linux") { vec![("LC_ALL".into(), "C.UTF-8".into())] } else { Vec::new() }
}

/// Holds the names that `javac` and `java` must be given for one source.
#[derive(Debug, PartialEq)]
struct JavaClasses {
    /// `javac` demands that the file is named after its public class.
    file_name: String,
    /// The name includes the package.
    main_class: String,
}

impl JavaClasses {
    /// Returns `None` if no top-level class has a `main` method.
    fn of(source: &str) -> Option<Self> {
        let code = without_comments_and_literals(source);
        let code = code.replace('{', " { ").replace('}', " } ").replace(';', " ; ");
        let words: Vec<&str> = code.split(is_separator).filter(|word| !word.is_empty()).collect();

        let mut package = String::new();
        let mut public_class = None;
        let mut main_class = None;
        let mut current_class = "";
        let mut is_public = false;
        let mut depth = 0;
        for pair in words.windows(2) {
            match (depth, pair[0], pair[1]) {
                (_, "{", _) => depth += 1,
                (_, "}", _) => depth -= 1,
                (0, "package", name) => package = format!("{name}."),
                (0, "public", _) => is_public = true,
                (0, "class" | "interface" | "enum" | "record", name) => {
                    current_class = name;
                    if std::mem::take(&mut is_public) {
                        public_class = Some(name);
                    }
                }
                // Of several classes with a `main`, the public one is meant.
                (1, "void", "main")
                    if main_class.is_none() || public_class == Some(current_class) =>
                {
                    main_class = Some(current_class);
                }
                _ => {}
            }
        }
        let main_class = main_class?;
        Some(JavaClasses {
            file_name: format!("{}.java", public_class.unwrap_or(main_class)),
            main_class: format!("{package}{main_class}"),
        })
    }
}

/// Braces and semicolons count as words, and a dot stays inside the name of a package.
fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric() && !"_$.{};".contains(letter)
}

fn without_comments_and_literals(source: &str) -> String {
    const DELIMITERS: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut code = String::new();
    let mut rest = source;
    while let Some(letter) = rest.chars().next() {
        match DELIMITERS.iter().find(|(opener, _)| rest.starts_with(opener)) {
            Some((opener, closer)) => {
                code.push(' ');
                rest = after_closer(&rest[opener.len()..], closer);
            }
            None => {
                code.push(letter);
                rest = &rest[letter.len_utf8()..];
            }
        }
    }
    code
}

/// Skips to the end of a comment or a literal. Only a literal has escapes.
fn after_closer<'a>(text: &'a str, closer: &str) -> &'a str {
    let has_escapes = closer.starts_with(['"', '\'']);
    let mut letters = text.chars();
    loop {
        if let Some(rest) = letters.as_str().strip_prefix(closer) {
            return rest;
        }
        match letters.next() {
            None => return "",
            Some('\\') if has_escapes => {
                letters.next();
            }
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::JavaClasses;

    fn names(source: &str) -> [String; 2] {
        let classes = JavaClasses::of(source).unwrap();
        [classes.file_name, classes.main_class]
    }

    #[test]
    fn the_package_and_the_class_are_read_past_comments_and_literals() {
        let source = r#"/* public class Old { */ package com.boj; // 주석 {
            class Pair<T> { char open = '{'; String text = "\" { class X"; }
            public final class 백준_1000{ static class Inner { void main() {} }
                public static void main(String[] args) {} }"#;
        assert_eq!(names(source), ["백준_1000.java", "com.boj.백준_1000"]);
    }

    #[test]
    fn the_class_with_main_need_not_be_the_public_one() {
        let main = "class Main { public static void main(String... a) {} }";
        assert_eq!(names(main), ["Main.java", "Main"]);
        assert_eq!(names(&format!("public class Tree {{}} {main}")), ["Tree.java", "Main"]);
        assert_eq!(JavaClasses::of("public class Solution { int solve() {} }"), None);
    }
}
