//! A stale program is never judged.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::fixture::{Contest, Outcome};

const PRINT_N: &str = "int printf(const char *, ...);\nint main(void) { printf(\"%d\\n\", N); }\n";
const LOOSE: [&str; 4] = ["--tests=t", "--changed", "--format=json", "--solution=src/a.c"];

/// Its one case wants 3.
fn contest(start: &str) -> Contest {
    let contest = Contest::new();
    contest.case("t/1", "", "3\n").write("src/a.c", format!("{start}\n{PRINT_N}"));
    contest
}

/// Its problem `a` prints `expression`, and its one case wants 3.
fn workspace(expression: &str) -> Contest {
    let contest = Contest::workspace();
    contest.write("solutions/src/lib.rs", "pub const N: i32 = 3;").case("testdata/a/1", "", "3\n");
    contest.solution("a", &format!("fn main() {{ println!(\"{{}}\", {expression}); }}"));
    contest
}

fn back_date(contest: &Contest, name: &str) {
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    _ = File::open(contest.path(name)).and_then(|file| file.set_modified(long_ago));
}

fn shell(contest: &Contest, script: &str) {
    Outcome::of(contest.program("sh").args(["-ec", script])).exits(0);
}

/// Builds C by a script, in which `$here` is the contest's folder.
fn wrap_the_compiler(contest: &Contest, script: &str) {
    contest.script("wrapper", &format!("here=$(dirname \"$0\")\n{script}"));
    let build = format!("'{}' {{sources}} -o {{program}}", contest.path("wrapper").display());
    contest.write("judge.toml", format!("[languages.c]\nbuild = \"{build}\""));
}

/// `lib/libn.a`, whose function `n` returns `value`.
fn archive(contest: &Contest, value: u8) {
    contest.write("lib/n.c", format!("int n(void) {{ return {value}; }}"));
    shell(contest, "cc -fPIC -c lib/n.c; ar rcs lib/libn.a n.o; rm n.o");
    back_date(contest, "lib/libn.a");
}

#[test]
fn a_precompiled_header_hides_no_change() {
    let contest = contest("#include \"all.h\"");
    contest.write("src/all.h", "#include \"n.h\"").write("src/n.h", "#define N 3");
    shell(&contest, "cc -O2 -std=gnu17 -DONLINE_JUDGE -pthread -x c-header src/all.h");
    contest.run(&LOOSE).gives("AC");
    contest.write("src/n.h", "#define N 4").run(&LOOSE).gives("WA");
}

#[test]
fn a_new_header_that_hides_one_of_the_system_counts() {
    let contest =
        contest("#define TYPES <sys/types.h>\n#include TYPES\n#ifndef N\n#define N 3\n#endif");
    contest.run(&LOOSE).gives("AC");
    contest.write("src/sys/types.h", "#define N 4").run(&LOOSE).gives("WA");
}

#[test]
fn a_link_or_a_folder_that_is_switched_during_a_build_counts() {
    for (before, during) in
        [("ln -s three lib", "ln -sfn four lib"), ("mv three lib", "mv lib three; mv four lib")]
    {
        let contest = contest("#include \"../lib/n.h\"");
        contest.write("three/n.h", "#define N 3").write("four/n.h", "#define N 4");
        shell(&contest, before);
        wrap_the_compiler(
            &contest,
            &format!("cc \"$@\"; cd \"$here\"; if mkdir once; then {during}; fi"),
        );
        contest.run(&LOOSE).gives("AC");
        contest.run(&LOOSE).gives("WA");
    }
}

#[test]
fn any_variable_counts_but_those_of_the_terminal() {
    let contest = contest("");
    wrap_the_compiler(&contest, "echo >> \"$here/builds\"; exec cc -DN=\"$VALUE\" \"$@\"");
    for (value, terminal, verdict) in [("3", "a", "AC"), ("3", "b", "AC"), ("4", "b", "WA")] {
        let variables = [("VALUE", value), ("TMUX_PANE", terminal)];
        Outcome::of(contest.command(&LOOSE).arg("--no-diagnose").envs(variables)).gives(verdict);
    }
    assert_eq!(contest.read("builds").len(), 2);
}

#[test]
fn a_library_that_the_linker_took_counts() {
    let contest = contest("int n(void);\n#define N n()");
    wrap_the_compiler(&contest, "exec cc \"$@\" -L\"$here/lib\" -ln");
    for (value, verdict) in [(3, "AC"), (4, "WA")] {
        archive(&contest, value);
        contest.run(&LOOSE).gives(verdict);
    }
}

#[test]
fn a_build_that_does_not_say_what_it_read_is_made_again() {
    let contest = contest("");
    let copy = format!("cp '{}'", contest.path("far/away").display());
    let row =
        format!("extensions = ['x']\nbuild = \"{copy} {{program}}\"\nrun = 'cat {{program}}'");
    contest.write("judge.toml", format!("[languages.x]\n{row}")).write("a.x", "");
    contest.write("p/build", format!("{copy} made")).write("p/run", "cat \"${0%/*}/made\"");
    contest.write("q/build", format!("cat '{}/far/run' > run", contest.root.display()));
    for (value, verdict) in [(3, "AC"), (4, "WA")] {
        contest.write("far/away", format!("{value}\n")).write("far/run", format!("echo {value}"));
        for solution in ["a.x", "p", "q"] {
            contest.judge(&["--tests=t", "--changed", "--solution", solution]).gives(verdict);
        }
    }
}

#[test]
fn whatever_a_build_script_reads_counts() {
    let contest = workspace("include!(concat!(env!(\"OUT_DIR\"), \"/n.rs\"))");
    let script = r#"fn main() {
        println!("cargo:rerun-if-changed=build.rs");
        std::fs::copy("../undeclared", std::env::var("OUT_DIR").unwrap() + "/n.rs").unwrap();
    }"#;
    contest.write("solutions/build.rs", script);
    for (value, verdict) in [("3", "AC"), ("4", "WA")] {
        back_date(contest.write("undeclared", value), "undeclared");
        contest.judge(&["--changed", "--no-diagnose"]).gives(verdict);
    }
}

#[test]
fn a_library_that_cargos_flags_name_counts() {
    let contest =
        workspace("unsafe { #[link(name = \"n\")] unsafe extern \"C\" { fn n() -> i32; } n() }");
    let folder = contest.path("lib");
    contest
        .write(".cargo/config.toml", format!("build.rustflags = ['-L', '{}']", folder.display()));
    for (value, verdict) in [(3, "AC"), (4, "WA")] {
        archive(&contest, value);
        contest.judge(&["--changed", "--no-diagnose"]).gives(verdict);
    }
}

#[test]
fn the_users_rustflags_count_and_online_judge_is_set_beside_them() {
    let contest = workspace("cfg!(ONLINE_JUDGE) as u8 + 2 * cfg!(theirs) as u8");
    let judge = |variables: &[(&str, &str)]| {
        let mut command = contest.command(&["--changed", "--no-diagnose", "--format=json"]);
        command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        Outcome::of(command.envs(variables.iter().copied()))
    };
    judge(&[("RUSTFLAGS", "--cfg theirs")]).gives("AC");
    judge(&[]).gives("WA").says("found `1`");
    for table in ["build", "target.'cfg(all())'"] {
        contest.write(".cargo/config.toml", format!("[{table}]\nrustflags = ['--cfg=theirs']"));
        back_date(&contest, ".cargo/config.toml");
        judge(&[]).gives("AC");
    }
}

#[test]
fn a_loose_file_can_use_the_library_under_link_time_optimisation() {
    let contest = workspace("solutions::N");
    let manifest =
        contest.read("Cargo.toml").replace("[profile.release]", "[profile.release]\nlto = true");
    contest.write("Cargo.toml", manifest).write("loose.rs", contest.read("solutions/src/bin/a.rs"));
    contest.judge(&[]).gives("AC");
    contest.judge(&["a", "--solution", "loose.rs"]).gives("AC");
}

#[test]
fn after_any_edits_a_run_with_caches_gives_the_verdicts_of_a_run_with_none() {
    const HEADERS: [&str; 6] = ["src/n.h", "one/n.h", "two/n.h", "src/k.h", "two/k.h", "spare.h"];
    let (mut random, mut seen) = (fastrand::Rng::with_seed(1), std::collections::BTreeSet::new());
    for _ in 0..3 {
        let contest = contest("#include \"n.h\"");
        contest.write("judge.toml", "include = ['lib', 'two']").case("t/2", "", "4\n");
        contest.write("one/n.h", "#include \"k.h\"").write("two/k.h", "#define N 3");
        shell(&contest, "ln -s one lib");
        let mut steps = Vec::new();
        for _ in 0..20 {
            let [file, other] = [(); 2].map(|()| HEADERS[random.usize(..HEADERS.len())]);
            let (value, folder) = (random.u8(3..=4), ["one", "two"][random.usize(..2)]);
            steps.push(match random.u8(..8) {
                0 | 1 => format!("echo '#define N {value}' > {file}"),
                2 => format!("echo '#define N {value}' > {file}; touch -t 200001010000 {file}"),
                3 => format!("mv {other} {file}"),
                4 => format!("ln -sf \"$PWD/{other}\" {file}"),
                5 => format!("ln -sfn {folder} lib"),
                6 => format!("echo {value} > t/1.out; touch -t 200001010000 t/1.out"),
                _ => format!("rm {file}"),
            });
            shell(&contest, &format!("({}) || true", steps.last().unwrap()));
            let cached = contest.run(&LOOSE).column("verdict");
            let (state, aside) = (contest.path("target"), contest.path("aside"));
            fs::rename(&state, &aside).unwrap();
            assert_eq!(cached, contest.run(&LOOSE).column("verdict"), "after {steps:#?}");
            fs::remove_dir_all(&state).and_then(|()| fs::rename(&aside, &state)).unwrap();
            seen.extend(cached);
        }
    }
    assert_eq!(Vec::from_iter(seen), ["AC", "CE", "WA"]);
}
