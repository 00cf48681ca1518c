//! Tests a problem: its inputs, its checker and its submissions.

mod answers;
mod bounds;
mod conclusion;
mod data;
mod gather;
mod inputs;
mod outputs;
mod range;
mod rules;
mod timing;

pub use conclusion::conclude;
pub use gather::run;
pub use inputs::{Validated, validate_all};
pub use rules::{covers, submissions, timing_role};
