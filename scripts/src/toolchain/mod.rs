//! Runs Cargo and rustc, and reads their files and messages.

pub mod cargo;
pub mod compile;
mod error;
pub mod manifest;
pub mod rustc;

pub use error::BuildError;
