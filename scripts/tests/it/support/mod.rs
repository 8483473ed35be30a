//! Scratch workspaces in which the tests run the real binary, Cargo and rustc.

pub mod quick;

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const PSKIT: &str = env!("CARGO_BIN_EXE_pskit");

/// The frozen workspace that [`Sandbox::first_release`] copies.
pub fn frozen_workspace() -> PathBuf {
    tests_dir().join("fixtures/workspace")
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn tests_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{:.6000}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no {text:?} in:\n{:.6000}", self.all());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} in:\n{:.6000}", self.all());
        self
    }
}

pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // A program that refuses its input may leave before it has read it.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Whether to skip a check because the tests run under Wine, which lacks `what`.
pub fn wine_lacks(what: &str) -> bool {
    let is_wine = cfg!(windows) && std::env::var_os("WINEHOMEDIR").is_some();
    if is_wine {
        eprintln!("skipped, as Wine lacks {what}");
    }
    is_wine
}

/// Says whether to skip a test because `program` does not run with this argument.
/// Where `CI_HAS_ALL_TOOLS` is set, a missing program fails the test instead.
#[track_caller]
pub fn lacks_tool(program: &str, version_flag: &str) -> bool {
    let output = Command::new(program).arg(version_flag).output();
    if output.is_ok_and(|output| output.status.success()) {
        return false;
    }
    assert!(std::env::var_os("CI_HAS_ALL_TOOLS").is_none(), "{program} is not installed");
    // The test harness hides what `eprintln!` prints in a test that passes.
    let _ = writeln!(std::io::stderr(), "skipped, because {program} is not installed");
    true
}

/// Does `work` for each item, on all cores.
pub fn in_parallel<T: Sync>(items: &[T], work: impl Fn(&T) + Sync) {
    let cores = std::thread::available_parallelism().unwrap().get();
    std::thread::scope(|scope| {
        for first in 0..cores {
            let work = &work;
            scope.spawn(move || items.iter().skip(first).step_by(cores).for_each(work));
        }
    });
}

pub fn copy_tree(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from)
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.file_name() != "target")
    {
        copy_tree(&entry.path(), &to.join(entry.file_name()));
    }
}

/// A workspace whose path has Korean letters and a space, like those of the users.
pub struct Sandbox {
    pub root: PathBuf,
    _dir: TempDir,
}

/// A program compiled with bare rustc, far from any other file.
pub struct Binary {
    pub path: PathBuf,
    pub warnings: String,
    _dir: TempDir,
}

impl Binary {
    #[track_caller]
    pub fn compile(source: &str, edition: &str) -> Self {
        let dir = TempDir::new().unwrap();
        fs::write(dir.path().join("Main.rs"), source).unwrap();
        let mut rustc = Command::new("rustc");
        let warnings =
            run(rustc.args(["--edition", edition, "-O", "Main.rs"]).current_dir(&dir), "")
                .exits(0)
                .stderr;
        Binary {
            path: dir.path().join("Main").with_extension(std::env::consts::EXE_EXTENSION),
            warnings,
            _dir: dir,
        }
    }

    pub fn run(&self, stdin: impl AsRef<[u8]>) -> Ran {
        run(Command::new(&self.path).env_remove("RUST_BACKTRACE"), stdin)
    }
}

impl Sandbox {
    pub fn new() -> Self {
        // Messages hold this path. A usual random name could spell `AC` or another word that a test
        // looks for, so the name has only letters that spell nothing.
        let name: String = (0..24).map(|_| ['j', 'q', 'x', 'z'][fastrand::usize(..4)]).collect();
        let dir = tempfile::Builder::new().prefix(&name).rand_bytes(0).tempdir().unwrap();
        let sandbox = Sandbox { root: dir.path().join("내 문제"), _dir: dir };
        sandbox.write(
            "Cargo.toml",
            "[workspace]\nmembers = [\"*\"]\nexclude = [\"target\"]\nresolver = \"2\"\n",
        );
        // `new` depends on proconio and rustc-hash, and a new release of them must not change a test.
        sandbox.write("Cargo.lock", fs::read(frozen_workspace().join("Cargo.lock")).unwrap());
        sandbox
    }

    /// The workspace as first released, without the tool and with only these problems.
    pub fn first_release(problems: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        for name in ["Cargo.toml", "Cargo.lock", "rustfmt.toml", "common"].iter().chain(problems) {
            copy_tree(&frozen_workspace().join(name), &sandbox.root.join(name));
        }
        sandbox
    }

    /// This repository's workspace with its real `common`, without the tool. Each of `problems`
    /// is a solution of A+B, because a solver may change or remove the real ones.
    pub fn with_common(problems: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        for name in ["Cargo.toml", "Cargo.lock", "rustfmt.toml", "common"] {
            copy_tree(&repository().join(name), &sandbox.root.join(name));
        }
        let dependencies = "[dependencies]\ncommon.workspace = true\nproconio.workspace = true";
        let solution = "use common::prelude::*;\n\n\
                        fn main() {\n    input! { a: i64, b: i64 }\n    println!(\"{}\", a + b);\n}\n";
        for name in problems {
            sandbox.problem(name, dependencies, "");
            sandbox.write(&format!("{name}/src/main.rs"), solution);
        }
        sandbox
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "no {old:?} in {path}");
        self.write(path, text.replace(old, new));
    }

    #[track_caller]
    pub fn setting(&self, problem: &str, key: &str) -> toml_edit::Item {
        let manifest: toml_edit::DocumentMut =
            self.read(&format!("{problem}/Cargo.toml")).parse().unwrap();
        manifest["package"]["metadata"]["ps"][key].clone()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, dir: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(dir)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The names in a folder of cases, sorted and without its `.gitignore`.
    pub fn cases(&self, dir: &str) -> Vec<String> {
        let mut names = self.list(dir);
        names.retain(|name| name != ".gitignore");
        names
    }

    /// `more` continues the manifest's `[package]` table.
    pub fn package(&self, name: &str, edition: &str, more: &str) {
        let head =
            format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{edition}\"\n");
        self.write(&format!("{name}/Cargo.toml"), head + more);
    }

    /// A problem whose `main` has this body, with one case: `1 2` gives `3`.
    pub fn problem(&self, name: &str, settings: &str, body: &str) {
        self.package(name, "2021", &format!("[package.metadata.ps]\n{settings}\n"));
        self.write(&format!("{name}/src/main.rs"), format!("fn main() {{\n{body}\n}}\n"));
        self.write(&format!("{name}/samples/1.in"), "1 2\n");
        self.write(&format!("{name}/samples/1.out"), "3\n");
    }

    /// Cut off from the desktop, so that no test touches a real clipboard or browser.
    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.root);
        for name in
            ["CARGO_TARGET_DIR", "DISPLAY", "WAYLAND_DISPLAY", "CLICOLOR_FORCE", "RUSTFLAGS"]
        {
            command.env_remove(name);
        }
        command.env("BROWSER", "no-such-browser").env("PSKIT_CLIPBOARD", "no-such-clipboard");
        command
    }

    pub fn pskit(&self, args: &[&str]) -> Ran {
        run(&mut self.command(PSKIT, args), "")
    }

    pub fn cargo(&self, args: &[&str]) -> Ran {
        run(&mut self.command("cargo", args), "")
    }
}

/// A running `pskit` whose output is collected, and which is killed on drop.
pub struct Background {
    pub child: std::process::Child,
    log: Arc<Mutex<Vec<u8>>>,
}

impl Background {
    pub fn start(mut command: Command) -> Self {
        // In a file, two processes could overwrite each other's lines.
        let (mut printed, end) = std::io::pipe().unwrap();
        let child = command.stdout(end.try_clone().unwrap()).stderr(end).spawn().unwrap();
        let log = Arc::new(Mutex::new(Vec::new()));
        let (shared, mut chunk) = (Arc::clone(&log), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(len @ 1..) = printed.read(&mut chunk) {
                shared.lock().unwrap().extend_from_slice(&chunk[..len]);
            }
        });
        Background { child, log }
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.log.lock().unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str, times: usize) {
        wait_until(text, || self.output().matches(text).count() >= times);
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
