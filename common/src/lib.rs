//! What the solutions share. A bundle holds only the parts that its solution reaches.
//!
//! The judge's compiler may be old, so this crate keeps to what Rust 1.70 offers.

#![warn(missing_docs)]

pub mod bfs;
pub mod combinations;
pub mod grid;
pub mod input;
pub mod output;
pub mod random;
