//! Signals: their names, and how the judge notices Ctrl-C, termination and Ctrl-Z.

use std::ffi::c_int;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicU32};

pub const SEGFAULT: c_int = libc::SIGSEGV;
pub(super) const STOP_SIGNALS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

static RECEIVED: AtomicI32 = AtomicI32::new(0);
/// The launcher whose program reads the judge's stdin, or 0.
static READER: AtomicI32 = AtomicI32::new(0);
static RESUMPTIONS: AtomicU32 = AtomicU32::new(0);

/// From now on, Ctrl-C and termination set every `Cancel`. A second Ctrl-C ends the judge.
pub fn catch_interrupts() {
    extern "C" fn stop(signal: c_int) {
        if RECEIVED.swap(signal, SeqCst) == libc::SIGINT && signal == libc::SIGINT {
            // SAFETY: `_exit` is async-signal-safe. The launchers clean up when their sockets close.
            unsafe { libc::_exit(130) };
        }
    }
    extern "C" fn resume(_: c_int) {
        RESUMPTIONS.fetch_add(1, SeqCst);
    }
    for signal in STOP_SIGNALS {
        // Under `nohup`, a hangup stays ignored.
        if handle(signal, stop) == libc::SIG_IGN && signal == libc::SIGHUP {
            dispose(signal, libc::SIG_IGN);
        }
    }
    handle(libc::SIGCONT, resume);
    // Past `ulimit -f`, a write should fail like any other.
    dispose(libc::SIGXFSZ, libc::SIG_IGN);
}

pub fn interrupted() -> bool {
    RECEIVED.load(SeqCst) != 0
}

/// How often the judge has been stopped and continued. A run that spans a change is suspect.
pub fn resumptions() -> u32 {
    RESUMPTIONS.load(SeqCst)
}

/// After cleaning up, dies of a caught SIGTERM or SIGHUP, as the sender expects.
pub fn die_if_terminated() {
    if let signal @ (libc::SIGTERM | libc::SIGHUP) = RECEIVED.load(SeqCst) {
        dispose(signal, libc::SIG_DFL);
        // SAFETY: `raise` takes no pointer.
        unsafe { libc::raise(signal) };
    }
}

/// Makes Ctrl-Z stop this launcher's program too. That is in another session, out of the terminal's
/// reach, and would go on to take what is typed for the shell.
pub(super) fn pass_on_pauses(launcher: u32) {
    extern "C" fn pause(_: c_int) {
        // SAFETY: these calls are async-signal-safe, and take no pointer.
        unsafe {
            let tell = |signal| match READER.load(SeqCst) {
                0 => 0,
                launcher => libc::kill(launcher, signal),
            };
            tell(libc::SIGTSTP);
            libc::raise(libc::SIGSTOP);
            tell(libc::SIGCONT);
        }
    }
    READER.store(launcher as i32, SeqCst);
    handle(libc::SIGTSTP, pause);
}

/// Before it is reaped, and its id can become another's.
pub(super) fn forget_launcher(launcher: u32) {
    _ = READER.compare_exchange(launcher as i32, 0, SeqCst, SeqCst);
}

/// Puts a command out of reach of Ctrl-C.
pub fn detach(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Installs `handler`, which must be async-signal-safe, and returns what it replaced.
pub(super) fn handle(signal: c_int, handler: extern "C" fn(c_int)) -> libc::sighandler_t {
    dispose(signal, handler as libc::sighandler_t)
}

pub(super) fn dispose(signal: c_int, action: libc::sighandler_t) -> libc::sighandler_t {
    // SAFETY: all zeros is a valid `sigaction`, both pointers outlive the call, and `action` is
    // SIG_DFL, SIG_IGN or a handler from `handle`.
    unsafe {
        let mut new: libc::sigaction = std::mem::zeroed();
        let mut old: libc::sigaction = std::mem::zeroed();
        new.sa_sigaction = action;
        new.sa_flags = libc::SA_RESTART;
        libc::sigaction(signal, &new, &mut old);
        old.sa_sigaction
    }
}

pub fn describe_signal(signal: c_int) -> String {
    let words = match signal {
        libc::SIGSEGV => "SIGSEGV (segmentation fault: an invalid memory access)",
        libc::SIGABRT => "SIGABRT (abort: a failed assertion or an uncaught exception, say)",
        libc::SIGFPE => "SIGFPE (arithmetic error: usually a division by zero)",
        libc::SIGBUS => "SIGBUS (bus error: an invalid memory access)",
        libc::SIGILL => "SIGILL (illegal instruction: often a missing return value)",
        libc::SIGTRAP => "SIGTRAP (trap: often undefined behaviour that the compiler saw)",
        libc::SIGKILL => "SIGKILL (killed from outside, perhaps for lack of memory)",
        libc::SIGTERM => "SIGTERM (terminated from outside)",
        libc::SIGINT => "SIGINT (interrupted)",
        libc::SIGHUP => "SIGHUP (hangup)",
        libc::SIGPIPE => "SIGPIPE (it wrote to a closed pipe)",
        libc::SIGALRM => "SIGALRM (its own alarm rang)",
        libc::SIGXCPU => "SIGXCPU (too much CPU time)",
        libc::SIGXFSZ => "SIGXFSZ (it wrote too large a file)",
        libc::SIGSYS => "SIGSYS (a bad system call)",
        _ => return format!("signal {signal}"),
    };
    words.to_owned()
}
