//! Which solution is better: the history of scored runs, and solutions compared case by case.

mod compare;
mod entrants;
mod parameters;
mod ranking;
mod record;
mod run;
mod snapshot;
mod statistics;

pub use ranking::{Cell, Comparison, Difference, Entrant, Outcome, PastRun, Ranking};
pub use record::run_and_record;
pub use run::{Earlier, rank};
pub use statistics::FEWEST_PAIRS;
