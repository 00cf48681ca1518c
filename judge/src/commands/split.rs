//! The arguments that spread `run` or `verify` over machines.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use judge_engine::judge::{Job, Options};
use judge_engine::shard;
use judge_engine::verify::Task;
use judge_model::{Fingerprint, Part, Shard, count};

use super::slurm::Cluster;
use crate::report::{self, Format};

#[derive(Default, clap::Args)]
#[command(next_help_heading = "More machines", about = None, long_about = None)]
pub struct Split {
    /// Run only part I of N. `merge` joins the JSON reports of the parts
    #[arg(long, value_name = "I/N", conflicts_with = "on")]
    pub shard: Option<Part>,
    /// Run the shards on a cluster that shares this file system, with one core each, or -j
    #[arg(long, value_name = "SCHEDULER", requires = "shards")]
    pub on: Option<Scheduler>,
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
pub enum Scheduler {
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
        let (Scheduler::Slurm, shards) = self.on.zip(self.shards)?;
        Some(Cluster { command, split: self, shards, workers, format })
    }

    /// This machine's jobs and, if they are only a part, what its report must say of that.
    pub fn take(
        &self,
        jobs: &[Job],
        options: Options,
        fingerprint: impl FnOnce() -> Fingerprint,
    ) -> (Vec<Job>, Option<Shard>) {
        let Some(part) = self.shard else { return (jobs.to_vec(), None) };
        let (own, places) = shard::take(jobs, part);
        let plan: Vec<usize> = jobs.iter().map(|job| job.problem.cases.len()).collect();
        let taken: usize = places.iter().map(|place| place.cases.len()).sum();
        let all = count(plan.iter().sum::<usize>(), "case");
        report::note(&format!("shard {part}: {taken} of {all}"));
        let (fingerprint, fail_fast) = (fingerprint(), options.fail_fast);
        (own, Some(Shard { part, fingerprint, plan, places, fail_fast, verified: Vec::new() }))
    }

    /// As [`Split::take`], for `verify`.
    pub fn take_tasks(
        &self,
        tasks: &[Task],
        fingerprint: impl FnOnce() -> Fingerprint,
    ) -> (Vec<Task>, Option<Shard>) {
        let Some(part) = self.shard else { return (tasks.to_vec(), None) };
        let (own, places) = shard::take_tasks(tasks, part);
        let cases = |task: &Task| task.problem.cases.len();
        let plan: Vec<usize> =
            tasks.iter().flat_map(|task| vec![cases(task); task.submissions.len()]).collect();
        report::note(&format!(
            "shard {part}: {} of {}, and the inputs of {} of {}",
            places.len(),
            count(plan.len(), "submission"),
            own.iter().filter(|task| task.inspects).count(),
            count(tasks.len(), "problem"),
        ));
        let verified = tasks.iter().map(|task| (task.problem.id.clone(), cases(task))).collect();
        let fingerprint = fingerprint();
        (own, Some(Shard { part, fingerprint, plan, places, fail_fast: false, verified }))
    }
}
