//! Looks for an input that a solution fails on, and makes it small.

mod rig;
mod search;
mod shrink;

use judge_model::Advance;
use judge_process::Cancel;

use crate::judge::{Cores, Setup};
use crate::tools::{Tool, Tools};

pub use search::search;
pub use shrink::shrink;

/// What the search and the shrinking both need.
pub struct Stress<'a> {
    pub setup: Setup<'a>,
    pub generator: &'a Tool,
    pub tools: &'a Tools,
    pub cores: Cores,
    pub cancel: &'a Cancel,
    pub listener: &'a (dyn Fn(Advance) + Sync),
}
