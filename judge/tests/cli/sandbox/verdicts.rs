//! The sandbox changes no verdict.

use super::is_supported;
use crate::fixture::{Contest, installed};
use crate::zoo::{cases, zoo};

#[test]
fn the_zoo_keeps_its_verdicts() {
    const QUICK: &str = "--time-limit=300ms";
    const SMALL: &str = "--memory-limit=64MiB --time-limit=10s";
    let all: [(&str, &[&str], &str, &str); 20] = [
        ("asleep", &["100", "30000"], QUICK, "AC TLE"),
        ("binary", &[""], SMALL, "WA"),
        ("close-then-spin", &[""], QUICK, "TLE"),
        ("compute", &["10", "400"], QUICK, "AC TLE"),
        ("compute-in-child", &["10 1", "330 1"], QUICK, "AC TLE"),
        ("deaf", &[""], QUICK, "TLE"),
        ("empty", &[""], SMALL, "WA"),
        ("endless", &[""], SMALL, "OLE"),
        ("family-memory", &["40 1", "1 30"], SMALL, "AC MLE"),
        ("hoard", &[""], SMALL, "MLE"),
        ("leftover", &["0 0", "1 0"], SMALL, "AC AC"),
        ("litter", &["", "", ""], "-j1", "AC AC AC"),
        ("memory", &["20", "66"], SMALL, "AC MLE"),
        ("paced", &[""], SMALL, "AC"),
        ("recurse", &["50", "100000"], SMALL, "AC MLE"),
        ("reserve", &[""], SMALL, "AC"),
        ("right-then-crash", &["6", "11", "9", "-3"], SMALL, "RE RE RE RE"),
        ("stderr-flood", &["0", "1"], SMALL, "AC RE"),
        ("threads", &["10", "100"], QUICK, "AC TLE"),
        ("unheeded-children", &["20", "250"], "--time-limit=500ms", "AC TLE"),
    ];
    for (name, inputs, flags, verdicts) in all.into_iter().filter(|_| is_supported()) {
        let path = zoo(name);
        let mut arguments = vec!["--sandbox", "--no-diagnose", "--tests", "t", "--solution", &path];
        arguments.extend(flags.split(' '));
        cases(inputs).judge(&arguments).gives(verdicts);
    }
}

#[test]
fn a_daemon_does_not_survive_and_an_empty_program_stays_small() {
    if !is_supported() {
        return;
    }
    let contest = cases(&["1 0"]);
    let solution = zoo("leftover");
    let outcome =
        contest.run(&["exec", "--sandbox", "--tests", "t", "--case", "0", "--solution", &solution]);
    let pids = outcome.exits(0).stderr.lines().filter_map(|line| line.strip_prefix("pid "));
    let pids = Vec::from_iter(pids.map(str::to_owned));
    assert_eq!(pids.len(), 2);
    crate::signals::assert_all_end(&pids);
    let memory = &contest.confined(&zoo("empty")).json()["results"][0]["memory_kib"];
    assert!(memory.as_u64().unwrap() < 3 << 10, "{memory}");
}

#[test]
fn the_limits_that_doctor_proves_hold_inside() {
    if is_supported() {
        Contest::new().run(&["doctor", "--sandbox"]).says("ok   leftover child");
    }
}

/// The first of `files` doubles a number, with the help of the others.
#[track_caller]
fn doubles(needed: &str, files: &[(&str, &str)]) {
    if !is_supported() || !installed(needed) {
        return;
    }
    let contest = Contest::new();
    contest.case("t/1", "21\n", "42\n").case("t/2", "1\n", "3\n");
    for (name, source) in files {
        contest.write(name, source);
    }
    contest.confined(files[0].0).gives("AC WA");
}

#[test]
fn cpp_runs() {
    let main = "#include <cstdio>\n#include \"lib/all\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    doubles(
        "c++",
        &[
            ("a.cpp", main),
            ("lib/all", "#include \"twice.hpp\""),
            ("lib/twice.hpp", "int twice(int n) { return 2 * n; }"),
        ],
    );
}

#[test]
fn rust_runs() {
    let main = "mod two;\nfn main() { let line = std::io::stdin().lines().next().unwrap().unwrap(); println!(\"{}\", two::TWO * line.parse::<i32>().unwrap()); }";
    doubles("rustc", &[("a.rs", main), ("two.rs", "pub const TWO: i32 = 2;")]);
}

#[test]
fn python_and_pypy_run() {
    let main = "import random, threading, two\nprint(two.TWO * int(open('/dev/stdin').read()))";
    doubles("python3", &[("a.py", main), ("two.py", "TWO = 2")]);
    doubles("pypy3", &[("a.py", &format!("#!/usr/bin/env pypy3\n{main}")), ("two.py", "TWO = 2")]);
}

#[test]
fn java_runs() {
    let main = "public class Main { public static void main(String[] a) { System.out.println(Two.TWO * new java.util.Scanner(System.in).nextInt()); } }";
    doubles("javac", &[("a.java", main), ("Two.java", "class Two { static int TWO = 2; }")]);
}

#[test]
fn kotlin_runs() {
    doubles("kotlinc", &[("a.kt", "fun main() = println(2 * readLine()!!.toInt())")]);
}

#[test]
fn go_runs() {
    let main =
        "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(2 * n) }";
    doubles("go", &[("a.go", main)]);
}

#[test]
fn javascript_runs() {
    let main = "console.log(require('./two') * require('fs').readFileSync('/dev/stdin', 'utf8'))";
    doubles("node", &[("a.js", main), ("two.js", "module.exports = 2")]);
}

#[test]
fn csharp_runs() {
    let main = "using System; class A { static void Main() { Console.WriteLine(2 * int.Parse(Console.ReadLine())); } }";
    doubles("mcs", &[("a.cs", main)]);
}

#[test]
fn named_files_and_sanitizers_work() {
    if !is_supported() {
        return;
    }
    let contest = Contest::new();
    let source = "#include <stdio.h>\nint a[2];\nint main(void) {\nint n; fscanf(fopen(\"i\", \"r\"), \"%d\", &n);\nfprintf(fopen(\"o\", \"w\"), \"%d\", a[n]); }";
    contest.case("t/1", "1", "0").case("t/2", "2", "7").write("a.c", source);
    let arguments =
        ["--tests", "t", "--solution", "a.c", "--input-file", "i", "--output-file", "o"];
    let [outside, inside] =
        [&[][..], &["--sandbox"]].map(|flag| contest.judge(&[&arguments[..], flag].concat()));
    inside.gives("AC WA");
    let finding = |outcome: &crate::fixture::Outcome| outcome.stdout.contains("under sanitizers");
    assert_eq!(finding(&inside), finding(&outside));
}
