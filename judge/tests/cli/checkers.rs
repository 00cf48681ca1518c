//! Checkers and interactors, under both conventions.

use crate::fixture::{Contest, Outcome, installed};
use crate::zoo::zoo;

/// Judges `cat` on one case, whose input is `in` and whose answer is `ans`.
fn checked_by(script: &str, protocol: &str) -> Outcome {
    let contest = Contest::new();
    contest
        .case("t/1", "in\n", "ans\n")
        .script("checker", script)
        .write("judge.toml", "tool-time-limit = '2s'");
    contest.judge(&[
        "--tests",
        "t",
        "--command",
        "sed s/in/out/",
        "--checker",
        "checker",
        "--protocol",
        protocol,
    ])
}

#[test]
fn each_convention_gets_its_files_in_its_own_order_and_its_message_is_shown() {
    checked_by("echo $(cat \"$@\") >&2; exit 1", "testlib")
        .gives("WA")
        .says("the checker says: in out ans");
    checked_by("echo $(cat \"$1\" \"$2\" -) > \"$3\"judgemessage.txt; exit 43", "kattis")
        .gives("WA")
        .says("says: in ans out");
    checked_by("exit 0", "testlib").gives("AC");
    checked_by("exit 2", "testlib").gives("WA");
    checked_by("exit 42", "kattis").gives("AC");
}

#[test]
fn a_checker_that_fails_crashes_or_hangs_is_je() {
    for (script, cause) in [
        ("echo FAIL bad >&2; exit 3", "FAIL bad"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("echo 'Error: Os { code: 2 }' >&2; exit 1", "code: 2"),
        ("echo 'usage: checker a' >&2; exit 2", "usage"),
        ("sleep 50", "time limit"),
    ] {
        checked_by(script, "testlib").gives("JE").exits(2).says(cause);
    }
}

#[test]
fn a_python_traceback_is_je_although_it_exits_1() {
    if installed("python3") {
        let contest = Contest::new();
        contest.case("t/1", "", "").write("checker.py", "int('x')");
        contest
            .judge(&["--tests", "t", "--command", "cat", "--checker", "checker.py"])
            .gives("JE")
            .says(
                "status 1: ValueError: invalid literal for int() with base 10: 'x' at checker.py:1",
            );
    }
}

#[test]
fn a_checker_of_another_convention_is_je_with_a_hint() {
    checked_by("exit 42", "testlib").gives("JE").says("protocol = \\\"kattis\\\"");
    checked_by("exit 0", "kattis").gives("JE").says("protocol = \\\"testlib\\\"");
    for said in ["0.0", "Wrong Answer: expected 1", "WA on line 2 >&2"] {
        checked_by(&format!("echo {said}"), "testlib").gives("JE").says("CMS");
    }
    checked_by("echo was right", "testlib").gives("AC");
}

#[test]
fn with_no_answer_file_a_ruling_stands_only_if_it_does_not_depend_on_the_answer() {
    for (script, verdict) in [
        ("grep -q out \"$2\"", "AC"),
        ("grep -q other \"$2\"", "WA"),
        ("[ -s \"$3\" ] && exit 3; grep -q out \"$2\"", "AC"),
        ("cmp -s \"$2\" \"$3\"", "UNCHECKED"),
        ("grep -q \"^$(tr -d - < \"$3\")\" \"$2\"", "UNCHECKED"),
        ("[ -s \"$3\" ] || exit 3", "UNCHECKED"),
        ("kill -SEGV $$", "JE"),
    ] {
        let contest = Contest::new();
        contest.write("t/1.in", "").script("checker", script);
        contest
            .judge(&["--tests", "t", "--command", "echo out", "--checker", "checker"])
            .gives(verdict);
    }
}

#[test]
fn a_checker_is_found_by_name_needs_no_answer_and_must_build() {
    let contest = Contest::new();
    contest
        .write("judge.toml", "")
        .write("testdata/a/1.in", "")
        .write("problems/a/checker.c", "int main(void) { return 0; }");
    contest.write("problems/a/checker.c~", "").judge(&["--command", "cat"]).gives("AC");
    contest.judge(&["--command", "false"]).gives("RE");
    contest.write("problems/a/checker.c", "int main(");
    contest
        .judge(&["--command", "cat"])
        .gives("JE")
        .says("the checker problems/a/checker.c does not build");
}

/// Judges a shell script against the zoo's interactor, which must give one verdict in both conventions.
fn talk(input: &str, script: &str, verdict: &str) -> Outcome {
    let contest = Contest::new();
    contest.write("t/1.in", input).script("s", script);
    contest.write("kattis.c", format!("#define KATTIS\n#include \"{}\"", zoo("interactor")));
    let judge = |interactor: &str, protocol| {
        let flags = ["--time-limit", "300ms", "--interactor", interactor, "--protocol", protocol];
        contest.judge(&[&["--tests", "t", "--command", "./s"], &flags[..]].concat())
    };
    judge("kattis.c", "kattis").gives(verdict);
    let outcome = judge(&zoo("interactor"), "testlib");
    outcome.gives(verdict);
    outcome
}

#[test]
fn an_interactor_decides_and_a_failure_shows_the_end_of_the_conversation() {
    talk("4 0", "read n; echo $((2 * n))", "AC");
    let outcome = talk("4 0", "read n; echo 7; read reply", "WA");
    assert_eq!(
        outcome.says("not the double").json()["results"][0]["details"]["conversation"],
        serde_json::json!(["< 4", "> 7", "< -1"])
    );
}

#[test]
fn whoever_failed_first_decides() {
    talk("4 0", "read n; echo 7; read reply; kill -SEGV $$", "WA");
    talk("4 0", "read n; echo 7; sleep 50", "WA");
    talk("4 0", "read n; kill -SEGV $$", "RE");
    talk("4 0", "exit 1", "RE");
    // The interactor first speaks, and rejects, when the solution is dead already.
    talk("4 30", "exit 1", "RE");
    talk("4 0", "exit 0", "WA");
    talk("4 0", "read n; echo 8; cat; exit 1", "RE");
}

#[test]
fn when_both_sides_wait_it_is_tle_with_a_hint_to_flush() {
    talk("4 0", "read n; read more", "TLE").says("flush");
}

#[test]
fn the_interactors_time_is_not_the_solutions() {
    talk("4 1400", "read n; echo 8", "AC");
}

/// Judges a shell script against an interactor that takes 20 ms over each reply, and may take 1 s.
fn ask_slow_interactor(first_thought: &str, script: &str) -> Outcome {
    let contest = Contest::new();
    let replies = "while read word; do sleep 0.02; echo no; done";
    contest.case("t/1", "", "").write("judge.toml", "tool-time-limit = '1s'");
    contest.script("i", &format!("sleep {first_thought}; {replies}")).script("s", script);
    contest.judge(&[
        "--tests",
        "t",
        "--command",
        "./s",
        "--interactor",
        "i",
        "--time-limit",
        "500ms",
    ])
}

#[test]
fn a_solution_that_asks_a_slow_interactor_for_ever_is_tle() {
    let outcome = ask_slow_interactor("0", "for i in $(seq 2000); do echo '?'; read reply; done");
    outcome.gives("TLE");
    if crate::zoo::LINUX {
        outcome.says("still asking").says("tool-time-limit").never_says("flush");
        assert_eq!(outcome.json()["results"][0]["reason"]["kind"], "asking");
    }
}

#[test]
fn a_slow_interactor_does_not_fail_a_solution_that_stops_asking() {
    ask_slow_interactor("1.1", "for i in 1 2 3 4 5; do echo '?'; read reply; done").gives("AC");
}

#[test]
fn an_interactor_that_crashes_is_je_and_what_it_writes_goes_to_the_checker() {
    let contest = Contest::new();
    contest
        .case("t/1", "", "said\n")
        .script("crash", "kill -SEGV $$")
        .script("relay", "cat > \"$2\"")
        .script("same", "cmp \"$2\" \"$3\"");
    let judge = |flags: &[&str]| contest.judge(&[&["--tests", "t"], flags].concat());
    judge(&["--command", "cat", "--interactor", "crash"]).gives("JE").says("the interactor died");
    judge(&["--command", "echo said", "--interactor", "relay", "--checker", "same"]).gives("AC");
    judge(&["--command", "echo other", "--interactor", "relay", "--checker", "same"]).gives("WA");
    judge(&["--command", "echo other", "--interactor", "relay"]).gives("WA");
}

#[test]
fn an_interactor_of_another_convention_or_one_that_hangs_is_je() {
    let contest = Contest::new();
    contest.case("t/1", "", "").write("judge.toml", "tool-time-limit = '200ms'");
    for (script, protocol, cause) in [
        ("exit 42", "testlib", "Kattis convention"),
        ("exit 0", "kattis", "follows testlib"),
        ("sleep 50", "testlib", "time limit"),
    ] {
        let flags = ["--interactor", "i", "--protocol", protocol, "--time-limit", "200ms"];
        let args = [&["--tests", "t", "--command", "true"], &flags[..]].concat();
        contest.script("i", script).judge(&args).exits(2).gives("JE").says(cause);
    }
}

#[test]
fn a_conversation_larger_than_any_pipe_is_carried_whole() {
    let contest = Contest::new();
    let interactor = "head -c 3000000 /dev/zero; read -r n; [ \"$n\" -eq 3000000 ]";
    contest.case("t/1", "", "").script("i", interactor).script("s", "head -c 3000000 | wc -c");
    contest.judge(&["--tests", "t", "--command", "./s", "--interactor", "i"]).gives("AC");
}

#[test]
fn a_checker_in_rust_or_java_rejects_and_its_crash_is_je() {
    let rust = "fn main() { let path = std::env::args().nth(2).unwrap();
        let n: i32 = std::fs::read_to_string(path).unwrap().trim().parse().unwrap();
        std::process::exit(n); }";
    let java = "import java.nio.file.*;
        class Check { public static void main(String[] args) throws Exception {
        System.exit(Integer.parseInt(Files.readString(Path.of(args[1])).trim())); } }";
    let contest = Contest::new();
    contest.case("t/1", "0", "").case("t/2", "1", "").case("t/3", "x", "");
    for (compiler, name, source) in [("rustc", "c.rs", rust), ("javac", "c.java", java)] {
        if installed(compiler) {
            let args = ["--tests", "t", "--command", "cat", "--checker", name];
            contest.write(name, source).judge(&args).gives("AC WA JE");
        }
    }
}
