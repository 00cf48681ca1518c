//! A problem: its cases, its limits, and how an output is judged.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::{
    AnswerValidation, Bytes, Group, GroupBounds, NamedFiles, Objective, Recipe, Solution, Source,
    Submission, Terms, TestSet, Timing,
};

#[derive(Debug, Clone, Default)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub url: Option<String>,
    /// A row of the table of online judges, for when `url` names none.
    pub online_judge: Option<String>,
    pub limits: Limits,
    pub judging: Judging,
    pub cases: Vec<Case>,
    /// The solution that `judge run` takes when none is named.
    pub solution: Option<Solution>,
    /// Other solutions, each named by its path below `submissions/`.
    pub submissions: Vec<Submission>,
    /// Every one must accept an input.
    pub validators: Vec<Source>,
    pub generator: Option<Source>,
    /// The `brute.*` in its folder, which gives answers and is never judged.
    pub reference: Option<Source>,
    /// `input.spec`. It generates if there is no generator, and validates if there is no validator.
    pub spec: Option<Source>,
    pub test_plan: Vec<TestSet>,
    pub group_bounds: Vec<GroupBounds>,
    /// Every one of a workspace's `[[groups]]`, with bounds or not. Its validator is told them.
    pub declared_groups: Vec<GroupBounds>,
    /// It has no scores, and states that judging ends at the first failure: `on_reject: break`.
    pub stops_at_failure: bool,
    /// The root of the groups, if the problem has scores.
    pub scoring: Option<Group>,
    /// Set if a valid output is AC, with a score that has no bound.
    pub objective: Option<Objective>,
    pub timing: Timing,
    pub probes: Vec<Probe>,
    pub answer_validation: AnswerValidation,
    /// What `verify` cannot check, such as a validator in a language that we cannot run. Each is a
    /// sentence that names the file.
    pub unverifiable: Vec<String>,
    /// Where its `problem.toml` is, or would be.
    pub settings_file: Option<PathBuf>,
    /// The folder of the package that it was read from.
    pub package: Option<PathBuf>,
    pub recipe: Option<Recipe>,
    pub terms: Terms,
}

impl Problem {
    /// Whether nothing but an answer file can judge an output.
    pub fn needs_answers(&self) -> bool {
        self.judging.checkers.is_empty() && self.judging.interactor.is_none()
    }

    pub fn settings_of<'a>(&'a self, case: &'a Case) -> &'a CaseSettings {
        case.settings.as_ref().unwrap_or(&self.judging.defaults)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// A folder whose files the solution and the validators find in their working folder.
    pub files: Option<PathBuf>,
    /// In place of the problem's defaults.
    pub settings: Option<CaseSettings>,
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

#[derive(Debug, Clone, Default, PartialEq, Hash)]
pub struct CaseSettings {
    /// Used when there is no checker and no interactor.
    pub comparison: Comparison,
    /// Further arguments for the checker or interactor.
    pub checker_args: Vec<String>,
    pub solution_args: Vec<String>,
    /// Arguments for each of the problem's validators in turn. Those left out get none.
    pub validator_args: Vec<Vec<String>>,
    pub answer_validator_args: Vec<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    pub memory: Bytes,
    /// `None` leaves it to the size of each answer.
    pub output: Option<Bytes>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: Bytes::mib(256), output: None }
    }
}

const WALL_GRACE: Duration = Duration::from_millis(500);

impl Limits {
    /// For checkers, validators and generators, where a limit only stops a runaway.
    pub const TOOL: Self = Self {
        time: Duration::from_secs(10),
        memory: Bytes::mib(2048),
        output: Some(Bytes::mib(1024)),
    };

    pub const fn wall(&self) -> Duration {
        self.time.saturating_mul(2).saturating_add(WALL_GRACE)
    }

    /// The least time limit that a run would keep.
    pub fn time_needed(cpu: Duration, wall: Duration) -> Duration {
        cpu.max(wall.saturating_sub(WALL_GRACE) / 2)
    }

    pub fn output_for(&self, answer: Bytes) -> Bytes {
        self.output.unwrap_or(Bytes::mib(64).max(Bytes(answer.0.saturating_mul(2))))
    }
}

/// What decides whether an output is right.
#[derive(Debug, Clone)]
pub struct Judging {
    /// For a case with no settings of its own, such as a generated one.
    pub defaults: CaseSettings,
    /// Every one must accept.
    pub checkers: Vec<Source>,
    pub interactor: Option<Source>,
    /// Scores the groups that have `grading`.
    pub grader: Option<Source>,
    /// The N for which testlib's `_pc(N)` is the full score. Without it, 100 is guessed.
    pub pc_scale: Option<NonZeroU32>,
    /// Texts that rules look for in a Kattis tool's message, which is cut short but for these.
    pub sought_messages: Vec<String>,
    pub protocol: Protocol,
    /// How often a Kattis checker or interactor may have the solution run on one case.
    pub passes: u32,
    pub tool_limits: Limits,
    pub files: NamedFiles,
}

impl Default for Judging {
    fn default() -> Self {
        Self {
            defaults: CaseSettings::default(),
            checkers: Vec::new(),
            interactor: None,
            grader: None,
            pc_scale: None,
            sought_messages: Vec::new(),
            protocol: Protocol::default(),
            passes: 1,
            tool_limits: Limits::TOOL,
            files: NamedFiles::default(),
        }
    }
}

/// The calling convention of a problem's checker, interactor and validator.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    /// AtCoder Heuristic Contest: the checker is its scorer, and the interactor its tester.
    Ahc,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Hash)]
pub struct Comparison {
    pub mode: Mode,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
    pub dialect: Dialect,
}

/// Which whitespace counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Every byte counts
    Exact,
    /// Ignore whitespace at the ends of lines and of the output
    #[default]
    Lines,
    /// Ignore all whitespace
    Tokens,
}

/// A number that is within either bound is right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl std::hash::Hash for Tolerance {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        [self.absolute, self.relative].map(f64::to_bits).hash(hasher);
    }
}

impl Tolerance {
    pub fn both(error: f64) -> Self {
        Self { absolute: error, relative: error }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    Ours,
    /// The Kattis default validator: a tolerance covers integers too, and a BOM is text.
    Kattis,
}
