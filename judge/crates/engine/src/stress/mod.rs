//! Looks for an input that a solution fails on, and makes it small.

mod extremes;
mod rig;
mod search;
mod shrink;
mod variety;

pub use extremes::{ExtremeFind, extremes};
pub use rig::Stress;
pub use search::search;
pub use shrink::shrink;
