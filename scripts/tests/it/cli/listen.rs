//! `listen`, on a loopback port that the system picks.

use crate::support::{Background, PSKIT, Sandbox};
use std::io::{Read, Write};
use std::net::TcpStream;

struct Server {
    process: Background,
    address: String,
    sandbox: Sandbox,
}

impl Server {
    fn start() -> Self {
        Server::start_with(&[])
    }

    fn start_with(flags: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(PSKIT, &["listen", "--port", "0"]);
        command.args(flags).env("VISUAL", "no-such-editor");
        let process = Background::start(command);
        process.wait_for("Ctrl-C", 1);
        let address = process.output().split_whitespace().nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Server { process, address, sandbox }
    }

    fn open(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn send(&self, request: &str) -> u16 {
        status(self.open(request))
    }
}

fn status(mut stream: TcpStream) -> u16 {
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response.split(' ').nth(1).unwrap().parse().unwrap()
}

fn post(body: &str) -> String {
    let headers =
        "Host: localhost:10043\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";
    format!("POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn message(url: &str, input: &str) -> String {
    titled(url, "../../x", input)
}

fn titled(url: &str, title: &str, input: &str) -> String {
    let tests = [serde_json::json!({ "input": input, "output": "1\n" })];
    post(
        &serde_json::json!({ "name": title, "url": url, "timeLimit": 1500, "tests": tests })
            .to_string(),
    )
}

#[test]
fn a_problem_is_created_and_then_added_to() {
    let server = Server::start();
    assert_eq!(server.send(&message("https://www.acmicpc.net/problem/42", "1\n")), 200);
    assert_eq!(server.send(&message("https://acmicpc.net/problem/42", "2\n")), 200);
    assert_eq!(server.sandbox.list("."), ["Cargo.lock", "Cargo.toml", "boj-42", "target"]);
    assert_eq!(server.sandbox.cases("boj-42/samples").len(), 4);
    assert!(server.sandbox.read("boj-42/Cargo.toml").contains("time-limit-ms = 1500"));
    server.process.wait_for("samples: 1 added", 2);
}

#[test]
fn every_judges_problem_gets_a_folder_of_its_own_once() {
    let server = Server::start();
    let arrivals = [
        ("https://codeforces.com/contest/118/problem/A", "A. One", "cf-118a"),
        ("https://m1.codeforces.com/problemset/problem/118/A?locale=ru", "A. Один", "cf-118a"),
        ("https://codeforces.com/contest/118/problems", "B2. Two", "cf-118b2"),
        ("https://atcoder.jp/contests/abc096/tasks/abc096_a", "A", "at-abc096-a"),
        ("https://www.acmicpc.net/contest/problem/7/2", "B", "boj-contest-7-2"),
        ("https://open.judge.example/problems/two%20stones/", "C", "judge-two-stones"),
        ("http://oj.school.edu.example:8088/problem.php?cid=36&pid=0&lang=en", "D", "school-36-0"),
        ("https://acmicpc.net/problem/../42", "E", "acmicpc-42"),
        ("https://con.example/", "F", "con-problem"),
        ("https://con.example/", "G", "con-problem-"),
    ];
    for _ in 0..2 {
        for (url, title, _) in arrivals {
            assert_eq!(server.send(&titled(url, title, "1\n")), 200, "{}", server.process.output());
        }
        let folders = server.sandbox.list(".");
        for (_, _, name) in arrivals {
            assert!(folders.iter().any(|it| it.starts_with(name)), "no {name} in {folders:?}");
        }
        let cases =
            folders.iter().map(|it| server.sandbox.cases(&format!("{it}/samples")).len() / 2);
        assert_eq!(cases.filter(|&count| count > 0).collect::<Vec<_>>(), [1; 9]);
    }
}

#[test]
fn bad_and_stalled_requests_are_refused_and_survived() {
    let server = Server::start();
    let good = message("https://acmicpc.net/problem/42", "1\n");
    let stalled = server.open(&good[..good.len() - 5]);
    for (request, expected) in [
        (good.replace("chrome-extension://abc", "https://example.com"), 403),
        (good.replace("chrome-extension://abc", "null"), 403),
        (good.replace("Host: localhost", "Host: example.com"), 403),
        (good.replace("application/json", "text/plain"), 415),
        (good.replacen("POST", "OPTIONS", 1), 405),
        (post("").replace("Length: 0", "Length: 999999999"), 413),
        ("\u{1}nonsense\r\n\r\n".to_owned(), 400),
        (post("{"), 422),
        (message("file:///problem/42", ""), 422),
    ] {
        assert_eq!(server.send(&request), expected, "{request}");
    }
    server.process.wait_for("no problem's address", 1);
    assert_eq!(server.sandbox.list("."), ["Cargo.lock", "Cargo.toml", "target"]);
    assert_eq!(server.send(&good), 200);
    assert_eq!(status(stalled), 408);
}

#[test]
fn the_editor_opens_on_the_first_problem_of_each_contest() {
    let server = Server::start_with(&["--edit"]);
    for (contest, index) in [("7", "A"), ("7", "B"), ("8", "A")] {
        let url = format!("https://codeforces.com/contest/{contest}/problem/{index}");
        let batch = serde_json::json!({ "id": contest, "size": 2 });
        let message = serde_json::json!({ "name": index, "url": url, "tests": [], "batch": batch });
        assert_eq!(server.send(&post(&message.to_string())), 200);
    }
    // The warning about the missing editor shows which files were to be opened.
    server.process.wait_for("cannot open cf-8a/src/main.rs", 1);
    let output = server.process.output();
    assert!(output.contains("cannot open cf-7a") && !output.contains("cannot open cf-7b"));
}
