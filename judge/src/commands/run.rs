//! `judge run`: builds solutions and judges them.

use std::num::NonZeroUsize;

use judge_engine::build::Profile;
use judge_engine::plan::{Draft, Options, Reuse};
use judge_load::Workspace;
use judge_model::{Result, Status};

use super::engine::Engine;
use super::select::Selection;
use super::split::Split;
use crate::report::{self, Format, Reporter};

#[derive(clap::Args)]
pub struct Command {
    #[command(flatten)]
    pub args: Args,
    #[command(flatten)]
    split: Split,
}

#[derive(clap::Args, Clone)]
pub struct Args {
    /// The report, on stdout
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// How many cases or compilers run at once [default: the number of cores]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    pub workers: Option<NonZeroUsize>,
    /// Show every failure, with its whole input, output and diff
    #[arg(short, long)]
    pub verbose: bool,
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Build with overflow checks, assertions and sanitizers, define LOCAL, and show stderr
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
    pub fn draft(&self, workspace: Option<&Workspace>, engine: &Engine) -> Result<Draft> {
        if self.changed && self.selection.command.is_some() {
            report::warn(
                "--changed reuses nothing with --command: what a command depends on is unknown",
            );
        }
        let options = Options {
            fail_fast: self.fail_fast,
            profile: if self.debug { Profile::Debug } else { Profile::Release },
            diagnose: !self.no_diagnose
                && workspace.and_then(|it| it.config.diagnose) != Some(false),
            repeat: self.repeat.map_or(1, usize::from),
            reuse: if self.changed { Reuse::Verdicts } else { Reuse::None },
            verbose: self.verbose,
            ..Options::default()
        };
        let selection = self.selection.resolved(workspace)?;
        let mut draft = engine.draft(&selection.request(workspace, options)?)?;
        for job in &mut draft.0.jobs {
            job.solutions[0].rerun = Some(selection.rerun(job.argument.as_deref(), self.debug));
        }
        Ok(draft)
    }
}

pub fn main(Command { args, split }: &Command) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::find()?;
    let engine = Engine::new(workspace.as_ref(), args.workers)?;
    let draft = args.draft(workspace.as_ref(), &engine)?;
    if let Some(cluster) = split.cluster("run", args.workers, args.format) {
        return cluster.run(&draft, engine.context());
    }
    let plan = split.take(draft, engine.context())?;
    let reporter = Reporter::new(args.format).verbose(args.verbose);
    let report = engine.run(&plan, engine.heard_by(&|event| reporter.hear(event)))?;
    reporter.finish(&report)
}
