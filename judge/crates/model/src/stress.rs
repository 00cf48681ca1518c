//! What `stress` found, and how it was made small.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::CaseResult;

/// An input, the reference's answer if there is a reference, and how the solution did on it.
#[derive(Debug, Clone)]
pub struct Trial {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
}

/// How a search through seeds ended.
#[derive(Debug)]
pub struct Search {
    /// How many seeds passed, from the first on and with no gap.
    pub passed: u64,
    /// The lowest seed that failed.
    pub find: Option<(u64, Trial)>,
    pub time: Duration,
    /// Some output had nothing to judge it.
    pub unchecked: bool,
    /// How many of the inputs that passed had a warning.
    pub warned: u64,
}

#[derive(Debug)]
pub struct Shrunk {
    pub trial: Trial,
    pub method: Shrinking,
    /// How many inputs the solution was run on.
    pub runs: usize,
    pub time: Duration,
    pub out_of_time: bool,
    /// The generator prints the same input again for the seed of the find.
    pub reproducible: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shrinking {
    /// By the generator's choices, by the spec, and as text.
    Edits { choices: bool, spec: bool, text: bool },
    /// Nothing could vouch for an edited input, so the best of these seeds was `kept`.
    Seeds { tried: RangeInclusive<u64>, kept: u64 },
    /// The solution did not fail in the same way when it ran again.
    Unrepeatable,
}
