//! `--sandbox`. Every file, process and listener that a program reaches for is the test's own.

mod builds;
mod rules;
mod tools;
mod verdicts;

use std::sync::LazyLock;

use crate::fixture::{Contest, Outcome};
use crate::zoo::{LINUX, cases, zoo};

/// Whether a test of the sandbox can run. Under `CI=true` on Linux, it must.
pub fn is_supported() -> bool {
    static TRIED: LazyLock<Outcome> =
        LazyLock::new(|| cases(&[""]).run(&["--sandbox", "--tests", "t", "--command", "echo ok"]));
    let is_refused =
        ["the sandbox cannot", "the sandbox needs"].map(|it| TRIED.stderr.contains(it));
    if is_refused == [false; 2] {
        return true;
    }
    assert!(!LINUX || std::env::var("CI").as_deref() != Ok("true"), "{}", TRIED.stderr);
    let said = format!("skipped a test of the sandbox: {}", TRIED.stderr);
    std::io::Write::write_all(&mut std::io::stderr(), said.as_bytes()).unwrap();
    false
}

impl Contest {
    /// Judges the file `solution` on the folder `t`, in the sandbox.
    fn confined(&self, solution: &str) -> Outcome {
        self.judge(&["--sandbox", "--tests", "t", "--solution", solution, "--time-limit", "20s"])
    }

    /// The same, outside it.
    fn unconfined(&self, solution: &str) -> Outcome {
        self.judge(&["--tests", "t", "--solution", solution, "--time-limit", "20s"])
    }

    fn absolute(&self, name: &str) -> String {
        self.path(name).display().to_string()
    }
}

#[test]
fn another_system_refuses_by_name() {
    if !LINUX {
        cases(&[""]).confined(&zoo("empty")).exits(2).says("the sandbox needs Linux");
    }
}

#[test]
fn judge_toml_turns_it_on_and_cannot_turn_it_off() {
    if !is_supported() {
        return;
    }
    let contest = cases(&[""]);
    contest.write("a.sh", format!("cat '{}'", contest.absolute("t/0.out")));
    contest.unconfined("a.sh").gives("AC");
    contest.write("judge.toml", "sandbox = true").unconfined("a.sh").gives("RE");
    contest.write("judge.toml", "sandbox = false").confined("a.sh").gives("RE");
}

#[test]
fn a_failure_names_the_sandbox_and_is_rerun_in_it() {
    if !is_supported() {
        return;
    }
    let contest = cases(&[""]);
    contest.write("notes", "ok").write("a.sh", format!("cat '{}'", contest.absolute("notes")));
    let arguments = ["--sandbox", "--tests", "t", "--solution", "a.sh"];
    let outcome = contest.run(&arguments);
    outcome.says("the sandbox may be the cause").says("judge --sandbox --solution a.sh");
    Outcome::of(contest.command(&arguments).env("JUDGE_SANDBOX_READ", "notes")).exits(0);
    contest.write("a.sh", "exit 1").run(&arguments).never_says("may be the cause");
}

#[test]
fn a_forged_trace_does_not_make_the_judge_quote_a_hidden_file() {
    if !is_supported() {
        return;
    }
    let contest = cases(&[""]);
    let place = contest.absolute("notes");
    let said = format!("{place}:1:1: runtime error: forged");
    let source =
        format!("#include <stdio.h>\nint main(void) {{ fputs(\"{said}\", stderr); return 1; }}");
    contest.write("notes", "private words").write("a.c", source);
    contest.unconfined("a.c").gives("RE").says("private words");
    contest.confined("a.c").gives("RE").never_says("private words");
}

#[test]
fn answers_that_cannot_be_hidden_are_refused() {
    if !is_supported() {
        return;
    }
    let contest = cases(&[""]);
    let mut wide = contest.command(&["--sandbox", "--tests", "t", "--command", "echo ok"]);
    Outcome::of(wide.env("JUDGE_SANDBOX_READ", ".")).exits(2).says("cannot hide t/0.out");
    let named = contest.run(&["--sandbox", "--tests", "t", "--command", "cat t/0.out"]);
    named.exits(2).says("cannot hide t/0.out");
}

#[test]
fn an_unconfined_pass_is_not_reused_and_the_workspace_keeps_no_confined_build() {
    if !is_supported() {
        return;
    }
    let contest = cases(&["answer"]);
    contest.write("t/0.out", "done\n").write("judge.toml", "");
    contest.write("a.c", include_str!("attempt.c"));
    let arguments = ["--changed", "--tests", "t", "--solution", "a.c"];
    contest.judge(&[&arguments[..], &["--sandbox", "--no-diagnose"]].concat()).gives("WA");
    assert!(!contest.path("target").exists());
    contest.judge(&arguments).gives("AC");
    assert_eq!(contest.judge(&arguments).json()["results"][0]["reused"], true);
    contest.judge(&[&arguments[..], &["--sandbox", "--no-diagnose"]].concat()).gives("WA");
}

#[test]
fn shards_from_inside_and_outside_do_not_merge() {
    if !is_supported() {
        return;
    }
    let contest = cases(&["", ""]);
    let arguments = ["--tests", "t", "--command", "echo ok", "--shard"];
    contest.write("1.json", contest.judge(&[&arguments[..], &["1/2"]].concat()).stdout);
    contest
        .write("2.json", contest.judge(&[&arguments[..], &["2/2", "--sandbox"]].concat()).stdout);
    contest.run(&["merge", "1.json", "2.json"]).exits(2).says("--sandbox");
}

#[test]
fn a_debugger_and_a_tester_that_starts_the_solution_are_refused() {
    if !is_supported() {
        return;
    }
    let contest = cases(&[""]);
    contest.write("tester.sh", "\"$@\"; echo Score = 1 >&2");
    let tester = ["--interactor", "tester.sh", "--protocol", "ahc", "--objective", "max"];
    let outcome = contest
        .run(&[&["--sandbox", "--tests", "t", "--command", "echo ok"], &tester[..]].concat());
    outcome.exits(2).says("cannot keep a solution from the tester");
    if crate::fixture::installed("gdb") {
        let outcome =
            contest.run(&["exec", "--sandbox", "--debugger", "--solution", &zoo("empty")]);
        outcome.exits(2).says("a debugger cannot run in the sandbox");
    }
}
