//! What to run, and how the run went.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use judge_model::{Bytes, Limits, Program, Time, text};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Execution {
    /// The executable's absolute path, then its arguments.
    pub words: Vec<OsString>,
    /// Variables to add to the judge's own.
    pub env: Vec<(OsString, OsString)>,
    /// `None` is the launcher's scratch folder, which is emptied after the run.
    pub folder: Option<PathBuf>,
    /// Folders whose files are copied into the scratch folder first. A later one wins.
    #[serde(skip)]
    pub attached_files: Vec<PathBuf>,
    /// Files to keep: a name in the working folder, and the path that the file is moved to.
    /// If the run leaves no regular file of that name, nothing is at that path afterwards.
    #[serde(skip)]
    pub kept_files: Vec<(PathBuf, PathBuf)>,
    #[serde(skip)]
    pub stdin: Stdin,
    #[serde(skip)]
    pub stdout: Stdout,
    pub budget: Budget,
}

#[derive(Debug, Clone, Default)]
pub enum Stdin {
    #[default]
    Empty,
    /// A regular file, byte for byte.
    File(PathBuf),
}

#[derive(Debug, Clone, Default)]
pub enum Stdout {
    /// Handed to the caller's sink, or dropped if the caller gives none.
    #[default]
    Sink,
    /// Written to this file, which is replaced.
    File(PathBuf),
}

/// The points at which a run is killed.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Budget {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Bytes,
    pub output: Bytes,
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

    pub fn in_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }
}

/// How a run ended, before anyone looks at its output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Killed(Limit),
    /// Killed because its outcome no longer mattered.
    Dismissed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

/// Completes a sentence that starts with the program: "the checker …".
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Signalled(signal) => write!(f, "died of {}", super::signals::describe(signal)),
            Self::Killed(Limit::Cpu | Limit::Wall) => f.write_str("ran past its time limit"),
            Self::Killed(Limit::Memory) => f.write_str("went over its memory limit"),
            Self::Killed(Limit::Output) => f.write_str("went over its output limit"),
            Self::Dismissed => f.write_str("was stopped"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    pub ending: Ending,
    /// User and system time of all threads and children.
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` spent waiting for a core, the disk or an interactor.
    pub excused: Duration,
    /// Peak resident memory.
    pub memory: Bytes,
    /// The largest main stack seen. Only a run that uses much memory is looked at.
    pub stack: Bytes,
    /// When it ended, on a clock that all launchers share.
    pub(super) ended_at: Duration,
    #[serde(skip)]
    pub printed: Bytes,
    #[serde(skip)]
    pub stderr: Stderr,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// How it ended and what it last said, as the rest of a sentence about a tool.
    pub fn failure(&self) -> String {
        let mut text = self.ending.to_string();
        if let Ending::Killed(Limit::Cpu | Limit::Wall) = self.ending {
            text += &format!(" (stopped after {})", Time(self.wall));
        }
        let said = self.stderr.traceback().map_or_else(|| self.stderr.lines(2, 3), |it| vec![it]);
        if !said.is_empty() {
            text += &format!(": {}", said.join(" | "));
        }
        text
    }
}

/// The head and tail of what a program wrote to stderr.
#[derive(Debug, Clone, Default)]
pub struct Stderr {
    head: Vec<u8>,
    tail: Vec<u8>,
    pub size: Bytes,
}

impl Stderr {
    const KEPT: usize = 16 << 10;

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.size.0 += bytes.len() as u64;
        let (head, tail) = bytes.split_at(bytes.len().min(Self::KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(&tail[tail.len().saturating_sub(Self::KEPT)..]);
        if self.tail.len() > 2 * Self::KEPT {
            self.tail.drain(..self.tail.len() - Self::KEPT);
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let whole = self.size.0 == (self.head.len() + self.tail.len()) as u64;
        let gap = if whole { "" } else { "\n…\n" };
        [&self.head, gap.as_bytes(), &self.tail].concat()
    }

    /// Not escaped.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    /// A Python traceback that is all of stderr, as "ERROR at FILE:LINE".
    fn traceback(&self) -> Option<String> {
        let all = self.text();
        let frames = all.strip_prefix("Traceback (most recent call last):\n")?;
        let (_, last) = frames.rsplit_once("  File \"")?;
        let (path, rest) = last.split_once("\", line ")?;
        let line = rest.split([',', '\n']).next()?;
        let error = rest.lines().skip(1).find(|line| !line.starts_with(' '))?;
        // The file is a copy in the cache, so only its name tells.
        let place = text::escape(format!("{}:{line}", path.rsplit('/').next()?));
        Some(format!("{} at {place}", text::clip(error.as_bytes(), 3 * text::WIDTH)))
    }

    /// The first `head` and last `tail` lines, escaped.
    pub fn lines(&self, head: usize, tail: usize) -> Vec<String> {
        let bytes = self.bytes();
        let filled = |line: &&[u8]| !line.trim_ascii().is_empty();
        let mut lines: Vec<&[u8]> = text::lines(&bytes).filter(filled).collect();
        if lines.len() > head + tail + 1 {
            lines.splice(head..lines.len() - tail, ["…".as_bytes()]);
        }
        lines.into_iter().map(|line| text::clip(line, 3 * text::WIDTH)).collect()
    }
}
