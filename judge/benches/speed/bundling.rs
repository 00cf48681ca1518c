//! The row for bundling with a large library.

use std::fs::File;

use crate::bench::{Bench, in_turns, time};
use crate::table::Table;

const MODULES: usize = 200;
const METHODS: usize = 20;

/// About 3 KB, of the kinds of item that a contestant's library has.
fn module(number: usize) -> String {
    let method = |index| {
        format!(
            "    /// Sums, with weights.
    pub fn sum{index}(&self) -> u64 {{
        self.0.iter().map(|it| it * {index} + {number}).sum()
    }}\n"
        )
    };
    let methods: String = (0..METHODS).map(method).collect();
    format!(
        "use crate::Size;
pub struct Part{number}(pub Vec<u64>);
impl Part{number} {{\n{methods}}}
macro_rules! sized {{
    ($($t:ty),*) => {{ $(impl Size for $t {{ fn size(&self) -> usize {{ size_of::<$t>() }} }})* }}
}}
sized!(Part{number}, Vec<Part{number}>);\n"
    )
}

/// Each `version` reaches other parts of the library.
fn solution(version: usize) -> String {
    let line = |number| {
        let method = version % METHODS;
        format!(
            "let part = large::part{number}::Part{number}(std::env::args().map(|it| it.len() as u64).collect());
            println!(\"{{}} {{}}\", part.sum{method}(), part.size());\n"
        )
    };
    let lines: String = (version..version + 10).map(line).collect();
    format!("use large::Size;\nfn main() {{\n{lines}}}\n")
}

pub fn after_an_edit(bench: &Bench, table: &mut Table) {
    time(&mut bench.judge("init ."), 0);
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    bench.write(
        "solutions/Cargo.toml",
        [package("solutions"), "[dependencies]\nlarge.path = '../large'".into()],
    );
    bench.write("large/Cargo.toml", [package("large")]);
    let declarations = (0..MODULES).map(|number| format!("pub mod part{number};\n"));
    bench.write(
        "large/src/lib.rs",
        declarations.chain(["pub trait Size { fn size(&self) -> usize; }".into()]),
    );
    (0..MODULES)
        .for_each(|number| bench.write(&format!("large/src/part{number}.rs"), [module(number)]));

    let mut version = 0;
    let mut edit_and_bundle = || {
        version += 1;
        bench.write("solutions/src/bin/a.rs", [solution(version)]);
        let file = File::create(bench.path("bundle.rs")).unwrap();
        time(bench.judge("bundle a --to codeforces").stdout(file), 0)
    };
    let mut rustc = || time(&mut bench.command("rustc", "-O --edition 2021 bundle.rs"), 0);
    let [bundled, rustc] = in_turns(15, [&mut edit_and_bundle, &mut rustc]);
    table.ratio(
        "`bundle` after an edit, with a library of 200 files",
        bundled,
        ("`rustc -O`", rustc),
        Some(2.0),
    );
}
