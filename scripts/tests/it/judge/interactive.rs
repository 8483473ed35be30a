//! Interactive problems, with one deliberately wrong player for each verdict.

use super::actor::{Actor, Role, program};
use crate::support::{Sandbox, run, wine_lacks};

/// This interactor says the case's first number, and wants it back doubled.
const DOUBLING: &str =
    "let case = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let n: u64 = case.split_whitespace().next().unwrap().parse().unwrap();
    println!(\"{n}\");
    let heard = hear();
    if heard != (2 * n).to_string() {
        eprintln!(\"not the double: {heard:.20}\");
        if heard == \"-1\" { println!(\"go away\"); }
        std::process::exit(if heard == \"?\" { 2 } else { 1 });
    }";
const DOUBLE: &str = "println!(\"{}\", 2 * hear().parse::<u64>().unwrap());";
const INTERACTOR: &str = "interactor = \"interactor.rs\"";

/// In each test, the solution and the interactor play the role of the same name.
fn game(settings: &str, interactor: &[Role], solution: &[Role]) -> Actor {
    let actor = Actor::new(&format!("{INTERACTOR}\n{settings}"), solution);
    actor.sandbox.write("boj-1/interactor.rs", program(interactor));
    std::fs::remove_file(actor.sandbox.root.join("boj-1/samples/1.out")).unwrap();
    actor
}

#[test]
fn the_interactor_gives_the_verdict_and_a_crash_is_blamed_on_who_crashed() {
    let game = game(
        "",
        &[("crashing interactor", "println!(\"1\"); panic!(\"theirs\");"), ("_", DOUBLING)],
        &[
            ("panic", "hear(); panic!(\"mine\");"),
            ("right", DOUBLE),
            ("wrong", "hear(); println!(\"3\"); hear();"),
            ("malformed", "hear(); println!(\"?\");"),
            ("sent away", "hear(); println!(\"-1\"); hear().parse::<u64>().unwrap();"),
            ("exit", "hear(); println!(\"3\"); std::process::exit(9);"),
            ("reads on", &format!("{DOUBLE} hear();")),
            ("crashing interactor", "hear(); hear();"),
        ],
    );
    game.test("right").exits(0).says("AC  1").says("1 of 1 case passed").omits("conversation");
    game.pskit("right", &["submit", "1", "--no-open"]).exits(0).omits("warning");
    game.pskit("right", &["test", "1", "--verbose"]).exits(0).says("solution   | 2");
    run(&mut game.command("right", &["run", "1"]), "21\n").exits(0).says("42");

    let wrong = game.test("wrong").exits(1).says("WA  1").says("not the double: 3");
    wrong.says("interactor | 1\n      solution   | 3").omits("panicked");
    game.test("malformed").exits(1).says("PE  1");
    // This one panics only because it cannot parse the interactor's rejection.
    game.test("sent away").exits(1).says("WA  1");

    game.test("panic").exits(1).says("RE  1").says("boj-1/src/main.rs:3:9");
    game.test("exit").exits(1).says("RE  1");
    game.test("reads on").exits(1).says("RE  1");
    let ran = game.test("crashing interactor").exits(2).says("the interactor exited with code 101");
    ran.says("boj-1/interactor.rs:3:16").says("interactor | 1").omits("RE ");
}

#[test]
fn the_limits_hold_the_solution_and_not_the_interactor() {
    let lock = |name: &str| {
        format!(
            "let file = std::fs::File::create(std::env::var(\"LOCKS\").unwrap() + \"/{name}\").unwrap();
            file.lock().unwrap(); println!(\"held\"); hear();"
        )
    };
    let game = game(
        "time-limit-ms = 300\nmemory-limit-mb = 32",
        &[
            ("slow interactor", &format!("nap(1200); touch(64); {DOUBLING}")),
            ("lock", &format!("{} loop {{ std::thread::park(); }}", lock("interactor"))),
            ("_", DOUBLING),
        ],
        &[
            ("spin", "spin();"),
            ("sleep", "hear(); nap(1500); println!(\"2\");"),
            ("touch", "touch(64); hear(); hear();"),
            ("recurse", "touch(24); dive(20_000); nap(30); dive(u32::MAX);"),
            ("slow interactor", DOUBLE),
            ("lock", &format!("{} spin();", lock("solution"))),
        ],
    );
    game.test("spin").exits(1).says("TLE 1");
    game.test("sleep").exits(1).says("TLE 1");
    game.test("touch").exits(1).says("MLE 1");
    if !wine_lacks("an exit code for a stack overflow") {
        game.test("recurse").exits(1).says("MLE 1").says("had a stack overflow");
    }
    game.test("slow interactor").exits(0);

    // Each program holds a lock for as long as it runs.
    let root = &game.sandbox.root;
    run(game.command("lock", &["test", "1"]).env("LOCKS", root), "").exits(1).says("TLE");
    for name in ["solution", "interactor"] {
        std::fs::File::open(root.join(name)).unwrap().try_lock().unwrap();
    }
}

#[test]
fn a_flood_or_a_missing_flush_ends_long_before_the_time_limit() {
    let unended = "hear(); print!(\"2\"); std::io::Write::flush(&mut std::io::stdout()); hear();";
    let game = game(
        "time-limit-ms = 3600000",
        &[
            ("flood", "std::io::copy(&mut std::io::stdin(), &mut std::io::sink());"),
            ("long", "for n in 0..3000 { println!(\"{n}\"); hear(); } std::process::exit(1);"),
            ("_", DOUBLING),
        ],
        &[
            ("flood", "let line = \"x\".repeat(1 << 16); loop { println!(\"{line}\"); }"),
            ("long", "loop { println!(\"got {}\", hear()); }"),
            ("unflushed", "hear(); print!(\"2\"); hear();"),
            ("unended", &format!("std::thread::spawn(|| {{ {unended} }}).join();")),
            ("pause", &format!("nap(700); {DOUBLE}")),
        ],
    );
    let flood = game.test("flood").exits(1).says("OLE 1").says("end of the conversation");
    assert!(flood.stdout.len() < 3000);
    let long = game.test("long").exits(1).says("WA  1").omits("2900");
    long.says("interactor | 2999\n      solution   | got 2999");

    game.test("unflushed").exits(1).says("TLE 1").says("flush");
    game.test("unended").exits(1).says("TLE 1").says("solution   | 2 (no line break)");
    game.test("pause").exits(0);
}

#[test]
fn a_checker_judges_what_the_interactor_records() {
    let record =
        "println!(\"1\"); std::fs::write(std::env::args().nth(2).unwrap(), hear()).unwrap();";
    let reply = "hear(); println!(\"{}\", std::env::var(\"ROLE\").unwrap());";
    let game = game("", &[("rejected", "std::process::exit(1);"), ("_", record)], &[("_", reply)]);
    game.sandbox.write("boj-1/samples/1.out", "3\n");
    game.test("3").exits(0).omits("warning");
    game.test("4").exits(0).says("warning: the interactor wrote a result").says("set `checker`");
    game.pskit("4", &["submit", "1"]).exits(2).says("no checker judged the interactor's result");

    let compare = "let read = |n| std::fs::read_to_string(std::env::args().nth(n).unwrap()).unwrap();
        if read(2).trim() != read(3).trim() { eprintln!(\"not {}\", read(2)); std::process::exit(1); }";
    let checker = program(&[("crash", "std::process::exit(3);"), ("rejected", ""), ("_", compare)]);
    game.sandbox.write("boj-1/checker.rs", checker);
    game.set(&format!("{INTERACTOR}\nchecker = \"checker.rs\""));
    game.test("3").exits(0).says("AC  1").omits("warning");
    game.test("4").exits(1).says("WA  1").says("the checker said:\n      not 4");
    game.test("rejected").exits(1).says("WA  1").omits("the checker");
    game.test("crash").exits(2).says("checker.rs: the checker exited with code 3");
    std::fs::remove_file(game.sandbox.root.join("boj-1/samples/1.out")).unwrap();
    game.test("4").exits(2).says("RAN 1").says("no answer was checked");
}

#[test]
fn stress_needs_no_reference_and_shrinks() {
    let game = Actor { sandbox: Sandbox::new() };
    let sandbox = &game.sandbox;
    sandbox.pskit(&["new", "1", "--stress"]).exits(0);
    sandbox.replace(
        "boj-1/Cargo.toml",
        "\n[dependencies]",
        &format!("{INTERACTOR}\n[dependencies]"),
    );
    std::fs::remove_file(sandbox.root.join("boj-1/stress/naive.rs")).unwrap();
    sandbox.replace("boj-1/stress/generate.rs", "100_000", "100");
    sandbox.write("boj-1/interactor.rs", program(&[("_", DOUBLING)]));
    let wrong_from_7 = "println!(\"{}\", 2 * (hear().parse::<u64>().unwrap() % 7));";
    sandbox.write("boj-1/src/main.rs", program(&[("right", DOUBLE), ("wrong", wrong_from_7)]));

    let right = game.pskit("right", &["stress", "1", "--runs", "3"]);
    right.exits(0).says("3 inputs satisfy the interactor");
    let wrong = game.pskit("wrong", &["stress", "1", "--seed", "1"]);
    wrong.exits(1).says("WA  counterexample").says("interactor | ");
    assert_eq!(sandbox.list("boj-1/samples"), ["stress.in"]);
    let saved = sandbox.read("boj-1/samples/stress.in");
    let smallest = format!("7\n{}", "1\n".repeat(7));
    assert!(saved == smallest || wine_lacks("the speed to shrink fully"), "{saved}");
    game.test("wrong").exits(1).says("WA  stress");
}
