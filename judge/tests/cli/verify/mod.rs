//! `judge verify`.

mod changed;
mod data;
mod groups;
mod lazy;
mod reports;
mod submissions;

use serde_json::Value;

use crate::fixture::{Contest, Outcome};

const RIGHT: &str = "cat";
const WRONG: &str = "echo 1";
/// By the wall limit, which costs no CPU time.
const SLOW: &str = "read -r n; [ $n = 1 ] || sleep 50; echo $n";
/// Takes one digit on a line, or nothing.
const DIGIT: &str = "case $(tr '\\n' /) in ''|[0-9]/) ;; *) echo too large >&2; exit 1; esac";

/// Problem `p`, whose cases `1` to `3` ask for their own number back. It is sound.
fn problem() -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "");
    for case in 1..=3 {
        contest.case(&format!("testdata/p/{case}"), format!("{case}\n"), format!("{case}\n"));
    }
    tool(&contest, "validator", DIGIT);
    file(&contest, "accepted/right", RIGHT);
    contest
}

fn tool(contest: &Contest, role: &str, script: &str) {
    contest.script(&format!("problems/p/{role}/run"), script);
}

fn file(contest: &Contest, name: &str, script: &str) {
    tool(contest, &format!("submissions/{name}"), script);
}

/// As [`file`], but `script` is given `$n`, and each input is noted for [`ran`].
fn file_noting(contest: &Contest, name: &str, script: &str) {
    let log = contest.path("ran").display().to_string();
    file(contest, name, &format!("read -r n; echo $n >> '{log}'; {script}"));
}

/// The inputs that have been noted since the last call, in order.
fn ran(contest: &Contest) -> String {
    let text = std::fs::read_to_string(contest.path("ran")).unwrap_or_default();
    contest.write("ran", "");
    Vec::from_iter(text.lines()).join(" ")
}

fn conclusion(outcome: &Outcome) -> Value {
    outcome.json()["audits"][0]["conclusion"].take()
}

/// Each as its severity and the first line of its message.
fn findings(outcome: &Outcome) -> Vec<String> {
    let line = |finding: &Value| {
        let message = finding["message"].as_str().unwrap().lines().next().unwrap();
        format!("{}: {message}", finding["severity"].as_str().unwrap())
    };
    conclusion(outcome)["findings"].as_array().unwrap().iter().map(line).collect()
}
