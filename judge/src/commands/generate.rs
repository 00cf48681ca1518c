//! `judge gen`: writes seeded cases from a generator, validated and with a reference's answers.

use std::fs;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressFinish};
use judge_engine::tools::{self, Tool, Tools};
use judge_load::Workspace;
use judge_load::store::{CaseFolder, Data, Name, Saved};
use judge_model::{Error, FileContext, Result, Status, text};
use judge_process::{Cancel, Launcher};

use super::flags::ToolFlags;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// The problem
    id: String,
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
    let cancel = Cancel::default();
    let workspace = Workspace::require()?;
    let problem = workspace.problem(&args.id, &mut Vec::new())?;
    let last = args.seed.checked_add(u64::from(args.count.get() - 1)).ok_or_else(|| {
        Error::new("the last seed would not fit in 64 bits").help("lower --seed or --count")
    })?;
    let builder = super::builder(Some(&workspace))?;
    let (tools, _) =
        args.tools.given().for_answers(&problem)?.build(&problem, &builder, &[], &cancel)?;
    let generator = tools.generator.as_ref().ok_or_else(|| tools::no_generator(&problem))?;

    // All is made before any is saved, so that a failing tool leaves nothing behind.
    let scratch = tempfile::tempdir().on("make a folder in", &std::env::temp_dir())?;
    let batch = Batch { generator, tools: &tools, seeds: args.seed..=last, folder: scratch.path() };
    batch.make_all(&cancel)?;

    let mut tests = CaseFolder::lock(&workspace.test_folder(&args.id), &problem.cases)?;
    let mut outcomes = Vec::new();
    let copied = (args.seed..=last).try_for_each(|seed| {
        cancel.check()?;
        let (input, answer) = batch.files(seed);
        let answer = tools.reference.as_ref().map(|_| Data::File(&answer));
        let saved = tests.save(Name::Like(&format!("gen-{seed}")), Data::File(&input), answer)?;
        outcomes.push((format!("seed {seed}"), saved));
        Ok(())
    });
    report::saved(&problem, &outcomes)?;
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

/// Cases that are being made in a scratch folder.
struct Batch<'a> {
    generator: &'a Tool,
    tools: &'a Tools,
    seeds: RangeInclusive<u64>,
    folder: &'a Path,
}

impl Batch<'_> {
    fn files(&self, seed: u64) -> (PathBuf, PathBuf) {
        (self.folder.join(format!("{seed}.in")), self.folder.join(format!("{seed}.out")))
    }

    /// Uses all cores. Of several failures, the lowest seed's is the error.
    fn make_all(&self, cancel: &Cancel) -> Result<()> {
        let count = self.seeds.end() - self.seeds.start() + 1;
        let progress = ProgressBar::new(count).with_finish(ProgressFinish::AndClear);
        let (seeds, failed) = (Mutex::new(self.seeds.clone()), cancel.child());
        let next_seed = || seeds.lock().ok().filter(|_| !failed.is_set())?.next();
        let work = || {
            let mut launcher = Launcher::new(cancel).map_err(|error| (0, error))?;
            while let Some(seed) = next_seed() {
                let made = self.make(&mut launcher, seed).inspect_err(|_| failed.set());
                made.map_err(|error| (seed, error))?;
                progress.inc(1);
            }
            Ok(())
        };
        let workers = count.min(rayon::current_num_threads() as u64) as usize;
        let outcomes = rayon::broadcast(|thread| (thread.index() < workers).then(work));
        let failures = outcomes.into_iter().flatten().filter_map(Result::err);
        cancel.check()?;
        failures
            .min_by_key(|(seed, _): &(u64, Error)| *seed)
            .map_or(Ok(()), |(_, error)| Err(error))
    }

    fn make(&self, launcher: &mut Launcher, seed: u64) -> Result<()> {
        let at_seed = |error: Error| error.at(format_args!("seed {seed}"));
        let (input_path, answer_path) = self.files(seed);
        let input = self.generator.generate(launcher, seed)?;
        if seed == *self.seeds.start() && self.generator.generate(launcher, seed)? != input {
            let cause = format!("{} printed two different inputs", self.generator);
            return Err(at_seed(Error::new(cause))
                .help("seed its random numbers with its first argument, and with nothing else"));
        }
        fs::write(&input_path, &input).on("write", &input_path)?;
        if let Some(complaint) = self.tools.validate(launcher, &input_path).map_err(at_seed)? {
            let start = text::excerpt(&input, input.len() as u64, 8).join("\n    ");
            let cause = format!("the input is not valid: {complaint}\n    {start}");
            return Err(at_seed(Error::new(cause)).help(format!(
                "nothing was written; correct {}, or the validator",
                self.generator
            )));
        }
        if let Some(reference) = &self.tools.reference {
            let answer = reference.answer(launcher, &input_path).map_err(at_seed)?;
            fs::write(&answer_path, answer).on("write", &answer_path)?;
        }
        Ok(())
    }
}
