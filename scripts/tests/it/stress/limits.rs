//! A case that exceeds a limit is saved as it is, and far over that limit where that can be had.

use super::sum_problem::{self, C_VALIDATOR, c_generator, lacks_c};
use super::sum_problem::{length_of, stress, take_counterexample, with_fault};

/// The solution sleeps for a millisecond for each number.
#[test]
fn a_time_limit_is_not_shrunk() {
    if lacks_c() {
        return;
    }
    let sandbox = sum_problem::sandbox("time-limit-ms = 100");
    sandbox.write("boj-1/stress/generate.c", c_generator(3000, 3000));
    sandbox.write("boj-1/stress/validator.c", C_VALIDATOR);
    stress(&sandbox, "slow", &["--no-reference"]).exits(1).says("TLE counterexample").omits("shr");
    with_fault(&sandbox, "slow", &["test", "1"]).exits(1).says("TLE stress");
    assert_eq!(length_of(&take_counterexample(&sandbox)), 3000);
}

/// The sizes climb, so the first input that fails is only just over the limit.
#[test]
fn a_memory_limit_that_is_first_met_at_its_edge_is_saved_far_over_it() {
    let sandbox = sum_problem::sandbox("memory-limit-mb = 32");
    let generator = r#"fn main() { println!("{}", std::env::args().nth(2).unwrap()) }"#;
    let solution = "fn main() {
        let megabytes: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
        std::hint::black_box(vec![1u8; megabytes << 20]); }";
    sandbox.write("boj-1/stress/generate.rs", generator);
    sandbox.write("boj-1/src/main.rs", solution);
    sandbox
        .pskit(&["stress", "1", "--no-reference", "--seed", "1"])
        .exits(1)
        .says("MLE counterexample");
    let megabytes = length_of(&take_counterexample(&sandbox));
    assert!(megabytes >= 45, "{megabytes}");
}
