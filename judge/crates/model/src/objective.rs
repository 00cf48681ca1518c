//! Problems with no best answer: which way is better, and what a solution's scores come to.

use serde::{Deserialize, Serialize};

use crate::score_value::ScoreValue;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Max,
    Min,
}

impl Objective {
    /// By how much `score` is better than `other`.
    pub fn lead(self, score: &ScoreValue, other: &ScoreValue) -> f64 {
        if self == Self::Max { score.minus(other) } else { other.minus(score) }
    }

    /// One less the relative score, which for positive scores is the smaller over the larger.
    pub fn shortfall(self, score: &ScoreValue, best: &ScoreValue) -> f64 {
        let (lead, size) = (self.lead(best, score), score.to_f64().abs().max(best.to_f64().abs()));
        if lead > 0.0 { (lead / size).min(1.0) } else { 0.0 }
    }
}

/// Of the cases that passed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub cases: usize,
    pub total: ScoreValue,
    pub mean: f64,
    /// From 0 to 1: the mean against the best ever on each case. A failed case counts as 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relative: Option<f64>,
    /// The cases on which it beat every earlier run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub improved: Option<usize>,
    /// The folder that keeps its outputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outputs: Option<String>,
}

impl Totals {
    /// `None` if there is no score.
    pub fn of<'a>(scores: impl Iterator<Item = &'a ScoreValue>) -> Option<Self> {
        let (cases, total) =
            scores.fold((0, ScoreValue::ZERO), |(cases, sum), it| (cases + 1, sum.plus(it)));
        let mean = total.to_f64() / cases as f64;
        (cases > 0).then_some(Self {
            cases,
            total,
            mean,
            relative: None,
            improved: None,
            outputs: None,
        })
    }
}
