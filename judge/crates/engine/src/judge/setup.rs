//! The programs that judging a solution takes, before and after they are built.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use judge_model::{Bytes, Case, Error, Limits, Overrun, Problem, Program, Sanitizers, Source};
use judge_process::{Budget, BuildFailure, Ending, Execution, Limit, Run};

use crate::build::{BuildSpec, Built, Profile};
use crate::checker::has_code;
use crate::plan::{Job, Options};
use crate::score::Worths;

/// Leaks are no fault in a contest, and `abort` must show who called it.
const ASAN_OPTIONS: &str = "detect_leaks=0:alloc_dealloc_mismatch=0:handle_abort=1:handle_sigill=1:\
    allocator_may_return_null=1:quarantine_size_mb=32:verify_asan_link_order=0:print_legend=0";

/// A job's problem with its programs built.
#[derive(Clone)]
pub struct Setup<'a> {
    pub problem: &'a Problem,
    pub limits: Limits,
    /// Lets a run go on past the time limit, to show how far past it goes.
    pub patience: Option<Patience>,
    pub tool_limits: Limits,
    pub solver: Solver,
    pub checkers: Vec<Program>,
    pub interactor: Option<Program>,
    /// The folder to keep the outputs in.
    pub outputs: Option<&'a Path>,
    pub worths: Arc<Worths<'a>>,
    /// The checker or interactor has been seen to say no.
    pub can_reject: Arc<AtomicBool>,
    /// Add hints to a failure.
    pub diagnose: bool,
    /// Keep the stderr of a pass too.
    pub show_stderr: bool,
    /// Keep as much of a dialogue as was recorded, also of a pass.
    pub show_dialogue: bool,
    pub verbose: bool,
}

#[derive(Clone, Copy)]
pub struct Patience {
    pub time: Duration,
    /// The solution is filed as one that may be too slow.
    pub expects_tle: bool,
}

/// Where the output comes from.
#[derive(Clone)]
pub enum Solver {
    Program(Program),
    /// It is this file, and nothing runs.
    File(PathBuf),
}

impl Solver {
    pub fn program(&self) -> Option<&Program> {
        if let Self::Program(program) = self { Some(program) } else { None }
    }

    /// `limits`, with room for the time and memory that sanitizers take themselves.
    pub fn limits(&self, limits: Limits) -> Limits {
        if self.program().is_none_or(|program| program.sanitizers != Sanitizers::On) {
            return limits;
        }
        let memory = Bytes(limits.memory.0.saturating_mul(4).saturating_add(Bytes::mib(128).0));
        Limits { time: limits.time * 3 + Duration::from_secs(1), memory, ..limits }
    }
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

    /// A run of `solution` on `case`, but for its input and output.
    pub fn execution(&self, solution: &Program, case: &Case, output_limit: Bytes) -> Execution {
        let execution = Execution::new(solution, self.budget(output_limit));
        let args = &self.problem.settings_of(case).solution_args;
        let execution = execution.args(args).with_files(case.files.as_ref());
        if solution.sanitizers != Sanitizers::On {
            return execution;
        }
        execution.env("ASAN_OPTIONS", ASAN_OPTIONS).env("UBSAN_OPTIONS", "print_stacktrace=1")
    }

    fn budget(&self, output_limit: Bytes) -> Budget {
        let usual = Budget::solution(&self.limits, output_limit);
        let Some(Patience { time, .. }) = self.patience else { return usual };
        Budget { cpu: time.max(usual.cpu), wall: Limits { time, ..self.limits }.wall(), ..usual }
    }

    /// Whether only patience kept the run from being stopped. What it did after that is no matter.
    pub fn was_spared(&self, run: &Run) -> bool {
        let Budget { cpu, wall, .. } = Budget::solution(&self.limits, Bytes(0));
        self.patience.is_some() && (run.cpu > cpu || run.wall - run.excused > wall)
    }

    /// How far a run that was too slow went, if it was let.
    pub fn overrun(&self, run: &Run) -> Option<Overrun> {
        let longer = self.patience?.time;
        let stopped =
            matches!(run.ending, Ending::Killed(Limit::Cpu | Limit::Wall | Limit::Dialogue));
        let needed = Limits::time_needed(run.cpu, run.wall - run.excused);
        Some(Overrun { time: if stopped { longer } else { needed }, stopped })
    }

    /// What to tell the user once, if `--debug` had to do without its sanitizers.
    pub fn warning(&self) -> Option<String> {
        let is_missing = self.solver.program()?.sanitizers == Sanitizers::Missing;
        is_missing.then(|| {
            "built without sanitizers, which do not work here; install libasan and libubsan".into()
        })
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
            let program = built.map_err(|failure| failure.into_error(role, source))?;
            has_code(role, source).map(|()| program)
        };
        let judging = &problem.judging;
        Ok(Self {
            problem,
            limits: solver.limits(job.limits),
            patience: None,
            tool_limits: judging.tool_limits,
            solver,
            checkers: judging
                .checkers
                .iter()
                .map(|it| tool("checker", it))
                .collect::<Result<_, _>>()?,
            interactor: judging.interactor.as_ref().map(|it| tool("interactor", it)).transpose()?,
            outputs: None,
            worths: Arc::new(Worths::new(problem.scoring.as_ref())),
            can_reject: Arc::default(),
            show_dialogue: false,
            verbose: options.verbose,
            diagnose: options.diagnose,
            show_stderr: options.profile == Profile::Debug,
        })
    }
}
