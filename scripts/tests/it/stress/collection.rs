//! Helpers that come from a collection.

use super::sum_problem::{self, C_REFERENCE, C_VALIDATOR, c_generator, lacks_c, lacks_cpp};
use super::sum_problem::{
    assert_nothing_saved, length_of, remove, stress, take_counterexample, with_fault,
};
use crate::support::{Background, PSKIT, Sandbox};

const SETTING: &str = "[workspace.metadata.ps]\ncollection = \"target/문제 모음\"\n";

/// `dir` is the problem's folder inside the collection.
fn with_collection(dir: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = sum_problem::sandbox("");
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + SETTING);
    for (name, content) in files {
        sandbox.write(&format!("target/문제 모음/{dir}/{name}"), content);
    }
    sandbox
}

#[test]
fn a_problem_without_helpers_uses_all_that_the_collection_has() {
    if lacks_c() || lacks_cpp() {
        return;
    }
    let largest = r#"#include <stdio.h>
        int main(void) { printf("600\n1"); for (int i = 1; i < 600; i++) printf(" 1"); puts(""); }"#;
    let files = [
        ("correct.go", "package main"),
        ("correct_1.c", &C_REFERENCE.replace("sum = 0", "sum = n = 1")),
        ("correct_2.c", &format!("#if __STDC_VERSION__ == 199901L\n{C_REFERENCE}\n#endif")),
        ("generator_one.c", &c_generator(1, 1)),
        ("generator_some.c", &c_generator(3, 3)),
        ("singlegen_most.c", largest),
        ("singlegen_most.c.out", "sum 600\n"),
        ("sample_1.in", "1\r\n7\r\n"),
        ("sample_1.out", "sum 7\r\n"),
        ("testcase_2.txt", "2\n5 5\n"),
        ("validator.cpp", "#include \"testlib.h\"\n"),
        ("metadata.yaml", "timeLimitMs: 5000\ncodes:\n  correct_2.c: c99\n"),
    ];
    let sandbox = with_collection("testcase/boj/1", &files);
    sandbox.write("target/문제 모음/third_party/testlib/testlib.h", C_VALIDATOR);
    stress(&sandbox, "", &[])
        .exits(0)
        .says("correct_1.c fails the case")
        .says("using the reference target/문제 모음/testcase/boj/1/correct_2.c")
        .says("generator_one.c")
        .says("generator_some.c")
        .says("sample_1.in, testcase_2.txt")
        .says("largest inputs took up to")
        .says("the longest input had 1204 bytes")
        .says("validator.cpp cannot run backwards")
        .says("5000 ms");
    assert_eq!(sandbox.list("target/문제 모음/testcase/boj/1").len(), files.len());

    // The judge may accept both, so neither is blamed on the word of a stranger's reference.
    stress(&sandbox, "layout", &[]).exits(0);
    stress(&sandbox, "harmless-overflow", &[]).exits(0).says("overflow checks panics");
    assert_nothing_saved(&sandbox);

    stress(&sandbox, "duplicates", &[]).exits(1).says("testcase_2.txt fails").says("validator.cpp");
    assert_eq!(length_of(&take_counterexample(&sandbox)), 2);
    stress(&sandbox, "crash", &[]).exits(1).says("run 2 of 6 fails");
    assert_eq!(length_of(&take_counterexample(&sandbox)), 3);
    remove(&sandbox, "target/문제 모음/testcase/boj/1/validator.cpp");
    stress(&sandbox, "long", &[]).exits(1).says("singlegen_most.c fails");
    assert_eq!(length_of(&take_counterexample(&sandbox)), 600);

    sandbox.write("boj-1/stress/naive.c", C_REFERENCE);
    sandbox.write("boj-1/stress/generate.c", c_generator(1, 1));
    stress(&sandbox, "", &[]).exits(0).says("stress/naive.c").omits("generator_one");
    stress(&sandbox, "long", &[]).exits(1).says("singlegen_most.c fails");
}

#[test]
fn a_second_reference_confirms_an_answer_and_none_is_needed_for_a_crash() {
    if lacks_c() {
        return;
    }
    let wrong_on_three = C_REFERENCE.replace("while", "sum = 9 * (n == 3); while");
    let files = [("generator.c", &*c_generator(3, 3)), ("correct_a.c", &wrong_on_three)];
    let sandbox = with_collection("testcase/boj/1", &files);
    // The setting may name the inner folder.
    sandbox.replace("Cargo.toml", "문제 모음", "문제 모음/testcase");
    let dir = "target/문제 모음/testcase/boj/1";
    stress(&sandbox, "", &[])
        .exits(1)
        .says("correct_a.c alone; if it is wrong, delete boj-1/samples/stress.in and");
    take_counterexample(&sandbox);

    sandbox.write(&format!("{dir}/correct_b.c"), C_REFERENCE);
    stress(&sandbox, "", &[]).exits(0).says("correct_b.c disagree").says("size went untested");
    stress(&sandbox, "off-by-one", &[]).exits(2).says("disagree, so the solution is not blamed");
    assert_nothing_saved(&sandbox);
    sandbox.write(&format!("{dir}/correct_a.c"), C_REFERENCE);
    stress(&sandbox, "off-by-one", &[]).exits(1).says("a second reference confirms the answer");
    take_counterexample(&sandbox);

    remove(&sandbox, &format!("{dir}/correct_b.c"));
    sandbox.write(
        &format!("{dir}/correct_a.c"),
        C_REFERENCE.replace("while", "if (n == 3) return 0; while"),
    );
    stress(&sandbox, "", &[]).exits(2).says("correct_a.c prints nothing");
    assert_nothing_saved(&sandbox);

    remove(&sandbox, &format!("{dir}/correct_a.c"));
    stress(&sandbox, "off-by-one", &[]).exits(0).says("there is no reference");
    stress(&sandbox, "crash", &[]).exits(1).says("RE  counterexample");
}

/// Like some checkers of real collections, this one rejects even a final line break.
const CHECKER: &str = r#"#include <cstdio>
bool read(const char *path, int &number) {
    FILE *file = fopen(path, "r");
    return fscanf(file, "%*s %d", &number) == 1 && fgetc(file) == EOF;
}
int main(int argc, char **argv) {
    int output, answer;
    if (!read(argv[2], output)) return 2;
    if (!read(argv[3], answer)) return 3;
    return output != answer;
}"#;

#[test]
fn its_checker_judges_and_a_push_without_it_stays_green() {
    if lacks_c() || lacks_cpp() {
        return;
    }
    let files = [
        ("correct.c", C_REFERENCE),
        ("generator.c", &c_generator(1, 3)),
        ("metadata.yaml", "isSpecialJudge: true\n"),
    ];
    let sandbox = with_collection("boj/1", &files);
    stress(&sandbox, "other-word", &[]).exits(2).says("accepts several answers");

    sandbox.write("target/문제 모음/boj/1/checker.cpp", CHECKER);
    let test = |fault| with_fault(&sandbox, fault, &["test", "1"]);
    test("other-word").exits(0).says("using the checker target/문제 모음/boj/1/checker.cpp");
    test("off-by-one").exits(1).says("WA");
    stress(&sandbox, "other-word", &["--keep", "2"]).exits(0).says("special-judge = true");

    let watch = Background::start(sandbox.command(PSKIT, &["test", "1", "--watch"]));
    watch.wait_for("watching", 1);
    sandbox.write("target/문제 모음/boj/1/checker.cpp", "int main() { return 1; }");
    watch.wait_for("does not accept the answer", 1);
    drop(watch);

    std::fs::remove_dir_all(sandbox.root.join("target/문제 모음")).unwrap();
    test("").exits(0).says("3 of 3");
    let as_on_a_push = ["test", "--allow-no-cases"];
    with_fault(&sandbox, "other-word", &as_on_a_push).exits(0).says("is not there").omits("AC ");
    sandbox.write("boj-1/samples/three.in", "3\n1 2 3\n");
    test("crash").exits(1);
    stress(&sandbox, "", &[]).exits(2).says("target/문제 모음 does not exist");
    sandbox.write("boj-1/stress/naive.c", C_REFERENCE);
    sandbox.write("boj-1/stress/generate.c", c_generator(1, 3));
    stress(&sandbox, "off-by-one", &[]).exits(2).says("its checker is not there");
}

#[test]
fn nothing_of_it_runs_until_the_setting_names_it() {
    let sandbox = with_collection("boj/1", &[("checker.cpp", "broken"), ("generator.c", "broken")]);
    sandbox.replace("Cargo.toml", SETTING, "");
    sandbox.pskit(&["test", "1"]).exits(0);
    stress(&sandbox, "", &[])
        .exits(2)
        .says("generate.rs is missing")
        .says("testcase-ac/testcase-ac");
}
