//! The cause of a failure in C, C++, Python and Java, and the compiler's warnings.

use crate::fixture::{Contest, Outcome, installed};

/// The input is 3, and no output is right.
fn judge(contest: &Contest, name: &str, source: &str, flags: &[&str]) -> Outcome {
    contest.case("t/1", "3\n", "none\n").write(name, source);
    contest.run(&[&["--tests=t", "--solution", name], flags].concat())
}

/// `body` is line 5.
fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint a[3], n;\nint main() {{ scanf(\"%d\", &n);\n{body}\n}}"
    )
}

#[test]
fn c_gets_the_cause_with_its_line_and_keeps_its_verdict() {
    for (body, cause) in [
        ("printf(\"%d\", a[n]);", "index 3 out of bounds"),
        ("printf(\"%d\", n * 1000000000);", "signed integer overflow"),
        ("char *volatile p = malloc(n); printf(\"%d\", p[n]);", "an access outside an array"),
    ] {
        let judged = judge(&Contest::new(), "a.c", &c(body), &[]);
        judged.exits(1).says("1 WA").says(&format!("why t 1: under sanitizers: {cause}"));
        judged.says(&format!(" at a.c:5\n    5 | {body}\n"));
    }
}

#[test]
fn cpp_gets_the_users_line_and_not_the_librarys() {
    if !installed("c++") {
        return;
    }
    let source = "#include <cstdio>\n#include <vector>\nint f(int n) { if (n > 9) return 1; }
        int main() { int n; scanf(\"%d\", &n); std::vector<int> v(3);\nprintf(\"%d\", BODY); }";
    for (body, cause) in [
        ("v[n]", "an index is past the end of a container at a.cpp:5"),
        ("f(n)", "a missing `return` in the function at a.cpp:3"),
    ] {
        judge(&Contest::new(), "a.cpp", &source.replace("BODY", body), &[]).exits(1).says(cause);
    }
}

#[test]
fn a_leak_is_no_cause_and_only_debug_defines_local() {
    let contest = Contest::new();
    let source = c(
        "char *volatile p = malloc(n); p = 0;\n#ifdef LOCAL\nn = a[n];\n#endif\nprintf(\"%d\", n);",
    );
    judge(&contest, "a.c", &source, &[]).says("1 WA").never_says("why");
    judge(&contest, "a.c", &source, &["--debug"]).says("1 RE").says("at a.c:7");
    judge(
        &contest,
        "a.c",
        &c("char *volatile p = malloc(n); p = 0; puts(\"none\");"),
        &["--debug"],
    )
    .exits(0);
}

#[test]
fn under_debug_only_the_solutions_own_memory_counts() {
    let source = |blocks| {
        c(&format!(
            "for (int i = 0; i < {blocks}; i++) *(volatile char *)malloc(1000) = 1; puts(\"none\");"
        ))
    };
    let flags = ["--debug", "--memory-limit=16MiB"];
    judge(&Contest::new(), "a.c", &source(12_000), &flags).exits(0);
    judge(&Contest::new(), "a.c", &source(24_000), &flags).says("1 MLE");
}

#[test]
fn without_sanitizers_a_diagnosis_is_silent_and_debug_warns() {
    let contest = Contest::new();
    contest.write("judge.toml", "[languages.c]\nsanitizer-flags = '-lno-such-runtime'");
    let source = c("#ifdef LOCAL\nputs(\"none\");\n#endif");
    judge(&contest, "a.c", &source, &[])
        .says("1 WA")
        .never_says("sanitizers")
        .never_says("no-such");
    judge(&contest, "a.c", &source, &["--debug"]).exits(0).says("built without sanitizers");
}

#[test]
fn warnings_stand_beside_a_failure_in_every_format_also_from_the_cache() {
    let contest = Contest::new();
    for format in ["human", "json", "junit", "html", "events"] {
        let flags = ["--no-diagnose", "--format", format];
        judge(&contest, "a.c", &c("printf(\"%d\", 1.5);"), &flags).says("a.c:5:").says("-Wformat");
    }
    judge(&contest, "a.c", &c("printf(\"none\", 1);"), &[]).exits(0).never_says("-Wformat");
}

#[test]
fn python_gets_the_users_line_of_the_trace() {
    if installed("python3") {
        let source = "import fractions\ndef f():\n    return fractions.Fraction(1, 0)\nf()";
        let judged = judge(&Contest::new(), "a.py", source, &[]);
        judged.says("ZeroDivisionError: Fraction(1, 0) at a.py:3").says("3 | return fractions");
    }
}

#[test]
fn java_gets_the_users_line_of_the_trace() {
    if installed("javac") {
        let source = "public class Main { public static void main(String[] a) {
            new java.util.ArrayList<Integer>().get(3); } }";
        let judged = judge(&Contest::new(), "a.java", source, &[]);
        judged.says("for length 0 at a.java:2").says("2 | new java.util");
    }
}
