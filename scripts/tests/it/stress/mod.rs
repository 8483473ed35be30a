//! Tests of the search for a counterexample, and of the helpers that it runs.

mod backwards;
mod collection;
mod languages;
mod largest;
mod limits;
mod planted_faults;
mod rust_helpers;
mod sum_problem;
mod tree_shrinking;
mod trust;
