//! Turns what the user asked for into a [`Plan`]. Flags are resolved here, once, for every command.

mod draft;
mod job;
mod package;
mod problems;
mod request;
mod time_limit;

pub use draft::Draft;
pub use job::{Extent, Job, Options, Plan, PlannedSolution, Reuse};
pub use package::{admit, load as load_package};
pub use request::{Problems, Request, Solutions};
pub use time_limit::derive as derive_time_limit;
