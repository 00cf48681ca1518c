//! `judge submit` to Kattis.

use serde_json::json;

use super::contestant::{Contestant, ECHO, RUST_ECHO};
use super::stand_in::{Reply, Request, StandIn, error_page, next, reply};
use crate::fixture::Outcome;

pub const TOKEN: &str = "t0k&en=+/é";
pub const COOKIE: &str = "c00kie-of-the-session";
pub const UPLOAD: &str = "POST /submit";
pub const POLL: &str = "GET /submissions/4711?json";
const FIXED_FIELDS: &str = "script=true submit=true submit_ctr=2";

/// The replies of a Kattis that checks each request.
pub struct Kattis {
    pub login: Reply,
    pub upload: Reply,
    pub polls: Vec<Reply>,
}

pub fn status(id: u32) -> Reply {
    let row = "<tr><td data-type=\"cpu\">0.04&nbsp;s</td></tr>";
    reply(200, json!({"status_id": id, "testcase_index": 3, "row_html": row, "feedback_html": ""}))
}

impl Default for Kattis {
    fn default() -> Self {
        Self {
            login: reply(200, "Login successful!")
                .with(&format!("Set-Cookie: EduSiteCookie={COOKIE}; path=/; HttpOnly"))
                .with("Set-Cookie: lang=en"),
            upload: reply(200, "Submission received. Submission ID: 4711.<br />"),
            polls: vec![status(16)],
        }
    }
}

impl Kattis {
    pub fn handle(&mut self, request: &Request) -> Reply {
        assert_eq!(request.header("user-agent"), Some("kattis-cli-submit"));
        if request.line == "POST /login" {
            assert_eq!(request.header("content-type"), Some("application/x-www-form-urlencoded"));
            let right = "user=ada&token=t0k%26en%3D%2B%2F%C3%A9&script=true";
            let is_right = [right, &right.replace("token", "password")].contains(&&*request.body);
            return if is_right { self.login.clone() } else { reply(403, "Login failed") };
        }
        assert_eq!(request.header("cookie").unwrap(), format!("EduSiteCookie={COOKIE}; lang=en"));
        match request.line.as_str() {
            UPLOAD => {
                let (fields, [part, ..]) = request.multipart();
                assert!(fields.ends_with(FIXED_FIELDS) && part == "sub_file[]", "{fields} {part}");
                self.upload.clone()
            }
            POLL => next(&mut self.polls),
            other => panic!("Kattis has no {other}"),
        }
    }

    /// The site, and a user who has an account there.
    pub fn start(mut self) -> (StandIn, Contestant) {
        let site = StandIn::start(move |request| self.handle(request));
        let user = with_account(&site.url());
        (site, user)
    }

    /// Submits, and checks that there were `uploads` and that no secret was shown or kept.
    #[track_caller]
    pub fn submit(self, uploads: usize) -> Outcome {
        let (site, user) = self.start();
        let outcome = user.send(&[]);
        outcome.never_says(TOKEN).never_says("t0k%26").never_says(COOKIE);
        assert_eq!(user.files_with(TOKEN), ["home/.kattisrc"]);
        assert_eq!(user.files_with(COOKIE), [""; 0]);
        assert_eq!(site.count(UPLOAD), uploads, "{outcome:?}");
        outcome
    }
}

pub fn with_account(site: &str) -> Contestant {
    let user = Contestant::at("https://open.kattis.com/problems/hello");
    let settings = format!(
        "# Please save this file as .kattisrc\n[user]\nusername: ada\ntoken: {TOKEN}\n\n[kattis]\n\
         loginurl: {site}/login\nsubmissionurl: {site}/submit\nsubmissionsurl: {site}/submissions\n"
    );
    user.write("home/.kattisrc", settings);
    user
}

#[test]
fn a_rust_solution_is_uploaded_and_followed_to_its_verdict() {
    let (site, user) =
        Kattis { polls: [1, 3, 5, 16].map(status).into(), ..Kattis::default() }.start();
    user.write("a.rs", RUST_ECHO);
    let outcome = user.submit(&["--solution", "a.rs", "--yes"]);
    outcome
        .exits(0)
        .says("as ada")
        .says("Compiling")
        .says("3 cases done")
        .says("Accepted (0.04 s)");
    outcome.says(&format!("{}/submissions/4711\n", site.url()));
    outcome.says("the problem is on open.kattis.com, but");
    let fields = format!("language=Rust problem=hello {FIXED_FIELDS}");
    assert_eq!(
        site.requests(UPLOAD)[0].multipart(),
        (fields, ["sub_file[]", "main.rs", RUST_ECHO])
    );
    assert_eq!([site.count("POST /login"), site.count(UPLOAD), site.count(POLL)], [1, 1, 4]);
}

#[test]
fn the_url_and_the_flags_choose_the_contest_the_problem_and_the_language() {
    let (site, user) = Kattis::default().start();
    user.write("home/.kattisrc", user.read("home/.kattisrc").replace("token:", "password ="));
    let sends = |url: &str, flags: &[&str], fields: &str| {
        user.write("problems/echo/problem.toml", format!("url = '{url}'\ntime-limit = '30s'"));
        user.send(flags).exits(0);
        let expected = (format!("{fields} {FIXED_FIELDS}"), ["sub_file[]", "echo.c", ECHO]);
        assert_eq!(site.requests(UPLOAD).last().unwrap().multipart(), expected);
    };
    let in_contest = "https://open.kattis.com/contests/cup/problems/hello";
    sends(in_contest, &[], "contest=cup language=C problem=hello");
    let flags = ["--contest", "x", "--problem", "y", "--language", "C++"];
    sends(in_contest, &flags, "contest=x language=C++ problem=y");
    let homework = "https://uni.kattis.com/courses/A/B/assignments/week1/problems/hello";
    sends(homework, &[], "assignment=week1 language=C problem=hello");
    sends(
        "https://leetcode.invalid/problems/other",
        &["--to", "kattis"],
        "language=C problem=echo",
    );
}

#[test]
fn every_verdict_but_accepted_is_a_failure() {
    let compiler = "<h3>Errors</h3><pre>expected `Vec&lt;u8&gt;`\n\u{1b}[2J</pre>";
    let compile_error = reply(200, json!({"status_id": 8, "feedback_html": compiler}));
    for (poll, words) in [
        (status(14), "Wrong Answer"),
        (status(12), "Time Limit Exceeded"),
        (status(6), "Judge Error"),
        (status(17), "Unknown status 17"),
        (compile_error, "Compile Error\n    expected `Vec<u8>`\n    \\x1b[2J"),
    ] {
        Kattis { polls: vec![poll], ..Kattis::default() }.submit(1).exits(1).says(words);
    }
}

#[test]
fn a_dry_run_a_failing_case_and_a_no_contact_nobody() {
    let (site, user) = Kattis::default().start();
    user.send(&["--dry-run"]).exits(0).says("hello").says(&site.url());
    user.submit(&["--solution", "echo.c"]).exits(2).says("nothing was sent");
    user.case("testdata/echo/3", "1\n", "2\n");
    user.send(&[]).exits(1);
    assert_eq!(site.count(""), 0);
}

#[test]
fn a_faulty_kattisrc_is_explained_and_never_quoted() {
    let (site, user) = Kattis::default().start();
    let right = user.read("home/.kattisrc");
    for (settings, words) in [
        (right.replace("token: ", "").replace('=', ""), ".kattisrc:4"),
        (right.replace("token", "tokn"), "has no `token` or `password`"),
        (
            right.replace("submissionurl: http://127.0.0.1", "submissionurl: http://localhost"),
            "several",
        ),
        (right.replace("loginurl: http://", "loginurl: http://ada:t0k@"), "no valid `loginurl`"),
    ] {
        user.write("home/.kattisrc", settings);
        user.send(&[]).exits(2).says(words).says("/download/kattisrc").never_says("t0k");
    }
    assert_eq!(site.count(""), 0);

    user.write("home/.kattisrc", right.replace(TOKEN, "stale"));
    user.send(&[]).exits(2).says("rejects the credentials").never_says("stale");
    assert_eq!(site.count(UPLOAD), 0);

    std::fs::remove_file(user.path("home/.kattisrc")).unwrap();
    user.send(&["--dry-run"]).exits(0).says("2/2").says("Dry run");
}

#[test]
fn a_failed_login_uploads_nothing() {
    for (login, words) in [
        (reply(403, format!("{TOKEN} is wrong")), "*** is wrong"),
        (reply(404, ""), "there is no login at"),
        (reply(429, "").with("Retry-After: 90"), "wait 90 s"),
        (error_page(502, "Bad Gateway"), "HTML page instead of an answer (HTTP 502: Bad Gateway)"),
        (error_page(200, "Portal"), "HTML page instead of an answer (HTTP 200: Portal)"),
        (Reply::HangUp, "no reply from"),
    ] {
        let outcome = Kattis { login, ..Kattis::default() }.submit(0);
        outcome.exits(2).says("nothing was submitted").says(words).never_says("Filler");
    }
}

#[test]
fn a_refused_upload_is_explained_and_not_repeated() {
    for (upload, words) in [
        (reply(200, "Problem not found<br />"), "no such problem"),
        (reply(200, "You are out of submission tokens.<br />Next in 42 seconds."), "in 42 seconds"),
        (reply(200, "The contest has ended"), "the contest is closed"),
        (reply(429, "").with("Retry-After: 1"), "rate limit"),
        (reply(403, format!("No session {COOKIE}")), "No session ***"),
    ] {
        let outcome = Kattis { upload, ..Kattis::default() }.submit(1);
        outcome.exits(2).says("nothing was submitted").says(words).never_says("unknown");
    }
}

#[test]
fn an_upload_of_unknown_fate_is_called_so_and_not_repeated() {
    for upload in [
        Reply::HangUp,
        error_page(504, "Gateway Time-out"),
        error_page(200, "Welcome"),
        reply(503, "").with("Retry-After: 0"),
        reply(200, "Thank you"),
        reply(307, "").with("Location: /submit"),
    ] {
        let outcome = Kattis { upload, ..Kattis::default() }.submit(1);
        outcome.exits(2).says("the fate of the upload is unknown").says("/submissions first");
        outcome.never_says("nothing was submitted");
    }
}

#[test]
fn java_is_rehearsed_without_online_judge_and_sent_with_the_class_that_ran() {
    if crate::fixture::installed("javac") {
        let (site, user) = Kattis::default().start();
        let source = "class Echo { public static void main(String[] args) throws Exception {
            if (System.getProperty(\"ONLINE_JUDGE\") == null) System.in.transferTo(System.out); } }";
        user.write("a.java", source);
        user.submit(&["--solution", "a.java", "--yes"]).exits(0);
        let (fields, _) = site.requests(UPLOAD)[0].multipart();
        assert!(fields.contains("mainclass=Echo "), "{fields}");
    }
}
