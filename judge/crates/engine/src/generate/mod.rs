//! Makes cases by running programs, or from a spec.

mod case;
pub mod extremes;
pub mod package;
pub mod seeds;
pub mod test_plan;
