//! Runs programs outside the engine's schedule, for what is not part of the results.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use judge_model::{Error, Problem, Result, Source};

use super::Context;
use crate::build::Profile;
use crate::judge::{self, Setup, Worker};

impl Context<'_> {
    /// Does `work` on each item, on all workers, and gives what it made in the items' order.
    pub fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&mut Worker, &T) -> R + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let serve = || {
            let (mut worker, mut made) = (Worker::new(self.cancel)?, Vec::new());
            loop {
                self.cancel.check()?;
                let index = next.fetch_add(1, SeqCst);
                let Some(item) = items.get(index) else { return Ok(made) };
                made.push((index, work(&mut worker, item)));
            }
        };
        let shares: Result<Vec<Vec<(usize, R)>>> = std::thread::scope(|scope| {
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, serve);
            let threads: Vec<_> = (0..self.workers.min(items.len())).map(start).collect();
            let finish = |thread: std::io::Result<std::thread::ScopedJoinHandle<_>>| {
                let thread = thread.map_err(|cause| Error::system("start a worker", cause))?;
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            threads.into_iter().map(finish).collect()
        });
        let mut made: Vec<(usize, R)> = shares?.into_iter().flatten().collect();
        made.sort_by_key(|(index, _)| *index);
        Ok(made.into_iter().map(|(_, made)| made).collect())
    }

    /// Builds what it takes to judge `solution`.
    pub(super) fn setup<'a>(&self, problem: &'a Problem, solution: &Source) -> Result<Setup<'a>> {
        let targets = judge::targets_of(problem, solution, Profile::Release);
        let built = self.builder.build_each(&targets, &crate::pool::Pool::new(None)?, self.cancel);
        judge::setup_of(problem, solution, built, self.options())
    }
}
