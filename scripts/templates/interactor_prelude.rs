//! Plays the judge. The solution reads what this prints, and this reads what the solution prints.
//!
//! It starts as a guessing game, for you to replace. A case holds `n secret`. The solution gets `n`.
//! To `? x` the reply is `<`, `>` or `=`, as the secret compares with x. `! x` ends the game.

use common::prelude::*;
use common::proconio::source::once::OnceSource;
use std::process::exit;

fn main() {
    let case = std::fs::read_to_string(std::env::args_os().nth(1).unwrap()).unwrap();
    input! { from OnceSource::from(case.as_str()), n: i64, secret: i64 }
    let mut out = Output::stdout();

    out.line(n);
    for _ in 0..64 {
        // The solution sees nothing until it is flushed.
        out.flush().unwrap();
        match (read::<char>(), read::<i64>()) {
            ('?', x) if secret < x => out.line('<'),
            ('?', x) if secret > x => out.line('>'),
            ('?', _) => out.line('='),
            ('!', x) if x == secret => accept(),
            ('!', x) => reject(format!("the secret is {secret}, not {x}")),
            (other, _) => reject(format!("expected ? or !, found {other}")),
        }
    }
    reject("too many questions");
}

/// Reads a token that the solution prints. Unlike with `input!`, a missing or bad token is a wrong
/// answer, and not a crash of the interactor.
fn read<T: std::str::FromStr>() -> T {
    if at_end() {
        reject("the solution's output ends early");
    }
    let token = read_value!(String);
    token.parse().unwrap_or_else(|_| reject(format!("cannot parse {token}")))
}

fn accept() -> ! {
    exit(0)
}

fn reject(reason: impl std::fmt::Display) -> ! {
    eprintln!("{reason}");
    exit(1)
}
