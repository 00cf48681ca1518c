//! `judge stress`: finds an input that a solution fails on, shrinks it and saves it as a case.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use judge_engine::build::{Builder, Profile};
use judge_engine::judge::{self, Cores, Options, Worker};
use judge_engine::stress::{self, Stress};
use judge_engine::tools;
use judge_load::store::{CaseFolder, Data, Name, Saved};
use judge_load::{TimeLimit, Workspace};
use judge_model::text::{escape, quote, shown};
use judge_model::{Case, Error, Problem, Result, Solution, Source, Status, Trial};
use judge_process::{BuildFailure, Cancel};

use super::flags::{SettingFlags, ToolFlags};
use super::select::Selection;
use crate::report::{self, stress as told};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Args {
    /// The problem
    id: String,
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
    let cancel = &Cancel::default();
    let workspace = Workspace::require()?;
    let (problem, solution) = args.load(&workspace)?;
    let sources = args.tools.given().for_answers(&problem)?;
    let further = args.iterations.map_or(u64::MAX, |iterations| iterations.get() - 1);
    let last = args.seed.saturating_add(further);
    if sources.generator.is_none() {
        return Err(tools::no_generator(&problem));
    }
    match &sources.reference {
        Some(reference) => told::reference(reference, is_copy(reference, &solution.source)),
        None if problem.judging.interactor.is_none() => told::no_reference(&problem),
        None => {}
    }

    let live = told::Live::new();
    let builder = super::builder(Some(&workspace))?;
    let options = args.options(&workspace);
    let targets = judge::targets_of(&problem, &solution.source, options.profile);
    let (tools, built) = sources.build(&problem, &builder, &targets, cancel)?;
    if let Err(BuildFailure::Rejected(message)) = &built[0] {
        drop(live);
        return told::unbuilt(&solution, message).map(|()| Status::Failed);
    }
    let session = Stress {
        setup: judge::setup_of(&problem, &solution.source, built, options)?,
        generator: tools.generator.as_ref().ok_or_else(|| tools::no_generator(&problem))?,
        tools: &tools,
        cores: Cores::default(),
        cancel,
        listener: &|advance| live.hear(advance),
    };

    let mut search = stress::search(&session, args.seed..=last, options.workers)?;
    let Some((seed, find)) = search.find.take() else {
        live.clear();
        told::passed(&search, args.seed, judge_process::interrupted())?;
        return Ok(if judge_process::interrupted() { Status::Interrupted } else { Status::Passed });
    };
    let size = find.input.len();
    live.found(seed, &find, &search, &args.again(seed, last))?;
    let shrunk = stress::shrink(&session, find.clone(), seed..=last, args.shrink_time.0);
    live.clear();
    if shrunk.is_err() && judge_process::interrupted() {
        told::unshrunk(save(&workspace, &problem, seed, &find)?.case())?;
        return Ok(Status::Interrupted);
    }
    let shrunk = shrunk?;

    let saved = save(&workspace, &problem, seed, &shrunk.trial)?;
    told::shrunk(&problem, size, &shrunk, &saved, &args.rerun())?;
    if session.setup.diagnose && !args.debug {
        explain(&session, &builder, &solution, saved.case(), &shrunk.trial)?;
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

    fn load(&self, workspace: &Workspace) -> Result<(Problem, Solution)> {
        let mut problem = workspace.problem(&self.id, &mut Vec::new())?;
        self.settings.settings().apply(&mut problem, Path::new(""))?;
        if self.settings.settings().changes_comparison() && !problem.judging.checkers.is_empty() {
            report::warn("the flags for comparing do not affect a checker");
        }
        problem.solution = self.selection().substitute()?.or(problem.solution);
        let solution = problem.solution.clone().ok_or_else(|| {
            let id = escape(&self.id);
            Error::new(format!("`{id}` has no solution to test"))
                .help(format!("write solutions/src/bin/{id}.rs, or give --solution FILE"))
        })?;
        // A submission under test cannot be its own reference.
        let real = |source: &Source| source.path()?.canonicalize().ok();
        problem.submissions.retain(|other| real(&other.solution.source) != real(&solution.source));
        let solution = super::package::admit(solution, &problem, Some(workspace))?;
        Ok((problem, solution))
    }

    fn options(&self, workspace: &Workspace) -> Options {
        let defaults = Options::default();
        Options {
            workers: self.workers.map_or(defaults.workers, usize::from),
            profile: if self.debug { Profile::Debug } else { Profile::Release },
            diagnose: workspace.config.diagnose.unwrap_or(defaults.diagnose),
            ..defaults
        }
    }

    /// The command that judges the problem's cases as this one judged its inputs.
    fn rerun(&self) -> String {
        self.selection().rerun(Some(self.id.clone())) + if self.debug { " --debug" } else { "" }
    }

    /// The command that makes the same find at once.
    fn again(&self, seed: u64, last: u64) -> String {
        let path = |path: &Option<PathBuf>| path.as_deref().map(shown);
        let flags = [
            ("--seed", Some(seed.to_string())),
            ("--iterations", self.iterations.map(|_| (last - seed + 1).to_string())),
            ("--generator", path(&self.tools.generator)),
            ("--reference", path(&self.tools.reference)),
            ("--validator", path(&self.tools.validator)),
            ("--solution", path(&self.solution)),
            ("--command", self.command.clone()),
        ];
        let mut words = vec!["stress".to_owned(), self.id.clone()];
        words.extend(flags.into_iter().flat_map(|(flag, it)| Some([flag.into(), it?])).flatten());
        words.extend(self.settings.settings().flags());
        words.extend(self.debug.then(|| "--debug".to_owned()));
        let words: Vec<String> = words.iter().map(|word| quote(word)).collect();
        format!("{} {}", super::own_name(), words.join(" "))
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

/// The closer look that `run` takes at a failure of a Rust solution.
fn explain(
    session: &Stress,
    builder: &Builder,
    solution: &Solution,
    case: &Case,
    Trial { result, .. }: &Trial,
) -> Result<()> {
    if !result.is_diagnosable() || !builder.is_rust(&solution.source) {
        return Ok(());
    }
    let target = (solution.source.clone(), Profile::Debug);
    let checked = builder
        .build_each(&[target], &judge_engine::pool::Pool::new(None)?, session.cancel)
        .remove(0);
    let finding = checked.ok().and_then(|checked| {
        let worker = &mut Worker::new(session.cancel).ok()?;
        judge::closer_look(worker, &session.setup, checked, case, result, builder.root())
    });
    finding.map_or(Ok(()), |finding| told::cause(session.setup.problem, case, result, &finding))
}
