//! Which solution is better: the history of scored runs, and solutions compared case by case.

mod record;
mod snapshot;

pub use record::run_and_record;
