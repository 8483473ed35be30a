//! Interactive problems, with one deliberately wrong player for each verdict.

use crate::support::{PSKIT, Ran, Sandbox, run};

/// For both sides: `hear()` gives the next line, and panics at the end of the input.
const HEAR: &str = "let hear = || std::io::stdin().lines().next().unwrap().unwrap();";
const NAP: &str = "std::thread::sleep(std::time::Duration::from_millis";

/// Says the case's first number, and wants it back doubled.
fn doubling(before_speaking: &str) -> String {
    format!(
        "let case = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
        let n: u64 = case.split_whitespace().next().unwrap().parse().unwrap();
        {before_speaking}
        println!(\"{{n}}\");
        let heard = hear();
        if heard != (2 * n).to_string() {{
            eprintln!(\"not the double: {{heard:.20}}\");
            if heard == \"-1\" {{ println!(\"go away\"); }}
            std::process::exit(if heard == \"?\" {{ 2 }} else {{ 1 }});
        }}"
    )
}

const DOUBLE: &str = "println!(\"{}\", 2 * hear().parse::<u64>().unwrap());";

struct Game(Sandbox);

impl Game {
    fn new(settings: &str, interactor: &str) -> Self {
        let game = Game(Sandbox::new());
        game.0.problem("boj-1", &format!("interactor = \"interactor.rs\"\n{settings}"), "");
        std::fs::remove_file(game.0.root.join("boj-1/samples/1.out")).unwrap();
        game.write("interactor.rs", interactor);
        game
    }

    fn write(&self, file: &str, body: &str) {
        let source = format!("#![allow(unused)]\nfn main() {{ {HEAR}\n{body}\n}}");
        self.0.write(&format!("boj-1/{file}"), source);
    }

    fn play(&self, solution: &str) -> Ran {
        self.write("src/main.rs", solution);
        self.0.pskit(&["test", "1"])
    }
}

#[test]
fn the_interactor_gives_the_verdict() {
    let game = Game::new("", &doubling(""));
    game.play(DOUBLE).exits(0).says("AC  1").says("1 of 1 case passed").omits("conversation");
    // Elsewhere this would overwrite the clipboard.
    if cfg!(target_os = "linux") {
        game.0.pskit(&["submit", "1", "--no-open"]).exits(0).omits("warning");
    }
    game.0.pskit(&["test", "1", "--verbose"]).exits(0).says("solution   | 2");
    run(&mut game.0.command(PSKIT, &["run", "1"]), "21\n").exits(0).says("42");

    game.play("hear(); println!(\"3\"); hear();")
        .exits(1)
        .says("WA  1")
        .says("interactor | 1\n      solution   | 3")
        .says("not the double: 3")
        .omits("panicked");
    game.play("hear(); println!(\"?\");").exits(1).says("PE  1");
    // Being sent away is what makes this one panic.
    game.play("hear(); println!(\"-1\"); hear().parse::<u64>().unwrap();").exits(1).says("WA  1");
}

#[test]
fn a_crash_is_blamed_on_the_one_who_crashed() {
    let game = Game::new("", &doubling(""));
    game.play("hear(); panic!(\"mine\");").exits(1).says("RE  1").says("boj-1/src/main.rs:3:9");
    game.play("hear(); println!(\"3\"); std::process::exit(9);").exits(1).says("RE  1");
    game.play(&format!("{DOUBLE} hear();")).exits(1).says("RE  1");
    game.write("interactor.rs", "println!(\"1\"); panic!(\"theirs\");");
    game.play("hear(); hear();")
        .exits(2)
        .says("the interactor exited with code 101")
        .says("boj-1/interactor.rs:3:16")
        .says("interactor | 1")
        .omits("RE ");
}

#[test]
fn the_limits_hold_the_solution() {
    let game = Game::new("time-limit-ms = 300\nmemory-limit-mb = 32", &doubling(""));
    game.play("loop { std::hint::black_box(0); }").exits(1).says("TLE 1");
    game.play(&format!("hear(); {NAP}(1500)); println!(\"2\");")).exits(1).says("TLE 1");
    game.play("std::hint::black_box(vec![1u8; 64 << 20]); hear(); hear();").exits(1).says("MLE 1");
}

#[test]
fn a_flood_is_cut_off_and_shown_in_brief() {
    let listen = "std::io::copy(&mut std::io::stdin(), &mut std::io::sink());";
    let ran = Game::new("time-limit-ms = 60000", listen)
        .play("let line = \"x\".repeat(1 << 16); loop { println!(\"{line}\"); }");
    assert!(ran.exits(1).says("OLE 1").says("end of the conversation").stdout.len() < 3000);
}

#[test]
fn a_long_conversation_shows_its_end() {
    let interactor = "for n in 0..3000 { println!(\"{n}\"); hear(); } std::process::exit(1);";
    Game::new("time-limit-ms = 60000", interactor)
        .play("loop { println!(\"got {}\", hear()); }")
        .exits(1)
        .says("WA  1")
        .says("interactor | 2999\n      solution   | got 2999")
        .omits("2900");
}

#[test]
fn waiting_for_the_interactor_is_free() {
    let slow = format!("{NAP}(1200)); std::hint::black_box(vec![1u8; 64 << 20]);");
    Game::new("time-limit-ms = 500\nmemory-limit-mb = 32", &doubling(&slow)).play(DOUBLE).exits(0);
}

#[test]
fn a_missing_flush_is_told_long_before_the_limit() {
    let game = Game::new("time-limit-ms = 3600000", &doubling(""));
    game.play("hear(); print!(\"2\"); hear();").exits(1).says("TLE 1").says("flush");
    let unended = "hear(); print!(\"2\"); std::io::Write::flush(&mut std::io::stdout()); hear();";
    let on_a_thread = format!("std::thread::spawn(move || {{ {unended} }}).join();");
    game.play(&on_a_thread).exits(1).says("TLE 1").says("solution   | 2 (no line break)");
    // A pause is no deadlock.
    game.play(&format!("{NAP}(700)); {DOUBLE}")).exits(0);
}

#[test]
fn nothing_is_left_running() {
    let hold = |name: &str| {
        format!(
            "let file = std::fs::File::create(std::env::var(\"LOCKS\").unwrap() + \"/{name}\").unwrap();
            file.lock().unwrap(); println!(\"held\"); hear();"
        )
    };
    let forever = "loop { std::thread::park(); }";
    let game = Game::new("time-limit-ms = 300", &format!("{} {forever}", hold("interactor")));
    game.write("src/main.rs", &format!("{} loop {{ std::hint::black_box(0); }}", hold("solution")));
    run(game.0.command(PSKIT, &["test", "1"]).env("LOCKS", &game.0.root), "").exits(1).says("TLE");
    for name in ["solution", "interactor"] {
        std::fs::File::open(game.0.root.join(name)).unwrap().try_lock().unwrap();
    }
}

#[test]
fn stress_needs_no_reference_and_shrinks() {
    let sandbox = Sandbox::new();
    sandbox.pskit(&["new", "1", "--stress"]).exits(0);
    let game = Game(sandbox);
    game.0.replace("boj-1/Cargo.toml", "\n[dependencies]", "interactor = \"i.rs\"\n[dependencies]");
    std::fs::remove_file(game.0.root.join("boj-1/stress/naive.rs")).unwrap();
    game.0.replace("boj-1/stress/generate.rs", "100_000", "100");
    game.write("i.rs", &doubling(""));
    game.write("src/main.rs", DOUBLE);
    game.0.pskit(&["stress", "1", "--runs", "3"]).exits(0).says("3 inputs satisfy the interactor");
    game.write("src/main.rs", "println!(\"{}\", 2 * (hear().parse::<u64>().unwrap() % 7));");
    game.0
        .pskit(&["stress", "1", "--seed", "1"])
        .exits(1)
        .says("WA  counterexample")
        .says("interactor | ");
    assert_eq!(game.0.list("boj-1/samples"), ["stress.in"]);
    let (saved, smallest) =
        (game.0.read("boj-1/samples/stress.in"), format!("7\n{}", "1\n".repeat(7)));
    assert!(
        saved == smallest || crate::support::wine_lacks("the speed to shrink fully"),
        "{saved}"
    );
    game.0.pskit(&["test", "1"]).exits(1).says("WA  stress");
}
