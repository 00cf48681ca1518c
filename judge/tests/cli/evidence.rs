//! A pass needs evidence: something that can say no has looked, and every planned case has run.

use crate::fixture::{Contest, Outcome, installed};

/// Judges the output `12345` where the answer is `9`.
fn wrong_output(contest: &Contest, tool: &[&str]) -> Outcome {
    contest.case("t/1", "3\n", "9\n");
    contest.judge(&[&["--tests", "t", "--command", "echo 12345"], tool].concat())
}

#[test]
fn an_empty_tool_is_je_and_one_that_accepts_anything_gets_a_warning() {
    let contest = Contest::new();
    contest.write("empty.sh", "").script("comments.sh", "# To do.\n");
    contest.write("idle.c", "int main(void) { return 0; }");
    for role in ["--checker", "--interactor"] {
        for tool in ["empty.sh", "comments.sh"] {
            wrong_output(&contest, &[role, tool]).gives("JE").says("is empty");
        }
    }
    wrong_output(&contest, &["--interactor", "idle.c"]).gives("WA");
    let outcome = wrong_output(&contest, &["--checker", "idle.c"]);
    assert!(outcome.says("accepts garbage").stderr.contains("nothing can say no"));
}

#[test]
fn a_checker_may_accept_anything_on_one_case() {
    let contest = Contest::new();
    contest.case("t/0", "0\n", "whatever\n");
    contest.script("checker", r#"grep -qx 0 "$1" || grep -qx '[0-9]*' "$2""#);
    wrong_output(&contest, &["--checker", "checker", "-j1"]).gives("AC AC").never_says("garbage");
}

#[test]
fn a_checker_of_which_a_part_fails_has_not_accepted() {
    let contest = Contest::new();
    contest.script(
        "typo.sh",
        "grep -q '^[0-9]' \"$2\" || exit 1\nif dif \"$2\" \"$3\"; then exit 1; fi",
    );
    wrong_output(&contest, &["--checker", "typo.sh"]).gives("JE").says("dif");
    contest
        .write("thread.rs", "fn main() { _ = std::thread::spawn(|| panic!(\"differs\")).join(); }");
    wrong_output(&contest, &["--checker", "thread.rs"]).gives("JE").says("differs");
    if installed("python3") {
        contest.write(
            "thread.py",
            "import threading\nthreading.Thread(target=lambda: 1 / 0).start()\n",
        );
        wrong_output(&contest, &["--checker", "thread.py"]).gives("JE").says("ZeroDivisionError");
    }
}

#[test]
fn a_checker_that_checks_nothing_without_the_answer_passes_nothing() {
    let contest = Contest::new();
    let each =
        r#"for a in $(cat "$3"); do [ "$a" = YES ] || exit 3; grep -q YES "$2" || exit 1; done"#;
    contest.write("t/1.in", "5\n").case("t/2", "6\n", "YES\n").script("checker", each);
    contest.judge(&["--tests=t", "--command=echo no", "--checker=checker"]).gives("UNCHECKED WA");
}

#[test]
fn an_interactor_that_writes_nothing_must_be_a_judge_by_itself() {
    let contest = Contest::new();
    contest
        .case("t/1", "5\n", "25\n")
        .script("right", "read -r n; echo 25")
        .script("silent", "read -r n");
    contest.script("relay", r#"cat "$1"; read -r reply && echo "$reply" > "$2"; exit 0"#);
    contest.script("judge", r#"cat "$1"; read -r reply; [ "$reply" = "$(cat "$3")" ]"#);
    for interactor in ["--interactor=relay", "--interactor=judge"] {
        contest.judge(&["--tests=t", "--command=./right", interactor]).gives("AC");
        contest.judge(&["--tests=t", "--command=./silent", interactor]).gives("WA");
    }
}

#[test]
fn a_tle_that_does_not_recur_is_a_warning_and_fails_under_repeat() {
    let contest = Contest::new();
    let flip = "if [ -e flip ]; then rm flip; echo ok; else : > flip; while :; do :; done; fi";
    contest.case("t/1", "", "ok\n").script("s", flip);
    let args = ["--tests=t", "--command=./s", "--time-limit=100ms"];
    contest.judge(&args).gives("AC").says("its first run was a TLE");
    contest.judge(&[&args[..], &["--repeat=3"]].concat()).gives("TLE").exits(1);
}

#[test]
fn a_solution_that_nothing_can_build_is_no_pass() {
    let contest = Contest::new();
    contest.write("judge.toml", "").solution("a", "not Rust").case("testdata/a/1", "1\n", "2\n");
    contest.judge(&[]).gives("JE").exits(2);
    contest.run(&["verify"]).exits(2);
}

#[test]
fn an_uncaught_error_is_found_in_the_middle_of_a_long_stderr() {
    let contest = Contest::new();
    let noisy = "exec >&2; seq 30000; echo 'Exception in thread Thread-1:'; seq 30000";
    wrong_output(contest.script("noisy.sh", noisy), &["--checker", "noisy.sh"]).gives("JE");
}
