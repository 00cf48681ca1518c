//! Tests a problem: its inputs, its checker and its submissions. This module gathers the facts;
//! `model::verification` concludes from them.

mod bench;
mod inputs;
mod outputs;
mod timing;

use std::sync::Arc;

use judge_model::{
    Event, Finding, Problem, Report, Result, Rule, Severity, Submission, Topic, Verification,
};
use judge_process::Cancel;

use crate::build::Builder;
use crate::judge::{self, Job, Options};

pub use timing::derive_limit;

/// One problem to verify.
#[derive(Clone)]
pub struct Task {
    /// With only the cases that are to run, and with its time limit settled.
    pub problem: Arc<Problem>,
    /// The names of all its cases.
    pub cases: Vec<String>,
    /// The submissions that are to run, each with the command that runs it again.
    pub submissions: Vec<(Submission, Option<String>)>,
    /// Whether the inputs and the checker are tested. Of several shards, only one does that.
    pub inspects: bool,
}

/// What every stage works with.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub builder: &'a Builder,
    pub workers: usize,
    pub cancel: &'a Cancel,
}

/// The problem's own solution, which must pass, and then those that are filed with it.
pub fn submissions(problem: &Problem) -> Vec<Submission> {
    let filed = || problem.submissions.iter();
    let own =
        problem.solution.clone().filter(|own| filed().all(|it| it.solution.source != own.source));
    let own = own.map(|solution| Submission { solution, rules: vec![Rule::accepted()] });
    own.into_iter().chain(filed().cloned()).collect()
}

/// The report of one problem. If it is cancelled, that holds what had finished.
pub fn run(task: &Task, context: Context, hear: &mut (dyn FnMut(Event) + Send)) -> Result<Report> {
    let problem = &task.problem;
    let job = |(submission, rerun): &(Submission, Option<String>)| Job {
        problem: problem.clone(),
        solution: submission.solution.clone(),
        rerun: rerun.clone(),
    };
    let jobs: Vec<Job> = task.submissions.iter().map(job).collect();
    let report = judge::run(&jobs, context.builder, context.options(), context.cancel, hear)?;

    let rules = task.submissions.iter().map(|(it, _)| (it.solution.name.clone(), it.rules.clone()));
    let mut verification = Verification {
        problem: problem.id.clone(),
        cases: task.cases.clone(),
        timing: problem.timing,
        rules: rules.collect(),
        remarks: if task.inspects { gaps(problem) } else { Vec::new() },
        ..Verification::default()
    };
    let mut examine = || {
        context.cancel.check()?;
        if task.inspects {
            hear(Event::Step("validating the inputs"));
            inputs::inspect(problem, context, &mut verification)?;
            hear(Event::Step("testing the checker"));
            outputs::inspect(problem, context, &mut verification)?;
        }
        hear(Event::Step("timing what was too slow"));
        timing::overtime(task, &report, context).map(|overtime| verification.overtime = overtime)
    };
    if let Err(error) = examine()
        && !judge_process::interrupted()
    {
        return Err(error);
    }
    let report = Report::new(report.solutions, report.results, judge_process::interrupted());
    Ok(report.with_verifications(vec![verification]))
}

impl Context<'_> {
    fn options(&self) -> Options {
        // Most failures here are meant, so their causes are not worth a second build.
        Options { workers: self.workers, diagnose: false, ..Options::default() }
    }
}

/// What the problem gives no means to check.
fn gaps(problem: &Problem) -> Vec<Finding> {
    let mut gaps = problem.unverifiable.clone();
    if problem.validators.is_empty() {
        gaps.push("there is no validator to run, so the inputs are not checked".to_owned());
    }
    if !submissions(problem).iter().any(Submission::must_pass) {
        gaps.push("no solution is filed as accepted, so the answers are not checked".to_owned());
    }
    gaps.into_iter().map(|gap| Finding::new(Severity::Warning, Topic::Unverified, gap)).collect()
}
