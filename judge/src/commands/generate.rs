//! `judge gen`: writes cases from a generator or a spec, validated and with a reference's answers.

use std::num::NonZeroU32;

use indicatif::{ProgressBar, ProgressFinish};
use judge_engine::generate::{extremes, seeds, test_plan};
use judge_engine::plan::Request;
use judge_engine::spec::SpecFile;
use judge_engine::tools::{self, Sources, Tools};
use judge_load::Workspace;
use judge_load::store::{CaseFolder, Data, Name, PlannedCases, Saved};
use judge_model::text::shown;
use judge_model::{Case, Error, Event, Problem, Result, Status};
use judge_process::Scratch;

use super::choose::OneProblem;
use super::engine::Engine;
use super::flags::ToolFlags;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: OneProblem,
    /// How many seeds to use
    #[arg(long, value_name = "N", default_value = "10")]
    count: NonZeroU32,
    /// The first seed; the others follow it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Save the spec's smallest and largest inputs, in each known shape
    #[arg(long, conflicts_with_all = ["count", "seed", "generator", "plan"])]
    extremes: bool,
    /// Make, or bring up to date, the cases of [[tests]] in problem.toml
    #[arg(long, conflicts_with_all = ["count", "seed", "generator"])]
    plan: bool,
    #[command(flatten)]
    tools: ToolFlags,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = &Workspace::require()?;
    let id = args.problem.choose(workspace)?.id;
    let engine = &Engine::new(Some(workspace), None)?;
    let job = &engine.job(&Request::growing(workspace, &id))?;
    let (command, sources) =
        (Gen { workspace, engine, problem: &job.problem }, args.tools.given().sources(job)?);
    match (args.plan, args.extremes) {
        (true, _) => command.plan(sources),
        (_, true) => command.extremes(sources),
        _ => command.seeds(&sources, args.seed, args.count.get()),
    }
    .map(|()| Status::Passed)
}

/// All is made before any is saved, so that a failing tool leaves nothing behind.
struct Gen<'a> {
    workspace: &'a Workspace,
    engine: &'a Engine,
    problem: &'a Problem,
}

impl Gen<'_> {
    fn seeds(&self, sources: &Sources, first: u64, count: u32) -> Result<()> {
        let last = first.checked_add(u64::from(count - 1)).ok_or_else(|| {
            Error::new("the last seed would not fit in 64 bits").help("lower --seed or --count")
        })?;
        let (tools, _) = sources.build(self.problem, &[], self.engine.context())?;
        let generator =
            tools.generator.as_ref().ok_or_else(|| tools::no_generator(self.problem))?;
        let scratch = Scratch::new()?;
        let cases = counting(Some(count.into()), |listener| {
            let context = self.engine.heard_by(listener);
            seeds::cases(generator, &tools, first..=last, scratch.path(), context)
        })?;
        if self.save(&cases, (first..=last).map(|seed| format!("seed {seed}")))? {
            return self.tell_of_answers(&tools);
        }
        report::print(&format!("For other cases, add --seed {}\n", last.wrapping_add(1)))
    }

    fn extremes(&self, sources: Sources) -> Result<()> {
        let spec = SpecFile::of(self.problem, "--extremes")?;
        let sources = Sources { generator: None, ..sources };
        let (mut tools, _) = sources.build(self.problem, &[], self.engine.context())?;
        tools.let_reference_fail(self.problem.judging.tool_limits.time);
        let (scratch, mut warnings) = (Scratch::new()?, Vec::new());
        let cases = counting(None, |listener| {
            let context = self.engine.heard_by(listener);
            extremes::cases(&spec, &tools, scratch.path(), context, &mut warnings)
        })?;
        warnings.iter().for_each(|warning| report::warn(warning));
        if self.save(&cases, cases.iter().map(|case| case.name.clone()))? {
            self.tell_of_answers(&tools)?;
        }
        if tools.reference.is_some() && cases.iter().any(|case| case.answer.is_none()) {
            report::print(
                "It failed or was too slow on some; for those, run this again with --reference FILE\n",
            )?;
        }
        Ok(())
    }

    fn plan(&self, sources: Sources) -> Result<()> {
        let Self { workspace, problem, .. } = *self;
        let folder = workspace.problem_folder(&problem.id);
        let record = folder.join("tests.lock");
        if problem.test_plan.is_empty() && !record.exists() {
            return Err(Error::new(format!("{} has no [[tests]]", shown(&folder.join("problem.toml"))))
                .help("add one, such as\n    [[tests]]\n    name = \"small\"\n    count = 5\n    bounds = [\"n <= 10\"]"));
        }
        let store =
            &mut PlannedCases::lock(&workspace.test_folder(&problem.id), &record, &problem.cases)?;
        let total = problem.test_plan.iter().map(|set| u64::from(set.count)).sum();
        let changes = counting(Some(total), |listener| {
            test_plan::update(problem, sources, store, self.engine.heard_by(listener))
        })?;
        report::planned(problem, &changes)
    }

    /// `origins` are what the user knows the cases by. Says whether any was not there already.
    fn save(&self, cases: &[Case], origins: impl Iterator<Item = String>) -> Result<bool> {
        let folder = self.workspace.test_folder(&self.problem.id);
        let (mut tests, mut outcomes) =
            (CaseFolder::lock(&folder, &self.problem.cases)?, Vec::new());
        let copied = cases.iter().zip(origins).try_for_each(|(case, origin)| {
            self.engine.context().cancel.check()?;
            let (input, answer) = (Data::File(&case.input), case.answer.as_deref().map(Data::File));
            outcomes.push((origin, tests.save(Name::Like(&case.name), input, answer)?));
            Ok(())
        });
        report::saved(self.problem, &outcomes)?;
        copied.map(|()| outcomes.iter().any(|(_, saved)| !matches!(saved, Saved::Duplicate(_))))
    }

    fn tell_of_answers(&self, tools: &Tools) -> Result<()> {
        match &tools.reference {
            Some(reference) => report::print(&format!("The answers are from {reference}\n")),
            None if self.problem.needs_answers() => {
                report::print("For the answers, run this again with --reference FILE\n")
            }
            None => Ok(()),
        }
    }
}

/// Does `work` with a listener that counts the cases on a terminal.
fn counting<T>(total: Option<u64>, work: impl FnOnce(&(dyn Fn(Event) + Sync)) -> T) -> T {
    let bar = total.map_or_else(ProgressBar::new_spinner, ProgressBar::new);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    work(&|_| bar.inc(1))
}
