//! Guards against a TLE that is the machine's fault, and repeats runs when asked to.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use judge_load::Digest;
use judge_model::{Case, CaseResult, Reason, Result, Spread, Time, Verdict};

use super::case::{Worker, trouble};
use super::reasons;
use super::setup::Setup;

/// A TLE within so many times the limit may well be the machine's fault.
pub const NARROW: f64 = 1.2;

impl Worker<'_> {
    /// Takes a slot and judges a case. A doubtful TLE stands only if it happens again with nothing
    /// else running. `slow` is set once this solution has had a TLE that stood.
    pub fn confirm(&mut self, setup: &Setup, case: &Case, slow: &AtomicBool) -> Result<CaseResult> {
        let (pool, slot) = (self.pool, self.pool.slots().take(1));
        let mut result = undisturbed(self, setup, case)?;
        drop(slot);
        // A busy machine does not use up an interactor's time, which is its CPU time and sleep.
        if result.verdict != Verdict::TimeLimit || result.reason == Some(Reason::Asking) {
            return Ok(result);
        }
        // A cold start, or a neighbour on the same core, can slow a run a long way. One TLE that
        // recurs settles the solution's verdict, so its clear ones after that need not wait.
        let limit = setup.limits.time;
        let narrow = result.cpu > limit && result.cpu < limit.mul_f64(NARROW);
        // Nor need one that was expected, and that twice the time did not cure.
        let is_plain = setup.patience.is_some_and(|it| it.expects_tle)
            && result.overrun.is_some_and(|it| it.stopped);
        let doubtful = || !is_plain && (narrow || !slow.load(SeqCst));
        let alone = doubtful().then(|| pool.slots().take(pool.size()));
        if alone.is_some() && doubtful() {
            let _paused = pool.pause_background(&self.launcher.cancel);
            let mut second = undisturbed(self, setup, case)?;
            if second.verdict != Verdict::TimeLimit {
                let took = Time(result.cpu.max(result.wall));
                if self.is_strict {
                    result.add_hint(&format!("run again, alone, it got {}", second.verdict));
                    return Ok(result);
                }
                second.warnings.push(format!(
                    "its first run was a TLE, after {took}: either the machine was busy, or the \
                     solution is slow only at times; --repeat 5 tells"
                ));
                return Ok(second);
            }
            result = second;
        }
        slow.store(true, SeqCst);
        Ok(result)
    }

    /// Judges a case `runs` times. The result is the first failure, or else the slowest run.
    pub fn repeat(
        &mut self,
        runs: usize,
        setup: &Setup,
        case: &Case,
        slow: &AtomicBool,
    ) -> CaseResult {
        let (mut results, mut outputs) = (Vec::new(), Vec::new());
        self.is_strict = runs > 1;
        while results.is_empty() || (results.len() < runs && !self.launcher.cancel.is_set()) {
            self.printed = (runs > 1).then(Digest::default);
            let result =
                self.confirm(setup, case, slow).unwrap_or_else(|it| trouble(&case.name, &it));
            // A run that was cut short has printed only a part.
            if matches!(
                result.verdict,
                Verdict::Accepted | Verdict::WrongAnswer | Verdict::Unchecked
            ) {
                outputs.extend(self.printed.take().map(|mut digest| digest.finish()));
            }
            results.push(result);
        }
        let mut times: Vec<Duration> = results.iter().map(|result| result.cpu).collect();
        times.sort();
        let failures = results.iter().filter(|result| !result.passed()).count();
        let memory = results.iter().map(|result| result.memory).max().unwrap_or_default();
        let slowest = results.iter().position(|result| Some(&result.cpu) == times.last());
        let chosen = results.iter().position(|result| !result.passed()).or(slowest).unwrap_or(0);
        let mut result = CaseResult { memory, ..results.swap_remove(chosen) };
        if result.passed() {
            result.warnings.extend(reasons::near_limits(&result, &setup.limits));
        }
        if let [min, .., max] = times[..] {
            result.spread =
                Some(Spread { runs: times.len(), min, median: times[times.len() / 2], max });
        }
        if outputs.windows(2).any(|pair| pair[0] != pair[1]) {
            result.warnings.push(
                "the output changes between runs: HashMap order, randomness or unset memory?"
                    .to_owned(),
            );
        }
        if (1..times.len()).contains(&failures) {
            result.warnings.push(format!("it failed in {failures} of {} runs", times.len()));
        }
        result
    }
}

/// While the judge is stopped, by Ctrl-Z say, nobody reads a program's output, and it blocks.
fn undisturbed(worker: &mut Worker, setup: &Setup, case: &Case) -> Result<CaseResult> {
    loop {
        let before = judge_process::resumptions();
        worker.printed = worker.printed.take().map(|_| Digest::default());
        let result = worker.judge(setup, case);
        let passed = result.as_ref().is_ok_and(CaseResult::passed);
        if judge_process::resumptions() == before || passed || worker.launcher.cancel.is_set() {
            return result;
        }
    }
}
