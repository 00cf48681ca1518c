//! Asks cargo about a package, and compiles a bundle with bare rustc.

use serde_json::Value;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_model::text::{escape_lines, shown};
use judge_model::{Access, Error, FileContext, Program, Result};
use judge_process::{Budget, BuildFailure, Cancel, Ending, Execution, Launcher, Run, locate};

const MSRV_LINT: &str = "clippy::incompatible_msrv";
const TIME_LIMIT: Duration = Duration::from_secs(900);

/// What a compiler makes of a text: a program, or its complaint.
pub type Compiled<T> = Result<T, String>;

/// A use of something that `std` gained in the version `since`.
pub struct NewerItem {
    pub line: String,
    pub since: String,
}

/// With what its tools may use in the sandbox.
pub struct Toolchain(Launcher, Access);

impl Toolchain {
    pub fn new(cancel: &Cancel, access: Access) -> Result<Self> {
        Ok(Self(Launcher::for_compilers(cancel)?, access))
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

    /// What Clippy, if it is installed, finds in `scratch/main.rs` that Rust `version` lacks.
    pub fn newer_than(
        &mut self,
        version: &str,
        flags: &[OsString],
        scratch: &Path,
        folder: &Path,
    ) -> Vec<NewerItem> {
        let Some(clippy) = locate("clippy-driver") else { return Vec::new() };
        let execution = self
            .execution(clippy)
            .args(flags)
            .args([scratch.join("main.rs"), "--out-dir".into(), scratch.join("clippy")])
            .args(["--emit=metadata", "--error-format=json", "--cap-lints=allow"])
            .args(["-Aclippy::all", "--force-warn", MSRV_LINT])
            // Not the user's own settings, whose version would win.
            .env("CLIPPY_CONF_DIR", scratch)
            .env("CARGO_PKG_RUST_VERSION", version)
            .in_folder(folder);
        let said = self.0.capture(&execution).map(|(run, _)| run.stderr.text()).unwrap_or_default();
        let item = |line: &str| {
            let it: Value = serde_json::from_str(line).ok()?;
            let line = it["spans"][0]["text"][0]["text"].as_str()?.trim().to_owned();
            let since = it["message"].as_str()?.rsplit('`').nth(1)?.to_owned();
            (it["code"]["code"] == MSRV_LINT).then_some(NewerItem { line, since })
        };
        said.lines().filter_map(item).collect()
    }

    /// Compiles `main.rs`, alone in the folder `scratch`, with the rustc of the package at `folder`.
    pub fn compile(
        &mut self,
        flags: &[OsString],
        scratch: &Path,
        folder: &Path,
    ) -> Result<Compiled<Program>> {
        let file = scratch.join("main.rs");
        let executable = file.with_extension(std::env::consts::EXE_EXTENSION);
        let mut short_paths = OsString::from("--remap-path-prefix=");
        short_paths.extend([scratch.as_os_str(), "=".as_ref()]);
        let files = [file.into(), "-o".into(), executable.clone().into(), short_paths];
        // Warnings would bury the error, and would differ with the online judge's version anyway.
        let arguments = [flags, &files, &["-Awarnings".into()]].concat();
        let (run, _) = self.run("rustc", folder, &arguments)?;
        match run.ending {
            Ending::Exited(0) => {
                judge_process::reserve_stack(&executable).on("write", &executable)?;
                Ok(Ok(Program::new(executable)))
            }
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
        let execution = self.execution(executable);
        self.0.capture(&execution.args(arguments.iter().cloned()).in_folder(folder))
    }

    fn execution(&self, tool: PathBuf) -> Execution {
        let mut execution = Execution::new(&Program::new(tool), Budget::build(TIME_LIMIT));
        execution.access = self.1.clone();
        match judge_process::is_confined() {
            true => execution.env("CARGO_NET_OFFLINE", "true").env("RUSTC_WRAPPER", ""),
            false => execution,
        }
    }
}
