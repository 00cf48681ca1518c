//! Judges solutions: builds them, schedules their cases, decides verdicts and emits events.

mod case;
mod confirm;
mod control;
mod debugger;
mod diagnose;
mod exec;
mod file_hints;
mod history;
mod outputs;
mod reasons;
mod schedule;
mod setup;
mod sub_test;
mod tally;
mod tester;
mod trace;
mod verdict;

pub use case::Worker;
pub use control::GARBAGE;
pub use diagnose::{Failure, diagnose};
pub use exec::{debug, exec};
pub use reasons::advise_one_tolerance;
pub(crate) use reasons::hint;
pub use schedule::{run, run_jobs};
pub use setup::{Setup, Solver, Unbuilt, targets};
pub(crate) use verdict::fault;
