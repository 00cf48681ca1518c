//! How a problem's cases are made, and the tighter bounds that its groups keep to.

use crate::names::glob;
use crate::program::Source;

/// One `[[tests]]` of `problem.toml`.
#[derive(Debug, Clone, PartialEq)]
pub struct TestSet {
    /// The folder of its cases, which are numbered from 1.
    pub name: String,
    pub count: u32,
    /// In place of the problem's generator or spec.
    pub generator: Option<Source>,
    /// They follow the seed.
    pub args: Vec<String>,
    pub bounds: Vec<String>,
}

/// The `bounds` of one `[[groups]]`. It goes by names, so it covers cases that do not exist yet.
#[derive(Debug, Clone, PartialEq, Hash)]
pub struct GroupBounds {
    pub group: String,
    /// Names, folders and patterns.
    pub cases: Vec<String>,
    pub bounds: Vec<String>,
}

impl GroupBounds {
    pub fn covers(&self, case: &str) -> bool {
        self.cases.iter().any(|it| glob(it, case) || glob(&format!("{it}/*"), case))
    }
}
