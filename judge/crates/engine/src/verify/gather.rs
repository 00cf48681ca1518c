//! Gathers the facts that `verify` concludes from, a problem at a time.

use judge_model::{
    Event, Finding, Problem, Report, Result, Severity, Step, Submission, Topic, Verification,
};

use super::conclusion::conclude;
use super::rules::submissions;
use super::{answers, inputs, outputs, timing};
use crate::context::Context;
use crate::judge;
use crate::plan::{Job, Options, Plan};
use crate::tools::Sources;

/// If it is cancelled, the report holds what had finished.
pub fn run(plan: &Plan, context: Context) -> Result<Report> {
    let solutions = plan.jobs.iter().flat_map(Job::subjects).collect();
    (context.listener)(Event::Planned { solutions });
    let (mut solutions, mut results, mut verifications) = (Vec::new(), Vec::new(), Vec::new());
    for job in &plan.jobs {
        let report = verify(job, plan.options, context)?;
        (context.listener)(Event::Verified(report.clone()));
        solutions.extend(report.solutions);
        results.extend(report.results);
        verifications.extend(report.verifications);
        if judge_process::interrupted() {
            break;
        }
    }
    let report = Report::new(solutions, results, judge_process::interrupted());
    Ok(Report { shard: plan.shard.clone(), verifications, ..report })
}

fn verify(job: &Job, options: Options, context: Context) -> Result<Report> {
    let report = judge::run_jobs(std::slice::from_ref(job), options, context)?;
    let rules = job.solutions.iter().map(|it| (it.solution.name.clone(), it.rules.clone()));
    let mut verification = Verification {
        problem: job.problem.id.clone(),
        cases: job.problem.cases.iter().map(|case| case.name.clone()).collect(),
        timing: job.problem.timing,
        rules: rules.collect(),
        remarks: if job.inspects { gaps(&job.problem) } else { Vec::new() },
        ..Verification::default()
    };
    let mut examine = || {
        context.cancel.check()?;
        if job.inspects {
            context.step(Step::ValidatingInputs);
            inputs::inspect(job, context, &mut verification)?;
            verification.remarks.extend(answers::inspect(job, context)?);
            context.step(Step::TestingChecker);
            outputs::inspect(job, options, context, &mut verification)?;
        }
        context.step(Step::TimingSlowCases);
        timing::overtime(job, &report, options, context).map(|runs| verification.overtime = runs)
    };
    if let Err(error) = examine()
        && !judge_process::interrupted()
    {
        return Err(error);
    }
    let report = Report::new(report.solutions, report.results, judge_process::interrupted());
    Ok(conclude(report, vec![verification]))
}

/// What the problem gives no means to check.
fn gaps(problem: &Problem) -> Vec<Finding> {
    let mut gaps = problem.unverifiable.clone();
    if !Sources::validating(problem).can_validate(problem) {
        gaps.push("there is no validator to run, so the inputs are not checked".to_owned());
    }
    if !submissions(problem).iter().any(Submission::must_pass) {
        gaps.push("no solution is filed as accepted, so the answers are not checked".to_owned());
    }
    gaps.into_iter().map(|gap| Finding::new(Severity::Warning, Topic::Unverified, gap)).collect()
}
