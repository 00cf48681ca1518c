//! The programs that make a case: generator, validators and reference. Their failure is an error.

use std::fmt;
use std::path::{Path, PathBuf};

use judge_check::TestFile;
use judge_model::{
    Case, Error, Limits, NamedFiles, Problem, Program, Protocol, Result, Source, Submission,
    Verdict,
};
use judge_process::{Budget, Ending, Execution, Launcher, Limit, Run};

use crate::build::{BuildSpec, Built, Profile};
use crate::context::Context;
use crate::plan::Job;
use crate::{checker, named_files};

/// The files that replace a problem's own tools.
#[derive(Default)]
pub struct GivenTools {
    pub generator: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub validator: Option<PathBuf>,
}

impl GivenTools {
    /// The tools that make cases for `job`. The solution under test is never the reference.
    pub fn sources(&self, job: &Job) -> Result<Sources> {
        let problem = &job.problem;
        let given = |role, path: &Option<PathBuf>| {
            path.as_deref().map(|path| judge_load::existing(role, path)).transpose()
        };
        let real = |source: &Source| source.path()?.canonicalize().ok();
        let tested = job.solutions.first().map(|it| &it.solution).or(problem.solution.as_ref());
        // A package's rules may have made the source a copy of the file that the name is the path of.
        let paths = tested.iter().flat_map(|it| [real(&it.source), real(&Source::file(&it.name))]);
        let tested: Vec<PathBuf> = paths.flatten().collect();
        let is_tested = |source: &Source| real(source).is_some_and(|it| tested.contains(&it));
        let mut sources = Sources {
            generator: given("generator", &self.generator)?.or(problem.generator.clone()),
            reference: given("reference", &self.reference)?
                .or_else(|| own_reference(problem, is_tested)),
            validators: given("validator", &self.validator)?
                .map_or_else(|| problem.validators.clone(), |validator| vec![validator]),
        };
        if problem.judging.interactor.is_some() {
            if self.reference.is_some() {
                let cause =
                    format!("`{}` is interactive, so no program can answer alone", problem.id);
                return Err(Error::new(cause).help("leave out --reference"));
            }
            sources.reference = None;
        }
        match &sources.reference {
            Some(reference) if is_tested(reference) => Err(Error::new(format!(
                "{reference} is the solution under test, so it is no reference"
            ))
            .help("give another program; `judge add --from-solution` takes one answer from it")),
            _ => Ok(sources),
        }
    }
}

/// The problem's `brute.*`, the submission named `brute` or `reference`, or else the first that is
/// filed as accepted. A submission may be filed as too slow or too large, but not as wrong.
fn own_reference(problem: &Problem, is_tested: impl Fn(&Source) -> bool) -> Option<Source> {
    let named = |submission: &&Submission| {
        let stem = Path::new(&submission.solution.name).file_stem().unwrap_or_default();
        stem.eq_ignore_ascii_case("brute") || stem.eq_ignore_ascii_case("reference")
    };
    let accepted = |submission: &&Submission| submission.solution.name.starts_with("accepted/");
    let is_wrong = |submission: &Submission| {
        submission.solution.name.starts_with("partially_accepted/")
            || submission.rules.iter().any(|rule| rule.required.contains(&Verdict::WrongAnswer))
    };
    let all =
        || problem.submissions.iter().filter(|it| !is_wrong(it) && !is_tested(&it.solution.source));
    let filed = all().find(named).or_else(|| all().find(accepted)).map(|it| &it.solution.source);
    problem.reference.as_ref().filter(|it| !is_tested(it)).or(filed).cloned()
}

/// For a command that cannot do without a generator.
pub fn no_generator(problem: &Problem) -> Error {
    Error::new(format!("`{}` has no generator", problem.id)).help(format!(
        "write problems/{}/generator.rs (or .c, .cpp, .py), which gets a seed as its first \
         argument and prints an input; or give --generator FILE",
        problem.id
    ))
}

/// Tools before they are built.
#[derive(Default)]
pub struct Sources {
    pub generator: Option<Source>,
    pub reference: Option<Source>,
    pub validators: Vec<Source>,
}

impl Sources {
    /// Builds the tools, and the `others` along with them, which are handed back in order.
    pub fn build<'a>(
        &self,
        problem: &'a Problem,
        others: &[BuildSpec],
        context: Context,
    ) -> Result<(Tools<'a>, Vec<Built>)> {
        let sources = self.generator.iter().chain(&self.reference).chain(&self.validators);
        let mut targets = others.to_vec();
        targets.extend(sources.map(|source| (source.clone(), Profile::Release)));
        let mut built = context.build(&targets)?;

        let mut programs = built.split_off(others.len()).into_iter();
        let mut tool = |role, source: &Source| {
            let program = programs.next().expect("every target has a result");
            let program = program.map_err(|failure| failure.into_error(role, source))?;
            Ok(Tool { role, source: source.clone(), program, limits: problem.judging.tool_limits })
        };
        let tools = Tools {
            generator: self.generator.as_ref().map(|it| tool("generator", it)).transpose()?,
            reference: self.reference.as_ref().map(|it| tool("reference", it)).transpose()?,
            validators: (self.validators.iter().map(|it| tool("validator", it)))
                .collect::<Result<_>>()?,
            problem,
        };
        Ok((tools, built))
    }
}

pub struct Tools<'a> {
    pub generator: Option<Tool>,
    pub reference: Option<Tool>,
    pub validators: Vec<Tool>,
    problem: &'a Problem,
}

impl Tools<'_> {
    /// Why the case's input is invalid, or `None` if every validator accepts it.
    pub fn validate(&self, launcher: &mut Launcher, case: &Case) -> Result<Option<String>> {
        for (index, validator) in self.validators.iter().enumerate() {
            let args = self.problem.settings_of(case).validator_args.get(index);
            let run = launcher
                .run(&on_case(validator, launcher, case)?.args(args.into_iter().flatten()))?;
            let is_grammar = validator.source.is_grammar();
            let protocol =
                if is_grammar { Protocol::Testlib } else { self.problem.judging.protocol };
            let complaint =
                checker::complaint(&run, protocol).map_err(|it| it.at(&validator.source))?;
            if let Some(complaint) = complaint {
                return Ok(Some(format!("{validator} {complaint}")));
            }
        }
        Ok(None)
    }

    /// What the reference prints, if there is one. It is given all that a solution would be.
    pub fn answer(&self, launcher: &mut Launcher, case: &Case) -> Result<Option<Vec<u8>>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        let args = &self.problem.settings_of(case).solution_args;
        let execution = reference.execution().with_files(case.files.as_ref()).args(args);
        let (input, mut answer) = (input_of(launcher, case)?, Vec::new());
        reference.solve(
            launcher,
            execution,
            &self.problem.judging.files,
            &input,
            &mut |bytes| {
                answer.extend_from_slice(bytes);
                Ok(())
            },
        )?;
        Ok(Some(answer))
    }
}

fn on_case(tool: &Tool, launcher: &Launcher, case: &Case) -> Result<Execution> {
    Ok(tool.execution().with_files(case.files.as_ref()).reading(input_of(launcher, case)?))
}

/// The file that holds the case's input as a program is to get it.
pub fn input_of(launcher: &Launcher, case: &Case) -> Result<PathBuf> {
    let copy = launcher.scratch().join("tool-input");
    Ok(TestFile::open(&case.input, &copy)?.without_bom(&copy)?.path)
}

pub struct Tool {
    pub role: &'static str,
    pub source: Source,
    pub program: Program,
    pub limits: Limits,
}

impl Tool {
    pub fn execution(&self) -> Execution {
        // Otherwise Python orders a set of strings anew in each run, whatever the seed.
        Execution::new(&self.program, Budget::tool(&self.limits)).env("PYTHONHASHSEED", "0")
    }

    /// What a generator prints for `seed`.
    pub fn generate(&self, launcher: &mut Launcher, seed: u64) -> Result<Vec<u8>> {
        let execution = self.execution().args([seed.to_string()]);
        self.output(launcher, &execution).map_err(|error| error.at(format!("seed {seed}")))
    }

    /// What it prints in a run that ends well. `execution` starts as [`Tool::execution`].
    pub fn output(&self, launcher: &mut Launcher, execution: &Execution) -> Result<Vec<u8>> {
        let (run, output) = launcher.capture(execution)?;
        self.check(&run).map(|()| output)
    }

    /// Runs it on `input` as a solution is run, and hands its answer to `sink`.
    pub fn solve(
        &self,
        launcher: &mut Launcher,
        execution: Execution,
        files: &NamedFiles,
        input: &Path,
        sink: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let execution = named_files::connect(execution, files, Some(input), launcher.scratch())?;
        let Some(name) = &files.output else {
            return self.check(&launcher.stream(&execution, sink)?);
        };
        let mut run = launcher.run(&execution)?;
        let is_written = named_files::collect(&execution, &mut run, sink)?;
        if run.printed > execution.budget.output {
            run.ending = Ending::Killed(Limit::Output);
        }
        self.check(&run)?;
        is_written.then_some(()).ok_or_else(|| {
            Error::new(format!("{self} wrote no file `{name}`")).help(
                "it must use the problem's `input-file` and `output-file`, as a solution does",
            )
        })
    }

    /// A run that did not end well is an error.
    pub fn check(&self, run: &Run) -> Result<()> {
        if run.succeeded() { Ok(()) } else { Err(Error::new(format!("{self} {}", run.failure()))) }
    }
}

/// The start of a sentence: "the generator problems/a/generator.rs".
impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the {} {}", self.role, self.source)
    }
}
