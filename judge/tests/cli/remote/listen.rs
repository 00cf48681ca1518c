//! `judge listen`.

use std::fs;
use std::io::Write;
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use super::browser::{EXTENSION, Running, exchange, home};
use crate::fixture::{Contest, Outcome};

const CASTLE: &str = "https://codeforces.com/problemset/problem/954/G";

/// A workspace that needs no cargo.
fn contest() -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "");
    contest
}

pub fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Some Judge - Round 1", "url": url, "interactive": false,
        "memoryLimit": 256, "timeLimit": 1500, "testType": "single",
        "tests": [{"input": "5\n", "output": "5\n"}, {"input": "7\n", "output": "7\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}},
        "batch": {"id": "123e67c8-03c6-44a4-a3f9-5918533f9fb2", "size": 1},
    })
}

/// The request as Chrome sends it.
pub fn post(port: u16, task: &Value) -> String {
    let body = task.to_string();
    format!(
        "POST / HTTP/1.1\r\nHost: localhost:{port}\r\nContent-Length: {}\r\n\
         Content-Type: application/json\r\nOrigin: {EXTENSION}\r\nSec-Fetch-Site: none\r\n\
         Cookie: other=program\r\n\r\n{body}",
        body.len()
    )
}

/// Sends `tasks` to a new listener, and stops it at once.
pub fn send(contest: &Contest, tasks: &[Value]) -> Outcome {
    let listener = Running::listen(contest);
    let port = listener.port();
    for task in tasks {
        assert_eq!(exchange("127.0.0.1", port, &post(port, task)).0, 200);
    }
    let outcome = listener.interrupt();
    outcome.exits(130);
    outcome
}

fn names(contest: &Contest, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(contest.path(folder)).into_iter().flatten();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn one_click_brings_the_solution_file_settings_and_samples() {
    let contest = contest();
    contest.write("judge.toml", "template = 'mine.rs'").write("mine.rs", "// mine\n");
    send(&contest, &[task("G. Castle Defense", CASTLE)]).says("judge run cf-954-g");
    assert_eq!(contest.read("solutions/src/bin/cf-954-g.rs"), "// mine\n");
    assert_eq!(
        contest.read("problems/cf-954-g/problem.toml"),
        format!(
            "title = \"G. Castle Defense\"\nurl = \"{CASTLE}\"\n\
             time-limit = \"1500ms\"\nmemory-limit = \"256MiB\"\n"
        )
    );
    assert_eq!(contest.read("testdata/cf-954-g/sample-2.in"), "7\n");
    contest.judge(&["cf-954-g", "--command", "cat"]).exits(0).gives("AC AC");
}

#[test]
fn any_title_gives_a_distinct_id_and_a_file_that_compiles() {
    let contest = Contest::workspace();
    let long = "迷".repeat(200);
    let titles = [
        "A+B",
        "A-B",
        "build",
        "Judge",
        "../../x",
        "",
        "2²",
        "self",
        "std",
        "\x1b[2J\"*/\n",
        &long,
    ];
    let tasks = titles.map(|title| {
        let mut task = task(title, "https://example.com/whole-contest.pdf");
        task["batch"]["size"] = titles.len().into();
        task
    });
    send(&contest, &tasks).says("[1/11] a-b: ").says("[11/11]").never_says("\x1b");
    assert_eq!(names(&contest, "problems").len(), titles.len());
    contest.judge(&[]).exits(0).gives(&["AC"; 22].join(" "));
}

#[test]
fn a_problem_sent_twice_keeps_the_users_work_and_gains_only_new_samples() {
    let contest = contest();
    send(&contest, &[task("G. Castle Defense", CASTLE)]);
    let settings = contest.read("problems/cf-954-g/problem.toml") + "ignore-case = true\n";
    contest.write("problems/cf-954-g/problem.toml", &settings).solution("cf-954-g", "// solved");
    contest.write("testdata/cf-954-g/sample-1.out", "mine\n");

    let mut again = task("G. Castle Defense", "https://codeforces.com/contest/954/problem/G");
    again["tests"].as_array_mut().unwrap().push(json!({"input": "9\n", "output": "9\n"}));
    send(&contest, &[again]).says("Kept ").says("1 new sample ").says("`sample-1` was kept");
    assert_eq!(names(&contest, "problems"), ["cf-954-g"]);
    assert_eq!(names(&contest, "testdata/cf-954-g").len(), 6);
    assert_eq!(contest.read("solutions/src/bin/cf-954-g.rs"), "// solved");
    assert_eq!(contest.read("problems/cf-954-g/problem.toml"), settings);
    assert_eq!(contest.read("testdata/cf-954-g/sample-1.out"), "mine\n");
}

#[test]
fn a_new_id_takes_over_nothing_of_another_problem() {
    let contest = contest();
    contest.solution("A_B", "// mine").solution("sum", "// mine").case("testdata/sum-2", "1", "1");
    send(&contest, &[task("A+B", "https://a.example/1"), task("Sum", "https://a.example/2")]);
    assert_eq!(names(&contest, "problems"), ["a-b-2", "sum-3"]);
}

#[test]
fn named_files_are_set_and_a_need_for_an_interactor_is_told() {
    let contest = contest();
    let (mut files, mut dialogue) = (task("Cows", ""), task("Guess", ""));
    files["input"] = json!({"type": "file", "fileName": "cows.in"});
    files["output"] = json!({"type": "file", "fileName": "cows.out"});
    dialogue["interactive"] = true.into();
    send(&contest, &[files, dialogue]).says("`guess` is interactive");
    let settings = contest.read("problems/cows/problem.toml");
    assert!(
        settings.ends_with("input-file = \"cows.in\"\noutput-file = \"cows.out\"\n"),
        "{settings}"
    );
    assert!(contest.read("problems/guess/samples.txt").contains("7\n"));
    assert_eq!(names(&contest, "testdata"), ["cows"]);
}

#[test]
fn a_limit_that_makes_no_sense_is_left_out_with_a_warning() {
    let contest = contest();
    let mut odd = task("Odd", "");
    (odd["timeLimit"], odd["memoryLimit"]) = (Value::Null, 0.into());
    send(&contest, &[odd]).says("no usable time-limit").says("no usable memory-limit");
    assert_eq!(contest.read("problems/odd/problem.toml"), "title = \"Odd\"\n");
}

#[test]
fn a_memory_limit_that_no_program_can_keep_is_left_out_with_a_warning() {
    let contest = contest();
    let (mut tiny, mut small) = (task("Tiny", ""), task("Small", ""));
    (tiny["memoryLimit"], small["memoryLimit"]) = (1.into(), 4.into());
    send(&contest, &[tiny, small]).says("`tiny` came with no usable memory-limit");
    assert!(!contest.read("problems/tiny/problem.toml").contains("memory-limit"));
    assert!(contest.read("problems/small/problem.toml").contains("4MiB"));
}

#[test]
fn a_pages_no_break_spaces_are_saved_as_they_look() {
    let contest = contest();
    let mut page = task("Page", "");
    page["tests"] = json!([{"input": "2\u{a0}3\n \n", "output": "2\n&nbsp;\n\u{a0}\n3\n"}]);
    send(&contest, &[page]).never_says("warning");
    assert_eq!(contest.read("testdata/page/sample-1.in"), "2 3\n \n");
    assert_eq!(contest.read("testdata/page/sample-1.out"), "2\n\n\n3\n");
}

#[test]
fn a_doubtful_case_is_flagged_whether_sent_or_added() {
    let contest = contest();
    let mut page = task("Page", "");
    page["tests"] = json!([{"input": "1\n", "output": ""}, {"input": "a&nbsp;b\n", "output": "1"}]);
    send(&contest, &[page])
        .says("`page` has a doubtful sample: the answer is empty")
        .says("printing nothing passes: sample-1\n")
        .says("replace it: sample-2\n");
    assert_eq!(contest.read("testdata/page/sample-2.in"), "a&nbsp;b\n");

    for (input, answer) in [("2\u{a0}3\n", "5\n"), ("4\n", "2\n&nbsp;\n")] {
        contest.write("in", input).write("out", answer);
        let outcome = contest.run(&["add", "page", "--input", "in", "--answer", "out"]);
        outcome.exits(0).says("no-break space");
    }
}

#[test]
fn a_translated_title_is_the_same_problem() {
    let contest = contest();
    let russian = "https://m1.codeforces.com/contest/954/problem/g?locale=ru";
    send(&contest, &[task("G. Castle Defense", CASTLE), task("G. Оборона замка", russian)])
        .says("0 new samples");
    assert_eq!(names(&contest, "problems"), ["cf-954-g"]);
}

#[test]
fn an_old_problem_in_a_new_contest_keeps_that_contests_address() {
    let contest = contest();
    let live = "https://open.kattis.com/contests/live/problems/hello";
    let archived = task("Hello", "https://open.kattis.com/problems/hello");
    send(&contest, &[archived, task("A - Hello", live)]);
    assert!(contest.read("problems/hello-2/problem.toml").contains(live));
}

#[test]
fn web_pages_and_malformed_requests_are_refused_and_listening_goes_on() {
    let contest = contest();
    let listener = Running::listen(&contest);
    let port = listener.port();
    let request = post(port, &task("Refused", ""));
    for (from, to, status) in [
        (EXTENSION, "https://example.com", 403),
        (EXTENSION, "http://localhost:8000", 403),
        (EXTENSION, "null", 403),
        ("Host: localhost", "Host: localhost.example.com", 403),
        ("Host: ", "Other: ", 403),
        ("application/json", "text/plain", 415),
        ("POST", "OPTIONS", 405),
        ("Content-Length: ", "Content-Length: 99999", 413),
        ("Content-Length: ", "Transfer-Encoding: chunked\r\nOther: ", 411),
        ("other=program", &"x".repeat(300_000), 431),
        ("\"tests\"", "\"texts\"", 400),
        ("HTTP/1.1", "hello", 400),
    ] {
        assert_eq!(exchange("127.0.0.1", port, &request.replace(from, to)).0, status, "{from}");
    }
    let firefox = post(port, &task("Taken", "")).replace(EXTENSION, "moz-extension://8f1c-77");
    assert_eq!(exchange("127.0.0.1", port, &firefox).0, 200);
    listener
        .interrupt()
        .says("refused a request: it comes from the web page `https://example.com`");
    assert_eq!(names(&contest, "problems"), ["taken"]);
}

#[test]
fn neither_a_silent_client_nor_a_slow_disk_holds_up_the_reply() {
    let contest = contest();
    send(&contest, &[task("First", "")]);
    let folder = fs::File::open(contest.path("testdata/first")).unwrap();
    folder.lock().unwrap();

    let listener = Running::listen(&contest);
    let port = listener.port();
    let _silent = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let mut slow = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let request = post(port, &task("Slow", ""));
    let (start, end) = request.split_at(request.len() - 9);
    slow.write_all(start.as_bytes()).unwrap();
    for name in ["First", "Second"] {
        assert_eq!(exchange("127.0.0.1", port, &post(port, &task(name, ""))).0, 200);
    }
    slow.write_all(end.as_bytes()).unwrap();
    folder.unlock().unwrap();
    listener.says("judge run slow");
    assert_eq!(names(&contest, "problems"), ["first", "second", "slow"]);
}

#[test]
fn both_addresses_of_localhost_are_served() {
    if TcpListener::bind("[::1]:0").is_err() {
        return eprintln!("skipped: this machine has no IPv6");
    }
    let contest = contest();
    let listener = Running::listen(&contest);
    let port = listener.port();
    for address in ["127.0.0.1", "::1"] {
        assert_eq!(exchange(address, port, &post(port, &task("A", ""))).0, 200);
    }
}

#[test]
fn a_problem_that_cannot_be_saved_is_named_and_the_next_is_taken() {
    let contest = contest();
    contest.write("judge.toml", "template = 'mine.rs'");
    let listener = Running::listen(&contest);
    let port = listener.port();
    exchange("127.0.0.1", port, &post(port, &task("Early", "")));
    assert!(listener.says("cannot save `Early`").contains("mine.rs"));
    contest.write("mine.rs", "");
    exchange("127.0.0.1", port, &post(port, &task("Late", "")));
    listener.interrupt();
    assert_eq!(names(&contest, "problems"), ["late"]);
}

#[test]
fn a_port_in_use_is_an_error_that_offers_another() {
    let (contest, holder) = (contest(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = holder.local_addr().unwrap().port().to_string();
    Outcome::of(contest.command(&["listen", "--port", &port]).env("HOME", home(&contest)))
        .exits(2)
        .says(&format!("cannot listen on port {port}"))
        .says("--port 27121");
}

#[test]
fn json_of_any_depth_leaves_the_listener_running() {
    let contest = contest();
    let listener = Running::listen(&contest);
    let (port, depth) = (listener.port(), 100_000);
    // Of the same length, so that the header stays right.
    let (filler, nested) = ("x".repeat(2 * depth - 2), "[".repeat(depth) + &"]".repeat(depth));
    for (key, status) in [("name", 400), ("testType", 200)] {
        let mut task = task("Castle", CASTLE);
        task[key] = filler.as_str().into();
        let request = post(port, &task).replace(&format!("\"{filler}\""), &nested);
        assert_eq!(exchange("127.0.0.1", port, &request).0, status);
    }
}
