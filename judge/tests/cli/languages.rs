//! Solutions and tools in other languages, and their cache.

use crate::fixture::{Contest, Outcome, installed};

fn contest() -> Contest {
    let contest = Contest::new();
    contest.case("t/1", "", "3\n");
    contest
}

fn judge(contest: &Contest, solution: &str) -> Outcome {
    contest.judge(&["--tests", "t", "--solution", solution, "--time-limit", "20s"])
}

const PRINT_N: &str = "int printf(const char *, ...);\nint main(void) { printf(\"%d\\n\", N); }\n";

#[test]
fn a_build_is_reused_until_a_header_a_flag_or_the_compiler_changes() {
    let contest = contest();
    contest
        .write("src/a.c", format!("#include \"../n $.h\"\n{PRINT_N}"))
        .write("n $.h", "#define N 3")
        .write("version", "1");
    contest.script("counting-cc", "echo >> \"$(dirname \"$0\")/builds\"; exec cc \"$@\"");
    let configure = |flag: &str| {
        let (compiler, version) = (contest.path("counting-cc"), contest.path("version"));
        let build = format!("'{}' {flag} {{sources}} -o {{program}}", compiler.display());
        let row = format!("build = \"{build}\"\nversion = \"cat '{}'\"", version.display());
        contest.write("judge.toml", format!("[languages.c]\n{row}"));
    };
    let builds_after = |verdict: &str| {
        judge(&contest, "src/a.c").gives(verdict);
        contest.read("builds").len()
    };
    configure("-O0");
    assert_eq!([builds_after("AC"), builds_after("AC")], [1, 1]);
    contest.write("n $.h", "#define N 4");
    assert_eq!(builds_after("WA"), 2);
    configure("-O1");
    assert_eq!(builds_after("WA"), 3);
    contest.write("version", "2");
    assert_eq!([builds_after("WA"), builds_after("WA")], [4, 4]);
}

#[test]
fn a_folder_is_one_program_and_every_files_headers_are_followed() {
    let contest = contest();
    contest
        .write("p/main.c", format!("int n(void);\n#define N n()\n{PRINT_N}"))
        .write("judge.toml", "include = ['lib']");
    contest
        .write("p/a.c", "#include <n.h>\nint n(void) { return N; }")
        .write("lib/n.h", "#define N 3");
    judge(&contest, "p").gives("AC");
    contest.write("lib/n.h", "#define N 4");
    judge(&contest, "p").gives("WA");
    contest.write("lib/n.h", "#error no such luck");
    judge(&contest, "p").gives("CE").says("no such luck");
}

#[test]
fn build_and_run_scripts_work_in_a_copy() {
    let contest = contest();
    contest
        .write("p/build", "#!/bin/sh\necho 3 > made")
        .write("p/run", "#!/bin/sh\ncat \"$(dirname \"$0\")/made\"");
    judge(&contest, "p").gives("AC");
    assert!(!contest.path("p/made").exists());
    contest
        .write("p/build", "#!/bin/sh\nsleep 50")
        .write("judge.toml", "build-time-limit = '300ms'");
    judge(&contest, "p").gives("CE").says("build-time-limit");
}

#[test]
fn judge_toml_adds_a_language() {
    let contest = contest();
    contest.write("a.txt", "3\n");
    judge(&contest, "a.txt").exits(2).says("cannot tell which language a.txt is in");
    contest.write("judge.toml", "[languages.text]\nextensions = ['txt']\nrun = 'cat {main}'");
    judge(&contest, "a.txt").gives("AC");
    contest.write("judge.toml", "[languages.text]\nextensions = ['txt']\nrun = 'cat {mian}'");
    judge(&contest, "a.txt").exits(2).says("did you mean `main`?");
}

#[test]
fn cpp_is_judged() {
    if installed("c++") {
        judge(contest().write("a.CPP", "#include <cstdio>\nint main() { auto n = [] { return 3; }; std::printf(\"%d\", n()); }"), "a.CPP").gives("AC");
    }
}

#[test]
fn python_sees_its_modules_change_and_a_syntax_error_is_ce() {
    if installed("python3") {
        let contest = contest();
        contest.write("a.py", "import part\nprint(part.N)").write("part.py", "N = 3");
        judge(&contest, "a.py").gives("AC");
        judge(contest.write("part.py", "N = 4"), "a.py").gives("WA");
        judge(contest.write("a.py", "print("), "a.py").gives("CE").says("SyntaxError");
        assert!(!contest.path("__pycache__").exists());
    }
}

#[test]
fn java_needs_no_matching_file_name_and_its_heap_follows_the_memory_limit() {
    if installed("javac") {
        let contest = contest();
        let source =
            "public class Main { static byte[] kept; public static void main(String[] args) {
            for (int i = 0; i < 4000; i++) kept = new byte[100_000];
            System.out.println(Runtime.getRuntime().maxMemory() / (80 << 20)); } }";
        judge(contest.write("my-solution.java", source), "my-solution.java").gives("AC");
        let small = [
            "--tests",
            "t",
            "--solution",
            "my-solution.java",
            "--time-limit",
            "20s",
            "--memory-limit",
            "128MiB",
        ];
        contest.judge(&small).gives("WA").says("found `1`");
    }
}

#[test]
fn kotlin_is_judged() {
    if installed("kotlinc") {
        judge(contest().write("a.kt", "fun main() { println(1 + 2) }"), "a.kt").gives("AC");
    }
}

#[test]
fn changed_reuses_a_pass_only_while_all_that_it_depends_on_is_the_same() {
    let contest = contest();
    contest.write("a.c", format!("#define N 3\n{PRINT_N}")).case("t/2", "", "4\n");
    let reused = |flags: &[&str]| {
        let report = contest
            .judge(&[&["--tests", "t", "--solution", "a.c", "--changed"], flags].concat())
            .json();
        assert!(report["results"][1]["reused"].is_null(), "a failure was reused");
        report["results"][0]["reused"] == true
    };
    assert_eq!([reused(&[]), reused(&[])], [false, true]);
    for (name, content) in [
        ("t/1.in", "x".to_owned()),
        ("t/1.out", "3".to_owned()),
        ("a.c", format!("#define N 3\nint pad = 1;\n{PRINT_N}")),
    ] {
        contest.write(name, content);
        assert_eq!([reused(&[]), reused(&[])], [false, true], "{name}");
    }
    contest.write("check.c", "int main(void) { return 1; }");
    for flag in ["--time-limit=3s", "--memory-limit=99MiB", "--compare=tokens", "--checker=check.c"]
    {
        reused(&[]);
        assert!(!reused(&[flag]), "{flag}");
    }
    reused(&[]);
    for (format, mark) in
        [("human", "(1 reused)"), ("html", "(1 reused)"), ("junit", "reused from")]
    {
        contest.run(&["--tests=t", "--solution=a.c", "--changed", "--format", format]).says(mark);
    }
}

#[test]
fn changed_runs_a_pass_near_a_limit_and_any_command_again() {
    let contest = crate::zoo::cases(&["255"]);
    let slow = crate::zoo::zoo("compute");
    for solution in [["--solution", &slow], ["--command", "echo ok"]] {
        let args =
            [&["--tests", "t", "--changed", "--time-limit", "300ms"], &solution[..]].concat();
        contest.judge(&args).gives("AC");
        contest.judge(&args).gives("AC").never_says("\"reused\"");
    }
}

#[test]
fn a_missing_compiler_is_named_with_what_needed_it() {
    let contest = contest();
    contest.write("judge.toml", "[languages.c]\nbuild = 'no-such-cc {sources}'").write("a.c", "");
    judge(&contest, "a.c").exits(2).gives("JE").says("`no-such-cc`, which a.c needs");
    let args = ["--tests", "t", "--command", "true", "--checker", "a.c"];
    contest.judge(&args).exits(2).gives("JE").says("`no-such-cc`, which a.c needs");
}

#[test]
fn testlib_comes_from_beside_the_source_or_an_include_path() {
    let contest = contest();
    contest.write("p/a.c", format!("#include \"testlib.h\"\n{PRINT_N}"));
    judge(&contest, "p/a.c").gives("CE").says("`include` in judge.toml");
    contest.write("inc/testlib.h", "#define N 3").write("judge.toml", "include = ['inc']");
    judge(&contest, "p/a.c").gives("AC");
    judge(contest.write("p/testlib.h", "#define N 4"), "p/a.c").gives("WA");
}

#[test]
fn a_folder_of_rust_python_or_java_starts_at_its_main_and_follows_its_other_files() {
    let java = "package p; class Main { public static void main(String[] args) {
        System.out.println(Part.n); } }";
    let rust = "mod part; fn main() { println!(\"{}\", part::X) }";
    let programs = [
        ("rustc", ["main.rs", rust], ["part.rs", "pub const X: u8 = #;"]),
        ("python3", ["__main__.py", "import part"], ["part.py", "print(#)"]),
        (
            "javac",
            ["Main.java", java],
            ["Part.java", "package p; class Part { static int n = #; }"],
        ),
    ];
    for (_, main, part) in programs.into_iter().filter(|(compiler, ..)| installed(compiler)) {
        let contest = contest();
        contest.write(format!("p/{}", main[0]), main[1]);
        for (number, verdict) in [("3", "AC"), ("4", "WA")] {
            contest.write(format!("p/{}", part[0]), part[1].replace('#', number));
            judge(&contest, "p").gives(verdict);
        }
    }
}

#[test]
fn programs_are_built_at_the_same_time() {
    let contest = contest();
    // Each build can succeed only while the other is under way.
    for (own, other, run) in [("p", "checker", "echo 3"), ("checker", "p", "exit 0")] {
        let [mine, theirs] = [own, other].map(|name| contest.path(format!("{name}.began")));
        let build = format!(
            "#!/bin/sh\n: > '{}'\nfor _ in $(seq 400); do [ -e '{}' ] && exit; sleep 0.1; done; exit 1",
            mine.display(),
            theirs.display()
        );
        contest.write(format!("{own}/build"), build).script(&format!("{own}/run"), run);
    }
    let args = ["--tests", "t", "--solution", "p", "--checker", "checker", "-j2"];
    contest.judge(&args).gives("AC");
}

#[test]
fn no_more_compilers_and_solutions_run_at_once_than_there_are_workers() {
    let contest = Contest::new();
    let marks = contest.path("marks");
    let marks = marks.display();
    let busy = format!("echo + >> '{marks}'; sleep 0.1; echo - >> '{marks}'");
    contest.script("busy", &busy).case("testdata/p/1", "", "");
    let busy = contest.path("busy");
    let row = format!("extensions = ['fake']\nbuild = \"'{0}'\"\nrun = \"'{0}'\"", busy.display());
    contest.write("judge.toml", format!("[languages.fake]\n{row}"));
    for workers in [1, 3] {
        for name in 0..6 {
            contest
                .write(format!("problems/p/submissions/accepted/{name}.fake"), workers.to_string());
        }
        contest.write("marks", "").judge(&["verify", &format!("-j{workers}")]).exits(0);
        let (mut running, mut most) = (0, 0);
        for mark in contest.read("marks").lines() {
            running += if mark == "+" { 1 } else { -1 };
            most = running.max(most);
        }
        assert!(contest.read("marks").lines().count() >= 24 && most <= workers, "{most} at once");
    }
}

#[test]
fn a_header_that_appears_or_a_variable_that_changes_causes_a_new_build() {
    let contest = contest();
    let choice = "#if __has_include(\"local.h\")\n#define N 4\n#else\n#define N 3\n#endif";
    judge(contest.write("a.c", format!("{choice}\n{PRINT_N}")), "a.c").gives("AC");
    judge(contest.write("local.h", ""), "a.c").gives("WA");

    contest.write("a.rs", r#"fn main() { print!("{}", option_env!("VALUE").unwrap_or("3")) }"#);
    judge(&contest, "a.rs").gives("AC");
    let mut command = contest.command(&["--tests", "t", "--solution", "a.rs", "--no-diagnose"]);
    Outcome::of(command.env("VALUE", "4")).exits(1);
}

#[test]
fn a_script_that_may_load_other_code_is_never_reused() {
    let contest = contest();
    let load = format!(". '{}'", contest.path("far/away").display());
    contest.write("judge.toml", "[languages.shell]\nextensions = ['she']\nrun = 'sh {main}'");
    contest.write("p/run", format!("#!/bin/sh\n{load}")).write("q/a.she", load);
    for (code, verdict) in [("echo 3", "AC"), ("echo 4", "WA")] {
        contest.write("far/away", code);
        for solution in ["p", "q/a.she"] {
            contest.judge(&["--tests=t", "--changed", "--solution", solution]).gives(verdict);
        }
    }
}

#[test]
fn python_finds_its_modules_and_a_pass_is_not_reused_after_one_has_changed() {
    if !installed("python3") {
        return;
    }
    let contest = contest();
    let (graph, print) = (contest.path("lib/graph"), "from g import x; print(x)");
    let beside = "import os, sys; sys.path.append(os.path.dirname(__file__) + '/lib/graph')";
    contest
        .write("nested.py", "from lib.graph.g import x; print(x)")
        .write("by_path.py", format!("{beside}; from g import x; print(x)"))
        .write("by_name.py", format!("from sys import path; path.append({graph:?}); {print}"))
        .write("by_site.py", format!("import site; site.addsitedir({graph:?}); {print}"))
        .write("by_variable.py", "from g import x; print(x)");
    for (value, status) in [("x = 3", 0), ("x = 40", 1)] {
        contest.write("lib/graph/g.py", value);
        for name in ["nested.py", "by_path.py", "by_name.py", "by_site.py", "by_variable.py"] {
            let mut command = contest.command(&["--tests", "t", "--changed", "--solution", name]);
            command.env_remove("PYTHONPATH");
            if name == "by_variable.py" {
                command.env("PYTHONPATH", contest.path("lib/graph"));
            }
            Outcome::of(&mut command).exits(status).never_says("ModuleNotFound");
        }
    }
}

#[test]
fn python_runs_where_it_lies_with_its_data_and_leaves_nothing() {
    if installed("python3") {
        let contest = contest();
        let prelude =
            "import os, sys; here = os.path.dirname(__file__); sys.path.append(here + '/../lib')";
        contest.write("s/prelude.py", prelude).write("s/table.txt", "2");
        contest.write("s/a.py", "from prelude import here\nfrom far import n\nprint(n + int(open(here + '/table.txt').read()))");
        for (module, verdict) in [("n = 1", "AC"), ("n = 2", "WA")] {
            contest.write("lib/far.py", module);
            contest.judge(&["--tests=t", "--changed", "--solution=s/a.py"]).gives(verdict);
        }
        assert_eq!(contest.files("s"), ["a.py", "prelude.py", "table.txt"]);
        assert_eq!(contest.files("lib"), ["far.py"]);
    }
}

#[test]
fn pypy_runs_what_asks_for_it_and_a_stand_in_is_named() {
    if !installed("python3") || !installed("pypy3") {
        return;
    }
    let contest = contest();
    let source = "import sys; print(3 if sys.implementation.name == 'pypy' else 4)";
    contest.write("a.py", format!("#!/usr/bin/env pypy3\n{source}")).write("plain.py", source);
    judge(&contest, "a.py").gives("AC").never_says("CPython");
    judge(&contest, "plain.py").gives("WA");

    contest.write("k/problem.yaml", "name: K").write("k/.timelimit", "20");
    contest.write("k/data/secret/1.in", "").write("k/data/secret/1.ans", "3\n");
    contest.write("k/submissions/accepted/a.py", source).judge(&["./k"]).gives("AC");
    contest.judge(&["./k", "--solution", "plain.py"]).gives("AC");

    let xml = r#"<problem><judging><testset name="tests">
        <time-limit>20000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>%d.in</input-path-pattern><answer-path-pattern>%d.out</answer-path-pattern>
        <tests><test method="manual"/></tests></testset></judging><assets>
        <checker type="testlib"><source path="check.sh"/></checker><solutions>
        <solution tag="main"><source path="a.py" type="python.pypy3-64"/></solution>
        </solutions></assets></problem>"#;
    contest.write("p/problem.xml", xml).write("p/a.py", source).case("p/1", "", "3\n");
    contest.write("p/check.sh", "cmp -s \"$2\" \"$3\"").judge(&["./p"]).gives("AC");

    contest.write("judge.toml", "[languages.pypy]\nrun = 'no-such-pypy {main}'");
    let stood_in = judge(&contest, "a.py");
    assert!(stood_in.gives("WA").stderr.contains("CPython stands in"), "{}", stood_in.stderr);
}

fn java_main(body: &str) -> String {
    format!("public static void main(String[] args) {{ {body} }}")
}

#[test]
fn java_starts_at_the_class_that_an_online_judge_would_start() {
    if installed("javac") {
        let (right, wrong) = (java_main("System.out.println(3);"), java_main(""));
        let sources = [
            format!("\u{feff}/* public class Old {{}} */ final public class Main {{ {right} }}"),
            format!("class Main {{ {wrong} }} public abstract class Zed {{ {right} }}"),
            format!("class Main {{ void f() {{ B.main(null); }} }} class B {{ {right} }}"),
        ];
        for source in sources {
            judge(contest().write("a.java", source), "a.java").gives("AC");
        }
    }
}

#[test]
fn java_finds_and_follows_the_sources_beside_it_and_has_online_judge_set() {
    if installed("javac") {
        let contest = contest();
        let print =
            "if (System.getProperty(\"ONLINE_JUDGE\") != null) System.out.println(A.N + lib.B.N);";
        contest.write("s/x.java", format!("class Sol {{ {} }}", java_main(print)));
        let beside =
            format!("\u{feff}public class A {{ static final int N = 1; {} }}", java_main(""));
        contest.write("s/A.java", beside).write("s/Other.java", "does not compile");
        for (value, verdict) in [(2, "AC"), (3, "WA")] {
            let class = format!("public class B {{ public static final int N = {value}; }}");
            judge(contest.write("s/lib/B.java", format!("package lib; {class}")), "s/x.java")
                .gives(verdict);
        }
    }
}

#[test]
fn garbage_is_not_mle_in_java_but_what_is_kept_is() {
    if installed("javac") {
        let garbage =
            "for (int t = 0; t < 6; t++) { int[][] d = new int[4000][4000]; d[t][t] = t; }";
        let kept = "int[][] d = new int[4000][7000];";
        for (body, answer, verdict) in [(garbage, 3, "AC"), (garbage, 4, "WA"), (kept, 3, "MLE")] {
            let main = java_main(&format!("{body} System.out.println({answer});"));
            let args =
                ["--tests=t", "--solution=a.java", "--time-limit=20s", "--memory-limit=128MiB"];
            contest().write("a.java", format!("class A {{ {main} }}")).judge(&args).gives(verdict);
        }
    }
}

/// `source` prints the number in place of `#N`, and is no program with `(` there.
fn is_judged(name: &str, source: &str) {
    let contest = contest();
    for (number, verdict) in [("3", "AC"), ("4", "WA"), ("(", "CE")] {
        judge(contest.write(name, source.replace("#N", number)), name).gives(verdict);
    }
}

#[test]
fn go_is_judged() {
    if installed("go") {
        is_judged("a.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(#N) }");
    }
}

#[test]
fn javascript_is_judged_and_its_stack_follows_the_memory_limit() {
    if installed("node") {
        is_judged("a.js", "const f = n => n ? f(n - 1) + 0 : #N; console.log(f(500000));");
    }
}

#[test]
fn csharp_is_judged_with_online_judge_set() {
    if installed("mcs") {
        let print = "\n#if ONLINE_JUDGE\nSystem.Console.WriteLine(new System.Numerics.BigInteger(#N));\n#endif\n";
        is_judged("a.cs", &format!("class A {{ static void Main() {{ {print} }} }}"));
    }
}

#[test]
fn a_loose_rust_file_has_online_judge_set() {
    is_judged("a.rs", "#[cfg(ONLINE_JUDGE)] fn main() { println!(\"{}\", #N); }");
}
