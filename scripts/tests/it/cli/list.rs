//! `list`, on the terminal and as a front page. No solution here compiles, as none is built.

use crate::support::{PSKIT, Sandbox, run};

fn workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = "title = '최단경로'\ntier = 'Gold 4'\ntags = ['최단 경로', 'Dijkstra']";
    sandbox.problem("boj-1753", settings, "half written");
    sandbox.write("boj-1753/samples/2.in", "1\n");
    sandbox.problem("boj-10000", "title = 'A|B'", "half written");
    sandbox.problem("cf-4a", "url = 'https://codeforces.com/contest/4/problem/A'", "half written");
    sandbox.replace("Cargo.toml", "\"target\"", "\"target\", \"old\", \".github\", \"pages\"");
    sandbox.write("old/2000 - Old.rs", "half written");
    sandbox.write("old/samples/2000 - Old/1.in", "1\n");
    sandbox
}

#[test]
fn every_problem_has_a_row_and_a_tag_filters_them() {
    let sandbox = workspace();
    assert_eq!(
        sandbox.pskit(&["list"]).exits(0).all(),
        "Problem  Title     Tier    Cases\n\
         1753     최단경로  Gold 4  2\n\
         2000     -         -       1\n\
         10000    A|B       -       1\n\
         cf-4a    -         -       1\n"
    );
    for tag in ["경로", "dijkstra"] {
        sandbox.pskit(&["list", "--tag", tag]).exits(0).says("1753").omits("10000");
    }
    sandbox.pskit(&["list", "--tag", "dp"]).exits(0).says("no problem has a tag");
}

#[test]
fn links_start_where_the_page_lies() {
    let sandbox = workspace();
    sandbox.pskit(&["list", "--markdown"]).exits(0).says("](boj-1753/src/main.rs)");
    let mut command = sandbox.command(PSKIT, &["list", "--markdown", "-o", "../.github/README.md"]);
    run(command.current_dir(sandbox.root.join("cf-4a")), "").exits(0);
    let page = sandbox.read(".github/README.md");
    for expected in [
        "| Gold 4 | 1 |",
        "| [10000](https://acmicpc.net/problem/10000) | A\\|B |",
        "](../boj-1753/src/main.rs)",
        "](../old/2000%20-%20Old.rs)",
    ] {
        assert!(page.contains(expected), "no {expected} in:\n{page}");
    }
}

#[test]
fn only_an_earlier_list_is_replaced() {
    let sandbox = workspace();
    let write_page = || sandbox.pskit(&["list", "--markdown", "-o", "pages/list.md"]);
    for own in ["", "# Problems\n"] {
        sandbox.write("pages/list.md", own);
        write_page().exits(2).says("pages/list.md is not an earlier list");
        assert_eq!(sandbox.read("pages/list.md"), own);
    }
    sandbox.write("pages/list.md", sandbox.pskit(&["list"]).stdout);
    write_page().exits(0);
    let page = sandbox.read("pages/list.md");
    sandbox.write("pages/list.md", format!("\u{feff}{}", page.replace('\n', "\r\n")));
    write_page().exits(0);
    assert_eq!(sandbox.read("pages/list.md"), page);

    sandbox.replace("boj-10000/Cargo.toml", "title", "titel");
    sandbox.pskit(&["list"]).exits(2).says("unknown key `titel`").says("최단경로");
    write_page().exits(2).says("was not written");
    assert_eq!(sandbox.read("pages/list.md"), page);
}
