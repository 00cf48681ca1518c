//! One part of a run that is split, and what its report must say for the parts to be joined.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Error, Result};

/// Part `index`, from 1, of `count`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Part {
    pub index: u32,
    pub count: u32,
}

/// A hash of each thing that a run depends on, under words that name it in a sentence.
pub type Fingerprint = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub part: Part,
    /// Of the whole run, so every shard has the same.
    pub fingerprint: Fingerprint,
    /// How many cases each solution has in the whole run.
    pub plan: Vec<usize>,
    /// One for each of the report's solutions.
    pub places: Vec<Place>,
    /// The run stops at a failure, so a case may have no result.
    pub fail_fast: bool,
    /// Under `verify`, each problem of the whole run, with how many of its cases are inspected.
    #[serde(default, rename = "audited", skip_serializing_if = "Vec::is_empty")]
    pub verified: Vec<(String, usize)>,
}

/// Where a solution, and this shard's cases of it, stand in the whole run. Both count from 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub solution: usize,
    pub cases: BTreeMap<String, usize>,
}

/// How far the shards have come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ShardCounts {
    pub done: u32,
    pub running: u32,
    pub waiting: u32,
    pub lost: u32,
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        numbers.filter(|part| (1..=part.count).contains(&part.index)).ok_or_else(|| {
            Error::new(format!("`{text}` is not a shard"))
                .help("write I/N with I from 1 to N, such as 1/4")
        })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Part {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Part> for String {
    fn from(part: Part) -> Self {
        part.to_string()
    }
}
