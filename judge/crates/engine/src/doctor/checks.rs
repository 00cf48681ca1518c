//! What the back end must make of each act, and what it did make of it.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use judge_model::{Bytes, Error, Limits, Program, Result, Verdict};
use judge_process::{Budget, Ending, Execution, Launcher, Run};

use super::acts::{DEPTH, DONE, FLAG, PEAK, WORK};
use crate::Context;
use crate::judge::{fault, hint};

const OUTPUT: Bytes = Bytes::mib(1);
const ROOMY: Limits =
    Limits { time: Duration::from_secs(5), memory: Bytes::mib(256), output: Some(OUTPUT) };
const BRIEF: Limits = Limits { time: Duration::from_millis(250), ..ROOMY };
/// A busy machine can spoil a run, and a broken back end spoils them all.
const TRIES: usize = 3;
/// For a killed process to go.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Check {
    pub name: &'static str,
    act: &'static str,
    limits: Limits,
    pub expected: Expectation,
}

pub struct Expectation {
    pub verdict: Verdict,
    pub figure: Figure,
}

/// What must hold besides the verdict. A pair is the least and the most.
#[derive(Clone, Copy)]
pub enum Figure {
    Cpu(Duration, Duration),
    /// The least wall time, and the most CPU time.
    Asleep(Duration, Duration),
    Memory(Bytes, Bytes),
    Printed(Bytes),
    Crash,
    NoChild,
}

pub const CHECKS: [Check; 9] = {
    use Verdict::*;
    const fn check(
        name: &'static str,
        act: &'static str,
        limits: Limits,
        verdict: Verdict,
        figure: Figure,
    ) -> Check {
        Check { name, act, limits, expected: Expectation { verdict, figure } }
    }
    // The judge's own start and size come on top of what an act uses.
    const fn near(size: Bytes) -> Figure {
        Figure::Memory(Bytes(size.0 * 95 / 100), Bytes(size.0 / 2 * 3))
    }
    let work = WORK.as_millis() as u64;
    let computed =
        Figure::Cpu(Duration::from_millis(work * 2 / 3), Duration::from_millis(work * 9 / 5));
    let stopped = Figure::Cpu(BRIEF.time, Duration::from_millis(1500));
    let small = Limits { memory: Bytes(PEAK.0 / 2), ..ROOMY };
    let over = Figure::Memory(small.memory, Bytes(PEAK.0 / 2 * 3));
    [
        check("CPU time", "compute", ROOMY, Accepted, computed),
        check("endless loop", "loop", BRIEF, TimeLimit, stopped),
        check("sleeper", "sleep", BRIEF, TimeLimit, Figure::Asleep(BRIEF.wall(), BRIEF.time)),
        check("brief memory peak", "peak", ROOMY, Accepted, near(PEAK)),
        check("too much memory", "hoard", small, MemoryLimit, over),
        check("deep recursion", "recurse", ROOMY, Accepted, near(DEPTH)),
        check("endless output", "flood", ROOMY, OutputLimit, Figure::Printed(OUTPUT)),
        check("crash", "crash", ROOMY, RuntimeError, Figure::Crash),
        check("leftover child", "leave", ROOMY, Accepted, Figure::NoChild),
    ]
};

pub struct Measured {
    pub verdict: Verdict,
    pub run: Run,
    pub left_a_child: bool,
    /// What the judge would tell the author of a solution that ran so.
    pub hint: Option<String>,
}

impl Check {
    /// The first run that is as expected, or else the last.
    pub fn measure(&self, context: Context) -> Result<Measured> {
        let mut measured = self.run(context)?;
        for _ in 1..TRIES {
            if !self.expected.is_met_by(&measured) {
                measured = self.run(context)?;
            }
        }
        Ok(measured)
    }

    fn run(&self, context: Context) -> Result<Measured> {
        let judge = std::env::current_exe()
            .map_err(|cause| Error::system("find the judge's own file", cause))?;
        let _slot = context.pool.slots().take(1);
        // One of its own, so that no earlier try's child holds the lock.
        let mut launcher = Launcher::new(context.cancel)?;
        let lock = launcher.scratch().join("child");
        let budget = Budget::solution(&self.limits, OUTPUT);
        let execution = Execution::new(&Program::new(judge), budget);
        let run = launcher.run(&execution.args([FLAG, self.act]).args([&lock]).may_write(&lock))?;
        let is_done = run.printed.0 == DONE.len() as u64;
        let by_output = if is_done { Verdict::Accepted } else { Verdict::WrongAnswer };
        let verdict = fault(&run, &self.limits, OUTPUT).unwrap_or(by_output);
        let hint = hint(verdict, &run, &self.limits, false);
        Ok(Measured { verdict, run, left_a_child: stays_locked(&lock), hint })
    }
}

impl Expectation {
    pub fn is_met_by(&self, Measured { verdict, run, left_a_child, .. }: &Measured) -> bool {
        let holds = match self.figure {
            Figure::Cpu(least, most) => (least..=most).contains(&run.cpu),
            Figure::Asleep(wall, cpu) => run.wall >= wall && run.cpu <= cpu,
            Figure::Memory(least, most) => (least..=most).contains(&run.memory),
            Figure::Printed(least) => run.printed > least,
            // It got as far as its crash.
            Figure::Crash => run.printed.0 == DONE.len() as u64,
            Figure::NoChild => !left_a_child,
        };
        // One that ended by itself has the right verdict too, but nothing enforced the limit.
        let must_be_stopped = !matches!(self.verdict, Verdict::Accepted | Verdict::RuntimeError);
        let is_stopped = matches!(run.ending, Ending::Killed(_));
        holds && *verdict == self.verdict && is_stopped == must_be_stopped
    }
}

fn stays_locked(lock: &Path) -> bool {
    let Ok(file) = File::options().write(true).open(lock) else { return lock.exists() };
    let deadline = Instant::now() + PATIENCE;
    while file.try_lock().is_err() {
        if Instant::now() > deadline {
            return true;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    false
}

#[cfg(test)]
mod tests {
    use judge_process::Limit;

    use super::*;

    fn is_met(name: &str, change: impl Fn(&mut Measured)) -> bool {
        let expected = &CHECKS.iter().find(|check| check.name == name).unwrap().expected;
        let run = Run::having_printed(Bytes(DONE.len() as u64));
        let mut measured =
            Measured { verdict: expected.verdict, run, left_a_child: false, hint: None };
        change(&mut measured);
        expected.is_met_by(&measured)
    }

    #[test]
    fn a_figure_that_is_zero_or_doubled_is_off() {
        for (factor, is_right) in [(0, false), (1, true), (2, false)] {
            assert_eq!(is_met("CPU time", |it| it.run.cpu = WORK * factor), is_right);
            let peak = Bytes(PEAK.0 * u64::from(factor));
            assert_eq!(is_met("brief memory peak", |it| it.run.memory = peak), is_right);
        }
    }

    #[test]
    fn a_limit_that_stopped_nothing_is_off() {
        for (ending, is_right) in [(Ending::Killed(Limit::Wall), true), (Ending::Exited(0), false)]
        {
            let slept = |it: &mut Measured| (it.run.ending, it.run.wall) = (ending, BRIEF.wall());
            assert_eq!(is_met("sleeper", slept), is_right);
        }
    }

    #[test]
    fn a_child_that_holds_its_lock_is_off() {
        let scratch = judge_process::Scratch::new().unwrap();
        let lock = scratch.path().join("child");
        let held = File::create(&lock).unwrap();
        held.lock().unwrap();
        assert!(!is_met("leftover child", |it| it.left_a_child = stays_locked(&lock)));
        drop(held);
        assert!(is_met("leftover child", |it| it.left_a_child = stays_locked(&lock)));
    }
}
