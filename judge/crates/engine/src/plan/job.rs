//! What is to run, with files, arguments, limits and comparison final.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use judge_model::{Case, CaseResult, Limits, Problem, Rule, Shard, Solution, Subject};

use crate::build::Profile;

pub struct Plan {
    pub jobs: Vec<Job>,
    pub options: Options,
    /// Set if this is only a part of a run.
    pub shard: Option<Shard>,
}

/// Each of some solutions on each of some cases of one problem.
#[derive(Debug, Clone)]
pub struct Job {
    /// With the flags applied. Its own cases and limits are those that it was loaded with.
    pub problem: Arc<Problem>,
    /// The command's argument that names the problem, if it takes one.
    pub argument: Option<String>,
    pub cases: Vec<Case>,
    pub limits: Limits,
    pub solutions: Vec<PlannedSolution>,
    /// Whether `verify` tests the inputs and the checker. Of several shards, only one does.
    pub inspects: bool,
}

#[derive(Debug, Clone)]
pub struct PlannedSolution {
    pub solution: Solution,
    /// The rules that `verify` checks it against.
    pub rules: Vec<Rule>,
    /// The command that runs it again, for the report.
    pub rerun: Option<String>,
    /// The folder to keep its outputs in.
    pub outputs: Option<PathBuf>,
    /// By case, the results that came of deriving the time limit, and that hold under it.
    pub known: HashMap<String, CaseResult>,
}

#[derive(Debug, Clone, Copy, Hash)]
pub struct Options {
    pub fail_fast: bool,
    /// For the solutions; tools are always built for release.
    pub profile: Profile,
    pub diagnose: bool,
    pub repeat: usize,
    pub reuse: Reuse,
    /// Build every solution first, and then run them all on one case before the next.
    pub in_turns: bool,
    /// Keep the whole input, output and diff of a failure.
    pub verbose: bool,
    pub extent: Extent,
}

/// Which of a job's cases each solution runs on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    /// All, in any order.
    Every,
    /// One of those that have the same files.
    Distinct,
    /// For `verify`: as `Distinct`, and only until its rules and its score are decided.
    Needed,
    /// For `verify --all`.
    Table,
}

/// Which earlier results are taken, if nothing has changed for them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reuse {
    None,
    /// Those whose inputs are all known.
    Verdicts,
    /// Those of scripts too, since only their times are wanted.
    Times,
}

impl Default for Options {
    fn default() -> Self {
        let profile = Profile::Release;
        Self {
            fail_fast: false,
            profile,
            diagnose: true,
            repeat: 1,
            reuse: Reuse::None,
            in_turns: false,
            verbose: false,
            extent: Extent::Every,
        }
    }
}

impl From<Solution> for PlannedSolution {
    fn from(solution: Solution) -> Self {
        Self { solution, rules: Vec::new(), rerun: None, outputs: None, known: HashMap::new() }
    }
}

impl Job {
    pub fn new(problem: Problem, cases: Vec<Case>) -> Self {
        let (limits, problem) = (problem.limits, Arc::new(problem));
        Self { problem, argument: None, cases, limits, solutions: Vec::new(), inspects: false }
    }

    /// The solutions as a report lists them.
    pub fn subjects(&self) -> impl Iterator<Item = Subject> {
        self.solutions.iter().map(|planned| Subject {
            problem: self.problem.id.clone(),
            solution: planned.solution.name.clone(),
            cases: self.cases.len(),
            time_limit: self.limits.time,
            memory_limit: self.limits.memory,
            rerun: planned.rerun.clone(),
            objective: self.problem.objective,
            groups: self.problem.scoring.clone(),
            ..Subject::default()
        })
    }
}
