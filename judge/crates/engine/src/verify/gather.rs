//! Gathers the facts that `verify` concludes from. The submissions of all problems are one run on
//! the pool, and meanwhile this thread inspects each problem and concludes on it.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use judge_model::{
    CaseResult, Error, Event, Finding, Problem, Report, Result, Severity, Subject, Submission,
    Topic, Verification,
};

use super::conclusion::conclude;
use super::data::named;
use super::rules::submissions;
use super::{inspection, range};
use crate::build::Awaited;
use crate::context::Context;
use crate::judge;
use crate::plan::{Job, Options, Plan};
use crate::tools::Sources;

/// Each solution with its results, in the planned order.
type Judged = Receiver<(Subject, Vec<CaseResult>)>;

/// If it is cancelled, the report holds what had finished.
pub fn run(plan: &Plan, context: Context) -> Result<Report> {
    let solutions = plan.jobs.iter().flat_map(Job::subjects).collect();
    (context.listener)(Event::Planned { solutions });
    let tools = &Awaited::new(plan.jobs.iter().map(inspection::targets).collect());
    let context = Context { cancel: &context.cancel.child(), ..context };
    let (sender, judged) = mpsc::channel();
    let judging = move || {
        let listener = &|event| {
            if let Event::Judged { subject, results } = &event {
                _ = sender.send((subject.clone(), results.clone()));
            }
            (context.listener)(event)
        };
        let context = Context { listener, ..context };
        let ran = judge::run_jobs_and_build(&plan.jobs, tools, plan.options, context);
        let ran = ran.inspect_err(|_| context.cancel.set());
        tools.close();
        ran
    };
    thread::scope(|threads| {
        let judging = thread::Builder::new().spawn_scoped(threads, judging);
        let judging = judging.map_err(|cause| Error::system("start a worker", cause))?;
        let report = verify_all(plan, &judged, Context { awaited: Some(tools), ..context });
        let report = report.inspect_err(|_| context.cancel.set());
        let ran = judging.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        // An error of the run is why the rest was cancelled.
        if judge_process::interrupted() { report } else { ran.and(report) }
    })
}

fn verify_all(plan: &Plan, judged: &Judged, context: Context) -> Result<Report> {
    let (mut solutions, mut results, mut verifications) = (Vec::new(), Vec::new(), Vec::new());
    for job in &plan.jobs {
        let report = verify(job, plan.options, judged, context)?;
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

fn verify(job: &Job, options: Options, judged: &Judged, context: Context) -> Result<Report> {
    let rules = job.solutions.iter().map(|it| (it.solution.name.clone(), it.rules.clone()));
    let mut verification = Verification {
        problem: job.problem.id.clone(),
        cases: job.problem.cases.iter().map(|case| case.name.clone()).collect(),
        timing: job.problem.timing,
        rules: rules.collect(),
        ..Verification::default()
    };
    let unless_interrupted =
        |done: Result<()>| if judge_process::interrupted() { Ok(()) } else { done };
    if job.inspects {
        unless_interrupted(inspection::inspect(job, options, context, &mut verification))?;
        let own = gaps(&job.problem).into_iter().chain(ungrouped(&job.problem));
        verification.remarks.splice(..0, own);
    }
    let (mut solutions, mut results) = (Vec::new(), Vec::new());
    for (planned, (subject, own)) in job.solutions.iter().zip(judged) {
        verification.overtime.extend(range::overtime(&planned.rules, &own));
        solutions.push(subject);
        results.extend(own);
    }
    unless_interrupted(context.cancel.check())?;
    let report = Report::new(solutions, results, judge_process::interrupted());
    Ok(conclude(report, vec![verification]))
}

fn ungrouped(problem: &Problem) -> Option<Finding> {
    let groups = problem.scoring.as_ref()?.all();
    let grouped: HashSet<&str> = groups.iter().flat_map(|it| it.cases()).map(|it| it.0).collect();
    let names = problem.cases.iter().map(|case| case.name.clone());
    let cases = Vec::from_iter(names.filter(|name| !grouped.contains(name.as_str())));
    let (subject, it) = match &cases[..] {
        [] => return None,
        [one] => (format!("case {} is", one), "it"),
        _ => (format!("cases {} are", named(&cases)), "them"),
    };
    let message = format!(
        "{subject} in no group, so failing {it} costs no points\n\
         add {it} to the `cases` of a group; samples can have one with `points = 0`"
    );
    Some(Finding { cases, ..Finding::new(Severity::Warning, Topic::Input, message) })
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
