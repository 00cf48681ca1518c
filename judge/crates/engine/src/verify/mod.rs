//! Tests a problem: its inputs, its checker and its submissions.

mod answers;
mod bounds;
mod conclusion;
mod data;
mod gather;
mod inputs;
mod inspection;
mod needs;
mod outputs;
mod range;
mod rules;
mod sloppy;

pub use conclusion::conclude;
pub use gather::run;
pub use inputs::{Validated, validate_all};
pub use needs::Needs;
pub use rules::{covers, permits, submissions, timing_role};
