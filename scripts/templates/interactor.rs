//! Plays the judge. The solution reads what this prints, and this reads what the solution prints.
//!
//! It starts as a guessing game, for you to replace. A case holds `n secret`. The solution gets `n`.
//! To `? x` the reply is `<`, `>` or `=`, as the secret compares with x. `! x` ends the game.

use std::collections::VecDeque;
use std::process::exit;

fn main() {
    let case = std::fs::read_to_string(std::env::args_os().nth(1).unwrap()).unwrap();
    let mut numbers = case.split_whitespace().map(|token| token.parse::<i64>().unwrap());
    let n = numbers.next().unwrap();
    let secret = numbers.next().unwrap();
    let mut solution = Solution::default();

    println!("{n}");
    for _ in 0..64 {
        match (solution.read::<char>(), solution.read::<i64>()) {
            ('?', x) if secret < x => println!("<"),
            ('?', x) if secret > x => println!(">"),
            ('?', _) => println!("="),
            ('!', x) if x == secret => accept(),
            ('!', x) => reject(format!("the secret is {secret}, not {x}")),
            (other, _) => reject(format!("expected ? or !, found {other}")),
        }
    }
    reject("too many questions");
}

fn accept() -> ! {
    exit(0)
}

fn reject(reason: impl std::fmt::Display) -> ! {
    eprintln!("{reason}");
    exit(1)
}

/// Reads the tokens that the solution prints.
#[derive(Default)]
struct Solution {
    tokens: VecDeque<String>,
}

impl Solution {
    /// A missing or bad token is a wrong answer.
    fn read<T: std::str::FromStr>(&mut self) -> T {
        loop {
            if let Some(token) = self.tokens.pop_front() {
                return token.parse().unwrap_or_else(|_| reject(format!("cannot parse {token}")));
            }
            let Some(Ok(line)) = std::io::stdin().lines().next() else {
                reject("the solution's output ends early")
            };
            self.tokens.extend(line.split_whitespace().map(String::from));
        }
    }
}
