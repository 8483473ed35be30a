//! Builds a problem's solution and judges it on cases. `test`, `stress` and `submit` share this.

pub mod hazards;
pub mod solution;
pub mod tester;
