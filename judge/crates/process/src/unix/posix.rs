//! The back end for macOS and other Unix systems: `fork`, process groups, and samples from `ps`.
//! `linux.rs` offers the same items.
//!
//! With no subreaper, a process that has left both its group and its parent is out of reach.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use judge_model::Bytes;
use libc::pid_t;
use rustix::process::{Resource, Rlimit, setrlimit};

use crate::meter::{Activity, Sample};
use crate::runner::Job;

/// Each look starts a process.
pub const SHORTEST_TICK: Duration = Duration::from_millis(50);

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// POSIX pipes have a fixed size.
pub fn widen(_pipe: impl AsFd) {}

/// POSIX has no call that gives pages back.
pub fn shed_memory() {}

pub fn stay_small() {}

/// POSIX does not tell.
pub fn time_queued() -> Duration {
    Duration::ZERO
}

pub struct Spawner;

impl Spawner {
    pub fn new() -> io::Result<Self> {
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

struct Row {
    pid: pid_t,
    parent: pid_t,
    group: pid_t,
    memory: Bytes,
    cpu: Duration,
    runnable: bool,
}

impl Row {
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split_whitespace();
        Some(Self {
            pid: fields.next()?.parse().ok()?,
            parent: fields.next()?.parse().ok()?,
            group: fields.next()?.parse().ok()?,
            memory: Bytes::kib(fields.next()?.parse().ok()?),
            // `hh:mm:ss` by the standard, and `mm:ss.cc` on macOS.
            cpu: fields.next()?.split(':').try_fold(Duration::ZERO, |sum, part| {
                Some(sum * 60 + Duration::try_from_secs_f64(part.parse().ok()?).ok()?)
            })?,
            runnable: fields.next()?.starts_with(['R', 'D', 'U']),
        })
    }
}

/// The processes below the launcher or in `group`. Without `ps`, only the final figures count.
fn family(group: Option<pid_t>) -> Vec<Row> {
    let mut ps = Command::new(crate::paths::locate("ps").unwrap_or("/bin/ps".into()));
    ps.arg("-A")
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    for column in ["pid=", "ppid=", "pgid=", "rss=", "time=", "stat="] {
        ps.args(["-o", column]);
    }
    let Ok(ps) = ps.spawn() else { return Vec::new() };
    let lister = ps.id() as pid_t;
    let listing = ps.wait_with_output().map(|output| output.stdout).unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    let mut others: Vec<Row> =
        listing.lines().filter_map(Row::parse).filter(|row| row.pid != lister).collect();

    let launcher = std::process::id() as pid_t;
    let mut family: Vec<Row> = Vec::new();
    loop {
        let related = |row: &mut Row| {
            row.parent == launcher
                || Some(row.group) == group
                || family.iter().any(|member| member.pid == row.parent)
        };
        let found: Vec<Row> = others.extract_if(.., related).collect();
        if found.is_empty() {
            return family;
        }
        family.extend(found);
    }
}

pub fn descendants() -> Vec<pid_t> {
    family(None).iter().map(|row| row.pid).collect()
}

/// `ps` cannot tell shared pages from private ones, so memory is that of the largest process.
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
