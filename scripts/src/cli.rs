//! The command line.

use crate::problem::Number;
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  pskit new 1000 --from page.html   Create boj-1000 from a saved problem page
  pskit test 1000                   Judge its bundle on its samples
  pskit stress 1000                 Look for a counterexample
  pskit submit 1000                 Test, copy the bundle, open the submit page

In a checkout of pskit's own workspace, type `cargo ps` for `pskit`.
PROBLEM is a number, a package name or a folder. Left out, it is the one you stand in.

Exit codes: 0 all is well, 1 the solution failed, 2 the tool could not do its job.";

/// Bundle, judge and stress-test Rust solutions to Baekjoon Online Judge problems
#[derive(Parser)]
#[command(name = "pskit", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Bundle a problem, compile the bundle as the judge does, and judge it on each case
    #[command(
        after_help = "Examples:\n  pskit test\n  pskit test 1000 --checked --watch\n  pskit test 1000 --cases ~/Downloads/data"
    )]
    Test(Test),
    /// Write the single file that the judge takes
    #[command(
        after_help = "Examples:\n  pskit bundle 1000\n  pskit bundle 1000 --minify -o Main.rs"
    )]
    Bundle(Bundle),
    /// Compare a solution with stress/naive.rs on generated inputs; shrink and save a failure
    #[command(
        after_help = "Examples:\n  pskit stress 1000\n  pskit stress 1000 --runs 10000 --seed 7"
    )]
    Stress(Stress),
    /// Create the crate boj-NUMBER
    #[command(
        after_help = "Examples:\n  pskit new 1000 --from page.html\n  pskit new 1000 --stress"
    )]
    New(New),
    /// Add samples and limits to a problem
    #[command(
        after_help = "Examples:\n  pskit import 1000 page.html\n  pskit import 1000 ~/Downloads/data\n  pskit import 1000 -"
    )]
    Import(Import),
    /// Do `new` or `import` for each problem that Competitive Companion sends
    #[command(after_help = "Examples:\n  pskit listen\n  pskit listen --port 27121")]
    Listen(Listen),
    /// Test, copy the tested bundle and open the submit page; you press the button
    #[command(after_help = "Examples:\n  pskit submit 1000\n  pskit submit 1000 --no-open")]
    Submit(Submit),
    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(pskit completions bash)\n  pskit completions powershell >> $PROFILE"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Test {
    /// Numbers, package names or folders; at the workspace's root, all problems by default
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Take the cases from this folder instead of samples/
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// Compile with overflow checks and debug assertions
    #[arg(long)]
    pub checked: bool,
    /// Run again whenever the problem, its cases or its libraries change
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct Bundle {
    /// A number, a package name or a folder
    pub problem: Option<String>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Squeeze the libraries; your own source stays as it is
    #[arg(long)]
    pub minify: bool,
    /// Keep the library code that the program cannot reach
    #[arg(long)]
    pub no_prune: bool,
}

#[derive(Args)]
pub struct Stress {
    /// A number, a package name or a folder
    pub problem: Option<String>,
    /// How many inputs to compare on
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = clap::value_parser!(u32).range(1..))]
    pub runs: u32,
    /// Repeat an earlier search; random by default
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct New {
    /// The problem's number on the judge
    pub number: Number,
    /// Take the title, limits and samples from a saved page, a Companion JSON file or a folder
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// Add a generator and a reference, also to an existing problem
    #[arg(long)]
    pub stress: bool,
}

#[derive(Args)]
pub struct Import {
    /// A number, a package name or a folder
    pub problem: String,
    /// A saved problem page, a Companion JSON file, a folder of cases, or `-` to paste one case
    pub source: PathBuf,
}

#[derive(Args)]
pub struct Listen {
    /// One of the ports that the extension sends to
    #[arg(long, value_name = "P", default_value_t = 10043)]
    pub port: u16,
}

#[derive(Args)]
pub struct Submit {
    /// A number, a package name or a folder
    pub problem: Option<String>,
    /// Print the submit page's address instead of opening it
    #[arg(long)]
    pub no_open: bool,
}
