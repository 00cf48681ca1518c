//! All that a run found. The JSON report is these types, so a field is never renamed or removed,
//! and a new one needs a default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CaseResult, Shard, Status, Subject, SubjectResults, Verdict, Verification};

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

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    /// Cases that `--fail-fast` or an interrupt kept from running, or that `verify` did not need.
    pub skipped: usize,
    pub verdicts: BTreeMap<Verdict, usize>,
    pub interrupted: bool,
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
        Self { version, results, solutions, verifications, summary, shard: None }
    }

    pub fn entries(&self, problem: &str) -> Vec<SubjectResults<'_>> {
        self.by_subject().filter(|(subject, _)| subject.problem == problem).collect()
    }

    /// Each subject with its results.
    pub fn by_subject(&self) -> impl Iterator<Item = SubjectResults<'_>> {
        let mut rest = self.results.as_slice();
        self.solutions.iter().map(move |subject| {
            let own =
                |r: &&CaseResult| r.problem == subject.problem && r.solution == subject.solution;
            let results;
            (results, rest) = rest.split_at(rest.iter().take_while(own).count());
            (subject, results)
        })
    }

    /// The one place that says 0 of a run, and only if every needed case has a result.
    pub fn status(&self) -> Status {
        let verified = self.verifications.iter().map(Verification::status).max();
        let has = |verdict| self.results.iter().any(|result| result.verdict == verdict);
        let falls_short = |(subject, results): SubjectResults| {
            !results.iter().all(CaseResult::passed)
                || subject.build_message.is_some()
                || subject.partial_score().is_some()
        };
        let status = match verified {
            _ if self.summary.interrupted => Status::Interrupted,
            Some(status) => status,
            None if has(Verdict::JudgeError) => Status::Trouble,
            None if self.by_subject().any(falls_short) => Status::Failed,
            None => Status::Passed,
        };
        let spared = |subject: &Subject| verified.map_or(0, |_| subject.not_run.len());
        let is_whole = self.by_subject().all(|(it, own)| own.len() + spared(it) == it.cases);
        let is_empty = self.results.is_empty() && verified.is_none() && self.shard.is_none();
        if status == Status::Passed && (!is_whole || is_empty) { Status::Trouble } else { status }
    }
}
