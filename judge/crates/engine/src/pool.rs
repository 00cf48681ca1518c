//! The workers. Whatever runs a program, a compiler too, holds a slot, and there are `-j` slots.

use std::fs::File;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use judge_model::{Error, Result};
use judge_process::{Cancel, Launcher};

use crate::background::Background;
use crate::launchers::{Launchers, Lent};

/// Every thread is started at once, so a vast `-j` is cut to this.
const MOST_WORKERS: usize = 512;

pub struct Pool {
    threads: rayon_core::ThreadPool,
    slots: Slots,
    launchers: Launchers,
    background: OnceLock<Background>,
}

impl Pool {
    /// The default is one worker for each core.
    pub fn new(workers: Option<NonZeroUsize>) -> Result<Self> {
        let workers = workers.or(std::thread::available_parallelism().ok());
        let size = workers.map_or(1, usize::from).min(MOST_WORKERS);
        let threads =
            rayon_core::ThreadPoolBuilder::new().num_threads(size).build().map_err(|cause| {
                Error::new(format!("cannot start {size} workers: {cause}"))
                    .help("raise `ulimit -u`, or use a lower -j")
            })?;
        let slots = Slots { free: Mutex::new(size), turn: Mutex::default(), freed: Condvar::new() };
        let launchers = Launchers::new(Launcher::new);
        Ok(Self { threads, slots, launchers, background: OnceLock::new() })
    }

    pub fn size(&self) -> usize {
        self.threads.current_num_threads()
    }

    pub fn slots(&self) -> &Slots {
        &self.slots
    }

    /// Names the cache whose background jobs share these slots.
    pub(crate) fn set_state(&self, state: &Path) {
        self.background.get_or_init(|| Background::new(state));
    }

    /// If no slot is left for a job in the background, stops it until the file is dropped.
    pub(crate) fn pause_background(&self, cancel: &Cancel) -> Option<File> {
        let is_full = *lock(&self.slots.free) == 0;
        self.background.get().filter(|_| is_full)?.pause(cancel)
    }

    /// Runs `start` on this thread, and waits for all that it spawns.
    pub fn scope<'s, R>(&self, start: impl FnOnce(&rayon_core::ScopeFifo<'s>) -> R) -> R {
        self.threads.in_place_scope_fifo(start)
    }

    /// What `work` makes of each item. The items are started in order.
    pub fn map<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let made: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let take_turns = || {
            while let index = next.fetch_add(1, SeqCst)
                && let Some(item) = items.get(index)
            {
                _ = made[index].set(work(item));
            }
        };
        // No broadcast: that would wait for a worker that is busy with something else.
        let workers = self.size().min(items.len());
        self.scope(|scope| (0..workers).for_each(|_| scope.spawn_fifo(|_| take_turns())));
        made.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    /// Lends a launcher, whose runs `cancel` stops.
    pub(crate) fn launcher(&self, cancel: &Cancel) -> Result<Lent<'_>> {
        self.launchers.lend(cancel)
    }
}

pub struct Slots {
    free: Mutex<usize>,
    /// Held while waiting, so that one who needs every slot is not overtaken for ever.
    turn: Mutex<()>,
    freed: Condvar,
}

impl Slots {
    /// Waits for `count` slots, which is at most the pool's size. The caller holds none.
    pub fn take(&self, count: usize) -> Taken<'_> {
        let _turn = lock(&self.turn);
        let free = self.freed.wait_while(lock(&self.free), |free| *free < count);
        *free.unwrap_or_else(PoisonError::into_inner) -= count;
        Taken(self, count)
    }
}

pub struct Taken<'a>(&'a Slots, usize);

impl Taken<'_> {
    /// Gives back all but `count`.
    pub fn keep(&mut self, count: usize) {
        let spare = self.1.saturating_sub(count);
        self.1 -= spare;
        *lock(&self.0.free) += spare;
        self.0.freed.notify_one();
    }
}

impl Drop for Taken<'_> {
    fn drop(&mut self) {
        self.keep(0);
    }
}

/// A worker that panicked has already failed the run, so what it left half done is no matter.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
