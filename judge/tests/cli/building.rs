//! Building with cargo: CE, staleness, and the closer look at a Rust failure.

use std::fs::File;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::fixture::{Contest, Outcome};

fn printing(expression: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {expression}); }}\n")
}

/// A workspace with a library of one line, which builds sooner than the real one.
fn workspace() -> Contest {
    let contest = Contest::workspace();
    contest.write("solutions/src/lib.rs", "pub const N: i32 = 1;");
    contest
}

/// As `mv`, `cp -p` or unzip would.
fn move_in(contest: &Contest, name: &str, content: &str) {
    contest.write(name, content);
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    File::open(contest.path(name)).unwrap().set_modified(long_ago).unwrap();
}

#[test]
fn a_solution_that_does_not_compile_is_ce_alone_and_its_old_binary_is_not_run() {
    let contest = workspace();
    contest.solution("a", &printing("1")).solution("b", &printing("1"));
    contest.case("testdata/a/1", "", "1").case("testdata/a/2", "", "1").case(
        "testdata/b/1",
        "",
        "1",
    );
    contest.judge(&[]).gives("AC AC AC");
    contest.solution("a", &printing("nonesuch"));
    contest.judge(&[]).gives("CE CE AC").exits(1);
    assert_eq!(contest.run(&[]).stdout.matches("cannot find value `nonesuch`").count(), 1);

    contest.write("solutions/src/lib.rs", "pub const N: i32 = broken;");
    contest.judge(&[]).gives("CE CE CE");
    assert_eq!(contest.run(&[]).stdout.matches("cannot find value `broken`").count(), 1);
    contest.write("solutions/Cargo.toml", "[package");
    contest.run(&[]).exits(2).says("Cargo.toml");
}

#[test]
fn a_source_that_is_moved_in_with_an_old_time_is_built_again() {
    let contest = workspace();
    let source = printing("solutions::N + include!(\"../../../a part\")");
    contest
        .solution("a", &source)
        .write("a part", "1")
        .case("testdata/a/1", "", "2")
        .write("loose.rs", printing("solutions::N + 1"));
    let changes = [
        ("solutions/src/bin/a.rs", printing("3"), source.as_str()),
        ("solutions/src/lib.rs", "pub const N: i32 = 2;".to_owned(), "pub const N: i32 = 1;"),
        ("a part", "2".to_owned(), "1"),
    ];
    contest.judge(&["a", "--solution", "loose.rs"]).gives("AC");
    contest.judge(&[]).gives("AC");
    for (name, wrong, right) in changes {
        move_in(&contest, name, &wrong);
        contest.judge(&["--no-diagnose"]).gives("WA");
        if name.ends_with("lib.rs") {
            contest.judge(&["a", "--solution", "loose.rs", "--no-diagnose"]).gives("WA");
        }
        move_in(&contest, name, right);
        contest.judge(&[]).gives("AC");
    }
}

#[test]
fn a_second_run_builds_nothing_and_a_damaged_cache_is_only_a_miss() {
    let contest = workspace();
    contest.solution("a", &printing("1")).case("testdata/a/1", "", "1");
    let built =
        || contest.path("target/judge/cargo/release/a").metadata().unwrap().modified().unwrap();
    contest.judge(&[]).gives("AC");
    let first = built();
    contest.judge(&[]).gives("AC");
    assert_eq!(built(), first);
    for folder in ["records", "entries", "history"] {
        let files =
            walkdir::WalkDir::new(contest.path("target/judge").join(folder)).into_iter().flatten();
        files
            .filter(|entry| entry.file_type().is_file())
            .for_each(|entry| _ = contest.write(entry.path(), "damaged"));
    }
    contest.judge(&["--changed"]).gives("AC").never_says("reused");
}

#[test]
fn a_judge_keeps_its_own_program_while_a_second_builds_another() {
    let contest = workspace();
    let waiting = "fn main() {
        let folder = std::path::PathBuf::from(std::env::var_os(\"MARKS\").unwrap());
        std::fs::write(folder.join(\"started\"), \"\").unwrap();
        (0..5000).find(|_| { std::thread::sleep(std::time::Duration::from_millis(10)); folder.join(\"go\").exists() });
        println!(\"1\");
    }";
    contest.solution("a", waiting).case("testdata/a/1", "", "1").case("testdata/a/2", "", "1");
    let mut first = contest.command(&["-j1", "--time-limit=60s", "--format=json"]);
    let first = first.env("MARKS", &contest.root).stdout(Stdio::piped()).spawn().unwrap();
    crate::fixture::wait_until("the first judge runs", || contest.path("started").exists());
    let second = contest.solution("a", &printing("2")).judge(&["--no-diagnose"]);
    contest.write("go", "");
    Outcome::from(first.wait_with_output().unwrap()).gives("AC AC");
    second.gives("WA WA");
}

#[test]
fn an_overflow_behind_a_wrong_answer_is_found_and_changes_no_verdict() {
    let contest = workspace();
    let source = "fn main() {\n    eprintln!(\"a trace\");\n    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();\n    println!(\"{}\", n * n);\n}\n";
    contest.solution("a", source).case("testdata/a/1", "2", "4").case(
        "testdata/a/2",
        "100000",
        "10000000000",
    );
    let finding = "attempt to multiply with overflow at solutions/src/bin/a.rs:4";
    contest.judge(&[]).gives("AC WA").says(finding).says("4 | println!");
    contest.run(&[]).exits(1).says(finding);
    contest.judge(&["--no-diagnose"]).gives("AC WA").never_says("with overflow");
    contest.judge(&["--debug"]).gives("AC RE").says(finding);
    contest.run(&["--debug", "--case", "1"]).exits(0).says("a trace");
    contest.run(&["--case", "1"]).exits(0).never_says("a trace");
}

#[test]
fn a_rust_file_needs_no_workspace_and_its_stack_overflow_is_recognised() {
    let contest = Contest::new();
    let source = "fn f(n: u64) -> u64 { std::hint::black_box(f(std::hint::black_box(n + 1))) ^ n }\nfn main() { println!(\"{}\", f(0)); }";
    contest.write("my file.rs", source).case("t/1", "", "1");
    let outcome =
        contest.run(&["--tests", "t", "--solution", "my file.rs", "--memory-limit", "16MiB"]);
    outcome.exits(1).says("stack overflow");
}

#[test]
fn a_binary_that_would_stop_cargo_is_named() {
    let contest = workspace();
    contest.solution("build", "fn main() {}");
    contest.run(&[]).exits(2).says("solutions/src/bin/build.rs").says("try `build-1`");
}

#[test]
fn a_loose_file_can_use_the_library_although_the_workspace_aborts_on_panic() {
    let contest = workspace();
    let manifest = contest.read("Cargo.toml");
    let aborting = manifest.replace("[profile.release]", "[profile.release]\npanic = 'abort'");
    assert_ne!(aborting, manifest);
    contest
        .write("Cargo.toml", aborting)
        .write("a.rs", printing("solutions::N"))
        .case("t/1", "", "1");
    contest.judge(&["--tests", "t", "--solution", "a.rs"]).gives("AC");
}
