//! What `stress` blames on the solution, what it saves, and how small that is.

use super::sum_problem::{self, C_REFERENCE, C_VALIDATOR, c_generator, lacks_c};
use super::sum_problem::{
    assert_nothing_saved, length_of, stress, take_counterexample, with_fault,
};
use crate::support::Sandbox;
use std::collections::HashSet;

fn with_helpers(fewest: u32, most: u32) -> Sandbox {
    let sandbox = sum_problem::sandbox("");
    sandbox.write("boj-1/stress/naive.c", C_REFERENCE);
    sandbox.write("boj-1/stress/generate.c", c_generator(fewest, most));
    sandbox
}

#[test]
fn the_text_is_shrunk_only_where_a_validator_can_vouch_for_it() {
    if lacks_c() {
        return;
    }
    let sandbox = with_helpers(300, 300);
    stress(&sandbox, "duplicates", &[]).exits(1).says("with a validator");
    // The validator is strict about spaces, and published data is not.
    let large = take_counterexample(&sandbox).replace('\n', " \r\n") + "\r\n";
    assert_eq!(length_of(&large), 300);

    sandbox.write("boj-1/samples/large.in", &large);
    stress(&sandbox, "duplicates", &["--case", "large"]).exits(2).says("needs a validator");
    sandbox.write("boj-1/stress/validator.c", C_VALIDATOR);
    stress(&sandbox, "", &["--case", "large"]).exits(0).says("nothing to shrink");
    for args in [&["--case", "large"][..], &[]] {
        stress(&sandbox, "duplicates", args).exits(1).says("shrunk from");
        with_fault(&sandbox, "duplicates", &["test", "1"]).exits(1).says("WA  stress");
        assert!(length_of(&take_counterexample(&sandbox)) <= 3);
    }
    assert_eq!(sandbox.read("boj-1/samples/large.in"), large);
}

#[test]
fn the_shortest_of_the_nearby_failures_is_taken_and_a_seed_repeats_it() {
    if lacks_c() {
        return;
    }
    let sandbox = with_helpers(1, 40);
    stress(&sandbox, "crash", &["--no-reference"]).exits(1).says("without an answer");
    let first = take_counterexample(&sandbox);
    assert!(length_of(&first) <= 5, "{first}");
    stress(&sandbox, "crash", &["--no-reference"]).exits(1);
    assert_eq!(take_counterexample(&sandbox), first);
    stress(&sandbox, "off-by-one", &["--no-reference"])
        .exits(0)
        .says("no answer was checked")
        .omits("agree");
}

#[test]
fn a_wrong_reference_or_an_illegal_input_is_not_the_solutions_fault() {
    if lacks_c() {
        return;
    }
    let sandbox = with_helpers(2, 9);
    sandbox.write("boj-1/stress/validator.c", C_VALIDATOR.replace("x > 1000", "x > 2"));
    stress(&sandbox, "off-by-one", &[])
        .exits(2)
        .says("the input from the generator stress/generate.c is not legal")
        .says("bad number");
    sandbox.write("boj-1/stress/naive.c", C_REFERENCE.replace("sum = 0", "sum = 1"));
    // With the second fault, the solution and the reference agree with each other.
    for fault in ["", "off-by-one"] {
        stress(&sandbox, fault, &[]).exits(2).says("the reference stress/naive.c fails the case 1");
    }
    assert_nothing_saved(&sandbox);
}

#[test]
fn only_different_inputs_count_and_a_generator_must_use_its_seed() {
    if lacks_c() {
        return;
    }
    let sandbox = with_helpers(1, 1);
    let generator =
        "int main(int argc, char **argv) { __builtin_printf(\"1\\n%d\\n\", 1 + argv[1][1] % 2); }";
    sandbox.write("boj-1/stress/generate.c", generator);
    let stress = || sandbox.pskit(&["stress", "1", "--seed", "1", "--runs", "20"]);
    stress().exits(0).says("2 inputs agree with the reference; the other runs repeated them");
    sandbox.replace("boj-1/stress/generate.c", "% 2", "% 1");
    stress().exits(2).says("generate.c printed the same input 20 times");
}

#[test]
fn keep_saves_different_inputs_with_their_answers() {
    if lacks_c() {
        return;
    }
    let sandbox = with_helpers(1, 30);
    for _ in 0..2 {
        stress(&sandbox, "", &["--keep", "3"]).exits(0).says("kept 3");
    }
    let mut names = sandbox.list("boj-1/samples");
    names.retain(|name| name.starts_with("generated") && name.ends_with(".in"));
    let inputs: HashSet<_> =
        names.iter().map(|name| sandbox.read(&format!("boj-1/samples/{name}"))).collect();
    assert_eq!(inputs.len(), 6);
    sandbox.pskit(&["test", "1"]).exits(0).says("7 of 7");
}
