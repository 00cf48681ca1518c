//! Derives the time limit of a problem that states none, by timing its submissions.

use std::num::NonZeroUsize;
use std::time::Duration;

use judge_model::{
    CaseResult, Error, Event, Limits, Problem, Result, Solution, Step, Time, TimingRole, Verdict,
};

use super::job::{Extent, Job, Options, PlannedSolution, Reuse};
use crate::context::Context;
use crate::judge;
use crate::pool::Pool;
use crate::verify::{covers, submissions, timing_role};

/// For the submissions that a limit is derived from.
const UNHURRIED: Duration = Duration::from_secs(60);

/// The job's time limit.
pub fn derive(job: &Job, context: Context) -> Result<Duration> {
    let mut job = job.clone();
    set(vec![&mut job], Options::default(), context).map(|()| job.limits.time)
}

/// Gives each job its time limit. All of a problem's cases count, whichever its job has.
pub fn set(mut jobs: Vec<&mut Job>, options: Options, context: Context) -> Result<()> {
    jobs.retain(|job| job.problem.timing.derived && !job.problem.cases.is_empty());
    if jobs.is_empty() {
        return Ok(());
    }
    jobs.iter().for_each(|job| context.step(Step::TimingSubmissions(job.problem.id.clone())));
    let timed = Vec::from_iter(jobs.iter().flat_map(|job| timing_jobs(job)));

    // `verify` times them afresh. Other commands keep the times, so they take them one at a time.
    let (extent, reuse) = match options.extent {
        Extent::Every => (Extent::Every, Reuse::Times),
        Extent::Table => (Extent::Every, options.reuse),
        Extent::Needed | Extent::Distinct => (Extent::Distinct, options.reuse),
    };
    let alone = (reuse == Reuse::Times).then(|| Pool::new(NonZeroUsize::new(1))).transpose()?;
    let (pool, cancel) = (alone.as_ref().unwrap_or(context.pool), &context.cancel.child());
    let listener = &|event| {
        if matches!(event, Event::Result(result) if result.verdict == Verdict::TimeLimit) {
            cancel.set();
        }
    };
    let timing = Options { reuse, extent, diagnose: false, ..Options::default() };
    let report = judge::run_jobs(&timed, timing, Context { pool, cancel, listener, ..context })?;
    context.cancel.check()?;
    if let Some(slow) = report.results.iter().find(|it| it.verdict == Verdict::TimeLimit) {
        let cause = format!("{} took over {} on {}", slow.solution, Time(UNHURRIED), slow.case);
        return Err(refusal(&slow.problem, &cause));
    }

    for job in jobs {
        let results =
            Vec::from_iter(report.results.iter().filter(|it| it.problem == job.problem.id));
        job.limits.time = limit(&job.problem, &results)?;
        context.step(Step::DerivedLimit(job.problem.id.clone(), job.limits.time));
        for planned in job.solutions.iter_mut().filter(|_| options.extent != Extent::Every) {
            let name = being_timed(&planned.solution);
            let own = results.iter().filter(|it| it.solution == name && !it.wall.is_zero());
            let holding = own.filter(|it| judge::is_clear_of(job.limits.time, it));
            planned.known = holding.map(|&it| (it.case.clone(), it.clone())).collect();
        }
    }
    Ok(())
}

/// Under a name of its own, its history outlasts runs under the real limit.
fn being_timed(solution: &Solution) -> String {
    format!("{}, being timed,", solution.name)
}

/// Each submission, on the cases where it must keep the limit.
fn timing_jobs(job: &Job) -> Vec<Job> {
    let mut jobs = Vec::new();
    for submission in submissions(&job.problem) {
        let lower = submission.rules.iter().filter(|it| timing_role(it) == TimingRole::Lower);
        let scopes: Vec<_> = lower.map(covers).collect();
        let mut cases = job.problem.cases.clone();
        cases.retain(|case| scopes.iter().any(|covers| covers(&case.name)));
        let name = being_timed(&submission.solution);
        let solution = Solution { name, ..submission.solution.clone() };
        let solutions =
            vec![PlannedSolution { rules: submission.rules.clone(), ..solution.into() }];
        let limits = Limits { time: UNHURRIED, ..job.limits };
        jobs.extend((!cases.is_empty()).then(|| Job { cases, limits, solutions, ..job.clone() }));
    }
    jobs
}

fn limit(problem: &Problem, results: &[&CaseResult]) -> Result<Duration> {
    let refuse = |cause: &str| Err(refusal(&problem.id, cause));
    let ran = results.iter().filter(|result| !result.wall.is_zero());
    let slowest = match (ran.map(|result| result.cpu).max(), results.first()) {
        (Some(slowest), _) => slowest,
        (None, Some(first)) => {
            return refuse(&format!("{} got {}", first.solution, first.headline()));
        }
        (None, None) => return refuse("has no accepted submission to derive one from"),
    };
    let step = problem.timing.resolution.max(Duration::from_millis(1));
    let steps = slowest.as_nanos() as f64 * problem.timing.accepted_factor / step.as_nanos() as f64;
    Ok(step.saturating_mul((steps.ceil() as u32).max(1)))
}

fn refusal(problem: &str, cause: &str) -> Error {
    Error::new(format!("`{problem}` states no time limit, and {cause}"))
        .help("give one with --time-limit")
}
