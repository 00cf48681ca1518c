//! The rows that build the judge itself, against the first release built in the same run.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::bench::{Bench, in_turns, repository, time};
use crate::table::Table;

const RELEASE: &str = "234bb2f";

/// Unoptimised crates: the top one, the largest library, and the one that all others use.
const EDITED: [(&str, &str); 3] = [
    ("judge", "judge/src/main.rs"),
    ("judge-engine", "judge/crates/engine/src/lib.rs"),
    ("judge-model", "judge/crates/model/src/lib.rs"),
];

/// A clone of this repository at one commit.
struct Checkout<'a> {
    bench: &'a Bench,
    folder: PathBuf,
}

impl<'a> Checkout<'a> {
    /// With the crates downloaded, and nothing built.
    fn new(bench: &'a Bench, commit: &str) -> Self {
        let folder = bench.path(&format!("clone-{commit}"));
        let mut clone = bench.command("git", "clone --quiet --no-checkout");
        time(clone.arg(repository()).arg(&folder).stderr(Stdio::inherit()), 0);
        let checkout = Self { bench, folder };
        time(&mut checkout.command("git", &format!("checkout --quiet --detach {commit} --")), 0);
        time(&mut checkout.command("cargo", "fetch --quiet --locked"), 0);
        checkout
    }

    fn command(&self, program: &str, words: &str) -> Command {
        let mut command = self.bench.command(program, words);
        command.current_dir(&self.folder).stderr(Stdio::inherit());
        // A compiler cache would make the build a warm one.
        command.env("RUSTC_WRAPPER", "");
        command
    }

    fn build(&self) -> Duration {
        time(&mut self.command("cargo", "build --quiet --locked -p judge"), 0)
    }

    /// Builds the solutions and judges them, which must pass.
    fn judge(&self) -> Duration {
        time(&mut self.command("cargo", "run --quiet --locked -p judge"), 0)
    }

    /// A line that makes code: after a comment, rustc would reuse all of the last build.
    fn add_line(&self, file: &str, number: usize) {
        let mut file = OpenOptions::new().append(true).open(self.folder.join(file)).unwrap();
        writeln!(file, "#[used] static EDIT_{number}: usize = {number};").unwrap();
    }
}

pub fn build(bench: &Bench, table: &mut Table) {
    let [then, now] = [RELEASE, "HEAD"].map(|commit| Checkout::new(bench, commit));
    let cold = then.build();
    let whole = (RELEASE, cold + then.judge());
    table.ratio(
        "From a fresh clone to the last verdict",
        now.build() + now.judge(),
        whole,
        Some(0.4),
    );

    let mut edits = 0;
    for (name, file) in EDITED {
        let mut rebuild = || {
            edits += 1;
            now.add_line(file, edits);
            now.build()
        };
        let [rebuilt] = in_turns(3, [&mut rebuild]);
        let work = format!("Rebuild after a one-line edit in `{name}`");
        table.ratio(&work, rebuilt, (&format!("cold build of {RELEASE}"), cold), Some(0.05));
    }
}
