//! Tests of the bundler: a bundle must do what Cargo's build does.

mod archive;
mod cargo_graph;
mod examples;
mod first_release;
mod generated_programs;
mod judge_compilers;
mod judge_crates;
mod mixed_editions;
mod output;
mod programs;
mod rebuilds;
