//! The back end for Unix. What differs between systems is in `linux.rs` and `posix.rs`.

mod files;
mod runner;
#[cfg(all(target_os = "linux", not(feature = "posix-backend")))]
mod sandbox;
mod signals;
mod supervisor;
mod terminal;
mod unsupervised;
mod wire;

#[cfg_attr(all(target_os = "linux", not(feature = "posix-backend")), path = "linux.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "posix-backend"), path = "posix.rs")]
mod system;

pub use std::io::{PipeReader, PipeWriter};

pub use files::{
    LOCALE, NULL_DEVICE, SHELL, Stamp, TEMPORARY_FOLDER, allow_many_files, create_private_folder,
    describe_system, host_name, is_executable, make_executable, patiently, reserve_stack, symlink,
    touch, try_lock,
};
pub use runner::UnixRunner as NativeRunner;
pub use signals::{
    SEGFAULT, catch_interrupts, describe_signal, detach, die_if_terminated, interrupted,
    resumptions,
};
pub use supervisor::{serve_if_launcher, stack_ceiling};
pub use system::{start_small, stay_small};
pub use terminal::Terminal;
pub use unsupervised::{run_in_foreground, start_in_background};
