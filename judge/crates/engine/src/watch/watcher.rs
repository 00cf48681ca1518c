//! Waits for files to change.
//!
//! An event only says where to look: a file has changed if it differs from what was last seen of
//! it. So reading it, or making and removing it in one breath, is no change on any system.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use judge_model::text::shown;
use judge_model::{Error, Result};
use judge_process::Stamp;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};
use walkdir::WalkDir;

use super::scope::Scope;

/// One save is several events. They are taken together once they pause for this long.
const QUIET: Duration = Duration::from_millis(10);
const LONGEST_BURST: Duration = Duration::from_millis(500);

pub struct Watcher {
    watcher: RecommendedWatcher,
    /// `None` is from a `Waker`.
    events: Receiver<Option<notify::Result<Event>>>,
    waker: Waker,
    /// Each watched folder, and whether its subfolders are watched.
    folders: BTreeMap<PathBuf, bool>,
    seen: BTreeMap<PathBuf, Stamp>,
}

/// Makes `changes` return early, from another thread.
#[derive(Clone)]
pub struct Waker(Sender<Option<notify::Result<Event>>>);

impl Waker {
    pub fn wake(&self) {
        _ = self.0.send(None);
    }
}

impl Watcher {
    pub fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let waker = Waker(sender.clone());
        let forward = move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                _ = sender.send(Some(event));
            }
        };
        let watcher = notify::recommended_watcher(forward).map_err(unwatchable)?;
        Ok(Self { watcher, events, waker, folders: BTreeMap::new(), seen: BTreeMap::new() })
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Starts to watch what is new in `scope`. Call it before those files are read.
    pub fn cover(&mut self, scope: &Scope) -> Result<()> {
        for (folder, deep) in scope.folders() {
            if self.folders.insert(folder.clone(), deep) != Some(deep) {
                self.watch(&folder, deep)?;
                self.seen.extend(scan(scope, &folder));
            }
        }
        Ok(())
    }

    /// The files that were written, replaced or removed. None, if nothing starts within `patience`.
    pub fn changes(&mut self, scope: &Scope, patience: Duration) -> Result<BTreeSet<PathBuf>> {
        let started = Instant::now();
        let (mut touched, mut until) = (BTreeSet::new(), started + patience);
        while started.elapsed() < patience + LONGEST_BURST
            && let left = until.saturating_duration_since(Instant::now())
            && let Ok(event) = self.events.recv_timeout(left)
        {
            let Some(event) = event.transpose().map_err(unwatchable)? else {
                // What is in the queue is still taken, so that no save waits behind many wakes.
                until = if touched.is_empty() { started } else { until };
                continue;
            };
            // The system lost count, so anything may have changed.
            let lost = self.folders.keys().filter(|_| event.need_rescan());
            for path in event.paths.iter().filter(|path| scope.holds(path)).chain(lost) {
                touched.insert(path.clone());
                until = (Instant::now() + QUIET).min(started + LONGEST_BURST);
            }
        }

        let mut changed = BTreeSet::new();
        for path in touched {
            // A new folder is watched before it is listed, so that no file falls between the two.
            if scope.holds(&path) && path.is_dir() {
                self.watch(&path, true)?;
            }
            let below = self.seen.range(path.clone()..).map(|(file, _)| file);
            let mut gone: BTreeSet<PathBuf> =
                below.take_while(|file| file.starts_with(&path)).cloned().collect();
            for (file, stamp) in scan(scope, &path) {
                gone.remove(&file);
                if self.seen.get(&file) != Some(&stamp) {
                    self.seen.insert(file.clone(), stamp);
                    changed.insert(file);
                }
            }
            gone.iter().for_each(|file| _ = self.seen.remove(file));
            changed.append(&mut gone);
        }
        Ok(changed)
    }

    /// A folder that is missing is noticed from its parent when it comes; a run reports the rest.
    fn watch(&mut self, folder: &Path, deep: bool) -> Result<()> {
        let mode = if deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        match self.watcher.watch(folder, mode) {
            Err(cause) if matches!(cause.kind, notify::ErrorKind::MaxFilesWatch) => {
                Err(unwatchable(cause).at(shown(folder)))
            }
            _ => Ok(()),
        }
    }
}

/// The files of `scope` at or below `path`.
fn scan(scope: &Scope, path: &Path) -> impl Iterator<Item = (PathBuf, Stamp)> {
    let walk = WalkDir::new(path).follow_links(true).into_iter();
    walk.filter_entry(|entry| entry.depth() == 0 || scope.holds(entry.path())).filter_map(|entry| {
        let entry = entry.ok().filter(|entry| entry.file_type().is_file())?;
        let stamp = Stamp::from(&entry.path().metadata().ok()?);
        Some((entry.into_path(), stamp))
    })
}

fn unwatchable(cause: notify::Error) -> Error {
    Error::new(format!("cannot watch files: {cause}")).help(
        "on Linux, close other watchers, or raise fs.inotify.max_user_watches and \
         max_user_instances with sysctl",
    )
}
