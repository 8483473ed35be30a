//! Runs Cargo and rustc, and reads their files and messages.

mod binary_cache;
pub mod cargo;
pub mod compile;
mod dep_info;
mod error;
mod incremental;
pub mod linker;
pub mod lock_file;
pub mod manifest;
pub mod rustc;
mod rustup;
pub mod small_crate;

pub use error::BuildError;
