//! The time limits that separate the solutions that must pass from those that must be too slow.

use std::time::Duration;

use judge_model::{
    Bound, CaseResult, Finding, Overrun, Overtime, Rule, Severity, SubjectResults, Time, TimeRange,
    Timing, TimingRole, Topic, Verdict, Verification, millis,
};

use super::rules::{covers, timing_role};

/// With less room than this factor, a verdict may well differ on another machine.
const LEAST_ROOM: f64 = 1.25;

pub fn range(verification: &Verification, entries: &[SubjectResults]) -> TimeRange {
    let (mut lowers, mut uppers) = (Vec::new(), Vec::new());
    for (subject, results) in entries {
        for rule in verification.rules_of(&subject.solution) {
            let covers = covers(rule);
            let ran = results.iter().filter(|it| covers(&it.case) && !it.wall.is_zero());
            let bounds: Vec<Bound> =
                ran.map(|result| bound(result, subject.time_limit, verification)).collect();
            let all =
                rule.scope.as_ref().map_or(verification.cases.len(), |scope| scope.cases.len());
            let complete = bounds.len() == all;
            let Some(slowest) = bounds.into_iter().rev().max_by_key(Bound::order) else {
                continue;
            };
            match timing_role(rule) {
                TimingRole::Lower => lowers.push(slowest),
                // A case that did not run may be slower still.
                TimingRole::Upper if complete || slowest.stopped => uppers.push(slowest),
                TimingRole::Upper
                    if slowest.time > subject.time_limit && subject.not_run.iter().any(&covers) =>
                {
                    uppers.push(Bound { stopped: true, ..slowest })
                }
                _ => {}
            }
        }
    }
    TimeRange {
        lower: lowers.into_iter().rev().max_by_key(Bound::order),
        upper: uppers.into_iter().min_by_key(Bound::order),
    }
}

/// These are only warnings, since they say as much about the machine as about the problem. A
/// solution on the wrong side of the limit has broken its rule as well.
pub fn findings(range: &TimeRange, limit: Duration, timing: &Timing) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut warn = |bound: &Bound, want: String| {
        let message = format!("{} takes {bound} on {}; {want}", bound.solution, bound.case);
        let finding = Finding::new(Severity::Warning, Topic::TimeLimit, message);
        findings.push(finding.about(&bound.solution).on([bound.case.as_str()]));
    };
    let factor = timing.accepted_factor.max(LEAST_ROOM);
    if let Some(lower) = &range.lower
        && !timing.derived
        && lower.time.as_secs_f64() * factor > limit.as_secs_f64()
    {
        warn(lower, format!("the limit of {} should be {factor} times that", Time(limit)));
    }
    let factor = slow_margin(timing);
    if let Some(upper) = &range.upper
        && upper.time.as_secs_f64() < limit.as_secs_f64() * factor
    {
        let open = if upper.stopped {
            "\na case that was not run may show that; --all runs them"
        } else {
            ""
        };
        warn(upper, format!("it should take {factor} times the limit of {}{open}", Time(limit)));
    }
    findings
}

/// How many times the limit a solution should take that must be too slow.
pub fn slow_margin(timing: &Timing) -> f64 {
    timing.slow_factor.max(LEAST_ROOM)
}

/// The runs that were over the limit and bound it. Only a rule's slowest case matters, and none is
/// slower than one that was stopped.
pub fn overtime(rules: &[Rule], results: &[CaseResult]) -> Vec<Overtime> {
    let bounding = rules.iter().filter(|rule| timing_role(rule) != TimingRole::Neither);
    let (mut runs, mut open) = (Vec::new(), Vec::from_iter(bounding.map(covers)));
    for CaseResult { solution, case, overrun, .. } in results {
        if let &Some(Overrun { time, stopped }) = overrun
            && open.iter().any(|covers| covers(case))
        {
            open.retain(|covers| !(stopped && covers(case)));
            runs.push(Overtime { solution: solution.clone(), case: case.clone(), time, stopped });
        }
    }
    runs
}

fn bound(result: &CaseResult, limit: Duration, verification: &Verification) -> Bound {
    let (solution, case) = (result.solution.clone(), result.case.clone());
    let again =
        verification.overtime.iter().find(|run| run.solution == solution && run.case == case);
    let (time, stopped) = match again {
        Some(run) => (run.time, run.stopped),
        None if result.verdict == Verdict::TimeLimit => (limit, true),
        None => (result.cpu, false),
    };
    // As a report file has it, so that reading one back changes nothing.
    Bound { solution, case, time: Duration::from_millis(millis::whole(time)), stopped }
}
