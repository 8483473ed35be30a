//! Runs a real program on a given input.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{channel, Receiver};
use std::time::Duration;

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

    /// Sends the first text of each pair, and waits for the second before it goes on.
    #[track_caller]
    pub fn talks(&mut self, conversation: &[(&str, &str)]) {
        let mut child = start(&mut self.command);
        let mut stdin = child.stdin.take().unwrap();
        let mut listener = Listener::new(child.stdout.take().unwrap());
        listener.wait_for(START);
        for (sent, expected) in conversation {
            stdin.write_all(sent.as_bytes()).unwrap();
            assert_eq!(listener.wait_for(expected), *expected);
        }
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
}

/// Reads a program's output as it arrives.
pub struct Listener {
    bytes: Receiver<u8>,
}

impl Listener {
    pub fn new(mut output: impl Read + Send + 'static) -> Self {
        let (sender, bytes) = channel();
        std::thread::spawn(move || {
            let mut byte = [0];
            while output.read_exact(&mut byte).is_ok() && sender.send(byte[0]).is_ok() {}
        });
        Listener { bytes }
    }

    /// Returns the output up to and including `end`. It panics if that does not come.
    #[track_caller]
    pub fn wait_for(&mut self, end: &str) -> String {
        let mut text = Vec::new();
        while !text.ends_with(end.as_bytes()) {
            match self.bytes.recv_timeout(Duration::from_secs(60)) {
                Ok(byte) => text.push(byte),
                Err(_) => panic!("no {end:?} after {:?}", String::from_utf8_lossy(&text)),
            }
        }
        String::from_utf8(text).unwrap()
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
