//! `judge stress`: finds an input that a solution fails on, shrinks it and saves it as a case.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use judge_engine::build::Profile;
use judge_engine::judge::{self, Failure, Setup, Unbuilt};
use judge_engine::plan::{Options, Problems, Request};
use judge_engine::stress::{self, Stress};
use judge_engine::tools;
use judge_load::store::{CaseFolder, Data, Name, Saved};
use judge_load::{Choice, TimeLimit, Workspace};
use judge_model::text::typed;
use judge_model::{CaseResult, Problem, Result, Source, Status, Trial};

use super::choose::OneProblem;
use super::engine::Engine;
use super::flags::{SettingFlags, ToolFlags};
use super::rerun;
use super::select::Selection;
use crate::report::{Format, Reporter, stress as told};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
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
    let sources = args.tools.given().sources(job)?;
    let further = args.iterations.map_or(u64::MAX, |iterations| iterations.get() - 1);
    let last = args.seed.saturating_add(further);
    if sources.generator.is_none() {
        return Err(tools::no_generator(problem));
    }
    match &sources.reference {
        Some(reference) => told::reference(reference, is_copy(reference, &solution.source)),
        None if problem.judging.interactor.is_none() => told::no_reference(problem),
        None => {}
    }

    let live = told::Live::new();
    let listener = &|event| live.hear(event);
    let context = engine.heard_by(listener);
    let targets = judge::targets(problem, Some((solution.source.clone(), profile)));
    let (tools, built) = sources.build(problem, &targets, context)?;
    let setup = match Setup::new(job, built, options) {
        Ok(setup) => setup,
        Err(Unbuilt::Trouble(error)) => return Err(error),
        Err(Unbuilt::Rejected(message)) => {
            live.clear();
            return told::unbuilt(solution, &message).map(|()| Status::Failed);
        }
    };
    let generator = tools.generator.as_ref().ok_or_else(|| tools::no_generator(problem))?;
    let stress = Stress { setup, generator, tools: &tools, context };

    let mut search = stress::search(&stress, args.seed..=last)?;
    let Some((seed, find)) = search.find.take() else {
        live.clear();
        told::passed(&search, args.seed, judge_process::interrupted())?;
        return Ok(if judge_process::interrupted() { Status::Interrupted } else { Status::Passed });
    };
    let size = find.input.len();
    live.found(seed, &find, &search, &args.again(&id, &selection, seed, last))?;
    let shrunk = stress::shrink(&stress, find.clone(), seed..=last, args.shrink_time.0);
    live.clear();
    if shrunk.is_err() && judge_process::interrupted() {
        told::unshrunk(save(&workspace, problem, seed, &find)?.case())?;
        return Ok(Status::Interrupted);
    }
    let shrunk = shrunk?;

    let saved = save(&workspace, problem, seed, &shrunk.trial)?;
    let rerun = selection.rerun(Some(&id), args.debug);
    told::shrunk(problem, size, &shrunk, &saved, &rerun)?;
    if diagnose && !args.debug {
        let (case, reporter) = (saved.case(), Reporter::new(Format::Human));
        let (problem, name) = (problem.id.clone(), case.name.clone());
        let result = &mut CaseResult { problem, case: name, ..shrunk.trial.result };
        let failure = Failure { setup: &stress.setup, source: &solution.source, case, result };
        judge::diagnose(vec![failure], engine.heard_by(&|event| reporter.hear(event)));
    }
    Ok(Status::Failed)
}

impl Args {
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
    let content = |source: &Source| std::fs::read(source.path()?).ok();
    content(one).is_some_and(|own| Some(own) == content(other))
}

fn save(workspace: &Workspace, problem: &Problem, seed: u64, trial: &Trial) -> Result<Saved> {
    let mut tests = CaseFolder::lock(&workspace.test_folder(&problem.id), &problem.cases)?;
    let answer = trial.answer.as_deref().map(Data::Bytes);
    tests.save(Name::Like(&format!("stress-{seed}")), Data::Bytes(&trial.input), answer)
}
