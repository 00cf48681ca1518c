//! `--sandbox`, which every command takes.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

pub const FLAG: &str = "--sandbox";

static IS_GIVEN: AtomicBool = AtomicBool::new(false);

pub fn turn_on() {
    IS_GIVEN.store(true, SeqCst);
    judge_process::confine();
}

/// Whether the flag asked for it. The workspace's `judge.toml` may then be a stranger's.
pub fn is_given() -> bool {
    IS_GIVEN.load(SeqCst)
}

/// For a command that the user is told to run, which must not be less safe than this one.
pub fn suffix() -> &'static str {
    if is_given() { " --sandbox" } else { "" }
}
