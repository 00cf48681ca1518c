//! What `rank` finds. Its JSON is these types, so a field is never renamed or removed.

use judge_model::{Objective, ScoreValue, Totals, Verdict};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Ranking {
    pub version: u32,
    pub problem: String,
    /// `None` ranks by time.
    pub objective: Option<Objective>,
    pub rounds: usize,
    pub cases: Vec<String>,
    /// Best first.
    pub solutions: Vec<Entrant>,
    /// The first solution, if it passed every case.
    pub winner: Option<String>,
    /// Every other solution failed a case, or is worse by more than noise.
    pub clear: bool,
    pub comparisons: Vec<Comparison>,
    /// The stored runs that share a case with this one, oldest first.
    pub history: Vec<PastRun>,
}

/// A solution that has just run, or an earlier run.
#[derive(Debug, Clone, Serialize)]
pub struct Entrant {
    /// Unique in the ranking.
    pub name: String,
    pub solution: String,
    /// Its number in the history.
    pub run: Option<u32>,
    pub earlier: bool,
    pub passed: usize,
    pub failed: usize,
    /// The first case that it failed and why, or why it did not build.
    pub failure: Option<String>,
    pub totals: Option<Totals>,
    /// The sum over the cases.
    pub cpu_ms: f64,
    /// For each case of the ranking. An earlier run may lack one.
    pub results: Vec<Option<Cell>>,
    /// What it is ranked by, lowest first.
    #[serde(skip)]
    pub(super) loss: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Cell {
    pub verdict: Verdict,
    pub score: Option<ScoreValue>,
    /// From 0 to 1, against the best score ever on the case.
    pub relative: Option<f64>,
    /// The median of the rounds.
    pub cpu_ms: f64,
    #[serde(skip)]
    pub(super) rounds_ms: Vec<f64>,
    /// One less `relative`, with the digits that 1 would swallow.
    #[serde(skip)]
    pub(super) shortfall: f64,
}

/// One solution against another, each by its index in the ranking.
#[derive(Debug, Serialize)]
pub struct Comparison {
    pub solution: usize,
    pub against: usize,
    #[serde(flatten)]
    pub difference: Difference,
    /// The cases that differ most, in either direction.
    pub moved: Vec<Moved>,
    pub breakdown: Vec<Slice>,
}

/// On the cases that both passed. A positive number is a gain, as a share: of the best score, or
/// of the other's time.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub cases: usize,
    pub mean: f64,
    /// `None` if too few pairs differ.
    pub interval: Option<[f64; 2]>,
    pub confidence: f64,
    pub outcome: Outcome,
    pub wins: usize,
    pub losses: usize,
    pub ties: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Better,
    Worse,
    Unclear,
}

#[derive(Debug, Serialize)]
pub struct Moved {
    /// Its index in the ranking.
    pub case: usize,
    pub gain: f64,
}

/// The cases whose parameter lies in a range.
#[derive(Debug, Serialize)]
pub struct Slice {
    pub parameter: String,
    pub from: f64,
    pub to: f64,
    #[serde(flatten)]
    pub difference: Difference,
}

/// A stored run, on those of the ranking's cases that it has.
#[derive(Debug, Serialize)]
pub struct PastRun {
    pub run: u32,
    /// Seconds since 1970.
    pub time: u64,
    pub solution: String,
    pub passed: usize,
    pub failed: usize,
    pub relative: Option<f64>,
    pub cpu_ms: f64,
}

impl Entrant {
    pub fn passed_all(&self) -> bool {
        self.passed == self.results.len()
    }
}

impl Cell {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}
