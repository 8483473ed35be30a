//! Problems whose output a checker judges.

use super::actor::{Actor, program};

#[test]
fn a_checker_decides_and_its_crash_is_no_verdict() {
    let actor = Actor::new("checker = \"checker.rs\"", &[("_", "println!(\"-3\");")]);
    actor.test("accept").exits(2).says("the checker boj-1/checker.rs is missing");

    let accept = "let read = |path| std::fs::read_to_string(path).unwrap();
        let files: Vec<_> = std::env::args().skip(1).map(read).collect();
        assert_eq!(files, [\"1 2\\n\", \"-3\\n\", \"3\\n\"]);";
    let checker = program(&[
        ("panic", "panic!(\"bug\");"),
        ("accept", accept),
        ("wrong", "eprintln!(\"negative\"); std::process::exit(1);"),
        ("layout", "std::process::exit(2);"),
        ("fail", "std::process::exit(3);"),
    ]);
    actor.sandbox.write("boj-1/checker.rs", checker);
    actor.test("accept").exits(0).says("AC  1");
    actor.test("wrong").exits(1).says("WA  1").says("negative");
    actor.test("layout").exits(1).says("PE  1");
    actor.test("fail").exits(2).says("the checker exited with code 3");
    actor.test("panic").exits(2).says("boj-1/checker.rs:3:1").omits("RE ");

    actor.sandbox.write("boj-1/checker.rs", "fn main() { broken }");
    actor.test("accept").exits(2).says("cannot build the checker").omits("CE ");
}
