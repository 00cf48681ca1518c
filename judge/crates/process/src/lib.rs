//! Runs one program under limits and says what happened.
//!
//! A [`Launcher`] is a small second process, made by running the judge again, that starts
//! programs and watches them. The judge's own memory therefore never shows in a measurement, and
//! when the judge dies, however it dies, the launcher's socket closes and it kills what it started.
//!
//! All `unsafe` code is in this crate, and all that is specific to Linux is in `linux.rs`.

#[cfg(not(unix))]
compile_error!("judge needs a Unix system: on Windows, build and run it inside WSL.");

mod compiler;
mod dialogue;
mod launcher;
mod run;
mod signals;
mod supervisor;
mod wire;

#[cfg_attr(all(target_os = "linux", not(feature = "posix-backend")), path = "linux.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "posix-backend"), path = "posix.rs")]
mod system;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub use compiler::BuildFailure;
pub use dialogue::{Dialogue, Party, converse};
pub use launcher::Launcher;
pub use run::{Budget, Ending, Execution, Limit, Run, Stderr, Stdin, Stdout};
pub use signals::{Cancel, catch_interrupts, die_if_terminated, interrupted, resumptions};
pub use supervisor::serve_if_launcher;
pub use system::stay_small;

/// Finds a program as a shell would. Links stay unresolved: rustup and venvs go by the name.
pub fn locate(program: impl AsRef<Path>) -> Option<PathBuf> {
    let program = program.as_ref();
    if program.as_os_str().as_encoded_bytes().contains(&b'/') {
        return std::path::absolute(program).ok().filter(|path| path.is_file());
    }
    std::env::split_paths(&std::env::var_os("PATH")?)
        .filter_map(|folder| std::path::absolute(folder.join(program)).ok())
        .find(|path| is_executable(path))
}

/// The judge's folder of caches outside any workspace.
pub fn cache_folder() -> PathBuf {
    let variable = |name| std::env::var_os(name).and_then(|path| std::path::absolute(path).ok());
    let home = variable("HOME").map(|home| home.join(".cache"));
    variable("XDG_CACHE_HOME").or(home).unwrap_or_else(|| PathBuf::from("target")).join("judge")
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Unlike an `Instant`, a reading of the monotonic clock can be compared between processes.
fn clock(which: rustix::time::ClockId) -> std::time::Duration {
    rustix::time::clock_gettime(which).try_into().unwrap_or_default()
}

/// The most stack that this system lets a program have, if it sets a bound.
pub fn stack_ceiling() -> Option<judge_model::Bytes> {
    rustix::process::getrlimit(rustix::process::Resource::Stack).maximum.map(judge_model::Bytes)
}
