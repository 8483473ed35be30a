//! The verbs of the command line. Each one's arguments are in its own file.

use crate::commands::{
    Outcome, bundle, debug, import, list, listen, new, run, stress, submit, test,
};
use crate::report;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  pskit new --from page.html   Create a problem from its saved page
  pskit test 1000              Judge its bundle on its samples
  pskit run 1000               Try an input of your own
  pskit stress 1000            Look for a counterexample
  pskit submit 1000            Test, copy the bundle, open the submit page

In a checkout of pskit's own workspace, type `cargo ps` for `pskit`.
PROBLEM is a number, an address, a package name, a folder or a .rs file. By default, it is the one you are in.

Exit codes: 0 all is well, 1 the solution failed, 2 the tool could not do its job.";

/// Bundle, judge and stress-test Rust solutions to Baekjoon Online Judge problems
#[derive(Parser)]
#[command(name = "pskit", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Bundle a problem, compile the bundle as the judge does, and judge it on each case
    #[command(
        after_help = "Examples:\n  pskit test\n  pskit test 1000 --checked --watch\n  pskit test 1000 --case official-2 --verbose\n  pskit test src/bin/a.rs --cases ~/Downloads/data"
    )]
    Test(test::Args),
    /// Run the bundle on what you type, a pipe or a file, and show all that it prints
    #[command(
        after_help = "Examples:\n  pskit run 1000\n  pskit run 1000 --input big.in --checked"
    )]
    Run(run::Args),
    /// Start gdb or lldb on your own files, with a case as the input
    #[command(after_help = "Examples:\n  pskit debug 1000\n  pskit debug 1000 --case official-2")]
    Debug(debug::Args),
    /// Write the single file that the judge takes
    #[command(
        after_help = "Examples:\n  pskit bundle 1000\n  pskit bundle 1000 --minify -o Main.rs"
    )]
    Bundle(bundle::Args),
    /// Look for a small input on which the solution fails, and save it as a case
    #[command(
        after_help = "Examples:\n  pskit stress 1000\n  pskit stress 1000 --reference friend.cpp --generator gen.py\n  pskit stress 1000 --case imported-17"
    )]
    Stress(stress::Args),
    /// Create a problem, or add a helper program to one
    #[command(
        after_help = "Examples:\n  pskit new 1000\n  pskit new 118A\n  pskit new --from page.html --edit\n  pskit new 1000 --stress"
    )]
    New(new::Args),
    /// Add cases to a problem, from its page, published data or pasted text
    #[command(
        after_help = "Examples:\n  pskit import 1000 page.html\n  pskit import 1000 data.zip\n  pskit import 1000 big.in big.out\n  pskit import 1000 -"
    )]
    Import(import::Args),
    /// Do `new` or `import` for each problem that Competitive Companion sends
    #[command(after_help = "Examples:\n  pskit listen\n  pskit listen --port 27121")]
    Listen(listen::Args),
    /// Test, copy the tested bundle and open the submit page; you press the button
    #[command(after_help = "Examples:\n  pskit submit 1000\n  pskit submit 1000 --no-open")]
    Submit(submit::Args),
    /// List the problems, or write a front page for GitHub
    #[command(
        after_help = "Examples:\n  pskit list\n  pskit list --tag 그래프\n  pskit list --markdown -o .github/README.md"
    )]
    List(list::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(pskit completions bash)\n  pskit completions powershell >> $PROFILE"
    )]
    Completions { shell: clap_complete::Shell },
}

/// Reads the command line, and runs the command that it names.
pub fn run() -> Result<Outcome> {
    match Cli::parse().command {
        Command::Test(args) => test::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Debug(args) => debug::run(&args),
        Command::Bundle(args) => bundle::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::New(args) => new::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Listen(args) => listen::run(&args),
        Command::Submit(args) => submit::run(&args),
        Command::List(args) => list::run(&args),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "pskit", &mut script);
    report::emit(&script)?;
    Ok(Outcome::Success)
}
