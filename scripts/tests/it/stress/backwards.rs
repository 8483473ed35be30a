//! Which inputs a validator gives when it runs backwards.

use super::sum_problem::lacks_cpp;
use crate::support::{PSKIT, Ran, Sandbox, run, tests_dir};

/// Writes a validator whose `main` has this body, and a small testlib beside it.
pub fn add_validator(sandbox: &Sandbox, body: &str) {
    let testlib = std::fs::read(tests_dir().join("fixtures/small_testlib/testlib.h")).unwrap();
    sandbox.write("boj-1/stress/testlib.h", testlib);
    let source = format!(
        "#include \"testlib.h\"\nint main(int argc, char **argv) {{\n\
         registerValidation(argc, argv);\n{body}\ninf.readEof(); }}"
    );
    sandbox.write("boj-1/stress/validator.cpp", source);
}

/// Runs `stress` on a solution that only collects its inputs. Each is returned as its lines of words.
fn largest_inputs(body: &str) -> (Ran, Vec<Vec<Vec<String>>>) {
    let sandbox = Sandbox::new();
    let solution = r#"let path = std::env::var("COLLECTED").unwrap();
        let mut file = std::fs::File::options().create(true).append(true).open(path).unwrap();
        std::io::copy(&mut std::io::stdin(), &mut file).unwrap();
        std::io::Write::write_all(&mut file, b"\n").unwrap();"#;
    sandbox.problem("boj-1", "", solution);
    add_validator(&sandbox, body);
    sandbox.write("collected", "");
    let mut command = sandbox.command(PSKIT, &["stress", "1"]);
    let ran = run(command.env("COLLECTED", sandbox.root.join("collected")), "").exits(0);
    let words = |line: &str| line.split(' ').map(str::to_owned).collect();
    let collected = sandbox.read("collected");
    (
        ran,
        collected
            .split_terminator("\n\n")
            .map(|input| input.lines().map(words).collect())
            .collect(),
    )
}

fn numbers(words: &[String]) -> Vec<usize> {
    words.iter().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn trees_distinct_values_and_tied_lengths_reach_their_bounds_in_every_shape() {
    if lacks_cpp() {
        return;
    }
    let (ran, inputs) = largest_inputs(
        r#"static bool seen[5001];
        static int root[1001];
        int n = inf.readInt(2, 1000, "N");
        inf.readEoln();
        for (int i = 0; i < n; i++) {
            if (i) inf.readSpace();
            int value = inf.readInt(1, 5000, "value");
            ensuref(!seen[value], "twice");
            seen[value] = true;
        }
        inf.readEoln();
        ensuref(inf.readToken("[BR]+", "colours").size() == n, "length");
        inf.readEoln();
        for (int i = 1; i < n; i++) {
            int u = inf.readInt(1, n, "u"); inf.readSpace(); int v = inf.readInt(1, n, "v");
            inf.readEoln();
            while (root[u]) u = root[u];
            while (root[v]) v = root[v];
            ensuref(u != v, "cycle");
            if (u != v) root[v] = u;
        }"#,
    );
    ran.says("with N = 1000").omits("untested");
    let mut highest_degrees = Vec::new();
    for input in &inputs {
        assert_eq!((input[0][0].as_str(), input[2][0].len(), input.len()), ("1000", 1000, 1002));
        let mut degrees = [0; 1001];
        for node in input[3..].iter().flat_map(|edge| numbers(edge)) {
            degrees[node] += 1;
        }
        highest_degrees.extend(degrees.into_iter().max());
    }
    assert!(highest_degrees.contains(&2) && highest_degrees.contains(&999), "{highest_degrees:?}");
    let lists: Vec<_> = inputs.iter().map(|input| numbers(&input[1])).collect();
    assert!(lists.contains(&(1..=1000).collect()));
    assert!(lists.contains(&(4001..=5000).rev().collect()));
    assert!(lists.iter().any(|list| !list.is_sorted() && !list.iter().rev().is_sorted()));
}

#[test]
fn a_bounded_sum_gives_one_large_case_and_many_small_ones() {
    if lacks_cpp() {
        return;
    }
    let (_, inputs) = largest_inputs(
        r#"int sum = 0;
        int cases = inf.readInt(1, 100, "T");
        inf.readEoln();
        while (cases--) {
            int n = inf.readInt(1, 2000, "n");
            inf.readEoln();
            ensuref((sum += n) <= 2000, "sum");
            while (n--) { inf.readInt(0, 9, "a"); inf.readEoln(); }
        }"#,
    );
    let has_start =
        |cases: &str, n: &str| inputs.iter().any(|input| input[0] == [cases] && input[1] == [n]);
    assert!(has_start("1", "2000") && has_start("100", "20"));
}

#[test]
fn an_ending_line_and_a_bound_in_a_check_are_found() {
    if lacks_cpp() {
        return;
    }
    let (_, inputs) = largest_inputs(
        r#"for (int count = 1; ; count++) {
            int value = inf.readInt(0, 1000000, "value");
            inf.readEoln();
            if (value == 0) break;
            ensuref(count <= 3000, "count");
        }"#,
    );
    assert!(inputs.iter().any(|input| input.len() == 3001 && input[0] == ["1000000"]));
}

#[test]
fn the_number_of_nodes_stays_at_its_bound_although_it_adds_no_text() {
    if lacks_cpp() {
        return;
    }
    let (_, inputs) = largest_inputs(
        r#"int n = inf.readInt(1, 5000, "n");
        inf.readEoln();
        for (int i = 0; i < 20; i++) { inf.readInt(1, n, "node"); inf.readEoln(); }"#,
    );
    assert!(inputs.len() > 3 && inputs.iter().all(|input| input[0] == ["5000"]), "{inputs:?}");
}

/// The stand-in defines this macro, so the real validator is stricter than the one that runs backwards.
#[test]
fn an_input_that_the_real_validator_rejects_is_never_used() {
    if lacks_cpp() {
        return;
    }
    let (_, inputs) = largest_inputs(
        "int n = inf.readInt(1, 1000, \"n\"); inf.readEoln();
        #ifndef _TESTLIB_H_
        ensuref(n < 1000, \"too high\");
        #endif",
    );
    assert!(!inputs.is_empty() && inputs.iter().all(|input| input[0] != ["1000"]), "{inputs:?}");
}
