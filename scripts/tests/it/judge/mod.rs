//! Tests of running and judging a solution.

pub mod actor;
mod cases;
mod checkers;
mod debugging;
mod hotspots;
mod interactive;
mod limits;
mod machine;
mod run;
mod starting_programs;
mod verdicts;
