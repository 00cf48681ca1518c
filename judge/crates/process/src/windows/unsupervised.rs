//! The processes that are in no job: a debugger, an editor, and the judge in the background.

use std::ffi::OsStr;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

use super::interrupts::Diversion;
use crate::execution::Budget;

/// Nothing of the budget holds. Until the command ends, Ctrl-C is its own.
pub fn run_in_foreground(command: &mut Command, _budget: &Budget) -> io::Result<ExitStatus> {
    let _diversion = Diversion::new();
    command.status()
}

/// Starts the judge again, out of reach of Ctrl-C and with none of our streams. It may outlive us.
pub fn start_in_background(arguments: &[&OsStr]) -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    detach(&mut command).spawn().map(drop)
}

/// Puts a command out of reach of Ctrl-C, and of the closing of our console.
pub fn detach(command: &mut Command) -> &mut Command {
    keep_own_streams();
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW)
}

/// A child gets every handle that can be inherited, whatever its streams are, and would hold open
/// the pipe that our output goes to. For one that is to have our streams, `std` makes copies.
pub fn keep_own_streams() {
    let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
    for stream in [stdin.as_raw_handle(), stdout.as_raw_handle(), stderr.as_raw_handle()] {
        // SAFETY: the call takes no pointer, and fails on a stream that is closed.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}
