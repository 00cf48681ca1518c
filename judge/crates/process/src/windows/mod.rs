//! The back end for Windows. A job object holds each program and all that it starts, so no second
//! judge is needed as a launcher.

mod events;
mod exceptions;
mod family;
mod files;
mod interrupts;
mod job;
mod listing;
mod pipe;
mod runner;
mod stack;
mod terminal;
mod unsupervised;
mod watcher;

pub use exceptions::{SEGFAULT, describe_signal};
pub use files::{
    LOCALE, NULL_DEVICE, SHELL, Stamp, TEMPORARY_FOLDER, create_private_folder, describe_system,
    host_name, is_executable, make_executable, patiently, symlink, touch, try_lock,
};
pub use interrupts::{catch_interrupts, die_if_terminated, interrupted, resumptions};
pub use pipe::{PipeReader, PipeWriter};
pub use runner::WindowsRunner as NativeRunner;
pub use stack::{reserve_stack, stack_ceiling};
pub use terminal::Terminal;
pub use unsupervised::{detach, run_in_foreground, start_in_background};

pub fn serve_if_launcher() {}

/// A program's memory does not start from its parent's here.
pub fn stay_small() {}

pub fn start_small() {}

/// Windows sets no small limit on them.
pub fn allow_many_files() {}
