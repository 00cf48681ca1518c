//! What `verify` expects of a problem: the verdicts of its submissions, and the room that its time
//! limit must leave.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Solution, Verdict};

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
    #[serde(skip_serializing_if = "RuleBasis::is_usual")]
    pub basis: RuleBasis,
}

/// What a rule's verdicts mean in a problem with scores.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleBasis {
    /// A valid output is AC, whatever it scores.
    #[default]
    Outputs,
    /// A part of a case's points is WA, as for Polygon's tags.
    Points,
    /// The root group must accept the solution, and if it does, less is only a warning: legacy Kattis.
    Overall,
}

impl RuleBasis {
    fn is_usual(&self) -> bool {
        *self == Self::Outputs
    }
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
