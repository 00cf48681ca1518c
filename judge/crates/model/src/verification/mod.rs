//! What `verify` learns of a problem besides the results of its submissions, and what it concludes.
//!
//! The conclusion is a pure function of the rest of the report, so joined shards reach the same one.

mod data;
mod range;
mod rules;

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::outcome::millis;
use super::{CaseResult, Report, Rule, Status, Subject, Timing, Verdict, count};

pub use range::TimeRange;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Verification {
    pub problem: String,
    /// Every case of the problem in order, whether or not it was chosen to run.
    pub cases: Vec<String>,
    pub timing: Timing,
    /// What each solution is held to.
    pub rules: BTreeMap<String, Vec<Rule>>,
    /// Findings that do not depend on which cases were chosen.
    pub remarks: Vec<Finding>,
    pub inspections: Vec<Inspection>,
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

/// A case that was over the time limit, run again under a longer one.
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
    pub time_range: TimeRange,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

/// Whether a solution did what its rules ask. Of two, the later speaks for both.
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

    fn about(self, solution: &str) -> Self {
        Self { solution: Some(solution.to_owned()), ..self }
    }
}

/// A solution with its results.
pub type Entry<'a> = (&'a Subject, &'a [CaseResult]);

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

    /// Adds what another shard has learnt of the problem. [`Report::with_verifications`] concludes anew.
    pub fn absorb(&mut self, other: Self) {
        self.rules.extend(other.rules);
        self.remarks.extend(other.remarks);
        self.inspections.extend(other.inspections);
        self.overtime.extend(other.overtime);
    }

    fn rules_of(&self, solution: &str) -> &[Rule] {
        self.rules.get(solution).map_or(&[], Vec::as_slice)
    }

    fn conclude(&mut self, entries: &[Entry]) {
        let places: HashMap<&String, usize> = self.cases.iter().zip(0..).collect();
        self.inspections.sort_by_key(|inspection| places.get(&inspection.case));
        self.overtime.sort_by_key(|run| (run.solution.clone(), places.get(&run.case)));

        let mut findings = self.remarks.clone();
        findings.extend(data::findings(&self.inspections, entries));
        let mut standings = BTreeMap::new();
        for &entry in entries {
            let solution = &entry.0.solution;
            let (standing, own) = rules::hold(entry, self.rules_of(solution), self);
            standings.insert(solution.clone(), standing);
            findings.extend(own.into_iter().map(|finding| finding.about(solution)));
        }
        let time_range = TimeRange::of(self, entries);
        if let Some((subject, _)) = entries.first() {
            findings.extend(time_range.findings(subject.time_limit, &self.timing));
        }
        findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.topic));
        self.conclusion = Conclusion { standings, time_range, findings };
    }
}

impl Report {
    /// Makes this the report of `verify`, and draws each verification's conclusion afresh.
    pub fn with_verifications(self, mut verifications: Vec<Verification>) -> Self {
        for verification in &mut verifications {
            let entries = self.entries(&verification.problem);
            verification.conclude(&entries);
        }
        Self { verifications, ..self }
    }

    pub fn entries(&self, problem: &str) -> Vec<Entry<'_>> {
        self.by_subject().filter(|(subject, _)| subject.problem == problem).collect()
    }
}

/// `a`, `a and b`, or `a, b and 3 more cases`.
fn named(cases: &[String]) -> String {
    match cases {
        [first, second, rest @ ..] if rest.len() > 1 => {
            format!("{first}, {second} and {}", count(rest.len(), "more case"))
        }
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => cases.concat(),
    }
}

/// The names of the cases that got `verdict`.
fn cases_with(results: &[CaseResult], verdict: Verdict) -> Vec<String> {
    let results = results.iter().filter(|result| result.verdict == verdict);
    results.map(|result| result.case.clone()).collect()
}
