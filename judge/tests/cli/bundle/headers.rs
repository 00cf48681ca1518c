//! C and C++: the user's headers are inlined.

use crate::fixture::{Contest, Outcome, installed};

const MAIN: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", VALUE); }\n";

fn contest() -> Contest {
    let contest = Contest::workspace();
    contest.write("judge.toml", "include = ['lib']").write("problems/a/problem.toml", "");
    contest
}

fn bundle(contest: &Contest, file: &str, flags: &[&str]) -> Outcome {
    contest.run(&[&["bundle", "a", "--solution", file], flags].concat())
}

fn output_of(bundle: &str) -> String {
    let alone = Contest::new();
    Outcome::of(alone.write("main.c", bundle).program("cc").arg("main.c")).exits(0);
    Outcome::of(&mut alone.program(alone.path("a.out").to_str().unwrap())).stdout
}

#[test]
fn each_header_is_inlined_once_from_wherever_the_compiler_finds_it() {
    let contest = contest();
    let includes =
        "#include \"near.h\"\n # include \"guarded.h\" // again\n/*\n#include \"near.h\"\n*/";
    contest
        .write(
            "lib/deep/once.h",
            "#pragma once\n#include \"../guarded.h\"\nint once = 2; // no line end",
        )
        .write(
            "lib/guarded.h",
            "#ifndef G\n#define G\n#include <deep/once.h>\nint guarded = 1;\n#endif\n",
        )
        .write("near.h", "#include <deep/once.h>\n#define VALUE once + guarded\n")
        .write("a.c", format!("{includes}\n{MAIN}"));
    let text = bundle(&contest, "a.c", &[]).exits(0).says("built alone").stdout.clone();
    for once in ["int once", "int guarded", "#define VALUE"] {
        assert_eq!(text.matches(once).count(), 1, "{text}");
    }
    assert_eq!(output_of(&text), "3");
}

#[test]
fn a_header_that_was_included_under_a_condition_is_not_lost() {
    let contest = contest();
    contest.write("v.h", "#pragma once\nenum { VALUE = 4 };\n");
    for condition in ["#if 0", "#if 1"] {
        contest.write(
            "a.c",
            format!("{condition}\n#include \"v.h\"\n#endif\n#include \"v.h\"\n{MAIN}"),
        );
        assert_eq!(output_of(&bundle(&contest, "a.c", &[]).exits(0).stdout), "4");
    }
}

#[test]
fn a_header_that_is_used_only_if_it_exists_stays_behind() {
    let contest = contest();
    let choice =
        "#if __has_include(\"debug.h\")\n#include \"debug.h\"\n#else\n#define VALUE 0\n#endif";
    contest.write("debug.h", "#define VALUE 11\n").write("a.c", format!("{choice}\n{MAIN}"));
    assert_eq!(
        output_of(&bundle(&contest, "a.c", &[]).exits(0).never_says("VALUE 11").stdout),
        "0"
    );
}

#[test]
fn atcoders_headers_are_inlined_only_where_the_online_judge_lacks_them() {
    if !installed("c++") {
        return;
    }
    let contest = contest();
    contest
        .write("lib/atcoder/dsu", "#include \"atcoder/dsu.hpp\"\n")
        .write("lib/atcoder/dsu.hpp", "#define VALUE 6\n")
        .write(
            "a.cpp",
            format!("#if __has_include(<atcoder/dsu>)\n#include <atcoder/dsu>\n#endif\n{MAIN}"),
        );
    assert_eq!(
        bundle(&contest, "a.cpp", &["--to", "atcoder"]).exits(0).stdout,
        contest.read("a.cpp")
    );
    assert_eq!(output_of(&bundle(&contest, "a.cpp", &["--to", "codeforces"]).exits(0).stdout), "6");
}

#[test]
fn headers_are_minified_when_only_that_fits_and_keep_their_notices() {
    let contest = contest();
    let header = format!("// Copyright Ada\n  #define VALUE 1 /* {} */\n", "wordy ".repeat(300));
    contest.write("v.h", header).write("a.c", format!("// Mine.\n#include \"v.h\"\n{MAIN}"));
    contest.write(
        "judge.toml",
        "[judges.small]\nsource-limit = '1KiB'\n[judges.tiny]\nsource-limit = '50B'",
    );
    bundle(&contest, "a.c", &[]).exits(0).says("wordy");
    for flags in [&["--minify"][..], &["--to", "small"]] {
        let expected = format!("// Mine.\n// Copyright Ada\n#define VALUE 1\n{MAIN}");
        assert_eq!(bundle(&contest, "a.c", flags).exits(0).stdout, expected);
    }
    bundle(&contest, "a.c", &["--to", "tiny"]).exits(2).says("v.h: included by a.c");
}

#[test]
fn nothing_is_printed_unless_it_builds_alone() {
    let contest = contest();
    contest
        .write("lib/v.h", "#define VALUE 1\n")
        .write("a.c", format!("#define NAME \"v.h\"\n#include NAME\n{MAIN}"));
    assert_eq!(bundle(&contest, "a.c", &[]).exits(2).says("v.h").stdout, "");
    contest.write("a.c", "#include \"a.c\"\n");
    bundle(&contest, "a.c", &[]).exits(2).says("200 levels");
    bundle(&contest, "a.c", &["--edition", "2021"]).exits(2).says("is for Rust");
}
