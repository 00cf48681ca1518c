//! What `verify` learns of a problem besides the results of its submissions, and what it concludes.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::units::millis;
use super::{Rule, Status, Time, Timing, Verdicts};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Verification {
    pub problem: String,
    /// Every case of the problem in order, whether or not it was chosen to run.
    pub cases: Vec<String>,
    pub timing: Timing,
    /// The rules that each solution must meet.
    pub rules: BTreeMap<String, Vec<Rule>>,
    /// Findings that do not depend on which cases were chosen.
    pub remarks: Vec<Finding>,
    pub inspections: Vec<Inspection>,
    /// `--changed` took the inspections, and what came of testing the tools, from an earlier run.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    pub overtime: Vec<Overtime>,
    pub conclusion: Conclusion,
}

/// What the problem's tools made of one case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inspection {
    pub case: String,
    /// A hash of all that a solution is given. A link has none, since it is a copy on purpose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// What the validators made of the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Reaction>,
    /// What the checker or interactor made of no output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub empty: Option<Reaction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub garbage: Option<Reaction>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reaction {
    Accepted,
    Rejected(String),
    /// The tool could not say.
    Failed(String),
}

/// A case that was over the time limit, and was let run on to a longer one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Overtime {
    pub solution: String,
    pub case: String,
    /// The least limit that the run would have kept or, if it was stopped, the longer limit.
    #[serde(rename = "time_ms", with = "millis")]
    pub time: Duration,
    pub stopped: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conclusion {
    pub standings: BTreeMap<String, Standing>,
    /// For a solution that was stopped early, the verdicts that it must not get, and may yet get on
    /// the cases that were not run.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub unchecked: BTreeMap<String, Verdicts>,
    pub time_range: TimeRange,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

/// Whether a solution did what its rules ask. Of several, take the maximum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Met,
    /// It has no rules, or a case that could decide has not been judged.
    Undecided,
    Broken,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub severity: Severity,
    pub topic: Topic,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    /// The cases that show it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<String>,
    /// What is wrong, on the first line. Each further line is a hint.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    /// The problem is faulty.
    Failure,
    /// The judge could not do its job.
    Trouble,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Input,
    Duplicate,
    Bounds,
    Checker,
    Submission,
    TimeLimit,
    Unverified,
}

impl Finding {
    pub fn new(severity: Severity, topic: Topic, message: impl Into<String>) -> Self {
        Self { severity, topic, solution: None, cases: Vec::new(), message: message.into() }
    }

    pub fn on<'a>(self, cases: impl IntoIterator<Item = &'a str>) -> Self {
        Self { cases: cases.into_iter().map(str::to_owned).collect(), ..self }
    }

    pub fn about(self, solution: &str) -> Self {
        Self { solution: Some(solution.to_owned()), ..self }
    }
}

impl Verification {
    pub fn status(&self) -> Status {
        match self.conclusion.findings.iter().map(|finding| finding.severity).max() {
            Some(Severity::Trouble) => Status::Trouble,
            Some(Severity::Failure) => Status::Failed,
            Some(Severity::Warning) | None => Status::Passed,
        }
    }

    pub fn standing(&self, solution: &str) -> Standing {
        self.conclusion.standings.get(solution).copied().unwrap_or(Standing::Undecided)
    }

    pub fn rules_of(&self, solution: &str) -> &[Rule] {
        self.rules.get(solution).map_or(&[], Vec::as_slice)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TimeRange {
    /// The slowest run that must be within the limit.
    pub lower: Option<Bound>,
    /// The slowest run of the quickest solution that must be too slow.
    pub upper: Option<Bound>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    pub solution: String,
    pub case: String,
    #[serde(rename = "time_ms", with = "millis")]
    pub time: Duration,
    /// The run was stopped, so it needs more than `time`.
    pub stopped: bool,
}

impl TimeRange {
    /// Whether some limit lies between the bounds.
    pub fn separates(&self) -> bool {
        let upper = self.upper.as_ref();
        let below = |lower: &Bound| upper.is_none_or(|upper| lower.order() < upper.order());
        self.lower.as_ref().is_none_or(|lower| !lower.stopped && below(lower))
    }
}

impl Bound {
    pub fn order(&self) -> (Duration, bool) {
        (self.time, self.stopped)
    }
}

impl std::fmt::Display for Bound {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&format!("{}{}", if self.stopped { "over " } else { "" }, Time(self.time)))
    }
}
