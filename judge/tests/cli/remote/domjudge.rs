//! `judge submit` to DOMjudge.

use serde_json::{Value, json};

use super::contestant::{Contestant, ECHO, RUST_ECHO};
use super::listen;
use super::stand_in::{Reply, Request, StandIn, error_page, next, reply};
use crate::fixture::Outcome;
use crate::terminal::Terminal;

const PASSWORD: &str = "open sesame";
/// `Aladdin:open sesame`, the example of RFC 7617.
const BASIC: &str = "QWxhZGRpbjpvcGVuIHNlc2FtZQ==";
const UPLOAD: &str = "POST /dj/api/v4/contests/7/submissions";

/// The replies of a DOMjudge below `/dj` that checks each request.
struct Domjudge {
    contests: Reply,
    languages: Value,
    upload: Reply,
    polls: Vec<Reply>,
}

fn judgement(code: impl Into<Value>) -> Reply {
    reply(200, json!([{"id": "9", "submission_id": "31", "judgement_type_id": code.into()}]))
}

fn contests(end: &str) -> Reply {
    reply(200, json!([{"id": "7", "shortname": "demo", "end_time": end}]))
}

impl Default for Domjudge {
    fn default() -> Self {
        Self {
            contests: contests("2999-01-01T00:00:00+01:00"),
            languages: json!([
                {"id": "c", "name": "C", "extensions": ["c"], "entry_point_required": false},
                {"id": "rs1", "name": "Rust 1", "extensions": ["rs"], "entry_point_required": null},
                {"id": "odd", "name": "Odd", "extensions": ["odd"], "entry_point_required": true},
            ]),
            upload: reply(200, json!({"id": "31", "time": "2026-03-01T12:00:00.000+01:00"})),
            polls: vec![judgement("AC")],
        }
    }
}

impl Domjudge {
    fn handle(&mut self, request: &Request) -> Reply {
        if request.header("authorization") != Some(&format!("Basic {BASIC}")) {
            return reply(401, "");
        }
        match request.line.replace(" /dj/api/v4/", " ").as_str() {
            "GET contests" => self.contests.clone(),
            "GET contests/7/languages" => reply(200, &self.languages),
            "GET contests/7/problems" => reply(
                200,
                json!([{"id": "p1", "label": "A"}, {"id": "p2", "label": "B", "name": "Echo"}]),
            ),
            "POST contests/7/submissions" => {
                assert_eq!(request.multipart().1[0], "code[]");
                self.upload.clone()
            }
            "GET contests/7/judgements?submission_id=31" => next(&mut self.polls),
            other => panic!("DOMjudge has no {other}"),
        }
    }

    fn start(mut self) -> (StandIn, Contestant) {
        let site = StandIn::start(move |request| self.handle(request));
        let user = Contestant::at(&format!("{}/dj/team/problems", site.url()));
        user.write("judge.toml", format!("[judges.domjudge]\nurl = '{}/dj/'\n", site.url()));
        user.write(
            "home/.netrc",
            format!("machine 127.0.0.1 login Aladdin password \"{PASSWORD}\""),
        );
        (site, user)
    }

    #[track_caller]
    fn submit(self, flags: &[&str], uploads: usize) -> Outcome {
        let (site, user) = self.start();
        let outcome = user.send(flags);
        outcome.never_says(PASSWORD).never_says(BASIC);
        assert_eq!(user.files_with(PASSWORD), ["home/.netrc"]);
        assert_eq!(site.count(UPLOAD), uploads, "{outcome:?}");
        outcome
    }
}

#[test]
fn a_rust_solution_is_uploaded_in_edition_2015_and_followed_to_its_verdict() {
    let polls = vec![reply(200, "[]"), judgement(Value::Null), judgement("AC")];
    let (site, user) = Domjudge { polls, ..Domjudge::default() }.start();
    user.write("a.rs", RUST_ECHO);
    let outcome = user.submit(&["--solution", "a.rs", "--yes"]);
    outcome.exits(0).says("edition 2015").says("demo").says("B (Echo)").says("Accepted (AC)");
    outcome.says(&format!("{}/dj/team/submission/31\n", site.url()));
    let expected = ("language=rs1 problem=p2".to_owned(), ["code[]", "main.rs", RUST_ECHO]);
    assert_eq!(site.requests(UPLOAD)[0].multipart(), expected);
    assert_eq!([site.count(UPLOAD), site.count("GET")], [1, 6]);
}

#[test]
fn the_environment_and_the_flags_choose_where_it_goes() {
    let two = json!([{"id": "6", "shortname": "practice"}, {"id": 7, "shortname": "demo"}]);
    let (site, user) = Domjudge { contests: reply(200, two), ..Domjudge::default() }.start();
    user.write("judge.toml", "");
    std::fs::rename(user.path("home/.netrc"), user.path("netrc")).unwrap();
    let send = |contest: &str, flags: &[&str]| {
        let mut command = user.sending(flags);
        command.env("SUBMITBASEURL", format!("{}/dj", site.url())).env("SUBMITCONTEST", contest);
        Outcome::of(command.env("NETRC", "netrc"))
    };
    send("", &["--dry-run"]).exits(0).says("as Aladdin");
    assert_eq!(site.count(""), 0);
    send("", &[]).exits(2).says("several contests").says("--contest with one of: practice, demo");
    send("final", &[]).exits(2).says("no contest `final`");
    send("demo", &["--problem", "Z"]).exits(2).says("no problem `Z`").says("A, B (Echo)");
    assert_eq!(site.count(UPLOAD), 0);

    send("practice", &["--contest", "demo", "--problem", "a", "--language", "odd"]).exits(0);
    let fields = "entry_point=echo.c language=odd problem=p1".to_owned();
    assert_eq!(site.requests(UPLOAD)[0].multipart(), (fields, ["code[]", "echo.c", ECHO]));
}

#[test]
fn nothing_goes_without_a_yes() {
    let (site, user) = Domjudge::default().start();
    user.submit(&["--solution", "echo.c"]).exits(2).says("--yes");
    let answer = |keys| {
        let mut terminal = Terminal::start(user.submitting(&["--solution", "echo.c"]));
        terminal.expect("echo.c").expect("B (Echo)").expect("[y/N]").send(keys).status()
    };
    assert_eq!([answer("n\n"), answer("\n")], [Some(2); 2]);
    assert_eq!(site.count(UPLOAD), 0);
    assert_eq!(answer("y\n"), Some(0));
    assert_eq!(site.count(UPLOAD), 1);
}

#[test]
fn a_problem_from_the_browser_is_submitted_with_no_flags() {
    let (site, user) = Domjudge::default().start();
    let own_row = format!("[judges.campus]\nroute = 'domjudge'\nurl = '{}/dj'", site.url());
    let statement = format!("{}/dj/team/problems/p2/text", site.url());
    for (title, url, settings, uploads) in [
        ("B: Echo", "", user.read("judge.toml"), 1),
        ("C: Echo", "", own_row, 2),
        ("D: Renamed", &statement, String::new(), 3),
        ("B: Of the practice round", "", user.read("judge.toml"), 3),
    ] {
        let mut task = listen::task(title, url);
        (task["group"], task["timeLimit"]) = ("DOMjudge".into(), 30_000.into());
        let saved = listen::send(user.write("judge.toml", settings), &[task]).stdout;
        let id = saved.split_whitespace().last().unwrap();
        user.write(format!("solutions/src/bin/{id}.rs"), RUST_ECHO);
        let outcome = Outcome::of(&mut user.submitting_problem(id, &["--yes"]));
        assert_eq!(site.count(UPLOAD), uploads, "{outcome:?}");
    }
    assert!(site.requests(UPLOAD).iter().all(|it| it.multipart().0 == "language=rs1 problem=p2"));
}

#[test]
fn a_language_may_be_named_by_its_extension() {
    let (site, user) = Domjudge::default().start();
    user.send(&["--language", "rs"]).exits(0);
    assert_eq!(site.requests(UPLOAD)[0].multipart().0, "language=rs1 problem=p2");
}

#[test]
fn the_last_entry_for_a_host_counts() {
    let (_site, user) = Domjudge::default().start();
    let entries = [
        "machine 127.0.0.1 login practice password stale",
        &user.read("home/.netrc"),
        "machine other login else password machine",
    ];
    user.write("home/.netrc", entries.join("\n"));
    user.send(&[]).exits(0).says("as Aladdin");
}

#[test]
fn only_the_valid_judgement_of_this_submission_counts() {
    let judgements = json!([
        {"submission_id": "31", "judgement_type_id": "WA", "valid": true},
        {"submission_id": "31", "judgement_type_id": "AC", "valid": false},
        {"submission_id": "30", "judgement_type_id": "AC", "valid": true},
    ]);
    for (poll, words) in [(reply(200, judgements), "Wrong Answer"), (judgement("XY"), "(XY)")] {
        Domjudge { polls: vec![poll], ..Domjudge::default() }.submit(&[], 1).exits(1).says(words);
    }
}

#[test]
fn missing_and_wrong_credentials_are_told_apart() {
    let (site, user) = Domjudge::default().start();
    user.write("home/.netrc", format!("default login Aladdin password \"{PASSWORD}\""));
    user.send(&[]).exits(2).says("no credentials for 127.0.0.1").says("machine 127.0.0.1 login");
    assert_eq!(site.count(""), 0);
    user.write("home/.netrc", "machine 127.0.0.1 login Aladdin password stale");
    user.send(&[]).exits(2).says("rejects the credentials").says(".netrc").never_says("stale");
    assert_eq!(site.count(""), 1);

    user.write(
        "judge.toml",
        format!("[judges.domjudge]\nurl = '{}'", site.url().replace("//", "//a:hush@")),
    );
    user.send(&[]).exits(2).says("no password in it").never_says("hush");
}

#[test]
fn a_closed_contest_is_said_to_be_closed() {
    let none = Domjudge { contests: reply(200, "[]"), ..Domjudge::default() };
    none.submit(&[], 0).exits(2).says("closed");

    // By the site's clock, whatever ours says.
    let ended = |now: &str| {
        let contests = contests("2040-03-01T15:00:00+01:00");
        let contests = contests.with(&format!("Date: Thu, 01 Mar 2040 {now} GMT"));
        Domjudge { contests, ..Domjudge::default() }
    };
    ended("13:59:59").submit(&[], 1).exits(0);
    ended("14:00:00").submit(&[], 0).exits(2).says("the contest demo is closed");
    ended("14:00:00").submit(&["--force"], 1).exits(0);
}

#[test]
fn a_language_that_is_not_enabled_is_named() {
    let languages = json!([{"id": "cpp", "name": "C++", "extensions": ["cpp"]}]);
    let outcome = Domjudge { languages, ..Domjudge::default() }.submit(&[], 0);
    outcome.exits(2).says("no language `c`").says("cpp (C++)");
}

#[test]
fn a_failed_upload_is_explained_and_not_repeated() {
    let refusal =
        json!({"code": 400, "message": format!("Problem closed for {PASSWORD}, {BASIC}")});
    for (upload, fate, words) in [
        (reply(400, refusal), "nothing was submitted", "Problem closed for ***, ***"),
        (reply(429, "").with("Retry-After: 7"), "nothing was submitted", "wait 7 s"),
        (error_page(413, "Too Large"), "nothing was submitted", "HTML page"),
        (error_page(500, "Oops"), "is unknown", "HTTP 500: Oops"),
        (reply(200, "{}"), "is unknown", "makes no sense"),
        (Reply::HangUp, "is unknown", "no reply"),
    ] {
        Domjudge { upload, ..Domjudge::default() }.submit(&[], 1).exits(2).says(fate).says(words);
    }
}

#[test]
fn a_redirect_is_followed_only_within_the_site() {
    let other = StandIn::start(|_| reply(200, "[]"));
    let away = reply(302, "").with(&format!("Location: {}/sso?ticket=hush", other.url()));
    let outcome = Domjudge { contests: away, ..Domjudge::default() }.submit(&[], 0);
    outcome.exits(2).says(&format!("redirects to {}/sso", other.url())).never_says("hush");
    assert_eq!(other.count(""), 0);

    let again = reply(302, "").with("Location: /dj/api/v4/contests");
    Domjudge { contests: again, ..Domjudge::default() }.submit(&[], 0).exits(2).says("redirects");

    let mut moved = Domjudge::default();
    let site = StandIn::start(move |request| match request.line.strip_prefix("GET /old") {
        Some(rest) => reply(301, "").with(&format!("Location: /dj{rest}")),
        None => moved.handle(request),
    });
    let (_unused, user) = Domjudge::default().start();
    user.write("judge.toml", format!("[judges.domjudge]\nurl = '{}/old'", site.url()));
    user.submit(&["--solution", "echo.c"]).exits(2).says("B (Echo)").says("not yes");
}
