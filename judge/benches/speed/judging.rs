//! The rows that judge cases, with the solution built already.

use std::fs;
use std::time::Duration;

use crate::bench::{Bench, WORKERS, in_turns, peak_memory, time};
use crate::table::Table;
use crate::{floor, peers};

const MILLION: usize = 1_000_000;
const MODES: [&str; 3] = ["exact", "lines", "tokens"];

fn command(bench: &Bench, folder: &str, flags: &str) -> std::process::Command {
    bench.judge(&format!("-j{WORKERS} --solution copy.c --tests {folder} {flags}"))
}

fn passing(bench: &Bench, folder: &str, flags: &str) -> Duration {
    time(&mut command(bench, folder, flags), 0)
}

/// Lines of ten bytes each.
fn numbers(seed: usize, count: usize, end: &str) -> impl Iterator<Item = String> {
    let mut rng = fastrand::Rng::with_seed(seed as u64);
    (0..count).map(move |_| format!("{}{end}", rng.u32(100_000_000..1_000_000_000)))
}

fn write_cases(bench: &Bench, folder: &str, cases: usize, lines: usize) {
    for case in 0..cases {
        let [input, answer] = ["in", "out"].map(|end| format!("{folder}/{case}.{end}"));
        bench.write(&input, numbers(case, lines, "\n"));
        fs::copy(bench.path(&input), bench.path(&answer)).unwrap();
    }
}

pub fn tiny(bench: &Bench, table: &mut Table) {
    write_cases(bench, "few", 1000, 1);
    write_cases(bench, "many", 10_000, 1);
    let [floor, few, many] = in_turns(
        9,
        [&mut || floor::cases(bench, "few", 1000), &mut || passing(bench, "few", ""), &mut || {
            passing(bench, "many", "")
        }],
    );
    table.ratio("1,000 tiny cases", few, ("floor", floor), Some(1.3));
    peers::compare(bench, table, "few", 1000);
    table.ratio("10,000 tiny cases", many, ("1,000", few), Some(12.0));
}

pub fn sandbox(bench: &Bench, table: &mut Table) {
    write_cases(bench, "few", 1000, 1);
    let [floor, confined] = in_turns(
        9,
        [&mut || floor::cases(bench, "few", 1000), &mut || passing(bench, "few", "--sandbox")],
    );
    table.ratio("1,000 tiny cases, `--sandbox`", confined, ("floor", floor), Some(1.6));
}

pub fn large(bench: &Bench, table: &mut Table) {
    write_cases(bench, "large", 8, 2 * MILLION);
    let in_mode = |mode: usize| passing(bench, "large", &format!("--compare {}", MODES[mode]));
    let [floor, times @ ..] = in_turns(
        11,
        [
            &mut || floor::cases(bench, "large", 8),
            &mut || in_mode(0),
            &mut || in_mode(1),
            &mut || in_mode(2),
        ],
    );
    for (mode, time) in MODES.iter().zip(times) {
        table.ratio(&format!("8 cases of 20 MB, `{mode}`"), time, ("floor", floor), Some(1.5));
    }
    peers::compare(bench, table, "large", 8);

    write_cases(bench, "huge", 2, 20 * MILLION);
    for (size, folder) in [(20, "large"), (200, "huge")] {
        let peak = highest_peak(bench, &[folder], &MODES);
        table.memory(&format!("Peak memory at {size} MB a case"), peak, 10.0);
    }
}

fn highest_peak(bench: &Bench, folders: &[&str], modes: &[&str]) -> f64 {
    let runs = folders.iter().flat_map(|folder| modes.iter().map(move |mode| (folder, mode)));
    runs.map(|(folder, mode)| {
        peak_memory(&mut command(bench, folder, &format!("--compare {mode}")))
    })
    .fold(0.0, f64::max)
}

/// Writes the same cases to `plain`, to `blanks` with a blank at the end of each line of the
/// output, and to `crlf` with CRLF in the answers.
fn write_line_ends(bench: &Bench, [plain, blanks, crlf]: [&str; 3], cases: usize, lines: usize) {
    write_cases(bench, plain, cases, lines);
    for case in 0..cases {
        for (folder, changed, end, kept) in
            [(blanks, "in", " \n", "out"), (crlf, "out", "\r\n", "in")]
        {
            bench.write(&format!("{folder}/{case}.{changed}"), numbers(case, lines, end));
            let [from, to] = [plain, folder].map(|at| bench.path(&format!("{at}/{case}.{kept}")));
            fs::hard_link(from, to).unwrap();
        }
    }
}

pub fn line_ends(bench: &Bench, table: &mut Table) {
    let (large, huge) = (["plain", "blanks", "crlf"], ["huge", "huge-blanks", "huge-crlf"]);
    write_line_ends(bench, large, 8, 2 * MILLION);
    let [floor, blanks, crlf] = in_turns(
        11,
        [
            &mut || floor::cases(bench, "plain", 8),
            &mut || passing(bench, "blanks", ""),
            &mut || passing(bench, "crlf", ""),
        ],
    );
    for (what, time) in [("a blank at each line's end", blanks), ("CRLF in the answers", crlf)] {
        table.ratio(&format!("8 cases of 20 MB, {what}"), time, ("floor", floor), Some(3.0));
    }

    write_line_ends(bench, huge, 1, 20 * MILLION);
    for (size, folders) in [(20, large), (200, huge)] {
        let peak = highest_peak(bench, &folders[1..], &MODES[1..]);
        table.memory(&format!("Peak memory with either, at {size} MB a case"), peak, 10.0);
    }
}

pub fn groups(bench: &Bench, table: &mut Table) {
    time(&mut bench.judge("init ."), 0);
    let mut settings = String::new();
    let names: Vec<String> = (0..200).map(|group| format!("g{group}")).collect();
    for (index, name) in names.iter().enumerate() {
        write_cases(bench, &format!("testdata/p/{name}"), 100, 1);
        let earlier = &names[..index];
        settings += &format!("[[groups]]\nname = {name:?}\npoints = 1\nrequires = {earlier:?}\n");
    }
    let with = |settings: &str| {
        bench.write("problems/p/problem.toml", [settings]);
        time(&mut bench.judge(&format!("-j{WORKERS} p --solution copy.c")), 0)
    };
    let [plain, grouped] = in_turns(3, [&mut || with(""), &mut || with(&settings)]);
    let work = "200 groups of 100 cases, each requiring all earlier ones";
    table.ratio(work, grouped, ("no groups", plain), Some(1.3));
}

pub fn wrong(bench: &Bench, table: &mut Table) {
    write_cases(bench, "right", 1, MILLION);
    bench.write("wrong/0.in", numbers(1, MILLION, "\n"));
    bench.write("wrong/0.out", numbers(0, MILLION, "\n"));
    // A command is not run again under sanitizers, which would be timed in place of the comparer.
    let judged = |folder: &str, status| {
        time(&mut bench.judge(&format!("-j{WORKERS} --command ./copy --tests {folder}")), status)
    };
    let [right, wrong] = in_turns(31, [&mut || judged("right", 0), &mut || judged("wrong", 1)]);
    table.ratio("1,000,000 lines, all wrong", wrong, ("passing", right), Some(3.0));
}

pub fn floats(bench: &Bench, table: &mut Table) {
    for (name, digits) in [("near/0.in", 9), ("near/0.out", 7)] {
        let mut rng = fastrand::Rng::with_seed(1);
        bench.write(name, (0..MILLION).map(|_| format!("{:.digits$}\n", rng.f64() * 1000.0)));
    }
    let [strtod, judged] = in_turns(
        11,
        [&mut || time(&mut bench.command("./floats", "near/0.in near/0.out"), 0), &mut || {
            passing(bench, "near", "--float-tolerance 1e-6")
        }],
    );
    table.ratio("1,000,000 floats, none byte-equal", judged, ("`strtod`", strtod), Some(1.0));
}
