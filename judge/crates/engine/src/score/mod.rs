//! The rules of scoring: for one case, and for groups of them.

mod case;
mod grader;
mod groups;
mod objective;

pub use case::Worths;
pub use grader::Grader;
pub use groups::{Prospect, is_accepted, prospect, score, unscored};

#[cfg(test)]
mod tests;
