//! The sandbox on Linux. What is the same for every run, the launcher takes on itself once, and
//! its programs inherit. Only the rules for files are made anew for each.

mod calls;
mod files;
mod identity;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use judge_model::Bytes;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use self::calls::checked;
use crate::paths::tool_home;
use crate::runner::{Confinement, Job};

/// Processes and threads, on top of one for each core, which runtimes may start unasked.
const TASKS: u64 = 256;
const TASKS_OF_A_BUILD: u64 = 4096;
/// A file may be as large as this, or as the output.
const FILE_SIZE: Bytes = Bytes::mib(64);

/// The variables that are kept: the locale that the judge has set, and where tools and libraries are.
const KEPT: &str = "
    LANG LC_ALL TZ PATH LD_LIBRARY_PATH CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH
    PYTHONPATH PYENV_ROOT PYENV_VERSION NODE_PATH JAVA_HOME GOROOT RUSTUP_TOOLCHAIN";
/// Folders that tools would look for in the home folder, which a program has not.
const HOMES: [(&str, &str); 3] =
    [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo"), ("PYTHONUSERBASE", ".local")];

/// The environment of a confined program, but for its own variables.
pub fn variables() -> Vec<(OsString, OsString)> {
    let kept = KEPT.split_whitespace().map(|name| (name, std::env::var_os(name)));
    let homes = HOMES.map(|(name, usual)| (name, tool_home(name, usual).map(OsString::from)));
    kept.chain(homes).filter_map(|(name, value)| Some((name.into(), value?))).collect()
}

pub struct Sandbox {
    files: files::Files,
    count: identity::Count,
    cores: u64,
    /// Lets the launcher, and no program, make a process group and change an owner.
    key: u64,
}

/// All that a child needs to enter the sandbox, with no need to allocate.
pub struct Entry {
    rules: OwnedFd,
    limits: [(Resource, u64); 2],
    key: u64,
}

impl Sandbox {
    /// Confines the launcher for good. A launcher runs builds only, or none.
    pub fn new(is_build: bool) -> io::Result<Self> {
        let files = files::Files::new()?;
        // Whatever the judge's own parent left open would be a way out.
        // SAFETY: the call takes no pointer, and closes nothing before an `execve`.
        let closed =
            unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
        checked(closed).map_err(|cause| unenforced("close inherited files", cause))?;
        let count = identity::assume().map_err(|cause| unenforced("limit processes", cause))?;
        let key = RandomState::new().hash_one(0);
        calls::filter(is_build, key).map_err(|cause| unenforced("block the network", cause))?;
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
        Ok(Self { files, count, cores, key })
    }

    pub fn entry(
        &self,
        Job { budget, folder, .. }: &Job,
        confinement: &Confinement,
        streams: &[OwnedFd; 3],
    ) -> io::Result<Entry> {
        let tasks = if confinement.is_build { TASKS_OF_A_BUILD } else { TASKS } + self.cores;
        let size = budget.file_size.unwrap_or(budget.output.max(FILE_SIZE));
        let limits = [(Resource::Nproc, self.count.others() + tasks), (Resource::Fsize, size.0)];
        let lowest = |(resource, wanted): (_, u64)| {
            (resource, wanted.min(getrlimit(resource).current.unwrap_or(u64::MAX)))
        };
        let rules = self.files.rules(confinement, streams)?;
        if confinement.is_build && confinement.writable.contains(folder) {
            identity::take_over(folder.as_ref(), self.key);
        }
        Ok(Entry { rules, limits: limits.map(lowest), key: self.key })
    }
}

impl Entry {
    pub fn make_process_group(&self) -> io::Result<()> {
        // SAFETY: the call takes no pointer. Only the filter looks at its third argument.
        checked(unsafe { libc::syscall(libc::SYS_setpgid, 0, 0, self.key) })
    }

    pub fn enter(&self) -> io::Result<()> {
        for (resource, limit) in self.limits {
            setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?;
        }
        // SAFETY: the call takes no pointer.
        checked(unsafe {
            libc::syscall(libc::SYS_landlock_restrict_self, self.rules.as_raw_fd(), 0)
        })
    }
}

fn unenforced(rule: &str, cause: io::Error) -> io::Error {
    io::Error::other(format!(
        "the sandbox cannot {rule} here: {}",
        judge_model::system_words(&cause)
    ))
}
