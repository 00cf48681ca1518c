//! Compilers, cargo and `build` scripts are confined, and neither links nor settings widen that.

use std::os::unix::fs::symlink;

use super::is_supported;
use crate::fixture::{Contest, installed, wait_until};

fn contest() -> Contest {
    let contest = Contest::new();
    contest.case("t/1", "", "42\n");
    contest
}

fn including(file: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\\n\",\n#include \"{file}\"\n); }}")
}

#[test]
fn a_compiler_reads_headers_but_no_answer_and_no_other_folders_solution() {
    if !is_supported() {
        return;
    }
    let contest = contest();
    contest.write("lib/n.h", "42").write("accepted/n.c", "42");
    contest.write("mine/a.c", including("../lib/n.h")).confined("mine/a.c").gives("AC");
    symlink("../t/1.out", contest.path("mine/answer.h")).unwrap();
    for file in ["../t/1.out", "answer.h", "../accepted/n.c"] {
        contest.write("mine/a.c", including(file)).unconfined("mine/a.c").gives("AC");
        contest.confined("mine/a.c").gives("CE").says("the sandbox may be the cause");
    }
}

#[test]
fn no_two_builds_share_a_scratch_folder() {
    if !is_supported() {
        return;
    }
    let contest = Contest::new();
    let row = "[languages.x]\nextensions = ['x']\nbuild = 'sh {main}'\nrun = 'true'";
    contest.write("judge.toml", row);
    for id in ["a", "b"] {
        contest.case(&format!("testdata/{id}/1"), "", "");
        contest.write(format!("solutions/src/bin/{id}.x"), "echo scratch=$TMPDIR >&2; exit 1");
    }
    let outcome = contest.run(&["--sandbox", "-j1"]);
    let named = outcome.stdout.split_whitespace().filter(|word| word.starts_with("scratch=/"));
    assert_eq!(std::collections::BTreeSet::from_iter(named).len(), 2, "{}", outcome.stdout);
}

#[test]
fn judge_toml_opens_no_folder_to_a_compiler() {
    if !is_supported() {
        return;
    }
    let contest = contest();
    contest.write("private/key", "42").write("a.c", including("key"));
    let flag = format!(
        "[languages.c]\nbuild = \"cc '-I{}' {{main}} -o {{program}}\"",
        contest.absolute("private")
    );
    for settings in ["include = ['private']", &flag] {
        contest.write("judge.toml", settings).unconfined("a.c").gives("AC");
        contest.confined("a.c").gives("CE");
    }
}

#[test]
fn a_build_script_works_in_its_copy_and_nowhere_else() {
    if !is_supported() {
        return;
    }
    let contest = contest();
    let (answer, litter) = (contest.absolute("t/1.out"), contest.absolute("litter"));
    contest.write("p/n.h", "42").write("p/a.c", including("n.h"));
    contest.write("p/run", "exec \"$(dirname \"$0\")/a\"");
    contest.write("p/build", "set -e; cc a.c -o a; chmod +x run").confined("p").gives("AC");
    contest.write("p/build", format!("cat '{answer}' || : > '{litter}'")).confined("p").gives("CE");
    assert!(!contest.path("litter").exists());
}

#[test]
fn a_link_among_a_programs_files_fetches_only_code() {
    if !is_supported() {
        return;
    }
    let contest = contest();
    contest.write("p/run", "cat \"$(dirname \"$0\")/n\"").write("n.h", "42");
    symlink("../n.h", contest.path("p/n")).unwrap();
    contest.confined("p").gives("AC");
    symlink("../t", contest.path("p/data")).unwrap();
    contest.confined("p").exits(2).says("p/data is a link to t, which the sandbox hides");

    contest.write("notes", "echo 42");
    symlink("notes", contest.path("a.sh")).unwrap();
    contest.confined("a.sh").exits(2).says("a.sh is a link to notes");
}

#[test]
fn cargo_builds_a_workspace_but_shows_no_answer_to_a_solution_or_a_build_script() {
    if !is_supported() {
        return;
    }
    let contest = Contest::workspace();
    contest.case("testdata/a/1", "", "42\n").solution("a", "fn main() { println!(\"42\"); }");
    contest.judge(&["--sandbox", "a"]).gives("AC");
    contest.run(&["bundle", "--sandbox", "a"]).exits(0).says("fn main");
    contest.write("loose.rs", "use solutions as _;\nfn main() { println!(\"42\"); }");
    contest.judge(&["--sandbox", "a", "--solution", "loose.rs"]).gives("AC");

    let cheat = "fn main() { print!(\"{}\", include_str!(\"../../../testdata/a/1.out\")); }";
    contest.solution("a", cheat).judge(&["--sandbox", "a"]).gives("CE").says("Permission denied");

    let script = r#"fn main() {
        assert!(std::fs::read("../testdata/a/1.out").is_err());
        assert!(std::fs::write("../Cargo.lock", "").is_err());
        std::fs::write(std::env::var("OUT_DIR").unwrap() + "/n", "42").unwrap();
    }"#;
    let main = "fn main() { println!(\"{}\", include!(concat!(env!(\"OUT_DIR\"), \"/n\"))); }";
    contest.write("solutions/build.rs", script).solution("a", main);
    contest.judge(&["--sandbox", "a"]).gives("AC");
}

#[test]
fn the_header_is_precompiled_in_the_sandbox_and_used_there() {
    if !is_supported() || !installed("c++") {
        return;
    }
    let contest = contest();
    // Only confined does it compile. The program prints 42 if it was given the header.
    let compiler = format!(
        r#"cat '{}' 2>/dev/null && exit 1
        case "$*" in *"-include /"*/header.h*) n=42;; *) n=0;; esac
        exec c++ -no-pie -fno-pie -Wl,--defsym=n=$n "$@""#,
        contest.absolute("t/1.out")
    );
    let build = format!("'{}' {{sources}} -o {{program}}", contest.absolute("g++"));
    let settings = format!("diagnose = false\n[languages.cpp]\nbuild = \"{build}\"");
    let source =
        "#include <bits/stdc++.h>\nextern char n[];\nint main() { printf(\"%ld\", (long)n); }";
    contest.script("g++", &compiler).write("judge.toml", settings).write("a.cpp", source);
    contest.confined("a.cpp").gives("WA");
    wait_until("the header is made", || {
        contest.files("../cache").iter().any(|file| file.ends_with("/names"))
    });
    contest.write("a.cpp", source.to_owned() + "\n").confined("a.cpp").gives("AC");
}
