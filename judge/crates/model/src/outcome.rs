//! What judging found. The JSON report is these types, so a field is never renamed or removed,
//! and a new one needs a default.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Bytes, CaseScore, Group, Score, Shard, Verification};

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

/// What the engine tells a listener.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// Judging begins.
    Planned(&'a [Subject]),
    Judged(&'a CaseResult),
    /// No more of this subject's cases will run. Subjects and results come in the planned order.
    Finished(&'a Subject, &'a [CaseResult]),
    /// A closer look at a failure that has been reported already.
    Diagnosed(&'a CaseResult, &'a str),
    /// The cases are judged, and `verify` goes on to this.
    Step(&'a str),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub results: Vec<CaseResult>,
    #[serde(default)]
    pub solutions: Vec<Subject>,
    /// From `verify`, one for each problem. They, and not the verdicts, then decide the status.
    #[serde(default, rename = "audits", skip_serializing_if = "Vec::is_empty")]
    pub verifications: Vec<Verification>,
    pub summary: Summary,
    /// Set if this is only a part of a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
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
    /// `Report::new` works it out from `groups` and the results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    /// Cases that `--fail-fast` or an interrupt kept from running.
    pub skipped: usize,
    pub verdicts: BTreeMap<Verdict, usize>,
    pub interrupted: bool,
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
    /// What the checker gave it. With WA, the output is valid but earns less than the full score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<CaseScore>,
    /// Reasons to distrust a pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// It did not run: `--changed` took an earlier pass.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Details>>,
    /// What a closer look found. It is the last hint of `message` too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<String>,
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
    /// The last lines of an interaction: `<` went to the solution, `>` came from it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conversation: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<String>,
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
            score: None,
            warnings: Vec::new(),
            reused: false,
            spread: None,
            details: None,
            diagnosis: None,
        }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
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

    /// Whether a run with overflow checks could show the cause.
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

    pub fn details(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }
}

impl Report {
    pub const VERSION: u32 = 1;

    /// `results` holds the results of each of `solutions` in turn.
    pub fn new(solutions: Vec<Subject>, results: Vec<CaseResult>, interrupted: bool) -> Self {
        let mut verdicts = BTreeMap::new();
        for result in &results {
            *verdicts.entry(result.verdict).or_default() += 1;
        }
        let planned: usize = solutions.iter().map(|subject| subject.cases).sum();
        let total = results.len();
        let passed = verdicts.get(&Verdict::Accepted).copied().unwrap_or(0);
        let skipped = planned.saturating_sub(total);
        let summary =
            Summary { total, passed, failed: total - passed, skipped, verdicts, interrupted };
        let (version, verifications) = (Self::VERSION, Vec::new());
        let mut report = Self { version, results, solutions, verifications, summary, shard: None };
        let scores: Vec<Option<Score>> = report
            .by_subject()
            .map(|(subject, results)| Some(subject.groups.as_ref()?.score(results)))
            .collect();
        for (subject, score) in report.solutions.iter_mut().zip(scores) {
            subject.score = score;
        }
        report
    }

    /// Each subject with its results.
    pub fn by_subject(&self) -> impl Iterator<Item = (&Subject, &[CaseResult])> {
        let mut rest = self.results.as_slice();
        self.solutions.iter().map(move |subject| {
            let own =
                |r: &&CaseResult| r.problem == subject.problem && r.solution == subject.solution;
            let results;
            (results, rest) = rest.split_at(rest.iter().take_while(own).count());
            (subject, results)
        })
    }

    pub fn status(&self) -> Status {
        let unbuilt = self.solutions.iter().any(|subject| subject.build_message.is_some());
        let partial = self.solutions.iter().any(|subject| subject.partial_score().is_some());
        if self.summary.interrupted {
            Status::Interrupted
        } else if let Some(status) = self.verifications.iter().map(Verification::status).max() {
            status
        } else if self.summary.verdicts.contains_key(&Verdict::JudgeError) {
            Status::Trouble
        } else if self.summary.failed > 0 || unbuilt || partial {
            Status::Failed
        } else {
            Status::Passed
        }
    }
}

/// Whole milliseconds, rounded up so that a time over a limit never reads as equal to it.
pub(super) mod millis {
    use serde::{Deserialize, Deserializer, Serializer};
    use std::time::Duration;

    pub fn whole(time: Duration) -> u64 {
        time.as_micros().div_ceil(1000) as u64
    }

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(whole(*time))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_millis)
    }
}

mod kib {
    use super::Bytes;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(size: &Bytes, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(size.as_kib())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Bytes, D::Error> {
        u64::deserialize(from).map(Bytes::kib)
    }
}
