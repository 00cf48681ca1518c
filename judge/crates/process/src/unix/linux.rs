//! The Linux back end: a subreaper, a cheap `clone`, and samples from `/proc`.
//! `posix.rs` offers the same items.

use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{fs, io};

use judge_model::Bytes;
use libc::pid_t;
use rustix::process::{self, Resource, Rlimit, Signal};

use super::sandbox::{Entry, Sandbox};
use crate::meter::{Activity, Sample};
use crate::runner::Job;

pub const SHORTEST_TICK: Duration = Duration::from_millis(10);

/// Still the running judge, even after cargo has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    let link = Path::new("/proc/self/exe");
    link.metadata().map(|_| link.to_owned())
}

/// Lets a program that prints much run on without waiting for the judge.
pub fn widen(pipe: impl AsFd) {
    // SAFETY: this `fcntl` takes an integer. If it fails, the pipe keeps its size.
    unsafe { libc::fcntl(pipe.as_fd().as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 18) };
}

/// For how long the calling thread has waited for a core.
pub fn time_queued() -> Duration {
    let figures = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    Duration::from_nanos(figures.split(' ').nth(1).and_then(|it| it.parse().ok()).unwrap_or(0))
}

pub struct Spawner {
    environment: Vec<CString>,
    stack: Vec<u8>,
    /// Set by the first confined job. If that failed, no job is run.
    sandbox: Option<Result<Sandbox, String>>,
}

/// All that the child needs between `clone` and `execve`, where it must not allocate.
struct ChildSetup<'a> {
    words: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: CString,
    fds: &'a [OwnedFd; 3],
    limits: [(Resource, Rlimit); 3],
    entry: Option<Entry>,
    failure: Option<io::Error>,
}

impl Spawner {
    pub fn new() -> io::Result<Self> {
        // Orphans become our children, so a daemon can be found and killed.
        process::set_child_subreaper(Some(process::getpid()))?;
        // SAFETY: the name is a static C string.
        unsafe { libc::prctl(libc::PR_SET_NAME, c"launcher".as_ptr()) };
        let environment =
            std::env::vars_os().map(|pair| variable(&pair)).collect::<io::Result<_>>()?;
        Ok(Self { environment, stack: vec![0; 1 << 17], sandbox: None })
    }

    /// The way into the sandbox, if the job is confined.
    fn entry(&mut self, job: &Job, fds: &[OwnedFd; 3]) -> io::Result<Option<Entry>> {
        let Some(confinement) = &job.confinement else { return Ok(None) };
        if self.sandbox.is_none() {
            self.environment =
                super::sandbox::variables().iter().map(variable).collect::<io::Result<_>>()?;
        }
        let new = || {
            let sandbox = Sandbox::new(confinement.is_build).map_err(|cause| cause.to_string());
            if !confinement.is_build {
                shed_memory();
            }
            sandbox
        };
        match self.sandbox.get_or_insert_with(new) {
            Ok(sandbox) => sandbox.entry(job, confinement, fds).map(Some),
            Err(cause) => Err(io::Error::other(cause.clone())),
        }
    }

    pub fn spawn(
        &mut self,
        job: &Job,
        fds: &[OwnedFd; 3],
        limits: [(Resource, Rlimit); 3],
    ) -> io::Result<pid_t> {
        let words: Vec<CString> = job.words.iter().map(c_string).collect::<io::Result<_>>()?;
        let entry = self.entry(job, fds)?;
        let mut env = job.env.clone();
        if let Some(confinement) = &job.confinement {
            env.extend(["HOME", "TMPDIR"].map(|name| (name.into(), confinement.home.clone())));
        }
        let added: Vec<CString> = env.iter().map(variable).collect::<io::Result<_>>()?;
        let replaced = |old: &CString| {
            let name = old.as_bytes().split(|&byte| byte == b'=').next();
            env.iter().any(|(new, _)| name == Some(new.as_bytes()))
        };
        let mut setup = ChildSetup {
            words: pointers(&words),
            environment: pointers(
                self.environment.iter().filter(|old| !replaced(old)).chain(&added),
            ),
            folder: c_string(&job.folder)?,
            fds,
            limits,
            entry,
            failure: None,
        };
        let top = self.stack.as_mut_ptr_range().end.map_addr(|address| address & !15);
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: CLONE_VFORK holds our only thread until the child has called `execve` or
        // ended, so until then it alone uses `setup` and its stack.
        let pid = unsafe { libc::clone(child, top.cast(), flags, (&raw mut setup).cast()) };
        if pid < 0 {
            return Err(io::Error::last_os_error());
        }
        let Some(failure) = setup.failure else { return Ok(pid) };
        // SAFETY: a null status pointer is allowed.
        unsafe { libc::waitpid(pid, std::ptr::null_mut(), 0) };
        Err(failure)
    }
}

extern "C" fn child(setup: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `ChildSetup`, and does not run while we do.
    let setup = unsafe { &mut *setup.cast::<ChildSetup>() };
    setup.failure = become_program(setup).err();
    127
}

fn become_program(setup: &ChildSetup) -> io::Result<()> {
    match &setup.entry {
        Some(entry) => entry.make_process_group()?,
        None => process::setpgid(None, None)?,
    }
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    for (resource, limit) in setup.limits {
        process::setrlimit(resource, limit)?;
    }
    process::chdir(setup.folder.as_c_str())?;
    setup.entry.iter().try_for_each(Entry::enter)?;
    // SAFETY: the descriptors are open and above 2, and both lists are C strings that `spawn`
    // keeps alive, ended by a null pointer.
    unsafe {
        if setup.fds.iter().zip(0..).all(|(fd, number)| libc::dup2(fd.as_raw_fd(), number) >= 0) {
            libc::execve(setup.words[0], setup.words.as_ptr(), setup.environment.as_ptr());
        }
    }
    Err(io::Error::last_os_error())
}

fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}

fn variable((name, value): &(OsString, OsString)) -> io::Result<CString> {
    Ok(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?)
}

fn pointers<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.into_iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}

/// The widths of the strips that our code is mapped in.
const NARROW: usize = 16 << 10;
const MEDIUM: usize = 128 << 10;
const WIDE: usize = 512 << 10;

/// A program's peak memory starts from ours, so forget the code and constants that starting up
/// paged in, and with them our own peak. What the launcher really uses comes back.
pub fn shed_memory() {
    // The launcher runs only this crate, `std` and libc. Each strip costs time, so only those get
    // narrow ones.
    let used =
        [shed_memory as *const (), std::process::abort as *const (), libc::read as *const ()];
    let is_used = |at: usize| used.iter().any(|&code| at.abs_diff(code as usize) < 1 << 20);
    release(&clean_ranges(|at| if is_used(at) { NARROW } else { WIDE }));
    _ = fs::write("/proc/self/clear_refs", "5");
}

static OWN_CODE: OnceLock<Vec<(usize, usize)>> = OnceLock::new();

/// Turns on [`stay_small`], and lets go of what starting up has paged in.
pub fn start_small() {
    release(OWN_CODE.get_or_init(|| clean_ranges(|_| MEDIUM)));
}

/// Lets go of the code and constants that have been paged in. Each stage of a command uses other
/// code, so between two stages this keeps the judge as small as the larger one.
pub fn stay_small() {
    OWN_CODE.get().into_iter().for_each(|ranges| release(ranges));
}

/// Our read-only mappings of files, which are then cut into strips of the width for each address.
fn clean_ranges(width: impl Fn(usize) -> usize) -> Vec<(usize, usize)> {
    let maps = fs::read_to_string("/proc/self/smaps").unwrap_or_default();
    let (mut range, mut ranges) = (None, Vec::new());
    for line in maps.lines() {
        let mut fields = line.split_whitespace();
        match (fields.next(), fields.next()) {
            (Some(span), Some("r-xp" | "r--p")) if line.contains('/') => {
                range = address_range(span)
            }
            (Some("Anonymous:"), size) => ranges.extend(range.take().filter(|_| size == Some("0"))),
            _ => {}
        }
    }
    ranges.iter().for_each(|&(from, to)| cut_into_strips(from, to, &width));
    ranges
}

fn release(ranges: &[(usize, usize)]) {
    for &(from, to) in ranges {
        // SAFETY: the mapping is read-only and holds no changed page, so each page is read back
        // from its file, unchanged, when it is next used.
        unsafe { libc::madvise(from as *mut c_void, to - from, libc::MADV_DONTNEED) };
    }
}

fn address_range(span: &str) -> Option<(usize, usize)> {
    let address = |text| usize::from_str_radix(text, 16).ok();
    span.split_once('-').and_then(|(from, to)| address(from).zip(address(to)))
}

/// A fault maps the cached pages around it too, up to 2 MiB of them, but never those of another
/// mapping. So with many small mappings, our size follows the code that we use, not the judge's.
fn cut_into_strips(mut start: usize, to: usize, width: impl Fn(usize) -> usize) {
    let width = |at| rustix::param::page_size().max(width(at));
    start += width(start);
    while start < to {
        let strip = width(start).min(to - start);
        // SAFETY: the range is mapped, and the advice only leaves it out of core files.
        unsafe { libc::madvise(start as *mut c_void, strip, libc::MADV_DONTDUMP) };
        start += strip + width(start + strip);
    }
}

/// The fields of `/proc/…/stat` that matter here.
struct Stat {
    runnable: bool,
    parent: pid_t,
    own_ticks: u64,
    /// With those of the children that it has reaped.
    ticks: u64,
    threads: u64,
    pages: u64,
}

fn stat(folder: &Path) -> Option<Stat> {
    let bytes = fs::read(folder.join("stat")).ok()?;
    // The name before the fields may hold any byte, brackets and spaces too.
    let fields = str::from_utf8(&bytes[memchr::memrchr(b')', &bytes)? + 1..]).ok()?;
    let fields: Vec<&str> = fields.split_whitespace().collect();
    let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
    Some(Stat {
        runnable: matches!(*fields.first()?, "R" | "D"),
        parent: number(1)? as pid_t,
        own_ticks: number(11)? + number(12)?,
        ticks: (11..15).map(number).sum::<Option<u64>>()?,
        threads: number(17)?,
        pages: number(21)?,
    })
}

fn folder_of(pid: pid_t) -> PathBuf {
    PathBuf::from(format!("/proc/{pid}"))
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn children(parent: pid_t) -> Vec<pid_t> {
    // Some kernels are built without the list, and then every process must be asked.
    if !Path::new("/proc/thread-self/children").exists() {
        let all = entries(Path::new("/proc"))
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        return all
            .filter(|&pid| stat(&folder_of(pid)).is_some_and(|s| s.parent == parent))
            .collect();
    }
    let mut children = Vec::new();
    for thread in entries(&folder_of(parent).join("task")) {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(list.split_whitespace().filter_map(|pid| pid.parse::<pid_t>().ok()));
    }
    children
}

/// Every process below the launcher, parents first.
pub fn descendants() -> Vec<pid_t> {
    let mut found = children(std::process::id() as pid_t);
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        // A process that was adopted during the walk would be found twice.
        let new: Vec<pid_t> =
            children(parent).into_iter().filter(|pid| !found.contains(pid)).collect();
        found.extend(new);
        next += 1;
    }
    found
}

pub fn sample(_group: pid_t, memory_limit: Bytes, see_naps: bool) -> Sample {
    let mut sample = Sample::default();
    let (mut ticks, mut resident) = (0, 0);
    // Parents are read first, so a child that is reaped meanwhile is missed, not counted twice.
    let pids = descendants();
    let folders: Vec<PathBuf> = pids.iter().copied().map(folder_of).collect();
    let time =
        |ticks| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    for (pid, folder) in pids.into_iter().zip(&folders) {
        let Some(process) = stat(folder) else { continue };
        let memory = Bytes(process.pages * rustix::param::page_size() as u64);
        ticks += process.ticks;
        sample.own_cpu.push((pid as u32, time(process.own_ticks)));
        resident += memory.0;
        sample.largest = sample.largest.max(memory);
        if memory.0 > memory_limit.0 / 4 {
            sample.stack = sample.stack.max(size_in(&folder.join("status"), "VmStk:"));
        }
        let activity = |thread: &Path, runnable: bool| {
            let napping = || {
                fs::read_to_string(thread.join("wchan")).is_ok_and(|at| at.contains("nanosleep"))
            };
            match runnable {
                true => Activity::Runnable,
                false if see_naps && napping() => Activity::Napping,
                false => Activity::Waiting,
            }
        };
        sample.activity = sample.activity.max(activity(folder, process.runnable));
        if sample.activity < Activity::Runnable && process.threads > 1 {
            for thread in entries(&folder.join("task")).map(|entry| entry.path()) {
                let runnable = stat(&thread).is_some_and(|thread| thread.runnable);
                sample.activity = sample.activity.max(activity(&thread, runnable));
            }
        }
    }
    sample.cpu = time(ticks);
    // Shares are slow to work out, and matter only when the plain sum is over the limit.
    if folders.len() > 1 && resident > memory_limit.0 {
        let share = |folder: &PathBuf| size_in(&folder.join("smaps_rollup"), "Pss:").0;
        sample.together = Bytes(folders.iter().map(share).sum());
    }
    sample
}

fn size_in(file: &Path, label: &str) -> Bytes {
    let text = fs::read_to_string(file).unwrap_or_default();
    let value = text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next());
    Bytes::kib(value.and_then(|kib| kib.parse().ok()).unwrap_or(0))
}
