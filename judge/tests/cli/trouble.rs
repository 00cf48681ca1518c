//! The judge's own trouble is JE or exit 2 with the cause, never the solution's fault.

use std::os::unix::fs::symlink;

use crate::fixture::{Contest, JUDGE, Outcome};
use crate::zoo::cases;

/// Runs the judge under a limit of the shell's.
fn limited(contest: &Contest, limit: &str, args: &[&str]) -> Outcome {
    let script = format!("ulimit {limit}; exec \"$0\" \"$@\"");
    Outcome::of(contest.program("sh").args(["-c", &script, JUDGE]).args(args))
}

#[test]
fn a_file_that_cannot_be_read_is_je_for_its_case_alone() {
    let contest = cases(&[""]);
    contest.write("t/1.in", "").write("t/2.out", "ok\n").write("t/3.out", "ok\n");
    symlink("gone", contest.path("t/1.out")).unwrap();
    symlink("2.in", contest.path("t/2.in")).unwrap();
    Outcome::of(contest.program("mkfifo").arg("t/3.in")).exits(0);
    let outcome = contest.judge(&["--tests", "t", "--command", "echo ok"]);
    outcome
        .gives("AC JE JE JE")
        .exits(2)
        .says("cannot read t/1.out")
        .says("t/3.in is not a regular file");
}

#[test]
fn no_room_for_scratch_files_is_je() {
    let contest = cases(&[""]);
    let args = ["--tests", "t", "--command", "head -c 3000000 /dev/zero", "--format=json"];
    limited(&contest, "-f 100", &args).gives("JE").exits(2).says("cannot write");
    Outcome::of(contest.command(&args).env("TMPDIR", contest.path("gone")))
        .gives("JE")
        .says("TMPDIR");
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_exit_2() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let contest = cases(&[""]);
    Outcome::of(contest.command(&["--tests", "t", "--command", "echo ok"]).stdout(full))
        .exits(2)
        .says("No space left");
}

#[test]
fn too_few_file_descriptors_is_never_the_solutions_fault() {
    let contest = cases(&["", "", "", ""]);
    let mut statuses = Vec::new();
    for limit in (5..30).chain([100]) {
        let outcome = limited(
            &contest,
            &format!("-n {limit}"),
            &["--tests", "t", "--command", "echo ok", "-j2"],
        );
        if outcome.status != Some(0) {
            outcome
                .exits(2)
                .says("ulimit -n")
                .never_says("RE ")
                .never_says("WA ")
                .never_says("panicked");
        }
        statuses.push(outcome.status);
    }
    assert_eq!((statuses[0], statuses[statuses.len() - 1]), (Some(2), Some(0)));
}

#[test]
fn a_missing_cargo_or_compiler_is_named_with_what_needed_it() {
    let contest = Contest::workspace();
    contest
        .solution("a", "fn main() {}")
        .case("testdata/a/1", "", "")
        .write("b.cpp", "int main() {}");
    let bare =
        |args: &[&str]| Outcome::of(contest.command(args).env("PATH", contest.path("nowhere")));
    bare(&[]).exits(2).says("cannot find `cargo`");
    bare(&["a", "--solution", "b.cpp"]).exits(2).says("cannot find `c++`, which b.cpp needs");
}

#[test]
fn a_command_that_cannot_start_is_exit_2_with_the_remedy() {
    let contest = cases(&[""]);
    contest.write("plain", "#!/bin/sh\n").script("crlf", "").write("crlf", "#!/bin/sh\r\n");
    for (command, remedy) in [
        ("nonesuch", "PATH"),
        ("./plain", "chmod +x"),
        ("./crlf", "CRLF"),
        ("'a", "unclosed quote"),
    ] {
        contest.run(&["--tests", "t", "--command", command]).exits(2).says(remedy);
    }
}

#[test]
fn a_launcher_that_is_killed_costs_one_case() {
    let contest = cases(&["kill", "", ""]);
    contest.script("s", "read word; if [ \"$word\" = kill ]; then kill -9 $PPID; fi; echo ok");
    contest.judge(&["--tests", "t", "--command", "./s", "-j1"]).gives("JE AC AC");
}

#[test]
fn a_launcher_that_is_killed_costs_one_build() {
    let contest = Contest::new();
    let row = "[languages.x]\nextensions = ['x']\nbuild = 'sh {main}'\nrun = 'true'";
    contest.write("judge.toml", row).case("testdata/a/1", "", "").case("testdata/b/1", "", "");
    contest.write("solutions/src/bin/a.x", "kill -9 $PPID").write("solutions/src/bin/b.x", "true");
    contest.judge(&["-j1"]).gives("JE AC");
}

#[test]
fn a_compiler_whose_wrapper_is_broken_is_no_compile_error() {
    let contest = Contest::new();
    contest.case("t/1", "", "").write("a.x", "").script("wrapper", "exec /no/such/compiler");
    let build = format!("\"{}\" {{main}}", contest.path("wrapper").display());
    let row = format!("[languages.x]\nextensions = ['x']\nbuild = '{build}'\nrun = '{{program}}'");
    contest.write("judge.toml", row);
    contest.judge(&["--tests", "t", "--solution", "a.x"]).gives("JE").says("/no/such/compiler");
}

#[test]
fn a_stack_that_the_system_holds_down_is_named() {
    let args = ["--tests", "t", "--solution", &crate::zoo::zoo("recurse")];
    limited(&cases(&["50"]), "-s 8192", &args)
        .exits(1)
        .says("`ulimit -Hs` holds the stack to 8 MiB");
}

#[test]
fn an_empty_tmpdir_counts_as_none() {
    let contest = cases(&[""]);
    contest.write("a.rs", "fn main() { println!(\"ok\") }");
    let mut judge = contest.command(&["--tests", "t", "--solution", "a.rs", "--format=json"]);
    Outcome::of(judge.env("TMPDIR", "")).gives("AC");
}

#[test]
fn a_compiler_that_could_not_fork_is_no_compile_error() {
    let contest = Contest::new();
    contest.case("t/1", "", "").write("a.x", "");
    let build = format!("\"{}\" {{main}}", contest.path("compiler").display());
    let row = format!("[languages.x]\nextensions = ['x']\nbuild = '{build}'\nrun = '{{program}}'");
    contest.write("judge.toml", row);
    for said in [
        "cc: fatal error: cannot execute cc1: vfork: Resource temporarily unavailable",
        "java.lang.OutOfMemoryError: unable to create native thread",
        "sh: 1: Cannot fork",
    ] {
        contest.script("compiler", &format!("echo '{said}' >&2; exit 1"));
        contest.judge(&["--tests", "t", "--solution", "a.x"]).gives("JE").says("ulimit -u");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_judge_that_may_start_nothing_names_the_limit() {
    use std::os::unix::process::CommandExt;

    if !crate::fixture::installed("prlimit") {
        return;
    }
    let contest = cases(&[""]);
    // The limit does not bind root, and another user may not reach the judge where it was built.
    let is_root = rustix::process::getuid().is_root();
    Outcome::of(contest.program("cp").args([JUDGE, "judge"])).exits(0);
    Outcome::of(contest.program("chmod").args(["-R", "a+rwX", ".."])).exits(0);
    contest.write("a.c", "int main() {}");
    for solution in [["--command", "echo ok"], ["--solution", "a.c"]] {
        let mut judge = contest.program("prlimit");
        judge.args(["--nproc=1", "./judge", "--tests", "t"]).args(solution);
        if is_root {
            judge.uid(65534).gid(65534);
        }
        Outcome::of(&mut judge).exits(2).says("ulimit -u").never_says("panicked");
    }
}
