//! Looks for an input that a solution fails on, and makes it small.

mod rig;
mod search;
mod shrink;

pub use rig::Stress;
pub use search::search;
pub use shrink::shrink;
