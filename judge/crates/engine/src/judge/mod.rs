//! Judges solutions: builds them, schedules their cases, decides verdicts and emits events.

mod case;
mod confirm;
mod diagnose;
mod history;
mod reasons;
mod schedule;
mod score;
mod verdict;

use std::sync::Arc;

use judge_model::{Problem, Solution};

use crate::build::Profile;

pub use case::{Setup, Worker};
pub use confirm::Cores;
pub use diagnose::closer_look;
pub use schedule::{run, setup_of, targets_of};

/// One solution, to be judged on every case of a problem.
#[derive(Debug, Clone)]
pub struct Job {
    pub problem: Arc<Problem>,
    pub solution: Solution,
    /// The command that runs it again, for the report.
    pub rerun: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub workers: usize,
    pub fail_fast: bool,
    /// For the solutions; tools are always built for release.
    pub profile: Profile,
    pub diagnose: bool,
    pub repeat: usize,
    /// Take earlier passes that nothing has changed for.
    pub reuse: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            workers: std::thread::available_parallelism().map_or(1, usize::from),
            fail_fast: false,
            profile: Profile::Release,
            diagnose: true,
            repeat: 1,
            reuse: false,
        }
    }
}
