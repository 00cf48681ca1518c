//! Launchers that are kept between runs, since starting one costs as much as ten runs.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;
use std::thread;

use judge_model::Result;
use judge_process::{Cancel, Launcher};

use crate::pool::lock;

pub struct Launchers {
    start: fn(&Cancel) -> Result<Launcher>,
    idle: Mutex<Vec<Launcher>>,
}

impl Launchers {
    pub fn new(start: fn(&Cancel) -> Result<Launcher>) -> Self {
        Self { start, idle: Mutex::default() }
    }

    /// Lends a launcher, whose runs `cancel` stops.
    pub fn lend(&self, cancel: &Cancel) -> Result<Lent<'_>> {
        let idle = lock(&self.idle).pop();
        let mut launcher = idle.map_or_else(|| (self.start)(cancel), Ok)?;
        launcher.cancel = cancel.clone();
        Ok(Lent { owner: self, launcher: Some(launcher), is_sound: true })
    }
}

impl Drop for Launchers {
    /// Each takes a millisecond to end, so they end together.
    fn drop(&mut self) {
        let mut idle = std::mem::take(&mut *lock(&self.idle));
        thread::scope(|threads| {
            let _last = idle.pop();
            for launcher in idle {
                // If no thread can be had, it is dropped on this one.
                _ = thread::Builder::new().spawn_scoped(threads, || drop(launcher));
            }
        });
    }
}

pub struct Lent<'a> {
    owner: &'a Launchers,
    launcher: Option<Launcher>,
    /// After trouble the launcher may be gone, which should cost one run and not the rest.
    pub is_sound: bool,
}

impl Deref for Lent<'_> {
    type Target = Launcher;

    fn deref(&self) -> &Launcher {
        self.launcher.as_ref().expect("it is taken only when it is dropped")
    }
}

impl DerefMut for Lent<'_> {
    fn deref_mut(&mut self) -> &mut Launcher {
        self.launcher.as_mut().expect("it is taken only when it is dropped")
    }
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        let launcher = self.launcher.take().filter(|it| self.is_sound && !it.cancel.is_set());
        lock(&self.owner.idle).extend(launcher);
    }
}
