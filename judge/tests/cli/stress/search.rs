//! Which seed is the find, what is saved, and how a search ends.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{echo_problem, problem, run_printed, saved_files, saved_input, stress};
use crate::fixture::{Contest, Outcome, wait_until};

#[test]
fn a_right_solution_passes_each_seed_once_and_nothing_is_saved() {
    let contest = echo_problem("echo $n >> \"$TMPDIR/../seen\"");
    stress(&contest, "--seed 5 --iterations 40 -j 3")
        .exits(0)
        .says("40 iterations passed")
        .says("--seed 45")
        .never_says("warning");
    let mut seen = super::numbers(&contest.read("../seen"));
    seen.sort();
    assert_eq!(seen, Vec::from_iter(5..45));
    assert!(!contest.path("testdata/a").exists());
}

#[test]
fn a_find_is_saved_as_a_pair_that_run_fails_on_and_its_command_finds_it_again() {
    let contest = echo_problem("[ $n = 17 ] && n=wrong");
    let found = stress(&contest, "");
    found.exits(1).says("WA at seed 17, after 17 iterations").says("input | 17");
    assert_eq!(saved_files(&contest), ["stress-17.in", "stress-17.out"]);
    assert_eq!(contest.read("testdata/a/stress-17.out"), "17\n");
    run_printed(&contest, &found, "rerun").exits(1).says("WA stress-17");
    run_printed(&contest, &found, "again")
        .exits(1)
        .says("WA at seed 17, after 1 iteration")
        .says("holds it already");
    assert_eq!(saved_input(&contest), "17\n");
}

#[test]
fn the_lowest_seed_is_the_find_even_if_higher_ones_fail_sooner() {
    for workers in [1, 2, 7] {
        let contest = echo_problem("[ $n = 3 ] && sleep 0.3; [ $n -ge 3 ] && n=wrong");
        stress(&contest, &format!("-j {workers}")).exits(1).says("WA at seed 3, after 3");
        assert_eq!(saved_input(&contest), "3\n");
    }
}

#[test]
fn a_tool_that_fails_past_the_find_does_not_hide_it() {
    let contest = echo_problem("[ $n = 2 ] && sleep 0.3 && n=wrong");
    contest.write("problems/a/generator.sh", "#!/bin/sh\n[ $1 -le 2 ] && echo $1\n");
    stress(&contest, "-j 4").exits(1).says("WA at seed 2");
}

#[test]
fn a_short_input_keeps_nothing_of_the_long_one_before_it() {
    let generator = "[ $(($1 % 2)) = 0 ] && echo $1 || echo $1 and a long tail";
    let contest = problem(generator, "", "cat", "read line; echo $line");
    stress(&contest, "-j 1 --iterations 6").exits(0);
}

#[test]
fn a_taken_name_gets_a_suffix_and_a_wrong_saved_answer_is_pointed_out() {
    let contest = echo_problem("[ $n = 2 ] && n=wrong");
    contest.case("testdata/a/stress-2", "mine\n", "mine\n");
    stress(&contest, "").exits(1).says("testdata/a/stress-2-2.in");
    assert_eq!(contest.read("testdata/a/stress-2.in"), "mine\n");

    contest.write("testdata/a/stress-2-2.out", "wrong\n");
    stress(&contest, "").exits(1).says("the reference disagrees with testdata/a/stress-2-2.out");
    assert_eq!(contest.read("testdata/a/stress-2-2.out"), "wrong\n");
}

#[test]
fn the_comparison_is_the_problems_own_unless_a_flag_beats_it() {
    let contest = problem("echo $1", "", "read n; echo $n.5 YES", "read n; echo $n.501 yes");
    contest.write("problems/a/problem.toml", "float-tolerance = 0.01\nignore-case = true\n");
    stress(&contest, "--iterations 3").exits(0);
    let found = stress(&contest, "--float-tolerance 1e-9");
    found.exits(1).says("WA at seed 1");
    run_printed(&contest, &found, "again").exits(1);
}

#[test]
fn with_no_reference_outputs_are_unchecked_but_a_crash_is_found() {
    let contest = problem("echo $1", "", "", "read n; [ $n != 9 ]");
    stress(&contest, "--iterations 8").exits(0).says("UNCHECKED").never_says("passed");
    stress(&contest, "").exits(1).says("there is no reference").says("RE at seed 9");
    assert_eq!(saved_files(&contest), ["stress-9.in"]);
}

#[test]
fn with_no_reference_a_broken_limit_is_found() {
    let source = r#"
        #include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        int main(void) {
            int n;
            if (scanf("%d", &n) != 1) return 1;
            while (n == 3 && clock() < 30 * CLOCKS_PER_SEC) {}
            volatile char *memory = malloc(64 << 20);
            for (int at = 0; n == 5 && at < 64 << 20; at += 4096) memory[at] = 1;
            for (int line = 0; n == 7 && line < 10000; line++) puts("too much");
        }"#;
    let contest = problem("echo $1", "", "", "");
    contest.write("greedy.c", source);
    for (flags, find) in [
        ("--seed 1 --time-limit 100ms", "TLE at seed 3"),
        ("--seed 4 --memory-limit 16MiB", "MLE at seed 5"),
        ("--seed 6 --output-limit 1KiB", "OLE at seed 7"),
    ] {
        stress(&contest, &format!("--solution greedy.c {flags}")).exits(1).says(find);
    }
}

#[test]
fn a_tle_that_does_not_recur_alone_is_no_find() {
    let contest = echo_problem("[ $n = 2 ] && mkdir \"$TMPDIR/../once\" 2>&- && sleep 20");
    stress(&contest, "-j 2 --iterations 8 --time-limit 200ms").exits(0);
    assert!(contest.path("../once").exists());
}

#[test]
fn a_failure_that_does_not_recur_is_saved_as_it_is() {
    let contest = echo_problem("[ $n = 12 ] && mkdir \"$TMPDIR/../once\" 2>&- && n=wrong");
    contest.write("problems/a/validator.sh", "#!/bin/sh\nexit 0\n");
    stress(&contest, "").exits(1).says("did not fail in the same way again");
    assert_eq!(saved_input(&contest), "12\n");
}

#[test]
fn the_last_seed_ends_the_search() {
    let flags = format!("--seed {}", u64::MAX - 1);
    stress(&echo_problem(""), &flags).exits(0).says("2 iterations passed").never_says("--seed");
    let contest = echo_problem(&format!("[ $n = {} ] && n=wrong", u64::MAX));
    stress(&contest, &flags).exits(1).says("after 2 iterations");
}

/// Sends Ctrl-C once the solution has stopped to wait, and checks that no process or scratch
/// file is left.
fn interrupt(contest: &Contest) -> Outcome {
    let args = ["stress", "a", "--solution", "solution.sh", "--time-limit", "60s"];
    let mut command = contest.command(&args);
    let judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let pid = || fs::read_to_string(contest.path("../pid")).ok()?.trim().parse().ok();
    wait_until("the solution waits", || pid().is_some());
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    let outcome = Outcome::from(judge.wait_with_output().unwrap());
    outcome.exits(130);
    assert!(rustix::process::test_kill_process(Pid::from_raw(pid().unwrap()).unwrap()).is_err());
    assert_eq!(fs::read_dir(contest.scratch()).unwrap().count(), 0);
    outcome
}

const WAIT: &str = "echo $$ > \"$TMPDIR/../pid\" && exec sleep 50";

#[test]
fn ctrl_c_in_the_search_leaves_nothing_and_says_where_to_go_on() {
    let contest = echo_problem(&format!("[ $n = 1 ] && {WAIT}"));
    interrupt(&contest).says("Interrupted after 0 iterations").says("--seed 1\n");
    assert!(!contest.path("testdata/a").exists());
}

#[test]
fn ctrl_c_while_shrinking_saves_the_input_as_it_was_found() {
    let solution = format!("read n; [ $n = 0 ] && {WAIT}; echo wrong");
    let contest = problem("echo 500", "read n; [ $n -ge 0 ]", "cat", &solution);
    interrupt(&contest).says("WA at seed 1").says("as found is testdata/a/stress-1.in");
    assert_eq!(contest.pair("testdata/a/stress-1"), ["500\n"; 2]);
}
