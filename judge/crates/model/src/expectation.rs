//! What `verify` holds a problem to: the verdicts of its submissions, the files that test its
//! validators, and the room that its time limit must leave.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Case, Solution, Verdict};

pub type Verdicts = BTreeSet<Verdict>;

/// A solution that is filed with a problem, to test the problem.
#[derive(Debug, Clone, PartialEq)]
pub struct Submission {
    pub solution: Solution,
    /// Every rule must hold. With none, nothing is known of it, and `verify` says so.
    pub rules: Vec<Rule>,
}

impl Submission {
    /// Whether a rule asks for AC on every case.
    pub fn must_pass(&self) -> bool {
        let only_accepted = |rule: &Rule| rule.permitted.iter().eq(&[Verdict::Accepted]);
        self.rules.iter().any(|rule| rule.scope.is_none() && only_accepted(rule))
    }
}

/// What must be true of a submission's results. The default asks nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rule {
    /// The part of the problem that the rule is about; `None` is all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
    /// Every case gets one of these. Empty permits all.
    pub permitted: Verdicts,
    /// Some case gets one of these. Empty requires none.
    pub required: Verdicts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<ExpectedScore>,
    /// The checker's message for some case holds this text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub timing: TimingRole,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// As the setter wrote it. For a rule with a score, the name of a group.
    pub name: String,
    pub cases: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExpectedScore {
    /// Inclusive, and finite.
    Between(f64, f64),
    /// The best that the problem allows, if it has scores and a best one.
    Full,
    /// Something, but not the best.
    Partial,
}

/// Which bound on the time limit the cases of a rule give.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimingRole {
    /// The lower if TLE is not permitted, the upper if TLE alone is required.
    #[default]
    Implied,
    Lower,
    Upper,
    Neither,
}

/// Whose meaning of the Kattis folder names applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KattisVersion {
    Legacy,
    /// 2023-07-draft and 2025-09.
    Current,
}

impl Verdict {
    /// Ours that one of Kattis's four stands for: a run that is stopped for its memory has
    /// crashed, and one that prints too much is wrong.
    pub fn of_kattis(name: &str) -> Option<&'static [Self]> {
        Some(match name {
            "AC" => &[Self::Accepted],
            "WA" => &[Self::WrongAnswer, Self::OutputLimit],
            "TLE" => &[Self::TimeLimit],
            "RTE" => &[Self::RuntimeError, Self::MemoryLimit],
            _ => return None,
        })
    }
}

impl Rule {
    /// Some case gets one of `required`, and every case one of those, of `tolerated`, or AC.
    pub fn new(required: &[Verdict], tolerated: &[Verdict]) -> Self {
        let permitted = required.iter().chain(tolerated).copied().chain([Verdict::Accepted]);
        Self {
            permitted: permitted.collect(),
            required: required.iter().copied().collect(),
            ..Self::default()
        }
    }

    /// Every case passes, for the full score.
    pub fn accepted() -> Self {
        Self { score: Some(ExpectedScore::Full), ..Self::new(&[], &[]) }
    }

    /// What a folder of `submissions/` asks, if its name is known.
    pub fn of_folder(folder: &str, version: KattisVersion) -> Option<Self> {
        let rule = |required: &[&str], tolerated: &[&str]| {
            let ours = |names: &[&str]| -> Vec<Verdict> {
                names
                    .iter()
                    .filter_map(|name| Verdict::of_kattis(name))
                    .flatten()
                    .copied()
                    .collect()
            };
            Self::new(&ours(required), &ours(tolerated))
        };
        let untimed = |rule| Self { timing: TimingRole::Neither, ..rule };
        Some(match (folder, version) {
            ("accepted", KattisVersion::Legacy) => Self::accepted(),
            ("accepted", KattisVersion::Current) => rule(&[], &[]),
            ("wrong_answer", KattisVersion::Legacy) => untimed(rule(&["WA"], &[])),
            ("wrong_answer", KattisVersion::Current) => rule(&["WA"], &[]),
            ("time_limit_exceeded", KattisVersion::Legacy) => rule(&["TLE"], &["WA"]),
            ("time_limit_exceeded", KattisVersion::Current) => rule(&["TLE"], &[]),
            ("run_time_error", KattisVersion::Legacy) => rule(&["RTE"], &["WA", "TLE"]),
            ("run_time_error", KattisVersion::Current) => rule(&["RTE"], &[]),
            ("rejected", _) => rule(&["WA", "TLE", "RTE"], &[]),
            ("brute_force", _) => rule(&["TLE", "RTE"], &[]),
            ("partially_accepted", _) => {
                Self { score: Some(ExpectedScore::Partial), ..Self::default() }
            }
            _ => return None,
        })
    }
}

/// Files that test a problem's tools. No solution runs on them.
#[derive(Debug, Clone, PartialEq)]
pub enum Probe {
    /// Some validator must refuse the case's input.
    InvalidInput(Case),
    /// The input is valid, and this output must be rejected.
    InvalidOutput(Case, PathBuf),
    /// The input is valid, and this output must be accepted.
    ValidOutput(Case, PathBuf),
}

impl Probe {
    pub fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let (case, output) = match self {
            Self::InvalidInput(case) => (case, None),
            Self::InvalidOutput(case, output) | Self::ValidOutput(case, output) => {
                (case, Some(output))
            }
        };
        [&mut case.input].into_iter().chain(&mut case.answer).chain(output)
    }
}

/// How the time limit relates to the submissions. The default asks for no room.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The problem states no limit. It is the least multiple of `resolution` that leaves
    /// `accepted_factor`, and `Limits::time` means nothing until it has been measured.
    pub derived: bool,
    /// The limit should be at least the slowest accepted run times this.
    pub accepted_factor: f64,
    /// A submission that is too slow should take more than the limit times this.
    pub slow_factor: f64,
    #[serde(rename = "resolution_ms", with = "super::units::millis")]
    pub resolution: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            derived: false,
            accepted_factor: 1.0,
            slow_factor: 1.0,
            resolution: Duration::from_secs(1),
        }
    }
}
