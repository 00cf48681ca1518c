//! Makes cases by running programs.

pub mod package;
pub mod seeds;
