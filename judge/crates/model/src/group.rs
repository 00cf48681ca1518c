//! The groups of a scored problem: a tree whose leaves are cases. A report carries the tree, so
//! that scores can be worked out from the report alone.

use serde::{Deserialize, Serialize};

use super::Verdict;

/// A group of cases and smaller groups. The root stands for the whole problem.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    /// Unique in the tree, such as `secret/small`. The root's is empty.
    pub name: String,
    /// In the order in which the format judges them. A case may be in several groups.
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    /// The best score, where it is known. `PassFail` gives it.
    pub best: Option<f64>,
    /// Groups in which every case must pass, or this one scores nothing.
    pub requires: Vec<String>,
    /// What a checker's score means for the cases directly in this group.
    #[serde(rename = "marking")]
    pub score_policy: ScorePolicy,
    /// The score of a case that fails: Kattis's `reject_score`.
    pub failed_score: f64,
    /// It adds nothing to its parent's score or verdict: samples, as a rule.
    pub ignored: bool,
    /// Members after the first failed one do not count: Kattis's `on_reject: break`.
    pub stops_at_failure: bool,
    pub acceptance: Acceptance,
    /// A lower score is better. Read from the root only.
    pub minimise: bool,
    /// Its verdict is that of the first member that fails, not the worst: Kattis's `first_error`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub first_error: bool,
    /// Set if the problem's grader takes the place of `aggregation` and `acceptance`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grading: Option<Grading>,
}

/// How Kattis's custom grader is asked about a group, and what it said of one solution.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grading {
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<Grade>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// What the grader read. The grade holds for no other results.
    pub input: String,
    pub verdict: Verdict,
    pub points: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Member {
    /// `points` is what a pass scores when the checker gives no score.
    Case {
        name: String,
        points: f64,
    },
    Group(Group),
}

/// How the scores of the members become the group's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's `best` (or else the sum) if every member passes in full, and otherwise 0.
    PassFail,
}

/// What a checker may say about the score of a case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ScorePolicy {
    /// It may give the case's points, fewer, or a share of them. More is a judge error.
    #[default]
    Bounded,
    /// It must give every pass a score, of any size: `unbounded`, or legacy `custom score`.
    Required,
    /// A score from it is a judge error: a Kattis `pass-fail` group.
    Forbidden,
    /// A score from it is dropped: the samples of a Kattis 2025-09 package.
    Ignored,
}

/// When a group counts as accepted. Only legacy Kattis packages use more than `All`; there a
/// group that is not accepted keeps its score, as the default grader has it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Acceptance {
    /// `worst_error` and `first_error`.
    #[default]
    All,
    /// `accept_if_any_accepted`.
    Any,
    /// `always_accept`.
    Always,
}
