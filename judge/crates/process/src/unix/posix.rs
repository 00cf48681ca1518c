//! The back end for macOS and other Unix systems: `fork`, process groups, and samples from
//! `libproc.rs` or `ps.rs`. `linux.rs` offers the same items.
//!
//! With no subreaper, a process that has left both its group and its parent is out of reach.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use judge_model::Bytes;
use libc::pid_t;
use rustix::process::{Resource, Rlimit, setrlimit};

use crate::meter::{Activity, Sample};
use crate::runner::Job;

#[cfg_attr(target_os = "macos", path = "libproc.rs")]
#[cfg_attr(not(target_os = "macos"), path = "ps.rs")]
mod listing;

pub use listing::SHORTEST_TICK;
use listing::family;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// POSIX pipes have a fixed size.
pub fn widen(_pipe: impl AsFd) {}

/// POSIX has no call that gives pages back.
pub fn shed_memory() {}

pub fn start_small() {}

pub fn stay_small() {}

/// POSIX does not tell.
pub fn time_queued() -> Duration {
    Duration::ZERO
}

/// On macOS a new pipe is not close-on-exec at once, so a launcher that another thread starts just
/// then inherits it, and would keep it from ever reaching its end.
fn close_inherited() {
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let numbers = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    for fd in Vec::from_iter(numbers.filter(|&fd| fd > libc::STDERR_FILENO)) {
        // SAFETY: neither call takes a pointer. All that the launcher opened itself is
        // close-on-exec, so nothing here owns a descriptor that is not.
        unsafe {
            if libc::fcntl(fd, libc::F_GETFD) & libc::FD_CLOEXEC == 0 {
                libc::close(fd);
            }
        }
    }
}

pub struct Spawner;

impl Spawner {
    pub fn new() -> io::Result<Self> {
        close_inherited();
        Ok(Self)
    }

    pub fn spawn(
        &mut self,
        job: &Job,
        [stdin, stdout, stderr]: &[OwnedFd; 3],
        limits: [(Resource, Rlimit); 3],
    ) -> io::Result<pid_t> {
        let mut command = Command::new(&job.words[0]);
        command.args(&job.words[1..]).envs(job.env.iter().cloned());
        command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        command.process_group(0);
        command.current_dir(&job.folder);
        // SAFETY: the closure only calls `setrlimit`, which is safe after `fork`.
        unsafe {
            command.pre_exec(move || {
                // macOS can refuse a stack that its hard limit allows; the default is then kept.
                limits.into_iter().for_each(|(resource, limit)| _ = setrlimit(resource, limit));
                Ok(())
            });
        }
        // The supervisor reaps it.
        Ok(command.spawn()?.id() as pid_t)
    }
}

pub fn descendants() -> Vec<pid_t> {
    family(None).iter().map(|row| row.pid).collect()
}

/// Shared pages are not told from private ones, so memory is that of the largest process.
pub fn sample(group: pid_t, _memory_limit: Bytes, _see_naps: bool) -> Sample {
    let rows = family(Some(group));
    let runnable = rows.iter().any(|row| row.runnable);
    Sample {
        cpu: rows.iter().map(|row| row.cpu).sum(),
        own_cpu: rows.iter().map(|row| (row.pid as u32, row.cpu)).collect(),
        largest: rows.iter().map(|row| row.memory).max().unwrap_or_default(),
        activity: if runnable { Activity::Runnable } else { Activity::Waiting },
        ..Sample::default()
    }
}
