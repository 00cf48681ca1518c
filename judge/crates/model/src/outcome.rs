//! What came of one solution, and of one case. These types are part of the JSON report.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::units::{kib, millis};
use super::{Bytes, CaseScore, Group, Objective, Score, ScoreValue, Totals};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "JE")]
    JudgeError,
    #[serde(rename = "UNCHECKED")]
    Unchecked,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Unchecked => "UNCHECKED",
        })
    }
}

/// How a command ends. The order is that of severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    /// Something that was judged did not pass.
    Failed = 1,
    /// The judge could not do its job.
    Trouble = 2,
    Interrupted = 130,
}

/// One solution of one problem.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub problem: String,
    pub solution: String,
    /// How many cases were chosen to run.
    pub cases: usize,
    #[serde(rename = "time_limit_ms", with = "millis")]
    pub time_limit: Duration,
    #[serde(rename = "memory_limit_kib", with = "kib")]
    pub memory_limit: Bytes,
    /// Why the solution, or a tool that judges it, did not build.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_message: Option<String>,
    /// The command that runs it again, to which `--case` can be added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// The root of the problem's groups, if it has scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub groups: Option<Group>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
    /// What its scores come to, under an objective.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub totals: Option<Totals>,
    /// Of the chosen cases, those that `verify` did not need.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_run: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub problem: String,
    pub solution: String,
    pub case: String,
    pub verdict: Verdict,
    #[serde(rename = "cpu_ms", with = "millis")]
    pub cpu: Duration,
    #[serde(rename = "wall_ms", with = "millis")]
    pub wall: Duration,
    #[serde(rename = "memory_kib", with = "kib")]
    pub memory: Bytes,
    /// What happened, on the first line. Each further line is a hint.
    pub message: String,
    /// What kind of failure, or of doubtful pass, it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// What the checker gave it. With WA, the output is valid but earns less than the full score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<CaseScore>,
    /// Reasons to distrust a pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// It did not run: `--changed` took an earlier result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    /// It did not run: this is the result of the named case, which has the same files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Details>>,
    /// What a closer look found. It is the last hint of `message` too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<String>,
    /// How much the solution wrote to stderr, if it has just run.
    #[serde(skip)]
    pub stderr_size: Option<Bytes>,
    /// What its stderr names as the cause, with the user's line, if it has just run.
    #[serde(skip)]
    pub cause: Option<String>,
    /// Of a TLE that `verify` gave more time. Its report lists these as `overtime`.
    #[serde(skip)]
    pub overrun: Option<Overrun>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overrun {
    /// The least limit that the run would have kept or, if it was stopped, the longer limit.
    #[serde(rename = "time_ms", with = "millis")]
    pub time: Duration,
    pub stopped: bool,
}

/// A solution with its results.
pub type SubjectResults<'a> = (&'a Subject, &'a [CaseResult]);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Reason {
    Computing,
    Waiting,
    /// Still asking an interactor that had used up its time limit.
    Asking,
    /// Of a WA that this `float-tolerance` would accept.
    Imprecise {
        tolerance: f64,
    },
    /// Of a pass by a checker or interactor that accepts garbage too.
    Unproven,
    Panic(Panic),
    /// `exception` is the type of an uncaught one.
    Exit {
        status: i32,
        exception: Option<String>,
    },
    Signal {
        signal: i32,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Panic {
    pub message: String,
    pub file: String,
    pub line: usize,
    pub column: usize,
}

/// CPU times over the runs of `--repeat`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spread {
    pub runs: usize,
    #[serde(rename = "min_ms", with = "millis")]
    pub min: Duration,
    #[serde(rename = "median_ms", with = "millis")]
    pub median: Duration,
    #[serde(rename = "max_ms", with = "millis")]
    pub max: Duration,
}

/// Evidence for a verdict. All of it is short, with control characters escaped.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub input: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub output: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sub_test: Option<SubTest>,
    /// The last lines of an interaction: `<` went to the solution, `>` came from it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conversation: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub compiler_warnings: Vec<String>,
}

/// Of the many tests in one input, the one for which the first wrong line is printed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SubTest {
    /// From 1.
    pub number: usize,
    pub total: usize,
    /// Its first line in the input.
    pub line: usize,
    pub input: Vec<String>,
    /// Left out if it is not clear which lines of the answer are this test's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Vec<String>>,
    pub output: Vec<String>,
}

/// Where the output first goes wrong, counted from 1, and the lines around that place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub line: u64,
    pub column: u64,
    pub diff: Vec<DiffLine>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    pub line: u64,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Answer,
    Output,
}

impl Subject {
    /// Its score, if that is known to be worse than the best.
    pub fn partial_score(&self) -> Option<&Score> {
        self.score.as_ref().filter(|score| self.groups.iter().any(|root| root.is_partial(score)))
    }
}

impl CaseResult {
    /// A result with no run behind it yet. The engine fills in the problem and the solution.
    pub fn new(case: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            problem: String::new(),
            solution: String::new(),
            case: case.to_owned(),
            verdict,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: Bytes(0),
            message: message.into(),
            reason: None,
            score: None,
            warnings: Vec::new(),
            reused: false,
            same_as: None,
            spread: None,
            details: None,
            diagnosis: None,
            stderr_size: None,
            cause: None,
            overrun: None,
        }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// The score of a pass, under an objective.
    pub fn value(&self) -> Option<&ScoreValue> {
        match &self.score {
            Some(CaseScore::Value(value)) if self.passed() => Some(value),
            _ => None,
        }
    }

    /// The verdict, and the first line of the message if there is one.
    pub fn headline(&self) -> String {
        match self.message.lines().next() {
            Some(line) => format!("{}: {line}", self.verdict),
            None => self.verdict.to_string(),
        }
    }

    /// Whether the verdict says anything about the solution.
    pub fn is_conclusive(&self) -> bool {
        !matches!(self.verdict, Verdict::JudgeError | Verdict::Unchecked)
    }

    /// Whether a run with more checks could show the cause.
    pub fn is_diagnosable(&self) -> bool {
        matches!(self.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
    }

    /// It passed, or earned a partial score.
    pub fn is_valid(&self) -> bool {
        self.passed() || self.score.is_some()
    }

    pub fn add_hint(&mut self, hint: &str) {
        self.message.push('\n');
        self.message.push_str(hint);
    }

    /// Sets or removes the diagnosis, together with its copy at the end of the message.
    pub fn set_diagnosis(&mut self, diagnosis: Option<String>) {
        let copy = self.diagnosis.as_ref().map_or(0, |old| old.len() + 1);
        let end = self.message.len().saturating_sub(copy);
        self.message = self.message.get(..end).unwrap_or(&self.message).to_owned();
        diagnosis.iter().for_each(|new| self.add_hint(new));
        self.diagnosis = diagnosis;
    }

    pub fn details(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }
}
