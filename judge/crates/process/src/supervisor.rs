//! The launcher's own side: starts each program, watches it, and leaves nothing of it behind.
//!
//! It has one thread, because Linux sends the parent-death signal when the *thread* that started
//! a program ends.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::time::{Duration, Instant};

use judge_model::Bytes;
use rustix::event::{PollFd, PollFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::time::ClockId;

use super::signals::{self, STOP_SIGNALS};
use super::wire::{self, Notice, Order};
use super::{Budget, Ending, Execution, Limit, Run, clock, system};

/// The first argument that makes the judge a launcher. The second is its scratch folder.
pub const LAUNCHER_FLAG: &str = "--serve-as-launcher";
/// A third argument, if the memory of its programs is no matter.
pub const UNMEASURED_FLAG: &str = "--unmeasured";
/// However starved a program is, it gets no more than this many times its wall limit.
const PATIENCE: u32 = 20;

static WAKE_FD: AtomicI32 = AtomicI32::new(-1);
static TERMINATED: AtomicBool = AtomicBool::new(false);

/// One look at a running program and all its descendants.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    /// Each process's own time, without that of its children.
    pub own_cpu: Vec<(libc::pid_t, Duration)>,
    /// Resident memory of the largest process, and of all together with shared pages counted once.
    pub largest: Bytes,
    pub together: Bytes,
    pub stack: Bytes,
    pub activity: Activity,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    #[default]
    Waiting,
    /// Asleep on a timer, which only Linux tells from other waiting.
    #[cfg_attr(any(not(target_os = "linux"), feature = "posix-backend"), allow(dead_code))]
    Napping,
    /// On a core, or waiting only for a core or the disk.
    Runnable,
}

/// Never returns if this process was started as a launcher.
pub fn serve_if_launcher() {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_none_or(|first| first != LAUNCHER_FLAG) {
        return;
    }
    let Some(scratch) = args.next() else { return };
    // Started by hand, it has no socket, and must not remove the folder that it was given.
    let socket = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from);
    let Some(socket) = socket.ok().filter(|socket| socket.local_addr().is_ok()) else { return };
    // An error means that the judge has gone, so there is nobody to tell.
    _ = Supervisor::new(socket).and_then(|mut supervisor| {
        if args.next().is_none_or(|third| third != UNMEASURED_FLAG) {
            system::shed_memory();
        }
        supervisor.serve()
    });
    _ = std::fs::remove_dir_all(scratch);
    std::process::exit(0);
}

struct Supervisor {
    socket: UnixStream,
    /// Readable after a signal, which `poll` alone could miss.
    wake_reader: UnixStream,
    _wake_writer: UnixStream,
    spawner: system::Spawner,
}

impl Supervisor {
    fn new(socket: UnixStream) -> io::Result<Self> {
        extern "C" fn wake(signal: c_int) {
            if STOP_SIGNALS.contains(&signal) {
                TERMINATED.store(true, SeqCst);
            }
            // SAFETY: `write` is async-signal-safe, and the byte is static.
            unsafe { libc::write(WAKE_FD.load(SeqCst), b"!".as_ptr().cast(), 1) };
        }
        // Its own session keeps the terminal's signals, and a kill of the judge's group, away.
        _ = rustix::process::setsid();
        let (wake_reader, wake_writer) = UnixStream::pair()?;
        wake_writer.set_nonblocking(true)?;
        WAKE_FD.store(wake_writer.as_raw_fd(), SeqCst);
        // A program inherits ignored signals but not handlers, so nothing stays ignored.
        for signal in 1..32 {
            signals::dispose(signal, libc::SIG_DFL);
        }
        for signal in STOP_SIGNALS.into_iter().chain([libc::SIGCHLD, libc::SIGPIPE]) {
            signals::handle(signal, wake);
        }
        setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) })?;
        Ok(Self {
            socket,
            wake_reader,
            _wake_writer: wake_writer,
            spawner: system::Spawner::new()?,
        })
    }

    fn serve(&mut self) -> io::Result<()> {
        loop {
            let order = self.next_order(Duration::from_secs(3600))?;
            if let Some((Order::Start { execution, tell_busy }, fds)) = order {
                let notice = self.run(&execution, fds, tell_busy)?;
                wire::send(&self.socket, &notice, &[])?;
            }
        }
    }

    /// Returns early, with nothing, when a child may have ended.
    fn next_order(&mut self, timeout: Duration) -> io::Result<Option<(Order, Vec<OwnedFd>)>> {
        let mut fds = [&self.socket, &self.wake_reader].map(|fd| PollFd::new(fd, PollFlags::IN));
        wire::wait(&mut fds, timeout)?;
        if wire::is_ready(&fds[1]) {
            _ = (&self.wake_reader).read(&mut [0; 64])?;
        }
        if TERMINATED.load(SeqCst) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        wire::is_ready(&fds[0]).then(|| wire::receive(&self.socket)).transpose()
    }

    fn run(
        &mut self,
        execution: &Execution,
        fds: Vec<OwnedFd>,
        tell_busy: bool,
    ) -> io::Result<Notice> {
        // Descriptors go missing on the way when this process may open no more.
        let Ok(fds) = fds.try_into() else { return Ok(Notice::Failed(libc::EMFILE)) };
        let started = Instant::now();
        let pid = match self.spawner.spawn(execution, fds, resource_limits(&execution.budget)) {
            Ok(pid) => pid,
            Err(cause) => return Ok(Notice::Failed(cause.raw_os_error().unwrap_or(libc::EINVAL))),
        };
        let mut family = Family { pid, ..Family::default() };
        let mut meter = Meter::default();
        let watched = self.watch(&mut family, &mut meter, &execution.budget, started, tell_busy);
        let wall = started.elapsed();
        let ended_at = clock(ClockId::Monotonic);
        family.end();
        Ok(Notice::Ended(Run {
            ending: watched?,
            cpu: family.cpu.max(meter.cpu),
            wall,
            excused: (meter.starved + meter.excused).min(wall),
            memory: family.memory.max(meter.memory),
            stack: meter.stack,
            ended_at,
            printed: Bytes(0),
            stderr: Default::default(),
        }))
    }

    /// Waits for the program itself, never for the end of its output: a child may hold the pipe.
    fn watch(
        &mut self,
        family: &mut Family,
        meter: &mut Meter,
        budget: &Budget,
        started: Instant,
        tell_busy: bool,
    ) -> io::Result<Ending> {
        let tick = budget.tick.max(system::SHORTEST_TICK);
        let mut looked = started;
        loop {
            let order = self.next_order(tick.saturating_sub(looked.elapsed()))?;
            family.reap();
            match (family.ending, order) {
                (Some(ending), _) | (None, Some((Order::Kill(ending), _))) => return Ok(ending),
                // Excuses can come faster than a slow look takes, so hear them all before the next.
                (None, Some((Order::Excuse(time), _))) => {
                    meter.excused += time;
                    continue;
                }
                _ => {}
            }
            let passed = looked.elapsed();
            if passed < tick {
                continue;
            }
            looked += passed;
            let mut sample = system::sample(family.pid, budget.memory, tell_busy);
            sample.cpu += family.cpu;
            if tell_busy && sample.activity > Activity::Waiting {
                wire::send(&self.socket, &Notice::Busy(passed), &[])?;
            }
            meter.add(&sample, passed);
            if let Some(limit) = meter.broken(budget, looked - started) {
                return Ok(Ending::Killed(limit));
            }
        }
    }
}

/// No limit on address space: that would reject programs that only reserve memory, and turn MLE
/// into RE. The CPU limit is a backstop, since it counts whole seconds of one process.
fn resource_limits(budget: &Budget) -> [(Resource, Rlimit); 2] {
    let wanted = [
        (Resource::Stack, budget.stack.map(|stack| stack.0.next_multiple_of(1 << 16))),
        (Resource::Cpu, Some(budget.cpu.as_secs() + 2)),
    ];
    wanted.map(|(resource, wanted)| {
        let own = getrlimit(resource);
        let allowed = wanted.map(|wanted| wanted.min(own.maximum.unwrap_or(u64::MAX)));
        (resource, Rlimit { current: allowed.or(own.current), ..own })
    })
}

/// What the samples add up to. They serve to kill early; a brief peak shows only in [`Family`].
#[derive(Default)]
struct Meter {
    cpu: Duration,
    /// Kept after a process has gone: if its parent ignores SIGCHLD, its time is added to nobody's.
    own_cpu: BTreeMap<libc::pid_t, Duration>,
    memory: Bytes,
    last_together: Bytes,
    stack: Bytes,
    runnable: Duration,
    starved: Duration,
    excused: Duration,
}

impl Meter {
    fn add(&mut self, sample: &Sample, passed: Duration) {
        if sample.activity == Activity::Runnable {
            self.runnable += passed;
        }
        self.own_cpu.extend(sample.own_cpu.iter().copied());
        self.cpu = self.cpu.max(sample.cpu).max(self.own_cpu.values().sum());
        self.starved = self.runnable.saturating_sub(self.cpu);
        // Between vfork and exec two processes show the same pages, so a sum must be seen twice.
        self.memory = self.memory.max(sample.largest).max(sample.together.min(self.last_together));
        self.last_together = sample.together;
        self.stack = self.stack.max(sample.stack);
    }

    fn broken(&self, budget: &Budget, wall: Duration) -> Option<Limit> {
        let wall = wall.saturating_sub(self.excused);
        if self.memory > budget.memory {
            Some(Limit::Memory)
        } else if self.cpu > budget.cpu {
            Some(Limit::Cpu)
        } else if wall > (budget.wall + self.starved).min(budget.wall * PATIENCE) {
            Some(Limit::Wall)
        } else {
            None
        }
    }
}

/// A program and whatever it started, with the kernel's final figures for those that have ended.
#[derive(Default)]
struct Family {
    pid: libc::pid_t,
    ending: Option<Ending>,
    cpu: Duration,
    memory: Bytes,
}

impl Family {
    /// Collects the children that have ended, and says whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            match self.wait(libc::WNOHANG) {
                0 => return true,
                ..0 => return false,
                _ => {}
            }
        }
    }

    fn wait(&mut self, flags: c_int) -> libc::pid_t {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
        let (pid, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(-1, &mut status, flags, &mut usage), usage)
        };
        if pid > 0 {
            for time in [usage.ru_utime, usage.ru_stime] {
                self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
            self.memory = self.memory.max(Bytes(usage.ru_maxrss as u64 * unit));
        }
        if pid == self.pid {
            self.ending = Some(if libc::WIFEXITED(status) {
                Ending::Exited(libc::WEXITSTATUS(status))
            } else {
                Ending::Signalled(libc::WTERMSIG(status))
            });
        }
        pid
    }

    /// Kills the process group, then the orphans that each round hands to us.
    fn end(&mut self) {
        // SAFETY: `kill` takes no pointer.
        let kill = |pid| unsafe { libc::kill(pid, libc::SIGKILL) };
        let mut victims = if self.ending.is_none() { system::descendants() } else { Vec::new() };
        victims.push(-self.pid);
        if self.ending.is_none() {
            victims.push(self.pid);
        }
        // Bounded, because a child that changed its user cannot be killed.
        let deadline = Instant::now() + Duration::from_secs(10);
        loop {
            victims.into_iter().for_each(|pid| _ = kill(pid));
            if !self.reap() || Instant::now() > deadline {
                return;
            }
            std::thread::sleep(Duration::from_micros(500));
            victims = system::descendants();
        }
    }
}
