//! Measures the judge against its targets: `cargo bench -p judge-speed [-- [--release] ROW…]`.
//! `docs/performance.md` gives the method and the current figures.

mod bench;
mod building;
mod bundling;
mod floor;
mod judging;
mod peers;
mod specs;
mod table;
mod workflow;

use std::process::ExitCode;

use bench::Bench;
use table::Table;

type Row = fn(&Bench, &mut Table);

const ROWS: [(&str, Row); 17] = [
    ("tiny", judging::tiny),
    ("sandbox", judging::sandbox),
    ("large", judging::large),
    ("line-ends", judging::line_ends),
    ("groups", judging::groups),
    ("wrong", judging::wrong),
    ("floats", judging::floats),
    ("seeds", peers::seeds),
    ("no-op", workflow::no_op),
    ("watch", workflow::watch),
    ("cpp", workflow::cpp),
    ("bundle", bundling::after_an_edit),
    ("stress", workflow::stress),
    ("spec", specs::integers),
    ("spec-stress", specs::stress),
    ("many-problems", workflow::many_problems),
    ("build", building::build),
];

fn main() -> ExitCode {
    // Cargo adds `--bench`, and leaves it out under `cargo test --all-targets`.
    let (flags, wanted): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    let names = ROWS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("error: there is no row `{unknown}`\n  help: use {}", names.join(", "));
        return ExitCode::from(2);
    }
    let judge = bench::build_judge(flags.iter().any(|flag| flag == "--release"));
    let mut table = Table::new();
    for (name, row) in ROWS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            row(&Bench::new(&judge), &mut table);
        }
    }
    if table.missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
