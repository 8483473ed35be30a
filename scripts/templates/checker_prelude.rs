//! Decides whether an output is right, where several can be. It starts by comparing tokens.

#[allow(unused_imports)]
use common::prelude::*;
use common::proconio::source::Source;
use std::process::exit;

fn main() {
    #[allow(unused)]
    let mut input = Reader::open(File::Input);
    let mut output = Reader::open(File::Output);
    let mut answer = Reader::open(File::Answer);
    // Put the problem's own rule here. Read with `input! { from &mut input, n: usize }`.
    // Read the output with `output.read()`, which makes a bad token a wrong answer.
    while !answer.at_end() {
        let printed: String = output.read();
        let expected: String = answer.read();
        if printed != expected {
            reject(format!("expected {expected}, found {printed}"));
        }
    }
    if !output.at_end() {
        reject("the output is too long");
    }
    accept();
}

fn accept() -> ! {
    exit(0)
}

fn reject(reason: impl std::fmt::Display) -> ! {
    eprintln!("{reason}");
    exit(1)
}

/// The checker is run as `checker INPUT OUTPUT ANSWER`. Each number is the place of that argument.
#[derive(Clone, Copy, PartialEq)]
enum File {
    Input = 1,
    Output = 2,
    Answer = 3,
}

/// Reads the tokens of one file.
struct Reader {
    file: File,
    tokens: Vec<String>,
    next: usize,
}

impl Reader {
    fn open(file: File) -> Self {
        let path = std::env::args_os().nth(file as usize).unwrap();
        let bytes = std::fs::read(path).unwrap();
        let tokens = String::from_utf8_lossy(&bytes).split_whitespace().map(String::from).collect();
        Reader { file, tokens, next: 0 }
    }

    #[track_caller]
    fn read<T: std::str::FromStr>(&mut self) -> T {
        let Some(token) = self.tokens.get(self.next) else { self.fail("too few tokens") };
        let Ok(value) = token.parse() else { self.fail(&format!("cannot parse {token}")) };
        self.next += 1;
        value
    }

    fn at_end(&self) -> bool {
        self.next >= self.tokens.len()
    }

    /// A missing or bad token in the output is a wrong answer. Elsewhere it is the checker's error.
    #[track_caller]
    fn fail(&self, cause: &str) -> ! {
        if self.file == File::Output {
            reject(cause);
        }
        panic!("{cause}")
    }
}

/// This lets `input!` read from a file.
impl Source<std::io::Empty> for Reader {
    fn next_token(&mut self) -> Option<&str> {
        if self.at_end() {
            self.fail("too few tokens");
        }
        self.next += 1;
        Some(&self.tokens[self.next - 1])
    }

    fn is_empty(&mut self) -> bool {
        self.at_end()
    }
}
