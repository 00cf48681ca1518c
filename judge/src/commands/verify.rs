//! `judge verify`: tests problems by their validators and their filed submissions.

use std::num::NonZeroUsize;

use judge_engine::plan::{Extent, Options, Request, Reuse, Solutions};
use judge_engine::verify;
use judge_load::Workspace;
use judge_model::text::{flag, typed};
use judge_model::{Result, Status};

use super::engine::Engine;
use super::flags::SettingFlags;
use super::select::Selection;
use super::split::Split;
use crate::report::{Format, Reporter};

#[derive(clap::Args)]
pub struct Args {
    /// The problems to verify, or the path of a package [default: all]
    #[arg(value_name = "PROBLEM|PATH")]
    problems: Vec<String>,
    /// The report, on stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// How many cases or compilers run at once [default: the number of cores]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// Only these cases: a name, a part of one, or a pattern with * and ?
    #[arg(long = "case", value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Only these submissions: a part of a name, or a pattern with * and ?
    #[arg(long = "submission", value_name = "PATTERN")]
    submissions: Vec<String>,
    /// Run every submission on every case, even when its standing and score are decided
    #[arg(long)]
    all: bool,
    /// Reuse earlier results if nothing that they depend on has changed
    #[arg(long)]
    changed: bool,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    split: Split,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::find()?;
    let engine = Engine::new(workspace.as_ref(), args.workers)?;
    let (problems, patterns) = (args.problems.clone(), args.patterns.clone());
    let selection =
        Selection { problems, patterns, settings: args.settings.clone(), ..Selection::default() };
    let selection = Selection { solution: None, ..selection.resolved(workspace.as_ref())? };
    let options = Options {
        // Most failures here are meant, so their causes are not worth a second build.
        diagnose: false,
        extent: if args.all { Extent::Table } else { Extent::Needed },
        reuse: if args.changed { Reuse::Verdicts } else { Reuse::None },
        ..Options::default()
    };
    let request = selection.request(workspace.as_ref(), options)?;
    let solutions = Solutions::Filed(args.submissions.clone());
    let mut draft = engine.draft(&Request { solutions, ..request })?;
    for job in &mut draft.0.jobs {
        let command = selection.rerun(job.argument.as_deref(), false);
        for planned in &mut job.solutions {
            let is_own = job.problem.solution.as_ref() == Some(&planned.solution);
            let path = planned.solution.source.path().filter(|_| !is_own);
            let more = path.map(|path| flag("--solution", typed(path)));
            planned.rerun = Some(command.clone() + &more.unwrap_or_default());
        }
    }
    if let Some(cluster) = args.split.cluster("verify", args.workers, args.format) {
        return cluster.run(&draft, engine.context());
    }
    let plan = args.split.take(draft, engine.context())?;
    let reporter = Reporter::verifying(args.format);
    let report = verify::run(&plan, engine.heard_by(&|event| reporter.hear(event)))?;
    reporter.finish(&report)
}
