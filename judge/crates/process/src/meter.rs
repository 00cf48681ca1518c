//! Adds up the looks at a running program, and says when it has broken its budget.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_model::Bytes;

use crate::execution::Budget;
use crate::run::Limit;

/// However starved a program is, it gets no more than this many times its wall limit.
const PATIENCE: u32 = 20;

/// One look at a running program and all its descendants.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    /// Each process's own time, without that of its children.
    pub own_cpu: Vec<(u32, Duration)>,
    /// Resident memory of the largest process, and of all together with shared pages counted once.
    pub largest: Bytes,
    pub together: Bytes,
    pub stack: Bytes,
    pub activity: Activity,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    #[default]
    Waiting,
    /// Asleep on a timer, which POSIX does not tell from other waiting.
    #[cfg_attr(any(not(target_os = "linux"), feature = "posix-backend"), allow(dead_code))]
    Napping,
    /// On a core, or waiting only for a core, the disk or the judge.
    Runnable,
}

/// What the samples add up to. They serve to kill early; a brief peak shows only in the
/// system's final figures.
#[derive(Default)]
pub struct Meter {
    pub cpu: Duration,
    /// Kept after a process has gone: if its parent ignores SIGCHLD, its time is added to nobody's.
    own_cpu: BTreeMap<u32, Duration>,
    pub memory: Bytes,
    last_together: Bytes,
    pub stack: Bytes,
    pub asleep: Duration,
    runnable: Duration,
    pub starved: Duration,
    pub excused: Duration,
}

impl Meter {
    pub fn add(&mut self, sample: &Sample, passed: Duration) {
        match sample.activity {
            Activity::Runnable => self.runnable += passed,
            Activity::Napping => self.asleep += passed,
            Activity::Waiting => {}
        }
        self.own_cpu.extend(sample.own_cpu.iter().copied());
        self.cpu = self.cpu.max(sample.cpu).max(self.own_cpu.values().sum());
        self.starved = self.runnable.saturating_sub(self.cpu);
        // Between vfork and exec two processes show the same pages, so a sum must be seen twice.
        self.memory = self.memory.max(sample.largest).max(sample.together.min(self.last_together));
        self.last_together = sample.together;
        self.stack = self.stack.max(sample.stack);
    }

    pub fn broken(&self, budget: &Budget, wall: Duration) -> Option<Limit> {
        let wall = wall.saturating_sub(self.excused);
        if self.memory > budget.memory {
            Some(Limit::Memory)
        } else if self.cpu > budget.cpu {
            Some(Limit::Cpu)
        } else if wall.saturating_sub(self.starved) > budget.wall || wall / PATIENCE > budget.wall {
            Some(Limit::Wall)
        } else {
            None
        }
    }
}
