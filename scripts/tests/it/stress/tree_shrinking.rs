//! `stress` with the tree generator of the `Random` that `new --stress` hands out.

use crate::support::{Sandbox, wine_lacks};

const GENERATOR: &str = r#"
fn main() {
    let mut random = common::random::Random::from_args();
    // Not `size`, which starts small and would leave nothing to shrink.
    let n = random.range(1..=60);
    println!("{n}");
    for (a, b) in random.tree(n) {
        println!("{a} {b}");
    }
}"#;

/// Prints the diameter, and panics unless the input is a tree.
const DIAMETER: &str = r#"
fn main() {
    proconio::input! { n: usize, edges: [(usize, usize); n - 1] }
    let farthest = |from: usize| {
        let mut depth = vec![None; n + 1];
        depth[from] = Some(0);
        for &(a, b) in edges.iter().cycle().take(n * n) {
            depth[a] = depth[a].or(depth[b].map(|d| d + 1));
            depth[b] = depth[b].or(depth[a].map(|d| d + 1));
        }
        (1..=n).map(|node| (depth[node].unwrap(), node)).max().unwrap()
    };
    println!("{}", farthest(farthest(1).1).0);
}"#;

/// Of the small trees, only a long path shows the second fault.
#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_tree_shrinks_to_a_few_nodes() {
    let sandbox = Sandbox::with_common(&["boj-5212"]);
    sandbox.write("boj-5212/stress/generate.rs", GENERATOR);
    sandbox.write("boj-5212/stress/naive.rs", DIAMETER);
    let search_from_the_root_alone = ("farthest(farthest(1).1)", "farthest(1)");
    let depth_that_stops_growing = (".1).0)", ".1).0.min(4))");
    let seed = std::env::var("PSKIT_SEED").unwrap_or("1".to_owned());
    for (right, wrong) in [search_from_the_root_alone, depth_that_stops_growing] {
        std::fs::remove_dir_all(sandbox.root.join("boj-5212/samples")).unwrap();
        sandbox.write("boj-5212/src/main.rs", DIAMETER);
        sandbox.replace("boj-5212/src/main.rs", right, wrong);
        sandbox.pskit(&["stress", "5212", "--seed", &seed]).exits(1);
        let input = sandbox.read("boj-5212/samples/stress.in");
        let nodes: usize = input.lines().next().unwrap().parse().unwrap();
        assert_eq!(input.lines().count(), nodes, "{input}");
        assert!(nodes <= 9 || wine_lacks("the speed to shrink fully"), "{input}");
    }
}
