//! The rows that a contestant waits for between edits.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::bench::{Bench, WORKERS, in_turns, own_cpu, time};
use crate::floor;
use crate::table::Table;

/// Each `version` is another program with the same output.
fn solution(version: usize) -> String {
    format!(
        "fn main() {{
            solutions::run(|input, output| {{
                let number: i64 = input.read_in(\"version {version}\", 0..=9)?;
                writeln!(output, \"{{number}}\")?;
                Ok(())
            }});
        }}"
    )
}

fn workspace(bench: &Bench, root: &str, problems: usize) {
    time(&mut bench.judge(&format!("init {root}")), 0);
    for problem in 0..problems {
        bench.write(&format!("{root}/solutions/src/bin/p{problem}.rs"), [solution(0)]);
        bench.write(&format!("{root}/problems/p{problem}/problem.toml"), ["time-limit = \"1s\"\n"]);
        bench.write(&format!("{root}/testdata/p{problem}/1.in"), ["1\n"]);
        bench.write(&format!("{root}/testdata/p{problem}/1.out"), ["1\n"]);
    }
}

pub fn no_op(bench: &Bench, table: &mut Table) {
    workspace(bench, ".", 200);
    let [cargo, judged] = in_turns(
        31,
        [&mut || time(&mut bench.command("cargo", "build --release --bin p7"), 0), &mut || {
            time(&mut bench.judge(&format!("-j{WORKERS} p7")), 0)
        }],
    );
    table.ratio("One of 200 problems, nothing to rebuild", judged, ("cargo", cargo), Some(1.5));
}

pub fn watch(bench: &Bench, table: &mut Table) {
    workspace(bench, ".", 1);
    let bundle = bench.judge("bundle p0 --edition 2021").stdout(Stdio::piped()).output().unwrap();
    bench.write("bundle.rs", [bundle.stdout]);

    let mut watch = bench.judge(&format!("watch -j{WORKERS} p0"));
    let mut watch = watch.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut until = |text: &str| assert!(lines.any(|line| line.contains(text)), "no `{text}`");
    until("1 case passed");
    let mut version = 0;
    let mut save = || -> Duration {
        version += 1;
        let started = Instant::now();
        bench.write("solutions/src/bin/p0.rs", [solution(version)]);
        until("AC ");
        let waited = started.elapsed();
        until("1 case passed");
        waited
    };
    let mut rustc = || time(&mut bench.command("rustc", "-O --edition 2021 bundle.rs"), 0);
    let [rustc, verdict] = in_turns(15, [&mut rustc, &mut save]);
    watch.kill().and_then(|()| watch.wait()).unwrap();
    table.ratio("From a save to its verdict", verdict, ("`rustc -O`", rustc), Some(1.3));
}

pub fn cpp(bench: &Bench, table: &mut Table) {
    bench.write("t/1.in", ["3 1 2\n"]);
    bench.write("t/1.out", ["1 2 3\n"]);
    let mut version = 0;
    let mut save = || {
        version += 1;
        bench.write("a.cpp", [include_str!("programs/sort.cpp"), &format!("int v = {version};\n")]);
        time(&mut bench.judge(&format!("-j{WORKERS} --solution a.cpp --tests t")), 0)
    };
    save();
    // The first run has the header made. Its maker holds the locks in this folder until it is done.
    std::thread::sleep(Duration::from_secs(2));
    for lock in fs::read_dir(bench.path("cache/judge/background")).unwrap() {
        fs::File::open(lock.unwrap().path()).unwrap().lock().unwrap();
    }
    let mut bare = || time(&mut bench.command("g++", "-O2 -std=gnu++20 a.cpp -o a"), 0);
    let [bare, verdict] = in_turns(7, [&mut bare, &mut save]);
    table.ratio("From a C++ save to its verdict", verdict, ("`g++ -O2`", bare), Some(0.4));
}

pub fn stress(bench: &Bench, table: &mut Table) {
    const ITERATIONS: usize = 2000;
    workspace(bench, ".", 1);
    // A solution may not be its own reference.
    bench.write("twin.c", ["#include \"copy.c\"\n"]);
    let mut stress = bench.judge(&format!(
        "stress p0 -j{WORKERS} --iterations {ITERATIONS} --seed 1 \
         --generator generate.c --reference twin.c --solution copy.c"
    ));
    let [floor, stressed] =
        in_turns(5, [&mut || floor::stress(bench, ITERATIONS), &mut || time(&mut stress, 0)]);
    table.rate("2,000 `stress` iterations", stressed, ("floor", floor), 0.7);
}

/// Real cargo lays out the build, but a stand-in for rustc makes each solution.
pub fn many_problems(bench: &Bench, table: &mut Table) {
    if !cfg!(target_os = "linux") {
        return eprintln!("skipped many-problems: it needs Linux");
    }
    workspace(bench, "few", 250);
    workspace(bench, "many", 2000);
    let cold = |root: &str| {
        let mut judge = bench.judge(&format!("-j{WORKERS}"));
        judge.env("RUSTC_WRAPPER", bench.path("compiler"));
        judge.env("STAND_IN_PROGRAM", bench.path("copy"));
        let cpu = own_cpu(judge.current_dir(bench.path(root)));
        fs::remove_dir_all(bench.path(root).join("target")).unwrap();
        cpu
    };
    let [few, many] = in_turns(3, [&mut || cold("few"), &mut || cold("many")]);
    let work = "The judge's own CPU in a cold build of 2,000 problems";
    table.ratio(work, many, ("250", few), Some(10.0));
}
