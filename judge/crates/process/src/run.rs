//! How a run went: its ending, its figures and its stderr.

use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

use judge_model::{Bytes, Time, text};
use serde::{Deserialize, Serialize};

use crate::os;

/// How a run ended, before anyone looks at its output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    /// On Windows, the code of an exception.
    Signalled(i32),
    Killed(Limit),
    /// Killed because its outcome no longer mattered.
    Dismissed,
}

impl Ending {
    /// An invalid memory access, which may be a stack overflow.
    pub fn is_segfault(self) -> bool {
        self == Self::Signalled(os::SEGFAULT)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    /// It went on asking an interactor that had used up its own time limit.
    Dialogue,
    Memory,
    Output,
}

/// Completes a sentence that starts with the program: "the checker …".
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Signalled(signal) => write!(f, "died of {}", os::describe_signal(signal)),
            Self::Killed(Limit::Cpu | Limit::Wall) => f.write_str("ran past its time limit"),
            Self::Killed(Limit::Dialogue) => {
                f.write_str("kept asking past the interactor's time limit")
            }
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
    /// The part of `wall` spent waiting for a core, the disk, the judge or an interactor.
    pub excused: Duration,
    /// Peak resident memory.
    pub memory: Bytes,
    /// The system gave no final figure, so `memory` is only the most that was seen.
    pub may_miss_peak: bool,
    /// The largest main stack seen. Only a run that uses much memory is looked at.
    pub stack: Bytes,
    /// When it ended, on a clock that all launchers share.
    pub(crate) ended_at: Duration,
    #[serde(skip)]
    pub printed: Bytes,
    #[serde(skip)]
    pub stderr: Stderr,
    /// Some of what it left in its scratch folder, if it printed nothing. Kept files are not listed.
    #[serde(skip)]
    pub files: Vec<OsString>,
}

impl Run {
    /// Stands for a program that gave an output at no cost.
    pub fn having_printed(printed: Bytes) -> Self {
        let (ending, stderr) = (Ending::Exited(0), Stderr::default());
        let ([cpu, wall, excused, ended_at], [memory, stack]) = Default::default();
        Self {
            ending,
            cpu,
            wall,
            excused,
            memory,
            may_miss_peak: false,
            stack,
            ended_at,
            printed,
            stderr,
            files: Vec::new(),
        }
    }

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
        text.extend(self.sandbox_hint().map(|hint| format!("; {hint}")));
        text
    }

    /// If the sandbox probably got in its way, a sentence that says so.
    pub fn sandbox_hint(&self) -> Option<&'static str> {
        crate::sandbox::sandbox_hint(&format!("{}\n{}", self.ending, self.stderr.text()))
    }
}

/// The head and tail of what a program wrote to stderr.
#[derive(Debug, Clone, Default)]
pub struct Stderr {
    head: Vec<u8>,
    tail: Vec<u8>,
    /// The first line of an uncaught error after the head, which the tail may have lost.
    uncaught: Option<Vec<u8>>,
    pub size: Bytes,
}

impl Stderr {
    const KEPT: usize = 16 << 10;

    pub fn push(&mut self, bytes: &[u8]) {
        self.size.0 += bytes.len() as u64;
        let (head, tail) = bytes.split_at(bytes.len().min(Self::KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        // A line may start in one piece and end in the next.
        let from = self.tail.len().saturating_sub(64);
        self.tail.extend_from_slice(tail);
        let marks = ["Traceback (most recent call last)", "Exception in thread ", "thread '"];
        let recent = &self.tail[from..];
        let start = marks.iter().find_map(|mark| memchr::memmem::find(recent, mark.as_bytes()));
        if let Some(start) = start.filter(|_| self.uncaught.is_none()) {
            let line = text::lines(&recent[start..]).next().unwrap_or_default();
            self.uncaught = Some(line[..line.len().min(200)].to_vec());
        }
        if self.tail.len() > 2 * Self::KEPT {
            self.tail.drain(..self.tail.len() - Self::KEPT);
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let whole = self.size.0 == (self.head.len() + self.tail.len()) as u64;
        let gap = if whole { "" } else { "\n…\n" }.as_bytes();
        let is_lost = |line: &&Vec<u8>| memchr::memmem::find(&self.tail, line).is_none();
        match self.uncaught.as_ref().filter(is_lost) {
            Some(line) => [&self.head, gap, line, gap, &self.tail].concat(),
            None => [&self.head, gap, &self.tail].concat(),
        }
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
        let place =
            text::escape(format!("{}:{line}", path.rsplit(std::path::is_separator).next()?));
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
