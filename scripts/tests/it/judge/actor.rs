//! One program that plays many roles, so that a test compiles only once.

use crate::support::{PSKIT, Ran, Sandbox, run};
use std::process::Command;

/// This statement prints the answer to the case that [`Sandbox::problem`] writes.
pub const RIGHT: &str = "println!(\"3\");";
pub const ECHO: &str = "print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap());";

/// Every role can call these functions. `dive(n)` takes about `n` KB of stack, and `hear()` panics
/// at the end of the input.
const TOOLS: &str = "
use std::hint::black_box;
fn dive(n: u32) -> u8 { let pad = [1u8; 1000]; if n > 0 { dive(n - 1); } black_box(&pad)[0] }
fn hear() -> String { std::io::stdin().lines().next().unwrap().unwrap() }
fn nap(ms: u64) { std::thread::sleep(std::time::Duration::from_millis(ms)) }
fn spin() { loop { black_box(0); } }
fn touch(mb: usize) { black_box(vec![1u8; mb << 20]).leak(); }
";

/// A role has a name and the statements that it runs.
pub type Role<'a> = (&'a str, &'a str);

/// Writes a program that plays the role that the variable `ROLE` names. The role `_` stands for
/// all other names. The first role's statements start on line 3, at column 1.
pub fn program(roles: &[Role]) -> String {
    let mut source = "#![allow(warnings)]\n".to_owned();
    source += "fn main() { match std::env::var(\"ROLE\").unwrap().as_str() { ";
    for (name, statements) in roles {
        let pattern = if *name == "_" { "_".to_owned() } else { format!("{name:?}") };
        source += &format!("{pattern} => {{\n{statements} }} ");
    }
    source + "other => panic!(\"no role {other}\") } }" + TOOLS
}

/// This is the problem `boj-1`, whose solution is a [`program`].
pub struct Actor {
    pub sandbox: Sandbox,
}

impl Actor {
    pub fn new(settings: &str, roles: &[Role]) -> Self {
        let sandbox = Sandbox::new();
        sandbox.problem("boj-1", settings, "");
        sandbox.write("boj-1/src/main.rs", program(roles));
        Actor { sandbox }
    }

    /// Replaces the problem's settings.
    pub fn set(&self, settings: &str) {
        self.sandbox.package("boj-1", "2021", &format!("[package.metadata.ps]\n{settings}\n"));
    }

    pub fn command(&self, role: &str, args: &[&str]) -> Command {
        let mut command = self.sandbox.command(PSKIT, args);
        command.env("ROLE", role);
        command
    }

    pub fn pskit(&self, role: &str, args: &[&str]) -> Ran {
        run(&mut self.command(role, args), "")
    }

    pub fn test(&self, role: &str) -> Ran {
        self.pskit(role, &["test", "1"])
    }
}

/// Reads the time from the first case's row.
pub fn milliseconds(ran: &Ran) -> f64 {
    number_in_first_row(ran, 2)
}

/// Reads the memory from the first case's row.
pub fn megabytes(ran: &Ran) -> f64 {
    number_in_first_row(ran, 4)
}

fn number_in_first_row(ran: &Ran, column: usize) -> f64 {
    let row = ran.stdout.lines().find(|line| line.contains(" ms ")).unwrap();
    row.split_whitespace().nth(column).unwrap().parse().unwrap()
}
