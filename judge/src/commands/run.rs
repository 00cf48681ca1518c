//! `judge run`: builds solutions and judges them.

use std::num::NonZeroUsize;
use std::sync::Arc;

use judge_engine::build::{Builder, Profile};
use judge_engine::judge::{self, Job, Options};
use judge_engine::shard;
use judge_engine::verify::Context;
use judge_load::Workspace;
use judge_model::{Report, Result, Status};
use judge_process::Cancel;

use super::select::{Selection, Untimed};
use super::split::Split;
use crate::report::{self, Format, Reporter};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Command {
    #[command(flatten)]
    pub args: Args,
    #[command(flatten)]
    split: Split,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Args {
    /// The report, on stdout
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// How many cases run at once [default: the number of cores]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    pub workers: Option<NonZeroUsize>,
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Build with overflow checks and debug assertions, and show stderr
    #[arg(long)]
    pub debug: bool,
    /// Run each case N times, to show the spread of times and output that changes
    #[arg(long, value_name = "N")]
    pub repeat: Option<NonZeroUsize>,
    /// Give verdicts without looking for their causes
    #[arg(long)]
    pub no_diagnose: bool,
    /// Reuse earlier passes if nothing that they depend on has changed
    #[arg(long, conflicts_with = "repeat")]
    pub changed: bool,
    #[command(flatten)]
    pub selection: Selection,
}

impl Args {
    /// What to judge. Prints the warnings.
    pub fn jobs(&self, workspace: Option<&Workspace>) -> Result<Vec<Job>> {
        let (jobs, untimed) = self.plan(workspace)?;
        settle(jobs, untimed, &super::builder(workspace)?)
    }

    fn plan(&self, workspace: Option<&Workspace>) -> Result<(Vec<Job>, Untimed)> {
        let mut warnings = Vec::new();
        let jobs = self.selection.jobs(workspace, &mut warnings);
        if self.changed && self.selection.command.is_some() {
            warnings.push(
                "--changed reuses nothing with --command: what a command depends on is unknown"
                    .to_owned(),
            );
        }
        warnings.iter().for_each(|warning| report::warn(warning));
        let (mut jobs, untimed) = jobs?;
        if self.debug {
            jobs.iter_mut()
                .flat_map(|job| &mut job.rerun)
                .for_each(|command| command.push_str(" --debug"));
        }
        for job in jobs.iter_mut().filter(|job| job.problem.recipe.is_some()) {
            let (builder, workers) = (&super::builder(workspace)?, self.options(workspace).workers);
            let context = Context { builder, workers, cancel: &Cancel::default() };
            super::package::make_cases(Arc::make_mut(&mut job.problem), context)?;
        }
        Ok((jobs, untimed))
    }

    pub fn options(&self, workspace: Option<&Workspace>) -> Options {
        let defaults = Options::default();
        let configured = workspace.and_then(|workspace| workspace.config.diagnose);
        Options {
            workers: self.workers.map_or(defaults.workers, usize::from),
            fail_fast: self.fail_fast,
            profile: if self.debug { Profile::Debug } else { Profile::Release },
            diagnose: !self.no_diagnose && configured.unwrap_or(defaults.diagnose),
            repeat: self.repeat.map_or(defaults.repeat, usize::from),
            reuse: self.changed,
        }
    }
}

fn settle(mut jobs: Vec<Job>, untimed: Untimed, builder: &Builder) -> Result<Vec<Job>> {
    // Alone, the submissions are timed best, and the times are kept for later runs.
    let context = Context { builder, workers: 1, cancel: &Cancel::default() };
    untimed.settle(jobs.iter_mut().map(|job| &mut job.problem), context, true)?;
    Ok(jobs)
}

pub fn main(command: &Command) -> Result<Status> {
    judge_process::catch_interrupts();
    let (Command { args, split }, cancel) = (command, &Cancel::default());
    let workspace = Workspace::find()?;
    let (jobs, untimed) = args.plan(workspace.as_ref())?;
    let (builder, options) =
        (super::builder(workspace.as_ref())?, args.options(workspace.as_ref()));
    let fingerprint = || shard::fingerprint(&jobs, &builder, options);
    if let Some(cluster) = split.cluster("run", args.workers, args.format) {
        return cluster.run(builder.state(), fingerprint());
    }
    let (jobs, shard) = split.take(&jobs, options, fingerprint);
    let jobs = settle(jobs, untimed, &builder)?;
    let mut reporter = Reporter::new(args.format);
    let report = judge::run(&jobs, &builder, options, cancel, &mut |event| reporter.hear(event))?;
    let report = Report { shard, ..report };
    reporter.finish(&report)?;
    Ok(report.status())
}
