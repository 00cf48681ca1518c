//! Runs one program under limits, or two in dialogue, and says what happened.
//!
//! A [`Launcher`] takes an [`Execution`] and gives a [`Run`]. That part is portable. Each system
//! has one folder, known here as `os`, with a `Runner` that starts and watches programs, and the
//! few other calls that `std` lacks. All `unsafe` code of the judge is in those folders.

#[cfg(not(any(unix, windows)))]
compile_error!("judge needs Windows or a Unix system.");

mod cancel;
mod compiler;
mod dialogue;
mod environment;
mod execution;
mod launcher;
mod linker;
mod meter;
mod paths;
mod run;
mod runner;
mod sandbox;
mod scratch;
mod screen;

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;
mod word;

pub use cancel::Cancel;
pub use compiler::BuildFailure;
pub use dialogue::{Dialogue, converse};
pub use execution::{Budget, Execution, Stdin, Stdout};
pub use launcher::{Launcher, sandbox_support};
pub use linker::stack_link_flag;
pub use os::{
    NULL_DEVICE, SHELL, Stamp, Terminal, allow_many_files, catch_interrupts, create_private_folder,
    describe_system, detach, die_if_terminated, interrupted, is_executable, make_executable,
    patiently, reserve_stack, resumptions, serve_if_launcher, stack_ceiling, start_in_background,
    start_small, stay_small, symlink, touch, try_lock,
};
pub use paths::{RealPath, cache_folder, locate, tool_home};
pub use run::{Ending, Limit, Run, Stderr};
pub use runner::Party;
pub use sandbox::{confine, hide_answers, is_confined, sandbox_hint};
pub use scratch::Scratch;
pub use screen::{TerminalMode, Typed};
