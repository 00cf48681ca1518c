//! `judge verify`: tests problems by their validators and their filed submissions.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use judge_engine::judge::Options;
use judge_engine::shard;
use judge_engine::verify::{self, Context, Task};
use judge_load::Workspace;
use judge_model::text::{quote, shown};
use judge_model::{Error, Problem, Report, Result, Status, Submission};
use judge_process::Cancel;

use super::flags::SettingFlags;
use super::select::{self, Selection, Untimed};
use super::split::Split;
use crate::report::{self, Format, Reporter};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Args {
    /// The problems to verify, or the path of a package [default: all]
    #[arg(value_name = "PROBLEM|PATH")]
    problems: Vec<String>,
    /// The report, on stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// How many cases run at once [default: the number of cores]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// Only these cases: a name, a part of one, or a pattern with * and ?
    #[arg(long = "case", value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Only these submissions: a part of a name, or a pattern with * and ?
    #[arg(long = "submission", value_name = "PATTERN")]
    submissions: Vec<String>,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    split: Split,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::find()?;
    let builder = super::builder(workspace.as_ref())?;
    let workers = args.workers.map_or(Options::default().workers, usize::from);
    let context = Context { builder: &builder, workers, cancel: &Cancel::default() };
    let (tasks, untimed) = args.tasks(workspace.as_ref(), context)?;
    let fingerprint = || shard::fingerprint_of_tasks(&tasks, &builder);
    if let Some(cluster) = args.split.cluster("verify", args.workers, args.format) {
        return cluster.run(builder.state(), fingerprint());
    }
    let (mut tasks, shard) = args.split.take_tasks(&tasks, fingerprint);
    untimed.settle(tasks.iter_mut().map(|task| &mut task.problem), context, false)?;

    let mut reporter = Reporter::verifying(args.format);
    let (mut solutions, mut results, mut verifications) = (Vec::new(), Vec::new(), Vec::new());
    for task in &tasks {
        let report = verify::run(task, context, &mut |event| reporter.hear(event))?;
        reporter.verified(&report);
        solutions.extend(report.solutions);
        results.extend(report.results);
        verifications.extend(report.verifications);
        if judge_process::interrupted() {
            break;
        }
    }
    let report = Report::new(solutions, results, judge_process::interrupted())
        .with_verifications(verifications);
    let report = Report { shard, ..report };
    reporter.finish(&report)?;
    Ok(report.status())
}

impl Args {
    fn tasks(
        &self,
        workspace: Option<&Workspace>,
        context: Context,
    ) -> Result<(Vec<Task>, Untimed)> {
        let (problems, settings) = (self.problems.clone(), self.settings.clone());
        let selection = Selection { problems, settings, ..Selection::default() };
        let mut warnings = Vec::new();
        let problems = selection.problems(workspace, &mut warnings);
        warnings.iter().for_each(|warning| report::warn(warning));
        let mut problems = problems?;
        for (problem, _) in &mut problems {
            super::package::admit_own(problem, workspace)?;
        }
        let picked = self.picked(problems.iter().map(|(problem, _)| problem))?;

        let untimed = Untimed::among(problems.iter().map(|(problem, _)| problem));
        let names = |problem: &Problem| problem.cases.iter().map(|it| it.name.clone()).collect();
        let names: Vec<Vec<String>> = problems.iter().map(|(problem, _)| names(problem)).collect();
        select::filter_cases(problems.iter_mut().map(|(it, _)| it).collect(), &self.patterns)?;

        let mut tasks = Vec::new();
        for ((mut problem, argument), cases) in problems.into_iter().zip(names) {
            let command = selection.rerun(argument);
            let mut submissions = verify::submissions(&problem);
            let all = self.submissions.is_empty();
            submissions.retain(|it| all || picked.contains(&it.solution.name));
            if problem.cases.is_empty() || (submissions.is_empty() && !all) {
                continue;
            }
            super::package::make_cases(&mut problem, context)?;
            let with_rerun = |submission: Submission| {
                let is_own = problem.solution.as_ref() == Some(&submission.solution);
                let flag = |path: &Path| format!("{command} --solution {}", quote(&shown(path)));
                let path = submission.solution.source.path();
                let rerun = if is_own { Some(command.clone()) } else { path.map(flag) };
                (submission, rerun)
            };
            let submissions = submissions.into_iter().map(with_rerun).collect();
            tasks.push(Task { problem: Arc::new(problem), cases, submissions, inspects: true });
        }
        if tasks.is_empty() {
            return Err(Error::new("no problem has both such a case and such a submission")
                .help("leave out --case or --submission"));
        }
        Ok((tasks, untimed))
    }

    /// The names of the submissions that `--submission` picks.
    fn picked<'a>(&self, problems: impl Iterator<Item = &'a Problem>) -> Result<BTreeSet<String>> {
        let all: Vec<Submission> = problems.flat_map(verify::submissions).collect();
        let names = Vec::from_iter(all.iter().map(|it| it.solution.name.as_str()));
        judge_model::names::select("submission", &self.submissions, &names)
    }
}
