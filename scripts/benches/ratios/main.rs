//! Checks every speed and size target. A speed is the ratio of two commands that take turns in one run.
//! `scripts/docs/benchmarks.md` has the results. Arguments pick groups by name.

mod bundling;
mod cpp_helpers;
mod edit_loop;
mod judging;
mod measure;
mod solutions;
#[path = "../../tests/it/support/mod.rs"]
#[allow(dead_code)] // The benchmark uses only a part of it.
mod support;
mod workspaces;

use measure::Table;
use std::process::ExitCode;

/// A group is a name, and the function that measures it.
type Group = (&'static str, fn(&mut Table));

const GROUPS: [Group; 11] = [
    ("io", solutions::io),
    ("solutions", solutions::start_up),
    ("sizes", bundling::sizes),
    ("bundle", bundling::after_an_edit),
    ("growth", bundling::growth),
    ("test", judging::test),
    ("edit", edit_loop::against_cargo_run),
    ("interactive", judging::interactive),
    ("stress", judging::stress),
    ("stress-cpp", cpp_helpers::stress),
    ("scale", judging::scale),
];

fn main() -> ExitCode {
    // `cargo bench` passes flags of its own.
    let picked: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let names = GROUPS.map(|(name, _)| name);
    if let Some(unknown) = picked.iter().find(|wanted| !names.contains(&wanted.as_str())) {
        eprintln!("there is no group `{unknown}`; the groups are {}", names.join(", "));
        return ExitCode::from(2);
    }
    let mut table = Table::default();
    for (name, group) in GROUPS {
        if picked.is_empty() || picked.iter().any(|wanted| wanted == name) {
            group(&mut table);
        }
    }
    if table.misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
