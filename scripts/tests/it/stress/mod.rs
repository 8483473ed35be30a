//! Tests of the search for a counterexample.

mod planted_faults;
mod tree_shrinking;
