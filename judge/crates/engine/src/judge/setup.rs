//! The programs that judging a solution takes, before and after they are built.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use judge_model::{Error, Limits, Problem, Program, Source};
use judge_process::BuildFailure;

use crate::build::{BuildSpec, Built, Profile};
use crate::checker::has_code;
use crate::plan::{Job, Options};
use crate::score::Worths;

/// A job's problem with its programs built.
#[derive(Clone)]
pub struct Setup<'a> {
    pub problem: &'a Problem,
    pub limits: Limits,
    pub tool_limits: Limits,
    pub solver: Solver,
    pub checkers: Vec<Program>,
    pub interactor: Option<Program>,
    pub worths: Arc<Worths<'a>>,
    /// The checker or interactor has been seen to say no.
    pub can_reject: Arc<AtomicBool>,
    /// Add hints to a failure.
    pub diagnose: bool,
    /// Keep the stderr of a pass too.
    pub show_stderr: bool,
    pub verbose: bool,
}

/// Where the output comes from.
#[derive(Clone)]
pub enum Solver {
    Program(Program),
    /// It is this file, and nothing runs.
    File(PathBuf),
}

pub enum Unbuilt {
    /// The compiler's message on the solution.
    Rejected(String),
    Trouble(Error),
}

/// What must be built to judge `solution`: that first, if there is one, and then the tools.
pub fn targets(problem: &Problem, solution: Option<BuildSpec>) -> Vec<BuildSpec> {
    let tools = problem.judging.checkers.iter().chain(&problem.judging.interactor);
    solution.into_iter().chain(tools.map(|tool| (tool.clone(), Profile::Release))).collect()
}

impl<'a> Setup<'a> {
    /// From what came of building [`targets`] with a solution.
    pub fn new(job: &'a Job, mut built: Vec<Built>, options: Options) -> Result<Self, Unbuilt> {
        match built.remove(0) {
            Ok(it) => Self::of(job, Solver::Program(it), built, options).map_err(Unbuilt::Trouble),
            Err(BuildFailure::Rejected(message)) => Err(Unbuilt::Rejected(message)),
            Err(BuildFailure::Trouble(error)) => Err(Unbuilt::Trouble(error)),
        }
    }

    /// From what came of building the tools.
    pub fn of(
        job: &'a Job,
        solver: Solver,
        tools: Vec<Built>,
        options: Options,
    ) -> Result<Self, Error> {
        let (problem, mut tools) = (&*job.problem, tools.into_iter());
        let mut tool = |role, source: &Source| {
            let built = tools.next().expect("every target has a result");
            has_code(role, source)?;
            built.map_err(|failure| failure.into_error(role, source))
        };
        let judging = &problem.judging;
        Ok(Self {
            problem,
            limits: job.limits,
            tool_limits: judging.tool_limits,
            solver,
            checkers: judging
                .checkers
                .iter()
                .map(|it| tool("checker", it))
                .collect::<Result<_, _>>()?,
            interactor: judging.interactor.as_ref().map(|it| tool("interactor", it)).transpose()?,
            worths: Arc::new(Worths::new(problem.scoring.as_ref())),
            can_reject: Arc::default(),
            verbose: options.verbose,
            diagnose: options.diagnose,
            show_stderr: options.profile == Profile::Debug,
        })
    }
}
