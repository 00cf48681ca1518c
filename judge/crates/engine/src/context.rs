//! What every workflow works with.

use judge_model::{Event, Result, Step};
use judge_process::Cancel;

use crate::build::{Awaited, BuildSpec, Builder, Built};
use crate::judge::Worker;
use crate::pool::Pool;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub builder: &'a Builder,
    pub pool: &'a Pool,
    pub cancel: &'a Cancel,
    /// It is called with no lock held, and perhaps from several threads.
    pub listener: &'a (dyn Fn(Event) + Sync),
    /// Programs that another thread is building.
    pub awaited: Option<&'a Awaited>,
}

impl<'a> Context<'a> {
    pub fn step(&self, step: Step) {
        (self.listener)(Event::Step(step));
    }

    /// Builds `targets` together, and waits for them all.
    pub fn build(&self, targets: &[BuildSpec]) -> Result<Vec<Built>> {
        let built = self.awaited.and_then(|awaited| awaited.wait(targets));
        let built =
            built.unwrap_or_else(|| self.builder.build_each(targets, self.pool, self.cancel));
        self.cancel.check().map(|()| built)
    }

    pub fn worker(&self) -> Result<Worker<'a>> {
        Worker::new(self.pool, self.cancel)
    }

    /// What `work` makes of each item, on the pool. No item is started after an error, and the
    /// error is that of the first item that has one.
    pub fn each<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&mut Worker, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let failed = self.cancel.child();
        let made = self.pool.map(items, |item| {
            let run = || {
                let _slot = self.pool.slots().take(1);
                work(&mut self.worker()?, item).inspect_err(|_| failed.set())
            };
            (!failed.is_set()).then(run)
        });
        self.cancel.check()?;
        made.into_iter().flatten().collect()
    }
}
