//! The user's locale, time zone and runtime options never change a verdict.

use crate::fixture::{Contest, Outcome, installed};

/// Judges `source` for a user whose every setting is unusual.
fn judge(name: &str, source: &str, answer: &str) -> Outcome {
    let contest = Contest::new();
    contest.case("t/1", "é\n", answer).write(name, source);
    let mut judge = contest.command(&["--tests", "t", "--solution", name, "--time-limit", "20s"]);
    Outcome::of(judge.arg("--format=json").envs([
        ("LC_ALL", "POSIX"),
        ("LANGUAGE", "de"),
        ("TZ", "JST-9"),
        ("JAVA_TOOL_OPTIONS", "-Duser.language=de"),
        ("_JAVA_OPTIONS", "-Duser.timezone=Asia/Tokyo"),
        ("PYTHONIOENCODING", "latin-1"),
        ("PYTHONOPTIMIZE", "1"),
    ]))
}

#[test]
fn c_gets_utf8_and_utc() {
    let source = r#"#include <langinfo.h>
        #include <locale.h>
        #include <stdio.h>
        #include <time.h>
        int main(void) {
            time_t start = 0;
            setlocale(LC_ALL, "");
            printf("%s %d", nl_langinfo(CODESET), localtime(&start)->tm_hour);
        }"#;
    judge("a.c", source, "UTF-8 0").gives("AC");
}

#[test]
fn python_reads_utf8_and_keeps_its_assertions() {
    if installed("python3") {
        judge("a.py", "print(len(input()), __debug__)", "1 True").gives("AC");
    }
}

#[test]
fn java_prints_a_decimal_point_and_utf8() {
    if installed("javac") {
        let source = r#"public class Main { public static void main(String[] args) {
            System.out.printf("%.1f é %tH", 0.5, new java.util.Date(0)); } }"#;
        judge("Main.java", source, "0.5 é 00").gives("AC");
    }
}
