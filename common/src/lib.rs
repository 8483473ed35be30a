//! The code that the solutions share. A bundle holds only the parts that its solution uses.
//!
//! Start from [`prelude`]. The judge's compiler may be old, so this crate must build on Rust 1.70.

pub mod bfs;
pub mod combinations;
mod digits;
pub mod grid;
#[doc(hidden)]
pub mod input;
mod macros;
pub mod output;
pub mod prelude;
pub mod random;
mod reader;
pub mod stack;
pub mod stdin;
mod write_buffer;

// The prelude's macros reach proconio through this, so a solution need not depend on it.
#[doc(hidden)]
pub use proconio;
