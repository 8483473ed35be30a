//! The problem that most of these tests share: add up a list of numbers from 1 to 1000.

use crate::support::{PSKIT, Ran, Sandbox, lacks_tool, run};

/// The variable `FAULT` chooses its mistake, so that one build serves many checks.
const SOLUTION: &str = r#"
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut list: Vec<u64> = input.split_whitespace().skip(1).map(|x| x.parse().unwrap()).collect();
    match std::env::var("FAULT").unwrap_or_default().as_str() {
        "duplicates" => {
            let mut seen = [false; 1001];
            list.retain(|&x| !std::mem::replace(&mut seen[x as usize], true))
        }
        "off-by-one" => list.push(1),
        "long" if list.len() > 500 => list.push(1),
        "crash" => assert!(list.len() < 3),
        "slow" => std::thread::sleep(std::time::Duration::from_millis(list.len() as u64)),
        "quadratic" => for a in &list { for b in &list { std::hint::black_box(a ^ b); } },
        "harmless-overflow" => { std::hint::black_box(std::hint::black_box(0u8) - 1); }
        "layout" => return println!("sum\n{}", list.iter().sum::<u64>()),
        "other-word" => return println!("total {}", list.iter().sum::<u64>()),
        _ => {}
    }
    println!("sum {}", list.iter().sum::<u64>());
}"#;

pub const C_REFERENCE: &str = r#"#include <stdio.h>
int main(void) {
    int n, x, sum = 0;
    scanf("%d", &n);
    while (n-- && scanf("%d", &x) == 1) sum += x;
    printf("sum %d\r\n", sum);
}"#;

/// Prints from `fewest` to `most` numbers. It takes the seed and no other argument.
pub fn c_generator(fewest: u32, most: u32) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
unsigned long long state;
int next(int count) {{ state = state * 6364136223846793005ULL + 1; return (state >> 33) % count; }}
int main(int argc, char **argv) {{
    if (argc != 2) return 9;
    state = atoi(argv[1]);
    int n = {fewest} + next({most} - {fewest} + 1);
    printf("%d\n", n);
    for (int i = 1; i <= n; i++) printf("%d%c", 1 + next(1000), i < n ? ' ' : '\n');
}}"#
    )
}

pub const C_VALIDATOR: &str = r#"#include <stdio.h>
int main(void) {
    int n, x;
    if (scanf("%d", &n) != 1 || n < 1 || getchar() != '\n') return 1;
    for (int i = 1; i <= n; i++) {
        if (scanf("%d", &x) != 1 || x < 1 || x > 1000) return fputs("bad number", stderr), 1;
        if (getchar() != (i < n ? ' ' : '\n')) return 1;
    }
    return getchar() != EOF;
}"#;

pub fn lacks_c() -> bool {
    lacks_tool("gcc", "--version")
}

pub fn lacks_cpp() -> bool {
    lacks_tool("g++", "--version")
}

pub fn lacks_python() -> bool {
    lacks_tool(if cfg!(windows) { "python" } else { "python3" }, "--version")
}

pub fn lacks_java() -> bool {
    lacks_tool("javac", "-version")
}

/// Makes `boj-1`, with the one case `1` and no helpers.
pub fn sandbox(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.package("boj-1", "2021", &format!("[package.metadata.ps]\n{settings}\n"));
    sandbox.write("boj-1/src/main.rs", SOLUTION);
    sandbox.write("boj-1/samples/1.in", "2\n1 2\n");
    sandbox.write("boj-1/samples/1.out", "sum 3\n");
    sandbox
}

pub fn with_fault(sandbox: &Sandbox, fault: &str, args: &[&str]) -> Ran {
    run(sandbox.command(PSKIT, args).env("FAULT", fault), "")
}

pub fn stress(sandbox: &Sandbox, fault: &str, more_args: &[&str]) -> Ran {
    let args = [&["stress", "1", "--seed", "1", "--runs", "6"], more_args].concat();
    with_fault(sandbox, fault, &args)
}

/// Returns the input that `stress` saved, and removes that case.
#[track_caller]
pub fn take_counterexample(sandbox: &Sandbox) -> String {
    let input = sandbox.read("boj-1/samples/stress.in");
    remove(sandbox, "boj-1/samples/stress.in");
    let _ = std::fs::remove_file(sandbox.root.join("boj-1/samples/stress.out"));
    input
}

#[track_caller]
pub fn remove(sandbox: &Sandbox, path: &str) {
    std::fs::remove_file(sandbox.root.join(path)).unwrap();
}

#[track_caller]
pub fn assert_nothing_saved(sandbox: &Sandbox) {
    assert_eq!(sandbox.list("boj-1/samples"), ["1.in", "1.out"]);
}

pub fn length_of(input: &str) -> usize {
    input.split_whitespace().next().unwrap().parse().unwrap()
}
