//! These tests show pruning by names, and when rustc is asked. `tests/programs/pruning.txt`
//! has the cases that need the compiler.

use super::*;
use crate::bundle::graph::CrateId;
use crate::bundle::syntax::assert_same_code;

#[track_caller]
fn assert_keeps(main: &str, library: &str, kept: &str) {
    let crates = Crates::of(&format!("fn main() {{ {main} }}"), library);
    let pruned = by_names(&crates, &Graph::example());
    assert_same_code(&pruned.libraries[&CrateId::LIBRARY].inner, kept);
}

#[test]
fn an_item_stays_if_kept_code_names_it() {
    assert_keeps(
        "lib::a()",
        "use std::cmp::{max, min}; pub fn a() { b(max) } fn b() {} fn c() { min }",
        "use std::cmp::{max}; pub fn a() { b(max) } fn b() {}",
    );
}

#[test]
fn a_module_is_reached_only_through_its_parent() {
    assert_keeps(
        "lib::all::solve()",
        "mod a { pub mod day { pub fn solve() {} } } mod b { pub mod day { pub fn solve() {} } }
         pub mod all { pub use crate::a::day::*; }",
        "mod a { pub mod day { pub fn solve() {} } } pub mod all { pub use crate::a::day::*; }",
    );
}

#[test]
fn an_impl_stays_as_long_as_its_type() {
    assert_keeps(
        "lib::A",
        "pub struct A; impl Drop for A {} pub struct B; impl Drop for B {}",
        "pub struct A; impl Drop for A {}",
    );
}

#[test]
fn a_macro_call_stays_if_what_it_makes_would() {
    let unit =
        "macro_rules! unit { ($name:ident) => { pub struct $name; impl Drop for $name {} } }";
    assert_keeps("lib::A", &format!("{unit} unit!(A); unit!(B);"), &format!("{unit} unit!(A);"));
}

#[test]
fn every_call_stays_if_an_import_hides_which_macro_it_means() {
    let library =
        "macro_rules! unit { ($name:ident) => { pub struct $name; } } unit!(A); unit!(B);";
    assert_keeps("use other as unit; lib::A", library, library);
}

#[test]
fn rustc_is_asked_once_for_each_way_to_set_a_switch() {
    let crates = Crates::of("#[cfg(not(ONLINE_JUDGE))] fn main() {}", "");
    let coverage = CfgCoverage::of(&crates, &Graph::example());
    assert_eq!(coverage.fully_checked_by_rustc, [CrateId::LIBRARY].into());
    let off = "-Cdebug-assertions=off";
    assert_eq!(coverage.flag_combinations(), [vec![off, "--cfg=ONLINE_JUDGE"], vec![off]]);
}

#[test]
fn rustc_is_not_asked_about_code_that_differs_between_platforms() {
    let crates = Crates::of("fn main() {}", "#[cfg(windows)] pub type Handle = u8;");
    assert!(Draft::new(&crates, &Graph::example()).is_none());
}
