//! `judge stress`: finds an input that a solution fails on, shrinks it and saves it as a case.

use std::fs;
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use judge_engine::build::Profile;
use judge_engine::judge::{self, Failure, Setup, Unbuilt};
use judge_engine::plan::{Options, Problems, Request, Solutions};
use judge_engine::spec::SpecFile;
use judge_engine::stress::{self, ExtremeFind, Stress};
use judge_engine::tools::{self, Sources};
use judge_load::store::{CaseFolder, Data, Name, Saved};
use judge_load::{Choice, TimeLimit, Workspace};
use judge_model::text::{self, escape, shown, typed};
use judge_model::{
    Case, CaseResult, Error, FileContext, Problem, Result, Source, Status, Trial, Verdict, names,
};
use judge_process::RealPath;

use super::choose::OneProblem;
use super::engine::Engine;
use super::flags::{SettingFlags, ToolFlags};
use super::select::Selection;
use super::{extremes, rerun};
use crate::report::{Format, Reporter, stress as told};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: OneProblem,
    #[command(flatten)]
    tools: ToolFlags,
    /// The first seed; the others follow it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop after this many seeds [default: go on until a failure or Ctrl-C]
    #[arg(long, value_name = "N")]
    iterations: Option<NonZeroU64>,
    /// Run the spec's smallest and largest inputs, in each known shape, instead of seeds
    #[arg(long, conflicts_with_all = ["seed", "iterations", "generator", "from"])]
    extremes: bool,
    /// Shrink this case, which the solution fails on, instead of looking for one
    #[arg(long, value_name = "CASE", conflicts_with_all = ["seed", "iterations", "generator"])]
    from: Option<String>,
    /// Test this source file or folder instead of the problem's own solution
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    solution: Option<PathBuf>,
    /// Test this program instead. It runs in the current folder, with no shell
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    /// How many seeds run at once [default: the number of cores]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// Build the solution with overflow checks and debug assertions
    #[arg(long)]
    debug: bool,
    /// Stop shrinking after this long
    #[arg(long, value_name = "TIME", default_value = "30s")]
    shrink_time: TimeLimit,
    #[command(flatten)]
    settings: SettingFlags,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let Choice { id, solution } = args.problem.choose(&workspace)?;
    let selection = args.selection().or_solution(solution);
    let engine = Engine::new(Some(&workspace), args.workers)?;
    let profile = if args.debug { Profile::Debug } else { Profile::Release };
    let diagnose = workspace.config.diagnose != Some(false);
    let options = Options { profile, diagnose, ..Options::default() };
    let request = selection.request(Some(&workspace), options)?;
    let request = Request { problems: Problems::One(id.clone()), ..request };
    let job = &engine.draft(&request)?.finish(engine.context())?.jobs.remove(0);
    let (problem, solution) = (&*job.problem, &job.solutions[0].solution);
    // Planning would fall back on an accepted submission, which here is the reference.
    if problem.solution.is_none() && matches!(request.solutions, Solutions::Own) {
        let help =
            format!("write {}, or give --solution FILE", shown(&workspace.solution_path(&id)));
        return Err(Error::new(format!("`{}` has no solution to test", escape(&id))).help(help));
    }
    let (sources, start) = args.start(args.tools.given().sources(job)?, problem)?;
    match &sources.reference {
        Some(reference) => told::reference(reference, is_copy(reference, &solution.source)),
        None if problem.judging.interactor.is_none() && problem.objective.is_none() => {
            told::no_reference(problem, &brute_command(problem));
        }
        None => {}
    }

    let live = told::Live::new();
    let listener = &|event| live.hear(event);
    let context = engine.heard_by(listener);
    let targets = judge::targets(problem, Some((solution.source.clone(), profile)));
    let (mut tools, built) = sources.build(problem, &targets, context)?;
    let setup = match Setup::new(job, built, options) {
        Ok(setup) => setup,
        Err(Unbuilt::Trouble(error)) => return Err(error),
        Err(Unbuilt::Rejected(message)) => {
            live.clear();
            return told::unbuilt(solution, &message).map(|()| Status::Failed);
        }
    };
    match start {
        Start::Seeds => {}
        Start::Extremes(_) => tools.let_reference_fail(extremes::reference_time(job)),
        Start::Case(_) => tools.let_reference_fail(problem.judging.tool_limits.time),
    }
    let hunt = Hunt {
        args,
        workspace: &workspace,
        engine: &engine,
        selection,
        source: &solution.source,
        live: &live,
        stress: Stress { setup, tools: &tools, context },
        debug: args.debug,
    };
    match start {
        Start::Seeds => hunt.seeds(),
        Start::Extremes(spec) => hunt.extremes(&spec),
        Start::Case(case) => hunt.case(case),
    }
}

/// Where the inputs come from.
enum Start<'a> {
    Seeds,
    Extremes(Box<SpecFile>),
    Case(&'a Case),
}

/// The command, once its programs are built.
struct Hunt<'a> {
    args: &'a Args,
    workspace: &'a Workspace,
    engine: &'a Engine,
    selection: Selection,
    source: &'a Source,
    live: &'a told::Live,
    stress: Stress<'a>,
    /// The solution is built with overflow checks.
    debug: bool,
}

impl Hunt<'_> {
    fn seeds(self) -> Result<Status> {
        let (args, Stress { tools, .. }) = (self.args, &self.stress);
        let generator =
            tools.generator.as_ref().ok_or_else(|| tools::no_generator(tools.problem))?;
        let further = args.iterations.map_or(u64::MAX, |iterations| iterations.get() - 1);
        let last = args.seed.saturating_add(further);
        let mut search = stress::search(&self.stress, generator, args.seed..=last)?;
        let Some((seed, find)) = search.find.take() else {
            self.live.clear();
            let interrupted = judge_process::interrupted();
            told::passed(&search, args.seed, interrupted, generator.program().is_none())?;
            return Ok(if interrupted { Status::Interrupted } else { Status::Passed });
        };
        let again = args.again(&tools.problem.id, &self.selection, seed, last);
        self.live.found(seed, &find, &search, &again)?;
        self.shrink(&format!("stress-{seed}"), find, Some(seed..=last))
    }

    fn extremes(mut self, spec: &SpecFile) -> Result<Status> {
        let Stress { setup, context, tools } = &self.stress;
        let checked =
            if self.debug { None } else { extremes::checked(setup, self.source, *context)? };
        let find = stress::extremes(&self.stress, spec, checked.as_ref())?;
        let Some(ExtremeFind { name, trial, is_checked }) = find else {
            return self.live.extremes_passed(tools.reference.is_some());
        };
        if let Some(checked) = checked.filter(|_| is_checked) {
            self.live.only_checked()?;
            (self.stress.setup, self.debug) = (checked, true);
        }
        let name = format!("extreme-{name}");
        // Where a limit is broken, the input's size is the point.
        if !matches!(trial.result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
            self.live.clear();
            return self.conclude(&name, trial);
        }
        self.shrink(&name, trial, None)
    }

    fn case(self, case: &Case) -> Result<Status> {
        let (bytes, name) = (fs::read(&case.input).on("read", &case.input)?, escape(&case.name));
        let input = text::as_input(&bytes).on("decode", &case.input)?;
        let trial = self.stress.judge_saved(&input).map_err(|it| it.at(format!("case {name}")))?;
        self.stress.context.cancel.check()?;
        match (trial.result.verdict, &self.stress.tools.reference) {
            (Verdict::Accepted, reference) => {
                self.live.clear();
                told::nothing_to_shrink(case, reference.is_some()).map(|()| Status::Passed)
            }
            (Verdict::Unchecked, Some(reference)) => Err(Error::new(format!(
                "{reference} fails on case {name}, or is too slow for it"
            ))
            .help("give another with --reference FILE, or raise `tool-time-limit` in judge.toml")),
            (Verdict::Unchecked, None) => {
                let command = brute_command(self.stress.tools.problem);
                Err(Error::new(format!("case {name} breaks no limit, and a wrong answer cannot be shrunk without a reference"))
                    .help(format!("`{command}` starts one; or give --reference FILE")))
            }
            // Not in the case's folder, which would put it in a group.
            _ => self.shrink(&format!("{}-shrunk", case.name.replace('/', "-")), trial, None),
        }
    }

    fn shrink(
        &self,
        name: &str,
        find: Trial,
        seeds: Option<RangeInclusive<u64>>,
    ) -> Result<Status> {
        self.live.shrinking(&find);
        let shrunk = stress::shrink(&self.stress, find.clone(), seeds, self.args.shrink_time.0);
        self.live.clear();
        if shrunk.is_err() && judge_process::interrupted() {
            told::unshrunk(self.save(name, &find)?.case())?;
            return Ok(Status::Interrupted);
        }
        let shrunk = shrunk?;
        told::shrunk(find.input.len(), &shrunk)?;
        self.conclude(name, shrunk.trial)
    }

    fn conclude(&self, name: &str, trial: Trial) -> Result<Status> {
        let (setup, saved) = (&self.stress.setup, self.save(name, &trial)?);
        let rerun = self.selection.rerun(Some(&setup.problem.id), self.debug);
        told::saved(setup.problem, &trial, &saved, &rerun)?;
        if setup.diagnose && !self.debug {
            let (case, reporter) = (saved.case(), Reporter::new(Format::Human));
            let (problem, name) = (setup.problem.id.clone(), case.name.clone());
            let result = &mut CaseResult { problem, case: name, ..trial.result };
            let failure = Failure { setup, source: self.source, case, result };
            judge::diagnose(vec![failure], self.engine.heard_by(&|event| reporter.hear(event)));
        }
        Ok(Status::Failed)
    }

    fn save(&self, name: &str, trial: &Trial) -> Result<Saved> {
        let problem = self.stress.setup.problem;
        let mut tests = CaseFolder::lock(&self.workspace.test_folder(&problem.id), &problem.cases)?;
        let answer = trial.answer.as_deref().map(Data::Bytes);
        tests.save(Name::Like(name), Data::Bytes(&trial.input), answer)
    }
}

impl Args {
    /// Where the inputs come from, and the tools that this takes.
    fn start<'a>(
        &self,
        mut sources: Sources,
        problem: &'a Problem,
    ) -> Result<(Sources, Start<'a>)> {
        if self.extremes {
            let (sources, spec) = extremes::sources(sources, problem)?;
            return Ok((sources, Start::Extremes(Box::new(spec))));
        }
        let Some(pattern) = &self.from else {
            sources.generator.as_ref().ok_or_else(|| tools::no_generator(problem))?;
            return Ok((sources, Start::Seeds));
        };
        let case = one_case(problem, pattern)?;
        // A spec shrinks even where it does not validate.
        sources.generator.take_if(|it| !it.is_spec());
        if sources.validators.is_empty() {
            let command = rerun::command(Some("spec"), Some(&problem.id));
            return Err(Error::new(format!(
                "`{}` has no spec and no validator, so nothing can tell a valid input",
                problem.id
            ))
            .help(format!("`{command}` drafts a spec; or give --validator FILE")));
        }
        Ok((sources, Start::Case(case)))
    }

    /// The same choice of problem, solution and settings, as `run` takes it.
    fn selection(&self) -> Selection {
        Selection {
            solution: self.solution.clone(),
            command: self.command.clone(),
            settings: self.settings.clone(),
            ..Selection::default()
        }
    }

    /// The command that makes the same find at once.
    fn again(&self, id: &str, selection: &Selection, seed: u64, last: u64) -> String {
        let iterations = self.iterations.map(|_| (last - seed + 1).to_string());
        let ToolFlags { generator, reference, validator } = &self.tools;
        let tools =
            [("--generator", generator), ("--reference", reference), ("--validator", validator)];
        rerun::command(Some("stress"), Some(id))
            + &rerun::flags([("--seed", Some(seed.to_string())), ("--iterations", iterations)])
            + &rerun::flags(tools.map(|(flag, path)| (flag, path.as_deref().map(typed))))
            + &selection.flags(self.debug)
    }
}

fn is_copy(one: &Source, other: &Source) -> bool {
    let content = |source: &Source| fs::read(source.path()?).ok();
    content(one).is_some_and(|own| Some(own) == content(other))
}

fn brute_command(problem: &Problem) -> String {
    rerun::command(Some("new"), Some(&problem.id)) + " --with brute"
}

/// The case that `word` names, as for `--case`, or whose input it is the path of.
fn one_case<'a>(problem: &'a Problem, word: &str) -> Result<&'a Case> {
    let file = Path::new(word).real_path().ok();
    let is_file = |case: &&Case| file.is_some() && case.input.real_path().ok() == file;
    if let Some(case) = problem.cases.iter().find(is_file) {
        return Ok(case);
    }
    let all = Vec::from_iter(problem.cases.iter().map(|case| case.name.as_str()));
    let picked = names::select("case", &[word.to_owned()], &all, true)?;
    match Vec::from_iter(problem.cases.iter().filter(|case| picked.contains(&case.name)))[..] {
        [case] => Ok(case),
        ref cases => Err(Error::new(format!("`{}` matches {} cases", escape(word), cases.len()))
            .help("give the whole name of one")),
    }
}
