//! `judge exec`.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::fixture::{Contest, Outcome, installed};

const DOUBLE: &str = "read a; echo $((a * 2)); echo noted >&2";

/// The problem `p`, with the cases `10` and `11`.
fn contest() -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "").write("problems/p/problem.toml", "");
    contest.case("testdata/p/10", "4\n", "wrong\n").case("testdata/p/11", "5\n", "10\n");
    contest.write("problems/p/a.sh", DOUBLE);
    contest
}

fn fed(contest: &Contest, input: &str, args: &[&str]) -> Outcome {
    let stdin = File::open(contest.write("stdin", input).path("stdin")).unwrap();
    Outcome::of(contest.command(&["exec"]).args(args).stdin(stdin))
}

#[test]
fn it_has_our_streams_and_needs_no_workspace() {
    let contest = Contest::new();
    let ran = fed(contest.write("a.sh", DOUBLE), "21\n", &["--solution=a.sh"]);
    assert_eq!(ran.exits(0).stdout, "42\n");
    assert!(ran.stderr.starts_with("noted\n") && ran.stderr.contains(" of CPU time, "), "{ran:?}");
    assert_eq!(contest.files(""), ["a.sh", "stdin"]);
}

#[test]
fn a_case_gives_the_input_and_nothing_is_compared() {
    let contest = contest();
    contest.write("problems/p/checker.c", "does not build");
    let exec = |case| contest.run(&["exec", "--solution=problems/p/a.sh", "--case", case]);
    assert_eq!(exec("10").exits(0).stdout, "8\n");
    exec("1").exits(2).says("`1` matches both `10` and `11`");
}

#[test]
fn a_crash_a_broken_limit_and_a_compile_error_exit_with_1() {
    for (name, source, said) in [
        ("a.sh", "exit 3", "RE exited with status 3"),
        ("a.c", "int main() { alarm(50); for (;;); }", "TLE computing"),
        ("a.c", "int main() { oops }", "oops"),
    ] {
        let contest = Contest::new();
        let source =
            if name == "a.c" { format!("#include <unistd.h>\n{source}") } else { source.into() };
        let ran = fed(contest.write(name, source), "", &["--solution", name, "--time-limit=200ms"]);
        assert!(ran.exits(1).stdout.is_empty() && ran.stderr.contains(said), "{ran:?}");
    }
}

#[test]
fn it_answers_line_by_line_and_waits_for_typing_past_the_wall_limit() {
    let contest = Contest::new();
    contest.write("a.sh", "while read a; do echo $((a * 2)); done");
    let mut exec = contest.command(&["exec", "--solution=a.sh", "--time-limit=100ms"]);
    let mut exec =
        exec.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(exec.stdout.take().unwrap()).lines();
    for (typed, reply) in [(1, "2"), (2, "4")] {
        writeln!(exec.stdin.as_mut().unwrap(), "{typed}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), reply);
        std::thread::sleep(std::time::Duration::from_millis(500));
    }
    assert!(exec.wait().unwrap().success());
}

#[test]
fn stdin_becomes_the_input_file_and_the_output_file_is_printed() {
    let contest = Contest::new();
    let args = ["--solution=a.sh", "--input-file=i", "--output-file=o"];
    assert_eq!(fed(contest.write("a.sh", "cat i i > o"), "7\n", &args).exits(0).stdout, "7\n7\n");
    fed(contest.write("a.sh", "cat i"), "7\n", &args).exits(1).says("it wrote no file `o`");
}

#[test]
fn with_a_case_it_talks_to_the_interactor_and_without_one_to_us() {
    let contest = contest();
    contest.write("problems/p/interactor.sh", "cat \"$1\"; read b; [ \"$b\" = 10 ]");
    contest.write("testdata/p/11.out", "");
    let args = |case| ["exec", "--solution=problems/p/a.sh", "--case", case];
    assert_eq!(contest.run(&args("11")).exits(0).stdout, "< 5\n> 10\n");
    contest.run(&args("10")).exits(1).says("WA the interactor rejects it");
    assert_eq!(fed(&contest, "3\n", &args("")[1..2]).exits(0).stdout, "6\n");
}

#[test]
fn gdb_shows_the_line_and_the_variables_of_a_case_and_has_the_judges_stack() {
    if !installed("gdb") {
        return;
    }
    let contest = contest();
    let c = "#include <stdio.h>
        int deep(int n) { volatile char pad[1000]; pad[0] = 0; return n ? deep(n - 1) + pad[0] : 0; }
        int main() { int given; scanf(\"%d\", &given); given += deep(30000);
            return *(volatile int *)0; }";
    let rust = "fn main() {
        let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();
        let given: u8 = line.trim().parse().unwrap();
        println!(\"{}\", given - 6); }";
    for (name, source, frame) in [("a.c", c, "main"), ("a.rs", rust, "program::main")] {
        let commands = format!("run\nframe function {frame}\nprint given\nkill\nquit\n");
        let args = ["p", "--solution", name, "--case=11", "--debugger"];
        fed(contest.write(name, source), &commands, &args)
            .exits(0)
            .says(&format!("{name}:4"))
            .says("$1 = 5");
    }
    contest
        .run(&["exec", "--solution=problems/p/a.sh", "--debugger"])
        .exits(2)
        .says("for a debugger");
}
