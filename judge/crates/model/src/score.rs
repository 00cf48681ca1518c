//! What a case, a group or a solution scored.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Group, Member, ScoreValue};

/// What a checker gave a case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseScore {
    Points(f64),
    /// From 0 to 1, of what the case is worth.
    Share(f64),
    /// As the checker wrote it. Only a problem with an objective keeps it so.
    Value(ScoreValue),
}

impl CaseScore {
    pub fn of(&self, worth: f64) -> f64 {
        match self {
            Self::Points(points) => *points,
            Self::Value(value) => value.to_f64(),
            Self::Share(share) => share * worth,
        }
    }
}

/// What a group scored. The root's is the solution's score.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Score {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Unknown while a case that counts has not been run, or could not be judged.
    pub points: Option<f64>,
    pub best: Option<f64>,
    /// How many cases the group holds, at any depth.
    pub cases: usize,
    pub passed: usize,
    /// A group that this one requires, and that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
    /// It adds nothing to its parent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignored: bool,
    /// Of the root: every case passes, but a custom grader does not accept the solution.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rejected: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Score>,
}

/// Prints a score without the noise of binary fractions.
pub struct Points(pub f64);

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&rounded(self.0).to_string())
    }
}

pub fn rounded(points: f64) -> f64 {
    // Adding zero turns -0, the sum of no numbers, into 0.
    format!("{points:.9}").parse().unwrap_or(points) + 0.0
}

/// Whether `points` is less than `other` by more than the six decimals that checkers often print.
pub fn falls_short(points: f64, other: f64) -> bool {
    points < other - 1e-6
}

impl Score {
    pub fn find(&self, name: &str) -> Option<&Self> {
        let below = || self.groups.iter().find_map(|group| group.find(name));
        (self.name == name).then_some(self).or_else(below)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let points = self.points.map_or("?".to_owned(), |points| Points(points).to_string());
        let best = self.best.map(|best| format!(" of {}", Points(best))).unwrap_or_default();
        let rejected = if self.rejected { ", rejected by the grader" } else { "" };
        f.pad(&format!("{points}{best}{rejected}"))
    }
}

impl Group {
    /// Whether `score` is known to be worse than the best. For the root.
    pub fn is_partial(&self, score: &Score) -> bool {
        let is_worse = |(points, best)| match self.minimise {
            true => falls_short(best, points),
            false => falls_short(points, best),
        };
        score.rejected || score.points.zip(score.best).is_some_and(is_worse)
    }

    /// This group and all below it.
    pub fn all(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Group(group) => group.all(),
            Member::Case { .. } => Vec::new(),
        });
        [self].into_iter().chain(below).collect()
    }

    /// The name and points of each case that is directly in this group.
    pub fn cases(&self) -> impl Iterator<Item = (&str, f64)> {
        self.members.iter().filter_map(|member| match member {
            Member::Case { name, points } => Some((name.as_str(), *points)),
            Member::Group(_) => None,
        })
    }
}
