//! The arguments that spread `run` or `verify` over machines.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use judge_engine::plan::{Draft, Plan};
use judge_engine::{Context, shard};
use judge_model::{Part, Result, count};

use super::slurm::Cluster;
use crate::report::{self, Format};

#[derive(Default, clap::Args)]
#[command(next_help_heading = "More machines")]
pub struct Split {
    /// Run only part I of N. `merge` joins the JSON reports of the parts
    #[arg(long, value_name = "I/N", conflicts_with = "on")]
    pub shard: Option<Part>,
    /// Run the shards on a cluster that shares this file system, with one core each, or -j
    #[arg(long, value_name = "SCHEDULER", requires = "shards")]
    pub on: Option<ClusterKind>,
    /// How many shards --on makes
    #[arg(long, value_name = "N", requires = "on", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub shards: Option<u32>,
    /// Run only the shards that are missing from the folder of an unfinished run
    #[arg(long, value_name = "DIR", requires = "on")]
    pub resume: Option<PathBuf>,
    /// An option for sbatch, as in --sbatch=--time=30
    #[arg(long, value_name = "OPTION", requires = "on", allow_hyphen_values = true)]
    pub sbatch: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ClusterKind {
    Slurm,
}

impl Split {
    /// Where the run goes, if it is not for this machine.
    pub fn cluster(
        &self,
        command: &'static str,
        workers: Option<NonZeroUsize>,
        format: Format,
    ) -> Option<Cluster<'_>> {
        let (ClusterKind::Slurm, shards) = self.on.zip(self.shards)?;
        let (resume, sbatch) = (self.resume.as_deref(), &self.sbatch);
        Some(Cluster { command, resume, sbatch, shards, workers, format })
    }

    /// This machine's share of a run.
    pub fn take(&self, mut draft: Draft, context: Context) -> Result<Plan> {
        self.shard.inspect(|&part| shard::take(&mut draft, part, context));
        if let Plan { jobs, shard: Some(shard), .. } = &draft.0 {
            let share = if shard.verified.is_empty() {
                let taken: usize = jobs.iter().map(|job| job.cases.len()).sum();
                format!("{taken} of {}", count(shard.plan.iter().sum::<usize>(), "case"))
            } else {
                format!(
                    "{} of {}, and the inputs of {} of {}",
                    shard.places.len(),
                    count(shard.plan.len(), "submission"),
                    jobs.iter().filter(|job| job.inspects).count(),
                    count(shard.verified.len(), "problem"),
                )
            };
            report::note(&format!("shard {}: {share}", shard.part));
        }
        draft.finish(context)
    }
}
