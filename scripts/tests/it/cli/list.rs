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
fn a_front_page_of_an_earlier_release_is_replaced_unless_text_was_added() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "");
    sandbox.problem("boj-2", "", "");
    let page = "<!-- Written by `pskit list`. Its next run replaces this whole file. -->\n\n\
        # Problems\n\n| Tier | Problems |\n|---|--:|\n| No tier | 1 |\n| **Total** | **1** |\n\n\
        | Problem | Title | Tier | Tags | Cases | Solution |\n|---|---|---|---|--:|---|\n\
        | [1](https://acmicpc.net/problem/1) |  |  |  | 1 | [main.rs](boj-1/src/main.rs) |\n";
    let write_page = || sandbox.pskit(&["list", "--markdown", "-o", "list.md"]);
    sandbox.write("list.md", format!("{page}\nOne problem a day.\n"));
    write_page().exits(2).says("list.md exists, and may hold text of yours");
    sandbox.write("list.md", page);
    write_page().exits(0);
    assert!(sandbox.read("list.md").contains("boj-2"));
}

#[test]
fn only_an_unedited_list_is_replaced_and_the_text_around_it_stays() {
    let sandbox = workspace();
    let write_table = || sandbox.pskit(&["list", "-o", "pages/list.md"]);
    let write_page = || sandbox.pskit(&["list", "--markdown", "-o", "pages/list.md"]);
    write_table().exits(0);
    write_page().exits(0);
    let page = format!("# Me\n\n{}\nOne problem a day.\n", sandbox.read("pages/list.md"));
    for own in ["# Problems\n".to_owned(), page.replace("최단경로", "최단경로, my first")] {
        sandbox.write("pages/list.md", &own);
        write_page().exits(2).says("pages/list.md exists, and may hold text of yours");
        assert_eq!(sandbox.read("pages/list.md"), own);
    }
    std::fs::remove_dir_all(sandbox.root.join("target")).unwrap();
    sandbox.write("pages/list.md", format!("\u{feff}{}", page.replace('\n', "\r\n")));
    write_table().exits(2);
    sandbox.replace("boj-1753/Cargo.toml", "최단경로", "최단경로 2");
    write_page().exits(0);
    let page = sandbox.read("pages/list.md");
    assert!(page.starts_with("# Me\n\n<!--") && page.ends_with("-->\n\nOne problem a day.\n"));
    assert!(page.contains("최단경로 2"));

    sandbox.replace("boj-10000/Cargo.toml", "title", "titel");
    sandbox.pskit(&["list"]).exits(2).says("unknown key `titel`").says("최단경로");
    write_page().exits(2).says("was not written");
    assert_eq!(sandbox.read("pages/list.md"), page);
}
