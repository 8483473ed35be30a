//! Tests that run the real tool, Cargo and rustc. They are one binary, so that they are linked once
//! and share the cores.

mod bundler;
mod cli;
mod judge;
mod layers;
mod stress;
mod support;
