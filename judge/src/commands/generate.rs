//! `judge gen`: writes seeded cases from a generator, validated and with a reference's answers.

use std::num::NonZeroU32;

use indicatif::{ProgressBar, ProgressFinish};
use judge_engine::generate::seeds;
use judge_engine::plan::Request;
use judge_engine::tools;
use judge_load::Workspace;
use judge_load::store::{CaseFolder, Data, Name, Saved};
use judge_model::{Error, Result, Status};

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
    #[command(flatten)]
    tools: ToolFlags,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let id = args.problem.choose(&workspace)?.id;
    let engine = Engine::new(Some(&workspace), None)?;
    let job = &engine.job(&Request::one(&workspace, &id))?;
    let problem = &*job.problem;
    let last = args.seed.checked_add(u64::from(args.count.get() - 1)).ok_or_else(|| {
        Error::new("the last seed would not fit in 64 bits").help("lower --seed or --count")
    })?;
    let context = engine.context();
    let (tools, _) = args.tools.given().sources(job)?.build(problem, &[], context)?;
    let generator = tools.generator.as_ref().ok_or_else(|| tools::no_generator(problem))?;

    // All is made before any is saved, so that a failing tool leaves nothing behind.
    let scratch = judge_process::Scratch::new()?;
    let bar = ProgressBar::new(args.count.get().into()).with_finish(ProgressFinish::AndClear);
    let counted = &|_| bar.inc(1);
    let (range, folder) = (args.seed..=last, scratch.path());
    let cases = seeds::cases(generator, &tools, range, folder, engine.heard_by(counted))?;
    drop(bar);

    let mut tests = CaseFolder::lock(&workspace.test_folder(&id), &problem.cases)?;
    let mut outcomes = Vec::new();
    let copied = cases.iter().try_for_each(|case| {
        context.cancel.check()?;
        let (input, answer) = (Data::File(&case.input), case.answer.as_deref().map(Data::File));
        let saved = tests.save(Name::Like(&format!("gen-{}", case.name)), input, answer)?;
        outcomes.push((format!("seed {}", case.name), saved));
        Ok(())
    });
    report::saved(problem, &outcomes)?;
    copied?;
    if outcomes.iter().all(|(_, saved)| matches!(saved, Saved::Duplicate(_))) {
        report::print(&format!("For other cases, add --seed {}\n", last.wrapping_add(1)))?;
    } else if let Some(reference) = &tools.reference {
        report::print(&format!("The answers are from {reference}\n"))?;
    } else if problem.needs_answers() {
        report::print("For the answers, run this again with --reference FILE\n")?;
    }
    Ok(Status::Passed)
}
