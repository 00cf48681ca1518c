//! What is different on a Mac, imitated with stand-ins, and `CC` and `CXX`.

use crate::fixture::{Contest, JUDGE, Outcome};
use crate::zoo::cases;

const APPLE_CLANG: &str = r#"case $1 in --version) echo 'Apple clang version 16.0.0'; exit; esac
    echo "a.cpp:1:10: fatal error: 'bits/stdc++.h' file not found" >&2; exit 1"#;
const NO_JDK: &str =
    "echo 'The operation could not be completed. Unable to locate a Java Runtime.' >&2; exit 1";
const PRINT_WORD: &str = "#include <stdio.h>\nint main(void) { puts(WORD); }";

/// With `bin` as all of PATH.
fn judge(contest: &Contest, solution: &str, variables: &[(&str, &str)]) -> Outcome {
    let mut command = contest.command(&["--tests", "t", "--solution", solution, "--format=json"]);
    command.args(["--time-limit=20s", "--no-diagnose"]).env("PATH", contest.path("bin"));
    Outcome::of(command.envs(variables.iter().copied()))
}

/// A stand-in's script that runs `command` with the real PATH.
fn real(command: &str) -> String {
    format!("PATH='{}' exec {command} \"$@\"", std::env::var("PATH").unwrap())
}

/// A compiler under which a program prints `word`. It is the C compiler, which tests may rely on.
fn compiler_of(word: &str) -> String {
    let drop_cpp = r#"for word; do shift; case $word in c++) set -- "$@" c;; -std=*) ;; *) set -- "$@" "$word";; esac; done"#;
    format!("{drop_cpp}\n{}", real(&format!("cc '-DWORD=\"{word}\"'")))
}

#[test]
fn cc_and_cxx_choose_the_compiler_and_a_change_of_them_builds_again() {
    for (variable, solution) in [("CC", "a.c"), ("CXX", "a.cpp")] {
        let contest = cases(&[""]);
        contest.write(solution, PRINT_WORD).script("bin/right", &compiler_of("ok"));
        contest.script("bin/wrong", &compiler_of("no")).script("bin/cache", "exec \"$@\"");
        // Its path has a space.
        let whole = contest.path("bin/right").display().to_string();
        for (value, verdict) in [("right", "AC"), ("cache wrong", "WA"), (&whole, "AC")] {
            judge(&contest, solution, &[(variable, value)]).gives(verdict);
        }
        judge(&contest, solution, &[(variable, "gone")])
            .gives("JE")
            .says("cannot find `gone`")
            .says(&format!("change {variable}"));
    }
}

#[test]
fn an_empty_cc_is_none_and_a_build_in_the_settings_beats_cc() {
    let contest = cases(&[""]);
    contest.write("a.c", PRINT_WORD).script("bin/cc", &compiler_of("ok"));
    judge(&contest, "a.c", &[("CC", " ")]).gives("AC");
    judge(&contest, "a.c", &[("CC", "'cc")]).exits(2).says("CC has an unclosed quote");
    contest.write("judge.toml", "[languages.c]\nbuild = 'cc {sources} -o {program}'");
    judge(&contest, "a.c", &[("CC", "gone")]).gives("AC");
}

#[test]
fn the_newest_gcc_stands_in_for_apples_clang_and_for_no_other_compiler() {
    let contest = cases(&[""]);
    contest.write("a.cpp", PRINT_WORD).script("bin/c++", APPLE_CLANG);
    contest.script("bin/g++-9", &compiler_of("old")).script("bin/g++-15", &compiler_of("ok"));
    judge(&contest, "a.cpp", &[]).gives("AC");
    judge(&contest, "a.cpp", &[("CXX", "c++")]).gives("JE");
    contest.script("bin/c++", &compiler_of("own"));
    judge(&contest, "a.cpp", &[]).gives("WA").says("own");
}

#[test]
fn a_header_that_apples_clang_lacks_is_no_compile_error_and_has_a_remedy() {
    let contest = cases(&[""]);
    contest.write("a.cpp", "#include <bits/stdc++.h>\nint main() {}");
    contest.script("bin/c++", APPLE_CLANG).script("bin/brew", "exit 1");
    judge(&contest, "a.cpp", &[]).gives("JE").says("no <bits/stdc++.h>").says("brew install gcc");
    Outcome::of(contest.command(&["doctor", "--port=0"]).env("PATH", contest.path("bin")))
        .says("Apple clang version 16.0.0")
        .says("no <bits/stdc++.h>")
        .says("brew install gcc");
}

#[test]
fn a_stub_in_place_of_a_compiler_or_runtime_is_no_fault_of_the_solution() {
    let contest = cases(&[""]);
    contest.script("bin/javac", NO_JDK).script("bin/java", NO_JDK).script("bin/kotlinc", "");
    contest.script("bin/cc", "exit 1").script("bin/python3", "exit 1").script("bin/brew", "");
    for (solution, words) in [
        ("A.java", "Unable to locate a Java Runtime"),
        ("a.kt", "brew install --cask temurin"),
        ("a.c", "a working `cc`"),
        ("a.py", "brew install python"),
    ] {
        judge(contest.write(solution, "anything"), solution, &[]).gives("JE").says(words);
    }
    // It starts Java by itself.
    judge(contest.script("bin/kotlinc", NO_JDK).write("a.kt", ""), "a.kt", &[]).gives("JE");
}

#[test]
fn sixteen_dialogues_at_once_fit_under_a_low_soft_limit_on_files() {
    let contest = cases(&[""; 16]);
    contest.script("talk", "echo go; read reply; [ \"$reply\" = ok ]");
    contest.script("solve", "read word; sleep 0.3; echo ok");
    let mut shell = contest.program("sh");
    shell.args(["-c", "ulimit -Sn 64; exec \"$0\" \"$@\"", JUDGE, "--tests=t", "-j16"]);
    shell.args(["--command=./solve", "--interactor=talk", "--time-limit=20s"]);
    Outcome::of(&mut shell).exits(0).says("16 cases passed");
}

#[test]
#[cfg(any(target_os = "macos", feature = "posix-backend"))]
fn a_launcher_lets_go_of_a_pipe_that_it_inherited() {
    let contest = cases(&[""]);
    contest.script("s", "if (true >&7) 2>/dev/null; then echo leaked; else echo ok; fi");
    let mut shell = contest.program("sh");
    shell.args(["-c", "exec \"$0\" \"$@\" 7>&1", JUDGE, "--tests=t", "--command=./s"]);
    Outcome::of(&mut shell).exits(0);
}

#[test]
#[cfg(all(target_os = "linux", feature = "posix-backend"))]
fn every_program_is_linked_with_a_large_stack_and_no_library_is() {
    // As Apple's linker, but it refuses a program without the flag too.
    let linker = r#"case " $* " in
            *" --version "*) ;;
            *" -shared "*) case $* in *stack_size*) echo 'only for a main executable' >&2; exit 1; esac;;
            *stack_size,0x20000000*) ;;
            *) echo 'a small stack' >&2; exit 1;;
        esac
        for word; do shift; case $word in *stack_size*) ;; *) set -- "$@" "$word";; esac; done"#;
    let contest = Contest::workspace();
    let rust = "fn main() { println!(\"ok\") }";
    contest.script("bin/cc", &format!("{linker}\n{}", real("cc"))).case("testdata/a/1", "", "ok");
    contest
        .solution("a", rust)
        .write("loose.rs", rust)
        .write("a.c", PRINT_WORD.replace("WORD", "\"ok\""));
    let path = format!("{}:{}", contest.path("bin").display(), std::env::var("PATH").unwrap());
    let run = |args: &[&str]| {
        Outcome::of(contest.command(args).env("PATH", &path).env("JUDGE_LINK_AS_MACOS", "1"))
    };
    run(&["a", "--solution", "a.c"]).exits(0);
    run(&["a", "--solution", "loose.rs"]).exits(0);
    run(&["bundle", "a"]).exits(0);
    let manifest = contest.read("solutions/Cargo.toml");
    contest
        .write("solutions/Cargo.toml", manifest + "\n[dependencies.m]\npath = '../m'\n")
        .write("m/Cargo.toml", "[package]\nname = 'm'\nedition = '2021'\n[lib]\nproc-macro = true")
        .write("m/src/lib.rs", "");
    run(&["a"]).exits(0);
}

#[test]
fn recursion_may_go_deeper_than_the_limit_of_macos() {
    let contest = cases(&[""]);
    let source = "fn down(n: u32) -> u8 { let frame = std::hint::black_box([0; 100]);
            if n == 0 { 0 } else { down(n - 1) ^ std::hint::black_box(&frame)[0] } }
        fn main() { down(1_000_000); println!(\"ok\") }";
    contest.write("a.rs", source);
    contest
        .judge(&["--tests=t", "--solution=a.rs", "--time-limit=20s", "--memory-limit=512"])
        .gives("AC");
}
