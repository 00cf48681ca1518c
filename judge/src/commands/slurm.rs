//! `--on slurm`: has a job array run the user's own command, a shard a task.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;

use judge_engine::Context;
use judge_engine::plan::Draft;
use judge_engine::shard::slurm::{self, Array, Loss, ShardCommand, ShardFolder};
use judge_engine::shard::{self, Piece};
use judge_model::text::{escape, quote, shown};
use judge_model::{Error, Result, Status, count};
use judge_process::Cancel;

use super::rerun::own_name;
use crate::report::{self, Format, ShardProgress};

/// The flags, each with a value, that are for this process and not for the tasks.
const OURS: [&str; 5] = ["--on", "--shards", "--resume", "--sbatch", "--format"];
/// How many lost shards have their cause shown.
const EXPLAINED: usize = 5;

pub struct Cluster<'a> {
    /// The subcommand.
    pub command: &'static str,
    pub resume: Option<&'a Path>,
    pub sbatch: &'a [OsString],
    pub shards: u32,
    pub workers: Option<NonZeroUsize>,
    pub format: Format,
}

impl Cluster<'_> {
    pub fn run(&self, draft: &Draft, context: Context) -> Result<Status> {
        slurm::check_installed()?;
        let fingerprint = shard::fingerprint(&draft.0, context);
        Cancel::default().check()?;
        let batch = match self.resume {
            Some(folder) => ShardFolder::resume(folder, self.shards, fingerprint)?,
            None => ShardFolder::new(context.builder.state(), self.shards, fingerprint)?,
        };
        let unfinished = batch.unfinished();
        let outcome = if unfinished.is_empty() {
            batch.collect(&Default::default())
        } else {
            let array = batch.submit(&unfinished, &self.task()).inspect_err(|_| {
                if self.resume.is_none() {
                    batch.remove();
                }
            })?;
            let (shards, folder) = (count(unfinished.len(), "shard"), shown(&batch.folder));
            report::note(&format!("Slurm job {}: {shards} in {folder}", array.id));
            self.follow(&batch, &array)?
        };
        let pieces = outcome.map_err(|losses| self.lost(&batch, &losses))?;
        let status = super::merge::print(pieces, self.format)?;
        batch.remove();
        Ok(status)
    }

    fn task(&self) -> ShardCommand {
        let mut arguments = without(&OURS, std::env::args_os().skip(1));
        if arguments.first().is_some_and(|word| word == self.command) {
            arguments.remove(0);
        }
        if judge_process::is_confined() {
            arguments.insert(0, super::sandbox::FLAG.into());
        }
        // A task may see all of a node's cores, although it was given one.
        if self.workers.is_none() {
            arguments.insert(0, "--jobs=1".into());
        }
        let (cores, options) = (self.workers.map_or(1, usize::from), self.sbatch.to_vec());
        ShardCommand { command: self.command, arguments, cores, options }
    }

    /// An array that nobody follows any more is cancelled.
    fn follow(&self, batch: &ShardFolder, array: &Array) -> Result<Result<Vec<Piece>, Vec<Loss>>> {
        let mut progress = ShardProgress::new(self.shards);
        let outcome = batch.follow(array, &Cancel::default(), &mut |counts| progress.show(counts));
        drop(progress);
        if outcome.is_err() {
            match array.cancel() {
                Ok(()) => report::note(&format!("cancelled Slurm job {}", array.id)),
                Err(error) => report::error(&error),
            }
            report::note(&self.remedy(batch));
        }
        outcome
    }

    fn lost(&self, batch: &ShardFolder, losses: &[Loss]) -> Error {
        let indices: Vec<u32> = losses.iter().map(|loss| loss.index).collect();
        let (noun, verb) = if losses.len() == 1 { ("shard", "was") } else { ("shards", "were") };
        let mut message =
            format!("{noun} {} of {} {verb} lost", shard::ranges(&indices), self.shards);
        for Loss { index, cause } in losses.iter().take(EXPLAINED) {
            message += &format!("\n  shard {index}: {cause}");
        }
        Error::new(message).help(self.remedy(batch))
    }

    fn remedy(&self, batch: &ShardFolder) -> String {
        let mut words = without(&["--resume"], std::env::args_os().skip(1));
        let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.splice(end..end, ["--resume".into(), shown(&batch.folder).into()]);
        let words: Vec<String> = words.iter().map(quote).collect();
        let command = escape(format!("{} {}", own_name(), words.join(" ")));
        format!("to run just the missing shards: {command}")
    }
}

/// A command line less `flags` and their values.
fn without(flags: &[&str], mut words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        match text.split_once('=') {
            Some((flag, _)) if flags.contains(&flag) => {}
            None if flags.contains(&&*text) => _ = words.next(),
            None if text == "--" => kept.extend([word].into_iter().chain(&mut words)),
            _ => kept.push(word),
        }
    }
    kept
}
