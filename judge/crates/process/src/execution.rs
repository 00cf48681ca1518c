//! What to run: a program, with its streams, files and limits.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use judge_model::{Access, Bytes, Limits, Program};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone)]
pub struct Execution {
    /// The executable's absolute path, then its arguments.
    pub words: Vec<OsString>,
    /// Variables to add to those that every program gets.
    pub env: Vec<(OsString, OsString)>,
    /// `None` is the launcher's scratch folder, which is emptied after the run.
    pub folder: Option<PathBuf>,
    /// Folders whose files are copied into the scratch folder first. A later one wins.
    pub attached_files: Vec<PathBuf>,
    /// Files to keep: a name in the working folder, and the path that the file is moved to.
    /// If the run leaves no regular file of that name, nothing is at that path afterwards.
    pub kept_files: Vec<(PathBuf, PathBuf)>,
    pub stdin: Stdin,
    pub stdout: Stdout,
    pub budget: Budget,
    /// In the sandbox, all that it may use but its executable, its streams and its scratch folder.
    /// That `folder` is its working folder gives it no right there.
    pub access: Access,
    /// Files that it may read in the sandbox, even if they are answers.
    pub case_files: Vec<PathBuf>,
}

#[derive(Debug, Clone, Default)]
pub enum Stdin {
    #[default]
    Empty,
    /// A regular file, byte for byte.
    File(PathBuf),
    /// The judge's own, which may be a terminal.
    Inherited,
}

#[derive(Debug, Clone, Default)]
pub enum Stdout {
    /// Handed to the caller's sink, or dropped if the caller gives none.
    #[default]
    Sink,
    /// Written to this file, which is replaced.
    File(PathBuf),
    /// The judge's own, and so is stderr. Neither is then counted, limited or kept.
    Inherited,
}

/// The points at which a run is killed.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Budget {
    pub cpu: Duration,
    /// `Duration::MAX` is no limit.
    pub wall: Duration,
    pub memory: Bytes,
    pub output: Bytes,
    /// No file can be made larger. `None` keeps the judge's own limit.
    pub file_size: Option<Bytes>,
    /// `None` keeps the judge's own stack limit.
    pub stack: Option<Bytes>,
    /// How often the launcher looks.
    pub tick: Duration,
}

impl Budget {
    /// For a solution. It may run a little over its time limit, to tell a near miss from a wide one.
    pub fn solution(limits: &Limits, output: Bytes) -> Self {
        // Threads take this as their default stack size, and a vast one cannot be mapped.
        let stack = Bytes(limits.memory.0 + Bytes::mib(1).0).clamp(Bytes::mib(8), Bytes::mib(4096));
        Self {
            cpu: limits.time.mul_f64(1.2) + Duration::from_millis(20),
            wall: limits.wall(),
            memory: limits.memory,
            output,
            file_size: None,
            stack: Some(stack),
            tick: Duration::from_millis(10),
        }
    }

    /// For a checker, validator or generator.
    pub fn tool(limits: &Limits) -> Self {
        Self {
            cpu: limits.time,
            wall: limits.time,
            stack: Some(limits.memory.min(Bytes::mib(512))),
            ..Self::solution(limits, limits.output_for(Bytes(0)))
        }
    }

    /// For a compiler, which may use every core.
    pub fn build(time: Duration) -> Self {
        Self {
            cpu: time * 64,
            wall: time,
            memory: Bytes::mib(16 << 10),
            output: Bytes::mib(1024),
            file_size: None,
            stack: None,
            tick: Duration::from_millis(200),
        }
    }
}

impl Execution {
    pub fn new(program: &Program, budget: Budget) -> Self {
        Self {
            words: program.command_line(budget.memory),
            env: Vec::new(),
            folder: program.folder.clone(),
            attached_files: Vec::from_iter(program.beside.clone()),
            kept_files: Vec::new(),
            stdin: Stdin::Empty,
            stdout: Stdout::Sink,
            budget,
            access: Access::clone(&program.access),
            case_files: Vec::new(),
        }
    }

    pub fn reading(self, file: impl Into<PathBuf>) -> Self {
        Self { stdin: Stdin::File(file.into()), ..self }
    }

    pub fn writing(self, file: impl Into<PathBuf>) -> Self {
        Self { stdout: Stdout::File(file.into()), ..self }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.words.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn with_files(mut self, folder: Option<&PathBuf>) -> Self {
        self.attached_files.extend(folder.cloned());
        self
    }

    pub fn may_read(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.access.readable.extend(paths.into_iter().map(Into::into));
        self
    }

    pub fn may_write(mut self, path: impl Into<PathBuf>) -> Self {
        self.access.writable.push(path.into());
        self
    }

    pub fn in_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }
}
