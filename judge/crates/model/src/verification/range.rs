//! The time limits that separate the solutions that must pass from those that must be too slow.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Entry, Finding, Severity, Topic, Verification};
use crate::outcome::millis;
use crate::{CaseResult, Time, Timing, TimingRole, Verdict};

/// With less room than this factor, a verdict may well differ on another machine.
const LEAST_ROOM: f64 = 1.25;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TimeRange {
    /// The slowest run that must be within the limit.
    pub lower: Option<Bound>,
    /// The slowest run of the quickest solution that must be too slow.
    pub upper: Option<Bound>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    pub solution: String,
    pub case: String,
    #[serde(rename = "time_ms", with = "millis")]
    pub time: Duration,
    /// The run was stopped, so it needs more than `time`.
    pub stopped: bool,
}

impl TimeRange {
    pub(super) fn of(verification: &Verification, entries: &[Entry]) -> Self {
        let (mut lowers, mut uppers) = (Vec::new(), Vec::new());
        for (subject, results) in entries {
            for rule in verification.rules_of(&subject.solution) {
                let ran = rule.within(results).filter(|result| !result.wall.is_zero());
                let bounds: Vec<Bound> =
                    ran.map(|result| Bound::of(result, subject.time_limit, verification)).collect();
                let all =
                    rule.scope.as_ref().map_or(verification.cases.len(), |scope| scope.cases.len());
                let complete = bounds.len() == all;
                let Some(slowest) = bounds.into_iter().rev().max_by_key(Bound::order) else {
                    continue;
                };
                match rule.timing_role() {
                    TimingRole::Lower => lowers.push(slowest),
                    // A case that did not run may be slower still.
                    TimingRole::Upper if complete || slowest.stopped => uppers.push(slowest),
                    _ => {}
                }
            }
        }
        Self {
            lower: lowers.into_iter().rev().max_by_key(Bound::order),
            upper: uppers.into_iter().min_by_key(Bound::order),
        }
    }

    /// Whether some limit lies between the bounds.
    pub fn separates(&self) -> bool {
        let upper = self.upper.as_ref();
        let below = |lower: &Bound| upper.is_none_or(|upper| lower.order() < upper.order());
        self.lower.as_ref().is_none_or(|lower| !lower.stopped && below(lower))
    }

    /// These are only warnings, since they say as much about the machine as about the problem. A
    /// solution on the wrong side of the limit has broken its rule as well.
    pub(super) fn findings(&self, limit: Duration, timing: &Timing) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut warn = |bound: &Bound, want: String| {
            let message = format!("{} takes {bound} on {}; {want}", bound.solution, bound.case);
            let finding = Finding::new(Severity::Warning, Topic::TimeLimit, message);
            findings.push(finding.about(&bound.solution).on([bound.case.as_str()]));
        };
        let factor = timing.accepted_factor.max(LEAST_ROOM);
        if let Some(lower) = &self.lower
            && !timing.derived
            && lower.time.as_secs_f64() * factor > limit.as_secs_f64()
        {
            warn(lower, format!("the limit of {} should be {factor} times that", Time(limit)));
        }
        let factor = timing.slow_factor.max(LEAST_ROOM);
        if let Some(upper) = &self.upper
            && !upper.stopped
            && upper.time.as_secs_f64() < limit.as_secs_f64() * factor
        {
            warn(upper, format!("it should take {factor} times the limit of {}", Time(limit)));
        }
        findings
    }
}

impl Bound {
    fn of(result: &CaseResult, limit: Duration, verification: &Verification) -> Self {
        let (solution, case) = (result.solution.clone(), result.case.clone());
        let again =
            verification.overtime.iter().find(|run| run.solution == solution && run.case == case);
        let (time, stopped) = match again {
            Some(run) => (run.time, run.stopped),
            None if result.verdict == Verdict::TimeLimit => (limit, true),
            None => (result.cpu, false),
        };
        // As a report file has it, so that reading one back changes nothing.
        Self { solution, case, time: Duration::from_millis(millis::whole(time)), stopped }
    }

    fn order(&self) -> (Duration, bool) {
        (self.time, self.stopped)
    }
}

impl std::fmt::Display for Bound {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&format!("{}{}", if self.stopped { "over " } else { "" }, Time(self.time)))
    }
}
