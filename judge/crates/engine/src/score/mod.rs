//! The rules of scoring: for one case, and for groups of them.

mod case;
mod groups;
mod objective;

pub use case::Worths;
pub use groups::score;

#[cfg(test)]
mod tests;
