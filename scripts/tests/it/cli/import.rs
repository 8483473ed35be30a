//! Saved pages, Companion files, folders and pasted cases.

use crate::support::{PSKIT, Sandbox, run};

const PAGE: &str = include_str!("../../fixtures/page.html");

#[test]
fn a_saved_page_gives_title_limits_and_exact_samples() {
    for page in [PAGE.to_owned(), format!("\u{feff}{}", PAGE.replace('\n', "\r\n"))] {
        let sandbox = Sandbox::new();
        sandbox.write("page.html", page);
        sandbox
            .pskit(&["new", "90001", "--from", "page.html"])
            .exits(0)
            .says("special-judge")
            .says("`new 90001 --checker`")
            .says("float-tolerance");
        assert_eq!(sandbox.setting("boj-90001", "title").as_str(), Some("짝 \"맞추기\" \\ & A+B"));
        assert_eq!(sandbox.setting("boj-90001", "time-limit-ms").as_integer(), Some(250));
        assert_eq!(sandbox.setting("boj-90001", "memory-limit-mb").as_integer(), Some(128));
        let samples: Vec<_> = sandbox
            .list("boj-90001/samples")
            .iter()
            .map(|file| sandbox.read(&format!("boj-90001/samples/{file}")))
            .collect();
        assert_eq!(samples, ["7\n", "  <3, 6>\n   *\n", "", "없음\n"]);
    }
}

#[test]
fn importing_keeps_what_the_user_wrote_and_twice_adds_nothing() {
    let sandbox = Sandbox::new();
    sandbox.problem(
        "boj-90001",
        "# mine\ntime-limit-ms   = 9 # too short\n\n[dependencies] # none",
        "",
    );
    sandbox
        .write("boj-90001/Cargo.toml", sandbox.read("boj-90001/Cargo.toml").replace('\n', "\r\n"));
    sandbox.write("boj-90001/samples/official-1.in", "edited");
    sandbox.write("boj-90001/samples/official-1.out", "edited");
    sandbox.write("page.html", PAGE);
    sandbox
        .pskit(&["import", "90001", "page.html"])
        .exits(0)
        .says("2 added")
        .says("time-limit-ms = 250 (was 9)");
    let manifest = sandbox.read("boj-90001/Cargo.toml");
    assert!(
        manifest.contains("# mine\r\ntime-limit-ms   = 250 # too short\r\n")
            && manifest.ends_with("\r\n[dependencies] # none\r\n")
    );
    assert_eq!(sandbox.read("boj-90001/samples/official-1.in"), "edited");
    let samples = sandbox.list("boj-90001/samples");
    sandbox.pskit(&["import", "90001", "page.html"]).exits(0).says("0 added");
    assert_eq!(
        (sandbox.read("boj-90001/Cargo.toml"), sandbox.list("boj-90001/samples")),
        (manifest, samples)
    );
}

#[test]
fn a_bad_source_is_named_and_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-90001", "", "");
    let manifest = sandbox.read("boj-90001/Cargo.toml");
    for (content, cause) in [
        ("<html><form id=\"login_form\"></form></html>".to_owned(), "not a problem page"),
        ("{\"name\": ".to_owned(), "not a Competitive Companion message"),
        (r#"{"name": "", "url": "", "timeLimit": -5, "tests": []}"#.to_owned(), "time limit"),
        (PAGE[..PAGE.find("없음\n</pre>").unwrap()].to_owned(), "cut short"),
        (PAGE.replace("128 MB", "많이"), "cannot read the memory limit"),
        ("bplist00\0".to_owned(), "a Safari web archive"),
        (" ".repeat(17 << 20), "larger than the limit of 16 MB"),
    ] {
        sandbox.write("saved", content);
        sandbox
            .pskit(&["import", "90001", "saved"])
            .exits(2)
            .says("cannot import saved")
            .says(cause);
    }
    sandbox
        .pskit(&["import", "90001", "https://acmicpc.net/problem/90001"])
        .exits(2)
        .says("never contacts");
    assert_eq!(sandbox.read("boj-90001/Cargo.toml"), manifest);
    assert_eq!(sandbox.list("boj-90001/samples"), ["1.in", "1.out"]);
}

#[test]
fn cases_come_from_a_folder_or_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "");
    sandbox.write("boj-1/data/1.in", "5\r\n");
    sandbox.write("boj-1/data/1.ans", "6");
    sandbox.pskit(&["import", "1", "boj-1/data"]).exits(0).says("1 added");
    assert_eq!(sandbox.read("boj-1/samples/imported-1.out"), "6\n");
    let paste = |text| run(&mut sandbox.command(PSKIT, &["import", "1", "-"]), text);
    paste("---\n%%\n ok\n").exits(0);
    paste("\n").exits(2).says("nothing was saved");
    paste("a\n%%\nb\n%%\nc\n").exits(2).says("nothing was saved");
    assert_eq!(
        [sandbox.read("boj-1/samples/pasted.in"), sandbox.read("boj-1/samples/pasted.out")],
        ["---\n", " ok\n"]
    );
    assert_eq!(sandbox.list("boj-1/samples").len(), 6);
    paste("input alone\n").exits(0).says("no answer");
    assert_eq!(sandbox.read("boj-1/samples/pasted-2.in"), "input alone\n");
    assert_eq!(sandbox.list("boj-1/samples").len(), 7);
}

#[test]
fn cases_in_one_import_neither_repeat_nor_take_each_others_names() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "");
    sandbox.write("boj-1/samples/Imported-a.out", "mine");
    for (name, content) in [("a", "1"), ("a-2", "2"), ("b", "1")] {
        sandbox.write(&format!("boj-1/data/{name}.in"), content);
        sandbox.write(&format!("boj-1/data/{name}.out"), content);
    }
    sandbox.pskit(&["import", "1", "boj-1/data"]).exits(0).says("2 added, 1 there already");
    let read = |file| sandbox.read(&format!("boj-1/samples/{file}"));
    let files = ["Imported-a.out", "imported-a-2.in", "imported-a-2-2.in"];
    assert_eq!(files.map(read), ["mine", "1\n", "2\n"]);
}

#[test]
fn a_page_may_leave_out_end_tags_and_give_its_limits_by_subtask() {
    let subtasks = "<ul><li>시간 제한: <b>40</b> 초<li>시간 제한: 20 초</ul></body>";
    let bare = PAGE.replace("</td>", "").replace("</th>", "").replace("</tr>", "");
    let by_subtask = PAGE.replace("0.25 초", "서브태스크 참고").replace("</body>", subtasks);
    for (page, time) in
        [(bare.replace("<td>7", "").replace("</tbody>", ""), 250), (by_subtask, 40_000)]
    {
        let sandbox = Sandbox::new();
        sandbox.write("page.html", page);
        sandbox.pskit(&["new", "--from", "page.html"]).exits(0).says("2 added");
        sandbox.pskit(&["new", "--from", "page.html"]).exits(0).says("0 added");
        assert_eq!(sandbox.setting("boj-90001", "time-limit-ms").as_integer(), Some(time));
        assert_eq!(sandbox.setting("boj-90001", "memory-limit-mb").as_integer(), Some(128));
    }
}

#[test]
fn a_page_says_what_stands_in_the_way() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-90001", "", "");
    let import = |page: String| {
        sandbox.write("page.html", page);
        sandbox.pskit(&["import", "90001", "page.html"]).exits(0)
    };
    import(PAGE.replace("-spj", "-interactive")).says("`new 90001 --interactor`");
    assert_eq!(sandbox.list("boj-90001/samples"), ["1.in", "1.out"]);
    for (label, words) in
        [("-func", "a function"), ("-two-steps", "two steps"), ("-partial", "partial score")]
    {
        import(PAGE.replace("-spj", label)).says(words).says("cannot judge");
    }
    import(PAGE.replace("-spj", "-subtask")).omits("note");
    let allowing = |list| {
        PAGE.replace("</body>", &format!("<section id=language_restrict><p> {list} </section>"))
    };
    import(allowing("C++17, C11")).says("does not allow Rust, only C++17, C11\n");
    import(allowing("C11, Rust 2021")).omits("Rust");
}

#[test]
fn an_address_outranks_a_name_and_is_then_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("1118.rs", "fn main() {}");
    let import = |url: &str| {
        let json = serde_json::json!({ "name": "A", "url": url, "tests": [] });
        sandbox.write("message.json", json.to_string());
        sandbox.pskit(&["import", "1118.rs", "message.json"])
    };
    let url = "https://codeforces.com/contest/1118/problem/A";
    import(url).exits(0).omits("note");
    import(&url.replace("/A", "/B")).exits(2).says("cf-1118b, not cf-1118a");
    import("https://judge.example/7").exits(0).says(&format!("still goes to {url}"));
    assert!(sandbox.read("1118.ps.toml").contains(url));
}

#[test]
fn named_files_get_a_note() {
    let sandbox = Sandbox::new();
    let json = r#"{"name": "A", "url": "https://judge.example/1", "tests": [],
        "input": {"type": "file", "fileName": "a.in"}, "output": {"type": "file", "fileName": "a.out"}}"#;
    sandbox.write("message.json", json);
    sandbox
        .pskit(&["new", "--from", "message.json"])
        .exits(0)
        .says("file `a.in`")
        .says("file `a.out`");
}
