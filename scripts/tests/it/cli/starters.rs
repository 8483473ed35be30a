//! Tests the starters that are written on `common`'s prelude.

use crate::support::Sandbox;

#[test]
fn the_solution_and_its_helpers_start_on_the_prelude() {
    let sandbox = Sandbox::with_common(&[]);
    sandbox.pskit(&["new", "1", "--stress", "--checker"]).exits(0);
    for file in ["src/main.rs", "stress/naive.rs", "stress/generate.rs", "checker.rs"] {
        assert!(sandbox.read(&format!("boj-1/{file}")).contains("use common::prelude::*;"));
    }
    sandbox.replace("boj-1/stress/naive.rs", "todo!(\"solve the problem for n = {n}\");", "n");
    let rule = "input! { from &mut input, n: usize }\nif n == 0 { reject(\"n is zero\") }\n";
    sandbox.replace("boj-1/checker.rs", "while !answer", &format!("{rule}while !answer"));
    for (case, input, answer) in [("1", "3", "3"), ("2", "3", "4"), ("3", "0", "0")] {
        sandbox.write(&format!("boj-1/samples/{case}.in"), input);
        sandbox.write(&format!("boj-1/samples/{case}.out"), answer);
    }
    let report = sandbox.pskit(&["test", "1"]).exits(1).says("AC  1");
    report.says("expected 4, found 3").says("n is zero");
    sandbox.pskit(&["stress", "1", "--runs", "3", "--seed", "1"]).exits(0);
}

#[test]
fn the_interactor_on_the_prelude_accepts_and_rejects() {
    let sandbox = Sandbox::with_common(&[]);
    sandbox.pskit(&["new", "1", "--interactor"]).exits(0);
    assert!(sandbox.read("boj-1/interactor.rs").contains("use common::prelude::*;"));
    // This solution fails in a different way for each `n` below 3.
    let solution = r#"fn main() {
        let mut lines = std::io::stdin().lines().map(Result::unwrap);
        let n: i64 = lines.next().unwrap().parse().unwrap();
        match n {
            1 => return,
            2 => return println!("? x"),
            _ => {}
        }
        for guess in 1..=n {
            println!("? {guess}");
            if lines.next().unwrap() == "=" {
                return println!("! {guess}");
            }
        }
    }"#;
    sandbox.write("boj-1/src/main.rs", solution);
    sandbox.write("boj-1/samples/silent.in", "1 1");
    sandbox.write("boj-1/samples/garbled.in", "2 1");
    let report = sandbox.pskit(&["test", "1"]).exits(1).says("AC  game");
    report.says("WA  silent").says("ends early").says("WA  garbled").says("cannot parse x");
}
