//! What `stress` adds to a generator and a reference in C++.

use crate::measure::{Table, pskit, side_by_side, time};
use crate::support::Sandbox;
use crate::workspaces::bundled;

const GENERATOR: &str = r#"#include <iostream>
#include <random>
int main(int, char **argv) {
    std::mt19937 random(std::stoi(argv[1]));
    int n = 1 + random() % 50;
    std::cout << n << '\n';
    while (n--) std::cout << random() % 1000 << '\n';
}"#;

const REFERENCE: &str = r#"#include <iostream>
int main() {
    int n, number, sum = 0;
    std::cin >> n;
    while (std::cin >> number) sum += number;
    std::cout << sum << '\n';
}"#;

const SOLUTION: &str = r#"fn main() {
    let lines = std::io::stdin().lines().skip(1);
    println!("{}", lines.map(|line| line.unwrap().parse::<u32>().unwrap()).sum::<u32>());
}"#;

/// The loop runs the solution once for each input, while `stress` also runs its checked build.
const SHELL_LOOP: &str = r#"cd target; for n in $(seq 1000); do
    ./generate $n > in; a=$(./naive < in); b=$("$0" < in); [ "$a" = "$b" ] || exit 1
done"#;

pub fn stress(table: &mut Table) {
    let sandbox = Sandbox::new();
    sandbox.package("sum", "2021", "");
    sandbox.write("sum/src/main.rs", SOLUTION);
    let solution = bundled(&sandbox, "sum");
    for (name, source) in [("generate", GENERATOR), ("naive", REFERENCE)] {
        let file = format!("sum/stress/{name}.cpp");
        sandbox.write(&file, source);
        time(&mut sandbox.command("g++", &["-O2", &file, "-o", &format!("target/{name}")]));
    }
    let times = side_by_side(
        3,
        || pskit(&sandbox, &["stress", "sum", "--runs", "1000", "--seed", "1"]),
        || time(sandbox.command("sh", &["-c", SHELL_LOOP]).arg(&solution.path)),
    );
    table.ratio("stress with C++ helpers, 1,000 runs / shell loop", 1.2, times);
}
