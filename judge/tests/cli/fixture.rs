//! A folder to run the judge in, and what came of a run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use judge_process::RealPath;
use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Its path has a space and a letter outside ASCII, so every test covers those.
pub struct Contest {
    outer: TempDir,
    pub root: PathBuf,
}

impl Contest {
    /// An empty folder, outside any workspace.
    pub fn new() -> Self {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().real_path().unwrap().join("my contést");
        fs::create_dir(&root).unwrap();
        fs::create_dir(outer.path().join("tmp")).unwrap();
        Self { outer, root }
    }

    /// A workspace made by `judge init`.
    pub fn workspace() -> Self {
        let contest = Self::new();
        contest.run(&["init", "."]).exits(0);
        contest
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    /// Where the judge keeps its scratch files.
    pub fn scratch(&self) -> PathBuf {
        self.outer.path().join("tmp")
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// An executable shell script.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        // Written by a child: a file that this process had open could be busy for another test's fork.
        let source = format!("{name}.text");
        self.write(&source, format!("#!/bin/sh\n{body}\n"));
        assert!(
            Command::new("cp")
                .arg(self.path(&source))
                .arg(self.path(name))
                .status()
                .unwrap()
                .success()
        );
        fs::remove_file(self.path(source)).unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `NAME.in` and `NAME.out`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(format!("{name}.in"), input).write(format!("{name}.out"), answer)
    }

    /// Reads `NAME.in` and `NAME.out`.
    #[track_caller]
    pub fn pair(&self, name: &str) -> [String; 2] {
        [self.read(format!("{name}.in")), self.read(format!("{name}.out"))]
    }

    /// The files at any depth below `folder`, hidden ones too, in order.
    pub fn files(&self, folder: impl AsRef<Path>) -> Vec<String> {
        let folder = self.path(folder);
        let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|file| file.path().strip_prefix(&folder).unwrap().display().to_string()).collect()
    }

    pub fn solution(&self, id: &str, source: &str) -> &Self {
        self.write(format!("solutions/src/bin/{id}.rs"), source)
    }

    /// Any program, in the contest's folder and with nothing of the outer cargo's or user's set-up.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null());
        command
            .env("TMPDIR", self.scratch())
            .env("XDG_CACHE_HOME", self.outer.path().join("cache"));
        for name in
            ["CARGO_TARGET_DIR", "CARGO_PKG_NAME", "CLICOLOR_FORCE", "NO_COLOR", "CC", "CXX"]
        {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(JUDGE);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    /// Runs with `--format json`.
    pub fn judge(&self, args: &[&str]) -> Outcome {
        Outcome::of(self.command(args).args(["--format", "json"]))
    }
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// On stdout or stderr.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("not JSON:\n{}{}", self.stdout, self.stderr))
    }

    /// One text field of every result.
    #[track_caller]
    pub fn column(&self, field: &str) -> Vec<String> {
        self.json()["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result[field].as_str().unwrap().to_owned())
            .collect()
    }

    /// `verdicts` is a list such as "AC WA".
    #[track_caller]
    pub fn gives(&self, verdicts: &str) -> &Self {
        assert_eq!(self.column("verdict").join(" "), verdicts, "\n{}{}", self.stdout, self.stderr);
        self
    }
}

/// Whether a test that needs `program` can run. Under `CI=true`, its absence is a failure.
pub fn installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    if !found {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "`{program}` is not installed");
        // Not `eprintln!`, which the test harness would swallow.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped {test}: no `{program}`\n").as_bytes(),
        )
        .unwrap();
    }
    found
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

/// Waits for something that must happen. The deadline is only there to end a failing test.
#[track_caller]
pub fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
