//! Runs shards as a Slurm job array. The tasks leave their reports in a folder that all machines
//! share. A shard is done when its report is there, unless Slurm says that its task ended badly.

mod client;

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use client::State;
use judge_load::store;
use judge_model::text::{self, escape, shown};
use judge_model::{Error, FileContext, Fingerprint, Part, Result, ShardCounts};
use judge_process::Cancel;

use super::fingerprint::difference;
use super::merge::{Piece, ranges};

pub use client::{Array, check_installed};

const SCRIPT: &str = "task.sh";
/// How soon Ctrl-C and a new report are noticed.
const PULSE: Duration = Duration::from_millis(100);
/// The controller serves the whole cluster, so it is asked less and less often, down to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// A controller may restart in this time.
const PATIENCE: Duration = Duration::from_secs(300);
/// NFS may hide a new file from another machine for a minute.
const FILE_DELAY: Duration = Duration::from_secs(70);

/// The folder of one run, and what the reports in it must be of.
pub struct ShardFolder {
    pub folder: PathBuf,
    count: u32,
    fingerprint: Fingerprint,
}

/// What each task runs.
pub struct ShardCommand {
    pub command: &'static str,
    pub arguments: Vec<OsString>,
    pub cores: usize,
    /// The user's own options for sbatch.
    pub options: Vec<OsString>,
}

/// A shard that left no report to merge.
pub struct Loss {
    pub index: u32,
    pub cause: String,
}

impl ShardFolder {
    /// Makes a new folder below `state`.
    pub fn new(state: &Path, count: u32, fingerprint: Fingerprint) -> Result<Self> {
        let parent = std::path::absolute(state.join("slurm")).on("find", state)?;
        fs::create_dir_all(&parent).on("create", &parent)?;
        let folder = tempfile::Builder::new().prefix("run-").tempdir_in(&parent);
        let folder = folder.on("write to", &parent)?.keep();
        store::replace(&folder.join(SCRIPT), include_bytes!("task.sh"))?;
        Ok(Self { folder, count, fingerprint })
    }

    /// Takes up a folder again, if the reports in it are of this very run.
    pub fn resume(folder: &Path, count: u32, fingerprint: Fingerprint) -> Result<Self> {
        // The folder is removed in the end, so it must be ours.
        if !fs::read(folder.join(SCRIPT)).is_ok_and(|script| script == include_bytes!("task.sh")) {
            return Err(Error::new(format!("{} is not the folder of a Slurm run", shown(folder)))
                .help("give the folder that the unfinished run named"));
        }
        let folder = std::path::absolute(folder).on("find", folder)?;
        let batch = Self { folder, count, fingerprint };
        for index in batch.present() {
            let Ok(piece) = Piece::read(&batch.report(index)) else { continue };
            let what = difference(&piece.shard.fingerprint, &batch.fingerprint).or((piece
                .shard
                .part
                .count
                != count)
                .then_some("the number of shards"));
            if let Some(what) = what {
                let (folder, what) = (shown(&batch.folder), escape(what));
                return Err(Error::new(format!(
                    "the run in {folder} differs from this one in {what}"
                ))
                .help("leave out --resume, to run every shard again"));
            }
        }
        Ok(batch)
    }

    fn report(&self, index: u32) -> PathBuf {
        self.folder.join(format!("{index}.json"))
    }

    fn log(&self, index: u32) -> PathBuf {
        self.folder.join(format!("{index}.log"))
    }

    /// Listing the folder has NFS look again, where asking for one name may not.
    fn present(&self) -> HashSet<u32> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries
            .filter_map(|e| e.file_name().to_str()?.strip_suffix(".json")?.parse().ok())
            .collect()
    }

    fn piece(&self, index: u32) -> Result<Piece> {
        let piece = Piece::read(&self.report(index))?;
        match difference(&piece.shard.fingerprint, &self.fingerprint) {
            Some(what) => Err(Error::new(format!("it saw a change in {}", escape(what)))),
            None if piece.shard.part != (Part { index, count: self.count }) => {
                Err(Error::new(format!("its report is of shard {}", piece.shard.part)))
            }
            None => Ok(piece),
        }
    }

    /// The shards that have no sound report yet.
    pub fn unfinished(&self) -> Vec<u32> {
        (1..=self.count).filter(|&index| self.piece(index).is_err()).collect()
    }

    pub fn submit(&self, shards: &[u32], task: &ShardCommand) -> Result<Array> {
        // What an earlier task left would pass for the new one's.
        for file in shards.iter().flat_map(|&index| [self.report(index), self.log(index)]) {
            _ = fs::remove_file(file);
        }
        let here = std::env::current_dir().on("read", Path::new("."))?;
        let judge =
            std::env::current_exe().map_err(|cause| Error::system("find the judge", cause))?;
        let mut words: Vec<OsString> = vec!["--job-name=judge".into()];
        words.push(format!("--cpus-per-task={}", task.cores).into());
        // The script keeps its own log: Slurm would take a `%` or `\` in the path for a pattern.
        words.push("--output=/dev/null".into());
        words.extend(task.options.iter().cloned());
        // Of two options the later wins, and this one must.
        words.push(format!("--array={}", ranges(shards)).into());
        words.extend([self.folder.join(SCRIPT), self.folder.clone(), here].map(OsString::from));
        words.extend([self.count.to_string().into(), judge.into(), task.command.into()]);
        words.extend(task.arguments.iter().cloned());
        Array::submit(&words)
    }

    /// Waits until no shard can come any further. Gives every report, or else what was lost.
    pub fn follow(
        &self,
        array: &Array,
        cancel: &Cancel,
        show: &mut dyn FnMut(ShardCounts),
    ) -> Result<Result<Vec<Piece>, Vec<Loss>>> {
        let started = Instant::now();
        let (mut heard, mut active, mut ask_at) = (started, started, started);
        let (mut states, mut all_written) = (None, None);
        loop {
            cancel.check()?;
            if Instant::now() >= ask_at {
                match array.states() {
                    Ok(now) => (states, heard) = (Some(now), Instant::now()),
                    Err(error) if heard.elapsed() > PATIENCE => return Err(error),
                    Err(_) => {}
                }
                let pause = all_written.unwrap_or(started).elapsed() / 4;
                ask_at = Instant::now() + pause.clamp(PULSE, LONGEST_PAUSE);
            }
            // Listed after Slurm was asked: a task writes its report before it ends.
            let present = self.present();
            let (mut counts, mut open, mut delayed) = (ShardCounts::default(), false, false);
            for index in 1..=self.count {
                let state = states.as_ref().map(|states| states.get(&index));
                open |= state.is_none_or(|state| state.is_some_and(|state| !state.has_ended()));
                match state {
                    Some(Some(state)) if state.is_failure() => {
                        // Slurm may have killed a solution, for the task's memory or time. That
                        // would read as the solution's own crash.
                        if present.contains(&index) {
                            _ = fs::remove_file(self.report(index));
                        }
                        counts.lost += 1;
                    }
                    _ if present.contains(&index) => counts.done += 1,
                    None => counts.waiting += 1,
                    Some(Some(state)) if state.is_running() => counts.running += 1,
                    Some(Some(state)) if !state.has_ended() => counts.waiting += 1,
                    Some(Some(_)) => delayed = true,
                    Some(None) => counts.lost += 1,
                }
            }
            show(counts);
            if counts.done == self.count && all_written.is_none() {
                ask_at = *all_written.insert(Instant::now());
            }
            if open {
                active = Instant::now();
            } else if !delayed || active.elapsed() > FILE_DELAY {
                return Ok(self.collect(&states.unwrap_or_default()));
            }
            std::thread::sleep(PULSE);
        }
    }

    pub fn collect(&self, states: &HashMap<u32, State>) -> Result<Vec<Piece>, Vec<Loss>> {
        let (mut pieces, mut losses) = (Vec::new(), Vec::new());
        for index in 1..=self.count {
            match self.piece(index) {
                Ok(piece) => pieces.push(piece),
                Err(error) if self.report(index).exists() => {
                    losses.push(Loss { index, cause: error.message });
                }
                Err(_) => losses.push(Loss { index, cause: self.fate(index, states.get(&index)) }),
            }
        }
        if losses.is_empty() { Ok(pieces) } else { Err(losses) }
    }

    /// Slurm's word on a task, and the end of its log.
    fn fate(&self, index: u32, state: Option<&State>) -> String {
        let mut fate = state.map_or("no longer in the queue".to_owned(), |state| escape(&state.0));
        match fs::read(self.log(index)) {
            Ok(said) => {
                let lines: Vec<&[u8]> = text::lines(&said).collect();
                for line in &lines[lines.len().saturating_sub(3)..] {
                    fate += &format!("\n    {}", text::clip(line, 3 * text::WIDTH));
                }
            }
            Err(_) if state.is_some_and(|state| state.0 == "FAILED") => {
                fate += ", with no log: do the nodes share this file system?";
            }
            Err(_) => {}
        }
        fate
    }

    pub fn remove(&self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
