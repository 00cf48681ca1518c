//! That `judge submit` builds a file as the site does, applies each flag, and tells doubt from failure.

use super::contestant::{Contestant, ECHO, RUST_ECHO};
use crate::fixture::{Outcome, installed};

const ATCODER: &str = "https://atcoder.jp/contests/abc1/tasks/abc1_a";
const CODEFORCES: &str = "https://codeforces.com/contest/954/problem/G1";

fn rehearse(user: &Contestant, file: &str, site: &str) -> Outcome {
    user.submit(&["--solution", file, "--to", site, "--dry-run"])
}

#[test]
fn each_site_has_its_own_standard_and_macros() {
    let user = Contestant::at(ATCODER);
    let needing = |condition: &str| format!("#if !({condition})\n#error no\n#endif\n{ECHO}");
    user.write("echo.c", needing("defined ONLINE_JUDGE"));
    rehearse(&user, "echo.c", "domjudge").exits(1).says("CE");
    user.write("a.rs", format!("#[cfg(atcoder)]\n{RUST_ECHO}"));
    rehearse(&user, "a.rs", "atcoder").exits(0);
    if !installed("c++") {
        return;
    }
    for (site, condition) in [
        ("domjudge", "__cplusplus == 201703 && !defined ONLINE_JUDGE"),
        ("kattis", "__cplusplus > 202002 && !defined ONLINE_JUDGE"),
        ("library-checker", "__cplusplus > 202002 && ONLINE_JUDGE && EVAL"),
        ("atcoder", "__cplusplus > 202002 && ONLINE_JUDGE && ATCODER"),
    ] {
        user.write("a.cpp", needing(condition));
        rehearse(&user, "a.cpp", site).exits(0);
    }
}

#[test]
fn the_sites_headers_are_there_and_no_others() {
    if !installed("c++") {
        return;
    }
    let user = Contestant::at(ATCODER);
    user.write("judge.toml", "include = ['lib']").write("lib/mine.h", "");
    user.write("lib/atcoder/all", "#include <atcoder/dsu>\n").write("lib/atcoder/dsu", "");
    user.write(
        "a.cpp",
        format!("#include <atcoder/all>\n#if __has_include(<mine.h>)\n#error\n#endif\n{ECHO}"),
    );
    user.submit(&["--solution", "a.cpp"]).exits(0);
    assert_eq!(user.clipboard().unwrap(), user.read("a.cpp"));
}

#[test]
fn a_site_that_starts_main_is_rehearsed_with_main() {
    if !installed("javac") {
        return;
    }
    let user = Contestant::at("https://judge.yosupo.jp/problem/echo");
    let body = "{ public static void main(String[] a) throws Exception { System.in.transferTo(System.out); } }";
    let outcome = |class: &str| {
        user.write("Echo.java", format!("{class} {body}"));
        user.submit(&["--solution", "Echo.java"])
    };
    outcome("public class Echo").exits(1).says("compiles Main.java").says("call it Main");
    outcome("class Echo").exits(1).says("RE");
    outcome("class Main").exits(0);
}

#[test]
fn a_language_is_run_as_the_site_runs_it_or_that_is_said() {
    let user = Contestant::at(ATCODER);
    let settings = |run: &str| {
        format!(
            "[languages.ours]\nextensions = ['ours']\nrun = 'false {{main}}'\n\
             [languages.theirs]\nextensions = ['theirs']\nrun = '{run} {{main}}'\n\
             [judges.atcoder]\nruns-as = {{ ours = 'theirs' }}"
        )
    };
    user.write("a.ours", "cat").write("judge.toml", settings("sh"));
    rehearse(&user, "a.ours", "atcoder").exits(0);
    user.write("judge.toml", settings("absent-interpreter"));
    rehearse(&user, "a.ours", "atcoder")
        .exits(1)
        .says("atcoder runs it as theirs, which is not tried");
}

#[test]
fn python_is_rehearsed_with_pypy_where_the_site_has_that() {
    if installed("pypy3") && installed("python3") {
        let user = Contestant::at(CODEFORCES);
        user.write("a.py", "import __pypy__\nprint(input())\n");
        for (site, status) in [("kattis", 0), ("domjudge", 0), ("codeforces", 1)] {
            rehearse(&user, "a.py", site).exits(status);
        }
        user.submit(&["--solution", "a.py", "--dry-run", "--language", "70"]).exits(0);
    }
}

#[test]
fn the_language_that_is_named_is_the_one_that_is_rehearsed() {
    let user = Contestant::at(CODEFORCES);
    user.send(&["--dry-run", "--language", "98"]).exits(2).says("98 is rust, and the file is c");
    user.write("a.rs", RUST_ECHO).write("judge.toml", "[judges.codeforces]\nedition = 2024");
    user.submit(&["--solution", "a.rs", "--dry-run", "--language", "75"]).says("edition 2021");
    if installed("c++") {
        user.write("echo.c", format!("{ECHO}int class;\n"));
        user.send(&["--dry-run"]).exits(0);
        user.send(&["--dry-run", "--language", "89"]).exits(1).says("CE");
    }
}

#[test]
fn a_flag_that_the_route_cannot_apply_is_refused_before_anything_runs() {
    let kattis = "https://open.kattis.com/problems/echo";
    for (url, flags) in [
        (ATCODER, &["--problem", "B"][..]),
        (ATCODER, &["--contest", "abc2"]),
        (ATCODER, &["--wait", "1s"]),
        (ATCODER, &["--port", "0"]),
        (kattis, &["--port", "0"]),
        (kattis, &["--problem", "other", "--paste"]),
        (CODEFORCES, &["--problem", "../G2"]),
        (CODEFORCES, &["--contest", "round"]),
        ("https://cses.fi/problemset/task/1068", &["--contest", "1"]),
    ] {
        let outcome = Contestant::at(url).send(&[flags, &["--dry-run"]].concat());
        outcome.exits(2).says(flags[0]).never_says("passed");
    }
}

#[test]
fn the_flags_hold_on_the_clipboard_too() {
    Contestant::at(CODEFORCES)
        .send(&["--paste", "--problem", "G2", "--language", "43", "--wait", "1s"])
        .exits(0)
        .says("Submit it at https://codeforces.com/contest/954/submit/G2")
        .says("Language   43")
        .says("--paste overrides --wait");
}

#[test]
fn a_case_with_no_answer_is_no_failure_and_can_be_let_through_alone() {
    let user = Contestant::at(ATCODER);
    user.write("testdata/echo/scratch.in", "1\n");
    for flags in [&[][..], &["--many-answers"]] {
        user.send(flags).exits(1).says("--allow-unchecked").never_says("flags or edition");
    }
    user.case("testdata/echo/3", "1\n", "2\n");
    user.send(&["--allow-unchecked"]).exits(1);
    assert_eq!(user.clipboard(), None);
    user.case("testdata/echo/3", "2\n", "2\n");
    user.send(&["--allow-unchecked"]).exits(0).says("nothing has checked the output of 1 case");
    assert_eq!(user.clipboard().unwrap(), ECHO);
}

#[test]
fn many_answers_let_another_output_through_and_no_real_failure() {
    let user = Contestant::at(ATCODER);
    user.case("testdata/echo/3", "1\n", "2\n");
    user.send(&[]).exits(1).says("--many-answers");
    user.send(&["--many-answers"]).exits(0).says("nothing has checked");

    for (file, source) in [
        ("crash.c", "int main(void) { return 3; }"),
        ("silent.c", "int main(void) {}"),
        ("broken.c", "int main("),
    ] {
        user.write(file, source);
        let outcome = user.submit(&["--solution", file, "--many-answers", "--allow-unchecked"]);
        outcome.exits(1).says("has not passed");
    }
    user.write("problems/echo/checker.c", "int main(void) { return 1; }");
    user.send(&["--many-answers"]).exits(2).says("has a checker");
    user.send(&[]).exits(1).never_says("--many-answers");
}

#[test]
fn much_on_stderr_is_a_warning() {
    let user = Contestant::at(ATCODER);
    let noisy =
        |size: u32| ECHO.replace("{ put", &format!("{{ fprintf(stderr, \"%{size}d\", 1); put"));
    user.write("echo.c", noisy(20));
    user.send(&[]).exits(0).never_says("stderr");
    user.write("echo.c", noisy(2048));
    user.send(&[]).exits(0).says("KiB to stderr");
}

#[test]
fn a_valid_output_with_any_score_may_be_sent() {
    let user = Contestant::at(ATCODER);
    let settings = format!("url = '{ATCODER}'\nobjective = 'min'\nprotocol = 'ahc'\n");
    user.write("problems/echo/problem.toml", settings).write("a.c", ECHO);
    user.script(
        "problems/echo/checker",
        "grep -q garbage \"$2\" && s=0; echo Score = ${s-31415926535}",
    );
    user.submit(&["--solution", "a.c"]).exits(0).says("total 62831853070");
    assert_eq!(user.clipboard().unwrap(), ECHO);
}

#[test]
fn a_failure_on_an_extreme_of_the_spec_is_a_warning_and_stops_nothing() {
    let user = Contestant::at(ATCODER);
    user.write("problems/echo/input.spec", "n=1..9\n");
    rehearse(&user, "echo.c", "atcoder").exits(0).says("No extreme input");
    user.write(
        "echo.c",
        "#include <stdio.h>\nint main(void) { return putchar(getchar()) == '9'; }",
    );
    rehearse(&user, "echo.c", "atcoder")
        .exits(0)
        .says("it fails on the spec's extreme input smallest-all-max: RE")
        .says("`judge stress echo --extremes --solution echo.c`");
}
