//! `stress`, on the three problems of the first release with their typical faults planted.
//!
//! The bounds on the sizes are loose, because shrinking has a budget of time. The shrinkers' own
//! tests hold the exact results.

use crate::support::{Sandbox, wine_lacks};

const SOLUTION: &str = "src/main.rs";
const REFERENCE: &str = "stress/naive.rs";

/// The faulty solution is `file` with each first text replaced by the second.
struct Fault {
    file: &'static str,
    edits: &'static [(&'static str, &'static str)],
}

/// Checks that each fault is found, shrunk and saved, and that the true solution is not blamed.
fn plant(problem: &str, most_cells: usize, faults: &[Fault]) {
    let sandbox = Sandbox::first_release(&[problem]);
    let source = format!("{problem}/{SOLUTION}");
    let true_solution = sandbox.read(&source);
    let seed = std::env::var("PSKIT_SEED").unwrap_or("1".to_owned());
    let stress = |runs| sandbox.pskit(&["stress", problem, "--runs", runs, "--seed", &seed]);
    stress("10")
        .exits(0)
        .says("inputs agree with the reference")
        .says("largest inputs took up to")
        .omits("AC");
    for fault in faults {
        sandbox.write(&source, sandbox.read(&format!("{problem}/{}", fault.file)));
        for (old, new) in fault.edits {
            sandbox.replace(&source, old, new);
        }
        stress("3000").exits(1).says("reference:").says("solution");
        let case = format!("{problem}/samples/stress");
        let input = sandbox.read(&format!("{case}.in"));
        let sides = input.split_whitespace().take(2).map(|side| side.parse::<usize>().unwrap());
        let cells: usize = sides.product();
        assert!(cells <= most_cells || wine_lacks("the speed to shrink fully"), "{input}");
        sandbox.pskit(&["test", problem, "--checked"]).exits(1).omits("AC  stress");
        // The true solution is strict about its input, so this also shows that the case is valid.
        sandbox.write(&source, &true_solution);
        sandbox.pskit(&["test", problem]).exits(0).says("AC  stress");
        for extension in ["in", "out"] {
            std::fs::remove_file(sandbox.root.join(format!("{case}.{extension}"))).unwrap();
        }
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn faults_in_the_search_for_sharks() {
    let four_directions = Fault { file: SOLUTION, edits: &[("neighbours8", "neighbours4")] };
    let sides_swapped =
        Fault { file: REFERENCE, edits: &[("[[u8; cols]; rows]", "[[u8; rows]; cols]")] };
    plant("boj-17086", 12, &[four_directions, sides_swapped]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn faults_in_the_sinking_islands() {
    let sinking_in_place = Fault {
        file: SOLUTION,
        edits: &[
            ("let survives = Grid", "let mut land = land.clone(); let survives = Grid"),
            (
                "land[pos] && land.neighbours4(pos).filter(|&next| land[next]).count() >= 2",
                "land[pos] &= land.neighbours4(pos).filter(|&next| land[next]).count() >= 2; land[pos]",
            ),
        ],
    };
    let border_as_land = Fault {
        file: SOLUTION,
        edits: &[("land[next]).count() >= 2", "!land[next]).count() < 3")],
    };
    let sides_swapped = Fault {
        file: SOLUTION,
        edits: &[("(land.rows(), land.cols(),", "(land.cols(), land.rows(),")],
    };
    plant("boj-5212", 12, &[sinking_in_place, border_as_land, sides_swapped]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn faults_in_the_castle_defence() {
    let target_removed_before_all_have_aimed = Fault {
        file: REFERENCE,
        edits: &[("if distance <= range", "if distance <= range && !targets.contains(&enemy)")],
    };
    let tie_broken_by_row = Fault {
        file: REFERENCE,
        edits: &[("col: usize,\n    row: usize,", "row: usize,\n    col: usize,")],
    };
    let board_reused = Fault {
        file: REFERENCE,
        edits: &[
            ("let enemies: Fx", "let mut enemies: Fx"),
            ("enemies.clone()", "std::mem::take(&mut enemies)"),
        ],
    };
    let sides_swapped =
        Fault { file: REFERENCE, edits: &[("combinations(cols)", "combinations(rows)")] };
    let faults =
        [target_removed_before_all_have_aimed, tie_broken_by_row, board_reused, sides_swapped];
    plant("boj-17135", 25, &faults);
}
