//! Work that nobody waits for, done by a second judge that may outlive this one. One such job runs
//! at a time, and none while a judge needs the whole machine, so `-j` still bounds the compilers.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use judge_model::Result;
use judge_process::Cancel;

/// A job waits this long before each try, by when most cases have run.
const DELAY: Duration = Duration::from_secs(1);
/// After this it gives up, and the next run that needs it asks again.
const PATIENCE: Duration = Duration::from_secs(600);
const PULSE: Duration = Duration::from_millis(10);

/// The lock of judges that need the machine, and that of the job that has it.
const WANTED: &str = "wanted";
const WORKING: &str = "working";

/// A folder of lock files.
pub struct Background(PathBuf);

impl Background {
    pub fn new(state: &Path) -> Self {
        Self(state.join("background"))
    }

    /// Stops the running job, and holds all back until the file is dropped.
    pub fn pause(&self, cancel: &Cancel) -> Option<File> {
        let wanted = self.open(WANTED)?;
        wanted.lock_shared().ok()?;
        judge_load::lock(&self.0.join(WORKING), cancel).ok().map(|_| wanted)
    }

    /// Starts the judge with `arguments`, unless the job `name` is under way.
    pub fn start(&self, name: &str, arguments: &[&OsStr]) {
        let is_free = |name| self.open(name).is_some_and(|file| file.try_lock().is_ok());
        if self.open(WANTED).and(self.open(WORKING)).is_some() && is_free(name) {
            // It only saves time, so a failure is nobody's concern.
            _ = judge_process::start_in_background(arguments);
        }
    }

    /// Does the job `name`, from its start again each time that it had to give way. It ends when
    /// the cache is removed.
    pub fn work(&self, name: &str, job: impl Fn(&Cancel) -> Result<()> + Sync) -> Option<()> {
        let [own, wanted, working] = [name, WANTED, WORKING].map(|it| File::open(self.0.join(it)));
        let (own, wanted, working) = (own.ok()?, wanted.ok()?, working.ok()?);
        own.try_lock().ok()?;
        let is_gone = || !self.0.join(name).exists();
        let is_wanted = || {
            let taken = matches!(wanted.try_lock(), Err(TryLockError::WouldBlock));
            _ = wanted.unlock();
            taken
        };
        let (started, mut last_try) = (Instant::now(), Instant::now());
        while !is_gone() && started.elapsed() < PATIENCE {
            thread::sleep(PULSE);
            if last_try.elapsed() < DELAY || working.try_lock().is_err() {
                continue;
            }
            // Only the holder of `working` looks at `wanted`, or two jobs would stop each other.
            let cancel = Cancel::default().child();
            if is_wanted() {
                cancel.set();
            }
            let done = thread::scope(|threads| {
                let job = threads.spawn(|| cancel.check().and_then(|()| job(&cancel)));
                while !job.is_finished() {
                    if is_wanted() || is_gone() {
                        cancel.set();
                    }
                    thread::sleep(PULSE);
                }
                job.join()
            });
            working.unlock().ok()?;
            if !cancel.is_set() {
                return done.ok()?.ok();
            }
            last_try = Instant::now();
        }
        None
    }

    fn open(&self, name: &str) -> Option<File> {
        fs::create_dir_all(&self.0).ok()?;
        File::options().read(true).append(true).create(true).open(self.0.join(name)).ok()
    }
}
