//! The thread that watches one run, and leaves nothing of it behind.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use judge_model::Bytes;

use super::events::{Mailbox, wait_for};
use super::family::Family;
use super::pipe::Inflow;
use crate::meter::{Activity, Meter};
use crate::run::{Ending, Limit, Run};
use crate::runner::{Busy, Job, Notice, Order, Party};

/// What passes between the judge and the watcher.
pub struct Post {
    pub orders: Mailbox<Order>,
    pub notices: Mailbox<io::Result<Notice>>,
}

pub struct Watcher {
    pub job: Job,
    pub family: Family,
    pub post: Arc<Post>,
    /// The program's stdout and stderr.
    pub outputs: [Arc<Inflow>; 2],
}

pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

impl Watcher {
    pub fn run(mut self) {
        let mut meter = Meter::default();
        meter.add(&self.family.sample(), Duration::ZERO);
        // Only now, since making the process may have taken a virus scanner a long time.
        let started = Instant::now();
        let ending = self.family.resume().and_then(|()| self.watch(&mut meter, started));
        let (wall, ended_at) = (started.elapsed(), now());
        self.family.end();
        self.outputs.iter().for_each(|output| output.finish());
        let peak = self.family.peak_memory();
        let run = |ending| Run {
            ending,
            cpu: self.family.cpu().unwrap_or(wall).max(meter.cpu),
            wall,
            excused: (meter.starved + meter.excused).min(wall),
            memory: peak.map_or(meter.memory, |peak| peak.max(meter.memory)),
            may_miss_peak: peak.is_none(),
            ended_at,
            ..Run::having_printed(Bytes(0))
        };
        self.post.notices.put(ending.map(run).map(Notice::Ended));
    }

    /// Waits for the program itself, never for the end of its output: a child may hold the pipe.
    fn watch(&mut self, meter: &mut Meter, started: Instant) -> io::Result<Ending> {
        let (budget, mut looked) = (self.job.budget, started);
        loop {
            let events = [self.family.event(), self.post.orders.event()];
            wait_for(&events, budget.tick.saturating_sub(looked.elapsed()))?;
            if let Some(ending) = self.family.ending()? {
                return Ok(ending);
            }
            while let Some(order) = self.post.orders.take() {
                match order {
                    Order::Kill(ending) => return Ok(ending),
                    Order::Excuse(time) => meter.excused += time,
                }
            }
            let passed = looked.elapsed();
            if passed < budget.tick {
                continue;
            }
            looked += passed;
            let mut sample = self.family.sample();
            // In a dialogue a full stdout can be a deadlock, and the judge accounts for itself.
            let may_be_held_up = self.job.party.is_none() && sample.activity == Activity::Waiting;
            if may_be_held_up && self.outputs.iter().any(|output| output.is_full()) {
                sample.activity = Activity::Runnable;
            }
            meter.add(&sample, passed);
            if self.job.party == Some(Party::Interactor) && sample.activity > Activity::Waiting {
                let busy = Busy { passed, spent: meter.cpu + meter.asleep };
                self.post.notices.put(Ok(Notice::Busy(busy)));
            }
            if budget.file_size.is_some_and(|size| has_file_over(self.job.folder.as_ref(), size)) {
                return Ok(Ending::Killed(Limit::Output));
            }
            if let Some(limit) = meter.broken(&budget, looked - started) {
                return Ok(Ending::Killed(limit));
            }
        }
    }
}

/// Windows has no limit on the size of a file. Only one that is being written counts, since the
/// input may lie there too, and the CRs of text mode may double its size.
fn has_file_over(folder: &Path, size: Bytes) -> bool {
    // A folder's own list has the size that a file had when it was last closed.
    let mut files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    files.any(|file| {
        file.metadata().is_ok_and(|about| about.len() / 2 > size.0)
            && super::files::is_being_written(&file)
    })
}
