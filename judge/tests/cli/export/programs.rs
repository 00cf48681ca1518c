//! Checkers, interactors, validators and submissions in a package.

use std::fs;

use super::{SUM, export, export_to_domjudge, problem, same_verdicts};
use crate::fixture::{Contest, installed};

/// The output is the shell code that it runs, unless it is the answer.
const OBEYING: &str = "cmp -s \"$2\" \"$3\" && exit 0\ngrep -q '^:' \"$2\" || exit 1\n. \"$2\"";

#[test]
fn a_testlib_checker_keeps_its_verdicts_and_its_failures() {
    let contest = problem("");
    contest.write("problems/p/checker.sh", OBEYING);
    export(&contest).exits(0);
    for (code, verdicts) in [
        ("exit 0", "AC AC"),
        ("exit 2", "WA WA"),
        ("exit 3", "JE JE"),
        ("exit 42", "JE JE"),
        ("kill -SEGV $$", "JE JE"),
        ("echo \"Traceback (most recent call last):\" >&2; exit 1", "JE JE"),
        ("no-such-command; exit 0", "JE JE"),
        ("echo 0.0; exit 0", "JE JE"),
        ("echo WA; exit 0", "JE JE"),
        ("echo \"wrong answer SyntaxError: x\" >&2; exit 1", "WA WA"),
        ("echo \"partially correct (99)\" >&2; exit 0", "WA WA"),
        ("echo \"partially correct (100)\" >&2; exit 100", "AC AC"),
        ("echo \"partially correct (100)\" >&2; exit 150", "AC AC"),
        ("echo \"partially correct (100)\" >&2; exit 1", "WA WA"),
        ("echo Got: >&2; echo \"partially correct (100)\" >&2; exit 255", "JE JE"),
        ("echo points 5 >&2; exit 7", "WA WA"),
    ] {
        assert_eq!(
            same_verdicts(&contest, "out", &format!("echo ':; {code}'")),
            verdicts,
            "{code}"
        );
    }
    let rejected = super::attempt(&contest, "out", "echo ':; echo too odd >&2; exit 1'");
    rejected.says("the checker says: too odd");
    // As BAPCtools calls it on the answers.
    contest.write("out/data/secret/test_group.yaml", "output_validator_args: [case_sensitive]");
    assert_eq!(same_verdicts(&contest, "out", SUM), "AC AC");
}

#[test]
fn a_testlib_interactor_passes_what_it_wrote_to_the_checker_or_the_comparison() {
    let contest = problem("");
    let interactor =
        "cat \"$1\"; read sum || exit 1; [ \"$sum\" != quit ] || exit 1; echo \"$sum\" >\"$2\"";
    contest.write("problems/p/interactor.sh", interactor);
    export(&contest).exits(0);
    contest.write(
        "problems/p/checker.sh",
        "[ \"$(cat \"$2\")\" -ge \"$(cat \"$3\")\" ] 2>&- || exit 1",
    );
    export_to_domjudge(&contest).exits(0);
    assert_eq!(same_verdicts(&contest, "out.zip", "read a b; echo 10"), "WA AC");
    fs::remove_file(contest.path("problems/p/checker.sh")).unwrap();
    assert_eq!(same_verdicts(&contest, "out", "read a b; echo 42"), "AC WA");
    assert_eq!(same_verdicts(&contest, "out", "read a b; echo quit; read more || exit 1"), "WA WA");
    assert_eq!(same_verdicts(&contest, "out", "exit 1"), "RE RE");
}

#[test]
fn a_kattis_checker_of_several_passes_needs_no_adapter() {
    let contest = problem("protocol = 'kattis'\npasses = 2");
    let checker = "read sum\nif [ ! -f \"$3/seen\" ]; then : >\"$3/seen\"; echo \"$sum 0\" >\"$3/nextpass.in\"; exit 42; fi\n\
                   [ \"$sum\" = \"$(cat \"$2\")\" ] && exit 42\nexit 43";
    contest.write("problems/p/checker.sh", checker);
    export(&contest).exits(0);
    assert!(!contest.path("out/output_validator/adapter.sh").exists());
    assert_eq!(same_verdicts(&contest, "out", "read a b; echo $((a + b + 1))"), "WA WA");
    export_to_domjudge(&contest).exits(0);
}

#[test]
fn a_tool_of_several_files_is_put_together_by_its_build_script() {
    let contest = problem("");
    let main = "int same(const char *, const char *);\nint main(int n, char **a) { return !same(a[2], a[3]); }";
    let same = "#include \"read/number.h\"\nint same(const char *a, const char *b) { return number(a) == number(b); }";
    let header = "#include <stdio.h>\nstatic int number(const char *f) { int n = -1; fscanf(fopen(f, \"r\"), \"%d\", &n); return n; }";
    contest.write("problems/p/checker/main.c", main).write("problems/p/checker/it's $ame.c", same);
    contest.write("problems/p/checker/read/number.h", header);
    contest
        .write("problems/p/validator/build", "printf '#!/bin/sh\\ngrep -q 2' >run; chmod +x run");
    export(&contest).exits(0).says("2 of 2 are valid");
    assert!(contest.files("out/output_validator").iter().all(|name| !name.contains('/')));
    assert_eq!(same_verdicts(&contest, "out", "echo 042"), "AC WA");
}

#[test]
fn rust_programs_take_the_library_with_them() {
    let contest = Contest::workspace();
    contest.case("testdata/p/1", "1 2\n", "3\n");
    let checker = "fn main() { solutions::jury::checker(|_, output, answer| {
        let (got, sum): (u64, u64) = (output.read()?, answer.read()?);
        output.require(got == sum, \"not the sum\").map(|()| sum)
    }) }";
    contest.write("problems/p/checker.rs", checker);
    contest.solution(
        "p",
        "#[allow(unused)] use solutions::grid::Grid;\nfn main() { println!(\"3\"); }",
    );
    export(&contest).exits(0).says("accepted/p.rs").says("the output validator needs rustc");
    export_to_domjudge(&contest).exits(0).says("accepted/p.rs");
    let elsewhere = Contest::new();
    fs::rename(contest.path("out"), elsewhere.path("out")).unwrap();
    elsewhere.judge(&["run", "out"]).gives("AC");
    super::attempt(&elsewhere, "out", "echo 4").gives("WA").says("not the sum");
}

#[test]
fn a_testlib_validator_refuses_in_the_package_too() {
    let contest = problem("compare = 'tokens'");
    contest.write("problems/p/validator.sh", "read a b; [ $a -lt 30 ] || exit 3");
    export(&contest).exits(0).says("2 of 2 are valid");
    contest.write("out/data/secret/large.in", "40 2\n");
    contest.run(&["verify", "out"]).exits(1).says("secret/large");
}

#[test]
fn a_validator_is_told_the_group() {
    let groups = "[[groups]]\nname = 'sample'\npoints = 1\n[[groups]]\nname = 'large'\npoints = 2";
    let contest = problem(groups);
    let validator = "read a b; case $a$1$2 in 1--groupsample | 20--grouplarge) ;; *) exit 3; esac";
    export(contest.write("problems/p/validator.sh", validator)).exits(0).says("3 of 3 are valid");
}

#[test]
fn a_spec_becomes_a_validator_that_knows_the_bounds_of_each_group() {
    if !installed("python3") {
        return;
    }
    let groups = "compare = 'tokens'\n[[groups]]\nname = 'small'\npoints = 40\nbounds = ['a <= 9']\n\
                  [[groups]]\nname = 'large'\npoints = 60";
    let contest = problem(groups);
    contest
        .case("testdata/p/small/1", "9 1\n", "10\n")
        .write("problems/p/input.spec", "a=1..20 b=1..22");
    export(&contest).exits(0).says("3 of 3 are valid");
    contest.write("out/data/secret/1-small/1.in", "10 0\n");
    contest.run(&["verify", "out"]).exits(1).says("1-small/1 is invalid").says("1..9");
}

#[test]
fn a_java_program_is_named_after_its_class() {
    if !installed("javac") {
        return;
    }
    let contest = problem("compare = 'tokens'\ntime-limit = '20s'");
    let source =
        "public class Main { public static void main(String[] a) { System.out.println(3); } }";
    contest.write("problems/p/submissions/wrong_answer/three.java", source);
    let validator = "public class Valid { public static void main(String[] a) {} }";
    contest.write("problems/p/validator.java", validator);
    export(&contest).exits(0).says("2 of 2 are valid");
    assert_eq!(contest.read("out/submissions/wrong_answer/three/Main.java"), source);
}

#[test]
fn a_submission_with_a_build_script_is_refused() {
    let contest = problem("");
    contest.write("problems/p/submissions/accepted/made/build", format!("echo '{SUM}' >run"));
    export(&contest).exits(2).says("accepted/made, which has its own `build`");
}
