//! Passes that would rest on a file that nobody reported, or on a checker that did not say yes.

use crate::fixture::{Contest, Outcome, installed};

fn judge(contest: &Contest, args: &[&str]) -> Outcome {
    contest.case("t/1", "3\n", "9\n").judge(&[&["--tests", "t"], args].concat())
}

fn check(contest: &Contest, checker: &str) -> Outcome {
    judge(contest, &["--command", "echo 5", "--checker", checker])
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_the_assembler_reads_is_never_stale() {
    let contest = Contest::new();
    let source = r#"#include <stdio.h>
        __asm__(".pushsection .rodata\ndata: .incbin \"FILE\"\n.popsection");
        extern const char data[];
        int main(void) { putchar(data[0]); }"#;
    contest.write("a.c", source.replace("FILE", contest.path("data").to_str().unwrap()));
    judge(contest.write("data", "9"), &["--solution", "a.c"]).gives("AC");
    judge(contest.write("data", "8"), &["--solution", "a.c"]).gives("WA");
}

#[test]
fn a_new_header_that_a_macro_names_is_seen() {
    let contest = Contest::new();
    let source = r#"#include <stdio.h>
        #define NAME "more/part.inc"
        int main(void) {
        #if __has_include(NAME)
            puts("8");
        #else
            puts("9");
        #endif
        }"#;
    judge(contest.write("a.c", source), &["--solution", "a.c"]).gives("AC");
    judge(contest.write("more/part.inc", ""), &["--solution", "a.c"]).gives("WA");
}

#[test]
fn bytecode_of_an_older_module_is_not_run() {
    if !installed("python3") {
        return;
    }
    for mode in ["TIMESTAMP", "UNCHECKED_HASH"] {
        let contest = Contest::new();
        contest.write("a.py", "import part\nprint(part.N)").write("part.py", "N = 9");
        let python = |code: &str| {
            let code = format!("import os, py_compile as c; os.utime('part.py', (9, 9)); {code}");
            Outcome::of(contest.program("python3").args(["-c", &code])).exits(0);
        };
        python(&format!("c.compile('part.py', invalidation_mode=c.PycInvalidationMode.{mode})"));
        judge(&contest, &["--solution", "a.py"]).gives("AC");
        contest.write("part.py", "N = 8");
        python("");
        judge(&contest, &["--solution", "a.py"]).gives("WA");
    }
}

#[test]
fn a_checker_of_comments_alone_is_empty() {
    let contest = Contest::new();
    contest.write("doc.py", "\"\"\"To\ndo.\"\"\"\n").write("note.sh", "# include a check\n");
    contest.write("block.js", "/* To\ndo. */\n").write("folder/main.py", "");
    for checker in ["doc.py", "note.sh", "block.js", "folder"] {
        check(&contest, checker).gives("JE").says("is empty");
    }
}

#[test]
fn a_script_whose_command_died_has_not_accepted() {
    let contest = Contest::new();
    let body = "grep -q garbage \"$2\" && exit 1\nsh -c 'ulimit -c 0; kill -SEGV $$'\nexit 0\n";
    for shell in ["sh", "bash"] {
        contest.write("checker.sh", format!("#!/usr/bin/env {shell}\n{body}"));
        check(&contest, "checker.sh").gives("JE").says("Segmentation fault");
    }
}

#[test]
fn a_checker_that_prints_a_failure_has_not_accepted() {
    let contest = Contest::new();
    for said in ["WRONG", "Failed.", "FAIL expected 9"] {
        contest.write("checker.sh", format!("grep -q garbage \"$2\" && exit 1\necho {said}"));
        check(&contest, "checker.sh").gives("JE").says(said);
    }
}
