//! Asks cargo about a package, and compiles a bundle with bare rustc.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use judge_model::text::{escape_lines, shown};
use judge_model::{Error, FileContext, Program, Result};
use judge_process::{Budget, BuildFailure, Cancel, Ending, Execution, Launcher, Run, locate};

const TIME_LIMIT: Duration = Duration::from_secs(900);

/// What a compiler makes of a text: a program, or its complaint.
pub type Compiled<T> = Result<T, String>;

pub struct Toolchain(Launcher);

impl Toolchain {
    pub fn new(cancel: &Cancel) -> Result<Self> {
        Launcher::for_compilers(cancel).map(Self)
    }

    /// What cargo prints for `arguments` in the package at `folder`.
    pub fn cargo(&mut self, folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
        let (run, output) = self.run("cargo", folder, arguments)?;
        if !run.succeeded() {
            let said = escape_lines(run.stderr.text().trim_end());
            return Err(Error::new(format!("cargo {}\n{said}", run.ending)).at(shown(folder)));
        }
        Ok(output)
    }

    /// The platform that rustc compiles for.
    pub fn host(&mut self, folder: &Path) -> Result<String> {
        let (run, output) = self.run("rustc", folder, &["-vV"])?;
        let output = String::from_utf8_lossy(&output);
        let host = output.lines().find_map(|line| line.strip_prefix("host: "));
        host.map(str::to_owned).ok_or_else(|| Error::new(format!("rustc {}", run.failure())))
    }

    /// Compiles `text`, alone in the folder `scratch`, with the rustc of the package at `folder`.
    pub fn compile(
        &mut self,
        text: &str,
        flags: &[OsString],
        scratch: &Path,
        folder: &Path,
    ) -> Result<Compiled<Program>> {
        let (file, executable) = (scratch.join("main.rs"), scratch.join("main"));
        fs::write(&file, text).on("write", &file)?;
        let mut short_paths = OsString::from("--remap-path-prefix=");
        short_paths.extend([scratch.as_os_str(), "=".as_ref()]);
        let files = [file.into(), "-o".into(), executable.clone().into(), short_paths];
        // Warnings would bury the error, and would differ with the online judge's version anyway.
        let arguments = [flags, &files, &["-Awarnings".into()]].concat();
        let (run, _) = self.run("rustc", folder, &arguments)?;
        match run.ending {
            Ending::Exited(0) => Ok(Ok(Program::new(executable))),
            Ending::Exited(_) => match BuildFailure::of_compiler(&run.stderr.text()) {
                BuildFailure::Rejected(complaint) => Ok(Err(complaint)),
                BuildFailure::Trouble(error) => Err(error),
            },
            _ => Err(Error::new(format!("rustc {}", run.failure()))),
        }
    }

    /// Runs `tool` in `folder`, so that a `rust-toolchain.toml` there has its say.
    fn run(
        &mut self,
        tool: &str,
        folder: &Path,
        arguments: &[impl Into<OsString> + Clone],
    ) -> Result<(Run, Vec<u8>)> {
        let executable = locate(tool).ok_or_else(|| {
            Error::new(format!("cannot find `{tool}`")).help("install Rust, and put it on PATH")
        })?;
        let execution = Execution::new(&Program::new(executable), Budget::build(TIME_LIMIT));
        self.0.capture(&execution.args(arguments.iter().cloned()).in_folder(folder))
    }
}
