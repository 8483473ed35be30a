//! `stress` with the tree generator of the `Random` that `new --stress` hands out.

use crate::support::Sandbox;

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

/// The nodes of the case that `stress` saves for this fault.
fn shrunk_nodes(right: &str, wrong: &str) -> usize {
    let sandbox = Sandbox::with_common(&["boj-5212"]);
    sandbox.write("boj-5212/stress/generate.rs", GENERATOR);
    sandbox.write("boj-5212/stress/naive.rs", DIAMETER);
    sandbox.write("boj-5212/src/main.rs", DIAMETER);
    sandbox.replace("boj-5212/src/main.rs", right, wrong);
    let seed = std::env::var("PSKIT_SEED").unwrap_or("1".to_owned());
    sandbox.pskit(&["stress", "5212", "--seed", &seed]).exits(1);
    let input = sandbox.read("boj-5212/samples/stress.in");
    let nodes = input.lines().next().unwrap().parse().unwrap();
    assert_eq!(input.lines().count(), nodes, "{input}");
    nodes
}

#[test]
fn a_search_from_the_root_alone_shrinks_to_a_few_nodes() {
    let nodes = shrunk_nodes("farthest(farthest(1).1)", "farthest(1)");
    assert!(nodes <= 6 || crate::support::wine_lacks("the speed to shrink fully"), "{nodes}");
}

/// Of the trees with up to six nodes, only the longest path shows this.
#[test]
fn a_depth_that_stops_growing_shrinks_to_the_one_shape_that_shows_it() {
    let nodes = shrunk_nodes(".1).0)", ".1).0.min(4))");
    assert!(nodes == 6 || crate::support::wine_lacks("the speed to shrink fully"), "{nodes}");
}
