//! `watch`.

use std::fs;

use rustix::process::{Pid, Signal, test_kill_process};

use crate::fixture::{Contest, signal, wait_until};
use crate::terminal::Terminal;

const IDLE: &str = "Watching for changes";

fn printing(text: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {text}); }}")
}

/// Starts to watch, and waits for the first run to end.
fn watch(contest: &Contest, args: &[&str]) -> (Terminal, String) {
    let mut command = contest.command(&["watch", "--no-diagnose"]);
    command.args(args);
    let mut terminal = Terminal::start(command);
    let first = terminal.read_to(IDLE);
    (terminal, first)
}

/// The first finished run that says `text`. One save may be seen in parts, and start several runs.
#[track_caller]
fn run_saying(terminal: &mut Terminal, text: &str) -> String {
    let all = terminal.read_to(text) + &terminal.read_to(IDLE);
    all.rsplit("──").next().unwrap().to_owned()
}

/// Saves in one step, as an editor does that renames a finished file into place.
fn replace(contest: &Contest, name: &str, content: &str) {
    contest.write("draft", content);
    fs::rename(contest.path("draft"), contest.path(name)).unwrap();
}

#[test]
fn a_saved_solution_is_judged_alone_however_it_is_saved() {
    let contest = Contest::workspace();
    for id in ["a", "b"] {
        contest.solution(id, &printing("1")).case(&format!("testdata/{id}/1"), "", "1\n");
    }
    let (mut terminal, first) = watch(&contest, &[]);
    assert!(first.contains("2 cases passed"), "{first}");
    let path = "solutions/src/bin/a.rs";

    contest.write(path, printing("2"));
    assert!(!run_saying(&mut terminal, "WA  a").contains("AC  b"));
    replace(&contest, path, &printing("1"));
    assert!(run_saying(&mut terminal, "AC  a").contains("bin/a.rs changed"));
    // As Vim does it.
    fs::rename(contest.path(path), contest.path(format!("{path}~"))).unwrap();
    contest.write(path, "fn main() {");
    run_saying(&mut terminal, "CE  a");

    contest.case("testdata/c/1", "", "3\n").solution("c", &printing("3"));
    run_saying(&mut terminal, "AC  c");
    signal(&terminal.child, Signal::INT);
    assert_eq!(terminal.status(), Some(130));
}

#[test]
fn the_library_concerns_every_problem_and_the_last_to_fail_comes_first() {
    let contest = Contest::workspace();
    contest.write("solutions/src/lib.rs", "pub const N: u8 = 1;");
    for (id, answer) in [("a", "1\n"), ("b", "2\n")] {
        contest.solution(id, &printing("solutions::N")).case(
            &format!("testdata/{id}_1"),
            "",
            answer,
        );
    }
    let (mut terminal, _) = watch(&contest, &[]);
    replace(&contest, "solutions/src/lib.rs", "pub const N: u8 = 2;");
    terminal.expect("AC  b").expect("WA  a").expect(IDLE);
    replace(&contest, "testdata/a_1.out", "2\n");
    assert!(run_saying(&mut terminal, "AC  a").contains("1 case passed"));
}

#[test]
fn cases_and_settings_count_even_in_folders_that_are_new() {
    let contest = Contest::workspace();
    contest.solution("a", "").script("echo", "cat");
    for folder in ["testdata", "problems"] {
        _ = fs::remove_dir_all(contest.path(folder));
    }
    let (mut terminal, first) = watch(&contest, &["a", "--command", "./echo"]);
    assert!(first.contains("no cases"), "{first}");

    contest.case("testdata/a/deep/down/1", "yes\n", "YES\n");
    run_saying(&mut terminal, "WA  a");
    contest.write("judge.toml", "ignore-case = true");
    run_saying(&mut terminal, "AC  a");
    contest.write("problems/a/problem.toml", "ignorecase = false");
    run_saying(&mut terminal, "unknown key `ignorecase`");
    contest.write("problems/a/problem.toml", "ignore-case = false");
    run_saying(&mut terminal, "WA  a");
    fs::rename(contest.path("testdata"), contest.path("old")).unwrap();
    run_saying(&mut terminal, "no cases");
    contest.case("testdata/a/2", "1\n", "1\n");
    run_saying(&mut terminal, "AC  a");
    contest.write("testdata/a/2.out", "2\n");
    run_saying(&mut terminal, "WA  a");
}

#[test]
fn reads_builds_litter_and_other_problems_start_no_run() {
    let contest = Contest::workspace();
    contest.solution("a", &printing("1")).case("testdata/a/1", "", "1\n").solution("b", "");
    let (mut terminal, _) = watch(&contest, &["a"]);
    contest.read("solutions/src/bin/a.rs");
    let others = "solutions/src/bin/.a.rs.swp solutions/src/bin/b.rs solutions/target/x.rs \
                  problems/a/statement.md testdata/a/1.in~ testdata/b/1.in output.txt";
    others.split(' ').for_each(|name| _ = contest.write(name, "new"));
    replace(&contest, "testdata/a/1.out", "2\n");
    assert_eq!(terminal.read_to(" changed"), ". Ctrl-C stops.\n\n── testdata/a/1.out changed");
}

#[test]
fn a_case_that_failed_runs_first() {
    for flags in [&[][..], &["--fail-fast"]] {
        let contest = Contest::new();
        contest.script("echo", "tee -a order");
        contest.case("t/1", "1\n", "1\n").case("t/2", "2\n", "2\n").case("t/3", "3\n", "x\n");
        let args = [&["-j1", "--tests", "t", "--command", "./echo"], flags].concat();
        let (mut terminal, _) = watch(&contest, &args);
        assert_eq!(contest.read("order"), "1\n2\n3\n");
        replace(&contest, "t/3.out", "3\n");
        run_saying(&mut terminal, "3 cases passed");
        assert!(contest.read("order").starts_with("1\n2\n3\n3\n"), "{}", contest.read("order"));
    }
}

/// Waits for a program to leave its process id in the file `pid`.
fn started(contest: &Contest) -> Pid {
    let read = || fs::read_to_string(contest.path("pid")).ok()?.trim().parse().ok();
    wait_until("it has started", || read().is_some());
    let pid = Pid::from_raw(read().unwrap()).unwrap();
    fs::remove_file(contest.path("pid")).unwrap();
    pid
}

#[test]
fn a_save_ends_the_run_in_progress_and_so_does_an_interrupt() {
    let contest = Contest::new();
    let slow = "sleep 50 & echo $! > pid; wait; touch finished";
    contest.write("a.sh", slow).case("t/1", "1\n", "1\n");
    let args = ["watch", "--tests", "t", "--command", "sh a.sh", "--time-limit", "60s"];
    let mut terminal = Terminal::start(contest.command(&args));
    let sleeper = started(&contest);
    replace(&contest, "a.sh", "cat");
    assert_eq!(terminal.read_to(" changed"), "\n── a.sh changed");
    run_saying(&mut terminal, "1 case passed");
    wait_until("its child is gone", || test_kill_process(sleeper).is_err());

    replace(&contest, "a.sh", slow);
    let sleeper = started(&contest);
    signal(&terminal.child, Signal::INT);
    assert_eq!(terminal.status(), Some(130));
    wait_until("its child is gone", || test_kill_process(sleeper).is_err());
    assert!(!contest.path("finished").exists());
}

#[test]
fn a_save_ends_the_build_in_progress_and_what_was_cut_short_is_still_judged() {
    let contest = Contest::workspace();
    for id in ["a", "b"] {
        contest.solution(id, &printing("1")).case(&format!("testdata/{id}/1"), "", "1\n");
    }
    let slow_once = r#"fn main() {
        if std::fs::create_dir("../once").is_ok() {
            std::fs::write("../pid", std::process::id().to_string()).unwrap();
            std::thread::sleep(std::time::Duration::from_secs(50));
            std::fs::write("../finished", "").unwrap();
        }
    }"#;
    contest.write("solutions/build.rs", slow_once);
    let mut terminal = Terminal::start(contest.command(&["watch", "--no-diagnose"]));
    let builder = started(&contest);
    replace(&contest, "solutions/src/bin/b.rs", &printing("2"));
    let run = terminal.read_to(IDLE);
    assert!(run.contains("AC  a") && run.contains("WA  b"), "{run}");
    assert!(test_kill_process(builder).is_err() && !contest.path("finished").exists());
}

#[test]
fn a_mistake_in_the_arguments_ends_it_at_once() {
    Contest::new().run(&["watch"]).exits(2).says("not inside a workspace");
    let contest = Contest::workspace();
    contest.solution("abc", "").case("testdata/abc/1", "", "");
    contest.run(&["watch", "abd"]).exits(2).says("did you mean `abc`");
    contest.run(&["watch", "abc", "--solution", "missing.c"]).exits(2).says("missing.c");
}

#[test]
fn a_header_counts_wherever_it_lies_and_a_program_next_door_does_not() {
    let contest = Contest::new();
    let source = "#include <stdio.h>\n#include \"../lib/n.h\"\nint main() { puts(N); }";
    contest.write("src/a.c", source).write("lib/n.h", "#define N \"1\"").case("t/1", "", "1\n");
    let (mut terminal, _) = watch(&contest, &["--tests", "t", "--solution", "src/a.c"]);
    contest.write("src/b.c", "new");
    replace(&contest, "lib/n.h", "#define N \"2\"");
    assert_eq!(terminal.read_to(" changed"), ". Ctrl-C stops.\n\n── lib/n.h changed");
    run_saying(&mut terminal, "WA  t");
}

#[test]
fn a_saved_spec_is_used_at_once() {
    let contest = Contest::workspace();
    contest.write("problems/a/problem.toml", "").script("solution", "sed 1d");
    contest.case("testdata/a/1", "2\n5\n6\n", "5\n7\n");
    let mut terminal = Terminal::start(contest.command(&["watch", "a", "--command", "./solution"]));
    terminal.expect("WA  a").expect(IDLE);
    replace(&contest, "problems/a/input.spec", "t=1..9\nrepeat t:\n    1..9\n");
    terminal.expect("sub-test 2 of 2");
}
