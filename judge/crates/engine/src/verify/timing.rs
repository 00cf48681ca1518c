//! Runs submissions that were too slow with more time, to see how far past the limit they go.

use std::cmp::Reverse;

use judge_model::{Case, CaseResult, Limits, Overtime, Report, Result, Rule, TimingRole, Verdict};

use super::rules::{covers, timing_role};
use crate::context::Context;
use crate::judge::{self, Setup, Worker};
use crate::plan::{Job, Options};

/// How many times the limit a slow run may take, unless the problem asks for a wider margin.
const PATIENCE: f64 = 2.0;

/// Runs again, with more time, what was over the limit and bounds it.
pub fn overtime(
    job: &Job,
    report: &Report,
    options: Options,
    context: Context,
) -> Result<Vec<Overtime>> {
    let factor = job.problem.timing.slow_factor.clamp(PATIENCE, 100.0);
    let limits = Limits { time: job.limits.time.mul_f64(factor), ..job.limits };
    let mut slow = Vec::new();
    for (planned, (_, results)) in job.solutions.iter().zip(report.by_subject()) {
        let bounds = |rule: &&Rule| timing_role(rule) != TimingRole::Neither;
        let rules: Vec<&Rule> = planned.rules.iter().filter(bounds).collect();
        let is_slow = |(_, result): &(_, &CaseResult)| result.verdict == Verdict::TimeLimit;
        let mut cases: Vec<&Case> =
            job.cases.iter().zip(results).filter(is_slow).map(|it| it.0).collect();
        cases.sort_by_cached_key(|case| Reverse(case.input.metadata().map_or(0, |it| it.len())));
        let own = (planned.solution.source.clone(), options.profile);
        if !cases.is_empty()
            && let built = context.build(&judge::targets(&job.problem, Some(own)))?
            && let Ok(setup) = Setup::new(job, built, options)
        {
            let setup = Setup { limits, ..setup };
            slow.push(SlowCases { name: &planned.solution.name, setup, rules, cases });
        }
    }
    Ok(context.each(&slow, |worker, cases| Ok(cases.run(worker)))?.concat())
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
        let (mut runs, mut open) =
            (Vec::new(), Vec::from_iter(self.rules.iter().map(|it| covers(it))));
        for case in &self.cases {
            if !open.iter().any(|covers| covers(&case.name)) {
                continue;
            }
            let Ok(result) = worker.judge(&self.setup, case) else { continue };
            let stopped = result.verdict == Verdict::TimeLimit;
            let time = match result.verdict {
                Verdict::TimeLimit => self.setup.limits.time,
                _ => Limits::time_needed(result.cpu, result.wall),
            };
            // Only a rule's slowest case matters, and none is slower than one that was stopped.
            open.retain(|covers| !(stopped && covers(&case.name)));
            let (solution, case) = (self.name.to_owned(), case.name.clone());
            runs.push(Overtime { solution, case, time, stopped });
        }
        runs
    }
}
