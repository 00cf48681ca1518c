//! `judge bundle`. What it prints is compiled here once more, with bare rustc, and run.

mod crates;
mod depth;
mod editions;
mod files;
mod headers;
mod macros;
mod names;
mod ours;
mod profiles;
mod pruning;
mod python;

use std::path::PathBuf;

use crate::fixture::{Contest, Outcome};

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];

/// A workspace of edition 2021 with a library and one solution, `a`.
struct Project(Contest);

impl Project {
    fn new(library: &str, solution: &str) -> Self {
        Self(Contest::new())
            .file("Cargo.toml", "[workspace]\nmembers = ['solutions']\nresolver = '2'\n")
            .manifest("")
            .source("lib.rs", format!("{library}\n/// Spare.\npub fn never_called() {{}}\n"))
            .source("bin/a.rs", solution)
    }

    fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.0.write(path, content);
        self
    }

    fn source(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.file(&format!("solutions/src/{path}"), content)
    }

    fn manifest(self, tables: &str) -> Self {
        let package = "[package]\nname = 'solutions'\nversion = '0.1.0'\nedition = '2021'";
        self.file("solutions/Cargo.toml", format!("{package}\n{tables}\n"))
    }

    /// A package of edition 2021 in the folder `name`. `more` goes on from its `[package]` table.
    fn package(self, name: &str, more: &str, library: &str) -> Self {
        let package = name.rsplit('/').next().unwrap();
        let edition = if more.contains("edition") { "" } else { "edition = '2021'" };
        let manifest =
            format!("[package]\nname = '{package}'\nversion = '0.1.0'\n{edition}\n{more}\n");
        self.file(&format!("{name}/Cargo.toml"), manifest)
            .file(&format!("{name}/src/lib.rs"), library)
    }

    /// The same, in a folder that stands in for crates.io.
    fn published(self, name: &str, more: &str, library: &str) -> Self {
        let config =
            "[source.crates-io]\nreplace-with = 'local'\n[source.local]\ndirectory = 'registry'\n";
        self.package(&format!("registry/{name}"), more, library)
            .file(&format!("registry/{name}/.cargo-checksum.json"), r#"{"files":{}}"#)
            .file(".cargo/config.toml", config)
    }

    fn run(&self, flags: &[&str]) -> Outcome {
        self.0.run(&[&["bundle", "a"], flags].concat())
    }

    fn bundle(&self, flags: &[&str]) -> String {
        self.run(flags).exits(0).stdout.clone()
    }

    fn prints(&self, expected: &str) -> String {
        self.prints_in("2021", expected)
    }

    /// Checks what the bundle prints, and that it did not take a retreat from pruning to build.
    fn prints_in(&self, edition: &str, expected: &str) -> String {
        let bundle = self.bundle(&["--edition", edition]);
        assert!(!bundle.contains("never_called"), "{bundle}");
        assert_eq!(output_of(&bundle, edition), expected, "{bundle}");
        bundle
    }

    #[track_caller]
    fn is_refused(&self, flags: &[&str], reason: &str) {
        assert_eq!(self.run(flags).exits(2).says(reason).stdout, "");
    }
}

/// Compiles `bundle` alone in `folder`, and gives the executable.
fn compile(bundle: &str, folder: &Contest, flags: &[&str]) -> PathBuf {
    folder.write("main.rs", bundle);
    Outcome::of(folder.program("rustc").arg("main.rs").args(flags)).exits(0);
    folder.path("main")
}

fn output_of(bundle: &str, edition: &str) -> String {
    let folder = Contest::new();
    let program = compile(bundle, &folder, &["--edition", edition]);
    Outcome::of(&mut folder.program(program.to_str().unwrap())).exits(0).stdout.clone()
}
