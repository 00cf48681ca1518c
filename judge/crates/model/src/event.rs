//! What the engine tells a listener. `--format events` prints the first four kinds.

use std::time::Duration;

use serde::Serialize;

use super::{Bytes, CaseResult, Report, Subject, Summary, Verification};

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Planned {
        solutions: Vec<Subject>,
    },
    /// A solution and the tools that judge it are built, or `message` says why they are not.
    Built {
        problem: String,
        solution: String,
        ok: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    },
    Result(CaseResult),
    Finished {
        /// The exit status.
        status: u8,
        summary: Summary,
        solutions: Vec<Subject>,
        /// The results that have gained a diagnosis since they were told.
        diagnosed: Vec<CaseResult>,
        #[serde(rename = "audits", skip_serializing_if = "Vec::is_empty")]
        verifications: Vec<Verification>,
    },
    /// No more of a solution's cases will run. Solutions and results come in the planned order.
    Judged {
        subject: Subject,
        results: Vec<CaseResult>,
    },
    /// A result that has been told already, now with its diagnosis.
    Diagnosed(CaseResult),
    /// The report of `verify` on one problem.
    Verified(Report),
    Step(Step),
}

/// Progress in work that gives no results. Text is a problem's id.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    GeneratingTests(String),
    TimingSubmissions(String),
    DerivedLimit(String, Duration),
    ValidatingInputs,
    TestingChecker,
    /// The programs of `stress` are built.
    Searching,
    /// One more seed has passed, or has made its case.
    SeedDone,
    /// So many seeds gave only so many different inputs.
    FewInputs {
        seeds: usize,
        different: usize,
    },
    /// A seed passed, with this warning.
    Warned(u64, String),
    /// An extreme input, with its size, has been run. There is no result if a validator refused it.
    ExtremeDone(String, Bytes, Option<Box<CaseResult>>),
    /// The size of the smallest failing input so far.
    Shrunk(Bytes),
}

impl Event {
    pub fn built(subject: &Subject) -> Self {
        let (problem, solution) = (subject.problem.clone(), subject.solution.clone());
        let message = subject.build_message.clone();
        Self::Built { problem, solution, ok: message.is_none(), message }
    }

    pub fn finished(report: &Report) -> Self {
        let diagnosed = report.results.iter().filter(|result| result.diagnosis.is_some());
        Self::Finished {
            status: report.status() as u8,
            summary: report.summary.clone(),
            solutions: report.solutions.clone(),
            diagnosed: diagnosed.cloned().collect(),
            verifications: report.verifications.clone(),
        }
    }
}
