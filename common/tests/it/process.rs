//! Runs a real program on a given input.

use std::io::Write;
use std::process::{Child, Command, Stdio};

/// This line stands between the test harness's own output and that of a [`Program`].
pub const START: &str = "<start>\n";

/// A function that runs as a process of its own, so that it has its own standard streams.
/// The process is a copy of this test program, which runs only the calling test.
pub struct Program {
    pub command: Command,
}

impl Program {
    /// `test` is the full name of the calling test. In the copy, this runs `main` and exits.
    pub fn new(test: &str, main: fn()) -> Self {
        if std::env::var_os("IS_PROGRAM").is_some() {
            print!("{START}");
            std::process::exit(if std::panic::catch_unwind(main).is_ok() { 0 } else { 101 });
        }
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", test, "--nocapture"]).env("IS_PROGRAM", "");
        Program { command }
    }

    pub fn on(&mut self, input: impl AsRef<[u8]>) -> Finished {
        let mut finished = run(&mut self.command, input);
        let (_, own_output) = finished.stdout.split_once(START).expect("no test has that name");
        finished.stdout = own_output.to_owned();
        finished
    }
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn prints(&self, text: &str) {
        assert_eq!((self.code, self.stderr.as_str()), (Some(0), ""));
        assert!(self.stdout == text, "expected\n{text:.300}\nbut got\n{:.300}", self.stdout);
    }

    #[track_caller]
    pub fn fails_with(&self, cause: &str) -> &Self {
        assert!(self.code != Some(0) && self.stderr.contains(cause), "no {cause:?} in {self:?}");
        self
    }
}

pub fn start(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env_remove("RUST_BACKTRACE").spawn().unwrap()
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Finished {
    let mut child = start(command);
    let mut stdin = child.stdin.take().unwrap();
    let input = input.as_ref().to_vec();
    // The write may fail, because a program that refuses its input need not read all of it.
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    Finished {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
