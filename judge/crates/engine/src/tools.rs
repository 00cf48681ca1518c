//! What makes a case: generator, validators and reference. Their failure is an error. A spec is one
//! more kind of generator and of validator.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{fmt, fs};

use judge_check::TestFile;
use judge_model::text::{escape, quote};
use judge_model::{
    Case, Error, GroupBounds, Limits, NamedFiles, Problem, Program, Protocol, Result, Source,
    Submission, Verdict,
};
use judge_process::{Budget, Ending, Execution, Launcher, Limit, RealPath, Run};
use judge_spec::Size;

use crate::build::{BuildSpec, Built, Profile};
use crate::context::Context;
use crate::plan::Job;
use crate::spec::{Reach, SpecFile};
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
        let real = |source: &Source| source.path()?.real_path().ok();
        let tested = job.solutions.first().map(|it| &it.solution).or(problem.solution.as_ref());
        // A package's rules may have made the source a copy of the file that the name is the path of.
        let paths = tested.iter().flat_map(|it| [real(&it.source), real(&Source::file(&it.name))]);
        let tested: Vec<PathBuf> = paths.flatten().collect();
        let is_tested = |source: &Source| real(source).is_some_and(|it| tested.contains(&it));
        let mut sources = Sources {
            generator: given("generator", &self.generator)?
                .or(problem.generator.clone())
                .or(problem.spec.clone()),
            reference: given("reference", &self.reference)?.or_else(|| {
                own_reference(problem, is_tested).filter(|_| problem.objective.is_none())
            }),
            validators: given("validator", &self.validator)?
                .map_or_else(|| validators(problem), |validator| vec![validator]),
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

/// The problem's own, or else its spec.
fn validators(problem: &Problem) -> Vec<Source> {
    match &problem.spec {
        Some(spec) if problem.validators.is_empty() => vec![spec.clone()],
        _ => problem.validators.clone(),
    }
}

/// For a command that cannot do without a generator.
pub fn no_generator(problem: &Problem) -> Error {
    Error::new(format!("`{}` has no generator", problem.id)).help(format!(
        "`judge spec {}` drafts a spec from the cases, which serves as one\n  help: or write \
         problems/{}/generator.rs (or .c, .cpp, .py), which gets a seed as its first argument and \
         prints an input; or give --generator FILE",
        quote(&problem.id),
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
    /// Only the problem's validators.
    pub fn validating(problem: &Problem) -> Self {
        Self { validators: validators(problem), ..Self::default() }
    }

    /// Whether anything can refuse an input.
    pub fn can_validate(&self, problem: &Problem) -> bool {
        !self.validators.is_empty() || !problem.group_bounds.is_empty()
    }

    /// Builds the tools, and the `others` along with them, which are handed back in order.
    pub fn build<'a>(
        &self,
        problem: &'a Problem,
        others: &[BuildSpec],
        context: Context,
    ) -> Result<(Tools<'a>, Vec<Built>)> {
        // A fault in a spec is told before anything is built.
        let all = || self.generator.iter().chain(&self.validators);
        let specs: Vec<SpecFile> =
            all().filter(|it| it.is_spec()).map(SpecFile::read).collect::<Result<_>>()?;
        let groups = Groups::of(problem)?;
        for program in self.validators.iter().filter(|it| !it.is_spec()) {
            checker::has_code("validator", program)?;
        }
        let sources = all().filter(|it| !it.is_spec()).chain(&self.reference);
        let mut targets = others.to_vec();
        targets.extend(sources.map(|source| (source.clone(), Profile::Release)));
        let mut built = context.build(&targets)?;

        let mut programs = built.split_off(others.len()).into_iter();
        let mut tool = |role, source: &Source| {
            let built = programs.next().expect("every target has a result");
            Tool::new(role, source, built, problem)
        };
        let mut specs = specs.into_iter();
        let mut either = |role, source: &Source| match source.is_spec() {
            true => Ok(InputTool::Spec(Box::new(specs.next().expect("every spec was read")))),
            false => tool(role, source).map(|tool| InputTool::Program(Box::new(tool))),
        };
        let tools = Tools {
            generator: self.generator.as_ref().map(|it| either("generator", it)).transpose()?,
            validators: (self.validators.iter().map(|it| either("validator", it)))
                .collect::<Result<_>>()?,
            reference: self.reference.as_ref().map(|it| tool("reference", it)).transpose()?,
            groups,
            too_large: None,
            problem,
        };
        Ok((tools, built))
    }
}

/// The problem's spec, and the same under the bounds of each group that has some.
struct Groups<'a> {
    spec: SpecFile,
    tightened: Vec<(&'a GroupBounds, SpecFile)>,
}

impl<'a> Groups<'a> {
    fn of(problem: &'a Problem) -> Result<Option<Self>> {
        if problem.group_bounds.is_empty() {
            return Ok(None);
        }
        let spec = SpecFile::of(problem, "the `bounds` of its groups")?;
        let tightened = problem.group_bounds.iter().map(|it| {
            Ok((it, spec.tightened(&it.bounds, format!("group `{}`", escape(&it.group)), problem)?))
        });
        Ok(Some(Self { tightened: tightened.collect::<Result<_>>()?, spec }))
    }
}

pub struct Tools<'a> {
    pub generator: Option<InputTool>,
    pub reference: Option<Tool>,
    pub validators: Vec<InputTool>,
    groups: Option<Groups<'a>>,
    /// Set if the reference may fail: the size from which it is not even tried.
    too_large: Option<AtomicU64>,
    pub problem: &'a Problem,
}

impl Tools<'_> {
    /// The spec that generates or validates, if one does.
    pub fn spec(&self) -> Option<&SpecFile> {
        self.validators.iter().chain(&self.generator).find_map(|tool| match tool {
            InputTool::Spec(spec) => Some(&**spec),
            InputTool::Program(_) => None,
        })
    }

    /// What the user knows the validators as.
    pub fn validator_noun(&self) -> &'static str {
        if self.validators.iter().any(|it| it.program().is_some()) { "validator" } else { "spec" }
    }

    /// Why the case's input is invalid, or `None` if every validator accepts it and it keeps to the
    /// bounds of its groups.
    pub fn validate(&self, launcher: &mut Launcher, case: &Case) -> Result<Option<String>> {
        self.inspect(launcher, case, None)
    }

    /// As [`Tools::validate`], and adds to `reaches` the bounds that the input was held to.
    pub fn inspect(
        &self,
        launcher: &mut Launcher,
        case: &Case,
        mut reaches: Option<&mut Vec<Reach>>,
    ) -> Result<Option<String>> {
        let log = launcher.scratch().join("bounds");
        for (index, validator) in self.validators.iter().enumerate() {
            let validator = match validator {
                InputTool::Program(program) => program,
                InputTool::Spec(spec) => {
                    match spec.validate(&input_of(launcher, case)?)? {
                        Ok(it) => reaches.iter_mut().for_each(|all| all.extend(spec.reaches(&it))),
                        Err(complaint) => return Ok(Some(complaint)),
                    }
                    continue;
                }
            };
            let args = self.problem.settings_of(case).validator_args.get(index);
            let is_grammar = validator.source.is_grammar();
            let protocol =
                if is_grammar { Protocol::Testlib } else { self.problem.judging.protocol };
            for group in if is_grammar { vec![None] } else { self.groups_of(case) } {
                let told = group.iter().flat_map(|name| ["--group", name, "--testset", "tests"]);
                let execution = on_case(validator, launcher, case)?;
                let mut execution = execution.args(args.into_iter().flatten()).args(told);
                if reaches.is_some() {
                    _ = fs::remove_file(&log);
                    execution = execution.env("JUDGE_BOUNDS", &log).may_write(&log);
                }
                let run = launcher.run(&execution)?;
                let complaint =
                    checker::complaint(&run, protocol).map_err(|it| it.at(&validator.source))?;
                if let Some(complaint) = complaint {
                    let place = group.map(|name| format!("in group `{}`, ", escape(name)));
                    return Ok(Some(format!(
                        "{}{validator} {complaint}",
                        place.unwrap_or_default()
                    )));
                }
                if let Some(all) = &mut reaches {
                    let logged = fs::read_to_string(&log).unwrap_or_default();
                    all.extend(logged.lines().filter_map(logged_bounds).flatten());
                }
            }
        }
        // The inputs that `stress` tries have no name, and are in no group.
        let Some(groups) = self.groups.as_ref().filter(|_| !case.name.is_empty()) else {
            return Ok(None);
        };
        for (_, spec) in groups.tightened.iter().filter(|(group, _)| group.covers(&case.name)) {
            match spec.validate(&input_of(launcher, case)?)? {
                Ok(it) => reaches
                    .iter_mut()
                    .for_each(|all| all.extend(spec.own_reaches(&it, &groups.spec))),
                Err(complaint) => return Ok(Some(complaint)),
            }
        }
        Ok(None)
    }

    /// The group to name in each call of a validator. A package has its own arguments for that.
    fn groups_of(&self, case: &Case) -> Vec<Option<&str>> {
        let is_told = self.problem.package.is_none() && !case.name.is_empty();
        let groups =
            self.problem.declared_groups.iter().filter(|it| is_told && it.covers(&case.name));
        let names = Vec::from_iter(groups.map(|it| Some(it.group.as_str())));
        if names.is_empty() { vec![None] } else { names }
    }

    /// For large inputs, which a brute force cannot answer: from now on, the reference has only
    /// `time`, and where it fails there is no answer.
    pub fn let_reference_fail(&mut self, time: Duration) {
        self.reference.iter_mut().for_each(|it| it.limits.time = it.limits.time.min(time));
        self.too_large = Some(AtomicU64::new(u64::MAX));
    }

    /// What the reference prints, if there is one. It is given all that a solution would be.
    pub fn answer(&self, launcher: &mut Launcher, case: &Case) -> Result<Option<Vec<u8>>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        let args = &self.problem.settings_of(case).solution_args;
        let execution = reference.execution().with_files(case.files.as_ref()).args(args);
        let (input, mut answer) = (input_of(launcher, case)?, Vec::new());
        let size = input.metadata().map_or(0, |it| it.len());
        if self.too_large.as_ref().is_some_and(|it| size >= it.load(Relaxed)) {
            return Ok(None);
        }
        let (files, started) = (&self.problem.judging.files, Instant::now());
        let solved = reference.solve(launcher, execution, files, &input, &mut |bytes| {
            answer.extend_from_slice(bytes);
            Ok(())
        });
        let Some(too_large) = self.too_large.as_ref().filter(|_| solved.is_err()) else {
            return solved.map(|()| Some(answer));
        };
        if started.elapsed() >= reference.limits.time {
            // As many values can take far fewer digits.
            too_large.fetch_min((size / 8).max(size.min(256)), Relaxed);
        }
        launcher.cancel.check().map(|()| None)
    }
}

/// One line of the file that `JUDGE_BOUNDS` names.
fn logged_bounds(line: &str) -> Option<Vec<Reach>> {
    let [name, low, high, at_low, at_high] = Vec::from_iter(line.split('\t'))[..] else {
        return None;
    };
    let reach = |(end, value, flag): (&str, &str, &str)| Reach {
        bound: format!("the {end} bound of {}", escape(name)),
        value: Some(escape(value)),
        reached: flag == "1",
    };
    Some([("lower", low, at_low), ("upper", high, at_high)].map(reach).to_vec())
}

/// The file that holds the case's input as a program is to get it.
pub fn input_of(launcher: &Launcher, case: &Case) -> Result<PathBuf> {
    let copy = launcher.scratch().join("tool-input");
    Ok(TestFile::open(&case.input, &copy)?.without_bom(&copy)?.path)
}

fn on_case(tool: &Tool, launcher: &Launcher, case: &Case) -> Result<Execution> {
    Ok(tool.execution().with_files(case.files.as_ref()).reading(input_of(launcher, case)?))
}

/// A generator or a validator.
pub enum InputTool {
    Program(Box<Tool>),
    Spec(Box<SpecFile>),
}

impl InputTool {
    /// The input of `seed`.
    pub fn generate(&self, launcher: &mut Launcher, seed: u64) -> Result<Vec<u8>> {
        match self {
            Self::Program(tool) => tool.generate(launcher, seed, &[]),
            Self::Spec(spec) => spec.generate(seed, Size::for_seed(seed)),
        }
        .map_err(|error| error.at(format!("seed {seed}")))
    }

    pub fn program(&self) -> Option<&Tool> {
        if let Self::Program(tool) = self { Some(tool) } else { None }
    }
}

impl fmt::Display for InputTool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Program(tool) => tool.fmt(f),
            Self::Spec(spec) => spec.fmt(f),
        }
    }
}

pub struct Tool {
    pub role: &'static str,
    pub source: Source,
    pub program: Program,
    pub limits: Limits,
}

impl Tool {
    pub fn new(
        role: &'static str,
        source: &Source,
        built: Built,
        problem: &Problem,
    ) -> Result<Self> {
        let program = built.map_err(|failure| failure.into_error(role, source))?;
        Ok(Self { role, source: source.clone(), program, limits: problem.judging.tool_limits })
    }

    pub fn execution(&self) -> Execution {
        // Otherwise Python orders a set of strings anew in each run, whatever the seed.
        Execution::new(&self.program, Budget::tool(&self.limits)).env("PYTHONHASHSEED", "0")
    }

    /// What a generator prints for `seed`.
    pub fn generate(&self, launcher: &mut Launcher, seed: u64, args: &[String]) -> Result<Vec<u8>> {
        self.output(launcher, &self.execution().args([seed.to_string()]).args(args))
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
