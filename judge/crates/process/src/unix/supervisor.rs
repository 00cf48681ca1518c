//! The launcher process: starts each program, watches it, and leaves nothing of it behind.
//!
//! It has one thread, because Linux sends the parent-death signal when the *thread* that started
//! a program ends.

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

use super::signals::{self, STOP_SIGNALS};
use super::system;
use super::wire::{self, Reply, Request, Unstarted};
use crate::execution::Budget;
use crate::meter::{Activity, Meter};
use crate::run::{Ending, Run};
use crate::runner::{Busy, Job, Notice, Order, Party};

/// The first argument that makes the judge a launcher. The second is its scratch folder.
pub const LAUNCHER_FLAG: &str = "--serve-as-launcher";
/// A third argument, if its programs' memory need not be measured exactly.
pub const UNMEASURED_FLAG: &str = "--unmeasured";

static WAKE_FD: AtomicI32 = AtomicI32::new(-1);
/// SIGSTOP or SIGCONT, if one is to be sent on to the program.
static TO_PASS_ON: AtomicI32 = AtomicI32::new(0);
static TERMINATED: AtomicBool = AtomicBool::new(false);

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
            match signal {
                libc::SIGTSTP => TO_PASS_ON.store(libc::SIGSTOP, SeqCst),
                libc::SIGCONT => TO_PASS_ON.store(libc::SIGCONT, SeqCst),
                _ if STOP_SIGNALS.contains(&signal) => TERMINATED.store(true, SeqCst),
                _ => {}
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
        let others = [libc::SIGCHLD, libc::SIGPIPE, libc::SIGTSTP, libc::SIGCONT];
        for signal in STOP_SIGNALS.into_iter().chain(others) {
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
            if let Some((Request::Start(job), fds)) =
                self.next_request(Duration::from_secs(3600))?
            {
                let reply = self.run(&job, fds)?;
                wire::send(&self.socket, &reply, &[])?;
            }
        }
    }

    /// Returns early, with nothing, when a child may have ended.
    fn next_request(&mut self, timeout: Duration) -> io::Result<Option<(Request, Vec<OwnedFd>)>> {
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

    fn run(&mut self, job: &Job, fds: Vec<OwnedFd>) -> io::Result<Reply> {
        // Descriptors go missing on the way when this process may open no more.
        let Ok(fds) = fds.try_into() else { return Ok(Err(Unstarted::Errno(libc::EMFILE))) };
        let started = Instant::now();
        let pid = match self.spawner.spawn(job, &fds, resource_limits(&job.budget)) {
            Ok(pid) => pid,
            Err(cause) => return Ok(Err(cause.into())),
        };
        let mut family = Family { pid, ..Family::default() };
        let mut meter = Meter::default();
        // In a dialogue a full stdout can be a deadlock, and the judge accounts for itself. It must
        // also see an interactor close its stdout, so no copy of that stays here.
        let fds = job.party.is_none().then_some(fds);
        let watched = self.watch(&mut family, &mut meter, job, fds.as_ref(), started);
        let wall = started.elapsed();
        let ended_at = wire::clock(rustix::time::ClockId::Monotonic);
        family.end();
        Ok(Ok(Notice::Ended(Run {
            ending: watched?,
            cpu: family.cpu.max(meter.cpu),
            wall,
            excused: (meter.starved + meter.excused).min(wall),
            memory: family.memory.max(meter.memory),
            may_miss_peak: false,
            stack: meter.stack,
            ended_at,
            printed: Bytes(0),
            stderr: Default::default(),
            files: Vec::new(),
        })))
    }

    /// Waits for the program itself, never for the end of its output: a child may hold the pipe.
    fn watch(
        &mut self,
        family: &mut Family,
        meter: &mut Meter,
        &Job { ref budget, party, .. }: &Job,
        fds: Option<&[OwnedFd; 3]>,
        started: Instant,
    ) -> io::Result<Ending> {
        let tick = budget.tick.max(system::SHORTEST_TICK);
        let mut looked = started;
        loop {
            let request = self.next_request(tick.saturating_sub(looked.elapsed()))?;
            if let signal @ 1.. = TO_PASS_ON.swap(0, SeqCst) {
                // SAFETY: `kill` takes no pointer.
                unsafe { libc::kill(-family.pid, signal) };
            }
            family.reap();
            match (family.ending, request.map(|(request, _)| request)) {
                (Some(ending), _) | (None, Some(Request::Order(Order::Kill(ending)))) => {
                    return Ok(ending);
                }
                // Excuses can come faster than a slow look takes, so hear them all before the next.
                (None, Some(Request::Order(Order::Excuse(time)))) => {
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
            let tell_busy = party == Some(Party::Interactor);
            let held_up = fds.is_some_and(|[_, stdout, stderr]| is_full(stdout) || is_full(stderr));
            let mut sample = system::sample(family.pid, budget.memory, tell_busy || held_up);
            if held_up && sample.activity == Activity::Waiting {
                sample.activity = Activity::Runnable;
            }
            sample.cpu += family.cpu;
            meter.add(&sample, passed);
            if tell_busy && sample.activity > Activity::Waiting {
                let busy = Busy { passed, spent: meter.cpu + meter.asleep };
                wire::send(&self.socket, &Reply::Ok(Notice::Busy(busy)), &[])?;
            }
            if let Some(limit) = meter.broken(budget, looked - started) {
                return Ok(Ending::Killed(limit));
            }
        }
    }
}

/// Whether a write would block until the judge has read.
fn is_full(pipe: &OwnedFd) -> bool {
    let mut fds = [PollFd::new(pipe, PollFlags::OUT)];
    wire::wait(&mut fds, Duration::ZERO).is_ok() && !wire::is_ready(&fds[0])
}

/// The most stack that this system lets a program have, if it sets a bound.
pub fn stack_ceiling() -> Option<Bytes> {
    getrlimit(Resource::Stack).maximum.map(Bytes)
}

/// No limit on address space: that would reject programs that only reserve memory, and turn MLE
/// into RE. The CPU limit is a backstop, since it counts whole seconds of one process.
pub(super) fn resource_limits(budget: &Budget) -> [(Resource, Rlimit); 3] {
    let wanted = [
        (Resource::Stack, budget.stack.map(|stack| stack.0.next_multiple_of(1 << 16))),
        (Resource::Fsize, budget.file_size.map(|size| size.0)),
        (Resource::Cpu, Some(budget.cpu.as_secs() + 2)),
    ];
    wanted.map(|(resource, wanted)| {
        let own = getrlimit(resource);
        let allowed = wanted.map(|wanted| wanted.min(own.maximum.unwrap_or(u64::MAX)));
        (resource, Rlimit { current: allowed.or(own.current), ..own })
    })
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
