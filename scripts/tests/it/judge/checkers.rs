//! Problems whose output a checker judges.

use super::actor::{Actor, Role, program};

/// Each role of a checker can use the texts `input`, `output` and `answer`, and call `exit`.
fn checker(roles: &[Role]) -> String {
    let start = "fn main() { use std::process::exit;
        let [input, output, answer] = [1, 2, 3].map(|n| std::fs::read_to_string(std::env::args().nth(n).unwrap()).unwrap());";
    program(roles).replacen("fn main() {", &start.replace('\n', ""), 1)
}

#[test]
fn a_checker_decides_and_its_crash_is_no_verdict() {
    let actor = Actor::new("checker = \"checker.rs\"", &[("_", "println!(\"-3\");")]);
    actor.test("accept").exits(2).says("the checker boj-1/checker.rs is missing");

    let accept =
        "assert_eq!([input, answer], [\"1 2\\n\", \"3\\n\"]); assert!(output.ends_with(\"3\\n\"));";
    let roles = [
        ("panic", "assert_eq!(output, answer);"),
        ("accept", accept),
        ("wrong", "if output != answer { eprintln!(\"negative\"); exit(1) }"),
        ("layout", "if output != answer { exit(2) }"),
        ("fail", "if output != answer { exit(3) }"),
    ];
    actor.sandbox.write("boj-1/checker.rs", checker(&roles));
    actor.test("accept").exits(0).says("AC  1");
    actor.test("wrong").exits(1).says("WA  1").says("negative");
    actor.test("layout").exits(1).says("PE  1");
    actor.test("fail").exits(2).says("the checker exited with code 3");
    actor.test("panic").exits(2).says("boj-1/checker.rs:3:1").omits("RE ");

    actor.sandbox.write("boj-1/checker.rs", "fn main() { broken }");
    actor.test("accept").exits(2).says("cannot build the checker").omits("CE ");
}

#[test]
fn a_checker_counts_only_if_it_tells_right_from_wrong() {
    const SETTING: &str = "checker = \"checker.rs\"";
    let actor = Actor::new(SETTING, &[("_", "println!(\"3 1\");")]);
    actor.sandbox.write("boj-1/samples/1.out", "3 0\n");
    let roles = [
        ("score", "println!(\"{}\", u8::from(output == answer));"),
        ("kattis", "exit(if output == answer { 42 } else { 43 })"),
        // It takes the best score from its second file, and checks the rest of its third.
        ("swapped", "assert!(output[..1] == answer[..1] && answer.ends_with(\"0\\n\"));"),
        ("no answer", "exit((output != \"3 1\\n\").into())"),
        ("first token", "exit((output.get(..1) != answer.get(..1)).into())"),
        ("word is 0", "exit((output[2..].trim().parse().unwrap_or(0) < 0).into())"),
    ];
    actor.sandbox.write("boj-1/checker.rs", checker(&roles));
    let refused =
        |role| actor.test(role).exits(2).omits("AC ").says("`checker INPUT OUTPUT ANSWER`");
    refused("score").says("the checker checker.rs accepts plainly wrong outputs");
    refused("kattis").says("does not accept the answer").says("exited with code 42");
    refused("swapped").says("judges the answer in place of the output");
    actor.test("first token").exits(0);
    actor.test("word is 0").exits(0);

    // On a short answer, the swapped checker rejects a wrong output by chance.
    actor.sandbox.write("boj-1/samples/0.in", "");
    actor.sandbox.write("boj-1/samples/0.out", "30\n");
    actor.test("swapped").exits(2).says("case 1: the checker checker.rs judges the answer");
    actor.sandbox.write("boj-1/samples/0.out", "");
    actor.pskit("no answer", &["test", "1", "--case", "0"]).exits(0);

    actor.pskit("score", &["submit", "1"]).exits(2).omits("wrote");
    actor.pskit("score", &["submit", "1", "--force"]).exits(0).says("no answer was checked");
    actor.set(&format!("{SETTING}\ntrust-checker = true"));
    actor.test("score").exits(0).says("AC  1");
}

#[test]
fn without_the_collections_checker_only_the_answer_itself_passes() {
    let print_role = "println!(\"{}\", std::env::var(\"ROLE\").unwrap());";
    let actor = Actor::new("special-judge = true", &[("_", print_role)]);
    let sandbox = &actor.sandbox;
    let setting = "[workspace.metadata.ps]\ncollection = \"target/problems\"\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + setting);
    actor
        .pskit("3", &["submit", "1"])
        .exits(2)
        .says("target/problems, and there is no such folder");

    sandbox.write("target/problems/boj/1/checker.cpp", "#include <not/installed.hpp>\n");
    actor.test("3").exits(0).says("warning: cannot build the checker");
    sandbox.write("boj-1/samples/2.in", "2 2\n");
    sandbox.write("boj-1/samples/2.out", "4\n");
    actor.test("3").exits(2).says("RAN 2").says("this is not a pass");
    actor.pskit("3", &["submit", "1"]).exits(2).says("no checker judged the output of case 2");
    actor.pskit("3", &["submit", "1", "--force"]).exits(0).says("press the button");
}
