//! Helpers in C++, C, Python and Java, as people paste them.

use super::sum_problem::{
    self, C_REFERENCE, assert_nothing_saved, c_generator, stress, with_fault,
};
use super::sum_problem::{lacks_c, lacks_cpp, lacks_java, lacks_python};
use crate::support::{PSKIT, Sandbox, run};

fn with_c_generator(settings: &str) -> Sandbox {
    let sandbox = sum_problem::sandbox(settings);
    sandbox.write("boj-1/stress/generate.c", c_generator(1, 5));
    sandbox
}

#[test]
fn cpp_is_compiled_once_and_again_when_its_header_changes() {
    if lacks_c() || lacks_cpp() {
        return;
    }
    let sandbox = with_c_generator("");
    // `consteval` needs a later standard than the one that is tried first.
    let source = "\u{feff}#include <cstdio>\r\n#include <algorithm>\r\n#include \"start.h\"\r\n\
        consteval int start() { return START; }\r\n\
        int main() { // 합\r\n#ifndef ONLINE_JUDGE\r\nfreopen(\"in.txt\", \"r\", stdin);\r\n#endif\r\n\
        \u{a0}int n, x, sum = start(); scanf(\"%d\", &n);\r\n\
        assert(std::__gcd(n, n) == n && std::__lg(8) == 3); struct { char c; } narrowed{n};\r\n\
        while (scanf(\"%d\", &x) == 1) sum += x;\r\nprintf(\"sum %d\", sum); }";
    sandbox.write("target/친구 코드/내 풀이.CPP", source);
    sandbox.write("target/친구 코드/start.h", "\u{feff}#include \"inner.h\"\r\n");
    sandbox.write("target/친구 코드/inner.h", "#define START 0\n");
    let stress = || stress(&sandbox, "", &["--reference", "target/친구 코드/내 풀이.CPP"]);
    stress()
        .exits(0)
        .says("using the reference target/친구 코드/내 풀이.CPP")
        .says("6 inputs agree");
    let cached = sandbox.list("target/pskit/helpers");
    stress().exits(0);
    assert_eq!(sandbox.list("target/pskit/helpers"), cached);

    sandbox.write("target/친구 코드/inner.h", "#define START 1\n");
    stress().exits(2).says("내 풀이.CPP fails the case 1");
    sandbox.write("target/친구 코드/start.h", "");
    stress().exits(2).says("cannot build the reference").says("내 풀이.CPP:4:");
    assert_nothing_saved(&sandbox);
}

/// Hides GCC's own `<bits/stdc++.h>` by giving the compiler a copy of its folder without it.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_header_of_all_headers_works_where_the_compiler_lacks_it() {
    use std::os::unix::fs::PermissionsExt;
    if lacks_c() || lacks_cpp() {
        return;
    }
    let sandbox = with_c_generator("");
    let listing = run(&mut sandbox.command("g++", &["-xc++", "-E", "-v", "-"]), "").stderr;
    let mut flags = String::new();
    for dir in listing.lines().filter_map(|line| line.strip_prefix(" /")) {
        let mut dir = std::path::Path::new("/").join(dir);
        if dir.join("bits/stdc++.h").exists() {
            let copy = sandbox.root.join("target/headers");
            crate::support::copy_tree(&dir, &copy);
            std::fs::remove_file(copy.join("bits/stdc++.h")).unwrap();
            dir = copy;
        }
        if dir.is_dir() {
            flags += &format!(" -isystem '{}'", dir.display());
        }
    }
    let compiler = sandbox.root.join("target/bare-g++");
    sandbox.write("target/bare-g++", format!("#!/bin/sh\nexec g++ -nostdinc{flags} \"$@\"\n"));
    std::fs::set_permissions(&compiler, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut bare = sandbox.command("sh", &["target/bare-g++", "-xc++", "-E", "-"]);
    run(&mut bare, "#include <bits/stdc++.h>").exits(1);

    let source = "#include <bits/stdc++.h>\nusing namespace std;
        int main() { int n; cin >> n; vector<int> list(n); for (int &x : list) cin >> x;
        cout << \"sum \" << accumulate(list.begin(), list.end(), 0) << endl; }";
    sandbox.write("boj-1/stress/naive.cc", source);
    let mut stress = sandbox.command(PSKIT, &["stress", "1", "--runs", "3", "--seed", "1"]);
    run(stress.env("CXX", compiler), "").exits(0);
}

#[test]
fn java_works_with_a_package_any_class_name_and_korean_comments() {
    if lacks_c() || lacks_java() {
        return;
    }
    let sandbox = with_c_generator("");
    let source = "package com.boj;\nimport java.util.*;\n\u{200b}\n// 합을 구한다\n\
        public class Main_1 {\n\u{a0}\u{a0}public static void main(String[] args) {
        Scanner in = new Scanner(System.in); int sum = 0;
        for (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();
        System.out.println(\"sum \" + sum); } }";
    sandbox.write("boj-1/stress/naive.java", source);
    let mut command = sandbox.command(PSKIT, &["stress", "1", "--runs", "2", "--seed", "1"]);
    run(command.env("LC_ALL", "C"), "").exits(0).says("2 inputs agree");
}

/// Java's own exit code after an exception is 1, which from a checker would mean WA.
#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_exception_in_a_java_checker_is_no_verdict() {
    if lacks_java() {
        return;
    }
    let sandbox = sum_problem::sandbox("checker = 'check.java'");
    let source = "class Check { public static void main(String[] files) { files[3].length(); } }";
    sandbox.write("boj-1/check.java", source);
    sandbox.pskit(&["test", "1"]).exits(2).says("check.java").says("IndexOutOfBoundsException");
}

#[test]
fn python_can_generate_check_and_interact_and_its_exception_is_no_verdict() {
    if lacks_python() {
        return;
    }
    let sandbox = sum_problem::sandbox("checker = 'check.py'");
    let checker = "import sys\nfrom last import last\n\
        sys.exit(0 if last(sys.argv[2]) == last(sys.argv[3]) else 1)";
    sandbox.write("boj-1/check.py", checker);
    sandbox.write("boj-1/last.py", "def last(path): return open(path).read().split()[-1]");
    with_fault(&sandbox, "other-word", &["test", "1"]).exits(0);
    with_fault(&sandbox, "off-by-one", &["test", "1"]).exits(1).says("WA");
    assert!(!sandbox.root.join("boj-1/__pycache__").exists());

    sandbox.write("target/만들기 1.py", "import sys\nprint(1)\nprint(int(sys.argv[1]) % 9 + 1)");
    // It leaves the flush to Python's exit, and converts more digits than Python allows by default.
    let reference = "out = open(1, 'w', encoding='utf-8')\nint('9' * 5000)\n\
        def main(): input(); print('합', sum(map(int, input().split())), file=out)\nmain()";
    sandbox.write("boj-1/stress/naive.py", reference);
    stress(&sandbox, "", &["--generator", "target/만들기 1.py"]).exits(0).says("inputs agree");

    for broken in ["1 / 0", "import threading\nthreading.Thread(target=lambda: 1 / 0).start()"] {
        sandbox.write("boj-1/check.py", broken);
        sandbox.pskit(&["test", "1"]).exits(2).says("check.py").says("ZeroDivisionError");
    }

    sandbox.problem("echo", "interactor = 'play.py'", "println!(\"안녕\")");
    sandbox.write("echo/play.py", "import sys\nsys.exit(0 if input() == '안녕' else 1)");
    sandbox.pskit(&["test", "echo"]).exits(0).says("AC");
}

#[test]
fn a_missing_compiler_or_a_file_that_cannot_be_a_helper_is_named() {
    let sandbox = sum_problem::sandbox("");
    let source = "class Main { public static void main(String[] args) {} }";
    for (extension, variable) in
        [("cpp", "CXX"), ("c", "CC"), ("py", "PYTHON"), ("java", "JAVA_HOME")]
    {
        let file = format!("target/make.{extension}");
        sandbox.write(&file, source);
        let mut command =
            sandbox.command(PSKIT, &["stress", "1", "--no-reference", "--generator", &file]);
        run(command.env(variable, "not-installed"), "")
            .exits(2)
            .says(&format!("the generator {file}"))
            .says("not-installed")
            .says(&format!("set {variable} to"));
    }
    sandbox.write("target/make.go", "");
    stress(&sandbox, "", &["--generator", "target/make.go"]).exits(2).says("must end with .rs");
    stress(&sandbox, "", &["--generator", "nowhere.py"]).exits(2).says("nowhere.py is missing");
    sandbox.write("boj-1/stress/generate.c", "");
    sandbox.write("boj-1/stress/naive.c", C_REFERENCE);
    sandbox.write("boj-1/stress/naive.rs", "");
    stress(&sandbox, "", &[])
        .exits(2)
        .says("naive.c and boj-1/stress/naive.rs could be the reference");
    assert_nothing_saved(&sandbox);
}
