//! Scores, as a pure function of the groups and the results.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Acceptance, Aggregation, CaseResult, Group, Member, ScorePolicy};

/// What a checker gave a case.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseScore {
    Points(f64),
    /// From 0 to 1, of what the case is worth.
    Share(f64),
}

impl CaseScore {
    pub fn of(self, worth: f64) -> f64 {
        match self {
            Self::Points(points) => points,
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

fn rounded(points: f64) -> f64 {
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
        match self.best {
            Some(best) => f.pad(&format!("{points} of {}", Points(best))),
            None => f.pad(&points),
        }
    }
}

impl Group {
    pub fn score(&self, results: &[CaseResult]) -> Score {
        let results = results.iter().map(|result| (result.case.as_str(), result)).collect();
        Scorer { root: self, results }.group(self).0
    }

    /// Whether `score` is known to be worse than the best. For the root.
    pub fn is_partial(&self, score: &Score) -> bool {
        score.points.zip(score.best).is_some_and(|(points, best)| match self.minimise {
            true => falls_short(best, points),
            false => falls_short(points, best),
        })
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

    fn aggregate(&self, scores: &[f64]) -> f64 {
        let scores = scores.iter().copied();
        match self.aggregation {
            Aggregation::Sum | Aggregation::PassFail => scores.sum(),
            Aggregation::Average => scores.clone().sum::<f64>() / scores.len().max(1) as f64,
            Aggregation::Min => scores.reduce(f64::min).unwrap_or(0.0),
            Aggregation::Max => scores.reduce(f64::max).unwrap_or(0.0),
        }
    }
}

struct Scorer<'a> {
    root: &'a Group,
    results: HashMap<&'a str, &'a CaseResult>,
}

/// What a member brings to its group.
#[derive(Clone, Copy)]
struct Contribution {
    points: f64,
    accepted: bool,
    in_full: bool,
}

impl Scorer<'_> {
    fn judged(&self, case: &str) -> Option<&CaseResult> {
        let result = self.results.get(case).copied();
        result.filter(|result| result.is_conclusive())
    }

    fn case(&self, group: &Group, name: &str, worth: f64) -> Option<Contribution> {
        let result = self.judged(name)?;
        let points = match result.score {
            Some(given) if group.score_policy == ScorePolicy::Required => given.of(worth),
            // The case may be worth more in another group.
            Some(given) if !result.passed() => given.of(worth).min(worth),
            _ if result.passed() => worth,
            _ => group.failed_score,
        };
        Some(Contribution { points, accepted: result.is_valid(), in_full: result.passed() })
    }

    fn group(&self, group: &Group) -> (Score, Option<Contribution>) {
        let mut score =
            Score { name: group.name.clone(), ignored: group.ignored, ..Score::default() };
        let (mut parts, mut bests) = (Vec::new(), Vec::new());
        let mut stopped = false;
        for member in &group.members {
            let (part, best) = match member {
                Member::Case { name, points } => {
                    let best = (group.score_policy != ScorePolicy::Required).then_some(*points);
                    (self.case(group, name, *points), best)
                }
                Member::Group(inner) => {
                    let (inner_score, part) = self.group(inner);
                    let best = inner_score.best;
                    score.groups.push(inner_score);
                    if inner.ignored {
                        continue;
                    }
                    (part, best)
                }
            };
            bests.push(best);
            if !stopped {
                parts.push(part);
                stopped = group.stops_at_failure && part.is_some_and(|part| !part.accepted);
            }
        }
        let bests: Option<Vec<f64>> = bests.into_iter().collect();
        let best = group.best.or(bests.map(|bests| group.aggregate(&bests)));

        let parts: Option<Vec<Contribution>> = parts.into_iter().collect();
        let mut whole = parts.map(|parts| combine(group, &parts));
        let needs = || group.requires.iter().map(|name| (name, self.meets(name)));
        if let Some((name, _)) = needs().find(|(_, met)| *met == Some(false)) {
            score.blocked_by = Some(name.clone());
            whole = Some(Contribution { points: 0.0, accepted: false, in_full: false });
        } else if needs().any(|(_, met)| met.is_none()) {
            whole = None;
        }

        let mut cases: Vec<&str> =
            group.all().into_iter().flat_map(Group::cases).map(|(name, _)| name).collect();
        cases.sort_unstable();
        cases.dedup();
        score.cases = cases.len();
        score.passed =
            cases.iter().filter(|name| self.judged(name).is_some_and(CaseResult::passed)).count();
        score.points = whole.map(|whole| rounded(whole.points));
        score.best = best.map(rounded);
        (score, whole)
    }

    /// Whether every case passes in the group `name` and in all that it requires, if that is known.
    fn meets(&self, name: &str) -> Option<bool> {
        let groups = self.root.all();
        let mut names = vec![name];
        let mut known = true;
        let mut next = 0;
        while let Some(&name) = names.get(next) {
            next += 1;
            let Some(group) = groups.iter().find(|group| group.name == name) else { continue };
            for (case, _) in group.all().into_iter().flat_map(Group::cases) {
                match self.judged(case) {
                    Some(result) if !result.passed() => return Some(false),
                    result => known &= result.is_some(),
                }
            }
            for further in &group.requires {
                if !names.contains(&further.as_str()) {
                    names.push(further);
                }
            }
        }
        known.then_some(true)
    }
}

fn combine(group: &Group, parts: &[Contribution]) -> Contribution {
    let in_full = parts.iter().all(|part| part.in_full);
    let points = group.aggregate(&parts.iter().map(|part| part.points).collect::<Vec<_>>());
    let points = match group.aggregation {
        Aggregation::PassFail if in_full => group.best.unwrap_or(points),
        Aggregation::PassFail => 0.0,
        _ => points,
    };
    let accepted = parts.iter().all(|part| part.accepted)
        || match group.acceptance {
            Acceptance::All => false,
            Acceptance::Any => parts.iter().any(|part| part.accepted),
            Acceptance::Always => true,
        };
    Contribution { points, accepted, in_full }
}
