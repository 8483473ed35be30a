//! `import` of saved pages, Companion files and pasted cases.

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
            .cases("boj-90001/samples")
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
    let samples = sandbox.cases("boj-90001/samples");
    sandbox.pskit(&["import", "90001", "page.html"]).exits(0).says("0 added");
    assert_eq!(
        (sandbox.read("boj-90001/Cargo.toml"), sandbox.cases("boj-90001/samples")),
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
        (format!("<html>{}", " ".repeat(17 << 20)), "larger than the limit of 16 MB"),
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
    assert_eq!(sandbox.cases("boj-90001/samples"), ["1.in", "1.out"]);
}

#[test]
fn a_case_is_pasted_with_or_without_its_answer() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "");
    let paste = |text| run(&mut sandbox.command(PSKIT, &["import", "1", "-"]), text);
    paste("---\n%%\n ok\n").exits(0);
    paste("\n").exits(2).says("nothing was saved");
    paste("a\n%%\nb\n%%\nc\n").exits(2).says("nothing was saved");
    assert_eq!(
        [sandbox.read("boj-1/samples/pasted.in"), sandbox.read("boj-1/samples/pasted.out")],
        ["---\n", " ok\n"]
    );
    assert_eq!(sandbox.cases("boj-1/samples").len(), 4);
    paste("input alone\n").exits(0).says("no answer");
    assert_eq!(sandbox.read("boj-1/samples/pasted-2.in"), "input alone\n");
    assert_eq!(sandbox.cases("boj-1/samples").len(), 5);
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
    assert_eq!(sandbox.cases("boj-90001/samples"), ["1.in", "1.out"]);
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

/// The fixture's page with a tier, two tags and an allowed error.
fn page_with_details() -> String {
    let details = r#"<img class="solvedac-tier" src="https://static.example/tier/12.svg">
        <div id="problem_output"><p>답은 10<sup>9</sup> 이하이다. 오차는 10<sup>-4</sup>까지 허용한다.</p></div>
        <section id="problem_tags"><a class="spoiler-link">최단 경로</a>
        <a class="spoiler-link">0-1 &quot;BFS&quot;</a></section></body>"#;
    PAGE.replace("</body>", details)
}

#[test]
fn a_page_gives_the_tier_the_tolerance_and_tags_that_are_not_printed() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", page_with_details());
    sandbox.pskit(&["new", "--from", "page.html"]).exits(0).omits("최단 경로").omits("--checker");
    let setting = |key| sandbox.setting("boj-90001", key);
    assert_eq!(setting("tier").as_str(), Some("Gold 4"));
    assert_eq!(setting("special-judge").as_bool(), Some(true));
    assert_eq!(setting("float-tolerance").as_float(), Some(1e-4));
    assert_eq!(setting("tags")[0].as_str(), Some("최단 경로"));
    assert_eq!(setting("tags")[1].as_str(), Some("0-1 \"BFS\""));
}

#[test]
fn a_page_replaces_no_tier_tags_or_rule_of_the_users() {
    for own in [
        "tier = \"easy\"\ntags = []\nspecial-judge = false\nfloat-tolerance = 0.5\n",
        "tier = \"easy\"\ntags = [\"mine\"]\nspecial-judge = true\nchecker = \"c.rs\"\n",
    ] {
        let sandbox = Sandbox::new();
        sandbox.problem("boj-90001", own, "");
        sandbox.write("page.html", page_with_details());
        sandbox.pskit(&["import", "90001", "page.html"]).exits(0);
        let manifest = sandbox.read("boj-90001/Cargo.toml");
        assert!(manifest.contains(own) && !manifest.contains("1e-4"), "{manifest}");
    }
}

#[test]
fn another_problem_of_an_unknown_judge_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rs", "fn main() {}");
    let import = |title: &str, path: &str| {
        let url = format!("https://judge.example/{path}");
        let tests = serde_json::json!([{ "input": title, "output": "" }]);
        let json = serde_json::json!({ "name": title, "url": url, "tests": tests });
        sandbox.write("message.json", json.to_string());
        sandbox.pskit(&["import", "a.rs", "message.json"])
    };
    import("Stones", "problems/stones").exits(0);
    let settings = sandbox.read("a.ps.toml");
    import("Hello", "problems/hello").exits(2).says("problems/hello, not the one at");
    assert_eq!(sandbox.read("a.ps.toml"), settings);
    assert_eq!(sandbox.cases("samples/a"), ["official-1.in", "official-1.out"]);
    import("Stones", "contests/7/problems/stones").exits(0).says("1 there already");
}
