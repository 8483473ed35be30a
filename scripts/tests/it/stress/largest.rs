//! What `submit` and `stress` do with the largest inputs that a validator gives.

use super::backwards::add_validator;
use super::sum_problem::{
    self, C_REFERENCE, lacks_c, lacks_cpp, length_of, remove, stress, with_fault,
};
use crate::support::{Ran, Sandbox, wine_lacks};

fn with_list_validator(settings: &str, most: u32) -> Sandbox {
    let sandbox = sum_problem::sandbox(settings);
    let body = format!(
        r#"int n = inf.readInt(1, {most}, "n"); inf.readEoln();
        for (int i = 0; i < n; i++) {{ if (i) inf.readSpace(); inf.readInt(1, 1000, "a"); }}
        inf.readEoln();"#
    );
    add_validator(&sandbox, &body);
    sandbox
}

fn submit(sandbox: &Sandbox, fault: &str) -> Ran {
    with_fault(sandbox, fault, &["submit", "1", "--no-open"])
}

#[test]
fn submit_stops_at_a_large_failure_unless_it_is_forced() {
    if lacks_c() || lacks_cpp() {
        return;
    }
    let sandbox = with_list_validator("", 50_000);
    let passed = submit(&sandbox, "long").exits(0).says("largest inputs took up to");
    passed
        .says("outputs were not checked")
        .says("with n = 50000")
        .omits("warning")
        .omits("untested");

    sandbox.write("boj-1/stress/naive.c", C_REFERENCE);
    submit(&sandbox, "").exits(0).says("all answers agree");
    let failed = submit(&sandbox, "long").exits(1).says("the validator's random input fails");
    let failed =
        failed.says("WA  counterexample").says("naive.c alone").says("--force").omits("wrote");
    assert!(failed.all().len() < 3000, "{}", failed.all());
    assert_eq!(length_of(&sandbox.read("boj-1/samples/large-1.in")), 50_000);
    assert!(sandbox.read("boj-1/samples/.gitignore").contains("large-1.*"));
    with_fault(&sandbox, "long", &["test", "1"]).exits(1).says("WA  large-1");
    with_fault(&sandbox, "long", &["submit", "1", "--no-open", "--force"]).exits(0).says("wrote");
    remove(&sandbox, "boj-1/samples/large-1.in");
    remove(&sandbox, "boj-1/samples/large-1.out");

    // `stress` needs no generator for this, and its small result replaces the large case.
    stress(&sandbox, "crash", &[]).exits(1).says("shrunk from");
    assert!(
        length_of(&sandbox.read("boj-1/samples/stress.in")) < 100
            || wine_lacks("the speed to shrink")
    );
    assert!(!sandbox.root.join("boj-1/samples/large-1.in").exists());

    remove(&sandbox, "boj-1/stress/validator.cpp");
    submit(&sandbox, "").exits(0).says("size went untested");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_slow_solution_gets_its_line_and_its_growth() {
    if lacks_cpp() || wine_lacks("CPU times") {
        return;
    }
    let sandbox = with_list_validator("time-limit-ms = 300", 200_000);
    let failed =
        stress(&sandbox, "quadratic", &[]).exits(1).says("TLE counterexample").omits("shrink");
    failed
        .says("black_box(a ^ b)")
        .says("twice the size takes")
        .says("large-1.in, without an answer");
}

#[test]
fn an_input_that_an_accepted_solution_fails_is_not_held_against_the_solution() {
    if lacks_c() || lacks_cpp() {
        return;
    }
    let sandbox = with_list_validator("", 600);
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml") + "[workspace.metadata.ps]\ncollection = 'target/all'\n",
    );
    sandbox.write(
        "target/all/boj/1/correct.c",
        C_REFERENCE.replace("while", "if (n > 2) return 1; while"),
    );
    submit(&sandbox, "crash")
        .exits(0)
        .says("which the reference fails too")
        .says("size went untested");
    sandbox.write("target/all/boj/1/correct.c", C_REFERENCE);
    submit(&sandbox, "long").exits(1).says("WA  counterexample");
}
