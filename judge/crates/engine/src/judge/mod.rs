//! Judges solutions: builds them, schedules their cases, decides verdicts and emits events.

mod case;
mod confirm;
mod control;
mod debugger;
mod diagnose;
mod exec;
mod file_hints;
mod history;
mod lane;
mod outputs;
mod reasons;
mod schedule;
mod setup;
mod sub_test;
mod tally;
mod tester;
mod trace;
mod twins;
mod verdict;

pub use case::Worker;
pub use control::GARBAGE;
pub use diagnose::{Failure, diagnose};
pub use exec::{debug, exec};
pub use history::{program_inputs, stamping_the_large};
pub(crate) use reasons::hint;
pub use reasons::{advise_one_tolerance, is_clear_of};
pub use schedule::{run, run_jobs, run_jobs_and_build};
pub use setup::{Setup, Solver, Unbuilt, targets};
pub(crate) use verdict::fault;
