//! The precompiled `bits/stdc++.h`. A small one of the test's own stands in for the system's.

use std::fs::File;

use crate::fixture::{Contest, Outcome, installed, wait_until};

const INCLUDE: &str = "#include <bits/stdc++.h>\n";

/// Its compiler logs how it is called, and finds the header in `system/`.
fn contest() -> Contest {
    let contest = Contest::new();
    let root = contest.root.display();
    contest.script(
        "cxx",
        &format!("echo \"$@\" >> '{root}/log'; exec c++ -isystem '{root}/system' \"$@\""),
    );
    let row = format!("build = \"'{root}/cxx' -Winvalid-pch {{sources}} -o {{program}}\"");
    contest.write("judge.toml", format!("[languages.cpp]\n{row}"));
    contest.write("system/bits/stdc++.h", "#include <stdio.h>\n#include <k.h>\n");
    contest.write("system/k.h", "#ifndef K\n#define K 5\n#endif\n").case("t/1", "", "5");
    contest
}

/// The outcome for a new source with this `start`, and whether it was built with the header.
fn judge(contest: &Contest, start: &str) -> (Outcome, bool) {
    let source = format!("{start}int main() {{ printf(\"%d\", K); }} // {}", fastrand::u64(..));
    contest.write("log", "").write("src/a.cpp", source);
    let judged = contest.judge(&["--tests=t", "--solution=src/a.cpp", "--no-diagnose"]);
    (judged, contest.read("log").lines().any(|it| it.contains("a.cpp") && it.contains("header.h")))
}

fn headers(contest: &Contest) -> usize {
    contest.files("target").iter().filter(|file| file.ends_with(".gch")).count()
}

/// Until the header is made and its maker has let go of its locks.
fn wait_for_header(contest: &Contest) {
    wait_until("the header is made", || headers(contest) > 0);
    for lock in contest.files("target/judge/background") {
        File::open(contest.path("target/judge/background").join(lock)).unwrap().lock().unwrap();
    }
}

#[test]
fn one_short_run_leads_to_a_header_that_never_changes_what_compiles() {
    if !installed("c++") {
        return;
    }
    let contest = contest();
    let check = |start: &str, verdict: &str, is_used: bool| {
        let (judged, used) = judge(&contest, start);
        judged.gives(verdict).never_says("invalid-pch");
        assert_eq!(used, is_used, "{start}");
    };
    check(INCLUDE, "AC", false);
    wait_for_header(&contest);
    check(&format!("// A comment.\n{INCLUDE}"), "AC", true);
    check(&format!("#define K 6\n{INCLUDE}"), "WA", false);
    check("", "CE", false);
    contest.write("src/k.h", "#define K 6\n");
    check(INCLUDE, "WA", false);
    std::fs::remove_file(contest.path("src/k.h")).unwrap();
    contest.write("src/bits/stdc++.h", "#include <stdio.h>\n#define K 6\n");
    check(INCLUDE, "WA", false);
    assert_eq!(headers(&contest), 1);
}

#[test]
fn a_change_to_a_file_in_the_header_reaches_a_program_that_was_built_with_it() {
    if !installed("c++") {
        return;
    }
    let contest = contest();
    judge(&contest, INCLUDE);
    wait_for_header(&contest);
    let (judged, used) = judge(&contest, INCLUDE);
    assert!(used, "{judged:?}");
    judged.gives("AC");
    contest.write("system/k.h", "#define K 6\n");
    contest.judge(&["--tests=t", "--solution=src/a.cpp", "--no-diagnose"]).gives("WA");
}
