//! Verdicts, figures and clean-up.

use std::fs::File;
use std::os::windows::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::fixture::{Contest, JUDGE, Outcome, wait_until};
use crate::player::{PLAYER, TESTS, is_wine};

/// The player's child lets nobody open this file while it lives.
fn is_held(contest: &Contest) -> bool {
    assert!(contest.path("held").exists());
    File::open(contest.path("held")).is_err()
}

#[test]
fn the_right_output_is_accepted_and_another_is_not() {
    let contest = Contest::with_player();
    contest.play("sum", &[]).exits(0).gives("AC");
    contest.play("print 4", &[]).exits(1).gives("WA");
    assert_eq!(contest.files(contest.scratch()), [""; 0]);
}

#[test]
fn a_crash_after_the_right_output_is_named_in_words() {
    let contest = Contest::with_player();
    contest.play("crash", &[]).gives("RE").says("died of an access violation (0xC0000005");
    contest.play("fail", &[]).gives("RE").says("exited with status -1");
}

#[test]
fn the_time_of_any_thread_counts_as_computing() {
    for part in ["spin", "thread"] {
        let outcome = Contest::with_player().play(part, &["--time-limit", "500ms"]);
        outcome.gives("TLE").says("of CPU time when it was stopped").never_says("waiting");
    }
}

#[test]
fn a_sleeper_is_stopped_by_the_wall_limit() {
    let outcome = Contest::with_player().play("sleep", &["--time-limit", "1s"]);
    outcome.gives("TLE").says("waiting, not computing");
}

#[test]
fn endless_output_is_stopped_on_stdout_and_in_a_file() {
    let (contest, limit) = (Contest::with_player(), ["--output-limit", "1M"]);
    contest.play("flood", &limit).gives("OLE");
    contest
        .play("flood out.txt", &[&limit[..], &["--output-file", "out.txt"]].concat())
        .gives("OLE");
}

#[test]
fn memory_counts_once_it_is_touched() {
    let (contest, limit) = (Contest::with_player(), ["--memory-limit", "128M"]);
    contest.play("hoard", &limit).gives("MLE");
    contest.play("reserve", &limit).gives("AC");
}

#[test]
fn a_pass_with_no_final_figure_for_memory_says_so() {
    let outcome = Contest::with_player().play("sum", &[]);
    assert_eq!(outcome.stdout.contains("the memory limit cannot be checked"), is_wine());
    assert!(outcome.json()["results"][0]["memory_kib"].as_u64().unwrap() > 0);
}

#[test]
fn a_leftover_child_delays_nothing_and_is_ended() {
    let (contest, started) = (Contest::with_player(), Instant::now());
    contest.play("leave held", &[]).gives("AC");
    // It would have ended by itself after 45 seconds.
    assert!(!is_held(&contest) && started.elapsed() < Duration::from_secs(45));
}

#[test]
fn a_judge_that_is_killed_takes_its_programs_along() {
    let (contest, started) = (Contest::with_player(), Instant::now());
    let mut judge = contest.playing("stay held", &[]).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the child has started", || contest.path("held").exists());
    assert!(is_held(&contest));
    judge.kill().unwrap();
    judge.wait().unwrap();
    wait_until("the child has ended", || !is_held(&contest));
    assert!(started.elapsed() < Duration::from_secs(45));
}

#[test]
fn ctrl_c_ends_the_programs_and_exits_130() {
    // CREATE_NO_WINDOW and CREATE_NEW_PROCESS_GROUP: the key reaches only what this test starts.
    const OWN_CONSOLE: u32 = 0x0800_0200;
    let contest = Contest::with_player();
    let line = format!(
        r#""{JUDGE}" --tests "my tests" --time-limit 20s --command "'{PLAYER}' stay held""#
    );
    let mut player = contest.program(contest.path(PLAYER).to_str().unwrap());
    Outcome::of(player.args(["interrupt", &line]).creation_flags(OWN_CONSOLE)).exits(130);
    assert!(!is_held(&contest));
    assert_eq!(contest.files(contest.scratch()), [""; 0]);
}

#[test]
fn whatever_a_compiler_links_can_recurse_deeply() {
    let contest = Contest::with_player();
    let build = format!("\"{}\" copy {{main}} {{program}}", contest.path(PLAYER).display());
    let row = format!("extensions = ['ready']\nbuild = '{build}'\nrun = '{{program}}'");
    contest.write("judge.toml", format!("[languages.ready]\n{row}")).cast("deep.ready");
    let flags = ["--tests", TESTS, "--time-limit", "20s", "--solution"];
    contest.judge(&[&flags[..], &["deep.ready"]].concat()).gives("AC");
    // The same program with the stack that its linker gave it. Wine ends that with status 0.
    let shallow = contest.cast("program.exe").judge(&[&flags[..], &["program.exe"]].concat());
    shallow.exits(1);
    assert!(is_wine() || shallow.stdout.contains("died of a stack overflow"));
}

#[test]
fn programs_keep_the_variables_that_windows_needs() {
    let contest = Contest::with_player();
    contest.write("my tests/1.out", "1\n");
    for (name, verdict) in [("SystemRoot", "AC"), ("PYTHONUTF8", "AC"), ("NODE_OPTIONS", "WA")] {
        let mut judge = contest.playing(&format!("variable {name}"), &[]);
        Outcome::of(judge.env("Node_Options", "--trace-gc")).gives(verdict);
    }
}

#[test]
fn doctor_finds_that_the_limits_hold() {
    let outcome = Contest::new().run(&["doctor", "--port", "0"]);
    if !is_wine() {
        outcome.exits(0);
    }
    // Wine gives no peak of memory, and counts much of itself in what it does give.
    let held =
        ["CPU time", "endless loop", "sleeper", "too much memory", "endless output", "crash"];
    for check in held.into_iter().chain(["leftover child"]) {
        outcome.says(&format!("ok   {check}"));
    }
    let recursion = outcome.stdout.lines().find(|line| line.contains("deep recursion"));
    assert_eq!(recursion.unwrap().matches("AC, ").count(), 2, "{}", outcome.stdout);
}
