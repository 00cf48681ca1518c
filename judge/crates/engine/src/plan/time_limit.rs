//! Derives the time limit of a problem that states none, by timing its submissions.

use std::num::NonZeroUsize;
use std::time::Duration;

use judge_model::{Error, Event, Limits, Result, Solution, Step, Time, TimingRole, Verdict};

use super::job::{Job, Options, Reuse};
use crate::context::Context;
use crate::judge;
use crate::pool::Pool;
use crate::verify::{covers, submissions, timing_role};

/// For the submissions that a limit is derived from.
const UNHURRIED: Duration = Duration::from_secs(60);

/// The job's time limit. All of the problem's cases count, whichever the job has.
pub fn derive(job: &Job, context: Context) -> Result<Duration> {
    let problem = &job.problem;
    if !problem.timing.derived || problem.cases.is_empty() {
        return Ok(job.limits.time);
    }
    context.step(Step::TimingSubmissions(problem.id.clone()));
    let mut jobs = Vec::new();
    for submission in submissions(problem) {
        let lower = submission.rules.iter().filter(|it| timing_role(it) == TimingRole::Lower);
        let scopes: Vec<_> = lower.map(covers).collect();
        let mut cases = problem.cases.clone();
        cases.retain(|case| scopes.iter().any(|covers| covers(&case.name)));
        // Under a name of its own, its history outlasts runs under the real limit.
        let name = format!("{}, being timed,", submission.solution.name);
        let solutions = vec![Solution { name, ..submission.solution.clone() }.into()];
        let limits = Limits { time: UNHURRIED, ..job.limits };
        jobs.extend((!cases.is_empty()).then(|| Job { cases, limits, solutions, ..job.clone() }));
    }

    // `verify` times them afresh. Other commands keep the times, so they take them one at a time.
    let reuse = job.solutions.iter().all(|planned| planned.rules.is_empty()) && !job.inspects;
    let alone = reuse.then(|| Pool::new(NonZeroUsize::new(1))).transpose()?;
    let (pool, cancel) = (alone.as_ref().unwrap_or(context.pool), &context.cancel.child());
    let listener = &|event| {
        if matches!(event, Event::Result(result) if result.verdict == Verdict::TimeLimit) {
            cancel.set();
        }
    };
    let reuse = if reuse { Reuse::Times } else { Reuse::None };
    let options = Options { reuse, diagnose: false, ..Options::default() };
    let report = judge::run_jobs(&jobs, options, Context { pool, cancel, listener, ..context })?;
    context.cancel.check()?;

    let refuse = |cause: String| {
        Err(Error::new(format!("`{}` states no time limit, and {cause}", problem.id))
            .help("give one with --time-limit"))
    };
    if let Some(slow) = report.results.iter().find(|it| it.verdict == Verdict::TimeLimit) {
        return refuse(format!("{} took over {} on {}", slow.solution, Time(UNHURRIED), slow.case));
    }
    let ran = report.results.iter().filter(|result| !result.wall.is_zero());
    let slowest = match (ran.map(|result| result.cpu).max(), report.results.first()) {
        (Some(slowest), _) => slowest,
        (None, Some(first)) => {
            return refuse(format!("{} got {}", first.solution, first.headline()));
        }
        (None, None) => return refuse("has no accepted submission to derive one from".to_owned()),
    };
    let step = problem.timing.resolution.max(Duration::from_millis(1));
    let steps = slowest.as_nanos() as f64 * problem.timing.accepted_factor / step.as_nanos() as f64;
    let limit = step.saturating_mul((steps.ceil() as u32).max(1));
    context.step(Step::DerivedLimit(problem.id.clone(), limit));
    Ok(limit)
}
