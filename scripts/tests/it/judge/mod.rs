//! Tests of running and judging a solution.

mod debugging;
mod interactive;
mod verdicts;
