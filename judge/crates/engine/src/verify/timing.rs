//! Runs submissions under other time limits than the problem's: to derive one, and to see how far
//! past it they go.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use judge_model::{
    Case, CaseResult, Error, Event, Limits, Overtime, Problem, Report, Result, Rule, Solution,
    Time, TimingRole, Verdict,
};

use super::{Context, Task};
use crate::judge::{self, Job, Options, Setup, Worker};

/// For the submissions that a limit is derived from.
const UNHURRIED: Duration = Duration::from_secs(60);
/// How many times the limit a slow run may take, unless the problem asks for a wider margin.
const PATIENCE: f64 = 2.0;

/// The limit for a problem that states none. With `reuse`, earlier times hold while nothing that
/// they depend on has changed.
pub fn derive_limit(problem: &Problem, context: Context, reuse: bool) -> Result<Duration> {
    let mut jobs = Vec::new();
    for submission in super::submissions(problem) {
        let rules = || submission.rules.iter().filter(|it| it.timing_role() == TimingRole::Lower);
        let cases = problem.cases.iter().filter(|case| rules().any(|rule| rule.covers(&case.name)));
        let cases: Vec<Case> = cases.cloned().collect();
        if !cases.is_empty() {
            let limits = Limits { time: UNHURRIED, ..problem.limits };
            // Under a name of its own, its history outlasts runs under the real limit.
            let name = format!("{}, being timed,", submission.solution.name);
            jobs.push(Job {
                problem: Arc::new(Problem { cases, limits, ..problem.clone() }),
                solution: Solution { name, ..submission.solution },
                rerun: None,
            });
        }
    }
    let (stop, options) = (context.cancel.child(), Options { reuse, ..context.options() });
    let report = judge::run(&jobs, context.builder, options, &stop, &mut |event| {
        if matches!(event, Event::Judged(result) if result.verdict == Verdict::TimeLimit) {
            stop.set();
        }
    })?;
    context.cancel.check()?;

    let refuse = |cause: String| {
        Err(Error::new(format!("`{}` states no time limit, and {cause}", problem.id))
            .help("give one with --time-limit"))
    };
    if let Some(slow) = report.results.iter().find(|it| it.verdict == Verdict::TimeLimit) {
        return refuse(format!("{} took over {} on {}", slow.solution, Time(UNHURRIED), slow.case));
    }
    let ran = report.results.iter().filter(|result| !result.wall.is_zero());
    match (ran.map(|result| result.cpu).max(), report.results.first()) {
        (Some(slowest), _) => Ok(problem.timing.limit_for(slowest)),
        (None, Some(first)) => refuse(format!("{} got {}", first.solution, first.headline())),
        (None, None) => refuse("has no accepted submission to derive one from".to_owned()),
    }
}

/// Runs again, with more time, what was over the limit and bounds it.
pub fn overtime(task: &Task, report: &Report, context: Context) -> Result<Vec<Overtime>> {
    let problem = &task.problem;
    let factor = problem.timing.slow_factor.clamp(PATIENCE, 100.0);
    let limits = Limits { time: problem.limits.time.mul_f64(factor), ..problem.limits };
    let patient = Problem { limits, ..Problem::clone(problem) };

    let mut slow = Vec::new();
    for ((submission, _), (_, results)) in task.submissions.iter().zip(report.by_subject()) {
        let bounds = |rule: &&Rule| rule.timing_role() != TimingRole::Neither;
        let rules: Vec<&Rule> = submission.rules.iter().filter(bounds).collect();
        let is_slow = |result: &CaseResult| result.verdict == Verdict::TimeLimit;
        let mut cases: Vec<&Case> = (problem.cases.iter().zip(results))
            .filter(|(case, result)| {
                is_slow(result) && rules.iter().any(|it| it.covers(&case.name))
            })
            .map(|(case, _)| case)
            .collect();
        cases.sort_by_cached_key(|case| Reverse(case.input.metadata().map_or(0, |it| it.len())));
        if !cases.is_empty() {
            let setup = context.setup(&patient, &submission.solution.source)?;
            slow.push(SlowCases { name: &submission.solution.name, setup, rules, cases });
        }
    }
    Ok(context.each(&slow, |worker, cases| cases.run(worker))?.concat())
}

/// One submission's cases that were over the limit, the largest first.
struct SlowCases<'a> {
    name: &'a str,
    setup: Setup<'a>,
    rules: Vec<&'a Rule>,
    cases: Vec<&'a Case>,
}

impl SlowCases<'_> {
    fn run(&self, worker: &mut Worker) -> Vec<Overtime> {
        let (mut runs, mut open) = (Vec::new(), self.rules.clone());
        for case in &self.cases {
            if !open.iter().any(|rule| rule.covers(&case.name)) {
                continue;
            }
            let result = worker.judge(&self.setup, case);
            let stopped = result.verdict == Verdict::TimeLimit;
            let time = match result.verdict {
                Verdict::JudgeError => continue,
                Verdict::TimeLimit => self.setup.problem.limits.time,
                _ => Limits::time_needed(result.cpu, result.wall),
            };
            // Only a rule's slowest case matters, and none is slower than one that was stopped.
            open.retain(|rule| !(stopped && rule.covers(&case.name)));
            let (solution, case) = (self.name.to_owned(), case.name.clone());
            runs.push(Overtime { solution, case, time, stopped });
        }
        runs
    }
}
