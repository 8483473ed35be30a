//! Runs Cargo and rustc, and reads their files and messages.

pub mod cargo;
pub mod compile;
pub mod manifest;
pub mod rustc;
