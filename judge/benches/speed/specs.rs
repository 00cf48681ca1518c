//! The rows of `input.spec`.

use std::fs::{self, File};
use std::time::Duration;

use crate::bench::{Bench, WORKERS, in_turns, time};
use crate::table::Table;

/// Its integers are spread over their whole range, as those of the C program are.
const SEED: u64 = 1001;

/// `gen` validates what it generates, so the first row times both.
pub fn integers(bench: &Bench, table: &mut Table) {
    const MILLION: u64 = 1_000_000;
    bench.write("judge.toml", [""]);
    let generate = |count: u64| -> Duration {
        bench.write(
            &format!("problems/p{count}/input.spec"),
            [format!("n={count}\nints(n, 1..1e9)\n")],
        );
        _ = fs::remove_dir_all(bench.path(&format!("testdata/p{count}")));
        let taken = time(&mut bench.judge(&format!("gen p{count} --count 1 --seed {SEED}")), 0);
        let input = bench.path(&format!("testdata/p{count}/gen-{SEED}.in"));
        assert!(input.metadata().unwrap().len() > count * 9, "the integers are too short");
        taken
    };
    let validate = |count: u64| time(&mut bench.judge(&format!("spec p{count}")), 0);
    let (program, file) = (bench.path("integers"), bench.path("c.in"));
    let mut c_generates = || {
        time(bench.command(&program, &MILLION.to_string()).stdout(File::create(&file).unwrap()), 0)
    };
    let mut c_validates = || time(bench.command(&program, "").stdin(File::open(&file).unwrap()), 0);
    let [c_generated, c_validated, generated, validated, ten_generated, ten_validated] = in_turns(
        5,
        [
            &mut c_generates,
            &mut c_validates,
            &mut || generate(MILLION),
            &mut || validate(MILLION),
            &mut || generate(10 * MILLION),
            &mut || validate(10 * MILLION),
        ],
    );
    table.ratio(
        "A million integers from a spec, validated and saved",
        generated,
        ("C prints them", c_generated),
        Some(2.0),
    );
    table.ratio("… ten million", ten_generated, ("a million", generated), Some(12.0));
    table.ratio("A million integers validated by a spec", validated, ("C", c_validated), Some(2.0));
    table.ratio("… ten million", ten_validated, ("a million", validated), Some(12.0));
}

pub fn stress(bench: &Bench, table: &mut Table) {
    bench.write("judge.toml", [""]);
    bench.write("problems/spec/input.spec", ["n=1..2e5\nints(n, 1..1e9)\n"]);
    bench.write("problems/generator/generator.c", [include_str!("programs/generate.c")]);
    // A solution may not be its own reference.
    bench.write("twin.c", ["#include \"copy.c\"\n"]);
    let stress = |id: &str| {
        let flags = "--iterations 2000 --reference twin.c --solution copy.c";
        time(&mut bench.judge(&format!("stress {id} -j{WORKERS} {flags}")), 0)
    };
    let [generator, spec] = in_turns(5, [&mut || stress("generator"), &mut || stress("spec")]);
    table.ratio(
        "2,000 `stress` iterations from a spec",
        spec,
        ("a generator in C", generator),
        Some(1.0),
    );
}
