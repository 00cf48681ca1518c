//! The two kinds of process that no launcher watches: a debugger, and the judge in the background.

use std::ffi::{OsStr, c_int};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};

use rustix::process::setrlimit;

use super::{signals, supervisor, system};
use crate::execution::Budget;

/// Of the budget, only the stack size holds. Until the command ends, Ctrl-C is its own.
pub fn run_in_foreground(command: &mut Command, budget: &Budget) -> io::Result<ExitStatus> {
    // Unlike an ignored signal, a handler is not inherited.
    extern "C" fn overlook(_: c_int) {}
    let [(stack, size), ..] = supervisor::resource_limits(budget);
    // SAFETY: the closure only calls `setrlimit`, which is safe after `fork`.
    unsafe {
        command.pre_exec(move || {
            // macOS can refuse a stack that its hard limit allows; the default is then kept.
            _ = setrlimit(stack, size);
            Ok(())
        });
    }
    let before = signals::handle(libc::SIGINT, overlook);
    let status = command.status();
    signals::dispose(libc::SIGINT, before);
    status
}

/// Starts the judge again, out of reach of Ctrl-C and with none of our streams. It may outlive us.
pub fn start_in_background(arguments: &[&OsStr]) -> io::Result<()> {
    let mut command = Command::new(system::own_executable()?);
    command.arg0("judge").args(arguments);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = signals::detach(&mut command).spawn()?;
    // Under `watch`, it would stay a zombie.
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}
