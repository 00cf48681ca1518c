//! Other judges on the same cases, if they are on PATH.

use std::fs;
use std::process::Command;

use crate::bench::{Bench, WORKERS, in_turns, time};
use crate::floor;
use crate::table::Table;

pub fn compare(bench: &Bench, table: &mut Table, folder: &str, cases: usize) {
    let mut measure = |name: &str, mut command: Command| {
        let program = command.get_program().to_string_lossy().into_owned();
        if bench.command(&program, "--help").status().is_err() {
            return eprintln!("skipped {name}: no `{program}` on PATH");
        }
        let [floor, peer] = in_turns(
            3,
            [&mut || floor::cases(bench, folder, cases), &mut || time(&mut command, 0)],
        );
        table.ratio(&format!("… by {name}"), peer, ("floor", floor), None);
    };
    measure("oj", oj(bench, folder));
    measure("BAPCtools", bapctools(bench, folder, cases));
}

fn oj(bench: &Bench, folder: &str) -> Command {
    // A fresh record of the latest versions keeps oj from asking PyPI for them.
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let seen = serde_json::json!({ "time": now, "version": "0.0.0" });
    let record = serde_json::json!({ "online-judge-tools": seen, "online-judge-api-client": seen });
    bench.write("cache/online-judge-tools/pypi.json", [record.to_string()]);
    bench.command("oj", &format!("test -j {WORKERS} -c ./copy -d {folder}"))
}

fn bapctools(bench: &Bench, folder: &str, cases: usize) -> Command {
    let about = [
        "problem_format_version: 2025-09\n",
        "name: Copy\n",
        "uuid: 3f0c2b1e-6a57-4d0b-9c41-7e5a8d2f1b90\n",
        "limits: {time_limit: 2, output: 64}\n",
    ];
    bench.write("package/problem.yaml", about);
    bench.write("package/statement/problem.en.tex", ["\\problemname{Copy}\n"]);
    bench.write("package/submissions/accepted/copy.c", [include_str!("programs/copy.c")]);
    fs::create_dir_all(bench.path("package/data/secret")).unwrap();
    for (case, (ours, theirs)) in (0..cases).flat_map(|c| [(c, ("in", "in")), (c, ("out", "ans"))])
    {
        let to = bench.path(&format!("package/data/secret/{case}.{theirs}"));
        fs::hard_link(bench.path(&format!("{folder}/{case}.{ours}")), to).unwrap();
    }
    let mut command = bench.command("bt", &format!("run -j {WORKERS} --no-generate --no-bar"));
    command.current_dir(bench.path("package")).env("TMPDIR", bench.path(""));
    command
}

/// Both run the same two programs on each seed, keep the outputs and add the run to a history.
pub fn seeds(bench: &Bench, table: &mut Table) {
    if bench.command("pahcer", "--help").status().is_err() {
        return eprintln!("skipped seeds: no `pahcer` on PATH");
    }
    for seed in 0..1000 {
        bench.write(&format!("testdata/p/{seed:04}.in"), [format!("{}\n", 1_000_000 + seed)]);
    }
    bench.write("judge.toml", [""]);
    let settings = "objective = 'max'\nprotocol = 'ahc'\nchecker = '../../scorer'\n";
    bench.write("problems/p/problem.toml", [settings]);
    let config = format!(
        r#"general.version = "0.4.0"
        [problem]
        problem_name = "p"
        objective = "Max"
        score_regex = '(?m)^\s*Score\s*=\s*(?P<score>\d+)\s*$'
        [test]
        start_seed = 0
        end_seed = 1000
        threads = {WORKERS}
        out_dir = "pahcer"
        compile_steps = []
        [[test.test_steps]]
        program = "./copy"
        args = []
        stdin = "testdata/p/{{SEED04}}.in"
        stdout = "out/{{SEED04}}.txt"
        measure_time = true
        [[test.test_steps]]
        program = "./scorer"
        args = ["testdata/p/{{SEED04}}.in", "out/{{SEED04}}.txt"]
        measure_time = false
        "#
    );
    bench.write("pahcer_config.toml", [config]);
    let mut ours = bench.judge(&format!("p -j{WORKERS} --solution copy"));
    let mut theirs = bench.command("pahcer", "run");
    let [ours, theirs] = in_turns(7, [&mut || time(&mut ours, 0), &mut || time(&mut theirs, 0)]);
    // pahcer exits 0 whatever its seeds get.
    let bests = fs::read_to_string(bench.path("pahcer/best_scores.json")).unwrap();
    assert!(bests.contains("1000999"), "pahcer has scored no seed");
    table.ratio("1,000 quick seeds, scored", ours, ("pahcer", theirs), Some(1.0));
}
